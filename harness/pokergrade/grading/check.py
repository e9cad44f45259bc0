"""Checks one submission, as a student or a CI job does."""

import re
from os import PathLike
from pathlib import Path

from pokergrade.grading.assess import Settings, assess
from pokergrade.intake import Submission, plain_name, read_submission
from pokergrade.poker.assignments import Assignment
from pokergrade.result import Result
from pokergrade.rubric import load_rubric
from pokergrade.runner.sandbox import sandbox_available
from pokergrade.scoring import score

_FIVE_CARD_CODE = re.compile(r"\b(PokerHand|is_?(full_?house|two_?pair))\b", re.I)


def check(
    submission: str | PathLike[str] | Submission = ".",
    *,
    rubric: str | PathLike[str] | None = None,
    exhaustive: bool = False,
    seed: int = 0,
) -> Result:
    """Grade a folder, file or archive on a rubric's visible criteria.

    The rubric is `five-card`, `three-card` or a YAML file, and by default is told from the files.
    Bad input raises `UsageError`.
    """
    if not isinstance(submission, Submission):
        submission = read_submission(Path(submission))
    loaded = load_rubric(rubric or guess_rubric(submission))
    settings = Settings(seed=seed, exhaustive=exhaustive, sandboxed=sandbox_available())
    return score(assess(submission, loaded, settings), loaded)


def guess_rubric(submission: Submission) -> str:
    """The built-in rubric that a submission was most likely written for."""
    names = {plain_name(source.path) for source in submission.sources}
    if "project2" in names and "pokerhand" not in names:
        return Assignment.THREE_CARD.value
    classes = any(_FIVE_CARD_CODE.search(source.text) for source in submission.sources)
    if classes or names & {"card", "deck", "pokerhand"} or not names:
        return Assignment.FIVE_CARD.value
    return Assignment.THREE_CARD.value
