"""Notices when stored grades no longer follow from the rubric or the extensions."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pokergrade.course.gradebook import Gradebook
from pokergrade.course.records import Course
from pokergrade.errors import UsageError
from pokergrade.grading.keys import digest


def policy_digests(paths: Iterable[Path]) -> dict[str, str]:
    """The digest of each file that decides points."""
    return {str(path.absolute()): digest(path.read_bytes()) for path in paths}


def finished_course(book: Gradebook) -> Course:
    """What the last finished run was given, or an error if none has finished."""
    if (course := book.course()) is None:
        raise UsageError(f"Grading into `{book.folder}` has not finished. Run `grade` again.")
    return course


def outdated(book: Gradebook) -> str | None:
    """Why the class must be graded again before its grades are trusted, if it must."""
    cure = "Run `pokergrade grade` again. It runs no code whose findings still hold."
    if book.interrupted():
        return f"The last run of `grade` into `{book.folder}` has not finished. {cure}"
    for path, then in finished_course(book).policy_files.items():
        # The results may well have been moved to a machine that lacks these files.
        with suppress(OSError):
            if digest(Path(path).read_bytes()) != then:
                return f"`{path}` has changed since the class was graded. {cure}"
    return None
