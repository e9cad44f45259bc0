"""Reads which categories the five-card program's output claims, in whatever layout it has."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import common_lines, lines_of, without_boilerplate
from pokergrade.checks.wording import CLAIMED_CATEGORY, Vocabulary, place_of, plain, vocabulary
from pokergrade.poker.cards import Pair
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.oracle import Category
from pokergrade.runner.program import Transcript

_COLUMN_EDGE = re.compile(r"[\t|│║/]| {2,}| -+ |(?<=[A-Za-z]{4})(?=\d)|(?<=\d)(?=[A-Za-z]{4})")
_AS_SHOWN = 0
"""As an order of the players: that of their cards, which may differ from round to round."""


@dataclass(frozen=True)
class Round:
    """One run that dealt two hands."""

    hands: Pair
    run: Transcript


@dataclass(frozen=True)
class Reading:
    """What one round's output claims."""

    round: Round
    right: Sequence[Category]
    """The two players' categories."""
    lines: Sequence[str]
    claimed: Sequence[Category]
    """In order. A high card need not be named, so it is left out unless nobody has one."""
    words: Vocabulary

    @property
    def missing(self) -> set[Category]:
        """The categories that it should claim and does not."""
        return set(self.right) - set(self.claimed) - {FiveCard.HIGH_CARD}

    @property
    def rivals(self) -> set[Category]:
        """The categories that it claims and nobody has."""
        return set(self.claimed) - set(self.right)

    @cached_property
    def shown_order(self) -> int | None:
        """1 if the hand that was dealt first is shown first, -1 if second, None if unknown."""
        text = "\n".join(self.lines)
        first, second = (
            [at for card in hand if (at := place_of(card, text)) is not None]
            for hand in self.round.hands
        )
        if len(first) == len(second) == 5:
            return 1 if max(first) < min(second) else -1 if max(second) < min(first) else None
        return None

    def fits(self, order: int) -> bool:
        """Naming a category again, in a summary before or after, does no harm."""
        right = self.right[:: order or self.shown_order or 1]
        # Side by side, a straight and a flush may well read as one straight flush.
        together = claimed_in(" ".join(each.label for each in right), self.words)
        wanted = (_distinct([n for n in right if n != FiveCard.HIGH_CARD]), _distinct(together))
        return _distinct(self.claimed) in wanted or _distinct(self.claimed[::-1])[::-1] in wanted


def claimed_in(text: str, words: Vocabulary) -> list[Category]:
    """The categories above a high card that a text claims, in order."""
    named = (CLAIMED_CATEGORY.get(claim) for claim in words.claims(text))
    return [each for each in named if each is not None and each != FiveCard.HIGH_CARD]


def best_readings(exam: Exam, rounds: Sequence[Round]) -> tuple[list[Reading], list[Reading]]:
    """Every round, read in the one way that makes most of them right, and those still wrong."""
    tried = []
    for readings in _ways(exam, rounds):
        shown = {each.shown_order for each in readings} - {None}
        for order in (_AS_SHOWN,) if len(shown) == 1 else (1, _AS_SHOWN, -1):
            if not (wrong := [each for each in readings if not each.fits(order)]):
                return readings, []
            if order != -1:
                tried.append((readings, wrong))
    return min(tried, key=lambda way: len(way[1]))


def _ways(exam: Exam, rounds: Sequence[Round]) -> Iterator[list[Reading]]:
    words = vocabulary(exam.rubric)
    dealt = [_categories(exam, each, words) for each in rounds]
    # What the questions themselves print is ignored, unless it is how the program reports.
    for inner in (False, True):
        outputs = [
            lines_of(p for p in each.run.pieces if inner or p.inside in (None, "text"))
            for each in rounds
        ]
        boilerplate = _boilerplate(outputs if len(set(dealt)) > 2 else [], words)
        outputs = [without_boilerplate(boilerplate, each) for each in outputs]
        for layout, asides in product(("lines", "columns", "wrapped"), (True, False)):
            yield [
                Reading(each, right, lines, _claims(lines, right, words, layout, asides), words)
                for each, right, lines in zip(rounds, dealt, outputs, strict=True)
            ]


def _categories(exam: Exam, played: Round, words: Vocabulary) -> tuple[Category, ...]:
    """Where the rules have no royal flush, a program may still call the best straight flush one."""
    oracle, lines = exam.rubric.oracle, lines_of(played.run.pieces)
    plainly = tuple(map(oracle.category_of, played.hands))
    if exam.rubric.rules.royal or FiveCard.STRAIGHT_FLUSH not in plainly:
        return plainly
    royal = any(FiveCard.ROYAL_FLUSH in claimed_in(line, words) for line in lines)
    return tuple(map(oracle.with_royal.category_of, played.hands)) if royal else plainly


def _boilerplate(outputs: Sequence[list[str]], words: Vocabulary) -> Counter[str]:
    common = common_lines(outputs)
    if {claim for line in common for claim in words.claims(line)} == {"nothing"}:
        # With no other category beside it, "High Card" in every run is no banner.
        return Counter({line: n for line, n in common.items() if not _is_bare_high_card(line)})
    return common


def _claims(
    lines: Sequence[str], right: Sequence[Category], words: Vocabulary, layout: str, asides: bool
) -> list[Category]:
    told = lines
    if layout == "columns":
        told = [cell for line in told for cell in _COLUMN_EDGE.split(line)]
    if not asides:
        told = [_without_aside(line, words) for line in told]
    if layout == "wrapped":
        told = [" ".join(told)]
    claimed = [each for line in told for each in claimed_in(line, words)]
    if FiveCard.STRAIGHT_FLUSH not in right:
        # "A straight flush." may go on: "It is a royal one!"
        lead_in = (FiveCard.STRAIGHT_FLUSH, FiveCard.ROYAL_FLUSH)
        claimed = [pair[0] for pair in pairwise([*claimed, FiveCard.HIGH_CARD]) if pair != lead_in]
    if FiveCard.HIGH_CARD not in right and any(map(_is_bare_high_card, lines)):
        claimed.append(FiveCard.HIGH_CARD)
    return claimed


def _distinct(categories: Sequence[Category]) -> list[Category]:
    return list(dict.fromkeys(categories))


def _is_bare_high_card(line: str) -> bool:
    """As opposed to "High card: King", which adds a fact to any category."""
    return bool(
        re.fullmatch(r"((player|hand) \w+\W*)?(has |have )?(a )?high card[.!]*", plain(line))
    )


def _without_aside(line: str, words: Vocabulary) -> str:
    """A line up to where it explains its category, as in "Full House (three and a pair)"."""
    starts = (line[: match.start()] for match in re.finditer(r"[(:]| - ", line))
    return next(filter(words.claims, starts), line)
