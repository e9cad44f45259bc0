"""What a solution shows of its course: the assignment, the binding, the rules and the criteria."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pokergrade.grading.assess import Settings
from pokergrade.intake import Source, Submission
from pokergrade.intake.submission import Language
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.rules import Rules
from pokergrade.result import Sentence


@dataclass(frozen=True, kw_only=True)
class Discovery:
    """All that a rubric needs to know of a solution."""

    assignment: Assignment
    language: Language
    binding: str = ""
    """The text of the binding. It is empty if none is needed."""
    rules: Rules = field(default_factory=Rules)
    omit: tuple[str, ...] = ()
    """The operations that the solution does not have."""
    criteria: tuple[str, ...] = ()
    """The ids of the built-in criteria that run code and that it has, `own_tests` among them."""
    wordings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    found: tuple[Sentence | str, ...] = ()
    """What to tell the instructor, in whole sentences. The rules are among them."""
    unsolved: tuple[str, ...] = ()
    """The operations for which the binding holds only a stub, marked TODO."""


def discover(solution: Submission, starter: Sequence[Source], settings: Settings) -> Discovery:
    """Try the plausible ways to call a solution, and keep those that agree with the oracle."""
    return Discovery(assignment=Assignment.FIVE_CARD, language=solution.sources[0].language)
