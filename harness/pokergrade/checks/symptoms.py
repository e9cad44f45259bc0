"""Tells cheaply whether an edited copy still has some failures, so that many can be tried."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pokergrade.checks.exam import Exam
from pokergrade.poker.oracle import Hands, Mask, Numbers
from pokergrade.poker.tiers import Batch
from pokergrade.result import Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.student import Student

MistakesOf = Callable[[Batch], Mask]
"""For each of some hands and each category in order, whether it is charged with a mistake."""
_MOST_ON_HANDS = 250


@dataclass(frozen=True, kw_only=True)
class Symptom:
    """Failures that are screened for together."""

    criteria: frozenset[str]
    cured_in: Callable[[Student], frozenset[str]]
    """Those that seem to pass in an edited copy. There are none if it breaks something."""
    most: int
    """How many edits can be afforded."""
    ops: Collection[str] | None = None
    """The operations whose code may be at fault. By default any code may be."""
    sound: Collection[str] = ()
    """Operations whose code is not."""
    unmixed: Collection[str] = ()
    """Operations that were seen to keep rank and suit apart."""


def has_passed(verdict: Verdict) -> bool:
    """Whether a check found nothing wrong."""
    return verdict.standing == "scored" and not verdict.findings


def on_check(
    exam: Exam,
    criterion: Criterion,
    check: Callable[[Exam, Criterion], Verdict],
    most: int,
    *,
    ops: Collection[str] | None = None,
    sound: Collection[str] = (),
    unchanged: Iterable[Callable[[Exam], Any]] = (),
) -> Symptom:
    """One criterion, which is screened for by running its whole check."""
    criteria = frozenset([criterion.id])

    def cured_in(student: Student) -> frozenset[str]:
        verdict = check(exam.of_copy(student, unchanged), criterion)
        return criteria if has_passed(verdict) else frozenset()

    return Symptom(criteria=criteria, cured_in=cured_in, most=most, ops=ops, sound=sound)


def on_hands(
    exam: Exam,
    failing: Sequence[Criterion],
    asked: Sequence[tuple[Batch, Mask]],
    mistakes_in: Callable[[Student, Batch], MistakesOf | None],
    *,
    ops: Collection[str] | None,
    sample: int,
) -> Symptom | None:
    """The criteria with hands that were `asked` and got wrong.

    A copy is asked a few of those, then the first tier, then `sample` hands of each category and
    as many of its mistakes. `mistakes_in` is shown the first few, and may turn it down on them.
    """
    known = exam.rubric.assignment.categories
    order = list(exam.rubric.oracle.game.categories)
    visible = {it.id: order.index(known[it.check]) for it in exam.criteria if it.check in known}
    hands: Hands = np.concatenate([batch.hands for batch, _ in asked])
    categories = np.concatenate([batch.category for batch, _ in asked])
    before = np.concatenate([wrong for _, wrong in asked])
    names = [each.id for each in failing if before[:, visible[each.id]].any()]
    if not names:
        return None
    missed = [np.flatnonzero(before[:, visible[name]]) for name in names]
    each_category = [np.flatnonzero(categories == each) for each in np.unique(categories)]
    steps = [
        _spread(missed, 2),
        _spread(each_category, 2),
        np.arange(len(asked[0][0].hands)),
        _spread([*missed, *each_category], sample),
    ]
    batches = [Batch.of(exam.rubric.oracle, hands[rows]) for rows in steps]
    columns = list(visible.values())
    was_right = np.asarray(~before[:, columns].any(axis=1))

    def cured_in(student: Student) -> frozenset[str]:
        cured = names
        if not (mistakes_of := mistakes_in(student, batches[0])):
            return frozenset()
        for rows, batch in zip(steps, batches, strict=True):
            wrong = mistakes_of(batch)
            cured = [name for name in cured if not wrong[:, visible[name]].any()]
            if not cured or wrong[was_right[rows]][:, columns].any():
                return frozenset()
        return frozenset(cured)

    return Symptom(criteria=frozenset(names), cured_in=cured_in, most=_MOST_ON_HANDS, ops=ops)


def _spread(groups: Sequence[Numbers], count: int) -> Numbers:
    """So many of each group's rows, from its first to its last."""
    picked = [rows[np.linspace(0, len(rows) - 1, count).astype(int)] for rows in groups]
    return np.unique(np.concatenate(picked))
