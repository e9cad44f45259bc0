"""The ways in which a course may write the thirteen ranks and the four suits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pokergrade.authoring.solution.declarations import Constants
from pokergrade.poker.cards import RANKS, SUIT_LETTERS, SUIT_NAMES, SUIT_SYMBOLS

Part = Literal["rank", "suit"]
_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king"),
)
_MEANINGS: dict[Part, dict[str, int]] = {
    "rank": {"t": 9, "deuce": 1, "trey": 2, "1": 0, "11": 10, "12": 11, "13": 12, "14": 0}
    | {name.lower(): at for names in (_WORDS, RANKS) for at, name in enumerate(names)},
    "suit": {
        name.lower(): at
        for names in (SUIT_NAMES, [n[:-1] for n in SUIT_NAMES], SUIT_LETTERS, SUIT_SYMBOLS, "♧♢♡♤")
        for at, name in enumerate(names)
    },
}


@dataclass(frozen=True)
class Scale:
    """The course's value for each rank from the ace, or for each suit from the clubs."""

    part: Part
    values: tuple[int | str, ...]
    type: str = "int"
    """`int`, `text` or the name of a type."""
    holder: str | None = None
    """What is written before each value, when they are the names of constants."""
    is_enum: bool = False
    formula: tuple[str, str] | None = None
    """From our number to theirs, and from their `value` back. `a ? b : c` is as in C++."""

    def reordered(self, order: Sequence[int]) -> "Scale":
        """The same values, taken in this order."""
        return replace(self, values=tuple(self.values[at] for at in order), formula=None)


def _numbers(ace: int, two: int, there: str, back: str) -> Scale:
    return Scale("rank", (ace, *range(two, two + 12)), formula=(there, back))


ACE_IS_1 = _numbers(1, 2, "rank", "value")
ACE_IS_0 = _numbers(0, 1, "rank - 1", "value + 1")
ACE_IS_12 = _numbers(12, 0, "(rank + 11) % 13", "(value + 1) % 13 + 1")
SUITS_FROM_0 = Scale("suit", (0, 1, 2, 3), formula=("suit", "value"))
NUMBERS = (
    ACE_IS_1,
    _numbers(14, 2, "rank == 1 ? 14 : rank", "value == 14 ? 1 : value"),
    ACE_IS_0,
    ACE_IS_12,
    _numbers(13, 1, "(rank + 11) % 13 + 1", "value % 13 + 1"),
    SUITS_FROM_0,
    Scale("suit", (1, 2, 3, 4), formula=("suit + 1", "value - 1")),
)
LETTERS = (
    Scale("rank", RANKS, "text"),
    Scale("rank", tuple("A23456789TJQK"), "text"),
    Scale("suit", tuple(SUIT_LETTERS), "text"),
    Scale("suit", tuple(SUIT_LETTERS.lower()), "text"),
)


def scales_in(constants: Sequence[Constants], code: str) -> list[Scale]:
    """Those that the solution declares, then plain numbers, then the words that its code holds."""
    parts: tuple[Part, ...] = ("rank", "suit")
    named = [scale for each in constants for part in parts for scale in _declared(each, part)]
    named.sort(key=lambda scale: (not scale.is_enum, scale.holder is None))
    spelt = [each for each in _spellings() if all(str(v) in code for v in each.values)]
    return list(dict.fromkeys([*named, *NUMBERS, *spelt, *LETTERS]))


def _spellings() -> Iterator[Scale]:
    faces = (_WORDS[0], *RANKS[1:10], *_WORDS[10:])
    for case in (str.title, str.lower, str.upper):
        for ranks in (faces, _WORDS):
            yield Scale("rank", tuple(map(case, ranks)), "text")
        for suits in (SUIT_NAMES, [name[:-1] for name in SUIT_NAMES]):
            yield Scale("suit", tuple(map(case, suits)), "text")
    yield Scale("suit", tuple(SUIT_SYMBOLS), "text")


def _declared(constants: Constants, part: Part) -> Iterator[Scale]:
    members, count = constants.members, 13 if part == "rank" else 4
    if all(isinstance(each, int) for each in members):
        return
    kind = constants.type or ("text" if constants.holder is None else "")
    scale = Scale(part, members, kind, constants.holder, constants.is_enum)
    places = {_meaning(str(each), part): at for at, each in reversed(list(enumerate(members)))}
    if places.keys() >= set(range(count)):
        yield scale.reordered([places[each] for each in range(count)])
    elif len(members) == count and (constants.type or constants.is_enum or not constants.holder):
        yield scale  # Names in another language.
        if part == "rank":
            yield scale.reordered([12, *range(12)])


def _meaning(name: str, part: Part) -> int | None:
    """It reads past a prefix, as in `SUIT_CLUBS`, `kClubs` or `R10`."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\w\s\ufe0f]", name)
    return _MEANINGS[part].get(words[-1].lower()) if words else None
