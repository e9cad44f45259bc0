"""Deals from the student's decks, and tells which card is which by the student's own `Card`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pokergrade.assignments.five_card.card import read_every_card
from pokergrade.checks.exam import Exam
from pokergrade.poker.cards import FULL_DECK, Card, rank_of, suit_of
from pokergrade.runner.calls import DEALT, Call, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import CallFailed, Run, Student

Face = tuple[Value, ...]
"""What a card says when it is read: its rank and suit, or its text."""
_MOST_CARDS = 104


@dataclass(frozen=True)
class Reader:
    """One way to tell the cards apart."""

    ops: tuple[str, ...]
    cards: Mapping[Face, Card]

    def dealing(self, deck: int, count: int) -> list[Call]:
        """The calls that deal some cards and read each."""
        return [call("deal", deck, DEALT), *(call(op, DEALT) for op in self.ops)] * count

    def faces(self, values: Sequence[Value]) -> list[Face]:
        """The whole cards among the values of those calls."""
        step = 1 + len(self.ops)
        return [tuple(values[at + 1 : at + step]) for at in range(0, len(values) - step + 1, step)]

    def deal(self, student: Student, before: Sequence[Call], count: int) -> tuple[list[Face], Run]:
        """Make some calls, then deal from deck 0 as far as it will go."""
        run = student.run([*before, *self.dealing(0, count)])
        return self.faces(run.values[len(before) :]), run


@dataclass(frozen=True)
class NewDeck:
    """What a new deck deals. Other trials compare with it, so that one fault costs once."""

    reader: Reader
    faces: Sequence[Face]
    """As many as the deck holds, which may be fewer or more than 52."""
    run: Run
    readable: bool
    """False when the cards cannot be told apart, through a fault of `Card`."""

    @property
    def cards(self) -> set[Card]:
        """The proper cards among those dealt."""
        return {self.reader.cards[face] for face in self.faces if face in self.reader.cards}


def new_deck(exam: Exam) -> NewDeck:
    """Deal a new deck, read in whichever way makes the most of it."""
    student = exam.student
    own = _own_reader(student)
    as_specified = Reader(("rank", "suit"), {(rank_of(c), suit_of(c)): c for c in FULL_DECK})
    attempts = []
    for reader in (own, as_specified) if own else (as_specified,):
        faces, run = reader.deal(student, [call("deck", 0)], len(FULL_DECK))
        attempts.append(NewDeck(reader, faces, run, readable=bool(own)))
        if len(attempts[-1].cards) == len(FULL_DECK):
            break
    best = max(attempts, key=lambda attempt: len(attempt.cards))
    readable = best.readable or len(best.cards) == len(FULL_DECK)
    return NewDeck(best.reader, _with_surplus(student, best), best.run, readable)


def _own_reader(student: Student) -> Reader | None:
    """Text is the last resort, as a rank of 0 may well print as a king."""
    for ops in (("rank", "suit"), ("text",)):
        with suppress(CallFailed):
            faces = zip(*(read_every_card(student, op) for op in ops), strict=True)
            cards = {face: card for card, face in enumerate(faces)}
            if len(cards) == len(FULL_DECK):
                return Reader(ops, cards)
    return None


def _with_surplus(student: Student, deck: NewDeck) -> Sequence[Face]:
    """A deck that both counts and deals more than 52 cards holds them."""
    if not deck.run.trouble:
        match student.run([call("deck", 0), call("size", 0)]).values:
            case [_, int(size)] if len(FULL_DECK) < size <= _MOST_CARDS:
                dealing = [call("deck", 0), *[call("deal", 0, DEALT)] * len(FULL_DECK)]
                if student.run([*dealing, call("is_empty", 0)]).values[-1:] == [False]:
                    faces, run = deck.reader.deal(student, [call("deck", 0)], size)
                    return deck.faces if run.trouble else faces
    return deck.faces
