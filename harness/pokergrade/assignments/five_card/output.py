"""Reads which category the five-card program reports for each player."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import common_lines, lines_of, screen_of, without_boilerplate
from pokergrade.checks.wording import (
    Vocabulary,
    claim_for,
    other_words,
    place_of,
    plain,
    vocabulary,
)
from pokergrade.poker.cards import Hand, Pair, codes
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.oracle import Category
from pokergrade.result import Finding, Kind, Sentence
from pokergrade.runner.program import Transcript

_CATEGORIES = {claim_for(category.id): category for category in FiveCard}
_MOST_REPLAYS = 12
_ALSO: dict[Category, tuple[Category, ...]] = {
    FiveCard.ROYAL_FLUSH: (FiveCard.STRAIGHT_FLUSH, FiveCard.FLUSH, FiveCard.STRAIGHT),
    FiveCard.STRAIGHT_FLUSH: (FiveCard.FLUSH, FiveCard.STRAIGHT),
    FiveCard.FOUR_OF_A_KIND: (FiveCard.THREE_OF_A_KIND, FiveCard.TWO_PAIR, FiveCard.ONE_PAIR),
    FiveCard.FULL_HOUSE: (FiveCard.THREE_OF_A_KIND, FiveCard.TWO_PAIR, FiveCard.ONE_PAIR),
    FiveCard.THREE_OF_A_KIND: (FiveCard.ONE_PAIR,),
    FiveCard.TWO_PAIR: (FiveCard.ONE_PAIR,),
}
"""The weaker questions that may say yes to each category."""


@dataclass(frozen=True)
class Round:
    """One run that dealt two hands."""

    hands: Pair
    run: Transcript


@dataclass(frozen=True)
class _Reading:
    """What one round's output claims."""

    round: Round
    right: Sequence[Category]
    """The two players' categories."""
    lines: Sequence[str]
    claimed: Sequence[Category]
    """In order. A high card need not be named, so it is left out."""

    def fits(self, order: int) -> bool:
        """Naming a category again, as in a summary, does no harm."""
        right = [each for each in self.right[::order] if each != FiveCard.HIGH_CARD]
        return list(dict.fromkeys(self.claimed)) == list(dict.fromkeys(right))


def misreported(
    exam: Exam, rounds: Sequence[Round], classes_agree: Callable[[Sequence[Hand]], bool]
) -> tuple[bool, dict[str, list[Finding]]]:
    """Whether a person must read the output, and the findings of each player's group."""
    words = vocabulary(exam.rubric)
    # What the questions themselves print is ignored, unless it is how the program reports.
    outputs = [
        [
            lines_of(p for p in each.run.pieces if inner or p.inside in (None, "text"))
            for each in rounds
        ]
        for inner in (False, True)
    ]
    dealt = [tuple(map(exam.rubric.oracle.category_of, each.hands)) for each in rounds]
    ways = [
        _readings(rounds, dealt, each, words, asides)
        for each in outputs
        for asides in (True, False)
    ]
    shown_order = _order_shown(ways[0])
    choices = (
        (way, order) for way in ways for order in ([shown_order] if shown_order else [1, -1])
    )
    readings, order = max(choices, key=lambda way: sum(each.fits(way[1]) for each in way[0]))
    wrong = [each for each in readings if not each.fits(order)]
    if shown_order is None and order == -1 and wrong:
        wrong = [each for each in readings if not each.fits(1)]
    wrong = [each for each in wrong[:_MOST_REPLAYS] if classes_agree(each.round.hands)]
    found: dict[str, list[Finding]] = {f"names player {n}'s category": [] for n in (1, 2)}
    unknown = [each for each in wrong if _in_unknown_words(each, readings)]
    unsure = bool(wrong) and len(unknown) == len(wrong)
    for player, findings in enumerate(found.values()):
        blamed = (
            each for each in wrong if _blames(each, player) and (unsure or each not in unknown)
        )
        findings += [_finding(exam, each, player, unsure, readings) for each in list(blamed)[:1]]
    return unsure, found


