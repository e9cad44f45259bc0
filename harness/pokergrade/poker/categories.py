"""The categories of each assignment, numbered in the order that a program tests them."""

from enum import IntEnum


class Category(IntEnum):
    """What a hand is called. A smaller number is tested earlier."""

    @property
    def id(self) -> str:
        """The name used in rubrics and results, such as `full_house`."""
        return self.name.lower()

    @property
    def label(self) -> str:
        """The name used in a heading, such as "Three of a Kind"."""
        return self.id.replace("_", " ").title().replace(" Of A ", " of a ")

    @property
    def phrase(self) -> str:
        """The name used in a sentence, such as "a full house"."""
        if self.name in ("NOTHING", "HIGH_CARD"):
            return "a hand with nothing" if self.name == "NOTHING" else "a high-card hand"
        words = self.id.replace("_", " ")
        return f"a {words}" if words.endswith(("flush", "house", "straight")) else words


class Five(Category):
    """The five-card categories. All but the last have a question."""

    ROYAL_FLUSH = 0
    STRAIGHT_FLUSH = 1
    FOUR_OF_A_KIND = 2
    FULL_HOUSE = 3
    FLUSH = 4
    STRAIGHT = 5
    THREE_OF_A_KIND = 6
    TWO_PAIR = 7
    ONE_PAIR = 8
    HIGH_CARD = 9


class Three(Category):
    """The three-card results. All but the last have a criterion."""

    ILLEGAL_INPUT = 0
    THREE_OF_A_KIND = 1
    ONE_PAIR = 2
    ROYAL_STRAIGHT_FLUSH = 3
    STRAIGHT_FLUSH = 4
    FLUSH = 5
    STRAIGHT = 6
    NOTHING = 7


QUESTIONS = tuple(Five)[:-1]
RESULTS = tuple(Three)[:-1]
