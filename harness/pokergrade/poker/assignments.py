"""The two assignments."""

from enum import Enum

from pokergrade.poker.categories import Category, Five, Three


class Assignment(str, Enum):
    """An assignment, by the name that rubrics use."""

    FIVE_CARD = "five-card"
    THREE_CARD = "three-card"

    @property
    def hand_size(self) -> int:
        """How many cards make a hand."""
        return 5 if self is Assignment.FIVE_CARD else 3

    @property
    def categories(self) -> dict[str, Category]:
        """Every category by its id, in the order that a program tests them."""
        return {c.id: c for c in (Five if self is Assignment.FIVE_CARD else Three)}
