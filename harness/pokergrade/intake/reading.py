"""Reads what one student handed in as a `Submission`, opening archives to reach the code."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.intake import formats, limits, litter
from pokergrade.intake.archives import open_archive
from pokergrade.intake.gathered import CodeFile, Gathered, LeftOut, shared_folder
from pokergrade.intake.limits import Budget, OverLimit
from pokergrade.intake.names import FreePaths, safe_name
from pokergrade.intake.notebooks.reading import read_cells
from pokergrade.intake.relations import names_used, spelling
from pokergrade.intake.submission import Source, Submission
from pokergrade.intake.tree import (
    File,
    Folder,
    Parts,
    Refused,
    Unreadable,
    disk_file,
    disk_folder,
    is_folder,
)
from pokergrade.result import listed, visible

_CURE = (
    "Hand in your own `.py` files or notebook, or `.cpp` and `.h` files, loose or in one "
    "ordinary zip."
)
_MENDED = (
    "holds no-break spaces or other invisible characters, as text pasted from a PDF or a web page "
    "does. It was read with ordinary spaces"
)
_NO_ROOM = (
    f"was left out, because data files may have {limits.MAX_DATA_FILE_BYTES // limits.MB} MB each "
    f"and {limits.MAX_DATA_BYTES // limits.MB} MB in all"
)
_MOST_LISTED = 10


class _OtherArchive(Unreadable):
    """An archive is of a kind that cannot be opened."""


def read_submission(path: Path, *, student: str | None = None) -> Submission:
    """Read a folder, a file or an archive into memory.

    Whatever it holds, the result is a submission, whose `problem` says why if there is no code.
    The student's id defaults to the name of `path`, which is the only link ever followed.
    """
    try:
        path.lstat()
    except PermissionError:
        pass  # It may well exist, and reading it will give the reason.
    except (OSError, ValueError):
        raise UsageError(
            f"`{visible(str(path))}` does not exist. "
            "Give the path of a folder, a file of code or a zip archive."
        ) from None
    target = Path(os.path.realpath(path))
    name = Path(os.path.abspath(path)).name
    return _read_unfollowed(target, name, student or student_id(name, is_folder(target)))


def student_id(name: str, is_a_folder: bool) -> str:
    """The id that the name of a student's file or folder gives."""
    return safe_name(name if is_a_folder else formats.split_ending(name)[0])


def read_entry(path: Path, student: str) -> Submission:
    """Read one student's part of a class. A link is not followed, as it could lead anywhere."""
    work = _read_unfollowed(path, path.name, student)
    return replace(work, renamed=formats.role_of(path.name) is not None and path.is_file())


def _read_unfollowed(path: Path, name: str, student: str) -> Submission:
    """Read `path`, handed in under `name`, refusing it if it is itself a link."""

    def top(budget: Budget) -> Folder:
        return disk_folder(path, budget) if is_folder(path) else Folder({name: disk_file(path)})

    return read_folder(top, f"`{safe_name(name)}`", student)


def read_folder(top: Callable[[Budget], Folder], what: str, student: str) -> Submission:
    """Read a folder within one student's limits. `what` names it in the reason for a refusal."""
    budget = Budget()
    try:
        return _assemble(student, _gather(lambda: top(budget), budget))
    except OverLimit as excess:
        cause = f"is too big to grade: it holds {excess}"
    except Refused as held:
        cause = f"was refused, because it holds {held}"
    return Submission(student, problem=f"{what} {cause}. {_CURE}")


