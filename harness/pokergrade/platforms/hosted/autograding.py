"""Grades one submission on a platform, where there must be a result whatever happens."""

import time
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pokergrade.errors import GraderError, UsageError
from pokergrade.grading import Settings, unassessed
from pokergrade.grading.assess import assess_hidden, assess_visible, criteria_of, with_hidden
from pokergrade.intake import Submission, read_submission
from pokergrade.result import Assessment, Finding, Kind, Result
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric
from pokergrade.runner.cpp import compiler
from pokergrade.runner.scratch import scratch_folder
from pokergrade.sandbox import sandbox_available
from pokergrade.sandbox.workers import Worker

ANY_LANGUAGE = "any"
_STUDENT = "submission"
_LANGUAGES = {"python": "Python", "cpp": "C++"}
_GRADER_MB = 130
"""Kept for the grader's own processes while the compiler runs."""


@dataclass(frozen=True)
class PlatformLimits:
    """What the platform accepts and allows."""

    language: str
    seconds: float
    """Of wall time, for the whole run."""
    memory_mb: int | None = None
    """For all processes together."""


def autograde(folder: Path, rubric: Rubric, limits: PlatformLimits) -> tuple[Result, Result]:
    """The result on the visible criteria alone, as `check` gives it, and the result on all."""
    deadline = time.monotonic() + limits.seconds
    visible = whole = _attempt(folder, rubric, limits, deadline, None)
    if criteria_of(rubric, hidden=True):
        # In a later attempt of their own, hidden criteria cannot spoil the others even by failing.
        hidden = _attempt(folder, rubric, limits, deadline, visible)
        whole = with_hidden(visible, _explained(hidden))
    return score(visible, rubric), score(whole, rubric)


def _explained(assessment: Assessment) -> Assessment:
    """Each verdict now tells why nothing could be tried, if that is so."""
    if not assessment.problem:
        return assessment
    kind = Kind.NOT_DONE if assessment.repeatable else Kind.UNCLEAR
    why = {"findings": (Finding(message=assessment.problem, kind=kind),)}
    verdicts = {name: each.model_copy(update=why) for name, each in assessment.verdicts.items()}
    return assessment.model_copy(update={"verdicts": verdicts})


def _attempt(
    folder: Path,
    rubric: Rubric,
    limits: PlatformLimits,
    deadline: float,
    visible: Assessment | None,
) -> Assessment:
    """In a process of its own, so that the platform's limits never end the whole run.

    It is for the hidden criteria if the `visible` ones are done.
    """
    settings = Settings(sandboxed=sandbox_available())
    try:
        with scratch_folder() as scratch:
            work = partial(_assess, rubric, limits, replace(settings, scratch=scratch), visible)
            with closing(Worker(work)) as worker:
                return worker.run(folder, deadline=deadline, memory_mb=limits.memory_mb)
    except (GraderError, UsageError) as error:
        problem = (
            f"The grader did not finish ({str(error).rstrip('.')}). This is not a mark of "
            "zero. Ask your instructor to grade it again."
        )
        criteria = criteria_of(rubric, hidden=visible is not None)
        return unassessed(_STUDENT, criteria, settings, "error", problem)


def _assess(
    rubric: Rubric,
    limits: PlatformLimits,
    settings: Settings,
    visible: Assessment | None,
    folder: Path,
) -> Assessment:
    """Every failure is a `GraderError`, so that there is still a result."""
    if limits.memory_mb:
        # This process grades one submission and ends, so the lower limit reaches no other.
        compiler.MEMORY_MB = min(compiler.MEMORY_MB, limits.memory_mb - _GRADER_MB)
    try:
        submission = _in_language(read_submission(folder), limits.language)
        if visible is None:
            return assess_visible(submission, rubric, settings)
        return assess_hidden(submission, rubric, settings, visible)
    except (GraderError, UsageError) as error:
        raise GraderError(str(error)) from None
    except Exception as error:
        raise GraderError(f"{type(error).__name__}: {error}") from None


def _in_language(submission: Submission, language: str) -> Submission:
    if language == ANY_LANGUAGE or submission.problem:
        return submission
    sources = tuple(each for each in submission.sources if each.language == language)
    name = _LANGUAGES[language]
    problem = f"This assignment is to be written in {name}, and no {name} code was handed in."
    return replace(submission, sources=sources, problem=None if sources else problem)
