"""What a solution declares in public, in terms that serve both languages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from pokergrade.intake import Source

_NEVER_TRIED = re.compile(r"main$|test|play(?!er|ing)|run_?game|menu|simulat|demo", re.I)


class Parameter(NamedTuple):
    """In Python, and wherever it is not known, the type is empty."""

    name: str
    type: str = ""
    optional: bool = False


@dataclass(frozen=True)
class Routine:
    """A constructor, a method, a field, or a function that needs no object."""

    kind: Literal["new", "method", "field", "function"]
    name: str
    """As a binding writes it, such as `student.Card`, `Judge::isFlush` or `getRank`."""
    owner: str = ""
    parameters: tuple[Parameter, ...] = ()
    returns: str = ""
    braces: bool = False
    """True for the constructor of a C++ aggregate."""

    @property
    def word(self) -> str:
        """Its name without any qualifier."""
        return last_word(self.name)

    def taking(self, count: int) -> tuple[Parameter, ...] | None:
        """Its first parameters, if it can be called with so many arguments."""
        least = sum(not each.optional for each in self.parameters)
        return self.parameters[:count] if least <= count <= len(self.parameters) else None

    def call(self, *arguments: str, on: str = "") -> str:
        """The expression that calls it."""
        name, listed = f"{on}.{self.name}" if on else self.name, ", ".join(arguments)
        if self.kind == "field":
            return name
        return f"{name}{{{listed}}}" if self.braces else f"{name}({listed})"


@dataclass(frozen=True)
class Constants:
    """An enum, the constants of one scope, or a table of values: any may be the ranks or suits."""

    members: tuple[int | str, ...]
    holder: str | None = None
    """What a binding writes before a member's name. None when the members are plain values."""
    type: str = ""
    is_enum: bool = False


@dataclass
class Declarations:
    """All that a binding may use."""

    routines: list[Routine] = field(default_factory=list)
    constants: list[Constants] = field(default_factory=list)

    @property
    def classes(self) -> list[str]:
        """Those that can be made."""
        return list(dict.fromkeys(each.owner for each in self.of("new")))

    def of(self, *kinds: str, owner: str | None = None) -> Iterator[Routine]:
        """The routines of some kinds, but for those that would play a game or run tests."""
        for each in self.routines:
            wanted = each.kind in kinds and owner in (None, each.owner)
            if wanted and (each.kind == "new" or not _NEVER_TRIED.match(each.word)):
                yield each

    def within(self, starter: Sequence[Source]) -> "Declarations":
        """Where the starter sets out a class or the functions, any others are the solution's."""
        words = set(re.findall(r"\w+", "\n".join(each.text for each in starter)))
        given: dict[str, set[str]] = {}
        for each in self.of("method", "function"):
            if each.word in words and not _is_special(each):
                given.setdefault(each.owner, set()).add(each.word)

        def is_shared(each: Routine) -> bool:
            set_out = len(given.get(each.owner, ())) > 1 or (bool(given) and not each.owner)
            return each.word in words or each.kind == "new" or _is_special(each) or not set_out

        return replace(self, routines=list(filter(is_shared, self.routines)))


def last_word(name: str) -> str:
    """A name without its module, namespace or class."""
    return re.split(r"\.|::", name)[-1]


def _is_special(routine: Routine) -> bool:
    return routine.word.startswith(("__", "operator"))
