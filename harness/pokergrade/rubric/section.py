"""What every part of a rubric has in common: it is frozen, and a misspelt key is an error."""

import re
from collections.abc import Iterable
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value in a YAML file."""


class Mistake(ValueError):
    """Something wrong in a rubric, at `place` below the value being validated."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place: Place = place


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest of `choices`, or else all of them."""
    choices = list(choices)
    if near := get_close_matches(word.lower().replace(" ", "_"), choices, n=1):
        return f"Did you mean `{near[0]}`?"
    if not choices:
        return "Remove it."
    return f"Choose from {', '.join(f'`{choice}`' for choice in choices)}."


class Section(BaseModel):
    """A mapping in a rubric."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given:
            if key not in keys:
                raise Mistake(f"has an unknown key `{key}`. {suggest(key, keys)}", key)
        return {key: value for key, value in given.items() if value is not None}


def _points(given: Any) -> Decimal:
    try:
        points = Decimal(re.sub(r",(?=\d\d?$)", ".", str(given)))
        if 0 <= points <= 10_000 and points == round(points, 2):
            return abs(points)
    except ArithmeticError:
        pass
    raise Mistake(
        f"has `{given}` for its points. Write a number from 0 to 10000 with at most two "
        "decimal places, such as `4` or `2.5`."
    )


def _version(given: Any) -> int:
    if str(given) != "1":
        raise Mistake(
            f"is in format `{given}`, and this pokergrade reads format 1. Upgrade pokergrade."
        )
    return 1


Version = Annotated[Literal[1], BeforeValidator(_version)]
AnyCase = BeforeValidator(lambda given: given.lower() if isinstance(given, str) else given)
"""For one of a few fixed words."""
Points = Annotated[
    Decimal,
    BeforeValidator(_points),
    WithJsonSchema({"type": "number", "minimum": 0, "maximum": 10_000}),
]
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,59}$")]
OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
"""For a list that may be written as its only item."""
Listed = Annotated[
    tuple[str, ...],
    OneOrMore,
    WithJsonSchema(
        {"type": ["string", "number", "array"], "items": {"type": ["string", "number"]}}
    ),
]
"""A list of texts, or just one."""
