"""Three-card hands: their results, the groups that they are scored in, and the sweeps."""

from itertools import combinations, permutations, product

import numpy as np

from pokergrade.poker.groups import (
    BARRED_RUNS,
    OTHER,
    WRAPS,
    any_hand,
    both,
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
    Oracle,
    Traits,
    equal_pairs,
)
from pokergrade.poker.rules import Rules, ace_high_run, ranks_of_run
from pokergrade.poker.sampling import (
    SeededRandom,
    distinct,
    in_each_suit,
    in_every_order,
    with_suits,
)


class ThreeCard(Category):
    """The three-card results. All but the last have a criterion."""

    ILLEGAL_INPUT = 100
    THREE_OF_A_KIND = 101
    ONE_PAIR = 102
    ROYAL_STRAIGHT_FLUSH = 103
    STRAIGHT_FLUSH = 104
    FLUSH = 105
    STRAIGHT = 106
    NOTHING = 107


RESULTS = tuple(ThreeCard)[:-1]


def _tests(t: Traits) -> CategoryTests:
    return {
        ThreeCard.ILLEGAL_INPUT: equal_pairs(t.hands) > 0,
        ThreeCard.THREE_OF_A_KIND: t.rank_pairs == 3,
        ThreeCard.ONE_PAIR: t.rank_pairs > 0,
        ThreeCard.ROYAL_STRAIGHT_FLUSH: t.royal_ranks & t.flush,
        ThreeCard.STRAIGHT_FLUSH: t.straight & t.flush,
        ThreeCard.FLUSH: t.flush,
        ThreeCard.STRAIGHT: t.straight,
    }


def _same_rank_as_given(left: int, right: int) -> HandTest:
    return lambda t: t.hands[:, left] % 13 == t.hands[:, right] % 13


def _same_card(left: int, right: int) -> HandTest:
    return lambda t: t.hands[:, left] == t.hands[:, right]


_GROUPS: dict[Category, tuple[list[GroupRow], list[GroupRow]]] = {
    ThreeCard.ILLEGAL_INPUT: (
        [
            ("one card three times", both(_same_card(0, 1), _same_card(1, 2))),
            ("equal first and second cards", _same_card(0, 1)),
            ("equal second and third cards", _same_card(1, 2)),
            ("equal first and third cards", any_hand),
        ],
        [
            *named(ThreeCard.THREE_OF_A_KIND, ThreeCard.ONE_PAIR),
            ("three different ranks", any_hand),
        ],
    ),
    ThreeCard.THREE_OF_A_KIND: (
        [("three aces", has_ace), ("three of a kind other than aces", any_hand)],
        [*named(ThreeCard.ONE_PAIR), ("three cards of one suit", suit_pairs(3)), OTHER],
    ),
    ThreeCard.ONE_PAIR: (
        [
            ("a pair in the first and second cards", _same_rank_as_given(0, 1)),
            ("a pair in the second and third cards", _same_rank_as_given(1, 2)),
            ("a pair in the first and third cards", any_hand),
        ],
        [("two cards of one suit", suit_pairs(1)), OTHER],
    ),
    ThreeCard.ROYAL_STRAIGHT_FLUSH: (
        by_suit("a royal straight flush"),
        [*near_royal(ThreeCard.STRAIGHT_FLUSH, ThreeCard.STRAIGHT), *named(ThreeCard.FLUSH), OTHER],
    ),
    ThreeCard.STRAIGHT_FLUSH: (
        straights("a straight flush"),
        [*near_straight_flush(ThreeCard.FLUSH, ThreeCard.STRAIGHT), OTHER],
    ),
    ThreeCard.FLUSH: (
        by_suit("a flush"),
        [*named(ThreeCard.STRAIGHT), ("two cards of one suit", suit_pairs(1)), OTHER],
    ),
    ThreeCard.STRAIGHT: (
        straights("a straight"),
        [WRAPS, *BARRED_RUNS, ("a hand with an ace and no run", has_ace), OTHER],
    ),
}

# The suits of three cards can be equal in these five ways.
_SUIT_PATTERNS = ((0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0), (0, 1, 2))


def _every_hand() -> Hands:
    return np.indices((52, 52, 52), np.uint8).reshape(3, -1).T.copy()


def _sweep(seed: int) -> Hands:
    """Every ordered triple of ranks under every pattern of suits, and every rare hand."""
    random = SeededRandom(seed)
    ranks = np.array(list(product(range(13), repeat=3)))
    patterned = random.rename_suits(with_suits(ranks, np.array(_SUIT_PATTERNS)))
    rare = [ThreeCard.THREE_OF_A_KIND, ThreeCard.ROYAL_STRAIGHT_FLUSH, ThreeCard.STRAIGHT_FLUSH]
    categories = Oracle(GAME, Rules()).categorise(patterned)
    all_rare = in_every_order(in_each_suit(patterned[np.isin(categories, rare)]))
    hands = np.concatenate([patterned, all_rare])
    return random.shuffle_hands(distinct(hands))


def program_sweep(seed: int) -> Hands:
    """Few enough to run a program on each: every set of ranks, and every straight's orders."""
    random = SeededRandom(seed)
    patterns = np.array(_SUIT_PATTERNS)
    unlike = np.array(list(combinations(range(13), 3)))
    mixed = unlike + 13 * patterns[1:][np.arange(len(unlike)) % 4]
    runs = (np.arange(13)[:, None] + np.arange(3)) % 13
    pairs = np.array([(pair, pair, odd) for pair, odd in permutations(range(13), 2)])
    trips = np.repeat(np.arange(13), 3).reshape(13, 3)
    twice = np.concatenate([with_suits(trips, patterns[:2]), with_suits(pairs[::6], patterns[:2])])
    paired = with_suits(pairs, np.array([(0, 1, 0)]))
    paired[::2, 2] += 26
    drawn = [
        random.shuffle_cards(np.concatenate([unlike, mixed]).astype(np.uint8)),
        with_suits(in_every_order(runs.astype(np.uint8)), patterns[:4]),
        *(
            np.roll(paired[turn::3], shift, axis=1)
            for turn in range(3)
            for shift in (turn, turn + 1)
        ),
        *(np.roll(twice, turn, axis=1) for turn in range(3)),
        with_suits(trips, patterns[4:]),
    ]
    ace_high = np.array([ranks_of_run(ace_high_run(3), 3)], np.uint8)
    royals = in_every_order(in_each_suit(ace_high))
    hands = np.concatenate([random.rename_suits(np.concatenate(drawn)), royals])
    return random.shuffle_hands(distinct(hands))


GAME = Game(
    hand_size=3,
    dealt=False,
    categories=tuple(ThreeCard),
    royal=ThreeCard.ROYAL_STRAIGHT_FLUSH,
    not_a_hand=ThreeCard.ILLEGAL_INPUT,
    is_also={
        ThreeCard.ROYAL_STRAIGHT_FLUSH: (ThreeCard.STRAIGHT_FLUSH,),
        ThreeCard.STRAIGHT_FLUSH: (ThreeCard.FLUSH, ThreeCard.STRAIGHT),
    },
    may_be_also={ThreeCard.THREE_OF_A_KIND: (ThreeCard.ONE_PAIR,)},
    tests=_tests,
    groups=_GROUPS,
    sweep=_sweep,
    sweep_covers="every order of ranks and pattern of suits",
    measuring_pool=lambda: _sweep(0),
    every_hand=_every_hand,
    every_hand_covers="all 140,608 ordered triples",
)
