"""How to use this course's classes. Operations that are not here are done the usual way."""

import student


def card(rank, suit):
    return student.Card("CDHS"[suit], 14 if rank == 1 else rank)


def default_card():
    return card(1, 3)


def rank(card):
    return 1 if card.rank == 14 else card.rank


def suit(card):
    return "CDHS".index(card.suit)


def hand():
    return student.Hand()


def straight_flush(hand):
    return hand.has_straight_flush()


def four_of_a_kind(hand):
    return hand.has_four_of_a_kind()


def full_house(hand):
    return hand.has_full_house()


def flush(hand):
    return hand.has_flush()


def straight(hand):
    return hand.has_straight()


def three_of_a_kind(hand):
    return hand.has_three_of_a_kind()


def two_pair(hand):
    return hand.has_two_pair()


def one_pair(hand):
    return hand.has_one_pair()
