"""What a marker reads: the findings, and the source with their lines marked."""

from collections.abc import Sequence
from dataclasses import dataclass

from pokergrade.intake import Source
from pokergrade.report import grouping
from pokergrade.report.listing import Listing, listings
from pokergrade.result import Result, visible


@dataclass(frozen=True)
class EvidenceSection(grouping.FindingGroup):
    """A group of findings, under its heading."""

    anchor: str
    kind: str
    """`confirmed`, `cause`, `failure` or `note`."""
    message: str


@dataclass(frozen=True)
class Evidence:
    """The left side of a student's page."""

    sections: list[EvidenceSection]
    files: dict[str, Listing]
    shortened: dict[int, str]
    """The path of each source that is not shown whole, by its position."""


def evidence_of(result: Result, sources: Sequence[Source]) -> Evidence:
    """Causes come first, then what else cost points, then notes. Nothing is hidden."""
    headed = []
    for diagnosis in result.diagnoses:
        examples = (diagnosis.example,) if diagnosis.example else ()
        group = grouping.FindingGroup(grouping.affected_criteria(diagnosis, result), examples)
        headed.append(("confirmed" if diagnosis.confirmed else "cause", diagnosis.message, group))
    for kind, groups in (("failure", grouping.failures(result)), ("note", grouping.notes(result))):
        headed += [
            (kind, group.findings[0].message, group)
            for group in groups
            # A criterion that is left to a person has only a finding that says so.
            if not group.criteria or any(each.automatic for each in group.criteria)
        ]
    sections = [
        EvidenceSection(group.criteria, group.findings, f"found-{number}", kind, message)
        for number, (kind, message, group) in enumerate(headed, start=1)
    ]
    links = [(slip.at, "slips") for slip in result.slips]
    links += [(at, each.anchor) for each in sections for at in each.locations]
    files = listings(sources, links)
    return Evidence(
        sections,
        files,
        shortened={
            position: source.path
            for position, source in enumerate(sources)
            if not _is_whole(files.get(visible(source.path)))
        },
    )


def _is_whole(file: Listing | None) -> bool:
    return file is not None and sum(not line.cut for line in file.lines.values()) == file.length
