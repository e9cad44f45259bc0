"""Puts each finding down to a misconception where the evidence fits one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pokergrade.assignments.five_card.categories import SHARED_STATE
from pokergrade.checks.exam import Exam
from pokergrade.grading.diagnosis.cases import Case, five_cases, three_cases
from pokergrade.grading.diagnosis.evidence import example, marked
from pokergrade.grading.diagnosis.misconceptions import MESSAGES, SWAPPED_IN_THREE_CARDS
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import parse_hand
from pokergrade.poker.categories import Category, Five, Three
from pokergrade.result import Diagnosis, Finding, Verdict
from pokergrade.runner.calls import building, call

Shown = tuple[Finding, Category | None]
"""The example of a misconception, and the category that its message speaks of."""


def explain(
    exam: Exam, verdicts: Mapping[str, Verdict]
) -> tuple[dict[str, Verdict], list[Diagnosis]]:
    """The verdicts with their findings marked, and each misconception once."""
    verdicts = _with_shared_state(exam, verdicts)
    failing = _unexplained(exam, verdicts)
    examples: dict[str, Shown] = {}
    costs: dict[str, set[str]] = {}
    for case in _cases(exam, verdicts, set(failing.values())):
        names = {name for name, category in failing.items() if category is case.category}
        for name in names:
            verdicts[name] = _with_findings(
                verdicts[name], [marked(each, case) for each in verdicts[name].findings]
            )
        for fit in case.fits:
            costs.setdefault(fit.id, set()).update(names)
            if fit.id not in examples:
                examples[fit.id] = (
                    example(exam, case, fit),
                    case.category if fit.about is None else fit.about,
                )
    for name, verdict in verdicts.items():
        for finding in verdict.findings:
            if finding.diagnosis:
                costs.setdefault(finding.diagnosis, set()).add(name)
                examples.setdefault(finding.diagnosis, (finding, None))
    ids = [each.id for each in exam.criteria]
    diagnoses = [
        _diagnosis(exam, name, *examples[name], [c for c in ids if c in costs[name]])
        for name in costs
    ]
    return verdicts, diagnoses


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


def _sharing(exam: Exam, verdicts: Mapping[str, Verdict]) -> int:
    """How many categories were seen to carry something over."""
    found = (verdicts[name].findings for name in _categories(exam))
    return sum(any(each.diagnosis == SHARED_STATE for each in findings) for findings in found)


def _with_shared_state(exam: Exam, verdicts: Mapping[str, Verdict]) -> dict[str, Verdict]:
    """Once state is known to be shared, the other answers that depend on it are put down to it."""
    found = dict(verdicts)
    for name, category in _unexplained(exam, verdicts).items() if _sharing(exam, verdicts) else ():
        findings = verdicts[name].findings
        if isinstance(category, Three) or _is_right_alone(exam, category, findings[0]):
            blamed = [each.model_copy(update={"diagnosis": SHARED_STATE}) for each in findings]
            found[name] = _with_findings(verdicts[name], blamed)
    return found


def _cases(exam: Exam, verdicts: Mapping[str, Verdict], failing: set[Category]) -> Iterator[Case]:
    gather = five_cases if exam.rubric.assignment is Assignment.FIVE_CARD else three_cases
    # Counts that only grow are never right again, which looks like a test that is never true.
    renamed = {"never_true": SHARED_STATE} if _sharing(exam, verdicts) > 1 else {}
    for case in gather(exam, failing).values() if failing else ():
        yield replace(
            case, fits=[replace(fit, id=renamed.get(fit.id, fit.id)) for fit in case.fits]
        )


def _with_findings(verdict: Verdict, findings: Sequence[Finding]) -> Verdict:
    return verdict.model_copy(update={"findings": tuple(findings)})


def _is_right_alone(exam: Exam, question: Category, finding: Finding) -> bool:
    """Counts may also pile up from one question to the next."""
    if len(finding.cards) != 5:
        return False
    exam.student.restart()
    run = exam.student.run([*building(parse_hand(" ".join(finding.cards))), call(question.id, 0)])
    return not run.trouble and run.values[-1] == (finding.expected == "yes")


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
