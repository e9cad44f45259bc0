"""The check of `Deck`, its shuffle aside."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from pokergrade.assignments.five_card.dealing import (
    NO_WAY_TO_READ,
    Face,
    NewDeck,
    new_deck,
    ways_to_read,
)
from pokergrade.checks.exam import Exam, Trial, judge, stopped
from pokergrade.checks.failures import finding_of, shown, spell, subject_for, written_at
from pokergrade.checks.misconceptions import SHARED_STATE
from pokergrade.poker.cards import FULL_DECK, DeckStep, codes, show
from pokergrade.result import Finding, Sentence, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import DEALT, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import Student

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
_UNREADABLE = Finding(message="The cards that are dealt cannot be told apart. Mend `Card` first.")


def check_deck(exam: Exam, criterion: Criterion) -> Verdict:
    """A deck deals each card once, counts what is left, and shares nothing with another."""
    return exam.once(deck_verdict)


def deck_verdict(exam: Exam) -> Verdict:
    """The check's work, which the check of the student's tests shares."""
    if not ways_to_read(exam):
        return stopped("manual", NO_WAY_TO_READ)
    trials: list[tuple[str, str, Trial]] = [
        ("deal", "deals each of the 52 cards once", deals_every_card_once),
        ("size", "starts with a size of 52", starts_with_52),
        ("size", "counts down as it deals", counts_down),
        ("is_empty", "is empty only after its last card", is_empty_at_the_end),
        ("deal", "shares nothing with another deck", shares_nothing),
    ]
    asked = {name: trial for op, name, trial in trials if exam.asks_for(op)}
    verdict = judge(exam, f"whole decks, and {len(games(exam.seed))} games with two decks", asked)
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
            "{name} does not return a card{after}.",
            name=subject_for(student, "deal"),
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
    reading = deck.reader.reading(DEALT)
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
    if strangers and deck.reader.ops == ("equal",):
        sentences.append(Sentence("A new deck deals a card that equals none of the 52."))
    elif strangers:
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
                "{name} says {said}.", name=subject_for(exam.student, "is_empty"), said=said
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

        if exam.student.job.explains:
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
            lines.append(f"{'other_deck' if slot else 'deck'} = {spell(student, call('deck', 0))}")
        elif kind == "shuffle":
            lines.append(spell(student, call("shuffle", slot)))
        elif count:
            times = f"  ({count} times)" if count > 1 else ""
            lines.append(spell(student, call("deal", slot, DEALT)) + times)
    return tuple(lines)
