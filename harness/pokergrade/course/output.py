"""Writes the folder of results."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pokergrade.course.gradebook import Gradebook
from pokergrade.course.policy import finished_course
from pokergrade.errors import UsageError
from pokergrade.intake import Source
from pokergrade.report.html import render_report
from pokergrade.report.index import render_index
from pokergrade.report.sheet import render_grades
from pokergrade.result import Result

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


def publish_class(book: Gradebook) -> list[Result]:
    """Write the class report and the sheet of grades, and return the results in them."""
    course, results = finished_course(book), book.summaries()
    save(book.folder / "grades.csv", render_grades(results))
    index = render_index(
        results,
        title=course.title,
        skipped=course.skipped,
        files=course.files,
        instructor_reports=course.hides,
    )
    save(book.folder / "index.html", index)
    return results


def save(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    direct = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if direct else path.with_name(f".{path.name[-100:]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            if not direct:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(
            f"`{path}` cannot be written: {error.strerror}. Close it if it is open elsewhere, free "
            "some space, or choose another place."
        ) from None
