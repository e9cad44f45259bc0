"""Deals the student's deck. The student's own `Card` tells which card was dealt."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from pokergrade.checks.exam import Exam
from pokergrade.poker.cards import FULL_DECK, Card, rank_of, suit_of
from pokergrade.result import Finding, Kind
from pokergrade.runner.calls import DEALT, DUPLICATE, Call, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import CallFailed, Run, Student

Face = tuple[Value, ...]
"""What a card says when it is read: its rank and suit, its text, or which cards it equals."""
AS_SPECIFIED: Mapping[Face, Card] = {(rank_of(card), suit_of(card)): card for card in FULL_DECK}
_WAYS_TO_READ = (("rank", "suit"), ("text",))
"""Text comes second, as a rank of 0 may well print as a king. Equality stands in for the first."""
_MAKING = [call("card", card) for card in FULL_DECK]
_MOST_CARDS = 104
NO_WAY_TO_READ = Finding(
    message="The rubric omits every way to tell one card from another, so a person should judge "
    "what is dealt. The grader needs `rank` and `suit`, or `text`, or `equal`.",
    kind=Kind.UNCLEAR,
)


@dataclass(frozen=True)
class CardReader:
    """One way to tell the cards apart."""

    ops: tuple[str, ...]
    cards: Mapping[Face, Card]

    def reading(self, slot: int) -> list[Call]:
        """The calls whose values are the face of the card in a slot."""
        if self.ops == ("equal",):
            return [*_MAKING, *(call("equal", slot, card) for card in FULL_DECK)]
        return [call(op, slot) for op in self.ops]

    @cached_property
    def _step(self) -> int:
        return 1 + len(self.reading(DEALT))

    def dealing(self, deck: int, count: int) -> list[Call]:
        """The calls that deal some cards and read each."""
        return [call("deal", deck, DEALT), *self.reading(DEALT)] * count

    def faces(self, values: Sequence[Value]) -> list[Face]:
        """The whole cards among the values of those calls."""
        step = self._step
        return [tuple(values[at + 1 : at + step]) for at in range(0, len(values) - step + 1, step)]

    def deal(self, student: Student, before: Sequence[Call], count: int) -> tuple[list[Face], Run]:
        """Make some calls, then deal from deck 0 as far as it will go."""
        run = student.run([*before, *self.dealing(0, count)])
        return self.faces(run.values[len(before) :]), run


@dataclass(frozen=True)
class NewDeck:
    """What a new deck deals. Other trials compare with it, so that one fault costs once."""

    reader: CardReader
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
    ways = ways_to_read(exam)
    own = _own_reader(student, ways)
    readers = [own] if own else []
    if ("rank", "suit") in ways:
        readers.append(CardReader(("rank", "suit"), AS_SPECIFIED))
    attempts = []
    for reader in readers or [CardReader(ways[0] if ways else (), {})]:
        faces, run = reader.deal(student, [call("deck", 0)], len(FULL_DECK))
        attempts.append(NewDeck(reader, faces, run, readable=bool(own)))
        if len(attempts[-1].cards) == len(FULL_DECK):
            break
    best = max(attempts, key=lambda attempt: len(attempt.cards))
    readable = best.readable or len(best.cards) == len(FULL_DECK)
    return NewDeck(best.reader, _with_surplus(exam, best), best.run, readable)


def deals_in_one_order(exam: Exam) -> bool:
    """Whether every deck that is not shuffled deals alike, so that its deal draws no lots."""
    deck = exam.once(new_deck)
    again, _ = deck.reader.deal(exam.student, [call("deck", 0)], len(deck.faces))
    return len(set(deck.faces)) > 1 and list(again) == list(deck.faces)


def ways_to_read(exam: Exam) -> list[tuple[str, ...]]:
    """The operations by which this course's cards can be told apart, the best first."""
    ways: list[tuple[str, ...]] = [ops for ops in _WAYS_TO_READ if exam.asks_for(*ops)]
    return ways if ("rank", "suit") in ways or not exam.asks_for("equal") else [*ways, ("equal",)]


def _own_reader(student: Student, ways: Sequence[tuple[str, ...]]) -> CardReader | None:
    twins = [DUPLICATE + card for card in FULL_DECK]
    for ops in ways:
        reading = CardReader(ops, {}).reading
        with suppress(CallFailed):
            making = [call("card", slot) for slot in twins]
            values = student.ask([*making, *(each for slot in twins for each in reading(slot))])
            read, step = values[len(making) :], len(reading(0))
            cards = {tuple(read[card * step :][:step]): card for card in FULL_DECK}
            if len(cards) == len(FULL_DECK):
                return CardReader(ops, cards)
    return None


def _with_surplus(exam: Exam, deck: NewDeck) -> Sequence[Face]:
    """A deck that both counts and deals more than 52 cards holds them."""
    student = exam.student
    if not deck.run.failure and exam.asks_for("size"):
        match student.run([call("deck", 0), call("size", 0)]).values:
            case [_, int(size)] if len(FULL_DECK) < size <= _MOST_CARDS:
                dealing = [call("deck", 0), *[call("deal", 0, DEALT)] * len(FULL_DECK)]
                asking = [*dealing, call("is_empty", 0)]
                if not exam.asks_for("is_empty") or student.run(asking).values[-1:] == [False]:
                    faces, run = deck.reader.deal(student, [call("deck", 0)], size)
                    return deck.faces if run.failure else faces
    return deck.faces
