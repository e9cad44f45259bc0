"""Makes an edited copy of a submission, for an instructor's fix, a mend or an experiment."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pokergrade.intake.submission import Source, Submission
from pokergrade.result import Edit


def edits_for(submission: Submission, source: Source, text: str) -> tuple[Edit, ...]:
    """What gives a file of the layout this text: an edit to it, or to the cells it was cut from."""
    if not source.places:
        return (Edit(file=source.path, text=text),)
    cells = {place: whole.split("\n") for place, whole in _texts(submission).items()}
    old, changed = source.text.split("\n"), set()
    if len(old) > len(source.places):
        old, text = old[:-1], text.removesuffix("\n")
    for number, line in _changed_lines(old, text.split("\n")):
        place = source.places[number]
        cell = cells[place.notebook, place.cell]
        # What was cut from the start of the line stays: a `%time`, or the whole cell's margin.
        typed, cut = cell[place.line - 1], old[number]
        lead = typed.removesuffix(cut) if cut.strip() and typed.endswith(cut) else ""
        cell[place.line - 1] = lead + line.replace("\n", "\n" + lead * lead.isspace())
        changed.add((place.notebook, place.cell))
    return tuple(
        Edit(file=file, cell=cell, text="\n".join(cells[file, cell]))
        for file, cell in sorted(changed)
    )


def _changed_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each old line that changes, by its index, with the line or lines that take its place."""
    for kind, start, end, first, last in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        if kind == "insert":
            lines = [old[start - 1], *new[first:last]] if start else [*new[first:last], old[0]]
            yield max(start - 1, 0), "\n".join(lines)
        elif kind != "equal":
            for offset, number in enumerate(range(start, end), start=first):
                until = last if number == end - 1 else min(offset + 1, last)
                yield number, "\n".join(new[offset:until])


def edited(submission: Submission, edits: Iterable[Edit]) -> Submission:
    """A copy with these edits. Of two edits to one file or cell, the later stands."""
    texts: dict[tuple[str, int | None], str] = {(e.file, e.cell): e.text for e in edits}

    def copy_of(source: Source) -> Source:
        if source.cells is None:
            return replace(source, text=texts.get((source.path, None), source.text))
        cells = tuple(
            replace(cell, text=texts.get((source.path, cell.number), cell.text))
            for cell in source.cells
        )
        return replace(source, text="".join(f"{cell.text}\n" for cell in cells), cells=cells)

    return replace(submission, sources=tuple(map(copy_of, submission.sources)))


def diff_between(before: Submission, after: Submission) -> str:
    """What an edited copy changes, as a unified diff. Each cell is set out like a file."""
    old = _texts(before)
    return "".join(
        unified_diff(f"{file}, cell {cell}" if cell else file, old[file, cell], text)
        for (file, cell), text in _texts(after).items()
    )


def _texts(submission: Submission) -> dict[tuple[str, int | None], str]:
    return {
        (source.path, cell.number if cell else None): cell.text if cell else source.text
        for source in submission.sources
        for cell in ([None] if source.cells is None else source.cells)
    }


def unified_diff(path: str, before: str | None, after: str) -> str:
    """The change to one file, as `Result.fix` holds it. A new file has no `before`."""
    if before is None:
        old, old_name = [], "(no such file)"
    else:
        old, old_name = before.split("\n"), f"{path} (handed in)"
    new, new_name = after.split("\n"), f"{path} (graded)"
    lines = difflib.unified_diff(old, new, old_name, new_name, n=2, lineterm="")
    return "".join(f"{line}\n" for line in lines)
