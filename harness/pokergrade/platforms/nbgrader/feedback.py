"""Puts a report where `release_feedback` finds it, and a notebook where the formgrader does."""

import secrets
from contextlib import suppress
from pathlib import Path

from pokergrade.intake.disk import disk_file
from pokergrade.intake.limits import MAX_NOTEBOOK_BYTES
from pokergrade.intake.tree import Unreadable
from pokergrade.lms.nbgrader import TIMESTAMP
from pokergrade.platforms.nbgrader.course import Course
from pokergrade.user_files import save

_SECRET = "submission_secret.txt"
_OUR_FOOTER = "Graded by pokergrade"


def hand_back(course: Course, assignment: str, student: str, report: str) -> bool:
    """Whether `fetch_feedback` will find the report.

    It looks for a hash of the submission's secret and the name of each notebook handed in.
    """
    work = course.folder("submitted", student, assignment)
    notebooks = [path.stem for path in sorted(work.glob("*.ipynb")) if path.name[0] != "."]
    released = [name for name in notebooks if _is_released(course, assignment, name)]
    folder = course.folder("feedback", student, assignment)
    for name in released or notebooks or [assignment]:
        page = folder / f"{name}.html"
        if (earlier := _text(page)) and _OUR_FOOTER not in earlier:
            save(folder / f"{name}.html.bak", earlier)
        save(page, report)
    timestamp, secret = _text(work / TIMESTAMP), _text(work / _SECRET)
    # Without both files, `release_feedback` stops for the whole class.
    save(folder / TIMESTAMP, timestamp)
    save(folder / _SECRET, secret or _text(folder / _SECRET) or secrets.token_hex(64))

    marked = course.folder("autograded", student, assignment)
    if released and not (marked.exists() and _text(marked / TIMESTAMP) == timestamp):
        for name in released:
            save(marked / f"{name}.ipynb", _text(work / f"{name}.ipynb"))
        if timestamp:
            save(marked / TIMESTAMP, timestamp)
    return bool(secret and notebooks)


def _is_released(course: Course, assignment: str, notebook: str) -> bool:
    return (course.folder("release", ".", assignment) / f"{notebook}.ipynb").exists()


def _text(path: Path) -> str:
    """Nothing for a link, which a student could aim at any file of the instructor's."""
    with suppress(Unreadable):
        return disk_file(path).read(MAX_NOTEBOOK_BYTES).decode(errors="replace")
    return ""
