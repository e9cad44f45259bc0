"""Cuts from a notebook just the statements that some of its cells or names depend on.

Scratch cells are never run, so they cannot hang, crash or talk over a program.
"""

import ast
import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from pokergrade.intake.steps import IMPORTS, Step
from pokergrade.intake.submission import Place, Source

# What Jupyter gives a notebook, for code that is run without it.
_STAND_INS = {
    "display": "display = print",
    "clear_output": "clear_output = lambda wait=False: None",
}
_LOOKS = re.compile(r"\b(print|display|assert)\b")


class Flow:
    """Which statements of a notebook need which. `asked` are the names that are graded."""

    def __init__(self, steps: Sequence[Step], asked: Collection[str]) -> None:
        self.steps = [step for step in steps if not _imports_jupyter(step)]
        self._at = {step: index for index, step in enumerate(self.steps)}
        self._functions = {name: s for s in self.steps if s.defines for name in s.sets}
        self._fixed = {
            name for s in self.steps if s.defines or isinstance(s.node, IMPORTS) for name in s.sets
        }
        self._everywhere = list(filter(_affects_all, self.steps))
        self._first_set = {name: self._at[s] for s in reversed(self.steps) for name in s.sets}
        self._called = {name for s in self.steps for name in re.findall(r"\b(\w+)\(", s.text)}
        self._touching: dict[str, list[int]] = defaultdict(list)
        for index, step in enumerate(self.steps):
            for name in step.sets | self._changed_by(step):
                if not self._spoils(step, name):
                    self._touching[name].append(index)
        last = [step for name in asked for step in self._givers(name, len(self.steps), set())]
        self.core = self._closure(last, len(self.steps))
        """The graded names as the last cell leaves them, with all that they need."""

    def definitions(self, path: str, tests: Collection[Step]) -> Source:
        """A module of everything that the notebook defines, apart from its tests."""
        named = [
            step
            for step in self.steps
            if step.sets
            and not (step.acts or step.is_block or _hides_builtin(step))
            and not (step in tests or isinstance(step.node, IMPORTS))
        ]
        chosen = self._closure(named, len(self.steps)) | self.core
        return _source(path, sorted(chosen, key=self._at.__getitem__), (), ())

    def needed_by(self, wanted: Sequence[Step]) -> set[Step]:
        """These statements and all that they need."""
        return self._closure(wanted, self._at[wanted[-1]] + 1)

    def script(self, path: str, wanted: Sequence[Step], *, tests: bool = False) -> Source:
        """A program that runs these statements, on the last version of each graded name."""
        chosen = self.needed_by(wanted) | self.core
        late = [step for step in chosen if self._at[step] > self._at[wanted[-1]]]
        first: set[Step] = set()
        if late:
            final = {name for step in self.core for name in step.sets}
            first = {*self.core, *late, *(s for s in chosen if s.defines and s.sets & final)}
            first |= {s for s in self._closure(first, len(self.steps)) if s in chosen}
        ordered = sorted(chosen, key=lambda step: (step not in first, self._at[step]))
        # In Jupyter a cell still runs after an earlier one fails. A test's failure must show.
        strict = {step for step in wanted if tests or step.cell == wanted[-1].cell}
        return _source(path, ordered, {*wanted}, chosen - strict)

    def _changed_by(self, step: Step) -> set[str]:
        """A call changes what its function does, unless that is a whole game."""
        if step.defines or "input" in step.reads:
            return set()
        called = [self._functions[name] for name in step.reads if name in self._functions]
        if any("input" in each.reads_later for each in called):
            return set()
        inner = [
            each
            for each in called
            if isinstance(each.node, ast.FunctionDef) and each.node.name != "main"
        ]
        altered = {name for each in (step, *inner) for name in each.alters}
        # What prints or asserts is looking at its values, and not preparing them.
        looks = any(_LOOKS.search(each.text) for each in (step, *inner)) or "main" in step.reads
        handled = {name for each in (step, *inner) for name in each.handles} - self._fixed
        return altered if looks else altered | handled

    def _spoils(self, step: Step, name: str) -> bool:
        """Whether it hides a built-in that is called, or must fail before it replaces a value."""
        if name in step.sets and _hides_builtin(step) and hasattr(builtins, name):
            return name in self._called
        if step.defines or self._everywhere or self._first_set.get(name) == self._at[step]:
            return False
        unset = (each for each in step.reads if each not in self._first_set)
        return not all(hasattr(builtins, each) or each in _STAND_INS for each in unset)

    def _givers(self, name: str, before: int, walked: set[tuple[str, int]]) -> Iterator[Step]:
        """What gives a name its value at this point, short of what has been `walked` already."""
        touching = self._touching.get(name, [])
        # Cells are often run out of order, so a name may be set only further down.
        is_later = self._first_set.get(name, 0) >= before and not hasattr(builtins, name)
        settled = None
        for at in reversed(range(len(touching) if is_later else bisect_left(touching, before))):
            step = self.steps[touching[at]]
            if settled not in (None, step.cell) or (name, at) in walked:
                return
            walked.add((name, at))
            yield step
            if name in step.sets:
                if not step.is_block:
                    return
                settled = step.cell

    def _closure(self, wanted: Iterable[Step], horizon: int) -> set[Step]:
        found = {*wanted, *self._everywhere}
        waiting, walked = sorted(found, key=self._at.__getitem__), set[tuple[str, int]]()
        while waiting:
            step = waiting.pop()
            needs = [(name, self._at[step]) for name in sorted(step.reads)]
            needs += [(name, horizon) for name in sorted(step.reads_later)]
            for name, before in needs:
                fresh = [each for each in self._givers(name, before, walked) if each not in found]
                found.update(fresh)
                waiting += fresh
        return found


