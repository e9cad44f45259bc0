"""The sweeps hold the hands that expose each fault, and the named groups divide them."""

import zlib
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from pokergrade.poker import five_card, three_card
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.groups import groups_of
from pokergrade.poker.oracle import Oracle, Traits
from pokergrade.poker.rules import Rules
from pokergrade.poker.three_card import RESULTS, ThreeCard
from pokergrade.poker.tiers import sweep

FIVE, THREE = (Oracle(module.GAME, Rules()) for module in (five_card, three_card))
SEEDS = [0, 2**40 + 7]
KINDS = 7_462
UNDER_OTHER_RULES = ("a run with the ace", "a straight flush with the ace high")


def as_tuples(hands):
    return [tuple(hand) for hand in hands.tolist()]


def ranks(hand):
    return tuple(card % 13 for card in hand)


def suits(hand):
    return tuple(card // 13 for card in hand)


def kind(hand):
    return tuple(sorted(ranks(hand))), len(set(suits(hand))) == 1


def ascending(hand):
    """With the ace low."""
    return list(ranks(hand)) == sorted(ranks(hand))


def descending(hand):
    """With the ace high."""
    values = [rank or 13 for rank in ranks(hand)]
    return values == sorted(values, reverse=True)


def suit_pattern(hand):
    return tuple(suits(hand).index(suit) for suit in suits(hand))


@pytest.fixture(scope="module", params=SEEDS)
def five(request):
    return as_tuples(sweep(FIVE, request.param).hands)


@pytest.fixture(scope="module", params=SEEDS)
def three(request):
    return as_tuples(sweep(THREE, request.param).hands)


def test_five_card_hands_can_be_dealt_and_none_is_repeated(five):
    assert {len(set(hand)) for hand in five} == {5}
    assert {card for hand in five for card in hand} == set(range(52))
    assert len(set(five)) == len(five)


def test_every_kind_comes(five):
    assert len(set(map(kind, five))) == KINDS


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("in_order", [ascending, descending])
def test_each_way_to_sort_comes_with_an_ace_in_every_category_and_suit(five, in_order, step):
    """Otherwise a fault that needs an ace or a suit would be blamed on the order of the cards."""
    hands = np.array(
        [hand for hand in five if in_order(hand[::step]) and 0 in ranks(hand)], np.uint8
    )
    categories = FIVE.categorise(hands)
    assert set(categories) == set(FiveCard)
    for flush in (FiveCard.ROYAL_FLUSH, FiveCard.STRAIGHT_FLUSH, FiveCard.FLUSH):
        assert set(hands[categories == flush, 0] // 13) == {0, 1, 2, 3}


@pytest.mark.parametrize("in_order", [ascending, descending])
def test_every_rare_kind_comes_in_order(five, in_order):
    hands = np.array(five, np.uint8)
    categories = FIVE.categorise(hands)
    rare = as_tuples(hands[(categories <= FiveCard.FULL_HOUSE) | (categories == FiveCard.STRAIGHT)])
    assert len({kind(hand) for hand in rare if in_order(hand)}) == 10 + 156 + 156 + 10


def test_every_royal_and_straight_flush_comes(five):
    expected = {
        frozenset(suit * 13 + (lowest + step) % 13 for step in range(5))
        for lowest, suit in product(range(10), range(4))
    }
    assert expected <= set(map(frozenset, five))


@pytest.mark.parametrize("suited", [False, True])
@pytest.mark.parametrize("run", [(0, 1, 2, 3, 4), (0, 9, 10, 11, 12)], ids=["low", "high"])
def test_the_ace_straights_come_in_every_order(five, run, suited):
    assert len({ranks(hand) for hand in five if kind(hand) == (run, suited)}) == 120


def test_the_other_straights_come_in_every_order_between_them(five):
    runs = [tuple(range(lowest, lowest + 5)) for lowest in range(1, 9)]
    orders = {tuple(np.argsort(ranks(hand))) for hand in five if kind(hand)[0] in runs}
    assert len(orders) == 120


def test_partial_credit_is_measured_on_the_hands_that_stored_marks_were():
    pool = FIVE.game.measuring_pool()
    assert (len(pool), zlib.crc32(pool.tobytes())) == (41_264, 2_915_813_407)


def test_every_straight_comes_under_every_pattern_of_suits(five):
    hands = np.array(five, np.uint8)
    straights = as_tuples(hands[Traits(hands, FIVE).straight])
    assert len({(ranks(it), suit_pattern(it)) for it in straights if ascending(it)}) == 10 * 51


def test_every_split_of_suits_comes_in_every_position(five):
    assert {suits(hand) for hand in five} == set(product(range(4), repeat=5))


@pytest.mark.parametrize("category", [FiveCard.STRAIGHT, FiveCard.HIGH_CARD], ids=lambda c: c.id)
def test_four_of_each_suit_come_with_the_odd_card_in_each_position(five, category):
    hands = np.array(five, np.uint8)
    seen = set()
    for hand in as_tuples(hands[FIVE.categorise(hands) == category]):
        (common, count), (odd, _), *_ = Counter(suits(hand)).most_common()
        if count == 4:
            seen.add((common, suits(hand).index(odd)))
    assert seen == set(product(range(4), range(5)))


def test_every_triple_of_ranks_comes_under_every_pattern_of_suits(three):
    assert len({(ranks(hand), suit_pattern(hand)) for hand in three}) == 13**3 * 5 == 10_985


def test_three_card_hands_use_every_card_in_every_position_and_none_is_repeated(three):
    assert [set(column) for column in zip(*three, strict=True)] == [set(range(52))] * 3
    assert len(set(three)) == len(three)


@pytest.mark.parametrize(
    "category",
    [ThreeCard.THREE_OF_A_KIND, ThreeCard.ROYAL_STRAIGHT_FLUSH, ThreeCard.STRAIGHT_FLUSH],
    ids=lambda c: c.id,
)
def test_every_rare_triple_comes_in_every_order(three, category):
    triples = THREE.game.every_hand()
    assert set(as_tuples(triples[THREE.categorise(triples) == category])) <= set(three)


@pytest.mark.parametrize("oracle", [FIVE, THREE])
def test_the_seed_decides_the_sweep(oracle):
    uncached = oracle.game.sweep
    assert np.array_equal(uncached(5), uncached(5))
    assert set(as_tuples(uncached(5))) != set(as_tuples(uncached(6)))


def test_every_hand_holds_each_hand_once():
    hands = FIVE.game.every_hand()
    assert (hands[:, :-1] < hands[:, 1:]).all()
    assert hands.max() == 51
    assert len(hands) == 2_598_960
    assert (np.diff(hands @ 52 ** np.arange(4, -1, -1, dtype=np.int64)) > 0).all()
    assert as_tuples(THREE.game.every_hand()) == list(product(range(52), repeat=3))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("oracle", "category"),
    [*product([FIVE], QUESTIONS), *product([THREE], RESULTS)],
    ids=lambda value: getattr(value, "id", None),
)
def test_the_named_groups_divide_the_hands_that_are_asked(oracle, category, seed):
    traits = Traits(sweep(oracle, seed).hands, oracle)
    groups = groups_of(oracle.game, category, traits)
    empty = [group.name for group in groups if not group.members.any()]
    assert [name for name in empty if not name.startswith(UNDER_OTHER_RULES)] == []
    assert all(first.name != second.name for first, second in combinations(groups, 2))
    for side, asked in [("yes", traits.category == category), ("no", traits.category > category)]:
        memberships = sum(group.members.astype(int) for group in groups if group.side == side)
        assert np.array_equal(memberships, asked)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_group_of_flushes_comes_in_every_suit(seed):
    """A fault in one suit then shows in each group that it spoils."""
    traits = Traits(sweep(FIVE, seed).hands, FIVE)
    for group in groups_of(FIVE.game, FiveCard.STRAIGHT_FLUSH, traits):
        if len(flushes := traits.hands[group.members & traits.flush]):
            assert set(flushes[:, 0] // 13) == {0, 1, 2, 3}, group.name
