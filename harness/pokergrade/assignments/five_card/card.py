"""The check of `Card`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from pokergrade.checks.exam import Exam, judge
from pokergrade.checks.failures import shown, spell, written_at
from pokergrade.poker.cards import FULL_DECK, SUIT_NAMES, Card, codes, rank_of, suit_of
from pokergrade.result import Finding, Sentence, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import DEALT, DUPLICATE, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import Student

_RANKS_IN_WORDS = {"ace": 1, "jack": 11, "queen": 12, "king": 13}


def check_card(exam: Exam, criterion: Criterion) -> Verdict:
    """A card keeps its rank and suit, prints, compares, and can be made with no arguments."""
    return exam.once(card_verdict)


def card_verdict(exam: Exam) -> Verdict:
    """The check's work, which the check of the student's tests shares."""
    trials = {
        "keeps its rank": keeps_its_rank,
        "keeps its suit": keeps_its_suit,
        "prints unlike every other card": prints_unlike_others,
        "equals only the same card": equals_only_itself,
        "can be made with no arguments": has_a_default,
    }
    return judge(exam, "all 52 cards, and every pair of them", trials)


def read_every_card(student: Student, op: str) -> list[Value]:
    """The `rank`, `suit` or `text` of each card. All are made first, as in a deck."""
    making = [call("card", card) for card in FULL_DECK]
    return student.ask(making + [call(op, card) for card in FULL_DECK])[len(making) :]


def keeps_its_rank(exam: Exam) -> Iterator[Finding]:
    yield from _kept(exam.student, "rank", rank_of, shown)


def keeps_its_suit(exam: Exam) -> Iterator[Finding]:
    def name(suit: Value) -> str:
        return SUIT_NAMES[suit].upper() if type(suit) is int and 0 <= suit < 4 else str(suit)

    yield from _kept(exam.student, "suit", suit_of, name)


def _kept(
    student: Student, op: str, right: Callable[[Card], int], name: Callable[[Value], str]
) -> Iterator[Finding]:
    given = read_every_card(student, op)
    if wrong := [card for card in FULL_DECK if given[card] != right(card)]:
        yield Finding(
            message=Sentence("A card does not give back the {op} that it was made with.", op=op),
            cards=codes(wrong[:1]),
            call=spell(student, call(op, wrong[0])),
            expected=name(right(wrong[0])),
            given=name(given[wrong[0]]),
            failed=len(wrong),
            tried=len(FULL_DECK),
            method=op,
            frames=written_at(student, op),
        )


def prints_unlike_others(exam: Exam) -> Iterator[Finding]:
    by_text: dict[Value, list[Card]] = defaultdict(list)
    for card, text in enumerate(read_every_card(exam.student, "text")):
        by_text[text].append(card)
    if alike := {text: cards for text, cards in by_text.items() if len(cards) > 1}:
        text, cards = next(iter(alike.items()))
        yield Finding(
            message="Different cards print alike. A card's text must show its rank and its suit.",
            cards=codes(cards[:2]),
            call=spell(exam.student, call("text", cards[0])),
            expected="a different text for each",
            given=f"{shown(text)} for both",
            failed=sum(map(len, alike.values())),
            tried=len(FULL_DECK),
            method="text",
            frames=written_at(exam.student, "text"),
        )
    elif misnamed := [(t, cards[0]) for t, cards in by_text.items() if _misnames(str(t), cards[0])]:
        text, card = misnamed[0]
        yield Finding(
            message="A card prints under the name of another rank.",
            cards=codes([card]),
            call=spell(exam.student, call("text", card)),
            given=shown(text),
            method="text",
            frames=written_at(exam.student, "text"),
        )


def _misnames(text: str, card: Card) -> bool:
    """The text is the student's choice, short of calling an ace a king."""
    named = {
        _RANKS_IN_WORDS[word]
        for word in re.findall(r"[a-z]+", text.lower())
        if word in _RANKS_IN_WORDS
    }
    return bool(named) and rank_of(card) not in named


_MAKING_TWINS = [call("card", slot) for slot in range(2 * DUPLICATE)]
_PAIRS = [(one, other) for one in FULL_DECK for other in FULL_DECK]
_COMPARING = [call("equal", one, DUPLICATE + other) for one, other in _PAIRS]


def equals_only_itself(exam: Exam) -> Iterator[Finding]:
    answers = exam.student.ask(_MAKING_TWINS + _COMPARING)[len(_MAKING_TWINS) :]
    wrong = [(a, b) for (a, b), equal in zip(_PAIRS, answers, strict=True) if equal != (a == b)]
    if not wrong:
        return
    one, other = wrong[0]
    if one == other:
        message = "Two cards with the same rank and suit are not equal."
    elif all(rank_of(a) == rank_of(b) for a, b in wrong):
        message = "Cards of different suits are equal when their ranks are."
    elif all(suit_of(a) == suit_of(b) for a, b in wrong):
        message = "Cards of different ranks are equal when their suits are."
    else:
        message = "Two different cards are equal."
    yield Finding(
        message=message,
        cards=codes(wrong[0]),
        call=spell(exam.student, call("equal", one, other)),
        expected="equal" if one == other else "not equal",
        given="not equal" if one == other else "equal",
        failed=len(wrong),
        tried=len(_PAIRS),
        method="equal",
        frames=written_at(exam.student, "equal"),
    )


def has_a_default(exam: Exam) -> tuple[Finding, ...]:
    """Which card it makes is the student's choice."""
    exam.student.ask([call("default_card", DEALT)])
    return ()
