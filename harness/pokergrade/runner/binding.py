"""A rubric's own binding, as far as it is the same in every language."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pokergrade.errors import UsageError

UNSOLVED = "TODO(unsolved)"
"""Marks, in a comment, an operation that a person has yet to write. No run starts with one."""


class BoundFunction(NamedTuple):
    """A function at the top level of a binding."""

    line: int
    parameters: tuple[str, ...]
    """Each as it is written, with its type in C++."""


@dataclass(frozen=True)
class OwnBinding:
    """It is empty when the rubric has none for a language."""

    path: str = ""
    text: str = ""
    functions: Mapping[str, BoundFunction] = field(default_factory=dict)
    extras: tuple[str, ...] = ()
    """The functions beyond the built-in operations that the instructor's tests call."""

    @property
    def hand_from(self) -> Literal["add", "cards", "deck"]:
        """How a hand gets its cards: one by one, by `hand(cards)` or by `hand(deck)`."""
        if "hand" not in self.functions or not (taken := self.functions["hand"].parameters):
            return "add"
        return "deck" if "deck" in taken[0].lower() else "cards"

    @property
    def has_classifier(self) -> bool:
        """Whether `category(hand)` stands in place of the nine questions."""
        return "category" in self.functions

    def mistake(self, line: int, problem: str) -> UsageError:
        """The error that stops a run, because the fault is the instructor's and no student's."""
        return UsageError(f"`{self.path}`, line {line}: {problem}")
