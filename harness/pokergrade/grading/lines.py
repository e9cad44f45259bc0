"""Points each finding to the likeliest line, in place of the top of its method or of nowhere."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, cached_property
from itertools import takewhile

import numpy as np

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.causes.tree import Node
from pokergrade.checks.code import Code, lacks_return
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import written_at
from pokergrade.checks.misconceptions import NO_RETURN, PATTERNS, SHARED_STATE, HandAnswers
from pokergrade.errors import GraderError
from pokergrade.grading.parting import Parting
from pokergrade.grading.traces import MarkedCopy, Trace, marked_copy
from pokergrade.poker.cards import Hand, parse_card
from pokergrade.poker.oracle import Category, Mask, Numbers, Traits
from pokergrade.result import Assessment, Finding, Kind, Location, joined
from pokergrade.runner.project import BuildFailed

_ALIKE, _OF_EACH_CATEGORY = 10, 4
"""How many hands are traced: of those that fail and that pass, and of any others."""
_DRAW = r"\b(rand(om|int|range)?|choice|sample)\s*\(|_distribution\b"
_SEED = r"\b(srand(om)?|seed|Random)\s*\(|\b(mt19937(_64)?|default_random_engine)\b"
# What the likeliest statement holds, by misconception or else by method. The first found counts.
_SIGNS = {
    "draws_wrong_range": [_DRAW],
    "same_every_launch": [_SEED, _DRAW],
    "seeded_for_each_card": [_SEED],
    "shuffle_seeds_in_loop": [_SEED],
    "shuffle_loses_cards": [r"^[\w.>-]+\[.*\]\s*=[^=]"],
    "shuffle_fixed_card": [r"^(for|while)\b"],
    "shuffle": [_SEED, _DRAW],
    "deck": [r"^(for|while)\b(?![^$]*\b(for|while)\b)"],
}
_OF_A_LOOP = ("flush_skips_card", "group_position")
"""The misconceptions under which a test inside a loop is less likely wrong than the loop."""


def with_likeliest_lines(found: Assessment, exam: Exam) -> Assessment:
    """The same marks. What a confirmed cause accounts for has its line already."""
    known = exam.rubric.assignment.categories
    categories = {each.id: known[each.check] for each in exam.criteria if each.check in known}
    settled = {SHARED_STATE, *(each.id for each in found.diagnoses if each.confirmed)}
    with ExitStack() as stack:
        finder = _Finder(exam, cache(lambda: stack.enter_context(marked_copy(exam))))

        def is_open(finding: Finding) -> bool:
            explained = finding.diagnosis in settled or finding.diagnosis not in (None, *PATTERNS)
            return not explained and _is_vague(exam, finding)

        def placed(finding: Finding, diagnosis: str | None, *criteria: str) -> Finding:
            if diagnosis in settled or not _is_vague(exam, finding):
                return finding
            own = [categories[each] for each in criteria if each in categories]
            place = finder.place(finding, diagnosis, own)
            if place is None:
                return finding
            frames = (place.model_copy(update={"likely": True}),)
            definition = finding.frames[0] if finding.frames else None
            return finding.model_copy(update={"frames": frames, "definition": definition})

        diagnoses = tuple(
            each.model_copy(update={"example": placed(each.example, each.id, *each.criteria)})
            if each.example
            else each
            for each in found.diagnoses
        )
        verdicts = {}
        for name, verdict in found.verdicts.items():
            inspected = (
                _inspected(exam, each) if name in categories and is_open(each) else each
                for each in verdict.findings
            )
            findings = tuple(placed(each, each.diagnosis, name) for each in inspected)
            verdicts[name] = verdict.model_copy(update={"findings": findings})
    timed_out = found.timed_out or exam.student.job.workspace.timed_out
    return found.model_copy(
        update={"verdicts": verdicts, "diagnoses": diagnoses, "timed_out": timed_out}
    )


def _is_vague(exam: Exam, finding: Finding) -> bool:
    """Whether it tells of wrong behaviour, and has no line or only that of its method."""
    top = written_at(exam.student, finding.method) if finding.method else ()
    return finding.kind is Kind.WRONG and finding.frames == top


def _inspected(exam: Exam, finding: Finding) -> Finding:
    """A wrong answer that nothing accounts for may come of undefined behaviour.

    Looking for that takes a build of its own, so it comes last.
    """
    hand = tuple(map(parse_card, finding.cards))
    if len(hand) != exam.rubric.assignment.hand_size or not finding.failed:
        return finding
    seen = ASSIGNMENTS[exam.rubric.assignment].diagnoser.inspect(exam, finding.method, hand)
    if not seen:
        return finding
    told = finding.saying(joined(finding.sentence, seen.meaning))
    return told.model_copy(update={"frames": seen.frames})


class _Finder:
    """Reads and runs nothing until a finding needs it."""

    def __init__(self, exam: Exam, copy: Callable[[], MarkedCopy]) -> None:
        self._exam, self._copy = exam, copy
        self._oracle = exam.rubric.oracle
        self._diagnoser = ASSIGNMENTS[exam.rubric.assignment].diagnoser
        self._traces: dict[str | None, dict[Hand, Trace]] = {}

    @cached_property
    def _code(self) -> Code:
        return self._exam.once(Code)

    def place(
        self, finding: Finding, diagnosis: str | None, categories: list[Category]
    ) -> Location | None:
        """The likeliest line, if anything tells one. `categories` are those that it cost."""
        if not (finding.frames or categories or diagnosis):
            return None
        function = self._code.function_at(finding.frames[0]) if finding.frames else None
        hand = tuple(map(parse_card, finding.cards)) if categories else ()
        if diagnosis == NO_RETURN:
            return self._end_without_return(function, categories)
        node = None
        if len(hand) == self._oracle.game.hand_size:
            node = self._traced(finding.method, function, hand, diagnosis)
            node = node or next(iter(self._tests_for(hand, function)), None)
        node = node or self._by_sign(function, diagnosis or "", finding.method or "")
        node = node or (_main_statement(function) if function else None)
        if node and diagnosis in _OF_A_LOOP:
            node = next((it for it in node.around("loop") if it.scope is node.scope), node)
        return self._code.place_of(node) if node else None

    def _end_without_return(
        self, function: Node | None, categories: list[Category]
    ) -> Location | None:
        named = [it for each in categories for it in self._code.functions_for(each)]
        roots = [function] if function and self._exam.student.job.interface.makers else named
        lacking = (it for each in roots for it in self._code.reached_from(each) if lacks_return(it))
        return next((self._code.place_of(each, end=True) for each in lacking), None)

    def _tests_for(self, hand: Hand, function: Node | None) -> list[Node]:
        tests = self._code.tests_for(self._oracle.category_of(hand))
        near = self._code.reached_from(function) if function else ()
        return [each for each in tests if not function or each.scope in near]

    def _by_sign(self, function: Node | None, diagnosis: str, method: str) -> Node | None:
        scopes = self._code.reached_from(function) if function else None
        statements = [
            each
            for each in self._code.find("statement", "return", "loop")
            if (scopes is None or each.scope in scopes) and each.core.kind != "string"
        ]
        # A loop holds the text of its statements, which come first unless a loop is sought.
        statements.sort(key=lambda each: each.kind == "loop")
        signs = _SIGNS.get(diagnosis) or _SIGNS.get(method, [])
        return next((it for sign in signs for it in statements if re.search(sign, it.text)), None)

    def _traced(
        self, method: str | None, function: Node | None, hand: Hand, diagnosis: str | None
    ) -> Node | None:
        if not (parting := self._parting(method, hand, diagnosis)):
            return None
        last = len(parting.steps) - 1
        value, held = parting.steps[last]
        if value.parent.kind == "return" and value.scope is function and held is not None:
            return parting.blamed(last)
        if diagnosis in ("check_order", "several_results"):
            return None if (at := parting.last_held()) is None else parting.steps[at].node
        own = self._tests_for(hand, function)
        places = (parting.where_they_part(), parting.last_failed(own), parting.last_held())
        return next((parting.blamed(at) for at in places if at is not None), None)

    def _parting(self, method: str | None, hand: Hand, diagnosis: str | None) -> Parting | None:
        answers = self._diagnoser.answers(self._exam, method)
        if answers is None or not self._code.files:
            return None
        rows = np.flatnonzero((answers.hands == hand).all(axis=1) & answers.answered)
        if not len(rows) or not (answers.wrong[rows[0]] or diagnosis):
            return None
        categories = self._oracle.categorise(answers.hands)
        alike = answers.answered & (categories == categories[rows[0]])
        failing = [rows[0], *_spread(alike & (answers.given == answers.given[rows[0]]), _ALIKE)]
        passing = _spread(alike & ~answers.wrong, _ALIKE)
        sample = {
            tuple(answers.hands[row].tolist()): int(answers.given[row])
            for row in (*failing, *passing, *_varied(answers, categories, self._exam))
        }
        traces = self._traces_of(method, list(sample))

        def traced(rows: list[int]) -> list[Hand]:
            return [each for each in map(tuple, answers.hands[rows].tolist()) if each in traces]

        if not traces.get(hand):
            return None
        return Parting(self._code, self._oracle, traces, sample, traced(failing), traced(passing))

    def _traces_of(self, method: str | None, hands: list[Hand]) -> dict[Hand, Trace]:
        """A copy that cannot be built gives none, and one that fails on a hand is asked no more."""
        known, copy = self._traces.setdefault(method, {}), self._copy()
        new = [each for each in hands if each not in known]
        known |= dict.fromkeys(new, ())
        with suppress(BuildFailed, GraderError):
            marks = self._diagnoser.marks(self._exam, copy.student, method, new)
            known |= zip(new, map(copy.trace, takewhile(bool, marks)), strict=False)
        return {each: known[each] for each in hands if known[each]}


def _spread(among: Mask, count: int) -> list[int]:
    """The first rows, which are named hands, and others from all over."""
    rows = np.flatnonzero(among)
    return list(dict.fromkeys([*rows[: count // 2], *rows[:: -(2 * len(rows) // count + 1)]]))


def _varied(answers: HandAnswers, categories: Numbers, exam: Exam) -> list[int]:
    """Some hands of each category, and one with the ace at each end of a run."""
    traits = Traits(answers.hands, exam.rubric.oracle)
    rows = []
    for category in np.unique(categories[answers.answered]):
        own = answers.answered & (categories == category)
        rows += _spread(own, _OF_EACH_CATEGORY)
        for run in (traits.ace_low, traits.ace_high):
            rows += np.flatnonzero(own & run)[:1].tolist()
    return rows


def _main_statement(function: Node) -> Node | None:
    """Its only `return` of more than a plain yes or no, or else its only statement."""
    returns = [it for it in function.find("return") if it.parts and it.parts[0].kind != "truth"]
    statements = [it for it in function.parts[-1].parts if it.core.kind != "string"]
    return next((each[0] for each in (returns, statements) if len(each) == 1), None)
