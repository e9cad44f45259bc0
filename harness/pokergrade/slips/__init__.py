"""Mends what stops code from building or loading, and says nothing of its logic."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from pokergrade.intake import Source, Submission
from pokergrade.intake.edits import edited, edits_for
from pokergrade.result import Finding, Kind, Location, Slip
from pokergrade.runner.project import Job
from pokergrade.slips.mend import Draft, Mend

MOST_SLIPS = 3
_STOPPED = (Kind.UNBUILT, Kind.RAISED, Kind.CRASHED)
Trial = Callable[[Submission], Sequence[Finding]]
"""What the visible checks find in an edited copy."""


def mend_slips(
    submission: Submission, job: Job, findings: Sequence[Finding], most: int, trial: Trial
) -> Mend | None:
    """A mend of at most so many slips that lie behind these findings, if there is a sure one."""
    if most < 1 or not findings:
        return None
    if job.layout.language == "cpp":
        from pokergrade.slips.cpp import drafts
    else:
        from pokergrade.slips.python import drafts
    sources, found = drafts(submission, job, findings, most)
    rivals = [_mend(submission, sources, each) for each in found if each.made]
    # Nothing but a run shows whether a broken cell was needed, or whether rivals behave alike.
    if len(rivals) == 1 and not rivals[0].slips[0].at.cell:
        return rivals[0]
    working: list[tuple[Mend, Sequence[Finding]]] = []
    for mend in rivals:
        seen = trial(edited(submission, mend.edits))
        if len(rivals) == 1 or not _fails_where_mended(mend, seen):
            working.append((mend, seen))
        if len(working) > 1 and not _surely_alike(working[0][1], working[-1][1]):
            return None
    return working[0][0] if working and _told(working[0][1]) != _told(findings) else None


def _fails_where_mended(mend: Mend, findings: Sequence[Finding]) -> bool:
    """A guess such as `len(cards < 5)` loads, but is no mend, as its line cannot run."""
    lines = {(each.at.file, each.at.cell, each.at.line) for each in mend.slips}
    frames = (frame for each in findings if each.kind in _STOPPED for frame in each.frames)
    return any((frame.file, frame.cell, frame.line) in lines for frame in frames)


def _surely_alike(one: Sequence[Finding], other: Sequence[Finding]) -> bool:
    """Code that is stopped elsewhere may never have reached the line in which they differ."""
    return _told(one) == _told(other) and not any(each.kind in _STOPPED for each in one)


def _told(findings: Sequence[Finding]) -> list[object]:
    return [(each.kind, each.method, each.cards, each.given, each.failed) for each in findings]


def _mend(submission: Submission, sources: Mapping[str, Source], draft: Draft) -> Mend:
    changed = [path for path, text in draft.files.items() if text != sources[path].text]
    edits = (e for path in changed for e in edits_for(submission, sources[path], draft.files[path]))
    return Mend(tuple(edits), tuple(_slips(sources, draft)))


def _slips(sources: Mapping[str, Source], draft: Draft) -> Iterator[Slip]:
    for path, line, change in draft.made:
        source, at = sources[path], Location(file=path, line=line)
        if source.places:
            place = source.places[min(line, len(source.places)) - 1]
            at = Location(file=place.notebook, cell=place.cell, line=place.line)
        before, after = (text.split("\n")[line - 1] for text in (source.text, draft.files[path]))
        yield Slip(at=at, change=change, before=before, after=after)
