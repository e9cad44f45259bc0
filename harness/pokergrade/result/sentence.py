"""What to tell a student, kept as a template and its facts until it is shown."""

from collections.abc import Callable
from typing import Any

from pydantic_core import CoreSchema, core_schema


class Sentence:
    """`Sentence("{at} calls `{name}`.", at=place, name=name)`, filled in by `str`.

    The template is always ours, and whatever varies is a fact. A fact may be another sentence.
    """

    def __init__(self, template: str, /, **facts: object) -> None:
        self._template = template
        self._facts = facts

    def __str__(self) -> str:
        return self._template.format(**self._facts)

    def __repr__(self) -> str:
        return f"Sentence({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def with_facts(self, change: Callable[[Any], object]) -> "Sentence":
        """The same template, with each fact changed."""
        return Sentence(self._template, **{name: change(it) for name, it in self._facts.items()})

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> CoreSchema:
        return core_schema.is_instance_schema(cls)


def joined(*parts: Sentence | str, between: str = " ") -> Sentence:
    """The parts that are not empty, one after another."""
    kept = {f"part{number}": part for number, part in enumerate(parts) if str(part)}
    return Sentence(between.join(f"{{{name}}}" for name in kept), **kept)
