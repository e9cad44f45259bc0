"""Finds the cells of a notebook that may be its program, and those that are its tests."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from pokergrade.intake.notebooks.parsing import CellStatement, ParsedCell, names_set_by
from pokergrade.intake.notebooks.slicing import Slicer

Cells = tuple[ParsedCell, ...]
_MOST_PROGRAMS = 6
_MOST_ENDING_IN_A_VALUE = 3
_MOST_SPARE_STATEMENTS = 5_000
"""In all the programs after the likeliest."""
_MOST_CELLS = 150
_MOST_WORK = 100_000
"""Once `Slicer` has done this much, no further cell is considered."""
_GETS_CARDS = re.compile(r"\b(input|stdin|shuffle|rand\w+|sample|choices?|deal\w*)\b")
_NAMES_HANDS = re.compile(r"flush|classify|categor", re.IGNORECASE)
_MAKES_CARDS = re.compile(r"\bCard\(")
_STARTS = re.compile(r"\b(main|play)")


class CellRoles:
    """The cells that do something. `label` is that of the released cell for the program."""

    def __init__(self, cells: Sequence[ParsedCell], slicer: Slicer, label: str) -> None:
        self._slicer, self._label = slicer, label
        self._usable = {*slicer.statements}
        self._own = [each for each in cells if each.own and self.statements((each,))]
        acting = [each for each in self._own if any(map(_acts, each.statements))]
        self._needs = self._needs_within_budget(acting)
        signs_of = cache(_signs_of)
        self._signs = {
            each: {sign for stmt in needs - slicer.core for sign in signs_of(stmt)}
            for each, needs in self._needs.items()
        }
        self._graded = names_set_by(stmt for stmt in slicer.core if stmt.defines)
        self._doubtful = {
            each
            for each in self._needs
            if each.is_test or each.cell.failed or _is_endless(each.statements)
        }
        self._reading = {
            each for each in self._own if any("input" in s.reads for s in each.statements)
        }
        self.programs = self._programs()
        """The likeliest first. Only running them can tell for sure."""
        self.game = next((c for c in self.programs if self._is_game(c) or not slicer.core), ())
        """The one that reads as the program, if any does."""

    def statements(self, cells: Cells) -> list[CellStatement]:
        """The statements of these cells."""
        return [stmt for each in cells for stmt in each.statements if stmt in self._usable]

    def last_played(self) -> CellStatement | None:
        """The end of the game, or else of the last cell that tries the graded code."""
        trials = tuple(each for each, needs in self._needs.items() if self._uses_the_work(needs))
        return next(reversed(self.statements(self.game or trials)), None)

    def suites(self) -> list[Cells]:
        """The plain tests, then every other cell that tries the classes and is not the game."""
        plain = tuple(each for each in self._own if each.is_test)
        games = {each for cells in self.programs if self._is_game(cells) for each in cells}
        informal = tuple(
            each
            for each, needs in self._needs.items()
            if not (each in games or each in self._doubtful)
            and not any("input" in stmt.reads for stmt in needs)
            and any(stmt.acts for stmt in each.statements if stmt not in self._slicer.core)
            and self._uses_the_work(needs)
        )
        return [cells for cells in (plain, informal) if cells]

    def _needs_within_budget(
        self, acting: Sequence[ParsedCell]
    ) -> dict[ParsedCell, set[CellStatement]]:
        """What cells need, for as many as the budget allows. Those most like a game go first."""

        def likeness(parsed: ParsedCell) -> tuple[bool, int, int]:
            signs = (_GETS_CARDS, _NAMES_HANDS, _STARTS)
            shown = sum(bool(sign.search(parsed.cell.text)) for sign in signs)
            return parsed.cell.label == self._label, shown, parsed.cell.number

        needs, limit = {}, self._slicer.work + _MOST_WORK
        for each in sorted(acting, key=likeness, reverse=True)[:_MOST_CELLS]:
            needs[each] = self._slicer.needed_by(self.statements((each,)))
            if self._slicer.work > limit:
                break
        return {each: needs[each] for each in acting if each in needs}

    def _uses_the_work(self, needs: Collection[CellStatement]) -> bool:
        return not self._graded or any(stmt.sets & self._graded for stmt in needs)

    def _programs(self) -> list[Cells]:
        runs = dict.fromkeys(cells for last in self._needs for cells in self._runs_ending_in(last))
        ranked = sorted(runs, key=self._likelihood, reverse=True)
        # Looks at one variable after another must not crowd out the game above them.
        looks = [
            cells
            for cells in ranked
            if not any(stmt.calls_or_asserts for stmt in cells[-1].statements)
        ]
        spare = set(looks[_MOST_ENDING_IN_A_VALUE:])
        likely = sorted(ranked, key=spare.__contains__)[:_MOST_PROGRAMS]
        kept, left = likely[:1], _MOST_SPARE_STATEMENTS
        for cells in likely[1:]:
            if (size := len({stmt for each in cells for stmt in self._needs[each]})) <= left:
                kept.append(cells)
                left -= size
        return kept

    def _runs_ending_in(self, last: ParsedCell) -> Iterator[Cells]:
        """A cell alone, with the cells that it carries on from, and with all that do so too."""
        if last.is_test_file or not (
            last.cell.label == self._label or self._does_more_than_set_up(last)
        ):
            return
        yield (last,)
        earlier = list(self._needs)[: list(self._needs).index(last)]
        shared = {stmt for stmt in self._needs[last] - self._slicer.core if stmt.acts}
        feeding = [each for each in earlier if shared.intersection(each.statements)]
        yield (*feeding, last)
        beside = {
            each
            for each in earlier
            if not shared.isdisjoint(self._needs[each])
            and not (each in self._doubtful or each in self._reading)
        }
        yield (*(each for each in earlier if each in feeding or each in beside), last)

    def _does_more_than_set_up(self, parsed: ParsedCell) -> bool:
        return any(stmt.acts and stmt not in self._slicer.core for stmt in parsed.statements)

    def _is_game(self, cells: Cells) -> bool:
        """A test makes the cards that it wants, while a game takes them as they come."""
        signs = {sign for each in cells for sign in self._signs[each]}
        return cells[-1].cell.label == self._label or signs == {_GETS_CARDS, _NAMES_HANDS}

    def _likelihood(self, cells: Cells) -> tuple[int, ...]:
        last = cells[-1]
        return (
            last.cell.label == self._label,
            self._is_game(cells),
            any(_GETS_CARDS in self._signs[each] for each in cells),
            self._doubtful.isdisjoint(cells),
            any("main" in stmt.sets for stmt in self._needs[last]),
            last.cell.number,
            len(cells),
        )


def _acts(stmt: CellStatement) -> bool:
    """Starting a test runner does not count, as the grader runs the tests itself."""
    return stmt.acts and stmt.reads.isdisjoint({"unittest", "pytest", "ipytest", "doctest"})


def _signs_of(stmt: CellStatement) -> list[re.Pattern[str]]:
    return [sign for sign in (_GETS_CARDS, _NAMES_HANDS, _MAKES_CARDS) if sign.search(stmt.text)]


def _is_endless(statements: Collection[CellStatement]) -> bool:
    loops = (
        node
        for stmt in statements
        if not stmt.defines
        for node in ast.walk(stmt.node)
        if isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
    )
    return any(not any(isinstance(node, ast.Break) for node in ast.walk(each)) for each in loops)
