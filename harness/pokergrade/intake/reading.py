"""Reads what one student handed in as a `Submission`."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.intake.disk import disk_file, disk_folder, is_folder
from pokergrade.intake.formats import is_yaml, role_of, split_ending
from pokergrade.intake.gathering import Contents, gather
from pokergrade.intake.limits import MAX_DATA_BYTES, MAX_DATA_FILE_BYTES, Budget, OverLimit
from pokergrade.intake.names import FreePaths, safe_name
from pokergrade.intake.submission import Source, Submission
from pokergrade.intake.tree import File, Folder, Parts, Refused, Unreadable
from pokergrade.result import listed, visible

_CURE = (
    "Hand in your own `.py` files or notebook, or `.cpp` and `.h` files, loose or in one "
    "ordinary zip."
)
_MOST_LISTED = 10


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
    return read_unfollowed(target, name, student or student_id(name, is_folder(target)))


def student_id(name: str, is_a_folder: bool) -> str:
    """The id that the name of a student's file or folder gives."""
    return safe_name(name if is_a_folder else split_ending(name)[0])


def read_entry(path: Path, student: str) -> Submission:
    """Read one student's part of a class. A link is not followed, as it could lead anywhere."""
    work = read_unfollowed(path, path.name, student)
    return replace(work, renamed=role_of(path.name) is not None and path.is_file())


def read_unfollowed(path: Path, name: str, student: str) -> Submission:
    """Read `path`, handed in under `name`, refusing it if it is itself a link."""

    def top(budget: Budget) -> Folder:
        return disk_folder(path, budget) if is_folder(path) else Folder({name: disk_file(path)})

    return read_folder(top, f"`{safe_name(name)}`", student)


def read_folder(top: Callable[[Budget], Folder], what: str, student: str) -> Submission:
    """Read a folder within one student's limits. `what` names it in the reason for a refusal."""
    budget = Budget()
    try:
        return _assemble(student, gather(lambda: top(budget), budget))
    except OverLimit as excess:
        cause = f"is too big to grade: it holds {excess}"
    except Refused as held:
        cause = f"was refused, because it holds {held}"
    return Submission(student, problem=f"{what} {cause}. {_CURE}")


def _assemble(student: str, contents: Contents) -> Submission:
    # The top is where the code is, even when a README or a report lies further out.
    files = [code for code in contents.code if code.cells is None] or contents.code
    usable = [code.parts for code in files] or [parts for parts, _ in contents.others]
    top = _shared_folder(usable)
    free = FreePaths()

    def enclosing(parts: Parts) -> int:
        """How many of a path's folders lead to the top."""
        return len(_shared_folder([parts, (*top, "")]))

    def place(parts: Parts) -> str:
        return free.place(parts[enclosing(parts) :])

    sources = [
        Source(place(code.parts), code.text, code.language, code.cells)
        for code in sorted(contents.code, key=lambda code: len(code.parts))
    ]
    nearest = sorted(contents.others, key=lambda other: (-enclosing(other[0]), len(other[0])))
    others = {place(parts): file for parts, file in nearest}
    left_out = [(place(parts) if parts else "", why) for parts, why in sorted(contents.left_out)]

    found = [*(source.path for source in sources), *others, *(p for p, _ in left_out if p)]
    notes = _notes(left_out)
    return Submission(
        student,
        sources=tuple(sorted(sources, key=lambda source: _nearest_first(source.path))),
        data=_data(others),
        found=tuple(sorted(found, key=_nearest_first)),
        notes=notes if sources else (),
        problem=None if sources else _problem(list(others), notes),
    )


def _shared_folder(paths: Sequence[Parts]) -> Parts:
    shared: list[str] = []
    for names in zip(*(parts[:-1] for parts in paths), strict=False):
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return tuple(shared)


def _nearest_first(path: str) -> tuple[int, str]:
    return path.count("/"), path


def _data(others: dict[str, File]) -> dict[str, bytes]:
    data: dict[str, bytes] = {}
    room = MAX_DATA_BYTES
    for path, file in others.items():
        if not is_yaml(path):
            with suppress(Unreadable):
                data[path] = file.read(min(room, MAX_DATA_FILE_BYTES))
                room -= len(data[path])
    return data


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
