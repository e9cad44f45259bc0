"""Finds the cells of a notebook that may be its program, and those that are its tests."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from pokergrade.intake.notebooks.passages import Passage
from pokergrade.intake.notebooks.slicing import Flow
from pokergrade.intake.notebooks.steps import Step

Cells = tuple[Passage, ...]
_MOST_PROGRAMS = 6
_MOST_ENDING_IN_A_VALUE = 3
_MOST_SPARE_STEPS = 5_000
"""In all the programs after the likeliest."""
_MOST_CELLS = 150
_MOST_WORK = 100_000
"""Once `Flow` has done this much, no further cell is considered."""
_GETS_CARDS = re.compile(r"\b(input|stdin|shuffle|rand\w+|sample|choices?|deal\w*)\b")
_NAMES_HANDS = re.compile(r"flush|classify|categor", re.IGNORECASE)
_MAKES_CARDS = re.compile(r"\bCard\(")
_STARTS = re.compile(r"\b(main|play)")


class Scripts:
    """The cells that do something. `label` is that of the released cell for the program."""

    def __init__(self, passages: Sequence[Passage], flow: Flow, label: str) -> None:
        self._flow, self._label = flow, label
        self._usable = {*flow.steps}
        self._own = [each for each in passages if each.own and self.steps((each,))]
        acting = [each for each in self._own if any(map(_acts, each.steps))]
        self._needs = self._affordable(acting)
        self._signs = _signs_in({each: needs - flow.core for each, needs in self._needs.items()})
        self._graded = {name for step in flow.core if step.defines for name in step.sets}
        self._doubtful = {
            each
            for each in self._needs
            if each.is_test or each.cell.failed or _is_endless(each.steps)
        }
        self._reading = {each for each in self._own if any("input" in s.reads for s in each.steps)}
        self.programs = self._programs()
        """The likeliest first. Only running them can tell for sure."""
        self.game = next((c for c in self.programs if self._is_game(c) or not flow.core), ())
        """The one that reads as the program, if any does."""

    def steps(self, cells: Cells) -> list[Step]:
        """The statements of these cells."""
        return [step for each in cells for step in each.steps if step in self._usable]

    def last_played(self) -> Step | None:
        """The end of the game, or else of the last cell that tries the graded code."""
        trials = tuple(each for each, needs in self._needs.items() if self._uses_the_work(needs))
        return next(reversed(self.steps(self.game or trials)), None)

    def suites(self) -> list[Cells]:
        """The plain tests, then every other cell that tries the classes and is not the game."""
        plain = tuple(each for each in self._own if each.is_test)
        games = {each for cells in self.programs if self._is_game(cells) for each in cells}
        informal = tuple(
            each
            for each, needs in self._needs.items()
            if not (each in games or each in self._doubtful)
            and not any("input" in step.reads for step in needs)
            and any(step.acts for step in each.steps if step not in self._flow.core)
            and self._uses_the_work(needs)
        )
        return [cells for cells in (plain, informal) if cells]

    def _affordable(self, acting: Sequence[Passage]) -> dict[Passage, set[Step]]:
        """What cells need, for as many as the budget allows. Those most like a game go first."""

        def likeness(passage: Passage) -> tuple[bool, int, int]:
            signs = (_GETS_CARDS, _NAMES_HANDS, _STARTS)
            shown = sum(bool(sign.search(passage.cell.text)) for sign in signs)
            return passage.cell.label == self._label, shown, passage.cell.number

        needs, limit = {}, self._flow.work + _MOST_WORK
        for each in sorted(acting, key=likeness, reverse=True)[:_MOST_CELLS]:
            needs[each] = self._flow.needed_by(self.steps((each,)))
            if self._flow.work > limit:
                break
        return {each: needs[each] for each in acting if each in needs}

    def _uses_the_work(self, needs: Collection[Step]) -> bool:
        return not self._graded or any(step.sets & self._graded for step in needs)

    def _programs(self) -> list[Cells]:
        stories = dict.fromkeys(cells for last in self._needs for cells in self._stories(last))
        ranked = sorted(stories, key=self._promise, reverse=True)
        # Looks at one variable after another must not crowd out the game above them.
        looks = [cells for cells in ranked if not any(step.works for step in cells[-1].steps)]
        spare = set(looks[_MOST_ENDING_IN_A_VALUE:])
        likely = sorted(ranked, key=spare.__contains__)[:_MOST_PROGRAMS]
        kept, left = likely[:1], _MOST_SPARE_STEPS
        for cells in likely[1:]:
            if (size := len({step for each in cells for step in self._needs[each]})) <= left:
                kept.append(cells)
                left -= size
        return kept

    def _stories(self, last: Passage) -> Iterator[Cells]:
        """A cell alone, with the cells that it carries on from, and with all that do so too."""
        if last.is_test_file or not (
            last.cell.label == self._label or self._does_more_than_set_up(last)
        ):
            return
        yield (last,)
        earlier = list(self._needs)[: list(self._needs).index(last)]
        shared = {step for step in self._needs[last] - self._flow.core if step.acts}
        feeding = [each for each in earlier if shared.intersection(each.steps)]
        yield (*feeding, last)
        beside = {
            each
            for each in earlier
            if not shared.isdisjoint(self._needs[each])
            and not (each in self._doubtful or each in self._reading)
        }
        yield (*(each for each in earlier if each in feeding or each in beside), last)

    def _does_more_than_set_up(self, passage: Passage) -> bool:
        return any(step.acts and step not in self._flow.core for step in passage.steps)

    def _is_game(self, cells: Cells) -> bool:
        """A test makes the cards that it wants, while a game takes them as they come."""
        signs = {sign for each in cells for sign in self._signs[each]}
        return cells[-1].cell.label == self._label or signs == {_GETS_CARDS, _NAMES_HANDS}

    def _promise(self, cells: Cells) -> tuple[int, ...]:
        last = cells[-1]
        return (
            last.cell.label == self._label,
            self._is_game(cells),
            any(_GETS_CARDS in self._signs[each] for each in cells),
            self._doubtful.isdisjoint(cells),
            any("main" in step.sets for step in self._needs[last]),
            last.cell.number,
            len(cells),
        )


def _acts(step: Step) -> bool:
    """Starting a test runner does not count, as the grader runs the tests itself."""
    return step.acts and step.reads.isdisjoint({"unittest", "pytest", "ipytest", "doctest"})


def _signs_in(needs: Mapping[Passage, set[Step]]) -> dict[Passage, set[re.Pattern[str]]]:
    every = {step for steps in needs.values() for step in steps}
    showing = {
        sign: {step for step in every if sign.search(step.text)}
        for sign in (_GETS_CARDS, _NAMES_HANDS, _MAKES_CARDS)
    }
    return {
        each: {sign for sign, shown in showing.items() if not shown.isdisjoint(steps)}
        for each, steps in needs.items()
    }


def _is_endless(steps: Collection[Step]) -> bool:
    loops = (
        node
        for step in steps
        if not step.defines
        for node in ast.walk(step.node)
        if isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
    )
    return any(not any(isinstance(node, ast.Break) for node in ast.walk(each)) for each in loops)
