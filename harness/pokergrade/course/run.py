"""Grades a whole class."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from pokergrade.course.output import class_files, save, student_files
from pokergrade.course.pool import run_all
from pokergrade.errors import MissingCompiler, UsageError
from pokergrade.grading import Settings, assess, prepare, unassessed
from pokergrade.intake import ClassList, Entry, Source
from pokergrade.result import Assessment, Result
from pokergrade.rubric import Rubric
from pokergrade.runner.workspace import scratch_folder
from pokergrade.scoring import score

GRADER_FAILED = "The grader failed"
Graded = tuple[Result, dict[str, str]]
"""A result, and the files that tell of it."""


def grade_class(
    students: ClassList,
    rubric: Rubric,
    out: Path,
    settings: Settings,
    *,
    jobs: int,
    on_result: Callable[[Result], None],
) -> list[Result]:
    """Grade every student and write all that `out` holds. The results come in the order of ids."""
    prepare(rubric, settings)
    results = {}
    with scratch_folder() as scratch:
        settings = replace(settings, hidden=True, scratch=scratch)
        task = partial(_grade, rubric, settings)
        with closing(run_all(task, students.entries, jobs)) as outcomes:
            for entry, graded in outcomes:
                result, files = graded or _failed(rubric, settings, entry, "its process was killed")
                for name, text in files.items():
                    save(out / name, text)
                results[entry.student] = result
                on_result(result)
    ordered = [results[entry.student] for entry in students.entries]
    for name, text in class_files(ordered, rubric, students.skipped).items():
        save(out / name, text)
    return ordered


def _grade(rubric: Rubric, settings: Settings, entry: Entry) -> Graded:
    try:
        submission = entry.read()
        return _reported(entry, assess(submission, rubric, settings), rubric, submission.sources)
    except MissingCompiler as error:
        return _reported(
            entry, unassessed(entry.student, rubric, settings, "error", str(error)), rubric, ()
        )
    except UsageError:
        raise
    except Exception as error:
        return _failed(rubric, settings, entry, f"{type(error).__name__}: {error}")


def _failed(rubric: Rubric, settings: Settings, entry: Entry, why: str) -> Graded:
    problem = f"{GRADER_FAILED} ({why}). This is not the student's doing. Grade it again."
    assessment = unassessed(entry.student, rubric, settings, "error", problem)
    return _reported(entry, assessment, rubric, ())


def _reported(
    entry: Entry, assessment: Assessment, rubric: Rubric, sources: Sequence[Source]
) -> Graded:
    result = score(assessment, rubric).model_copy(update={"submitted": entry.submitted})
    return result, student_files(result, sources)
