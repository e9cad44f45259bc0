"""The check of `Deck`, its shuffle aside. The student's own `Card` tells which card was dealt."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from pokergrade.assignments.five_card.card import read_every_card
from pokergrade.checks.exam import Exam, judge
from pokergrade.checks.failures import finding_of, shown, spell, written_at
from pokergrade.checks.misconceptions import SHARED_STATE
from pokergrade.poker.cards import FULL_DECK, Card, DeckStep, codes, rank_of, show, suit_of
from pokergrade.result import Finding, Sentence, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import DEALT, Call, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import CallFailed, Run, Student

Face = tuple[Value, ...]
"""What a card says when it is read: its rank and suit, or its text."""
AS_SPECIFIED: Mapping[Face, Card] = {(rank_of(card), suit_of(card)): card for card in FULL_DECK}
_MOST_CARDS = 104
_GAMES = 12
_TWO_TABLES: list[DeckStep] = [
    *(("new", 0, 0), ("deal", 0, 5), ("new", 1, 0), ("deal", 1, 20)),
    *(("deal", 0, 47), ("deal", 1, 32)),
]
_SHUFFLED_NEXT_DOOR: list[DeckStep] = [
    ("new", 0, 0),
    ("deal", 0, 26),
    ("new", 1, 0),
    ("shuffle", 1, 1),
]
_UNREADABLE = Finding(
    message="The cards that are dealt cannot be told apart, by rank and suit or by their text. "
    "Mend `Card` first.",
)


@dataclass(frozen=True)
class CardReader:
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
    own = _own_reader(student)
    as_specified = CardReader(("rank", "suit"), AS_SPECIFIED)
    attempts = []
    for reader in (own, as_specified) if own else (as_specified,):
        faces, run = reader.deal(student, [call("deck", 0)], len(FULL_DECK))
        attempts.append(NewDeck(reader, faces, run, readable=bool(own)))
        if len(attempts[-1].cards) == len(FULL_DECK):
            break
    best = max(attempts, key=lambda attempt: len(attempt.cards))
    readable = best.readable or len(best.cards) == len(FULL_DECK)
    return NewDeck(best.reader, _with_surplus(student, best), best.run, readable)


def _own_reader(student: Student) -> CardReader | None:
    """Text is the last resort, as a rank of 0 may well print as a king."""
    for ops in (("rank", "suit"), ("text",)):
        with suppress(CallFailed):
            faces = zip(*(read_every_card(student, op) for op in ops), strict=True)
            cards = {face: card for card, face in enumerate(faces)}
            if len(cards) == len(FULL_DECK):
                return CardReader(ops, cards)
    return None


def _with_surplus(student: Student, deck: NewDeck) -> Sequence[Face]:
    """A deck that both counts and deals more than 52 cards holds them."""
    if not deck.run.failure:
        match student.run([call("deck", 0), call("size", 0)]).values:
            case [_, int(size)] if len(FULL_DECK) < size <= _MOST_CARDS:
                dealing = [call("deck", 0), *[call("deal", 0, DEALT)] * len(FULL_DECK)]
                if student.run([*dealing, call("is_empty", 0)]).values[-1:] == [False]:
                    faces, run = deck.reader.deal(student, [call("deck", 0)], size)
                    return deck.faces if run.failure else faces
    return deck.faces


def check_deck(exam: Exam, criterion: Criterion) -> Verdict:
    """A deck deals each card once, counts what is left, and shares nothing with another."""
    return exam.once(deck_verdict)


def deck_verdict(exam: Exam) -> Verdict:
    """The check's work, which the check of the student's tests shares."""
    trials = {
        "deals each of the 52 cards once": deals_every_card_once,
        "starts with a size of 52": starts_with_52,
        "counts down as it deals": counts_down,
        "is empty only after its last card": is_empty_at_the_end,
        "shares nothing with another deck": shares_nothing,
    }
    verdict = judge(exam, f"whole decks, and {len(games(exam.seed))} games with two decks", trials)
    deck = exam.once(new_deck)
    wrong_cards = deck.readable and not len(deck.cards) == len(deck.faces) == len(FULL_DECK)
    return verdict.model_copy(update={"promise_broken": wrong_cards})


def failed_deal(student: Student, deck: NewDeck) -> Finding | None:
    """Why a new deck could not be dealt and read to its end, if it could not."""
    run, count = deck.run, len(deck.faces)
    if not run.failure:
        return None if deck.readable else _UNREADABLE
    op = run.calls[-1].op
    if op not in ("deck", "deal") and run.values[-1] is False:
        after = Sentence(" after {count} have been dealt", count=count) if count else ""
        message = Sentence(
            "`{name}` does not return a card{after}.",
            name=student.project.name("deal"),
            after=after,
        )
        return Finding(message=message, method="deal", frames=written_at(student, "deal"))
    return finding_of(student, run, about=f"card {count + 1} of a new deck" if count else "")


def deals_every_card_once(exam: Exam) -> Iterator[Finding]:
    deck = exam.once(new_deck)
    failure = failed_deal(exam.student, deck)
    if deck.faces and deck.readable:
        yield from _wrong_cards(exam.student, deck)
    if failure:
        yield failure
    elif _changes_dealt_cards(exam.student, deck):
        message = (
            "Dealing a card changes the one dealt before it. Each must be an object of its own."
        )
        yield Finding(message=message, method="deal", frames=written_at(exam.student, "deal"))


def _changes_dealt_cards(student: Student, deck: NewDeck) -> bool:
    reading = [call(op, DEALT) for op in deck.reader.ops]
    student.ask([call("deck", 0), call("deal", 0, DEALT)])
    return student.ask(reading) != student.ask([call("deal", 0, DEALT + 1), *reading])[1:]


def _wrong_cards(student: Student, deck: NewDeck) -> Iterator[Finding]:
    known, counts = deck.reader.cards, Counter(deck.faces)
    missing = [card for card in FULL_DECK if card not in deck.cards]
    twice = [known[face] for face, count in counts.items() if count > 1 and face in known]
    strangers = [face for face in counts if face not in known]
    sentences = []
    if missing:
        sentences.append(
            Sentence("A new deck never deals {count} of the 52 cards.", count=len(missing))
        )
    if twice:
        sentences.append(Sentence("A new deck deals {card} more than once.", card=show(twice[:1])))
    if strangers:
        parts = zip(deck.reader.ops, strangers[0], strict=True)
        described = " and ".join(f"the {op} `{value}`"[:100] for op, value in parts)
        sentences.append(
            Sentence(
                "A new deck deals a card with {face}, which is not one of the 52.", face=described
            )
        )
    if sentences:
        op = "deal" if len(counts) == 1 else "deck"
        yield Finding(
            message=joined(*sentences),
            method=op,
            cards=codes(missing),
            frames=written_at(student, op),
        )


def starts_with_52(exam: Exam) -> Iterator[Finding]:
    _, size = exam.student.ask([call("deck", 0), call("size", 0)])
    if size != len(FULL_DECK):
        yield Finding(
            message="A new deck does not have a size of 52.",
            call=spell(exam.student, call("size", 0)),
            expected="52",
            given=shown(size),
            method="deck",
            frames=written_at(exam.student, "deck"),
        )


def _after_each_deal(exam: Exam, op: str) -> list[Value]:
    """What `size` or `is_empty` says on a new deck, and after each card."""
    count = len(exam.once(new_deck).faces) or len(FULL_DECK)
    calls = [call("deck", 0), call(op, 0), *[call("deal", 0, DEALT), call(op, 0)] * count]
    return exam.student.ask(calls)[1::2]


def counts_down(exam: Exam) -> Iterator[Finding]:
    sizes = _after_each_deal(exam, "size")
    first = sizes[0] if isinstance(sizes[0], int) else len(FULL_DECK)
    if wrong := [dealt for dealt, size in enumerate(sizes) if size != first - dealt]:
        yield Finding(
            message="The deck's size does not go down by one with each card dealt.",
            steps=_steps(exam.student, [("new", 0, 0), ("deal", 0, wrong[0])]),
            call=spell(exam.student, call("size", 0)),
            expected=str(first - wrong[0]),
            given=shown(sizes[wrong[0]]),
            method="size",
            frames=written_at(exam.student, "size"),
        )


def is_empty_at_the_end(exam: Exam) -> Iterator[Finding]:
    answers = _after_each_deal(exam, "is_empty")
    last = len(answers) - 1
    if wrong := [dealt for dealt, empty in enumerate(answers) if empty != (dealt == last)]:
        early = wrong[0] < last
        said = "yes while cards are left" if early else "no after the last card is dealt"
        yield Finding(
            message=Sentence(
                "`{name}` says {said}.", name=exam.student.project.name("is_empty"), said=said
            ),
            steps=_steps(exam.student, [("new", 0, 0), ("deal", 0, wrong[0])]),
            call=spell(exam.student, call("is_empty", 0)),
            expected="no" if early else "yes",
            given="yes" if early else "no",
            method="is_empty",
            frames=written_at(exam.student, "is_empty"),
        )


@cache
def games(seed: int) -> list[list[DeckStep]]:
    """What is done with two decks."""
    from pokergrade.poker.strategies import drawn, games_with_decks

    return [_TWO_TABLES, _SHUFFLED_NEXT_DOOR, *drawn(games_with_decks, seed, _GAMES)]


def shares_nothing(exam: Exam) -> Iterator[Finding]:
    """Whatever is done with another deck, each deals the cards that it would deal alone."""
    deck = exam.once(new_deck)
    if not deck.faces:
        yield from deals_every_card_once(exam)
        return

    def fails(game: list[DeckStep]) -> bool:
        return not _plays_fairly(exam.student, deck, game)

    if game := next(filter(fails, games(exam.seed)), None):
        from pokergrade.poker.strategies import games_with_decks, shrunk

        game = shrunk(games_with_decks, exam.seed, _GAMES, fails) or game
        yield Finding(
            message="One deck is changed by what is done with another. After these steps, the "
            "decks no longer hold the cards that they should. Each needs cards of its own.",
            steps=_steps(exam.student, game),
            diagnosis=SHARED_STATE,
            method="deck",
            frames=written_at(exam.student, "deck"),
        )


def _plays_fairly(student: Student, alone: NewDeck, game: list[DeckStep]) -> bool:
    """Play the game, then deal what is left of each deck."""
    whole = Counter(alone.faces)
    left: dict[int, Counter[Face]] = {}
    for kind, slot, count in [*game, ("deal", 0, whole.total()), ("deal", 1, whole.total())]:
        if kind == "new":
            left[slot] = whole.copy()
        elif kind == "shuffle":
            # What becomes of the shuffled deck itself is for another criterion to judge.
            del left[slot]
            if student.run([call("shuffle", slot)]).failure:
                return True
        if slot not in left:
            continue
        dealing = alone.reader.dealing(slot, min(count, left[slot].total()))
        run = student.run([call("deck", slot)] if kind == "new" else dealing)
        dealt = Counter(alone.reader.faces(run.values))
        if run.failure or dealt - left[slot]:
            return False
        left[slot] -= dealt
    return True


def _steps(student: Student, game: list[DeckStep]) -> tuple[str, ...]:
    lines = []
    for kind, slot, count in game:
        if kind == "new":
            lines.append(f"{'other_deck' if slot else 'deck'} = {student.project.name('deck')}")
        elif kind == "shuffle":
            lines.append(spell(student, call("shuffle", slot)))
        elif count:
            times = f"  ({count} times)" if count > 1 else ""
            lines.append(spell(student, call("deal", slot, DEALT)) + times)
    return tuple(lines)
