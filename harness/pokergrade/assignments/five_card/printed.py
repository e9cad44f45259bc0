"""Reads which cards a program printed, for hands that cannot be watched as they are filled."""

from contextlib import suppress

from pokergrade.assignments.five_card.card import read_every_card
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import lines_of
from pokergrade.checks.wording import places_of, without_colours
from pokergrade.poker.cards import FULL_DECK, Card
from pokergrade.runner.program import Transcript
from pokergrade.runner.student import CallFailed


def own_texts(exam: Exam) -> dict[Card, str]:
    """The student's own text for each card, if there is one."""
    if exam.asks_for("text"):
        with suppress(CallFailed):
            texts = read_every_card(exam.student, "text")
            return {card: without_colours(str(text)) for card, text in enumerate(texts)}
    return {}


def cards_printed(exam: Exam, run: Transcript) -> list[Card]:
    """Each mention of a card in order, in the student's own text or else in a usual spelling."""
    text = "\n".join(lines_of(run.pieces))
    own = {card: " ".join(each.split()) for card, each in exam.once(own_texts).items()}
    # A bare number may as well be a player's.
    usable = len(set(own.values())) == len(FULL_DECK) and not any(map(str.isdigit, own.values()))
    spaced = " ".join(text.split())
    found = [(at, card) for card in own if usable for at in places_of(card, spaced, own[card])]
    if len({card for _, card in found}) < 5:
        found = [(at, card) for card in FULL_DECK for at in places_of(card, text)]
    return [card for _, card in sorted(found)]
