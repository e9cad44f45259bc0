"""Watches the five-card program deal, and rigs its deck to deal chosen hands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from pokergrade.assignments.five_card.dealing import AS_SPECIFIED, new_deck
from pokergrade.assignments.five_card.printed import cards_printed
from pokergrade.assignments.five_card.questions import unanswering
from pokergrade.assignments.five_card.reading import claimed_in
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import lines_of
from pokergrade.checks.wording import vocabulary
from pokergrade.poker.cards import FULL_DECK, Card, Hand, Pair, parse_hand
from pokergrade.runner.calls import call
from pokergrade.runner.program import Case, Program, Transcript

_KNOWN_ORDER = tuple(card * 17 % 52 for card in FULL_DECK)
_NAMES = ("Ada", "Bob", "Cyd", "Dee")
_ANSWERS = (("",), ("y",), ("1",), _NAMES, ("2",), ("2", *_NAMES))
_MOST_LINES = 16
Split = Sequence[Sequence[int]]
"""Which of some cards go to each player."""
_SPLITS: tuple[Split, ...] = ((range(5), range(5, 10)), (range(0, 10, 2), range(1, 10, 2)))
"""Five and five, or one each in turn."""
TELLING_PAIRS = [
    (parse_hand(first), parse_hand(second))
    for first, second in (
        ("9C 9D 9H 9S 2C", "2H 5H 7H JH KH"),
        ("8C 8D 8H QS QC", "3C 4D 5H 6S 7C"),
        ("2D 4D 7D 9D QD", "3H 5S 6H 8S KC"),
        ("3C 3D 8H 10S KD", "4S 6S 7H 9C QH"),
    )
]
"""Hands that are named otherwise if their cards are shared out in another way."""
_TELLING_DEALS = 16


@dataclass(frozen=True)
class RoundPlan:
    """How one round of the program goes."""

    lines: tuple[str, ...]
    """What has to be typed."""
    places: Split | None
    """Which deals go to each player, or None if the deck cannot be rigged."""
    printed: Split | None = None
    """Which of the ten cards printed are each player's, where no card is seen to be added."""

    def hands(self, exam: Exam, case: Case, run: Transcript) -> list[Hand]:
        """The first two hands of a run, as far as they are known."""
        if not self.printed:
            return hands_in(exam, run, case.deals)[:2]
        if self.places and case.deals:
            cards, split = case.deals[: deals_in(run)], self.places
        else:
            cards, split = tuple(dict.fromkeys(cards_printed(exam, run))), self.printed
            cards = cards if len(cards) == 10 else ()
        return [tuple(cards[at] for at in each) for each in split if max(each) < len(cards)]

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
            unwatched = is_unwatched(exam, run)
            if count and (len(hands) > 2 or (unwatched and deals_in(run) >= 15)):
                break
            if (state := tuple(lines_of(run.pieces))) not in seen:
                seen.add(state)
                if unwatched:
                    yield _plan_from_output(exam, program, lines, run), run
                else:
                    yield RoundPlan(lines, _places_added(hands, deals_in(run))), run
            if not run.count("wants"):
                break
        if not count:
            return


def _places_added(hands: Sequence[Hand], deals: int) -> Split | None:
    places = [[_KNOWN_ORDER.index(card) for card in hand] for hand in hands[:2]]
    used = {at for each in places for at in each}
    return places if len(used) == 10 and max(used) < deals else None


def is_unwatched(exam: Exam, run: Transcript) -> bool:
    """Whether the hands of a course's own design got their cards unseen."""
    return bool(exam.student.job.binding.text) and not run.count("added")


def _plan_from_output(
    exam: Exam, program: Program, lines: tuple[str, ...], run: Transcript
) -> RoundPlan:
    """Of the ways in which the cards may be shared out, the one that the output bears out best."""
    shown = list(dict.fromkeys(cards_printed(exam, run)))
    dealt = _KNOWN_ORDER[: deals_in(run)]
    rigged = [dealt.index(card) for card in shown if card in dealt]
    if len(dealt) >= 10 and 2 * len(rigged) >= len(shown):
        orders = [rigged, sorted(rigged)] if len(rigged) >= 10 else [list(range(10))]
        splits = (
            tuple(tuple(order[at] for at in each) for each in split)
            for order in orders
            for split in _SPLITS
        )
        plans = [RoundPlan(lines, places, _SPLITS[0]) for places in dict.fromkeys(splits)]
    elif len(shown) == 10:
        plans = [RoundPlan(lines, None, split) for split in _SPLITS]
    else:
        return RoundPlan(lines, None)
    support = [_borne_out(exam, program, plan) for plan in plans]
    # Without ten known cards on the screen, only the names show that the plan is right.
    if plans[0].places and len(rigged) != 10 and max(support) < 2 and lines_of(run.pieces):
        return RoundPlan(lines, None)
    return plans[support.index(max(support))]


def _borne_out(exam: Exam, program: Program, plan: RoundPlan) -> int:
    """How many hands are named as they would be under this plan."""
    if plan.places:
        cases = [plan.case(pair) for pair in TELLING_PAIRS]
    else:
        cases = [Case(plan.lines, reseed=number) for number in range(_TELLING_DEALS)]
    words, named = vocabulary(exam.rubric), 0
    for case, run in zip(cases, program.run(cases), strict=True):
        claimed = [each for line in lines_of(run.pieces) for each in claimed_in(line, words)]
        hands = plan.hands(exam, case, run)
        named += sum(exam.rubric.oracle.category_of(hand) in claimed for hand in hands)
    return named


def muted(exam: Exam) -> list[str]:
    """What would stop any program, and has a criterion of its own. Programs run without it."""
    shuffling = exam.student.run([call("deck", 0), call("shuffle", 0)])
    shuffle_fails = len(shuffling.values) == 1
    return [question.id for question in exam.once(unanswering)] + ["shuffle"] * shuffle_fails
