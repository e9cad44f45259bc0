"""What a class's results add up to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from pokergrade.result import CriterionResult, Result

# A diagnosis's own message speaks to one student and names their methods.
MISCONCEPTIONS = {
    "ace_not_low": "The ace cannot be low in a straight",
    "ace_not_high": "The ace cannot be high in a straight",
    "never_true": "A test that can never be true",
    "always_true": "A test that is always true",
    "assumes_sorted": "The cards are assumed to be in order",
    "straight_wraps": "Straights wrap round the ace",
    "straight_by_span": "A straight is judged by its ends alone",
    "flush_skips_card": "The flush test leaves a card out",
    "royal_ignores_suit": "A royal flush is judged by ranks alone",
    "royal_any_straight_flush": "Other straight flushes are called royal",
    "group_position": "Matching ranks are sought in only some places",
    "pair_inside_trips": "A full house's pair is found inside its three",
    "rank_suit_swapped": "Ranks and suits are mixed up",
    "duplicates_missed": "Only some cards are checked for duplicates",
    "same_rank_is_duplicate": "Equal ranks are taken for the same card",
    "check_order": "A weaker hand is tested before a stronger",
    "shared_state": "State is shared between hands, decks or calls",
    "shuffle_any_position": "The shuffle swaps with any place, so is biased",
    "shuffle_never_stays": "The shuffle never leaves a card in place",
    "shuffle_fixed_card": "The shuffle never moves one end card",
    "shuffle_loses_cards": "The shuffle overwrites cards",
}


@dataclass(frozen=True)
class Distribution:
    """The scores of a class."""

    median: float
    mean: float
    lowest: float
    highest: float
    bands: list[int]
    """How many scores fall in each tenth of the points, and lastly how many are full marks."""


@dataclass(frozen=True)
class Misconception:
    """One diagnosis across the class."""

    id: str
    title: str
    holders: list[Result]


@dataclass(frozen=True)
class Cost:
    """What one criterion cost those who have a mark for it."""

    criterion: CriterionResult
    marked: int
    short: int
    """How many lost something."""
    lost: float

    @property
    def mean(self) -> float | None:
        """The mean mark."""
        return self.criterion.max_score - self.lost / self.marked if self.marked else None


def is_scored(result: Result) -> bool:
    """Whether the marks say anything of the work. A zero for nothing to grade does not."""
    if result.missing:
        return False
    if result.problem is not None:
        return any(each.adjusted for each in result.criteria)
    return any(each.score is not None for each in result.criteria)


def distribution(scored: Sequence[Result]) -> Distribution | None:
    """The spread of the totals, if there are any."""
    scores = [each.score for each in scored]
    if not scores:
        return None
    # Points have two decimal places, so whole hundredths put a score on a border in its own band.
    bands = Counter(
        10 * round(100 * each.score) // max(round(100 * each.max_score), 1) for each in scored
    )
    counts = [bands[band] for band in range(11)]
    return Distribution(median(scores), fmean(scores), min(scores), max(scores), counts)


def misconceptions(scored: Sequence[Result]) -> list[Misconception]:
    """The most widely held first."""
    holders: dict[str, list[Result]] = {}
    for result in scored:
        for name in {each.id for each in result.diagnoses}:
            holders.setdefault(name, []).append(result)
    return [
        Misconception(name, MISCONCEPTIONS.get(name, name), holders[name])
        for name in sorted(holders, key=lambda name: (-len(holders[name]), name))
    ]


def costs(results: Sequence[Result]) -> list[Cost]:
    """Every criterion, in the rubric's order."""
    criteria: dict[str, CriterionResult] = {}
    losses: dict[str, list[float]] = {}
    for result in results:
        counts = is_scored(result)
        for each in result.criteria:
            if each.id not in criteria:
                criteria[each.id], losses[each.id] = each, []
            if counts and each.score is not None:
                losses[each.id].append(each.max_score - each.score)
    return [
        Cost(criteria[name], len(lost), sum(each > 0 for each in lost), sum(lost))
        for name, lost in losses.items()
    ]


def needs(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Each reason for attention with those it concerns. The rarest, easily missed, leads."""
    concerned: dict[str, list[Result]] = {}
    for result in results:
        for reason in dict.fromkeys(result.attention):
            concerned.setdefault(reason, []).append(result)
    return sorted(concerned.items(), key=lambda each: len(each[1]))
