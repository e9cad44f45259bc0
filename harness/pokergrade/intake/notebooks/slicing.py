"""Cuts from a notebook just the statements that some of its cells or names depend on.

Scratch cells are never run, so they cannot hang, crash or talk over a program.
"""

import builtins
from collections.abc import Collection, Iterable, Iterator, Sequence

from pokergrade.intake.notebooks.bindings import Bindings, Walked
from pokergrade.intake.notebooks.cutting import cut_out
from pokergrade.intake.notebooks.steps import IMPORTS, Step
from pokergrade.intake.submission import Source


class Flow:
    """Which statements of a notebook need which. `asked` are the names that are graded."""

    def __init__(self, steps: Sequence[Step], asked: Collection[str]) -> None:
        # The stand-ins are there without a `*`.
        self.steps = [step for step in steps if not (step.imports_jupyter and step.affects_all)]
        self.work = 0
        """How many statements and names have been followed so far."""
        self._asked = asked
        self._at = {step: index for index, step in enumerate(self.steps)}
        self._cell_end = {step.cell: index + 1 for step, index in self._at.items()}
        self._bindings = Bindings(self.steps)
        self._end = self._settled = len(self.steps)
        self.core: set[Step] = set()
        """The last version of each graded name, with all that it needs."""
        self.core = self._core()

    def settle(self, played: Step) -> None:
        """Pass over changes to the graded code's data that follow both it and this statement."""
        graded = (
            step
            for name in self._asked
            if name in self._bindings.functions
            for step in self._bindings.givers(name, self._end, set(), code=True)
        )
        self._settled = max(self._cell_end[step.cell] for step in (played, *graded))
        self.core = self._core()

    def definitions(self, path: str, tests: Collection[Step]) -> Source:
        """A module of the notebook's functions, classes and constants, apart from its tests."""
        defined = [step for step in self.steps if step.defines and step not in tests]
        chosen = self._closure(defined, self._end, settled=True) | self.core
        constants = [
            step
            for step in self._harmless(chosen)
            if step.sets and not (step.acts or step in tests or isinstance(step.node, IMPORTS))
        ]
        chosen |= self._closure(constants, self._end, settled=True)
        return cut_out(path, sorted(chosen, key=self._at.__getitem__))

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
            # Data that an earlier version used must not be set again over its replacement.
            renewed = {name for step in late for name in step.sets}
            renewed &= {name for step in self.core for name in step.reads_later}
            first |= {s for s in chosen if s.sets & renewed and "input" not in s.reads}
            first |= self._closure(first, self._end) & chosen
        ordered = sorted(chosen, key=lambda step: (step not in first, self._at[step]))
        # In Jupyter a cell still runs after an earlier one fails. A test's failure must show.
        strict = {step for step in wanted if tests or step.cell == wanted[-1].cell}
        return cut_out(path, ordered, {*wanted}, chosen - strict)

    def _core(self) -> set[Step]:
        last: list[Step] = []
        for name in self._asked:
            code = name in self._bindings.functions or self._bindings.is_code(name, self._settled)
            last += self._bindings.givers(name, self._end if code else self._settled, set(), code)
        return self._closure(last, self._end, settled=True)

    def _harmless(self, chosen: set[Step]) -> Iterator[Step]:
        """Other statements that replace nothing chosen, and rest on no loop, input or trial."""
        taken = {name for step in chosen for name in step.sets}
        sound, functions = set(chosen), self._bindings.functions.keys()
        for at, step in enumerate(self.steps):
            if step in chosen or step.is_block or not taken.isdisjoint(step.sets | step.alters):
                continue
            if "input" in step.reads or not functions.isdisjoint(step.calls):
                continue
            nearest = (next(self._bindings.givers(name, at, set()), None) for name in step.reads)
            if sound.issuperset(filter(None, nearest)) and not _hides_builtin(step):
                sound.add(step)
                yield step

    def _closure(self, wanted: Iterable[Step], horizon: int, settled: bool = False) -> set[Step]:
        found = {*wanted, *self._bindings.everywhere}
        waiting = sorted(found, key=self._at.__getitem__)
        walked: Walked = set()
        while waiting:
            step = waiting.pop()
            self.work += 1 + len(step.reads) + len(step.reads_later)
            for name, before, code in self._needs(step, horizon, settled or step in self.core):
                givers = self._bindings.givers(name, before, walked, code)
                fresh = [each for each in givers if each not in found]
                found.update(fresh)
                waiting += fresh
        return found

    def _needs(self, step: Step, horizon: int, settled: bool) -> Iterator[tuple[str, int, bool]]:
        """Each name that it reads, at what point, and whether as code."""
        for name in sorted(step.reads):
            yield name, self._at[step], name in step.calls
        if step.reads_later:
            last = max(self._settled, self._cell_end[step.cell]) if settled else horizon
            last = min(last, horizon)
            for name in sorted(step.reads_later):
                code = name in step.calls or self._bindings.is_code(name, last)
                code = code or (name in self._asked and name in self._bindings.functions)
                yield name, horizon if code else last, code


def _hides_builtin(step: Step) -> bool:
    """As `list = [1, 2]` does, to the harm of any function that calls `list`."""
    return not isinstance(step.node, IMPORTS) and any(hasattr(builtins, name) for name in step.sets)
