"""The `rules` of a rubric, as they are written."""

from typing import Annotated, Literal

from pokergrade.rubric.section import AnyCase, Section

ROYAL_CHECKS = ("royal_flush", "royal_straight_flush")


class StatedRules(Section):
    """Where the course's poker differs from ours."""

    ace: Annotated[Literal["both", "high", "low"], AnyCase] = "both"
    """Where the ace may stand in a straight."""
    royal: bool | None = None
    """Whether the best straight flush is royal. By default it is, if a criterion asks about it."""
