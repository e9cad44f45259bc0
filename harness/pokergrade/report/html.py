"""One student's report, as a single HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass

from pokergrade.intake.submission import Source
from pokergrade.report import grouping
from pokergrade.report.diff import changed_files
from pokergrade.report.listing import listings
from pokergrade.report.page import render_page
from pokergrade.report.wording import notices
from pokergrade.result import CriterionResult, Result


@dataclass(frozen=True)
class _Section(grouping.FindingGroup):
    """A group of findings that a page can link to."""

    anchor: str


@dataclass(frozen=True)
class _Subtotal:
    """The criteria that share a `group` in the rubric."""

    name: str
    criteria: list[CriterionResult]
    score: float | None
    max_score: float


def render_report(result: Result, sources: Sequence[Source], *, instructor: bool = False) -> str:
    """The page for one result. Only an instructor's copy has the details of hidden criteria."""
    result = grouping.without_overruled(result if instructor else result.for_student())
    groups = grouping.failures(result)
    failures = _sections(groups, "failure")
    notes = _sections(grouping.notes(result), "note")
    costliest = grouping.costliest_undiagnosed(result)
    examples = [each.example for each in result.diagnoses if each.example]
    # Where two findings share a line, it leads back to the more important one.
    links = [(slip.at, "slips") for slip in result.slips]
    links += [(at, "summary") for example in examples for at in example.frames]
    links += [(at, section.anchor) for section in (*failures, *notes) for at in section.locations]
    commented = [(each.at, each.comment) for each in result.line_comments if each.at]
    files = listings(sources, [*((at, "instructor") for at, _ in commented), *links])
    return render_page(
        "report",
        result=result,
        instructor=instructor,
        diagnoses=[(each, grouping.affected_criteria(each, result)) for each in result.diagnoses],
        notices=notices(result),
        by_hand=[each for each in result.criteria if each.adjusted or each.comment],
        changes=changed_files(result.fix),
        subtotals=_subtotals(result),
        leads_diagnoses=bool(grouping.widest_undiagnosed(result)),
        leading=failures[groups.index(costliest)] if costliest else None,
        failures=[each for each in failures if not grouping.is_diagnosed(each, result)],
        diagnosed=[each for each in failures if grouping.is_diagnosed(each, result)],
        notes=notes,
        failure_of=_first_sections(failures),
        note_of=_first_sections(notes),
        files=files,
        comments={
            (at.file, files[at.file].number_of(at)): said
            for at, said in commented
            if at.file in files
        },
        files_left_out=len(sources) - len(files),
    )


def _sections(groups: Sequence[grouping.FindingGroup], kind: str) -> list[_Section]:
    return [
        _Section(group.criteria, group.findings, anchor=f"{kind}-{number}")
        for number, group in enumerate(groups, start=1)
    ]


def _first_sections(sections: Sequence[_Section]) -> dict[str, _Section]:
    """The first section about each criterion, by the criterion's id."""
    return {c.id: section for section in reversed(sections) for c in section.criteria}


def _subtotals(result: Result) -> list[_Subtotal]:
    subtotals = []
    for name in dict.fromkeys(criterion.group for criterion in result.criteria):
        criteria = [criterion for criterion in result.criteria if criterion.group == name]
        scores = [criterion.score for criterion in criteria if criterion.score is not None]
        most = sum(criterion.max_score for criterion in criteria)
        subtotals.append(_Subtotal(name, criteria, sum(scores) if scores else None, most))
    return subtotals
