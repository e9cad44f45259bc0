"""`export --to nbgrader`: scores into the gradebook, and reports into `feedback/`."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.intake.limits import MAX_NOTEBOOK_BYTES
from pokergrade.intake.tree import Unreadable, disk_file
from pokergrade.lms.nbgrader import (
    TIMESTAMP,
    Collected,
    assignments_in,
    names_a_zone,
    student_ids,
    submitted_at,
)
from pokergrade.platforms.nbgrader.course import NbgraderCourse, open_course
from pokergrade.report.wording import counted
from pokergrade.result import Result, listed
from pokergrade.user_files import save

_listed = partial(listed, most=10, quoted=True)
_SECRET = "submission_secret.txt"
_OUR_FOOTER = b"Graded by pokergrade"


def export(
    results: Sequence[Result],
    report_of: Callable[[str], str],
    folder: Path,
    assignment: str | None = None,
) -> str:
    """Record results in the course in `folder`, and say what was done.

    `report_of` gives the HTML for a student's id. Comments hold only what a student may see.
    """
    course = open_course(folder)
    from pokergrade.platforms.nbgrader.gradebook import record

    collected = assignments_in(course.submitted)
    with course.gradebook() as book:
        known: dict[str, Collected] = {each.name: {} for each in book.assignments}
        known |= collected
        assignment = _confirmed(assignment or _graded(results, known), known, folder)
        handed = known[assignment]
        if stale := _stale(results, handed):
            raise UsageError(
                f"What {_listed(stale)} handed in for `{assignment}` is not what was graded, as "
                "its time differs. Run `pokergrade grade` again. Nothing was recorded."
            )
        ids = student_ids(handed)
        graded = {ids.get(each.student, each.student): each.for_student() for each in results}
        reports = {name: report_of(each.student) for name, each in graded.items() if name in handed}
        waiting = record(book, assignment, graded)
    fetched = {name for name, page in reports.items() if _hand_back(course, assignment, name, page)}

    lines = [f"Recorded {counted(len(graded), 'submission')} of `{assignment}` in the gradebook."]
    if waiting:
        lines.append(f"Waiting for a manual grade in the formgrader: {waiting}.")
    if ungraded := sorted(handed.keys() - graded.keys()):
        lines.append(f"Collected, but not among these results: {_listed(ungraded)}.")
    if unreached := sorted(graded.keys() - fetched):
        lines.append(
            f"nbgrader cannot deliver a report to {_listed(unreached)}, who handed in no notebook "
            "with `nbgrader submit`. Send those another way."
        )
    if fetched:
        lines.append(f"To hand the reports back, run `nbgrader release_feedback {assignment}`.")
    return "\n".join(lines)


def _graded(results: Sequence[Result], known: Mapping[str, Collected]) -> str | None:
    """The only assignment, or the only one that was handed in at the results' times."""
    times = {each.submitted for each in results} - {None}
    likely = [
        name
        for name, handed in known.items()
        if len(known) == 1 or times.intersection(map(submitted_at, handed.values()))
    ]
    return likely[0] if len(likely) == 1 else None


def _confirmed(assignment: str | None, known: Mapping[str, Collected], folder: Path) -> str:
    if assignment and assignment in known:
        return assignment
    if not known:
        raise UsageError(f"`{folder}` has no assignments. Run `nbgrader generate_assignment`.")
    cause = f"no assignment `{assignment}`" if assignment else "several assignments"
    raise UsageError(f"`{folder}` has {cause}. Give `--assignment` one of {_listed([*known])}.")


def _stale(results: Sequence[Result], handed: Collected) -> list[str]:
    ids = student_ids(handed)
    return [
        each.student
        for each in results
        if each.submitted
        and each.student in ids
        and submitted_at(work := handed[ids[each.student]]) != each.submitted
        and not names_a_zone(work)
    ]


def _hand_back(course: NbgraderCourse, assignment: str, student: str, report: str) -> bool:
    """Whether `fetch_feedback` will find the report.

    It looks for a hash of the submission's secret and the name of each notebook handed in.
    """
    work = course.folder("submitted", student, assignment)
    notebooks = [path.stem for path in sorted(work.glob("*.ipynb")) if path.name[0] != "."]
    released = [name for name in notebooks if _is_released(course, assignment, name)]
    folder = course.folder("feedback", student, assignment)
    for name in released or notebooks or [assignment]:
        page = folder / f"{name}.html"
        if (earlier := _content(page)) and _OUR_FOOTER not in earlier:
            save(folder / f"{name}.html.bak", earlier)
        save(page, report)
    timestamp, secret = _content(work / TIMESTAMP), _content(work / _SECRET)
    # Without both files, `release_feedback` stops for the whole class.
    save(folder / TIMESTAMP, timestamp)
    save(folder / _SECRET, secret or _content(folder / _SECRET) or secrets.token_hex(64))

    marked = course.folder("autograded", student, assignment)
    if released and not (marked.exists() and _content(marked / TIMESTAMP) == timestamp):
        for name in released:
            save(marked / f"{name}.ipynb", _content(work / f"{name}.ipynb"))
        if timestamp:
            save(marked / TIMESTAMP, timestamp)
    return bool(secret and notebooks)


def _is_released(course: NbgraderCourse, assignment: str, notebook: str) -> bool:
    return (course.folder("release", ".", assignment) / f"{notebook}.ipynb").exists()


def _content(path: Path) -> bytes:
    """Nothing for a link, which a student could aim at any file of the instructor's."""
    with suppress(Unreadable):
        return disk_file(path).read(MAX_NOTEBOOK_BYTES)
    return b""
