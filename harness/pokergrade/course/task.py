"""One student's share of a run, which a worker can do by itself."""

import shutil
import tempfile
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass

from pokergrade.course.adjustments import adjusted, summary
from pokergrade.course.job import ClassJob
from pokergrade.course.late import Lateness
from pokergrade.course.output import student_files
from pokergrade.course.records import Adjustment, Enrolment
from pokergrade.errors import MissingCompiler, UsageError
from pokergrade.grading import Settings, assess, unassessed
from pokergrade.intake import Submission
from pokergrade.result import Assessment, Result
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric

GRADER_FAILED = "The grader failed"
_LEAST_FREE_MB = 64


@dataclass(frozen=True)
class Task:
    """All that is known of a student before their code is run."""

    enrolment: Enrolment
    submission: Submission
    found: Assessment | None
    """What an earlier run found, if that still holds."""
    lateness: Lateness
    history: Sequence[Adjustment]


@dataclass(frozen=True)
class Done:
    """What came of a task."""

    found: Assessment | None
    """None when the task brought it along."""
    automatic: Result
    summary: Result
    files: dict[str, str]


Executor = Callable[[ClassJob, Iterable[Task]], Generator[tuple[Task, Done | None], None, None]]
"""Performs tasks, and gives each back as it finishes. None means that it killed its worker."""


def perform(commission: ClassJob, task: Task) -> Done:
    """Run the code if need be, then score it and write its reports."""
    rubric, settings = commission.rubric, commission.settings
    try:
        return _reported(rubric, task, task.found or _assessed(task.submission, rubric, settings))
    except MissingCompiler as error:
        return _reported(rubric, task, unassessed("", rubric, settings, "error", str(error)))
    except UsageError:
        raise
    except Exception as error:
        return failed(commission, task, f"{type(error).__name__}: {error}")


def failed(commission: ClassJob, task: Task, why: str) -> Done:
    """The outcome of a task that could not be performed."""
    rubric = commission.rubric
    return _reported(rubric, task, grader_failure(rubric, commission.settings, why))


def grader_failure(rubric: Rubric, settings: Settings, why: str) -> Assessment:
    """No score, and the reason."""
    problem = f"{GRADER_FAILED} ({why}). This is not the student's doing. Grade it again."
    return unassessed("", rubric, settings, "error", problem)


def _assessed(submission: Submission, rubric: Rubric, settings: Settings) -> Assessment:
    """On a full disk a compiler fails as it does on bad code, which must not become a grade."""
    _confirm_room(settings)
    found = assess(submission, rubric, settings)
    _confirm_room(settings)
    return found


def _confirm_room(settings: Settings) -> None:
    if shutil.disk_usage(settings.scratch or tempfile.gettempdir()).free < _LEAST_FREE_MB << 20:
        raise UsageError(
            f"`{tempfile.gettempdir()}` has less than {_LEAST_FREE_MB} MB free. Free some space, "
            "or set TMPDIR to another folder, and grade again. What was graded is kept."
        )


def _reported(rubric: Rubric, task: Task, found: Assessment) -> Done:
    receipt, late = task.enrolment.receipt, task.lateness
    scored = score(found, rubric)
    automatic = scored.model_copy(
        update={
            "student": receipt.student,
            "name": receipt.name,
            "attempt": receipt.attempt,
            "missing": receipt.missing,
            "submitted": late.submitted,
            "late": late.late,
            "penalties": (*scored.penalties, *filter(None, [late.penalty])),
            "fix": task.enrolment.fix,
        }
    )
    result = adjusted(automatic, task.enrolment, task.history)
    files = student_files(result, task.submission.sources)
    return Done(None if found is task.found else found, automatic, summary(result), files)
