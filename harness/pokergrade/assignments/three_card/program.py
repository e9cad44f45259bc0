"""The check of the three-card program: it gets three cards, prints them with a result, and ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pokergrade.assignments.three_card.asking import AnswerIndex, ProgramAsker
from pokergrade.assignments.three_card.conversation import (
    Conversation,
    find_conversation,
    find_drawing,
)
from pokergrade.assignments.three_card.dialogue import PROBES
from pokergrade.assignments.three_card.drawing import Launches, wrong_range
from pokergrade.assignments.three_card.reading import UNCLEAR, Meaning, said_in
from pokergrade.assignments.three_card.results import (
    ResultAnswers,
    through_classify,
    through_program,
)
from pokergrade.assignments.three_card.written import program_unwritten
from pokergrade.checks.exam import Exam, stopped, verdict_of
from pokergrade.checks.hands import AnsweredBatch
from pokergrade.checks.programs import failed_run, lines_of, screen_of
from pokergrade.checks.wording import cards_named, ranks_named, vocabulary
from pokergrade.poker.cards import FULL_DECK, Hand, codes, parse_hand, show, suit_of
from pokergrade.poker.naming import as_accepted
from pokergrade.poker.oracle import Numbers
from pokergrade.poker.three_card import ThreeCard
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Kind, Sentence, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.program import Transcript

_OTHER_CARDS = parse_hand("4D 9S")
_FACE_CARD = re.compile(r"\b(king|queen|jack|[KQJ][CDHS♣♦♥♠])", re.I)


def check_naming_program(exam: Exam, criterion: Criterion) -> Verdict:
    """Whether each result is right is for the other criteria to say."""
    conversation = exam.once(find_conversation)
    if isinstance(conversation, Verdict):
        return conversation
    asker = ProgramAsker(exam, conversation)
    numbers = np.array(list(map(asker.number, PROBES, conversation.trial.transcripts)))
    runs = _ProbeRuns(exam, conversation, asker, _meanings(exam, asker.index, numbers))
    if not any(said.names_something for said in conversation.trial.said):
        return runs.without_results()
    found = {
        "prints the three cards that it gets": [*runs.other_cards(), *runs.hidden_cards()][:1],
        "prints their result": list(runs.other_results()),
        "ends, or asks what to do next": runs.failures(),
    }
    if drawing := find_drawing(exam, conversation):
        launches = Launches(exam, drawing)
        if repeated := launches.repeated_card():
            return stopped("forfeit", repeated)  # Nobody who runs it is ever dealt a hand.
        # These add a group only when they fail, as a program need not draw at all.
        faults = {
            "draws from the 52 cards": wrong_range(exam, drawing),
            "deals another hand at each launch": launches.repeated_hand(),
        }
        found |= {name: [finding] for name, finding in faults.items() if finding}
    verdict = verdict_of(found, "hands of every result, and many cards in each place")
    return verdict.model_copy(
        update={"printed": screen_of(exam, conversation.trial.transcripts[0])}
    )


def _meanings(
    exam: Exam, index: AnswerIndex, numbers: Numbers, earlier: Sequence[AnsweredBatch] = ()
) -> list[Meaning]:
    """What the answer to each probe hand means."""
    probes = Batch.of(exam.rubric.oracle, PROBES)
    results, among_others = index.meanings([*earlier, (probes, numbers)])
    given = as_accepted(exam.rubric.oracle, probes, results[numbers])
    return list(map(Meaning, given.tolist(), among_others[numbers].tolist()))


def _other_suits(hand: Hand, printed: Sequence[int]) -> bool:
    """Whether these very ranks are printed, but in more or fewer suits than the hand has."""
    same_ranks = sorted(card % 13 for card in hand) == sorted(card % 13 for card in printed)
    return same_ranks and len(set(map(suit_of, hand))) != len(set(map(suit_of, printed)))


@dataclass(frozen=True)
class _ProbeRuns:
    """A program's runs on the probe hands, and the result that it printed for each."""

    exam: Exam
    conversation: Conversation
    asker: ProgramAsker
    printed: Sequence[Meaning]

    def without_results(self) -> Verdict:
        hand, run = self._probes()[0]
        if all(each.failure for _, each in self._probes()):
            return stopped("forfeit", self._failure(hand, run))
        if Meaning(UNCLEAR) in self.printed:
            message = (
                "The grader does not know this program's names for the results, so a person "
                "should read them."
            )
            return stopped("manual", self._finding(message, hand, run, Kind.UNCLEAR))
        message = "The program prints no result for any legal hand that was tried."
        kind = Kind.NOT_DONE if program_unwritten(self.exam) else Kind.WRONG
        return stopped("forfeit", self._finding(message, hand, run, kind))

    def other_cards(self) -> Iterator[Finding]:
        """Suits may come in any order, and ranks count from 0, but a name must be the right one."""
        replies = ["\n".join(self.asker.reply(run)) for _, run in self._probes()]
        wrong = [
            (hand, run)
            for (hand, run), ranks in zip(self._probes(), map(ranks_named, replies), strict=True)
            if len(ranks) == len(hand) and set(ranks) != {card % 13 for card in hand}
        ]
        if 2 * len(wrong) > len(PROBES) and _FACE_CARD.search("\n".join(replies)):
            yield self._finding(
                "The program prints other cards than those it was given.", *wrong[0]
            )
        named = zip(self._probes(), map(cards_named, replies), strict=True)
        regrouped = [(hand, run) for (hand, run), cards in named if _other_suits(hand, cards)]
        if len(regrouped) > 1:
            message = (
                "The program prints the wrong suits. Cards share a suit when their numbers, "
                "divided by 13, have the same quotient."
            )
            yield self._finding(message, *regrouped[0])

    def hidden_cards(self) -> Iterator[Finding]:
        """However they are written or drawn, two different hands must not look the same."""
        free = [card for card in FULL_DECK if card not in _OTHER_CARDS]
        for place in range(3):
            cards = dict.fromkeys(free[place::3] + free[:4])
            hands = [(*_OTHER_CARDS[:place], card, *_OTHER_CARDS[place:]) for card in cards]
            seen: dict[tuple[str, ...], int] = {}
            for hand, run in (self.asker.runs(hands) or {}).items():
                card = hand[place]
                other = seen.setdefault(tuple(lines_of(run.pieces)), card)
                said = said_in(self.asker.reply(run), vocabulary(self.exam.rubric))
                if other != card and not (
                    run.failure or said.result == ThreeCard.ILLEGAL_INPUT or said.either_way
                ):
                    message = Sentence(
                        "The program does not print the whole hand. Its output stays the same "
                        "when card {place} is {other} in place of {card}.",
                        place=place + 1,
                        other=show([other]),
                        card=show([card]),
                    )
                    yield self._finding(message, hand, run)
                    return

    def other_results(self) -> Iterator[Finding]:
        """Where `classify` was judged in its place, the program must pass on what that finds."""
        if not (answers := self.exam.once(through_classify)):
            return
        numbers = answers.asker.ask(Batch.of(self.exam.rubric.oracle, PROBES), 1, must_finish=True)
        assert numbers is not None
        returned = _meanings(self.exam, answers.asker.index, numbers, answers.tiers.batches)
        for (hand, run), found, printed in zip(self._probes(), returned, self.printed, strict=True):
            right = Meaning(self.exam.rubric.oracle.category_of(hand))
            if found == right != printed and printed.result != UNCLEAR and not run.failure:
                message = Sentence(
                    "`{name}` names this hand rightly, but the program prints something else.",
                    name=self.exam.student.project.name("classify"),
                )
                yield self._finding(message, hand, run)
                return

    def failures(self) -> list[Finding]:
        """A crash that has already cost a result its points is not charged again."""
        if answers := self.exam.once(through_classify):
            result_of, halted = self.exam.rubric.oracle.category_of, answers.asker.halted
            failed = (
                (hand, run)
                for hand, run in self._probes()
                if run.failure and result_of(hand) not in halted
            )
            late = next(
                (each for each in failed if not answers.asker.replay(each[0], "").failure), None
            )
        else:
            swept = self.exam.once(through_program)
            asker = swept.asker if isinstance(swept, ResultAnswers) else None
            late = asker.failed_late if isinstance(asker, ProgramAsker) else None
        return [self._failure(*late)] if late else []

    def _probes(self) -> list[tuple[Hand, Transcript]]:
        return list(zip(PROBES, self.conversation.trial.transcripts, strict=True))

    def _finding(
        self, message: Sentence | str, hand: Hand, run: Transcript, kind: Kind = Kind.WRONG
    ) -> Finding:
        return Finding(
            message=message, kind=kind, cards=codes(hand), output=screen_of(self.exam, run)
        )

    def _failure(self, hand: Hand, run: Transcript) -> Finding:
        case = self.conversation.trial.dialogue.case(hand)
        return failed_run(self.exam, self.conversation.program, case, run, hand)
