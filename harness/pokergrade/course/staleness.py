"""Notices when stored grades no longer follow from the rubric and the files that it names."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pokergrade.course.gradebook import Gradebook, finished_course
from pokergrade.grading.keys import digest, work_digest
from pokergrade.grading.rubric_files import named_paths
from pokergrade.intake import read_submission
from pokergrade.rubric import Rubric


def rubric_paths(rubric: Rubric, file: Path | None) -> list[Path]:
    """A rubric's file and all that it names. A built-in rubric has no file."""
    return [file, *named_paths(rubric, file)] if file else []


def digests_of(paths: Iterable[Path]) -> dict[str, str]:
    """By absolute path, for those that are there."""
    digests = {}
    for path in paths:
        # A path such as `out/../hw.yaml` leads nowhere once `out` has been moved.
        whole = _direct(path) if ".." in path.parts else path.absolute()
        if found := _digest(whole):
            digests[str(whole)] = found
    return digests


def relative_to(out: Path, digests: Mapping[str, str]) -> dict[str, str]:
    """The same digests, by the way to each file from the folder of results."""
    relative = {}
    for path, found in digests.items():
        with suppress(ValueError):  # No way leads to another drive.
            relative[Path(os.path.relpath(_direct(Path(path)), out.resolve())).as_posix()] = found
    return relative


def outdated(book: Gradebook) -> str | None:
    """Why the class must be graded again before its grades are trusted, if it must."""
    cure = "Run `pokergrade grade` again. It runs only the submissions that this affects."
    if book.interrupted():
        return f"The last run of `grade` into `{book.folder}` has not finished. {cure}"
    course, out = finished_course(book), book.folder.resolve()
    moved = {os.path.normpath(out / path): then for path, then in course.relative_files.items()}
    # While the files are all in place, any of the same names near the results are another course's.
    stayed = all(map(os.path.exists, course.policy_files))
    for path, then in (course.policy_files if stayed else moved | course.policy_files).items():
        # The results may well have been moved to a machine that lacks these files.
        if _digest(Path(path)) not in (None, then):
            return f"`{path}` has changed since the class was graded. {cure}"
    return None


def _direct(path: Path) -> Path:
    """The path through no link or `..`. The file itself may be a link, and be aimed elsewhere."""
    return path.parent.resolve() / path.name


def _digest(path: Path) -> str | None:
    """Of a file, or of the code in a starter's folder. None if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            return digest(path.read_bytes())
        if path.is_dir() and (sources := read_submission(path).sources):
            return work_digest(sources)
    return None
