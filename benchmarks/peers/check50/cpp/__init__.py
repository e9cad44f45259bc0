"""The 30-hand suite for check50, in C++: one unoptimised build, which the other checks share."""

import check50
import check50.py


@check50.check()
def compiles():
    """the classes compile"""
    check50.include("hand_suite.cpp")
    command = "g++ -std=c++17 hand_suite.cpp Card.cpp Deck.cpp PokerHand.cpp -o hand_suite"
    check50.run(command).exit(0, timeout=55)


@check50.check(compiles)
def card():
    """Card keeps its rank and suit"""
    check50.run("./hand_suite card").exit(0)


@check50.check(compiles)
def deck():
    """Deck deals and shuffles 52 cards"""
    check50.run("./hand_suite deck").exit(0)


@check50.check(compiles)
def hands():
    """PokerHand is right about 30 hands"""
    check50.include("hand_suite.py")
    suite = check50.py.import_("hand_suite.py")
    numbers = []
    for place, written in enumerate(suite.FIVE_CARD_HANDS.values()):
        for hand in written:
            numbers += [place, *(rank + 13 * suit for rank, suit in suite.cards_of(hand))]
    check50.run(f"./hand_suite hands {' '.join(map(str, numbers))}").exit(0)
