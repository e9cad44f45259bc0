"""Writes the folder of results, and reads it back."""

import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from pokergrade.errors import UsageError
from pokergrade.intake import Source
from pokergrade.report.html import render_report
from pokergrade.report.index import render_index
from pokergrade.report.sheet import render_grades
from pokergrade.result import Result
from pokergrade.rubric import Rubric


def student_files(result: Result, sources: Sequence[Source]) -> dict[str, str]:
    """`students/<id>` may be handed back. Only `instructor` shows the hidden criteria."""
    files = {
        f"students/{result.student}/report.html": render_report(result, sources),
        f"students/{result.student}/result.json": result.for_student().to_json(),
    }
    if result.feedback != "full" or any(criterion.hidden for criterion in result.criteria):
        files[f"instructor/{result.student}.html"] = render_report(result, sources, instructor=True)
    return files


def class_files(
    results: Sequence[Result], rubric: Rubric, skipped: Sequence[str]
) -> dict[str, str]:
    """The index and the sheet of grades."""
    hides = rubric.feedback != "full" or any(
        criterion.hidden and not criterion.reveal for criterion in rubric.criteria
    )
    index = render_index(results, title=rubric.title, skipped=skipped, instructor_reports=hides)
    return {"index.html": index, "grades.csv": render_grades(results)}


def read_results(out: Path) -> list[Result]:
    """Every student's result, as the student may see it, in the order of ids."""
    results = []
    for path in sorted(out.glob("students/*/result.json")):
        try:
            results.append(Result.model_validate_json(_read(path)))
        except ValidationError:
            raise UsageError(f"`{path}` is not a result. Grade the class again.") from None
    if not results:
        raise UsageError(f"`{out}` holds no results. Give the `--out` of `pokergrade grade`.")
    if len({tuple((c.id, c.max_score) for c in each.criteria) for each in results}) > 1:
        raise UsageError(
            f"`{out}` holds results under different rubrics. Grade again into an empty folder."
        )
    return results


def read_report(out: Path, student: str) -> str:
    """The report that a student may see."""
    return _read(out / "students" / student / "report.html")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise UsageError(
            f"`{path}` cannot be read: {error.strerror}. Grade the class again."
        ) from None


def save(path: Path, text: str) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    direct = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if direct else path.with_name(f".{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode())
            draft.replace(path)
        finally:
            if not direct:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(
            f"`{path}` cannot be written: {error.strerror}. Close it if it is open elsewhere, free "
            "some space, or choose another place."
        ) from None
