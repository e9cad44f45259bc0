"""The name of each assignment, and the game that it is about."""

from enum import Enum

from pokergrade.poker import five_card, three_card
from pokergrade.poker.oracle import Category, Game


class Assignment(str, Enum):
    """An assignment, by the name that rubrics use."""

    FIVE_CARD = "five-card"
    THREE_CARD = "three-card"

    @property
    def game(self) -> Game:
        return _GAMES[self]

    @property
    def hand_size(self) -> int:
        """How many cards make a hand."""
        return self.game.hand_size

    @property
    def categories(self) -> dict[str, Category]:
        """Every category by its id, in the order that a program tests them."""
        return {category.id: category for category in self.game.categories}


_GAMES = {Assignment.FIVE_CARD: five_card.GAME, Assignment.THREE_CARD: three_card.GAME}
