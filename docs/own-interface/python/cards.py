import random
from collections import Counter
from dataclasses import dataclass


@dataclass
class Card:
    suit: str
    rank: int


class Deck(list):
    def __init__(self):
        super().__init__(Card(suit, rank) for suit in "CDHS" for rank in range(2, 15))

    def shuffle(self):
        random.shuffle(self)

    def deal_card(self):
        return self.pop()

    def is_empty(self):
        return not self


class Hand(list):
    def add_card(self, card):
        self.append(card)

    def groups_of(self, size):
        return list(Counter(card.rank for card in self).values()).count(size)

    def has_straight_flush(self):
        return self.has_flush() and self.has_straight()

    def has_four_of_a_kind(self):
        return self.groups_of(4)

    def has_full_house(self):
        return self.groups_of(3) and self.groups_of(2)

    def has_flush(self):
        return len({card.suit for card in self}) == 1

    def has_straight(self):
        ranks = sorted(card.rank for card in self)
        return ranks in (list(range(ranks[0], ranks[0] + 5)), [2, 3, 4, 5, 14])

    def has_three_of_a_kind(self):
        return self.groups_of(3)

    def has_two_pair(self):
        return self.groups_of(2) == 2

    def has_one_pair(self):
        return self.groups_of(2)
