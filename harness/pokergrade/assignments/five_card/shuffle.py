"""The check of `shuffle`."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pokergrade.assignments.five_card.dealing import (
    NO_WAY_TO_READ,
    Face,
    NewDeck,
    new_deck,
    ways_to_read,
)
from pokergrade.assignments.five_card.deck import failed_deal
from pokergrade.assignments.five_card.unwritten import placeholder, unwritten
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.failures import finding_of, subject_for, written_at
from pokergrade.poker.cards import codes
from pokergrade.poker.fairness import Bias, bias_of
from pokergrade.poker.oracle import Numbers
from pokergrade.result import Finding, Group, Kind, Sentence, Standing, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import Shuffles, shuffles
from pokergrade.runner.calls import DEALT, Call, call
from pokergrade.runner.replies import Value
from pokergrade.runner.student import CallFailed, Student

SHUFFLES = 12
MANY_SHUFFLES = 1500
_FEW_SHUFFLES = 40
_READINGS_IN_A_LOOP = 10
"""A shuffle that reads the clock this often does so inside its loop."""
_FEWEST_CARDS = 24
_TRIED = f"{SHUFFLES} shuffles of a new deck"
_FAIR = "makes every order equally likely"
_SHUFFLING = [call("deck", 0), call("shuffle", 0)]
_REPEATS = Sentence(
    "gave the same order in all {count} shuffles. It must depend on chance.", count=SHUFFLES
)
_CLINGS = "leaves most cards beside their old neighbours, as a cut or a few swaps do."
_SHADES = (0.25, 0.6, 0.8, 0.92, 1.08, 1.2, 1.4, 2)
"""The ratios at which a heat map's digits step from 0 to 8."""


def check_shuffle(exam: Exam, criterion: Criterion) -> Verdict:
    """A shuffle keeps the cards, and mixes them differently each time."""
    return exam.once(shuffle_verdict)


def shuffle_verdict(exam: Exam) -> Verdict:
    """The check's work, which the check of the program shares."""
    if not ways_to_read(exam):
        return stopped("manual", NO_WAY_TO_READ)
    student, deck = exam.student, exam.once(new_deck)
    if len(set(deck.faces)) < _FEWEST_CARDS:
        message = "The shuffle cannot be judged until a new deck deals its cards."
        cause = unwritten(exam, "deal") or failed_deal(student, deck)
        return stopped("blocked", cause or Finding(message=message))
    orders = []
    for _ in range(SHUFFLES):
        faces, run = deck.reader.deal(student, _SHUFFLING, len(deck.faces))
        if run.failure and len(run.calls) <= len(_SHUFFLING):
            return _forfeit(student, finding_of(student, run))
        if lost := Counter(deck.faces) - Counter(faces):
            cards = sorted(deck.reader.cards[face] for face in lost if face in deck.reader.cards)
            idea = "shuffle_loses_cards" if len(set(faces)) < len(faces) else None
            finding = _fault(
                student, "loses cards. After one shuffle, these were no longer in the deck."
            )
            evidence = {"cards": codes(cards), "diagnosis": idea}
            return _forfeit(student, finding.model_copy(update=evidence))
        orders.append(faces)
    try:
        miscounted = _counts(exam, deck, _SHUFFLING) != _counts(exam, deck, _SHUFFLING[:1])
    except CallFailed as failed:
        return _forfeit(student, finding_of(student, failed.run))
    if miscounted:
        miscounts = "changes the number of cards that the deck holds or counts."
        return _forfeit(student, _fault(student, miscounts))
    pairs = _before_and_after(student, deck, orders)
    if all(before == after for before, after in pairs):
        unmoved = _fault(student, "leaves the deck in the order that it was in.")
        return _forfeit(student, placeholder(exam, "shuffle") or unmoved)
    repeats = all(order == orders[0] for order in orders)
    clings = all(_mostly_together(*pair) for pair in pairs)
    groups = (
        Group(name="keeps the cards"),
        Group(name="changes the order"),
        Group(name="gives a different order each time", failed=int(repeats)),
        Group(name="parts neighbouring cards", failed=int(clings)),
    )
    faults = [_REPEATS] * repeats + [_CLINGS] * clings
    if findings := tuple(_fault(student, fault) for fault in faults):
        unfair = Group(name=_FAIR, failed=1)
        return Verdict(tried=_TRIED, groups=(*groups, unfair), findings=findings)
    if len(set(deck.faces)) < len(deck.faces):
        return Verdict(tried=_TRIED, groups=groups)
    return _with_fairness(student, deck, groups)


def _fault(student: Student, does: Sentence | str) -> Finding:
    """A finding that says what `shuffle` does."""
    message = Sentence("{name} {does}", name=subject_for(student, "shuffle"), does=does)
    return Finding(message=message, method="shuffle", frames=written_at(student, "shuffle"))


