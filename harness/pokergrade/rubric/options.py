"""The options that a criterion can give its check."""

from collections.abc import Mapping

from pokergrade.poker.assignments import Assignment
from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.section import Listed, Section

KnownChecks = Mapping[Assignment, Mapping[str, type[Section]]]
"""The name of every check that each assignment has, and the type of its options."""


class Options(Section):
    """The options of a check that has none."""


class CategoryOptions(Options):
    """The options of the check of one category."""

    hands: tuple[NamedHand, ...] = ()
    """More hands, for this criterion alone."""


class PytestOptions(Options):
    """The options of a criterion that the instructor's own tests decide."""

    file: str
    """A file of pytest tests, relative to the rubric."""
    tests: Listed = ()
    """The test functions and classes that count. By default, all in the file."""


def all_checks(known: KnownChecks) -> dict[str, type[Section]]:
    """The checks of every assignment together. Two of one name take the same options."""
    return {name: options for checks in known.values() for name, options in checks.items()}
