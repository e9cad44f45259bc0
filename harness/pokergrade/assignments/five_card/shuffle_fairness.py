"""The part of the shuffle's check that takes many shuffles."""

from dataclasses import dataclass

import numpy as np

from pokergrade.assignments.five_card.dealing import NewDeck
from pokergrade.checks.failures import written_at
from pokergrade.poker.fairness import Bias, bias_of
from pokergrade.result import Finding
from pokergrade.runner.shuffles import shuffles
from pokergrade.runner.student import Student

MANY_SHUFFLES = 1500
_SHADES = (0.25, 0.6, 0.8, 0.92, 1.08, 1.2, 1.4, 2)
"""The ratios at which a heat map's digits step from 0 to 8."""


@dataclass(frozen=True)
class Fairness:
    """What many shuffles showed."""

    fault: Finding | None = None
    note: Finding | None = None
    loses_cards: bool = False


def fairness(student: Student, deck: NewDeck) -> Fairness | None:
    """None when the shuffle is too slow to tell."""
    name, here = f"`{student.project.name('shuffle')}`", written_at(student, "shuffle")
    size = len(deck.faces)
    found = shuffles(student, MANY_SHUFFLES, size, by_text=deck.reader.ops == ("text",))
    if found is None:
        return None
    if lossy := np.count_nonzero((np.sort(found.orders, axis=1) != np.arange(size)).any(axis=1)):
        message = f"{name} sometimes loses a card."
        return Fairness(
            Finding(message=message, failed=int(lossy), tried=MANY_SHUFFLES, frames=here),
            loses_cards=True,
        )
    # Seeds taken from the clock may repeat. That is told in the note, and is not counted as bias.
    distinct = np.unique(found.orders, axis=0)
    note = None
    if from_clock := found.clock_readings >= MANY_SHUFFLES:
        message = (
            "Each shuffle reads the clock, most likely for a seed. Two shuffles in the same moment "
            "may then come out alike. Seed once, when the program starts."
        )
        if found.clock_readings >= 10 * MANY_SHUFFLES:
            message = (
                "The clock is read over and over in each shuffle. If that is for a seed, a real "
                "clock gives every swap the same number, and the cards are hardly mixed. "
                "Seed once, "
                "when the program starts."
            )
        note = Finding(message=message, frames=here)
    if bias := bias_of(distinct):
        return Fairness(_finding(name, bias).model_copy(update={"frames": here}), note)
    if 2 * len(distinct) < MANY_SHUFFLES and not from_clock:
        message = (
            f"{name} gave only {len(distinct):,} different orders in {MANY_SHUFFLES:,} shuffles."
        )
        return Fairness(Finding(message=message, frames=here))
    return Fairness(None, note)


def _finding(name: str, bias: Bias) -> Finding:
    if bias.neighbours_only:
        return Finding(
            message=f"{name} is not fair: it parts some pairs of cards less often than others."
        )
    unmixed = np.trace(bias.ratios) > 1.3 * len(bias.ratios) and not bias.cause
    why = " Cards stay near their old places too often, as after too few swaps." if unmixed else ""
    if not (bias.cause or unmixed):
        why = " Check where your loop and your random range start and stop."
    return Finding(
        message=f"{name} is not fair: in {MANY_SHUFFLES:,} shuffles, cards went to some places "
        "far more "
        f"often than to others.{why}",
        heat=tuple("".join(map(str, row)) for row in np.digitize(bias.ratios, _SHADES).tolist()),
        diagnosis=bias.cause,
    )
