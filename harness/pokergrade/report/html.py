"""One student's report, as a single HTML file."""

from collections.abc import Sequence
from dataclasses import dataclass

from pokergrade.intake.submission import Source
from pokergrade.report import topics
from pokergrade.report.diff import changed_files
from pokergrade.report.listing import listings
from pokergrade.report.page import render_page
from pokergrade.report.topics import Topic
from pokergrade.report.wording import notices
from pokergrade.result import CriterionResult, Finding, Location, Result


@dataclass(frozen=True)
class _Section:
    """A topic as the page tells it."""

    anchor: str
    criteria: tuple[CriterionResult, ...]
    findings: tuple[Finding, ...]
    left_out: int


@dataclass(frozen=True)
class _Part:
    """The criteria that share a group, with their subtotal."""

    name: str
    criteria: list[CriterionResult]
    score: float | None
    max_score: float


def render_report(result: Result, sources: Sequence[Source], *, instructor: bool = False) -> str:
    """The page for one result. Only an instructor's copy has the details of hidden criteria."""
    result = topics.as_marked(result if instructor else result.for_student())
    found = topics.failures(result)
    failures = _sections(found, "failure")
    gravest = topics.gravest(result) if result.problem is None else None
    notes = _sections(topics.notes(result), "note")
    # Where two findings share a line, it leads back to the more important one.
    origins: dict[tuple[str, int | None, int], str] = {}
    places: list[Location] = []
    for frame in (
        frame for each in result.diagnoses if each.example for frame in each.example.frames
    ):
        origins.setdefault((frame.file, frame.cell, frame.line), "summary")
        places.append(frame)
    for section in (*failures, *notes):
        for frame in (frame for finding in section.findings for frame in finding.frames):
            origins.setdefault((frame.file, frame.cell, frame.line), section.anchor)
            places.append(frame)
    files = listings(sources, places)
    return render_page(
        "report",
        result=result,
        instructor=instructor,
        diagnoses=[(each, topics.cost_of(each, result)) for each in result.diagnoses],
        notices=notices(result),
        by_hand=[each for each in result.criteria if each.adjusted or each.comment],
        changes=changed_files(result.fix),
        parts=_parts(result),
        leading=failures[found.index(gravest)] if gravest else None,
        failures=[
            each
            for each, topic in zip(failures, found, strict=True)
            if not topics.is_diagnosed(topic, result)
        ],
        diagnosed=[
            each
            for each, topic in zip(failures, found, strict=True)
            if topics.is_diagnosed(topic, result)
        ],
        notes=notes,
        failure_of=_first_sections(failures),
        note_of=_first_sections(notes),
        files=files,
        files_left_out=len(sources) - len(files),
        origins=origins,
    )


def _sections(found: Sequence[Topic], kind: str) -> list[_Section]:
    return [
        _Section(
            anchor=f"{kind}-{number}",
            criteria=topic.criteria,
            findings=topics.shown(topic.findings),
            left_out=len(topic.findings[topics.MOST_FINDINGS :]),
        )
        for number, topic in enumerate(found, start=1)
    ]


def _first_sections(sections: Sequence[_Section]) -> dict[str, _Section]:
    """The first section about each criterion, by the criterion's id."""
    return {c.id: section for section in reversed(sections) for c in section.criteria}


def _parts(result: Result) -> list[_Part]:
    parts = []
    for name in dict.fromkeys(criterion.group for criterion in result.criteria):
        criteria = [criterion for criterion in result.criteria if criterion.group == name]
        scores = [criterion.score for criterion in criteria if criterion.score is not None]
        most = sum(criterion.max_score for criterion in criteria)
        parts.append(_Part(name, criteria, sum(scores) if scores else None, most))
    return parts
