"""Judges the categories that the five-card program reports: right, wrong, or for a person."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pokergrade.assignments.five_card.reading import Reading, Round, best_readings, claimed_in
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import screen_of
from pokergrade.checks.wording import other_words
from pokergrade.poker.cards import Hand, codes
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Category
from pokergrade.result import Finding, Kind, Sentence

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
_PLAIN_WORDS = other_words(
    " ".join(each.label for each in FiveCard) + " player hand you it is has have an and also too"
)
_CLAUSE_END = re.compile(r"[.!?,;()|\t]| {2,}")


@dataclass(frozen=True)
class Reporting:
    """How well a program reports the categories."""

    found: dict[str, list[Finding]]
    """The findings of each player's group."""
    unsure: bool = False
    """True when a person must read the output."""
    names_none: bool = False
    """True when it never names a player's category."""


def reporting(
    exam: Exam, rounds: Sequence[Round], classes_agree: Callable[[Sequence[Hand]], bool]
) -> Reporting:
    """A round counts against the program only if the student's classes are right about it."""
    readings, wrong = best_readings(exam, rounds)
    wrong = [each for each in wrong[:_MOST_REPLAYS] if classes_agree(each.round.hands)]
    groups = [f"names player {n}'s category" for n in (1, 2)]
    if rounds and _silent_on_high_cards(readings):
        message = "The program never asks which category a hand is, and names none."
        finding = Finding(message=message, output=screen_of(exam, rounds[0].run))
        return Reporting({name: [finding] for name in groups}, names_none=True)
    remarks = [each for each in wrong if _makes_a_remark(each, readings)]
    sure = [] if remarks else [each for each in wrong if not _in_doubt(each, readings)]
    found = {}
    for player, name in enumerate(groups):
        blamed = [each for each in sure or remarks or wrong if _blames(each, player)]
        found[name] = [_finding(exam, each, player, not sure, readings) for each in blamed[:1]]
    named = any(set(each.claimed) & set(each.right) for each in readings)
    return Reporting(found, unsure=bool(wrong) and not sure, names_none=bool(sure) and not named)


def _asked(reading: Reading) -> list[str]:
    return [piece.text for piece in reading.round.run.pieces if piece.kind == "enter"]


def _silent_on_high_cards(readings: Sequence[Reading]) -> bool:
    """While no question works only high cards are dealt, which need no name once it has asked."""
    return all(
        set(each.right) == {FiveCard.HIGH_CARD}
        and not {"category", *(question.id for question in QUESTIONS)} & set(_asked(each))
        and not any(map(each.words.claims, each.lines))
        for each in readings
    )


def _blames(reading: Reading, player: int) -> bool:
    return reading.right[player] in reading.missing or not reading.missing


def _clauses(reading: Reading) -> list[str]:
    """Those that claim something."""
    clauses = (clause for line in reading.lines for clause in _CLAUSE_END.split(line))
    return [clause for clause in clauses if reading.words.claims(clause)]


def _makes_a_remark(reading: Reading, readings: Sequence[Reading]) -> bool:
    """Whether the right names stand beside another that is not worded as this program's results.

    So does one that is better than both hands, as in a table: no missing `else` prints that.
    """
    if reading.missing or not reading.rivals:
        return False
    words = reading.words
    firsts = (clause for each in readings for clause in _clauses(each)[:1])
    usual = other_words(" ".join(each for each in firsts if len(words.claims(each)) == 1))
    return min(reading.rivals) < min(reading.right) or any(
        other_words(clause) - _PLAIN_WORDS - (usual if len(words.claims(clause)) == 1 else set())
        for clause in _clauses(reading)
        if reading.rivals & set(claimed_in(clause, words))
    )


def _in_doubt(reading: Reading, readings: Sequence[Reading]) -> bool:
    """Whether a round that reads wrongly may be right after all."""
    if reading.missing:
        return not reading.rivals and (_spelt_out(reading) or _in_unknown_words(reading, readings))
    if reading.rivals:
        # A program that stops at the first yes can only be explaining the hand by its parts.
        parts = {weaker for each in reading.right for weaker in _ALSO.get(each, ())}
        return reading.rivals <= parts and not any(map(_asks_past_a_yes, readings))
    # Only the order is amiss. If it varies, the program may well put the winner first.
    both_named = (each for each in readings if len(set(each.claimed) & set(each.right)) == 2)
    return len({each.claimed[0] == each.right[0] for each in both_named}) > 1


def _asks_past_a_yes(reading: Reading) -> bool:
    return any(each.id in _asked(reading) for each in QUESTIONS if each > max(reading.right))


def _spelt_out(reading: Reading) -> bool:
    """Whether the letters of each missing name stand in the output, however they are spaced."""
    letters = "".join(filter(str.isalpha, "".join(reading.lines).lower()))
    names = (each.label.lower().removeprefix("one").replace(" ", "") for each in reading.missing)
    return all(name in letters for name in names)


def _in_unknown_words(reading: Reading, readings: Sequence[Reading]) -> bool:
    """Whether some word goes with a missing category alone."""

    def words_with(category: Category, dealt: bool) -> list[frozenset[str]]:
        chosen = (each for each in readings if (category in each.right) == dealt)
        return [other_words("\n".join(each.lines)) for each in chosen]

    return any(
        frozenset.intersection(*words_with(each, True))
        - frozenset().union(*words_with(each, False))
        for each in reading.missing
    ) or (
        not any(each.claimed for each in readings)
        and len({other_words("\n".join(each.lines)) for each in readings}) > 2
    )


def _weaker_first(reading: Reading, right: Category, readings: Sequence[Reading]) -> bool:
    """Whether it got a weaker name that fits it too, whose question is asked before its own."""
    if right in reading.claimed:
        return False
    runs = list(map(_asked, readings))
    weaker = [each.id for each in _ALSO.get(right, ()) if each in reading.claimed]
    both = [(run, name) for run in runs for name in weaker if name in run and right.id in run]
    return bool(both) and all(run.index(name) < run.index(right.id) for run, name in both)


def _finding(
    exam: Exam, reading: Reading, player: int, unsure: bool, readings: Sequence[Reading]
) -> Finding:
    right = reading.right[player]
    message: Sentence | str
    if unsure:
        message = Sentence(
            "The grader cannot be sure what this program says of {category}, so a person should "
            "read it.",
            category=right.phrase,
        )
    elif not reading.missing and len(reading.claimed) <= len(reading.right):
        message = Sentence(
            "Player {player} was dealt {category}, but the program says otherwise.",
            player=player + 1,
            category=right.phrase,
        )
    elif not reading.missing:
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
