"""Watches the five-card program deal, and rigs its deck to deal chosen hands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from pokergrade.assignments.five_card.dealing import AS_SPECIFIED, new_deck
from pokergrade.assignments.five_card.questions import unanswering
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import lines_of
from pokergrade.poker.cards import FULL_DECK, Card, Hand, Pair
from pokergrade.runner.calls import call
from pokergrade.runner.program import Case, Program, Transcript

_KNOWN_ORDER = tuple(card * 17 % 52 for card in FULL_DECK)
_NAMES = ("Ada", "Bob", "Cyd", "Dee")
_ANSWERS = (("",), ("y",), ("1",), _NAMES, ("2",), ("2", *_NAMES))
_MOST_LINES = 16


@dataclass(frozen=True)
class RoundPlan:
    """How one round of the program goes."""

    lines: tuple[str, ...]
    """What has to be typed."""
    places: Sequence[Sequence[int]] | None
    """Which deals go to each player, or None if the deck cannot be rigged."""

    def case(self, pair: Pair) -> Case:
        """The run that deals these hands."""
        assert self.places
        chosen = {
            at: card
            for places, hand in zip(self.places, pair, strict=True)
            for at, card in zip(places, hand, strict=True)
        }
        spare = (card for card in _KNOWN_ORDER if card not in chosen.values())
        return Case(
            self.lines, deals=tuple(chosen[at] if at in chosen else next(spare) for at in FULL_DECK)
        )


def hands_in(exam: Exam, run: Transcript, dealt: Sequence[Card] = ()) -> list[Hand]:
    """The full hands that a run built, in the order that they were begun."""
    reader = exam.once(new_deck).reader
    faces = reader.cards if reader.ops == ("rank", "suit") else AS_SPECIFIED
    added = [piece.text.split() for piece in run.pieces if piece.kind == "added"]
    read = [
        faces.get((_number(rank), _number(suit)))
        for _, rank, suit in (each for each in added if len(each) == 3)
    ]
    # Where `Card` cannot say what it is, cards are taken to be added as they are dealt.
    known = [card for card in read if card is not None]
    cards = (
        known
        if len(known) == len(added) and (not dealt or len(set(known[:10])) == len(known[:10]))
        else dealt
    )
    hands: list[list[Card]] = []
    open_hands: dict[str, list[Card]] = {}
    for (owner, *_), card in zip(filter(None, added), cards, strict=False):
        if len(open_hands.get(owner, ())) in (0, 5):
            hands.append([])
            open_hands[owner] = hands[-1]
        open_hands[owner].append(card)
    return [tuple(hand) for hand in hands if len(hand) == 5]


def deals_in(run: Transcript) -> int:
    """How many times a run called `deal`."""
    return sum(piece.kind == "enter" and piece.text == "deal" for piece in run.pieces)


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None


def round_plans(exam: Exam, program: Program) -> Iterator[tuple[RoundPlan, Transcript]]:
    """Each longer way to answer its prompts, up to the end of the first round."""
    seen = set()
    for answers in _ANSWERS:
        for count in range(_MOST_LINES):
            lines = (*exam.rubric.menu_input, *islice(cycle(answers), count))
            [run] = program.run([Case(lines, deals=_KNOWN_ORDER)])
            hands = hands_in(exam, run, _KNOWN_ORDER)
            if len(hands) > 2 and count:
                break
            if (state := tuple(lines_of(run.pieces))) not in seen:
                seen.add(state)
                places = [[_KNOWN_ORDER.index(card) for card in hand] for hand in hands[:2]]
                deals = deals_in(run)
                rigged = len(places) == 2 and all(at < deals for each in places for at in each)
                distinct = len({at for each in places for at in each}) == 10
                yield RoundPlan(lines, places if rigged and distinct else None), run
            if not run.count("wants"):
                break
        if not count:
            return


def muted(exam: Exam) -> list[str]:
    """What would stop any program, and has a criterion of its own. Programs run without it."""
    shuffling = exam.student.run([call("deck", 0), call("shuffle", 0)])
    shuffle_fails = len(shuffling.values) == 1
    return [question.id for question in exam.once(unanswering)] + ["shuffle"] * shuffle_fails
