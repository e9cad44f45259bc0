"""A class's job, and each student's task in it, which a worker can do by itself."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.course.adjustments import adjusted, summary
from pokergrade.course.gradebook import StudentRecord
from pokergrade.course.history import Adjustment
from pokergrade.course.late import Lateness
from pokergrade.course.output import student_files
from pokergrade.errors import MissingCompiler, UsageError
from pokergrade.grading import Settings, assess, unassessed
from pokergrade.grading.keys import compiler_version, tool_versions
from pokergrade.grading.rubric_files import with_copies, with_paths
from pokergrade.intake import Submission
from pokergrade.result import Assessment, Result
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox import protections


@dataclass(frozen=True)
class ClassJob:
    """What is asked of each submission, and how."""

    rubric: Rubric
    settings: Settings

    def packed(self) -> "PortableJob":
        """This, with every file that the rubric names."""
        rubric, files = with_copies(self.rubric)
        settings = replace(self.settings, scratch=None)
        return PortableJob(rubric, settings, files, tool_versions(rubric), compiler_version(rubric))


@dataclass(frozen=True)
class PortableJob:
    """A job that needs no file of the machine that it came from."""

    rubric: Rubric
    """Its paths are the keys of `files`."""
    settings: Settings
    files: Mapping[str, bytes]
    versions: Mapping[str, str]
    compiler: str | None

    def unpacked(self, scratch: Path) -> ClassJob:
        """The job, if this machine would find what the coordinator's would."""
        own = tool_versions(self.rubric)
        for name, version in self.versions.items():
            _confirm_same(name, own.get(name), version)
        confirm_sandbox(self.settings)
        write_files(folder := scratch / "rubric", self.files)
        rubric = with_paths(self.rubric, lambda _, path: str(folder / path))
        return ClassJob(rubric, replace(self.settings, scratch=scratch))

    def confirm_compiler(self, submission: Submission) -> None:
        """Only C++ needs the same compiler."""
        if any(source.language == "cpp" for source in submission.sources):
            _confirm_same("the C++ compiler", compiler_version(self.rubric), self.compiler)


def confirm_sandbox(settings: Settings) -> None:
    """Refuse to run a class's code unprotected, unless that was asked for."""
    if settings.sandboxed and (lacks := [f"{p.name}: {p.lack}" for p in protections() if p.lack]):
        raise UsageError(
            f"Student code cannot be sandboxed here. {' '.join(lacks)} To grade all the same, with "
            "student code able to do whatever you can, add `--no-sandbox`."
        )


def _confirm_same(name: str, own: str | None, wanted: str | None) -> None:
    if own != wanted:
        raise UsageError(
            f"{name} is {own or 'absent'}, but {wanted or 'absent'} where `grade` runs. Install "
            "the same on both, so that every student is graded alike."
        )


@dataclass(frozen=True)
class Task:
    """All that is known of a student before their code is run."""

    record: StudentRecord
    submission: Submission
    found: Assessment | None
    """What an earlier run found, if that still holds."""
    lateness: Lateness
    history: Sequence[Adjustment]


@dataclass(frozen=True)
class TaskResult:
    """What came of a task."""

    record: StudentRecord
    found: Assessment | None
    """None when the task brought it along."""
    automatic: Result
    summary: Result
    files: dict[str, str]


Executor = Callable[
    [ClassJob, Iterable[Task]], Generator[tuple[Task, TaskResult | None], None, None]
]
"""Performs tasks, and gives each back as it finishes. None means that it killed its worker."""


def perform(job: ClassJob, task: Task) -> TaskResult:
    """Run the code if need be, then score it and write its reports."""
    rubric, settings = job.rubric, job.settings
    try:
        return _reported(rubric, task, task.found or assess(task.submission, rubric, settings))
    except MissingCompiler as error:
        return _reported(
            rubric, task, unassessed("", rubric.criteria, settings, "error", str(error))
        )
    except UsageError:
        raise
    except Exception as error:
        return failed(job, task, f"{type(error).__name__}: {error}")


def failed(job: ClassJob, task: Task, why: str) -> TaskResult:
    """The outcome of a task that could not be performed."""
    rubric = job.rubric
    task = replace(task, record=task.record.model_copy(update={"grader_failed": True}))
    return _reported(rubric, task, grader_failure(rubric, job.settings, why))


def grader_failure(rubric: Rubric, settings: Settings, why: str) -> Assessment:
    """No score, and the reason."""
    problem = f"The grader failed ({why}). This is not the student's doing. Grade it again."
    return unassessed("", rubric.criteria, settings, "error", problem)


def _reported(rubric: Rubric, task: Task, found: Assessment) -> TaskResult:
    receipt, late = task.record.receipt, task.lateness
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
            "fix": task.record.fix,
        }
    )
    result = adjusted(automatic, task.record, task.history)
    files = student_files(result, task.submission.sources)
    new = None if found is task.found else found
    return TaskResult(task.record, new, automatic, summary(result), files)
