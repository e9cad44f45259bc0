"""Writes the folder of results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pokergrade.course import totals
from pokergrade.course.gradebook import Gradebook, finished_course
from pokergrade.intake import Source
from pokergrade.report.class_report import render_class_report
from pokergrade.report.grades_csv import render_grades
from pokergrade.report.html import render_report
from pokergrade.result import Result
from pokergrade.user_files import save

_REPORT, _RESULT = "students/{}/report.html", "students/{}/result.json"
_WHOLE_REPORT = "instructor/{}.html"


def student_files(result: Result, sources: Sequence[Source]) -> dict[str, str]:
    """`students/<id>` may be handed back. Only `instructor` shows the hidden criteria."""
    files = {_REPORT: render_report(result, sources), _RESULT: result.for_student().to_json()}
    if result.feedback != "full" or any(criterion.hidden for criterion in result.criteria):
        files[_WHOLE_REPORT] = render_report(result, sources, instructor=True)
    return files


def publish_student(out: Path, student: str, files: Mapping[str, str]) -> None:
    """Make these the student's files, and remove any other of an earlier run."""
    for name in (_REPORT, _RESULT, _WHOLE_REPORT):
        path = out / name.format(student)
        if name in files:
            save(path, files[name])
            continue
        with suppress(OSError):
            path.unlink()
            path.parent.rmdir()


def class_files(book: Gradebook) -> dict[str, str]:
    """The sheet of grades, the totals that have changed and the class report, by name."""
    course, results = finished_course(book), book.summaries()
    index = render_class_report(
        results,
        title=course.title,
        skipped=course.skipped,
        files=course.files,
        instructor_reports=course.hides,
    )
    changes = totals.render_changes(totals.changed_totals(book, results))
    return {"grades.csv": render_grades(results), totals.FILE: changes, "index.html": index}
