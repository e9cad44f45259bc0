"""The check of `Card`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator

from pokergrade.checks.exam import Exam, Trial, judge
from pokergrade.checks.failures import shown, spell, written_at
from pokergrade.checks.wording import place_of, without_colours
from pokergrade.poker.cards import FULL_DECK, SUIT_NAMES, Card, codes, rank_of, suit_of
from pokergrade.result import Finding, Sentence, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import DEALT, DUPLICATE, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import Student

_RANKS_IN_WORDS = {"ace": 1, "jack": 11, "queen": 12, "king": 13}
_SEVENS = FULL_DECK[6::13]


def check_card(exam: Exam, criterion: Criterion) -> Verdict:
    """A card keeps its rank and suit, prints, compares, and can be made with no arguments."""
    return exam.once(card_verdict)


def card_verdict(exam: Exam) -> Verdict:
    """The check's work, which the check of the student's tests shares."""
    trials: dict[str, tuple[str, Trial]] = {
        "rank": ("keeps its rank", keeps_its_rank),
        "suit": ("keeps its suit", keeps_its_suit),
        "text": ("prints unlike every other card", prints_unlike_others),
        "equal": ("equals only the same card", equals_only_itself),
        "default_card": ("can be made with no arguments", has_a_default),
    }
    asked = {name: trial for op, (name, trial) in trials.items() if exam.asks_for(op)}
    tried = "all 52 cards" + ", and every pair of them" * exam.asks_for("equal")
    return judge(exam, tried, asked or {"can be made": can_be_made})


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
    texts = read_every_card(exam.student, "text")
    for card, text in enumerate(texts):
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
        return
    written = [without_colours(str(text)) for text in texts]
    misnamed = {
        "rank": [card for card in FULL_DECK if _misnames(written[card], card)],
        "suit": _under_another_suit(written) if _suits_are_known(exam) else [],
    }
    for part, cards in misnamed.items():
        if cards:
            yield Finding(
                message=Sentence("A card prints under the name of another {part}.", part=part),
                cards=codes(cards[:1]),
                call=spell(exam.student, call("text", cards[0])),
                given=shown(texts[cards[0]]),
                method="text",
                frames=written_at(exam.student, "text"),
            )


def _suits_are_known(exam: Exam) -> bool:
    """A binding that makes cards from bare numbers may count the suits in the course's order."""
    binding = exam.student.job.binding.text
    return not re.search(r"\bcard\s*\(", binding) or "club" in binding.lower()


def _under_another_suit(texts: list[str]) -> list[Card]:
    """Letters count only if all four are C, D, H and S, as other languages use some of them."""
    named = [_suits_named(text) for text in texts]
    if any(named):
        return [card for card in FULL_DECK if named[card] and suit_of(card) not in named[card]]
    read = {
        card: [each for each in _SEVENS if place_of(each, texts[card]) is not None]
        for card in _SEVENS
    }
    if sorted(read.values()) != [[card] for card in _SEVENS]:
        return []
    return [card for card in _SEVENS if read[card] != [card]]


def _suits_named(text: str) -> set[int]:
    """In a word or a symbol, whose own name holds the word."""
    spelt = "".join(each if each.isascii() else unicodedata.name(each, "") for each in text).lower()
    return {suit for suit, name in enumerate(SUIT_NAMES) if name[:-1] in spelt}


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


def can_be_made(exam: Exam) -> tuple[Finding, ...]:
    """All that is left to try, when the course omits the rest."""
    exam.student.ask([call("card", card) for card in FULL_DECK])
    return ()


def has_a_default(exam: Exam) -> tuple[Finding, ...]:
    """Which card it makes is the student's choice."""
    exam.student.ask([call("default_card", DEALT)])
    return ()
