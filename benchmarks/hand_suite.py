"""The usual autograder, to compare with: 30 hands an assignment, and asserts on Card and Deck.

`python hand_suite.py five_card|three_card FOLDER` exits with 0 if the solution passes. The cases
were chosen from the assignments before any mutant was graded. Do not tune them to the results.
The suites in peers/ call the three `check_` functions, and hand_suite.cpp there mirrors them.
"""

import sys

# Best first. Each question says yes on its own hands and no on all those below.
FIVE_CARD_HANDS = {
    "royal_flush": ["TS JS QS KS AS", "KH AH TH QH JH"],
    "straight_flush": ["AC 2C 3C 4C 5C", "KD 9D JD TD QD", "8H 4H 6H 5H 7H"],
    "four_of_a_kind": ["AC AD AH AS 7D", "9C 9D 2S 9H 9S"],
    "full_house": ["3C 3D 3H KS KD", "QC 4D QH 4S QS"],
    "flush": ["2D 5D 8D JD KD", "QS KS AS 2S 3S", "9C JC QC KC AC"],
    "straight": ["AC 2D 3H 4S 5C", "AD KC QH JS TD", "7C 5D 9H 6S 8C", "9H TH JH QH KS"],
    "three_of_a_kind": ["2C 2D 2H 7S JC", "8C 3D 8H QS 8S", "4C KD 9H KS KC"],
    "two_pair": ["AC AD 6H 6S TC", "5C JD 8H JS 5D", "2S 9C QD 9H QS"],
    "one_pair": ["AH AS 4C 8D QC", "KC 3D 7H TS KD", "4C 5D 6H 6S 8C"],
    "high_card": [
        "2C 5D 7H 9S JC",
        "JC QD KH AS 2C",  # Wraps around.
        "3C 4D 5H 6S 8C",  # One short of a straight.
        "2H 6H 9H QH KC",  # One short of a flush, at either end.
        "AS 3D 7D TD QD",
    ],
}
THREE_CARD_HANDS = {
    "illegal input": ["5C 5C 9D", "KH 2S KH", "3D AS AS", "7H 7H 7H"],
    "three of a kind": ["AC AD AH", "KS KC KD"],
    "one pair": ["4C 4D JH", "QH 6S QC", "2D 9H 9S", "AC KC AS"],
    "royal straight flush": ["QS KS AS", "AC QC KC"],
    "straight flush": ["AD 2D 3D", "KH JH QH", "7C 8C 6C"],
    "flush": ["2H 7H JH", "KS AS 2S", "JD KD AD"],
    "straight": ["AC 2D 3H", "KD AH QS", "9S 7S 8D", "JC QD KD", "6H 5C 4H"],
    "high card": [
        "2C 7D JH",
        "KC AD 2H",  # Wraps around. Its numbers, 12, 13 and 27, also straddle two suits.
        "5C 6D 8H",  # One short of a straight, at either end.
        "9S JD QH",
        "3S 8S QD",  # One short of a flush, in each position.
        "AH 5C TH",
        "4D 9C KC",
    ],
}


def cards_of(hand: str) -> list[tuple[int, int]]:
    """Each card's rank, from 0, and suit."""
    return [("A23456789TJQK".index(rank), "CDHS".index(suit)) for rank, suit in hand.split()]


def check_card() -> None:
    from card import Card

    king = Card(13, Card.DIAMONDS)
    assert (king.rank, king.suit) == (13, Card.DIAMONDS)
    assert king == Card(13, Card.DIAMONDS)
    for other in Card(13, Card.SPADES), Card(1, Card.DIAMONDS):
        assert king != other
        assert str(king) != str(other)
    Card()


def check_deck() -> None:
    from card import Card
    from deck import Deck

    suits = [Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES]

    def deal_all(deck: Deck) -> list[tuple[int, int]]:
        assert len(deck) == 52 and not deck.is_empty()
        dealt = [deck.deal_card()]
        assert len(deck) == 51
        dealt += [deck.deal_card() for _ in range(51)]
        assert len(deck) == 0 and deck.is_empty()
        return [(card.rank, card.suit) for card in dealt]

    deck = Deck()
    deck.shuffle()
    fresh, shuffled = deal_all(Deck()), deal_all(deck)
    assert set(fresh) == set(shuffled) == {(rank, suit) for rank in range(1, 14) for suit in suits}
    assert fresh != shuffled


def check_hands() -> None:
    from card import Card
    from poker_hand import PokerHand

    suits = [Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES]
    questions = list(FIVE_CARD_HANDS)[:-1]
    for place, (category, hands) in enumerate(FIVE_CARD_HANDS.items()):
        for written in hands:
            hand = PokerHand()
            for rank, suit in cards_of(written):
                hand.add_card(Card(rank + 1, suits[suit]))
            assert str(hand)
            for question in questions[: place + 1]:
                assert bool(getattr(hand, f"is_{question}")()) == (question == category), written


def five_card() -> None:
    check_card()
    check_deck()
    check_hands()


def three_card() -> None:
    from project2 import classify

    for result, hands in THREE_CARD_HANDS.items():
        for written in hands:
            given = classify(*(rank + 13 * suit for rank, suit in cards_of(written))).lower()
            # Letter case is free, and a hand with nothing may be called anything.
            assert (given if given in THREE_CARD_HANDS else "high card") == result, written


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[2])
    {"five_card": five_card, "three_card": three_card}[sys.argv[1]]()
