"""The record that describes an assignment, and the checks that every assignment has."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from importlib import resources
from pathlib import Path

from pokergrade.assignments.messages import misconceptions
from pokergrade.checks.exam import Check, Exam, stopped
from pokergrade.checks.files import check_files
from pokergrade.checks.instructor import check_tests
from pokergrade.checks.misconceptions import FailingCategory, Fit, HandAnswers
from pokergrade.checks.style import STYLE_CHECKS
from pokergrade.checks.symptoms import Symptom
from pokergrade.intake import Submission
from pokergrade.intake.litter import KIT_FOLDER
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import Category
from pokergrade.result import Finding, Kind, Location, Verdict
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.project import Inspection
from pokergrade.runner.student import Student

Verdicts = Mapping[str, Verdict]


class Likelihood(IntEnum):
    """How likely it is that a submission was written for an assignment."""

    UNLIKELY = auto()
    POSSIBLE = auto()
    LIKELY = auto()
    CERTAIN = auto()


@dataclass(frozen=True, kw_only=True)
class Diagnoser:
    """What `explain` needs to know of an assignment."""

    gather: Callable[[Exam, set[Category]], Sequence[FailingCategory]]
    """The answers of the categories that fail, with the misconceptions that predict them."""
    example: Callable[[Exam, FailingCategory, Fit], Finding]
    """One hand that shows a misconception. The diagnosis speaks for it, so it needs no message."""
    culprit: Callable[[Exam, Category], str]
    """What a message calls the code that decides a category."""
    blames_shared_state: Callable[[Exam, Category, Hand], bool]
    """Whether a failing hand is put down to state, once some is known to be shared."""
    answers: Callable[[Exam, str | None], HandAnswers | None]
    """What the method of a finding answered on each hand. A program's findings name no method."""
    marks: Callable[[Exam, Student, str | None, Sequence[Hand]], Iterable[Sequence[str]]]
    """The marks that a marked copy reports as it gives that answer, for each hand in turn."""
    inspect: Callable[[Exam, str | None, Hand], Inspection | None] = lambda *_: None
    """What a closer look shows as it gives that answer."""


@dataclass(frozen=True, kw_only=True)
class AssignmentSpec:
    """All that the grader knows of one assignment, but for its hands, which `poker` has."""

    name: Assignment
    checks: Mapping[str, Check]
    """By the name that a rubric gives each."""
    diagnoser: Diagnoser
    recognise: Callable[[Submission], Likelihood]
    symptoms: Callable[[Exam, Sequence[Criterion]], Iterable[Symptom]]
    """How to screen edited copies for a cure of some failing criteria."""
    recharge: Callable[[Exam, Verdicts, Location, Verdicts], Verdicts] = lambda *_: {}
    """The verdicts that a confirmed cause changes, given its line and those that it cured."""
    steps: Sequence[Collection[str]] = ()
    """The checks of each part of the work, in the order in which the handout asks for them."""
    prepare: Callable[[Rubric, int], None] = lambda rubric, seed: None
    """Fills the caches that its checks use for a seed, so that forked workers share them."""

    @property
    def rubric(self) -> Path:
        """The built-in rubric."""
        return _packaged("pokergrade_rubrics") / f"{self.name.value}.yaml"

    @property
    def hands(self) -> Path:
        """The named hands that every rubric asks about."""
        return _packaged("pokergrade_hands") / f"{self.name.value}.yaml"

    def starter(self, language: str) -> Path:
        """The folder that students start from. Its files' names are the names to hand in."""
        return _packaged("pokergrade_starter") / self._folder / language

    def message(self, misconception: str) -> str:
        """The template of what a student is told."""
        return misconceptions(self._folder)[misconception].message

    @property
    def _folder(self) -> str:
        return self.name.name.lower()


def _packaged(package: str) -> Path:
    return Path(str(resources.files(package)))


def _by_a_person(exam: Exam, criterion: Criterion) -> Verdict:
    return stopped("manual", Finding(message="A person marks this.", kind=Kind.UNCLEAR))


SHARED_CHECKS = {
    "files": Check(check_files, "Every file is there under its exact name", runs_code=False),
    "manual": Check(_by_a_person, "Marked by a person", runs_code=False),
    "pytest": Check(
        check_tests,
        f"Passes your instructor's tests, which are in `{KIT_FOLDER}/tests`",
        PytestOptions,
    ),
    **STYLE_CHECKS,
}
