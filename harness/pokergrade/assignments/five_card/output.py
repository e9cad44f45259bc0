"""Reads which category the five-card program reports for each player."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pokergrade.assignments.five_card.rigging import Pair
from pokergrade.checks.card_text import other_words, place_of
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import in_every, lines_of, screen_of, without
from pokergrade.checks.wording import Vocabulary, claim_for, plain, vocabulary
from pokergrade.poker.cards import Hand, codes
from pokergrade.poker.categories import Five
from pokergrade.poker.oracle import category_of
from pokergrade.result import Finding
from pokergrade.runner.transcript import Transcript

_CATEGORIES = {claim_for(category.id): category for category in Five}
_MOST_REPLAYS = 12
_ALSO = {
    Five.ROYAL_FLUSH: (Five.STRAIGHT_FLUSH, Five.FLUSH, Five.STRAIGHT),
    Five.STRAIGHT_FLUSH: (Five.FLUSH, Five.STRAIGHT),
    Five.FOUR_OF_A_KIND: (Five.THREE_OF_A_KIND, Five.TWO_PAIR, Five.ONE_PAIR),
    Five.FULL_HOUSE: (Five.THREE_OF_A_KIND, Five.TWO_PAIR, Five.ONE_PAIR),
    Five.THREE_OF_A_KIND: (Five.ONE_PAIR,),
    Five.TWO_PAIR: (Five.ONE_PAIR,),
}
"""The weaker questions that may say yes to each category."""


@dataclass(frozen=True)
class Round:
    """One run that dealt two hands."""

    hands: Pair
    run: Transcript

    @property
    def right(self) -> list[int]:
        """The two categories."""
        return [category_of(hand) for hand in self.hands]


@dataclass(frozen=True)
class _Reading:
    round: Round
    lines: Sequence[str]
    claimed: Sequence[int]
    """In order. A high card need not be named, so it is left out."""

    def fits(self, order: int) -> bool:
        """Naming a category again, as in a summary, does no harm."""
        right = [each for each in self.round.right[::order] if each != Five.HIGH_CARD]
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
    ways = [_readings(rounds, each, words, asides) for each in outputs for asides in (True, False)]
    shown = _order_shown(ways[0])
    choices = ((way, order) for way in ways for order in ([shown] if shown else [1, -1]))
    readings, order = max(choices, key=lambda way: sum(each.fits(way[1]) for each in way[0]))
    wrong = [each for each in readings if not each.fits(order)]
    if shown is None and order == -1 and wrong:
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
    rounds: Sequence[Round], outputs: Sequence[list[str]], words: Vocabulary, asides: bool
) -> list[_Reading]:
    varied = len({tuple(each.right) for each in rounds}) > 2
    boilerplate = in_every(outputs if varied else [])
    if {claim for line in boilerplate for claim in words.claims(line)} == {"nothing"}:
        # With no other category beside it, "High Card" in every run is no banner.
        boilerplate = Counter(
            {line: n for line, n in boilerplate.items() if not _is_bare_high_card(line)}
        )
    readings = []
    for each, output in zip(rounds, outputs, strict=True):
        lines = without(boilerplate, output)
        told = lines if asides else [_without_aside(line, words) for line in lines]
        named = (_CATEGORIES.get(claim) for line in told for claim in words.claims(line))
        claimed: list[int] = [n for n in named if n is not None and n != Five.HIGH_CARD]
        if Five.HIGH_CARD not in each.right and any(map(_is_bare_high_card, lines)):
            claimed.append(Five.HIGH_CARD)
        readings.append(_Reading(each, lines, claimed))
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
    own, other = reading.round.right[player], reading.round.right[1 - player]
    missing = [
        each for each in (own, other) if each != Five.HIGH_CARD and each not in reading.claimed
    ]
    return own in missing or not missing


def _in_unknown_words(reading: _Reading, readings: Sequence[_Reading]) -> bool:
    """Whether nothing false is claimed, and some word goes with the missing category alone."""
    missing = set(reading.round.right) - set(reading.claimed) - {Five.HIGH_CARD}
    if not missing or not set(reading.claimed) <= set(reading.round.right):
        return False

    def words_with(category: int, dealt: bool) -> list[frozenset[str]]:
        chosen = (each for each in readings if (category in each.round.right) == dealt)
        return [other_words("\n".join(each.lines)) for each in chosen]

    return any(
        frozenset.intersection(*words_with(each, True))
        - frozenset().union(*words_with(each, False))
        for each in missing
    ) or (
        not any(each.claimed for each in readings)
        and len({other_words("\n".join(each.lines)) for each in readings}) > 2
    )


def _weaker_first(reading: _Reading, right: Five, readings: Sequence[_Reading]) -> bool:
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
    round_, right = reading.round, Five(reading.round.right[player])
    if unsure:
        message = (
            f"The grader does not know this program's name for {right.phrase}, so a person "
            "should read it."
        )
    elif set(round_.right) - {Five.HIGH_CARD} <= set(reading.claimed):
        message = (
            "The program must print only the first category that matches for each player, beside "
            "that player's cards."
        )
    else:
        message = (
            f"Player {player + 1} was dealt {right.phrase}, and your methods know it, but the "
            "program does not say so."
        )
    return Finding(
        message=message,
        cards=codes(round_.hands[player]),
        expected=", then ".join(Five(each).label for each in round_.right),
        given=", then ".join(Five(each).label for each in reading.claimed[:8]) or "no category",
        output=screen_of(exam, round_.run),
        diagnosis="check_order" if _weaker_first(reading, right, readings) else None,
    )
