"""Finds a student by an id or a name, however it is spelt."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

from pokergrade.course.class_list import Receipt
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded

_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})
_WRAPPED = re.compile(r"""="(.*)"|[#'](.*)|(\d+)\.0""")
_MOST_WORDS = 8


def normalised(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    plain = unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)
    # The marks of Indic and Japanese scripts are not accents: they tell names apart.
    return "".join(c for c in plain if c.isalnum() or (c > "\u08ff" and _is_mark(c)))


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M")


def bare_id(cell: str) -> str:
    """An id without what Brightspace or a spreadsheet puts round it."""
    cell = cell.replace("\u200b", "").replace("\ufeff", "").strip()
    wrapped = _WRAPPED.fullmatch(cell)
    return "".join(filter(None, wrapped.groups())) if wrapped else cell


def unpadded(key: str) -> str:
    """A number as a spreadsheet leaves it. Nothing, for any other id."""
    return (key.lstrip("0") or "0") if key.isdecimal() else ""


def name_keys(name: str) -> set[str]:
    """Two spellings of a name share a key, whichever part of it comes first."""
    words = [word for word in map(normalised, re.split(r"[\s,_.]+", name)) if word]
    turns = range(min(len(words), _MOST_WORDS))
    return {"".join(words[turn:] + words[:turn]) for turn in turns}


class StudentIndex:
    """A class, indexed for many look-ups."""

    def __init__(self, receipts: Sequence[Receipt]) -> None:
        self._receipts = receipts
        self._indexes: dict[int, dict[str, list[Receipt]]] = {}

    def matches(self, given: str) -> list[Receipt]:
        """Everyone with this id, else alias, else name, else with the id but for its zeros."""
        key = folded(bare_id(given))
        ways: list[tuple[str, Callable[[Receipt], Iterable[str]]]] = [
            (key, lambda each: [folded(each.student)]),
            (key, lambda each: map(folded, each.aliases)),
            (key, lambda each: [folded(each.name)]),
            (key, lambda each: (folded(alias).partition("@")[0] for alias in _ids(each))),
            (normalised(given), lambda each: name_keys(each.name)),
            (unpadded(key), lambda each: map(unpadded, _ids(each))),
        ]
        for way, (wanted, keys) in enumerate(ways):
            if way not in self._indexes:
                index = self._indexes[way] = defaultdict(list)
                for each in self._receipts:
                    for own in set(keys(each)):
                        index[own].append(each)
            if wanted and (found := self._indexes[way].get(wanted)):
                return found
        return []

    def with_id(self, given: str) -> list[Receipt]:
        """Everyone who has this as an id of any kind."""
        return self._by_id.get(folded(bare_id(given)), [])

    def find(self, given: str) -> Receipt:
        """The one student who is meant, or a `UsageError`."""
        found = self.matches(given)
        if len(found) > 1:
            ids = ", ".join(f"`{each.student}`" for each in found[:5])
            raise UsageError(f"`{given}` could be any of {ids}. Give one of these ids.")
        if not found:
            raise UsageError(f"There is no student `{given}`. {self.suggestion(given)}")
        return found[0]

    def suggestion(self, given: str) -> str:
        """What to try in place of a name that is nobody's."""
        if near := get_close_matches(folded(given.strip()), self._spellings, n=1):
            return f"Did you mean `{self._spellings[near[0]]}`?"
        return "The ids are in `grades.csv`."

    @cached_property
    def _by_id(self) -> dict[str, list[Receipt]]:
        index = defaultdict(list)
        for each in self._receipts:
            for key in set(map(folded, _ids(each))):
                index[key].append(each)
        return index

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(key): key for r in self._receipts for key in (r.student, r.name) if key}


def _ids(receipt: Receipt) -> tuple[str, ...]:
    return (receipt.student, *receipt.aliases)


def find_student(given: str, receipts: Sequence[Receipt]) -> Receipt:
    """By id, else by an alias, else by name, in any letter case. It must be only one."""
    return StudentIndex(receipts).find(given)
