"""Judges how a three-card program draws: from which numbers, and what real launches would deal."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pokergrade.assignments.three_card.conversation import WHOLE_DECK, Conversation
from pokergrade.assignments.three_card.dialogue import PROBES, Dialogue
from pokergrade.assignments.three_card.reading import UNCLEAR, Said, said_in
from pokergrade.assignments.three_card.written import reads_an_address
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import common_lines, lines_of, screen_of, without_boilerplate
from pokergrade.checks.wording import shows, vocabulary
from pokergrade.poker.cards import Hand, show
from pokergrade.result import Finding, Kind, Sentence, joined
from pokergrade.runner.program import Transcript

_LAUNCHES = 16
"""Under a quarter of real hands hold two cards of a rank, so this many in a row are no chance."""
_LAUNCHES_WITHOUT_CARDS = 100
"""Most hands are nothing, so launches that show only a result are often alike."""
_FEWEST_OUTPUTS = 5
_ANOTHER_ANSWER = "37"
_PAST_THE_END = (52, 20, 31)


def wrong_range(exam: Exam, drawing: Conversation) -> Finding | None:
    """A card that is never drawn, or a number that is drawn and is no card."""
    deck = drawing.deck
    if deck == WHOLE_DECK:
        return None
    output = None
    if _PAST_THE_END[0] in deck:
        [run] = drawing.program.run([drawing.trial.dialogue.case(_PAST_THE_END)])
        output, text = screen_of(exam, run), "\n".join(lines_of(run.pieces))
        if shows([0], text) and not shows(_PAST_THE_END, text) and len(deck) == len(WHOLE_DECK):
            return None  # It takes 52 for the first card.
    message = joined(
        Sentence("The program draws numbers from {low} to {high}.", low=deck[0], high=deck[-1]),
        *(
            Sentence("It can never deal {card}, which is number {n}.", card=show([n]), n=n)
            for n in WHOLE_DECK
            if n not in deck
        ),
        *(Sentence("It can deal {n}, which is no card.", n=n) for n in deck if n not in WHOLE_DECK),
    )
    return Finding(message=message, diagnosis="draws_wrong_range", output=output)


@dataclass(frozen=True)
class Launches:
    """Runs with a real clock and no chosen cards, as a person would make them."""

    exam: Exam
    drawing: Conversation

    def repeated_card(self) -> Finding | None:
        """Whether every launch gets the answer that one card three times gets."""
        trial = self.drawing.trial
        if not self._first:
            return None
        thrice = self._gist(self._thrice(PROBES[0][0]))
        usual = [_gist(each) for each in trial.said]
        if thrice in (*usual[-2:], (None, None)) or usual.count(thrice) > 4:
            return None
        if self._gist(self._first) != thrice or not all(
            lines and self._gist(lines) == thrice for lines in self._later(_LAUNCHES)
        ):
            return None
        # The one hand of a program that is never seeded may hold a duplicate by chance.
        if self.repeated_hand() and not (
            self._shows_cards and self._first in map(self._thrice, self.drawing.deck)
        ):
            return None
        message = "Each time the program is launched, it deals one card more than once."
        return self._finding(message, "seeded_for_each_card")

    def repeated_hand(self) -> Finding | None:
        """Whether every launch deals the same, whenever it is made and whatever is typed."""
        trial, first = self.drawing.trial, self._first
        if not first or len(set(trial.outputs)) < _FEWEST_OUTPUTS:
            return None
        count = _LAUNCHES if self._shows_cards else _LAUNCHES_WITHOUT_CARDS
        if any(lines != first for lines in self._later(count)):
            return None
        # The program may ask its user for a seed.
        before = trial.dialogue.before
        for at in range(len(before)):
            typed = (*before[:at], _ANOTHER_ANSWER, *before[at + 1 :])
            if self._dealt(replace(trial.dialogue, before=typed), 0) not in (None, first):
                return None
        if reads_an_address(self.exam):
            message = (
                "The program deals the same hand at every launch here. It may take its seed from "
                "an address or a hash, which the grader holds fixed."
            )
            return self._finding(message, None).model_copy(update={"kind": Kind.ENVIRONMENT})
        return self._finding(
            "The program deals the same hand at every launch.", "same_every_launch"
        )

    @property
    def _shows_cards(self) -> bool:
        return len(set(self.drawing.trial.outputs)) > len(PROBES) // 2 + 2

    @cached_property
    def _first(self) -> list[str] | None:
        return self._dealt(self.drawing.trial.dialogue, 0)

    def _later(self, count: int) -> Iterator[list[str] | None]:
        return (self._dealt(self.drawing.trial.dialogue, launch) for launch in range(1, count))

    def _thrice(self, card: int) -> list[str]:
        """What it prints about one card three times."""
        [run] = self.drawing.program.run([self.drawing.trial.dialogue.case((card,) * 3)])
        return without_boilerplate(self._banners, lines_of(run.pieces))

    def _dealt(self, dialogue: Dialogue, launch: int) -> list[str] | None:
        """What a launch prints about its hand, or None if it draws none or fails.

        What runs with chosen cards print at the same moment, such as the date, is left out.
        """
        run = self._run(dialogue, launch)
        if run.failure or not run.count("more"):
            return None
        one, other = (lines_of(self._run(dialogue, launch, each).pieces) for each in self._controls)
        # Under a real clock, the cards of a C++ distribution cannot be chosen.
        shared = self._banners if one == other else common_lines([one, other])
        return without_boilerplate(shared, lines_of(run.pieces))

    @cached_property
    def _banners(self) -> Counter[str]:
        runs = self.drawing.trial.transcripts
        return common_lines([lines_of(run.pieces) for run in runs if not run.failure])

    @cached_property
    def _controls(self) -> tuple[Hand, Hand]:
        """Two hands of different results, on which the program runs to its end if any does."""
        runs = zip(PROBES[::-2], self.drawing.trial.transcripts[::-2], strict=True)
        first, second, *_ = sorted(runs, key=lambda each: bool(each[1].failure))
        return first[0], second[0]

    def _run(self, dialogue: Dialogue, launch: int, hand: Hand = ()) -> Transcript:
        case = replace(dialogue.case(hand or PROBES[0], reseed=launch), real_clock=True)
        return self.drawing.program.run([case if hand else replace(case, draws=())])[0]

    def _gist(self, lines: list[str]) -> tuple[int | None, str | None]:
        return _gist(said_in(lines, vocabulary(self.exam.rubric)))

    def _finding(self, message: str, diagnosis: str | None) -> Finding:
        run = self._run(self.drawing.trial.dialogue, 0)
        return Finding(message=message, diagnosis=diagnosis, output=screen_of(self.exam, run))


def _gist(said: Said) -> tuple[int | None, str | None]:
    return min(said.named) if said.result == UNCLEAR else said.result, said.either_way
