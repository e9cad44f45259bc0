"""Grades one submission on a platform, where there must be a result whatever happens."""

import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pokergrade.errors import GraderError
from pokergrade.grading import Settings, assess, unassessed
from pokergrade.intake import Submission, read_submission
from pokergrade.platforms.hosted.supervision import supervised
from pokergrade.result import Assessment, Finding, Result, Verdict
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric
from pokergrade.runner.cpp import compiler
from pokergrade.runner.workspace import scratch_folder
from pokergrade.sandbox import sandbox_available

ANY_LANGUAGE = "any"
_STUDENT = "submission"
_LANGUAGES = {"python": "Python", "cpp": "C++"}
_GRADER_MB = 130
"""Kept for the grader's own processes while the compiler runs."""


@dataclass(frozen=True)
class Terms:
    """What the platform accepts and allows."""

    language: str
    seconds: float
    """Of wall time, for the whole run."""
    memory_mb: int | None = None
    """For all processes together."""


def autograde(folder: Path, rubric: Rubric, terms: Terms) -> tuple[Result, Result]:
    """The result on the visible criteria alone, as `check` gives it, and the result on all."""
    deadline = time.monotonic() + terms.seconds
    visible = whole = _attempt(folder, rubric, terms, deadline)
    if any(each.hidden for each in rubric.criteria):
        # In a later attempt of their own, hidden criteria cannot spoil the others even by failing.
        swapped = [each.model_copy(update={"hidden": not each.hidden}) for each in rubric.criteria]
        inverse = rubric.model_copy(update={"criteria": tuple(swapped)})
        hidden = _attempt(folder, inverse, terms, deadline)
        whole = visible.model_copy(update={"verdicts": visible.verdicts | _explained(hidden)})
    return score(visible, rubric), score(whole, rubric)


def _explained(assessment: Assessment) -> dict[str, Verdict]:
    """Its verdicts, each of which now tells why nothing could be tried, if that is so."""
    if not assessment.problem:
        return assessment.verdicts
    why = {"findings": (Finding(message=assessment.problem),)}
    return {name: each.model_copy(update=why) for name, each in assessment.verdicts.items()}


def _attempt(folder: Path, rubric: Rubric, terms: Terms, deadline: float) -> Assessment:
    with scratch_folder() as scratch:
        settings = Settings(sandboxed=sandbox_available(), scratch=scratch)
        task = partial(_assess, folder, rubric, terms, settings)
        try:
            return supervised(task, deadline, terms.memory_mb)
        except GraderError as error:
            problem = (
                f"The grader did not finish ({str(error).rstrip('.')}). This is not a mark of "
                "zero. Ask your instructor to grade it again."
            )
            return unassessed(_STUDENT, rubric, settings, "error", problem)


def _assess(folder: Path, rubric: Rubric, terms: Terms, settings: Settings) -> Assessment:
    if terms.memory_mb:
        # This process grades one submission and ends, so the lower limit reaches no other.
        compiler.MEMORY_MB = min(compiler.MEMORY_MB, terms.memory_mb - _GRADER_MB)
    submission = _in_language(read_submission(folder), terms.language)
    return assess(submission, rubric, settings)


def _in_language(submission: Submission, language: str) -> Submission:
    if language == ANY_LANGUAGE or submission.problem:
        return submission
    sources = tuple(each for each in submission.sources if each.language == language)
    name = _LANGUAGES[language]
    problem = f"This assignment is to be written in {name}, and no {name} code was handed in."
    return replace(submission, sources=sources, problem=None if sources else problem)
