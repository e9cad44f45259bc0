"""Knows which statements of a notebook give each name its value, or change it."""

import ast
import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pokergrade.intake.notebooks.cutting import FROM_JUPYTER
from pokergrade.intake.notebooks.steps import DEFINING, IMPORTS, Step

Walked = set[tuple[str, int, bool]]
_LOOKS = re.compile(r"\b(print|display|assert)\b")
_MAKERS = {"namedtuple", "NamedTuple", "Enum", "IntEnum", "partial", "attrgetter", "itemgetter"}
_MOST_CHANGES = 100_000
"""How many changes are followed into the functions that make them."""


class Bindings:
    """Positions are indexes into `steps`."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self.everywhere = [step for step in steps if step.affects_all]
        self.functions = {name: s for s in steps if s.defines for name in s.sets}
        self._fixed = {name for s in steps if _declares(s) for name in s.sets}
        self._first_set = {n: at for at in reversed(range(len(steps))) for n in steps[at].sets}
        self._looking = {step for step in steps if _LOOKS.search(step.text)}
        self._changes_left = _MOST_CHANGES
        self._touching: dict[str, list[int]] = defaultdict(list)
        self._code: dict[str, list[int]] = defaultdict(list)
        """The same, less the variables that take the name of a function, class or module."""
        self._as_code: set[tuple[str, int]] = set()
        self._index()

    def givers(self, name: str, before: int, walked: Walked, code: bool = False) -> Iterator[Step]:
        """What gives a name its value at this point, short of what has been `walked` already.

        For a name that is used as `code`, a variable that has since taken it is passed over.
        """
        touching = (self._code if code else self._touching).get(name, [])
        # Cells are often run out of order, so a name may be set only further down.
        is_later = self._first_set.get(name, 0) >= before and not hasattr(builtins, name)
        settled = None
        for at in reversed(range(len(touching) if is_later else bisect_left(touching, before))):
            step = self._steps[touching[at]]
            if settled not in (None, step.cell) or (name, at, code) in walked:
                return
            walked.add((name, at, code))
            yield step
            if name in step.sets:
                if not step.is_block:
                    return
                settled = step.cell

    def is_code(self, name: str, before: int) -> bool:
        """Whether the name holds a function, class or module at this point, or else first does."""
        touching = self._touching.get(name)
        if not touching:
            return False
        return (name, touching[max(bisect_left(touching, before) - 1, 0)]) in self._as_code

    def _index(self) -> None:
        called = {name for step in self._steps for name in step.calls}
        holds_code: dict[str, bool] = {}
        for at, step in enumerate(self._steps):
            fails, code = self._must_fail(step), _code_set_by(step, self._fixed)
            for name in step.sets | self._changed_by(step):
                if name in step.sets and hasattr(builtins, name) and not _declares(step):
                    if name in called:
                        continue
                elif fails and self._first_set.get(name) != at:
                    continue
                if name in code or (name in step.sets and name in holds_code):
                    holds_code[name] = name in code
                self._touching[name].append(at)
                if holds_code.get(name, True):
                    self._code[name].append(at)
                if holds_code.get(name):
                    self._as_code.add((name, at))

    def _must_fail(self, step: Step) -> bool:
        if step.defines or self.everywhere:
            return False
        unset = (each for each in step.reads if each not in self._first_set)
        return not all(hasattr(builtins, each) or each in FROM_JUPYTER for each in unset)

    def _changed_by(self, step: Step) -> set[str]:
        """A call changes what its function does, unless that is a whole game."""
        if step.defines or "input" in step.reads:
            return set()
        called = [self.functions[name] for name in step.reads if name in self.functions]
        if any("input" in each.reads_later for each in called):
            return set()
        inner = [
            each
            for each in called
            if isinstance(each.node, ast.FunctionDef) and each.node.name != "main"
        ]
        self._changes_left -= sum(len(each.alters) + len(each.handles) for each in inner)
        makers = [step, *(inner if self._changes_left >= 0 else ())]
        altered = {name for each in makers for name in each.alters}
        # What prints or asserts is looking at its values, and not preparing them.
        looks = not self._looking.isdisjoint((step, *inner)) or "main" in step.reads
        handled = {name for each in makers for name in each.handles} - self._fixed
        return altered if looks else altered | handled


def _declares(step: Step) -> bool:
    return isinstance(step.node, (*DEFINING, *IMPORTS))


def _code_set_by(step: Step, fixed: Collection[str]) -> Collection[str]:
    """The names that it gives to a function, a class or a module."""
    if _declares(step):
        return step.sets
    names = set()
    for node in ast.walk(step.node) if step.is_block else (step.node,):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=name, asname=other):
                names.add(other or name)
            case ast.Assign(targets=[ast.Name(id=name)]) if _is_code(node.value, name, fixed):
                names.add(name)
    return names & step.sets


def _is_code(value: ast.expr, name: str, fixed: Collection[str]) -> bool:
    """As in `rank = lambda card: ...`, `classify = second_try` or `rank = cache(rank)`."""
    match value:
        case ast.Lambda():
            return True
        case ast.Name(id=other):
            return other in fixed
        case ast.Attribute(value=ast.Name(id=owner), attr=member):
            return owner in fixed and not member.isupper()
        case ast.Call(func=ast.Name(id=maker) | ast.Attribute(attr=maker)) if maker in _MAKERS:
            return True
        case ast.Call(func=ast.Name(id=maker)) if hasattr(builtins, maker):
            return False
        case ast.Call(args=[ast.Name(id=wrapped)]):
            return wrapped == name and name in fixed
    return False
