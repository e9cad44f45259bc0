"""The sets of hands that every submission is asked about."""

from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np

from pokergrade.poker.categories import Five, Three
from pokergrade.poker.chance import Chance
from pokergrade.poker.oracle import Hands, Numbers, categorise, equal_pairs

# The suits of three cards can be equal in these five ways.
_THREE_SUIT_PATTERNS = ((0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0), (0, 1, 2))
_ACE_LOW, _ACE_HIGH = (0, 1, 2, 3, 4), (9, 10, 11, 12, 0)


def every_hand(size: int) -> Hands:
    """All 2,598,960 five-card hands, or all 140,608 ordered triples of cards."""
    if size == 3:
        return np.indices((52, 52, 52), np.uint8).reshape(3, -1).T.copy()
    hands = np.arange(52, dtype=np.uint8)[:, None]
    for _ in range(size - 1):
        grown = [np.insert(hands[hands[:, 0] > card], 0, card, axis=1) for card in range(52)]
        hands = np.concatenate(grown)
    return hands


@cache
def every_kind() -> Hands:
    """One hand of each of the 7,462 kinds, ascending with the ace low."""
    ranks = np.array(list(combinations_with_replacement(range(13), 5)))
    ranks = ranks[ranks[:, 0] != ranks[:, 4]]
    plain = ranks + 13 * np.array([0, 1, 2, 3, 0])
    flushes = np.array(list(combinations(range(13), 5)))
    return np.concatenate([plain, flushes]).astype(np.uint8)


@cache
def five_card_sweep(seed: int) -> Hands:
    """Every kind of hand, and the rare ones in every order and split of suits."""
    chance = Chance(seed)
    kinds = every_kind()
    categories = categorise(kinds)
    ace_high_first = np.argsort((kinds + 12) % 13, axis=1, kind="stable")[:, ::-1]
    straight_flushes = _in_each_suit(kinds[categories <= Five.STRAIGHT_FLUSH])
    flushes = kinds[categories == Five.FLUSH]
    ace_straights = _deal(np.array([_ACE_LOW, _ACE_HIGH]), np.array([[0, 1, 2, 3, 0]] * 2))
    split_ranks = [_ACE_LOW, _ACE_HIGH, (4, 5, 6, 7, 8), (0, 1, 2, 5, 9), (1, 4, 6, 10, 12)]
    parts = [
        _resuit(kinds, chance),
        _resuit(np.take_along_axis(kinds, ace_high_first, axis=1), chance),
        chance.shuffle_cards(_resuit(kinds, chance)),
        _in_every_order(straight_flushes),
        _in_every_order(_resuit(ace_straights, chance)),
        _deal(np.array(split_ranks), np.array(list(product(range(4), repeat=5)))),
        _one_card_off_suit(straight_flushes),
        chance.shuffle_cards(_in_each_suit(flushes)),
        chance.shuffle_cards(_in_each_suit(kinds[categories == Five.FOUR_OF_A_KIND])),
        chance.shuffle_cards(_in_each_suit(kinds[categories == Five.FULL_HOUSE])),
        chance.shuffle_cards(chance.rename_suits(flushes + np.array([13, 0, 0, 0, 0], np.uint8))),
    ]
    return chance.shuffle_hands(_distinct(np.concatenate(parts)))


@cache
def three_card_sweep(seed: int) -> Hands:
    """Every ordered triple of ranks under every pattern of suits, and every rare hand."""
    chance = Chance(seed)
    ranks = np.array(list(product(range(13), repeat=3)))
    patterned = chance.rename_suits(_deal(ranks, np.array(_THREE_SUIT_PATTERNS)))
    rare = [Three.THREE_OF_A_KIND, Three.ROYAL_STRAIGHT_FLUSH, Three.STRAIGHT_FLUSH]
    all_rare = _in_every_order(_in_each_suit(patterned[np.isin(categorise(patterned), rare)]))
    hands = np.concatenate([patterned, all_rare])
    return chance.shuffle_hands(_distinct(hands))


@cache
def program_sweep(seed: int) -> Hands:
    """Few enough to run a program on each: every set of ranks, and every straight's orders."""
    chance = Chance(seed)
    patterns = np.array(_THREE_SUIT_PATTERNS)
    unlike = np.array(list(combinations(range(13), 3)))
    mixed = unlike + 13 * patterns[1:][np.arange(len(unlike)) % 4]
    runs = (np.arange(13)[:, None] + np.arange(3)) % 13
    pairs = np.array([(pair, pair, odd) for pair, odd in permutations(range(13), 2)])
    trips = np.repeat(np.arange(13), 3).reshape(13, 3)
    twice = np.concatenate([_deal(trips, patterns[:2]), _deal(pairs[::6], patterns[:2])])
    paired = _deal(pairs, np.array([(0, 1, 0)]))
    paired[::2, 2] += 26
    drawn = [
        chance.shuffle_cards(np.concatenate([unlike, mixed]).astype(np.uint8)),
        _deal(_in_every_order(runs.astype(np.uint8)), patterns[:4]),
        *(
            np.roll(paired[turn::3], shift, axis=1)
            for turn in range(3)
            for shift in (turn, turn + 1)
        ),
        *(np.roll(twice, turn, axis=1) for turn in range(3)),
        _deal(trips, patterns[4:]),
    ]
    royals = _in_every_order(_in_each_suit(np.array([(11, 12, 0)], np.uint8)))
    hands = np.concatenate([chance.rename_suits(np.concatenate(drawn)), royals])
    return chance.shuffle_hands(_distinct(hands))


def _deal(ranks: Numbers, suits: Numbers) -> Hands:
    """Each row of ranks under each row of suits."""
    return (ranks[:, None] + 13 * suits[None]).reshape(-1, ranks.shape[1]).astype(np.uint8)


def _resuit(hands: Hands, chance: Chance) -> Hands:
    """Hands of the same kinds, with the suits of each rank drawn afresh."""
    suits_of_rank = chance.permutations(len(hands) * 13, 4).reshape(len(hands), 52)
    ranks = hands % 13
    suits = np.take_along_axis(suits_of_rank, ranks * 4 + hands // 13, axis=1)
    drawn = (suits * 13 + ranks).astype(np.uint8)
    keep = (equal_pairs(hands // 13) == 10) | (equal_pairs(drawn // 13) == 10)
    return np.where(keep[:, None], chance.rename_suits(hands), drawn)


def _in_each_suit(hands: Hands) -> Hands:
    return np.concatenate([(hands + 13 * turn) % 52 for turn in range(4)])


def _in_every_order(hands: Hands) -> Hands:
    size = hands.shape[1]
    return hands[:, list(permutations(range(size)))].reshape(-1, size)


def _one_card_off_suit(flushes: Hands) -> Hands:
    """Four of a suit, with each card in turn the odd one, standing in each position."""
    odd = ((flushes[:, None] + 13 * np.eye(5, dtype=np.uint8)) % 52).reshape(-1, 5)
    return np.concatenate([np.roll(odd, turn, axis=1) for turn in range(5)])


def _distinct(hands: Hands) -> Hands:
    _, first = np.unique(hands @ 52 ** np.arange(hands.shape[1], dtype=np.int64), return_index=True)
    distinct: Hands = hands[first]
    return distinct
