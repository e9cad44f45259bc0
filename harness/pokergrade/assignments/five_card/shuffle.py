"""The check of `shuffle`."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pokergrade.assignments.five_card.dealing import Face, NewDeck, new_deck
from pokergrade.assignments.five_card.deck import failed_deal
from pokergrade.assignments.five_card.shuffle_fairness import MANY_SHUFFLES, fairness
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of, written_at
from pokergrade.poker.cards import codes
from pokergrade.result import Finding, Group, Standing, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import DEALT, Call, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import CallFailed, Student

SHUFFLES = 12
_FEWEST_CARDS = 24
_TRIED = f"{SHUFFLES} shuffles of a new deck"
_FAIR = "makes every order equally likely"
_SHUFFLING = [call("deck", 0), call("shuffle", 0)]


def check_shuffle(exam: Exam, criterion: Criterion) -> Verdict:
    """A shuffle keeps the cards, and mixes them differently each time."""
    return exam.once(shuffle_verdict)


def shuffle_verdict(exam: Exam) -> Verdict:
    """The check's work, which the check of the program shares."""
    student, deck = exam.student, exam.once(new_deck)
    name, here = f"`{student.project.name('shuffle')}`", written_at(student, "shuffle")
    if len(set(deck.faces)) < _FEWEST_CARDS:
        message = "The shuffle cannot be judged until a new deck deals its cards."
        cause = failed_deal(student, deck) or Finding(message=message)
        return Verdict(standing="blocked", findings=(cause,))
    orders = []
    for _ in range(SHUFFLES):
        faces, run = deck.reader.deal(student, _SHUFFLING, len(deck.faces))
        if run.trouble and len(run.calls) <= len(_SHUFFLING):
            return _forfeit(student, finding_of(student, run))
        if lost := Counter(deck.faces) - Counter(faces):
            cards = sorted(deck.reader.cards[face] for face in lost if face in deck.reader.cards)
            message = f"{name} loses cards. After one shuffle, these were no longer in the deck."
            idea = "shuffle_loses_cards" if len(set(faces)) < len(faces) else None
            finding = Finding(message=message, cards=codes(cards), frames=here, diagnosis=idea)
            return _forfeit(student, finding)
        orders.append(faces)
    if _counts(student, deck, _SHUFFLING) != _counts(student, deck, _SHUFFLING[:1]):
        message = f"{name} changes the number of cards that the deck holds or counts."
        return _forfeit(student, Finding(message=message, frames=here))
    pairs = _before_and_after(student, deck, orders)
    if all(before == after for before, after in pairs):
        message = f"{name} leaves the deck in the order that it was in."
        return _forfeit(student, Finding(message=message, frames=here))
    faults = {
        "gives a different order each time": all(order == orders[0] for order in orders)
        and f"{name} gave the same order in all {SHUFFLES} shuffles. It must depend on chance.",
        "parts neighbouring cards": all(_mostly_together(*pair) for pair in pairs)
        and f"{name} leaves most cards beside their old neighbours, as a cut or a few swaps do.",
    }
    groups = [Group(name="keeps the cards"), Group(name="changes the order")]
    groups += [Group(name=group, failed=int(bool(fault))) for group, fault in faults.items()]
    findings = tuple(Finding(message=fault, frames=here) for fault in faults.values() if fault)
    if findings:
        return Verdict(
            tried=_TRIED, groups=(*groups, Group(name=_FAIR, failed=1)), findings=findings
        )
    if len(set(deck.faces)) < len(deck.faces):
        return Verdict(tried=_TRIED, groups=tuple(groups))
    return _with_fairness(student, deck, groups)


def _with_fairness(student: Student, deck: NewDeck, groups: list[Group]) -> Verdict:
    try:
        found = fairness(student, deck)
    except CallFailed as stumble:
        return _forfeit(student, finding_of(student, stumble.run, about="one of many shuffles"))
    if found is None:
        return Verdict(tried=_TRIED, groups=tuple(groups), cut_short=True)
    return Verdict(
        standing="forfeit" if found.loses_cards else "scored",
        tried=f"{MANY_SHUFFLES:,} shuffles of a new deck",
        groups=(*groups, Group(name=_FAIR, failed=int(bool(found.fault)))),
        findings=(found.fault,) if found.fault else (),
        notes=(found.note,) if found.note else (),
    )


def _counts(student: Student, deck: NewDeck, before: list[Call]) -> list[Value]:
    """What a deck says of its size, before and after it is dealt."""
    said = []
    for op in ("size", "is_empty"):
        calls = [*before, call(op, 0), *[call("deal", 0, DEALT)] * len(deck.faces), call(op, 0)]
        said += student.run(calls).values[len(before) :: len(deck.faces) + 1]
    return said


def _forfeit(student: Student, finding: Finding) -> Verdict:
    standing: Standing = "blocked" if finding in student.project.causes else "forfeit"
    return Verdict(standing=standing, tried=_TRIED, findings=(finding,))


def _before_and_after(
    student: Student, deck: NewDeck, orders: list[list[Face]]
) -> list[tuple[Sequence[Face], Sequence[Face]]]:
    """The order of some decks without and with their shuffle."""
    count = len(deck.faces)
    if deck.reader.deal(student, _SHUFFLING[:1], count)[0] == deck.faces:
        return [(deck.faces, order) for order in orders]
    # New decks differ. Each new process draws the same lots, so its first deck is the same.
    student.restart()
    before, _ = deck.reader.deal(student, _SHUFFLING[:1], count)
    student.restart()
    return [(before, deck.reader.deal(student, _SHUFFLING, count)[0])]


def _mostly_together(before: Sequence[Face], after: Sequence[Face]) -> bool:
    """A fair shuffle keeps about two of the 51 pairs of neighbours, and 30 once in 10**23."""
    kept = set(map(frozenset, pairwise(before))) & set(map(frozenset, pairwise(after)))
    return len(kept) >= 0.6 * len(before)
