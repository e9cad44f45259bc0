"""What a marker reads: the findings, and the source with their lines marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from pokergrade.intake import Source
from pokergrade.report import topics
from pokergrade.report.listing import Listing, listings
from pokergrade.result import CriterionResult, Finding, Result, visible


@dataclass(frozen=True)
class Section:
    """Findings that are told together."""

    anchor: str
    kind: str
    """`cause`, `failure` or `note`."""
    message: str
    criteria: tuple[CriterionResult, ...]
    findings: tuple[Finding, ...]
    left_out: int


@dataclass(frozen=True)
class Evidence:
    """The left side of a student's page."""

    sections: list[Section]
    files: dict[str, Listing]
    origins: dict[tuple[str, int | None, int], str]
    """The anchor of the section that each marked line leads to."""
    shortened: dict[int, str]
    """The path of each source that is not shown whole, by its position."""


def evidence_of(result: Result, sources: Sequence[Source]) -> Evidence:
    """Causes come first, then what else cost points, then notes. Nothing is hidden."""
    told = [
        *(
            ("cause", d.message, topics.cost_of(d, result), (d.example,) if d.example else ())
            for d in result.diagnoses
        ),
        *(
            (kind, topic.findings[0].message, topic.criteria, topic.findings)
            for kind, found in (("failure", topics.failures), ("note", topics.notes))
            for topic in found(result)
            # A criterion that is left to a person has only a finding that says so.
            if not topic.criteria or any(each.automatic for each in topic.criteria)
        ),
    ]
    sections = [
        Section(
            anchor=f"found-{number}",
            kind=kind,
            message=message,
            criteria=criteria,
            findings=topics.shown(findings),
            left_out=len(findings[topics.MOST_FINDINGS :]),
        )
        for number, (kind, message, criteria, findings) in enumerate(told, start=1)
    ]
    places = [(at, s.anchor) for s in sections for each in s.findings for at in each.frames]
    files = listings(sources, (at for at, _ in places))
    return Evidence(
        sections,
        files,
        origins={(at.file, at.cell, at.line): anchor for at, anchor in reversed(places)},
        shortened={
            position: source.path
            for position, source in enumerate(sources)
            if not _is_whole(files.get(visible(source.path)))
        },
    )


def _is_whole(file: Listing | None) -> bool:
    return file is not None and sum(not line.cut for line in file.lines.values()) == file.length
