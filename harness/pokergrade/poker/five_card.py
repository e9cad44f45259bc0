"""Five-card hands: their categories, the groups that they are scored in, and the sweep."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np

from pokergrade.poker.groups import (
    BARRED_RUNS,
    OTHER,
    WRAPS,
    any_hand,
    by_suit,
    has_ace,
    named,
    near_royal,
    near_straight_flush,
    straights,
    suit_pairs,
)
from pokergrade.poker.oracle import (
    Category,
    CategoryTests,
    Game,
    GroupRow,
    Hands,
    HandTest,
    Mask,
    Numbers,
    Oracle,
    Traits,
    equal_pairs,
)
from pokergrade.poker.rules import ACE_LOW_RUN, Rules, ace_high_run, ranks_of_run
from pokergrade.poker.sampling import (
    SeededRandom,
    distinct,
    in_each_suit,
    in_every_order,
    with_suits,
)


class FiveCard(Category):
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


QUESTIONS = tuple(FiveCard)[:-1]
_ACE_RUNS = [ranks_of_run(lowest, 5) for lowest in (ACE_LOW_RUN, ace_high_run(5))]
_EVERY_SPLIT = np.array(list(product(range(4), repeat=5)))


def _tests(t: Traits) -> CategoryTests:
    return {
        FiveCard.ROYAL_FLUSH: t.royal_ranks & t.flush,
        FiveCard.STRAIGHT_FLUSH: t.straight & t.flush,
        FiveCard.FOUR_OF_A_KIND: t.rank_pairs == 6,
        FiveCard.FULL_HOUSE: t.rank_pairs == 4,
        FiveCard.FLUSH: t.flush,
        FiveCard.STRAIGHT: t.straight,
        FiveCard.THREE_OF_A_KIND: t.rank_pairs == 3,
        FiveCard.TWO_PAIR: t.rank_pairs == 2,
        FiveCard.ONE_PAIR: t.rank_pairs == 1,
    }


def _same_rank(left: int, right: int) -> HandTest:
    return lambda t: t.ranks[:, left] == t.ranks[:, right]


def _spans_a_straight(t: Traits) -> Mask:
    return np.asarray(t.ranks[:, -1] - t.ranks[:, 0] == t.size - 1)


def _four_in_a_row(t: Traits) -> Mask:
    ranks = t.rank_set | (t.rank_set & 1) << 13  # The ace counts high too.
    return np.asarray(ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 != 0)


_SPANS: GroupRow = ("a hand as wide as a straight that repeats a rank", _spans_a_straight)
_FOUR_SUITED: GroupRow = ("four cards of one suit", suit_pairs(6))
_THREE_AND_TWO: GroupRow = ("suits split three and two", suit_pairs(4))

_GROUPS: dict[Category, tuple[list[GroupRow], list[GroupRow]]] = {
    FiveCard.ROYAL_FLUSH: (
        by_suit("a royal flush"),
        [*near_royal(FiveCard.STRAIGHT_FLUSH, FiveCard.STRAIGHT), *named(FiveCard.FLUSH), OTHER],
    ),
    FiveCard.STRAIGHT_FLUSH: (
        straights("a straight flush"),
        [*near_straight_flush(FiveCard.FLUSH, FiveCard.STRAIGHT), OTHER],
    ),
    FiveCard.FOUR_OF_A_KIND: (
        [
            ("four of a kind in a hand with an ace", has_ace),
            ("four of a kind with a higher fifth card", _same_rank(0, 1)),
            ("four of a kind with a lower fifth card", any_hand),
        ],
        [*named(FiveCard.FULL_HOUSE, FiveCard.THREE_OF_A_KIND, FiveCard.TWO_PAIR), OTHER],
    ),
    FiveCard.FULL_HOUSE: (
        [
            ("a full house with aces", has_ace),
            ("a full house whose three are lower than its pair", _same_rank(0, 2)),
            ("a full house whose three are higher than its pair", any_hand),
        ],
        [*named(FiveCard.THREE_OF_A_KIND, FiveCard.TWO_PAIR, FiveCard.ONE_PAIR), OTHER],
    ),
    FiveCard.FLUSH: (
        by_suit("a flush"),
        [_FOUR_SUITED, _THREE_AND_TWO, *named(FiveCard.STRAIGHT), OTHER],
    ),
    FiveCard.STRAIGHT: (
        straights("a straight"),
        [WRAPS, *BARRED_RUNS, _SPANS, ("four ranks in a row", _four_in_a_row), OTHER],
    ),
    FiveCard.THREE_OF_A_KIND: (
        [
            ("three of a kind in a hand with an ace", has_ace),
            ("three of a kind as the lowest cards", _same_rank(0, 2)),
            ("three of a kind as the middle cards", _same_rank(1, 3)),
            ("three of a kind as the highest cards", any_hand),
        ],
        [*named(FiveCard.TWO_PAIR, FiveCard.ONE_PAIR), OTHER],
    ),
    FiveCard.TWO_PAIR: (
        [
            ("two pair in a hand with an ace", has_ace),
            ("two pair with a higher fifth card", _same_rank(2, 3)),
            ("two pair with the fifth card between them", _same_rank(0, 1)),
            ("two pair with a lower fifth card", any_hand),
        ],
        [*named(FiveCard.ONE_PAIR), _FOUR_SUITED, OTHER],
    ),
    FiveCard.ONE_PAIR: (
        [
            ("one pair in a hand with an ace", has_ace),
            ("one pair as the lowest cards", _same_rank(0, 1)),
            ("one pair as the highest cards", _same_rank(3, 4)),
            ("one pair among the middle cards", any_hand),
        ],
        [("a high-card hand with an ace", has_ace), ("a high-card hand with no ace", any_hand)],
    ),
}


def _every_hand() -> Hands:
    hands = np.arange(52, dtype=np.uint8)[:, None]
    for _ in range(4):
        grown = [np.insert(hands[hands[:, 0] > card], 0, card, axis=1) for card in range(52)]
        hands = np.concatenate(grown)
    return hands


def every_kind() -> Hands:
    """One hand of each of the 7,462 kinds, ascending with the ace low."""
    ranks = np.array(list(combinations_with_replacement(range(13), 5)))
    ranks = ranks[ranks[:, 0] != ranks[:, 4]]
    plain = ranks + 13 * np.array([0, 1, 2, 3, 0])
    flushes = np.array(list(combinations(range(13), 5)))
    return np.concatenate([plain, flushes]).astype(np.uint8)


def _sweep(seed: int) -> Hands:
    """Every kind of hand once, and the rare ones in many orders and splits of suits."""
    random = SeededRandom(seed)
    kinds = random.shuffle_hands(every_kind())
    traits = Traits(kinds, Oracle(GAME, Rules()))
    is_rare = (traits.category <= FiveCard.FULL_HOUSE) | traits.straight | traits.wraps
    with_ace = traits.ace_low | traits.ace_high
    # Each way to sort needs hands of its own, or a fault could seem to spare the sorted ones.
    orders = _in_three_orders(kinds, random)
    orders += [hands[:, ::-1] for hands in orders]
    turns = np.arange(len(kinds)) % len(orders)
    parts = [
        *(hands[turns == turn] for turn, hands in enumerate(orders)),
        *(hands[is_rare] for hands in orders[:3]),
        *(hands[is_rare & has_ace(traits)] for hands in orders[3:]),
        *(in_each_suit(hands[is_rare & traits.flush]) for hands in orders),
        _resuit(in_every_order(kinds[with_ace]), random),
        # Seven shares no factor with the 120 orders, so each of them is still taken.
        _resuit(in_every_order(kinds[traits.straight & ~with_ace])[::7], random),
        with_suits(np.array(_ACE_RUNS[1:]), _EVERY_SPLIT),
        random.rename_suits(with_suits(kinds[traits.straight & traits.flush] % 13, _patterns())),
        _one_card_off_suit(in_each_suit(kinds[traits.category == FiveCard.FLUSH][:1])),
    ]
    return random.shuffle_hands(distinct(np.concatenate(parts)))


def _patterns() -> Numbers:
    """Each way for five cards to share suits, once: a suit first comes after all lower ones."""
    highest_before = np.maximum.accumulate(np.insert(_EVERY_SPLIT[:, :-1], 0, -1, axis=1), axis=1)
    patterns: Numbers = _EVERY_SPLIT[np.all(highest_before + 1 >= _EVERY_SPLIT, axis=1)]
    return patterns


def _measuring_pool() -> Hands:
    """Partial credit is measured on the first of these in each group, so a change moves marks."""
    random, kinds = SeededRandom(0), every_kind()
    categories = Oracle(GAME, Rules()).categorise(kinds)
    straight_flushes = in_each_suit(kinds[categories <= FiveCard.STRAIGHT_FLUSH])
    flushes = kinds[categories == FiveCard.FLUSH]
    ace_straights = with_suits(np.array(_ACE_RUNS), np.array([[0, 1, 2, 3, 0]] * 2))
    split_ranks = [*_ACE_RUNS, (4, 5, 6, 7, 8), (0, 1, 2, 5, 9), (1, 4, 6, 10, 12)]
    parts = [
        *_in_three_orders(kinds, random),
        in_every_order(straight_flushes),
        in_every_order(_resuit(ace_straights, random)),
        with_suits(np.array(split_ranks), _EVERY_SPLIT),
        _one_card_off_suit(straight_flushes),
        random.shuffle_cards(in_each_suit(flushes)),
        random.shuffle_cards(in_each_suit(kinds[categories == FiveCard.FOUR_OF_A_KIND])),
        random.shuffle_cards(in_each_suit(kinds[categories == FiveCard.FULL_HOUSE])),
        random.shuffle_cards(random.rename_suits(flushes + np.array([13, 0, 0, 0, 0], np.uint8))),
    ]
    return random.shuffle_hands(distinct(np.concatenate(parts)))


def _in_three_orders(kinds: Hands, random: SeededRandom) -> list[Hands]:
    """Ascending with the ace low, descending with the ace high, and shuffled."""
    ace_high_first = np.argsort((kinds + 12) % 13, axis=1, kind="stable")[:, ::-1]
    return [
        _resuit(kinds, random),
        _resuit(np.take_along_axis(kinds, ace_high_first, axis=1), random),
        random.shuffle_cards(_resuit(kinds, random)),
    ]


def _resuit(hands: Hands, random: SeededRandom) -> Hands:
    """Hands of the same kinds, with the suits of each rank drawn afresh."""
    suits_of_rank = random.permutations(len(hands) * 13, 4).reshape(len(hands), 52)
    ranks = hands % 13
    suits = np.take_along_axis(suits_of_rank, ranks * 4 + hands // 13, axis=1)
    drawn = (suits * 13 + ranks).astype(np.uint8)
    keep = (equal_pairs(hands // 13) == 10) | (equal_pairs(drawn // 13) == 10)
    return np.where(keep[:, None], random.rename_suits(hands), drawn)


def _one_card_off_suit(flushes: Hands) -> Hands:
    """Four of a suit, with each card in turn the odd one, standing in each position."""
    odd = ((flushes[:, None] + 13 * np.eye(5, dtype=np.uint8)) % 52).reshape(-1, 5)
    return np.concatenate([np.roll(odd, turn, axis=1) for turn in range(5)])


GAME = Game(
    hand_size=5,
    dealt=True,
    categories=tuple(FiveCard),
    royal=FiveCard.ROYAL_FLUSH,
    is_also={
        FiveCard.ROYAL_FLUSH: (FiveCard.STRAIGHT_FLUSH,),
        FiveCard.STRAIGHT_FLUSH: (FiveCard.FLUSH, FiveCard.STRAIGHT),
    },
    may_be_also={
        FiveCard.FOUR_OF_A_KIND: (FiveCard.THREE_OF_A_KIND, FiveCard.TWO_PAIR, FiveCard.ONE_PAIR),
        FiveCard.FULL_HOUSE: (FiveCard.THREE_OF_A_KIND, FiveCard.TWO_PAIR, FiveCard.ONE_PAIR),
        FiveCard.THREE_OF_A_KIND: (FiveCard.ONE_PAIR,),
        FiveCard.TWO_PAIR: (FiveCard.ONE_PAIR,),
    },
    tests=_tests,
    groups=_GROUPS,
    sweep=_sweep,
    sweep_covers="all 7,462 kinds of hand",
    measuring_pool=_measuring_pool,
    every_hand=_every_hand,
    every_hand_covers="all 2,598,960 hands",
)
