"""Notices when lost points may be the grader's doing, so that a person is asked.

These rules are general on purpose: they cover the submissions that nobody has foreseen.
"""

from collections.abc import Iterator, Mapping, Sequence

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.intake import Layout
from pokergrade.result import Assessment, Doubt, Finding, Kind, Slip, Verdict, listed
from pokergrade.rubric import Rubric

_MOST_NAMED = 6
_REACH_OF_INDENTATION = 3
_TOLD_OTHERWISE = (Kind.NOT_DONE, Kind.ENVIRONMENT)
_UNEXPLAINED = ""
"""In place of a diagnosis. Failures that have none may well share one cause."""


def with_doubts(assessment: Assessment, layout: Layout, rubric: Rubric) -> Assessment:
    """Every doubt that the findings raise. Scoring keeps those that cost points."""
    checks = ASSIGNMENTS[rubric.assignment].checks
    run = [each.id for each in rubric.criteria if checks[each.check].runs_code]
    failing = {name: each for name, each in assessment.verdicts.items() if each.findings}
    run_failing = {name: each for name, each in failing.items() if name in run}
    titles = {each.id: each.title for each in rubric.criteria}
    doubts = (
        *_passed_over(layout),
        *_stopped(run_failing, assessment.notes),
        *_blocked(failing, titles),
    )
    causes = dict(_causes(assessment, run_failing))
    return assessment.model_copy(update={"doubts": doubts, "causes": causes})


def with_doubt_of_mend(mended: Assessment, slips: Sequence[Slip]) -> Assessment:
    """A failure that points to a mended line may be the mend's doing."""

    def is_at(slip: Slip, finding: Finding) -> bool:
        reach = _REACH_OF_INDENTATION * (slip.before.strip() == slip.after.strip())
        places = (
            it for it in finding.frames[-1:] if (it.file, it.cell) == (slip.at.file, slip.at.cell)
        )
        return any(abs(each.line - slip.at.line) <= reach for each in places)

    for slip in slips:
        verdicts = mended.verdicts.items()
        near = [
            name
            for name, verdict in verdicts
            if any(is_at(slip, it) and it.kind is not Kind.STYLE for it in verdict.findings)
        ]
        if near:
            doubt = Doubt(
                reason=f"Points were lost where a slip was mended, at {slip.at}, so the mend may "
                "not be what the student meant.",
                advice=f"The mend at {slip.at} may not be what you meant. Make your own, and check "
                "again.",
                criteria=tuple(near),
                heading="A mend may not be what the student meant",
            )
            return mended.model_copy(
                update={"doubts": tuple(dict.fromkeys((*mended.doubts, doubt)))}
            )
    return mended


def _passed_over(layout: Layout) -> Iterator[Doubt]:
    if names := listed(layout.passed_over, _MOST_NAMED, quoted=True):
        yield Doubt(
            reason=f"Points were lost, and this was handed in but not graded: {names}.",
            advice=f"This was not graded: {names}. If your work is there, hand it in as plain "
            "files under the names that the assignment asks for, and leave out older copies.",
            heading="Something was handed in but not graded",
        )


def _stopped(verdicts: Mapping[str, Verdict], notes: Sequence[Finding]) -> Iterator[Doubt]:
    """A line that was skipped as the code was loaded may be behind any later failure."""
    told = [(name, each) for name, verdict in verdicts.items() for each in verdict.findings]
    told += [(name, note) for note in notes for name in verdicts]
    if stopped := [(name, each) for name, each in told if each.kind is Kind.ENVIRONMENT]:
        yield Doubt(
            reason=f"The code may work on the student's own computer. {_evidence(stopped[0][1])}",
            advice="Your code was stopped by something that your own computer may allow. Use "
            "only the standard library and the files in your folder. If it is right as it is, "
            "ask your instructor to look at it.",
            criteria=tuple(dict.fromkeys(name for name, _ in stopped)),
            heading="The code may work on the student's own computer",
        )
    if verdicts and (unsure := [note for note in notes if note.kind is Kind.UNCLEAR]):
        yield Doubt(
            reason=f"Some of the work may have been missed. {_evidence(unsure[0])}",
            advice=f"Some of your work may have been missed. {unsure[0].message}",
            criteria=tuple(verdicts),
            heading="Some of the work may have been missed",
        )


def _blocked(verdicts: Mapping[str, Verdict], titles: Mapping[str, str]) -> Iterator[Doubt]:
    blocked = {
        name: each.findings[0]
        for name, each in verdicts.items()
        if each.standing == "blocked" and each.findings[0].kind not in _TOLD_OTHERWISE
    }
    if blocked:
        what = listed([titles[name] for name in blocked], 3)
        yield Doubt(
            reason=f"{what} could not be judged. {_evidence(next(iter(blocked.values())))}",
            advice=f"{what} could not be judged, so the work may be worth more than this score. "
            "Mend what stops it, and check again.",
            criteria=tuple(blocked),
            heading="The code does not build or load",
        )


def _causes(assessment: Assessment, verdicts: Mapping[str, Verdict]) -> Iterator[tuple[str, Doubt]]:
    """Work that was not done is no cause for doubt."""
    costs: dict[str, dict[str, str]] = {}
    for number, each in enumerate(assessment.diagnoses):
        cause = f"{each.id} {number}" if each.id in costs else each.id  # Two lines may err alike.
        costs[cause] = dict.fromkeys(each.criteria, each.message)
    for name, verdict in verdicts.items():
        first = verdict.findings[0]
        if first.kind is not Kind.NOT_DONE and not all(each.diagnosis for each in verdict.findings):
            costs.setdefault(_UNEXPLAINED, {})[name] = _evidence(first)
    for cause, evidence in costs.items():
        one = "One fault may have" if cause == _UNEXPLAINED else "One mistake"
        first_said = next(iter(evidence.values()), "")
        doubt = Doubt(
            reason=f"{one} cost more than a third of the points. {first_said}",
            advice=f"{one} cost more than a third of the points, so the work may be closer than "
            "this score suggests. Mend the first problem, and check again.",
            criteria=tuple(evidence),
            heading=f"{one} cost more than a third of the points",
        )
        yield cause, doubt


def _evidence(finding: Finding) -> str:
    """Its message, with the place where the message does not give it."""
    located = finding.frames and finding.kind in (Kind.RAISED, Kind.CRASHED, Kind.OVERRAN)
    return f"{finding.message} See {finding.frames[-1]}." if located else finding.message
