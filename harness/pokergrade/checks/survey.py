"""Takes a submission through the tiers of hands, for the categories of either assignment."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pokergrade.checks.exam import Exam
from pokergrade.poker.cases import Batch, exhaustive_tier, first_tier, sweep, sweep_of_programs
from pokergrade.poker.oracle import Numbers
from pokergrade.rubric import Criterion
from pokergrade.rubric.options import CategoryOptions

Answered = tuple[Batch, Numbers]
"""Some hands, and a row of answers for each."""
Asking = Generator[tuple[Batch, Numbers | None], None, None]
"""Each batch of a later tier with its answers, or with None if they came too slowly."""
AskAll = Callable[[Iterable[Batch], float], Asking]
"""Asks about some batches, given the seconds that a hand may take."""
_SLOWEST_FIRST_TIER = 1 / 8
"""The share of the limit on one call that the average hand of the first tier may take."""


class Asker(Protocol):
    """Asks one assignment's questions."""

    by_program: bool

    def ask(self, batch: Batch, seconds_a_hand: float, *, must_finish: bool) -> Numbers | None:
        """The answers. If they come too slowly, None, or those left without the slowest."""

    def hopeless(self, first: Answered) -> bool:
        """Whether more hands could tell nothing."""


@dataclass
class Survey:
    """Every answer that counts."""

    answered: list[Answered]
    own: dict[str, Answered]
    """The hands that the rubric adds for one criterion, by its id."""
    tried: str = ""
    cut_short: bool = False

    def of(self, criterion: Criterion) -> list[Answered]:
        """What a criterion is scored on, with the named hands first."""
        return [*([self.own[criterion.id]] if criterion.id in self.own else []), *self.answered]


def survey(exam: Exam, asker: Asker, exhaustively: AskAll | None = None) -> Survey:
    """The first tier must finish. Each later one counts whole or not at all.

    `exhaustively` is a quicker way through the exhaustive tier than one batch after another.
    """
    limits = exam.rubric.limits

    def finish(batch: Batch) -> Answered:
        answers = asker.ask(batch, limits.call_seconds * _SLOWEST_FIRST_TIER, must_finish=True)
        assert answers is not None
        return batch, answers

    first = finish(first_tier(tuple(hand.cards for hand in exam.rubric.hands), exam.seed))
    own = {
        each.id: finish(Batch.of(np.array([hand.cards for hand in each.options.hands], np.uint8)))
        for each in exam.criteria
        if isinstance(each.options, CategoryOptions) and each.options.hands
    }
    found = Survey([first], own, f"{len(first[0].hands)} chosen hands")
    for asking, tried in [] if asker.hopeless(first) else _later_tiers(exam, asker, exhaustively):
        answered = []
        with closing(asking):
            for batch, answers in asking:
                if answers is None:
                    found.cut_short = True
                    return found
                answered.append((batch, answers))
        found.answered += answered
        found.tried = tried.format(sum(len(batch.hands) for batch, _ in found.answered))
    return found


def _later_tiers(exam: Exam, asker: Asker, exhaustively: AskAll | None) -> list[tuple[Asking, str]]:
    size, seconds = exam.rubric.assignment.hand_size, exam.rubric.limits.hand_milliseconds / 1000

    def in_turn(batches: Iterable[Batch], seconds_a_hand: float) -> Asking:
        return ((each, asker.ask(each, seconds_a_hand, must_finish=False)) for each in batches)

    kinds = "all 7,462 kinds of hand" if size == 5 else "every order of ranks and pattern of suits"
    second, tried = (
        (sweep_of_programs(exam.seed), "{:,} runs of the program, with every set of ranks")
        if asker.by_program
        else (sweep(size, exam.seed), f"{{:,}} hands, among them {kinds}")
    )
    tiers = [(in_turn([second], seconds), tried)]
    if exam.exhaustive:
        every = "all 2,598,960 hands" if size == 5 else "all 140,608 ordered triples"
        tiers.append(((exhaustively or in_turn)(exhaustive_tier(size, exam.seed), seconds), every))
    return tiers
