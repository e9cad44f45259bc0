# ALIAS
from pokergrade.poker import tiers
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import _by_size


def first_tier(named: tuple[Hand, ...], seed: int) -> tiers.Batch:
    return tiers.first_tier(_by_size(len(named[0])), named, seed)
