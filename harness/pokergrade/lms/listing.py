"""Lists the students in an LMS's download, or in a folder with one folder or file for each."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pokergrade.course.class_list import ClassList, Entry, Receipt, StudentIds
from pokergrade.errors import UsageError
from pokergrade.intake import Source
from pokergrade.intake.formats import about_the_class, may_hold_code
from pokergrade.intake.layout import fits_starter
from pokergrade.intake.litter import is_litter
from pokergrade.intake.names import safe_name
from pokergrade.intake.reading import read_entry, student_id
from pokergrade.lms.attempts import Attempt, latest_attempts, read_attempt
from pokergrade.lms.download import CURE, Download, open_download
from pokergrade.lms.nbgrader import find_tree, list_tree
from pokergrade.lms.system import systems
from pokergrade.result import visible
from pokergrade.result.file_fate import FileFate

_OUTPUT, _EARLIER = "the results are written there", "it holds the results of an earlier run"
_UNRECOGNISED = (
    "This looks like Blackboard's download, but its names are not those of the Original view, and "
    "Ultra's are not documented. Each file or folder in it was taken for one student. If that is "
    "wrong, give a folder with one folder for each student, named by their username."
)
_MOST_ENCLOSING = 4
_LONGEST_NAME = 1000
"""No system makes a longer one, and the patterns are slow on the far longer that a zip allows."""


def list_class(
    source: Path,
    *,
    ignore: Path | None = None,
    assignment: str | None = None,
    starter: Sequence[Source] = (),
) -> ClassList:
    """List a class, given as a folder or an archive. `ignore` is the output folder.

    In a course with several assignments and none named, the `starter` tells which is meant.
    """
    if tree := find_tree(source, certain=assignment is not None):
        return list_tree(tree, assignment, lambda work: not starter or fits_starter(work, starter))
    output = Path(os.path.realpath(ignore)) if ignore else None
    students = _list_download(source, output, [file.path for file in starter])
    if assignment is not None:
        raise UsageError(
            f"`{visible(str(source))}` is not an nbgrader course. Leave out `--assignment`, or "
            "give the folder that holds `submitted`."
        )
    if students.system == "folder" and source.name.startswith("gradebook_"):
        students = replace(students, warnings=(_UNRECOGNISED,))
    return replace(students, files=tuple(sorted(students.files, key=lambda each: each.path)))


def _list_download(source: Path, output: Path | None, expected: Sequence[str]) -> ClassList:
    levels = list(_levels(open_download(source), output))
    for folder, around in levels:
        tools = {n: why for n in folder.names if (why := _left_by_a_tool(folder, n, output))}
        if found := _recognise(folder.without(tools), expected):
            return replace(found, files=(*found.files, *around, *_ignored(folder, tools)))
    # On disk, a lone folder is a class of one. An archive is usually made of the class's folder.
    folder, around = levels[0]
    if folder.path is None and levels[1:] and _is_a_class(levels[1][0], expected):
        folder, around = levels[1]
    found = _list_folder(folder, source, output, expected)
    return replace(found, files=(*found.files, *around))


def _recognise(download: Download, expected: Sequence[str]) -> ClassList | None:
    """The class, if most of the work is named as one system names it.

    `expected` holds the names of the starter's files.
    """
    plausible = download.without({name for name in download.names if len(name) > _LONGEST_NAME})
    for system_name, system in systems().items():
        attempts = system.attempts(plausible, expected)
        placed = {name for each in attempts for name in (*each.work, *each.lms_files)}
        rest = [name for name in download.names if name not in placed]
        strays = sum(name in download.top.folders or may_hold_code(name) for name in rest)
        if len(placed) <= strays and not (attempts and system.unmistakable):
            continue
        entries, files = latest_attempts(download, attempts, expected)
        for name in rest:
            if why := system.own_files.get(name):
                files += download.fates(name, "ignored", why=why)
            elif name in download.top.files and (why := about_the_class(name)):
                files += download.fates(name, "ignored", why=f"Skipped, because {why}.")
            else:
                files += download.fates(name, "unplaced", why="Nothing says whose it is.")
        entries.sort(key=lambda entry: entry.receipt.student)
        return ClassList(
            tuple(entries), system=system_name, files=tuple(files), roster_rules=system.roster_rules
        )
    return None


def _levels(folder: Download, output: Path | None) -> Iterator[tuple[Download, list[FileFate]]]:
    """The top, then each folder that is all there is, with the files that lie around it."""
    around: list[FileFate] = []
    for _ in range(_MOST_ENCLOSING):
        yield folder, around
        skipped = _to_skip(folder, output)
        names = [name for name in folder.names if name not in skipped]
        if len(names) != 1 or names[0] in folder.top.files:
            return
        folder, around = folder.inside(names[0]), [*around, *_ignored(folder, skipped)]


def _is_a_class(folder: Download, expected: Sequence[str]) -> bool:
    if expected:
        return not set(expected) & set(folder.top.files)
    return bool(folder.top.folders) or sum(map(may_hold_code, folder.top.files)) > 1


def _list_folder(
    folder: Download, source: Path, output: Path | None, expected: Sequence[str]
) -> ClassList:
    reasons = _to_skip(folder, output)
    skipped = [f"`{safe_name(name)}` was skipped, because {why}." for name, why in reasons.items()]
    names = [name for name in folder.names if name not in reasons]
    if not names:
        cause = f"`{visible(str(source))}` holds no submissions."
        raise UsageError(" ".join([cause, *skipped[:5], CURE]))
    if set(names) <= set(expected):
        raise UsageError(f"`{source}` is one student's work, not a class. Use `pokergrade check`.")
    ids = _ids(folder, names)
    entries = [_entry(folder, ids[student], student) for student in sorted(ids)]
    files = [each for s, name in ids.items() for each in folder.fates(name, "graded", s)]
    if folder.path is None:
        files, skipped = files + _ignored(folder, reasons), []
    return ClassList(tuple(entries), tuple(skipped), files=tuple(files))


def _entry(folder: Download, name: str, student: str) -> Entry:
    receipt = Receipt(student=student)
    if folder.path:
        return Entry(receipt, partial(read_entry, folder.path / name, student))
    is_file = name in folder.top.files
    attempt = Attempt(receipt, {name: name if is_file else ""}, named_after_student=is_file)
    return Entry(receipt, partial(read_attempt, folder, attempt, student))


def _ignored(folder: Download, reasons: dict[str, str]) -> list[FileFate]:
    """The folder of results is no part of a download, and changes with every run."""
    return [
        each
        for name, why in reasons.items()
        if why not in (_OUTPUT, _EARLIER)
        for each in folder.fates(name, "ignored", why=f"Skipped, because {why}.")
    ]


def _to_skip(folder: Download, output: Path | None) -> dict[str, str]:
    reasons = {
        name: _left_by_a_tool(folder, name, output)
        or (about_the_class(name) if name in folder.top.files else None)
        for name in folder.names
    }
    return {name: why for name, why in reasons.items() if why}


def _left_by_a_tool(folder: Download, name: str, output: Path | None) -> str | None:
    path = folder.path and folder.path / name
    if path and output and _is_output(Path(os.path.realpath(path)), output):
        return _OUTPUT
    if is_litter(name) or (path and name == "venv" and os.path.exists(path / "pyvenv.cfg")):
        return "it is hidden or was left by a tool"
    if path and all(os.path.exists(path / n) for n in ("grades.csv", "index.html", "students")):
        return _EARLIER
    return None


def _is_output(path: Path, output: Path) -> bool:
    """Whether this is the output folder, or holds results only, as `out` does for `out/hw3`."""
    try:
        while path in output.parents:
            [path] = [inner for inner in path.iterdir() if not is_litter(inner.name)]
        return path.samefile(output)
    except (OSError, ValueError):
        return False


def _ids(folder: Download, names: Sequence[str]) -> dict[str, str]:
    """The name for each id. Of `ab12/` and `ab12.zip`, the second is known by its whole name."""
    ids, found, namesakes = StudentIds(), {}, []
    for name in sorted(names, key=lambda name: (name in folder.top.files, name)):
        if (student := student_id(name, name not in folder.top.files)) in ids:
            namesakes.append(name)
        else:
            found[ids.allocate(student)] = name
    return found | {ids.allocate(name): name for name in namesakes}
