"""Takes over the marks that were made in another copy of the results.

No entry is ever erased, so what one copy has and the other lacks is all that it changed.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pokergrade.course.gradebook import Gradebook, finished_course
from pokergrade.course.history import Adjustment, Deduction, rivals
from pokergrade.course.marking import publish, rescore
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.report.wording import clip, counted
from pokergrade.result import listed, points


@dataclass(frozen=True)
class Merged:
    """What a merge came to."""

    said: str
    warnings: Sequence[str]


def merge(book: Gradebook, other: Gradebook, *, name: str) -> Merged:
    """Doing it again changes nothing. `name` is what the user called the other folder."""
    _confirm_same_class(book, other, name)
    versions = _new_versions(book.deduction_history(), other.deduction_history())
    entries = {
        student: new
        for student in sorted(other.adjusted_students())
        if (new := _new_entries(book.history(student), other.history(student)))
    }
    with book.transaction():
        book.add_deductions(versions)
        for student, new in entries.items():
            book.add_adjustments(student, new)
        results = rescore(book, [*entries, *(s for it in versions for s in book.naming(it.id))])
    taken = counted(sum(map(len, entries.values())), "change")
    said = f"Took over {taken} from `{name}`, for {counted(len(entries), 'student')}."
    if clashing := [each.student for each, _ in results if rivals(book.history(each.student))]:
        said += (
            f"\nBoth copies changed one mark of {listed(clashing, 20)}. This copy's stands, and "
            "they are in the queue with both."
        )
    warnings = [*_rival_versions(book, versions), *_not_taken(book, other, entries)]
    return Merged(said, [*warnings, *publish(book, results)])


def _confirm_same_class(book: Gradebook, other: Gradebook, name: str) -> None:
    for each in (book, other):
        finished_course(each)
    if book.folder.samefile(other.folder):
        raise UsageError(f"`{name}` is these very results. Give `--from` the other marker's copy.")
    ours, theirs = (
        {(folded(it.student), it.handed_in) for it in each.records() if not it.receipt.missing}
        for each in (book, other)
    )
    if ours and theirs and ours.isdisjoint(theirs):
        raise UsageError(
            f"`{name}` has none of the submissions that `{book.folder}` has, so it is another "
            "assignment's or another class's. Give `--from` a copy of these results."
        )


def _new_entries(ours: Sequence[Adjustment], theirs: Sequence[Adjustment]) -> list[Adjustment]:
    new = []
    for name in dict.fromkeys(each.criterion for each in theirs):
        own, other = ([it for it in some if it.criterion == name] for some in (ours, theirs))
        known = set(map(_identity, own))
        # What came before an entry that both copies have is settled.
        stood = {_identity(each) for each in own if not each.superseded}
        both = (n for n, it in enumerate(other) if _identity(it) in stood and not it.superseded)
        start = max(both, default=-1) + 1
        later = [each for each in other[start:] if _identity(each) not in known]
        if not _has_changed(own, other):
            new += later
        elif _has_changed(other, own):
            new += (each.model_copy(update={"superseded": True}) for each in later)
    return new


def _identity(entry: Adjustment) -> str:
    return entry.id or entry.model_dump_json(exclude={"superseded"})


def _stood(entry: Adjustment, there: Sequence[Adjustment]) -> bool:
    """Whether it stood in its own copy, and the other took it or has adjusted the mark since."""
    places = (n for n, each in enumerate(there) if _identity(each) == _identity(entry))
    place = next(places, len(there))
    return not entry.superseded and any(not each.superseded for each in there[place:])


def _has_changed(here: Sequence[Adjustment], there: Sequence[Adjustment]) -> bool:
    """Whether one mark differs here from how it last stood in both copies.

    A mark that was given and taken back is no change, and nor is having only looked at the work.
    """
    if not (own := [each for each in here if not each.superseded]):
        return False
    if shared := [each for each in own if _stood(each, there)]:
        return not own[-1].agrees_with(shared[-1])
    return own[-1].points is not None or bool(own[-1].comment)


def _new_versions(ours: Sequence[Deduction], theirs: Sequence[Deduction]) -> list[Deduction]:
    known, shared = {each.version for each in ours}, {each.version for each in theirs}
    changed = {each.id for each in ours if each.version not in shared and not each.superseded}
    return [
        each.model_copy(update={"superseded": each.superseded or each.id in changed})
        for each in theirs
        if each.version not in known
    ]


def _rival_versions(book: Gradebook, versions: Sequence[Deduction]) -> Iterator[str]:
    def quoted(each: Deduction) -> str:
        return f'"{clip(each.text, 80)}" ({points(float(each.points))} off)'

    for theirs in {each.id: each for each in versions}.values():
        ours = book.deductions()[theirs.id]
        if (ours.text, ours.points) != (theirs.text, theirs.points):
            yield f"Both copies edited a deduction. {quoted(ours)} stands, not {quoted(theirs)}."


def _not_taken(book: Gradebook, other: Gradebook, merged: Iterable[str]) -> Iterator[str]:
    ours = {folded(each.student): each for each in book.records()}
    if absent := [each for each in merged if each not in ours]:
        yield f"Marks are kept, unused, for students who are not here: {listed(absent, 8)}."
    fixed = [
        each.student
        for each in other.records()
        if each.fix and (own := ours.get(folded(each.student))) and own.fix != each.fix
    ]
    if fixed:
        yield (
            f"The other copy has a fix for {listed(fixed, 8)}, which is not taken over. Copy it "
            "into this one's folder `fixes`, and run `grade` again."
        )
