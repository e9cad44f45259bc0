"""Puts each finding down to a misconception where the evidence fits one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pokergrade.checks.exam import Exam
from pokergrade.checks.five_categories import SHARED_STATE, five_card_answers
from pokergrade.checks.survey import Answered
from pokergrade.checks.three_categories import three_card_answers
from pokergrade.checks.troubles import spell, written_at
from pokergrade.diagnosis.fitting import Answers, Fit
from pokergrade.diagnosis.five_patterns import ROOTS_FIRST, five_card_fits
from pokergrade.diagnosis.likeness import in_common, nearest
from pokergrade.diagnosis.misconceptions import MESSAGES, SWAPPED_IN_THREE_CARDS
from pokergrade.diagnosis.three_patterns import three_card_fits
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import codes, parse_hand
from pokergrade.poker.cases import plainness
from pokergrade.poker.categories import RESULTS, Category, Five, Three
from pokergrade.poker.oracle import Mask, Numbers, categorise
from pokergrade.result import Diagnosis, Finding, Verdict
from pokergrade.runner.calls import building, call
from pokergrade.runner.questions import NO, YES

_NAMED_HANDS = 1000
"""Fewer hands than this are the first tier alone, which is too little to diagnose from."""


@dataclass(frozen=True)
class _Case:
    """One category's answers, and what accounts for the wrong ones."""

    category: Category
    answers: Answers
    fits: Sequence[Fit]


def explain(
    exam: Exam, verdicts: Mapping[str, Verdict]
) -> tuple[dict[str, Verdict], list[Diagnosis]]:
    """The verdicts with their findings marked, and each misconception once, the costliest first."""
    failing = {
        each.id: exam.rubric.assignment.categories[each.check]
        for each in exam.criteria
        if each.check in exam.rubric.assignment.categories
        and verdicts[each.id].standing in ("scored", "forfeit")
        and any(finding.cards and not finding.diagnosis for finding in verdicts[each.id].findings)
    }
    marked = dict(verdicts)
    shares = any(map(_shares, verdicts.values()))
    five = exam.rubric.assignment is Assignment.FIVE_CARD
    for name, category in list(failing.items()) if shares else ():
        if not five or _is_right_alone(exam, category, verdicts[name].findings[0]):
            marked[name] = _with_findings(
                verdicts[name],
                [f.model_copy(update={"diagnosis": SHARED_STATE}) for f in verdicts[name].findings],
            )
            del failing[name]
    cases = (_five_cases if five else _three_cases)(exam, set(failing.values())) if failing else {}
    if sum(_shares(each) for each in marked.values()) > 1:
        # Counts that only grow are never right again, which looks like a test that is never true.
        cases = {
            key: replace(
                case,
                fits=[
                    replace(f, id=SHARED_STATE) if f.id == "never_true" else f for f in case.fits
                ],
            )
            for key, case in cases.items()
        }
    examples: dict[str, tuple[Finding, Category | None]] = {}
    costs: dict[str, list[str]] = {}
    for case in cases.values():
        for name in (name for name, category in failing.items() if category is case.category):
            marked[name] = _with_findings(
                marked[name], [_marked(each, case) for each in marked[name].findings]
            )
            for each in case.fits:
                costs.setdefault(each.id, []).append(name)
                if each.id not in examples:
                    examples[each.id] = _example(exam, case, each), each.about or case.category
    for name, verdict in marked.items():
        for finding in (each for each in verdict.findings if each.diagnosis):
            costs.setdefault(str(finding.diagnosis), []).append(name)
            examples.setdefault(str(finding.diagnosis), (finding, None))
    points = {each.id: each.points for each in exam.criteria}
    diagnoses = [
        _diagnosis(exam, name, *examples[name], [c for c in points if c in costs[name]])
        for name in costs
    ]
    return marked, sorted(diagnoses, key=lambda each: -sum(points[name] for name in each.criteria))


def _shares(verdict: Verdict) -> bool:
    return any(each.diagnosis == SHARED_STATE for each in verdict.findings)


def _with_findings(verdict: Verdict, findings: Sequence[Finding]) -> Verdict:
    return verdict.model_copy(update={"findings": tuple(findings)})


def _is_right_alone(exam: Exam, question: Category, finding: Finding) -> bool:
    """Counts may also pile up from one question to the next."""
    if len(finding.cards) != 5:
        return False
    exam.student.restart()
    run = exam.student.run([*building(parse_hand(" ".join(finding.cards))), call(question.id, 0)])
    return not run.trouble and run.values[-1] == (finding.expected == "yes")


def _joined(answered: Sequence[Answered]) -> tuple[Numbers, Numbers, Numbers]:
    """The hands, their categories and their answers, in the first two tiers."""
    parts = [(batch.hands, batch.category, answers) for batch, answers in answered[:2]]
    hands, categories, answers = map(np.concatenate, zip(*parts, strict=True))
    return hands, categories, answers