def _readings(
    rounds: Sequence[Round],
    dealt: Sequence[tuple[Category, ...]],
    outputs: Sequence[list[str]],
    words: Vocabulary,
    asides: bool,
) -> list[_Reading]:
    varied = len(set(dealt)) > 2
    boilerplate = common_lines(outputs if varied else [])
    if {claim for line in boilerplate for claim in words.claims(line)} == {"nothing"}:
        # With no other category beside it, "High Card" in every run is no banner.
        boilerplate = Counter(
            {line: n for line, n in boilerplate.items() if not _is_bare_high_card(line)}
        )
    readings = []
    for each, right, output in zip(rounds, dealt, outputs, strict=True):
        lines = without_boilerplate(boilerplate, output)
        told = lines if asides else [_without_aside(line, words) for line in lines]
        named = (_CATEGORIES.get(claim) for line in told for claim in words.claims(line))
        claimed: list[Category] = [n for n in named if n is not None and n != FiveCard.HIGH_CARD]
        if FiveCard.HIGH_CARD not in right and any(map(_is_bare_high_card, lines)):
            claimed.append(FiveCard.HIGH_CARD)
        readings.append(_Reading(each, right, lines, claimed))
    return readings


def _is_bare_high_card(line: str) -> bool:
    """As opposed to "High card: King", which adds a fact to any category."""
    return bool(
        re.fullmatch(r"((player|hand) \w+\W*)?(has |have )?(a )?high card[.!]*", plain(line))
    )


def _without_aside(line: str, words: Vocabulary) -> str:
    """A line up to where it explains its category, as in "Full House (three and a pair)"."""
    starts = (line[: match.start()] for match in re.finditer(r"[(:]| - ", line))
    return next(filter(words.claims, starts), line)


def _order_shown(readings: Sequence[_Reading]) -> int | None:
    """1 if the hand that was dealt first is shown first, -1 if second, and None if unknown."""
    orders = set()
    for each in readings:
        places = [
            [place_of(card, "\n".join(each.lines)) for card in hand] for hand in each.round.hands
        ]
        first, second = ([at for at in hand if at is not None] for hand in places)
        if len(first) == len(second) == 5:
            orders.add(1 if max(first) < min(second) else -1 if max(second) < min(first) else None)
    return orders.pop() if len(orders) == 1 else None


def _blames(reading: _Reading, player: int) -> bool:
    own, other = reading.right[player], reading.right[1 - player]
    missing = [
        each for each in (own, other) if each != FiveCard.HIGH_CARD and each not in reading.claimed
    ]
    return own in missing or not missing


def _in_unknown_words(reading: _Reading, readings: Sequence[_Reading]) -> bool:
    """Whether nothing false is claimed, and some word goes with the missing category alone."""
    missing = set(reading.right) - set(reading.claimed) - {FiveCard.HIGH_CARD}
    if not missing or not set(reading.claimed) <= set(reading.right):
        return False

    def words_with(category: Category, dealt: bool) -> list[frozenset[str]]:
        chosen = (each for each in readings if (category in each.right) == dealt)
        return [other_words("\n".join(each.lines)) for each in chosen]

    return any(
        frozenset.intersection(*words_with(each, True))
        - frozenset().union(*words_with(each, False))
        for each in missing
    ) or (
        not any(each.claimed for each in readings)
        and len({other_words("\n".join(each.lines)) for each in readings}) > 2
    )


def _weaker_first(reading: _Reading, right: Category, readings: Sequence[_Reading]) -> bool:
    """Whether it got a weaker name that fits it too, whose question is asked before its own."""
    if right in reading.claimed:
        return False
    runs = [[p.text for p in each.round.run.pieces if p.kind == "enter"] for each in readings]
    weaker = [each.id for each in _ALSO.get(right, ()) if each in reading.claimed]
    both = [(run, name) for run in runs for name in weaker if name in run and right.id in run]
    return bool(both) and all(run.index(name) < run.index(right.id) for run, name in both)


def _finding(
    exam: Exam, reading: _Reading, player: int, unsure: bool, readings: Sequence[_Reading]
) -> Finding:
    right = reading.right[player]
    message: Sentence | str
    if unsure:
        message = Sentence(
            "The grader does not know this program's name for {category}, so a person should "
            "read it.",
            category=right.phrase,
        )
    elif set(reading.right) - {FiveCard.HIGH_CARD} <= set(reading.claimed):
        message = (
            "The program must print only the first category that matches for each player, beside "
            "that player's cards."
        )
    else:
        message = Sentence(
            "Player {player} was dealt {category}, and your methods know it, but the program "
            "does not say so.",
            player=player + 1,
            category=right.phrase,
        )
    return Finding(
        message=message,
        kind=Kind.UNCLEAR if unsure else Kind.WRONG,
        cards=codes(reading.round.hands[player]),
        expected=", then ".join(each.label for each in reading.right),
        given=", then ".join(each.label for each in reading.claimed[:8]) or "no category",
        output=screen_of(exam, reading.round.run),
        diagnosis="check_order" if _weaker_first(reading, right, readings) else None,
    )