def _gather(top: Callable[[], Folder], budget: Budget, at: Parts = (), depth: int = 0) -> Gathered:
    """The contents of a folder, which lies `depth` archives deep."""
    gathered = Gathered()
    _add_folder(gathered, at, top, budget, packed=depth > 0)
    archives, gathered.archives = gathered.archives, []
    if depth == 0:
        gathered.take_resent_files()
    if depth == limits.MAX_ARCHIVE_DEPTH:
        reason = f"was not opened, because it is inside {depth} other archives"
        gathered.left_out += [LeftOut(parts, reason) for parts, _ in archives]
        return gathered
    has_loose_code = bool(gathered.files)
    opened = []
    for parts, file in archives:
        try:
            opened.append((parts, _unpack(parts, file, budget, depth)))
        except OverLimit as excess:
            if not has_loose_code:
                raise
            gathered.left_out.append(
                LeftOut(parts, f"is too big to open: with it, there would be {excess}")
            )
    for parts, inner in sorted(opened, key=lambda pair: _precedence(*pair)):
        gathered.add_archive(parts, inner, beneath=has_loose_code)
    return gathered


def _add_folder(
    gathered: Gathered, at: Parts, listing: Callable[[], Folder], budget: Budget, *, packed: bool
) -> None:
    try:
        if len(at) > limits.MAX_FOLDER_DEPTH:
            raise Unreadable(f"is more than {limits.MAX_FOLDER_DEPTH} folders deep")
        folder = litter.tidy(at[-1] if at else "", listing(), budget)
    except Unreadable as error:
        gathered.left_out.append(LeftOut(at, str(error)))
        return
    # An archive that holds the most files is not one too many. Archives have their own limit.
    is_alone = not at and len(folder.files) == 1 and not folder.folders
    archives = sum(is_alone or formats.is_archive(name, b"") for name in folder.files)
    budget.files.spend(len(folder.files) - min(archives, limits.MAX_ARCHIVES))
    if packed:
        # One name in an archive can imply many folders.
        budget.entries.spend(len(folder.folders))
        budget.members.spend(sum(file.size for file in folder.files.values()))
    # A name that had to be changed never takes the place of one that was handed in.
    for name in sorted(folder.files, key=lambda name: (safe_name(name) != name, name)):
        parts = (*at, safe_name(name))
        try:
            _add_file(gathered, parts, folder.files[name], budget)
        except Unreadable as error:
            may_hold_work = formats.may_hold_code(name) or isinstance(error, _OtherArchive)
            gathered.left_out.append(LeftOut(parts, str(error), may_hold_work))
    for name in sorted(folder.folders):
        _add_folder(gathered, (*at, safe_name(name)), folder.folders[name], budget, packed=packed)


def _add_file(gathered: Gathered, parts: Parts, file: File, budget: Budget) -> None:
    name, head = parts[-1], file.head(formats.HEAD_BYTES)
    if formats.is_archive(name, head):
        gathered.archives.append((parts, file))
    elif kind := formats.other_archive(name, head):
        raise _OtherArchive(f"is a {kind} archive, and only zip and tar archives can be opened")
    elif formats.is_notebook(name):
        saved = read_cells(file.read(limits.MAX_NOTEBOOK_BYTES))
        cells = tuple(
            replace(cell, text=formats.without_invisibles(cell.text)) if cell.is_code else cell
            for cell in saved
        )
        typed = "".join(f"{cell.text}\n" for cell in cells)
        budget.sources.spend()
        budget.code.spend(len(typed))
        gathered.code.append(CodeFile(parts, typed, "python", file.modified, cells, cells != saved))
    elif language := formats.language_of(name):
        if kind := formats.document_kind(head):
            raise Unreadable(f"is {kind}, not code saved as plain text")
        content = file.read(limits.MAX_SOURCE_BYTES)
        budget.sources.spend()
        budget.code.spend(len(content))
        if (text := formats.source_text(content, language)) is None:
            raise Unreadable("is not plain text")
        plain = formats.without_invisibles(text)
        gathered.code.append(CodeFile(parts, plain, language, file.modified, mended=plain != text))
    elif not litter.is_output(name, head):
        gathered.others.append((parts, file))