def _hides_builtin(step: Step) -> bool:
    """As `list = [1, 2]` does, to the harm of any function that calls `list`."""
    assigns = not (step.defines or isinstance(step.node, IMPORTS))
    return assigns and any(hasattr(builtins, name) for name in step.sets)


def _affects_all(step: Step) -> bool:
    node = step.node
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )


def _imports_jupyter(step: Step) -> bool:
    return step.imports_from.startswith("IPython") and step.sets <= _STAND_INS.keys()


def _source(
    path: str, steps: Sequence[Step], shown: Collection[Step], forgiven: Collection[Step]
) -> Source:
    lines: list[tuple[str, Place]] = []
    for step in steps:
        place = step.lines[0][1]
        is_value = step.ends_cell and isinstance(step.node, ast.Expr) and step.acts
        body = _displayed(step) if is_value and step in shown else list(step.lines)
        if step in forgiven and _may_be_scratch(step):
            body = [(f" {text}", at) for text, at in body]
            body = [("try:", place), *body, ("except Exception: pass", place)]
        lines += body
    used = {name for step in steps for name in step.reads | step.reads_later}
    lines[:0] = [(text, lines[0][1]) for name, text in _STAND_INS.items() if name in used]
    return source_of(path, lines)


def _may_be_scratch(step: Step) -> bool:
    """Whether later statements can do without it, and it can be put in a `try`."""
    can_indent = not any(mark in step.text for mark in ('"""', "'''", "\\\n", "\t"))
    return can_indent and step.acts and not step.sets


def _displayed(step: Step) -> list[tuple[str, Place]]:
    """Jupyter shows the value that a cell ends with."""
    (text, place), *rest = step.lines
    show = "if _value is not None: print(repr(_value))"
    return [("_value = None", place), (f"_value = {text}", place), *rest, (show, place)]


def source_of(path: str, lines: Sequence[tuple[str, Place]]) -> Source:
    """A Python file of these lines, which remembers where each came from."""
    text = "".join(f"{line}\n" for line, _ in lines)
    return Source(path, text, "python", places=tuple(place for _, place in lines))
