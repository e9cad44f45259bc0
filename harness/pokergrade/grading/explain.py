"""Puts each finding down to a misconception where the evidence fits one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pokergrade.assignments.spec import Diagnoser
from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.checks.exam import Exam
from pokergrade.checks.likeness import in_common, nearest
from pokergrade.checks.misconceptions import NEVER_TRUE, SHARED_STATE, FailingCategory
from pokergrade.poker.cards import Hand, codes, parse_card
from pokergrade.poker.oracle import Category, Oracle
from pokergrade.result import Diagnosis, Finding, Verdict

Example = tuple[Finding, Category | None]
"""What shows a misconception, and the category that its message speaks of."""


def explain(
    exam: Exam, verdicts: Mapping[str, Verdict]
) -> tuple[dict[str, Verdict], list[Diagnosis]]:
    """The verdicts with their findings marked, and each misconception once."""
    diagnoser = ASSIGNMENTS[exam.rubric.assignment].diagnoser
    verdicts = _with_shared_state(exam, diagnoser, verdicts)
    unexplained = _unexplained(exam, verdicts)
    examples: dict[str, Example] = {}
    costs: dict[str, set[str]] = {}
    for failing in _failing_categories(exam, diagnoser, verdicts):
        names = {name for name, category in unexplained.items() if category is failing.category}
        for name in names:
            marked = [
                _marked(exam.rubric.oracle, each, failing) for each in verdicts[name].findings
            ]
            verdicts[name] = _with_findings(verdicts[name], marked)
        for fit in failing.fits:
            costs.setdefault(fit.id, set()).update(names)
            if fit.id not in examples:
                count = int(np.count_nonzero(fit.hands))
                example = diagnoser.example(exam, failing, fit)
                examples[fit.id] = (
                    example.model_copy(update={"failed": count, "tried": count}),
                    failing.category if fit.about is None else fit.about,
                )
    for name, verdict in verdicts.items():
        for finding in verdict.findings:
            if finding.diagnosis:
                costs.setdefault(finding.diagnosis, set()).add(name)
                examples.setdefault(finding.diagnosis, (finding, None))
    return verdicts, [_diagnosis(exam, name, *examples[name], costs[name]) for name in costs]


def _categories(exam: Exam) -> dict[str, Category]:
    """The category of each criterion that judges one."""
    known = exam.rubric.assignment.categories
    return {each.id: known[each.check] for each in exam.criteria if each.check in known}


def _unexplained(exam: Exam, verdicts: Mapping[str, Verdict]) -> dict[str, Category]:
    return {
        name: category
        for name, category in _categories(exam).items()
        if verdicts[name].standing in ("scored", "forfeit")
        and any(finding.cards and not finding.diagnosis for finding in verdicts[name].findings)
    }


def _count_sharing(exam: Exam, verdicts: Mapping[str, Verdict]) -> int:
    """How many categories were seen to carry something over."""
    found = (verdicts[name].findings for name in _categories(exam))
    return sum(any(each.diagnosis == SHARED_STATE for each in findings) for findings in found)


def _with_shared_state(
    exam: Exam, diagnoser: Diagnoser, verdicts: Mapping[str, Verdict]
) -> dict[str, Verdict]:
    """Once state is known to be shared, the other answers that depend on it are put down to it."""
    found = dict(verdicts)
    if not _count_sharing(exam, verdicts):
        return found
    for name, category in _unexplained(exam, verdicts).items():
        findings = verdicts[name].findings
        if diagnoser.blames_shared_state(exam, category, _hand_of(findings[0])):
            blamed = [each.model_copy(update={"diagnosis": SHARED_STATE}) for each in findings]
            found[name] = _with_findings(verdicts[name], blamed)
    return found


def _failing_categories(
    exam: Exam, diagnoser: Diagnoser, verdicts: Mapping[str, Verdict]
) -> Iterator[FailingCategory]:
    categories = set(_unexplained(exam, verdicts).values())
    # Counts that only grow are never right again, which looks like a test that is never true.
    renamed = {NEVER_TRUE: SHARED_STATE} if _count_sharing(exam, verdicts) > 1 else {}
    for failing in diagnoser.gather(exam, categories) if categories else ():
        fits = [replace(fit, id=renamed.get(fit.id, fit.id)) for fit in failing.fits]
        yield replace(failing, fits=fits)


def _marked(oracle: Oracle, finding: Finding, failing: FailingCategory) -> Finding:
    """With the misconception behind it, or else with what its hands have in common."""
    answers, hand = failing.answers, _hand_of(finding)
    if len(hand) != oracle.game.hand_size or finding.diagnosis:
        return finding
    rows = np.flatnonzero((answers.hands == hand).all(axis=1))
    if not len(rows):
        return finding
    row, alike = rows[0], answers.right == answers.right[rows[0]]
    if cause := next((fit.id for fit in failing.fits if fit.hands[row]), None):
        return finding.model_copy(update={"diagnosis": cause})
    passed = answers.hands[alike & answers.answered & ~answers.wrong]
    missed = alike & (answers.wrong if answers.answered[row] else answers.failed)
    for fit in failing.fits:
        missed = missed & ~fit.hands
    if not missed[row] or not len(passed):
        return finding
    likeness = in_common(oracle, answers.hands[missed], passed) if missed.sum() > 2 else None
    return finding.model_copy(
        update={"likeness": likeness, "neighbour": codes(nearest(hand, passed))}
    )


def _hand_of(finding: Finding) -> Hand:
    return tuple(map(parse_card, finding.cards))


def _with_findings(verdict: Verdict, findings: Sequence[Finding]) -> Verdict:
    return verdict.model_copy(update={"findings": tuple(findings)})


def _diagnosis(
    exam: Exam, name: str, example: Finding, about: Category | None, costs: set[str]
) -> Diagnosis:
    spec, facts = ASSIGNMENTS[exam.rubric.assignment], {}
    if about is not None:
        facts = {"method": spec.diagnoser.culprit(exam, about), "category": about.phrase}
    criteria = tuple(each.id for each in exam.criteria if each.id in costs)
    message = spec.message(name).format(**facts)
    return Diagnosis(id=name, message=message, criteria=criteria, example=example)
