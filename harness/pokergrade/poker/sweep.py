# ALIAS
from pokergrade.poker.oracle import Hands, _by_size
from pokergrade.poker.tiers import sweep


def every_hand(size: int) -> Hands:
    return _by_size(size).game.every_hand()


def five_card_sweep(seed: int) -> Hands:
    return sweep(_by_size(5), seed).hands


def three_card_sweep(seed: int) -> Hands:
    return sweep(_by_size(3), seed).hands
