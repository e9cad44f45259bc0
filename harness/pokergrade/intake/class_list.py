"""Lists the students in a folder that holds one folder, file or archive for each."""

import os
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.intake.disk import is_folder
from pokergrade.intake.entry import ClassList, Entry, Receipt
from pokergrade.intake.formats import is_yaml
from pokergrade.intake.layout import answers
from pokergrade.intake.litter import is_litter
from pokergrade.intake.names import folded, safe_name, variations
from pokergrade.intake.nbgrader_tree import find_tree, list_tree
from pokergrade.intake.reading import read_entry, student_id
from pokergrade.intake.submission import Source
from pokergrade.result import visible

_README = re.compile(r"readme(\.(md|txt|rst|html|pdf))?", re.IGNORECASE)
_CURE = "Give a folder that holds one folder, file or zip for each student."


def list_class(
    folder: Path,
    *,
    ignore: Path | None = None,
    assignment: str | None = None,
    starter: Sequence[Source] = (),
) -> ClassList:
    """List a class. `ignore` is the output folder.

    In a course with several assignments and none named, the `starter` tells which is meant.
    """
    if tree := find_tree(folder, certain=assignment is not None):
        return list_tree(tree, assignment, lambda work: not starter or answers(work, starter))
    students = _list_folder(folder, ignore, starter)
    if assignment is not None:
        raise UsageError(
            f"`{visible(str(folder))}` is not an nbgrader course. Leave out `--assignment`, or "
            "give the folder that holds `submitted`."
        )
    return students


def _list_folder(folder: Path, ignore: Path | None, starter: Sequence[Source]) -> ClassList:
    output = Path(os.path.realpath(ignore)) if ignore else None
    paths: list[Path] = []
    skipped: list[str] = []
    for path in _listing(folder):
        if reason := _reason_to_skip(path, output):
            skipped.append(f"`{safe_name(path.name)}` was skipped, because {reason}.")
        else:
            paths.append(path)
    if not paths:
        cause = f"`{visible(str(folder))}` holds no submissions."
        raise UsageError(" ".join([cause, *skipped[:5], _CURE]))
    if {path.name for path in paths} <= {file.path for file in starter}:
        raise UsageError(f"`{folder}` is one student's work, not a class. Use `pokergrade check`.")
    return ClassList(_entries(paths), tuple(skipped))


def _listing(folder: Path) -> list[Path]:
    try:
        return [folder.absolute() / name for name in sorted(os.listdir(folder))]
    except FileNotFoundError:
        cause = "does not exist"
    except NotADirectoryError:
        cause = "is not a folder. If it is an archive of the whole class, unpack it first"
    except OSError as error:
        cause = f"could not be read ({error.strerror})"
    raise UsageError(f"`{visible(str(folder))}` {cause}. {_CURE}")


def _reason_to_skip(path: Path, output: Path | None) -> str | None:
    if output and _is_output(Path(os.path.realpath(path)), output):
        return "the results are written there"
    if is_litter(path.name) or (path.name == "venv" and os.path.exists(path / "pyvenv.cfg")):
        return "it is hidden or was left by a tool"
    if is_folder(path):
        results = all(
            os.path.exists(path / name) for name in ("grades.csv", "index.html", "students")
        )
        return "it holds the results of an earlier run" if results else None
    if _README.fullmatch(path.name):
        return "it describes the class"
    if is_yaml(path.name):
        return "a YAML file is a rubric or settings, not a student's work"
    return None


def _is_output(path: Path, output: Path) -> bool:
    """Whether this is the output folder, or holds results only, as `out` does for `out/hw3`."""
    try:
        while path in output.parents:
            [path] = [inner for inner in path.iterdir() if not is_litter(inner.name)]
        return path.samefile(output)
    except (OSError, ValueError):
        return False


def _entries(paths: Sequence[Path]) -> tuple[Entry, ...]:
    """Give each its own id. Of `ab12/` and `ab12.zip`, the second is known by its whole name."""
    taken: dict[str, Entry] = {}
    namesakes: list[Path] = []
    for path in sorted(paths, key=lambda path: (not is_folder(path), path.name)):
        student = student_id(path.name, is_folder(path))
        if folded(student) in taken:
            namesakes.append(path)
        else:
            taken[folded(student)] = Entry(
                Receipt(student=student), partial(read_entry, path, student)
            )
    for path in namesakes:
        student = next(s for s in variations(safe_name(path.name)) if folded(s) not in taken)
        taken[folded(student)] = Entry(Receipt(student=student), partial(read_entry, path, student))
    return tuple(sorted(taken.values(), key=lambda entry: entry.receipt.student))
