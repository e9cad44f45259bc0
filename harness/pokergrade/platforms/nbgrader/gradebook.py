"""Records results in nbgrader's gradebook. Only its automatic scores and comments are written."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from nbgrader import api  # type: ignore[import-untyped]

from pokergrade.errors import UsageError
from pokergrade.platforms.nbgrader.course import PENALTIES
from pokergrade.report import plain
from pokergrade.report.wording import clip, location_text
from pokergrade.result import CriterionResult, Result, Status, listed, points

_LONGEST_COMMENT = 2000
_MOST_FINDINGS = 3

_listed = partial(listed, most=4, quoted=True)


def record(book: Any, assignment: str, results: Mapping[str, Result]) -> int:
    """Record each student's result, and count those who still need a manual grade."""
    criteria = next(iter(results.values())).criteria
    worth = {each.id: each.max_score for each in criteria}
    existing = _graded_cells(book, assignment)
    _confirm_fit(assignment, existing, worth)
    if PENALTIES in existing or any(each.penalties for each in results.values()):
        worth[PENALTIES] = 0
    if missing := [name for name in worth if name not in existing]:
        known = {each.name for each in book.assignments}
        found = (book.find_assignment if assignment in known else book.add_assignment)(assignment)
        notebook = next(iter(found.notebooks), None) or book.add_notebook(assignment, assignment)
        for name in missing:
            book.add_task_cell(
                name, notebook.name, assignment, max_score=worth[name], cell_type="markdown"
            )
    cells = _graded_cells(book, assignment)
    # nbgrader has no comment on a whole submission, so the first that it does have carries ours.
    opening = next((name for name in worth if _holders(cells[name])), None)
    waiting = 0
    for student, result in results.items():
        book.update_or_create_student(student)
        time = {"timestamp": result.submitted} if result.submitted else {}
        with book.db.no_autoflush:  # SQLAlchemy would warn of nbgrader's half-built rows.
            submission = book.update_or_create_submission(assignment, student, **time)
        said = {each.id: [each.comment, _findings(each, result)] for each in result.criteria}
        said[PENALTIES] = [f"{each.message} {each.comment}".strip() for each in result.penalties]
        if opening and result.comment:
            said[opening].insert(0, f"On the whole submission: {result.comment}")
        if opening and result.slips:
            said[opening].insert(0, plain.slips_text(result))
        grades = [
            _mark(book, submission, cells[each.id], each.score, said[each.id], each.status)
            for each in result.criteria
        ]
        if PENALTIES in worth:
            status = Status.MANUAL if any(each.waiting for each in result.penalties) else None
            taken = 0 - _penalty(result)
            grades.append(_mark(book, submission, cells[PENALTIES], taken, said[PENALTIES], status))
        waiting += any(grades)
        book.db.commit()
    return waiting


def _graded_cells(book: Any, assignment: str) -> dict[str, Any]:
    try:
        notebooks = book.find_assignment(assignment).notebooks
    except api.MissingEntry:
        return {}
    return {cell.name: cell for each in notebooks for cell in (*each.grade_cells, *each.task_cells)}


def _confirm_fit(assignment: str, cells: Mapping[str, Any], worth: Mapping[str, float]) -> None:
    """Cells for the criteria can be added only where that counts no work twice."""
    for name in (each for each in worth if each in cells and cells[each].max_score != worth[each]):
        raise UsageError(
            f"In `{assignment}`, the cell `{name}` is worth {points(cells[name].max_score)}, and "
            f"in the rubric {points(worth[name])}. Make them agree in the source notebook, and run "
            f"`nbgrader generate_assignment {assignment} --force`. Nothing was recorded."
        )
    missing = [name for name in worth if name not in cells]
    others = [name for name, cell in cells.items() if cell.max_score and name not in worth]
    if missing and others:
        raise UsageError(
            f"`{assignment}` has no cell for {_listed(missing)}, and gives points of its own to "
            f"{_listed(others)}, so nbgrader's totals would not be the rubric's. Set those cells' "
            f"points to 0 and run `nbgrader generate_assignment {assignment} --force`, or give "
            "the criteria the ids and points of the cells. Nothing was recorded."
        )


def _penalty(result: Result) -> float:
    """A total never goes below zero. While marks are to come, all of a penalty may yet be due."""
    due = sum(each.points for each in result.penalties)
    earned = sum(each.score or 0 for each in result.criteria)
    return due if result.provisional else round(earned - result.score, 2)


def _mark(
    book: Any,
    submission: Any,
    cell: Any,
    score: float | None,
    said: Sequence[str],
    status: Status | None,
) -> bool:
    """Whether the cell still needs a person."""
    # nbgrader makes no rows for cells added after a submission, short of deleting its grades.
    notebook = _row(book, api.SubmittedNotebook, notebook=cell.notebook, assignment=submission)
    grade = _row(book, api.Grade, cell_id=cell.id, notebook=notebook)
    if status is not Status.ERROR:  # Our own failure is no reason to lose an earlier score.
        grade.auto_score = score
    undecided = score is None or status is Status.MANUAL
    grade.needs_manual_grade = undecided and grade.manual_score is None
    comment = "\n".join(filter(None, said)) or None
    for holder in _holders(cell):
        _row(book, api.Comment, cell_id=holder.id, notebook=notebook).auto_comment = comment
    return bool(grade.needs_manual_grade)


def _holders(cell: Any) -> list[Any]:
    """A comment belongs to a task or a solution. An automatic test has no place for one."""
    every = (*cell.notebook.task_cells, *cell.notebook.solution_cells)
    return [each for each in every if each.name == cell.name]


def _row(book: Any, table: Any, **keys: Any) -> Any:
    row = book.db.query(table).filter_by(**keys).first()
    if row is None:
        book.db.add(row := table(**keys))
        book.db.flush()
    return row


def _findings(criterion: CriterionResult, result: Result) -> str:
    causes = [
        plain.diagnosis_text(each) for each in result.diagnoses if criterion.id in each.criteria
    ]
    found = [
        f"{each.message} See {location_text(each.frames[-1])}." if each.frames else each.message
        for each in criterion.findings[:_MOST_FINDINGS]
    ]
    said = dict.fromkeys(filter(None, [result.problem, *causes, *found, criterion.hint]))
    return clip("\n".join(said), _LONGEST_COMMENT)