def _five_cases(exam: Exam, failing: set[Category]) -> dict[Category, _Case]:
    found = exam.once(five_card_answers)
    hands, categories, replies = _joined(found.survey.answered)
    answers = {
        question: Answers(
            hands.astype(np.uint8),
            (categories == question).astype(np.uint8),
            (replies[:, question + 1] == YES).astype(np.uint8),
            np.isin(replies[:, question + 1], (YES, NO)),
        )
        for question in ROOTS_FIRST
        if any(each is question for each in failing) and question + 1 not in found.halted
    }
    fits = five_card_fits(answers) if answers and len(hands) > _NAMED_HANDS else {}
    return {each: _Case(each, answers[each], fits.get(each, ())) for each in answers}


def _three_cases(exam: Exam, failing: set[Category]) -> dict[Category, _Case]:
    found = three_card_answers(exam)
    if isinstance(found, Verdict):
        return {}
    hands, right, numbers = _joined(found.survey.answered)
    given = found.meanings[numbers]
    answers = Answers(hands.astype(np.uint8), right, given, np.asarray(given <= Three.NOTHING))
    fits = three_card_fits(answers) if len(hands) > _NAMED_HANDS else []
    charged = np.minimum(np.minimum(right, given), RESULTS[-1])
    cases: dict[Category, _Case] = {}
    for result in (each for each in RESULTS if each in failing):
        never_given = not ((right == result) & (given == result)).any()
        own = (charged == result) | ((right == result) & never_given)
        cases[result] = _Case(result, answers, [each for each in fits if (each.hands & own).any()])
    return cases


def _marked(finding: Finding, case: _Case) -> Finding:
    """With the misconception behind it, or else with what its hands have in common."""
    answers = case.answers
    if len(finding.cards) != answers.hands.shape[1] or finding.diagnosis:
        return finding
    hand = parse_hand(" ".join(finding.cards))
    rows = np.flatnonzero((answers.hands == hand).all(axis=1))
    if not len(rows):
        return finding
    row, alike = rows[0], answers.right == answers.right[rows[0]]
    if cause := next((each.id for each in case.fits if each.hands[row]), None):
        return finding.model_copy(update={"diagnosis": cause})
    passing = alike & answers.answered & ~answers.wrong
    failing = alike & (answers.wrong if answers.answered[row] else _raised(case))
    for each in case.fits:
        failing = failing & ~each.hands
    if not failing[row] or not passing.any():
        return finding
    neighbour = nearest(hand, answers.hands[passing])
    likeness = (
        in_common(answers.hands[failing], answers.hands[passing]) if failing.sum() > 2 else None
    )
    return finding.model_copy(update={"likeness": likeness, "neighbour": codes(neighbour or ())})


def _raised(case: _Case) -> Mask:
    """The hands that were asked and got no answer."""
    asked = categorise(case.answers.hands) >= (
        case.category if isinstance(case.category, Five) else 0
    )
    return np.asarray(asked & ~case.answers.answered)


def _example(exam: Exam, case: _Case, fit: Fit) -> Finding:
    """The plainest hand that shows a misconception, and the method to look at."""
    answers, rows = case.answers, np.flatnonzero(fit.hands)
    named = rows[rows < len(exam.rubric.hands)]
    row = named[0] if len(named) else rows[plainness(answers.hands[rows]).argmin()]
    hand, student = tuple(answers.hands[row].tolist()), exam.student
    if isinstance(case.category, Five):
        expected, given = ("yes", "no") if answers.right[row] else ("no", "yes")
        asking, frames = (
            spell(student, call(case.category.id, 0)),
            written_at(student, case.category.id),
        )
        return Finding(
            message="",
            cards=codes(hand),
            call=asking,
            expected=expected,
            given=given,
            frames=frames,
        )
    found = three_card_answers(exam)
    assert not isinstance(found, Verdict)
    right = Three(int(answers.right[row]))
    expected = "none of the results" if right is Three.NOTHING else right.label
    return found.asker.evidence(hand, "").model_copy(
        update={"cards": codes(hand), "expected": expected}
    )


def _diagnosis(
    exam: Exam, name: str, example: Finding, about: Category | None, criteria: list[str]
) -> Diagnosis:
    five = isinstance(about, Five)
    method = (
        f"`{exam.student.project.name(about.id)}`" if about is not None and five else "your code"
    )
    message = MESSAGES[name].format(
        method=method, category=about.phrase if about is not None else ""
    )
    if name == "rank_suit_swapped" and not five:
        message += SWAPPED_IN_THREE_CARDS
    sentences = (each[0].upper() + each[1:] for each in message.split(". "))
    return Diagnosis(
        id=name, message=". ".join(sentences), criteria=tuple(criteria), example=example
    )