def _counts(exam: Exam, deck: NewDeck, before: list[Call]) -> list[Value]:
    """What a deck says of its size, before and after it is dealt."""
    said = []
    for op in filter(exam.asks_for, ("size", "is_empty")):
        calls = [*before, call(op, 0), *[call("deal", 0, DEALT)] * len(deck.faces), call(op, 0)]
        run = exam.student.run(calls)
        if run.failure and run.calls[-1].op == "shuffle":
            raise CallFailed(run)
        said += run.values[len(before) :: len(deck.faces) + 1]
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


def _with_fairness(student: Student, deck: NewDeck, groups: tuple[Group, ...]) -> Verdict:
    """The part of the check that takes many shuffles."""
    size, by = len(deck.faces), deck.reader.ops[0]
    try:
        found = shuffles(student, MANY_SHUFFLES, size, by=by)
        # Seeding for every swap is slow, and a few shuffles are enough to show it.
        sample = found or shuffles(student, _FEW_SHUFFLES, size, by=by)
    except CallFailed as failed:
        return _forfeit(student, finding_of(student, failed.run, about="one of many shuffles"))
    lossy = 0
    if sample:
        lossy = int((np.sort(sample.orders, axis=1) != np.arange(size)).any(axis=1).sum())
        if not lossy and _seeds_each_swap_alike(sample):
            reseeds = _fault(
                student,
                "seeds from the clock inside its loop. The clock barely moves during one shuffle, "
                "so every swap starts from the same random number.",
            )
            return Verdict(
                tried=f"{len(sample.orders):,} shuffles of a new deck",
                groups=(*groups, Group(name=_FAIR, failed=1)),
                promise_broken=True,
                findings=(reseeds.model_copy(update={"diagnosis": "shuffle_seeds_in_loop"}),),
            )
    if found is None:
        return Verdict(tried=_TRIED, groups=groups, cut_short=True)
    from_clock = not lossy and found.clock_readings >= MANY_SHUFFLES
    fault = (
        _loses_cards(student, lossy) if lossy else _unfairness(student, found.orders, from_clock)
    )
    return Verdict(
        standing="forfeit" if lossy else "scored",
        tried=f"{MANY_SHUFFLES:,} shuffles of a new deck",
        groups=(*groups, Group(name=_FAIR, failed=int(bool(fault)))),
        findings=(fault,) if fault else (),
        notes=(_note_on_clock(student, found),) if from_clock else (),
    )


def _reads_clock_in_loop(found: Shuffles) -> bool:
    return found.clock_readings >= _READINGS_IN_A_LOOP * len(found.orders)


def _seeds_each_swap_alike(found: Shuffles) -> bool:
    """A fine clock gives each swap a new seed, and then the cards do mix."""
    if not _reads_clock_in_loop(found):
        return False
    bias = bias_of(found.orders)
    # This bias needs a new number for each swap, so the seeds are not its cause.
    return bias is not None and bias.cause != "shuffle_any_position"


def _loses_cards(student: Student, times: int) -> Finding:
    counts = {"failed": times, "tried": MANY_SHUFFLES}
    return _fault(student, "sometimes loses a card.").model_copy(update=counts)


def _unfairness(student: Student, orders: Numbers, from_clock: bool) -> Finding | None:
    # Seeds taken from the clock may repeat. That is told in a note, and is not counted as bias.
    distinct = np.unique(orders, axis=0)
    if bias := bias_of(distinct):
        return _biased(student, bias)
    if 2 * len(distinct) < MANY_SHUFFLES and not from_clock:
        few = "gave only {orders:,} different orders in {count:,} shuffles."
        return _fault(student, Sentence(few, orders=len(distinct), count=MANY_SHUFFLES))
    return None


def _biased(student: Student, bias: Bias) -> Finding:
    if bias.neighbours_only:
        return _fault(student, "is not fair: it parts some pairs of cards less often than others.")
    uneven = Sentence(
        "is not fair: in {count:,} shuffles, cards went to some places far more often than to "
        "others.",
        count=MANY_SHUFFLES,
    )
    if bias.cause:
        why = ""
    elif np.trace(bias.ratios) > 1.3 * len(bias.ratios):
        why = "Cards stay near their old places too often, as after too few swaps."
    else:
        why = "Check where your loop and your random range start and stop."
    heat = tuple("".join(map(str, row)) for row in np.digitize(bias.ratios, _SHADES).tolist())
    return _fault(student, joined(uneven, why)).model_copy(
        update={"heat": heat, "diagnosis": bias.cause}
    )


def _note_on_clock(student: Student, found: Shuffles) -> Finding:
    if _reads_clock_in_loop(found):
        message = (
            "The clock is read over and over in each shuffle. If that is for a seed, a coarser "
            "clock would give every swap the same number. Seed once, when the program starts."
        )
    else:
        message = (
            "Each shuffle reads the clock, most likely for a seed. Two shuffles in the same moment "
            "may then come out alike. Seed once, when the program starts."
        )
    here = written_at(student, "shuffle")
    return Finding(message=message, kind=Kind.ADVICE, method="shuffle", frames=here)
