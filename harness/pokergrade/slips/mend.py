"""What mending gives in every language, and the search that leads to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from pokergrade.result import Edit, Slip

T = TypeVar("T")
Files = Mapping[str, str]
"""The text of each file, by its path."""
MOST_RIVALS = 6
MOST_CHARACTERS = 40_000
"""A longer file is not mended, as each guess reads it again."""


class Mend(NamedTuple):
    """Every line keeps its number, so that what is found in the copy holds for the original."""

    edits: tuple[Edit, ...]
    slips: tuple[Slip, ...]


class Change(NamedTuple):
    """A guess at one slip: new text for part of a file."""

    start: int
    end: int
    new: str
    said: str = ""
    """What to tell the student, where the old and the new text do not say it."""
    path: str = ""

    def made_in(self, text: str) -> str:
        """The text with this change."""
        return text[: self.start] + self.new + text[self.end :]

    def told(self, text: str) -> str:
        """What it does to this text, as a sentence."""
        old, new = text[self.start : self.end].strip(), self.new.strip()
        plain = f"`{old}` was changed to `{new}`." if new else f"An extra `{old}` was removed."
        return self.said or (plain if old else f"The missing `{new}` was added.")


def together(text: str, changes: Sequence[Change], said: str = "") -> list[Change]:
    """One slip that shows in several places, which come in order. It is none if there are none."""
    if not changes:
        return []
    first, last, new = changes[0], changes[-1], text
    for change in reversed(changes):
        new = change.made_in(new)
    middle = new[first.start : len(new) - len(text) + last.end]
    return [Change(first.start, last.end, middle, said or first.told(text))]


class Draft(NamedTuple):
    """The files after some changes. Each is kept with its line and the sentence that tells it."""

    files: Files
    made: tuple[tuple[str, int, str], ...] = ()

    def after(self, change: Change) -> "Draft":
        """With one more change."""
        text = self.files[change.path]
        made = change.path, text.count("\n", 0, change.start) + 1, change.told(text)
        return Draft({**self.files, change.path: change.made_in(text)}, (*self.made, made))


Step = Callable[[Files], Sequence[Change] | None]
"""The equally likely mends of the first slip that is left, or None when nothing is wrong."""


def search(drafts: Sequence[Draft], step: Step, most: int) -> Sequence[Draft]:
    """The ways to leave nothing wrong with the fewest changes. Failing that, the same drafts."""
    ways = drafts
    while 0 < len(ways) <= MOST_RIVALS:
        guesses = [(draft, step(draft.files)) for draft in ways]
        if sound := [draft for draft, changes in guesses if changes is None]:
            return sound
        further = (
            d.after(c) for d, changes in guesses for c in changes or () if len(d.made) < most
        )
        ways = distinct(further, lambda draft: tuple(draft.files.values()))
    return drafts


def distinct(items: Iterable[T], key: Callable[[T], object]) -> list[T]:
    """The first of each kind."""
    found: dict[object, T] = {}
    for item in items:
        found.setdefault(key(item), item)
    return list(found.values())


def least(items: Iterable[T], cost: Callable[[T], Any]) -> list[T]:
    """All that share the lowest cost. One whose cost is None is left out."""
    costs = [(item, each) for item in items if (each := cost(item)) is not None]
    lowest = min((each for _, each in costs), default=None)
    return [item for item, each in costs if each == lowest]
