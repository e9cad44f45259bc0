"""The checks that a criterion can name, each with its options."""

from pokergrade.poker.assignments import Assignment
from pokergrade.rubric.hands import NamedHand
from pokergrade.rubric.section import Listed, Section
from pokergrade.rubric.style_options import STYLE_CHECKS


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


_OWN_CHECKS: dict[Assignment, dict[str, type[Section]]] = {
    Assignment.FIVE_CARD: {
        "card": Options,
        "deck": Options,
        "shuffle": Options,
        "own_tests": Options,
        "invalid_input": Options,
    },
    Assignment.THREE_CARD: {},
}
_SHARED_CHECKS: dict[str, type[Section]] = {
    "program": Options,
    "files": Options,
    "manual": Options,
    "pytest": PytestOptions,
    **STYLE_CHECKS,
}


def checks_of(assignment: Assignment) -> dict[str, type[Section]]:
    """The name of every check that this assignment has, and the type of its options."""
    categories = dict.fromkeys(list(assignment.categories)[:-1], CategoryOptions)
    return {**_OWN_CHECKS[assignment], **categories, **_SHARED_CHECKS}


ALL_CHECKS = {name: kind for each in Assignment for name, kind in checks_of(each).items()}