def _unpack(parts: Parts, file: File, budget: Budget, depth: int) -> Gathered:
    def top() -> Folder:
        return open_archive(parts[-1], file.read(limits.MAX_ARCHIVE_BYTES), budget)

    try:
        inner = _gather(top, budget, parts, depth + 1)
    except Refused as held:
        return Gathered(left_out=[LeftOut(parts, f"was refused, because it holds {held}")])
    if not (inner.code or inner.others or inner.left_out):
        inner.left_out.append(LeftOut(parts, "holds no files of your own", may_hold_work=False))
    return inner


def _precedence(parts: Parts, inner: Gathered) -> tuple[int, float, Parts]:
    """Nearest to the top first, then the one with the newest code."""
    return len(parts), -max((code.modified for code in inner.code), default=0), parts


def _assemble(student: str, gathered: Gathered) -> Submission:
    # The top is where the code is, even when a README or a report lies further out.
    files = gathered.files or gathered.code
    usable = [code.parts for code in files] or [parts for parts, _ in gathered.others]
    top = shared_folder(usable)
    free = FreePaths()

    def enclosing(parts: Parts) -> int:
        """How many of a path's folders lead to the top."""
        return len(shared_folder([parts, (*top, "")]))

    def place(parts: Parts) -> str:
        return free.place(parts[enclosing(parts) :])

    placed = [(place(it.parts), it) for it in sorted(gathered.code, key=lambda it: len(it.parts))]
    sources = [Source(path, code.text, code.language, code.cells) for path, code in placed]
    nearest = sorted(gathered.others, key=lambda other: (-enclosing(other[0]), len(other[0])))
    others = {place(parts): file for parts, file in nearest}
    left_out = [(place(it.parts) if it.parts else "", it) for it in sorted(gathered.left_out)]

    found = [*(source.path for source in sources), *others, *(p for p, _ in left_out if p)]
    data, too_big = _data(others, sources)
    reasons = [(path, each.reason) for path, each in left_out] + list(too_big.items())
    notes = _notes(reasons + [(path, _MENDED) for path, code in placed if code.mended])
    return Submission(
        student,
        sources=tuple(sorted(sources, key=lambda source: _nearest_first(source.path))),
        data=data,
        found=tuple(sorted(found, key=_nearest_first)),
        notes=notes if sources else (),
        problem=None if sources else _problem(list(others), notes),
        passed_over=(*(path for path, each in left_out if path and each.may_hold_work), *too_big),
    )


def _nearest_first(path: str) -> tuple[int, str]:
    return path.count("/"), path


def _data(
    others: dict[str, File], sources: Sequence[Source]
) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files that the code may open, and why each that it may need is not among them."""
    paths = [path for path in others if not formats.is_yaml(path)]
    used = names_used(sources) if paths else set()
    data: dict[str, bytes] = {}
    too_big: dict[str, str] = {}
    size = 0
    for path in sorted(
        paths, key=lambda path: (spelling(path) not in used, not formats.is_data(path))
    ):
        if needed := spelling(path) in used or formats.is_data(path):
            most = min(limits.MAX_DATA_FILE_BYTES, limits.MAX_DATA_BYTES - size)
        else:
            most = min(limits.MAX_OTHER_FILE_BYTES, limits.MAX_OTHER_BYTES - size)
        try:
            data[path] = others[path].read(most)
            size += len(data[path])
        except (Unreadable, OverLimit):
            if needed:
                too_big[path] = _NO_ROOM if others[path].size > most else "could not be read"
    return data, too_big


def _notes(left_out: Sequence[tuple[str, str]]) -> tuple[str, ...]:
    notes = [f"`{path}` {why}." if path else f"The folder {why}." for path, why in left_out]
    if (more := len(notes) - _MOST_LISTED) > 1:
        notes[_MOST_LISTED:] = [f"{more:,} more files were left out."]
    return tuple(notes)


def _problem(others: Sequence[str], notes: Sequence[str]) -> str:
    if not others and not notes:
        return f"Nothing was handed in, apart from any hidden files and build output. {_CURE}"
    only = f", only {listed(others, _MOST_LISTED, quoted=True)}" if others else ""
    return " ".join([f"No Python or C++ code was found{only}.", *notes, _CURE])
