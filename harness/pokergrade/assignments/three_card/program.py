"""The check of the three-card program: it gets three cards, prints them with a result, and ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pokergrade.assignments.three_card.asking import ProgramAsker, ResultAsker
from pokergrade.assignments.three_card.dialogue import PROBES, Conversation, find_conversation
from pokergrade.assignments.three_card.reading import UNCLEAR, said_in
from pokergrade.assignments.three_card.results import (
    ResultAnswers,
    through_classify,
    through_program,
)
from pokergrade.checks.exam import Exam, judge, stopped
from pokergrade.checks.programs import failed_run, lines_of, screen_of
from pokergrade.checks.wording import ranks_named, vocabulary
from pokergrade.poker.cards import FULL_DECK, Hand, codes, parse_hand, show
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
    runs = _ProbeRuns(exam, conversation, asker, _meanings(exam, asker))
    if not any(said.names_something for said in conversation.trial.said):
        return runs.without_results()
    trials = {
        "prints the three cards that it gets": lambda _: [
            *runs.other_cards(),
            *runs.hidden_cards(),
        ][:1],
        "prints their result": lambda _: runs.other_results(),
        "ends, or asks what to do next": lambda _: runs.failures(),
    }
    return judge(exam, "hands of every result, and many cards in each place", trials)


def _meanings(exam: Exam, asker: ResultAsker, earlier: ResultAnswers | None = None) -> list[int]:
    """The result that it gives for each probe hand."""
    probes = Batch.of(exam.rubric.oracle, PROBES)
    numbers = asker.ask(probes, 1, must_finish=True)
    assert numbers is not None
    answered = [*(earlier.tiers.batches if earlier else ()), (probes, numbers)]
    return list(asker.index.meanings(answered)[numbers].tolist())


@dataclass(frozen=True)
class _ProbeRuns:
    """A program's runs on the probe hands, and the result that it printed for each."""

    exam: Exam
    conversation: Conversation
    asker: ProgramAsker
    printed: Sequence[int]

    def without_results(self) -> Verdict:
        hand, run = self._probes()[0]
        if all(each.failure for _, each in self._probes()):
            return stopped("forfeit", self._failure(hand, run))
        if UNCLEAR in self.printed:
            message = (
                "The grader does not know this program's names for the results, so a person "
                "should read them."
            )
            return stopped("manual", self._finding(message, hand, run, Kind.UNCLEAR))
        message = "The program prints no result that depends on the hand."
        return stopped("forfeit", self._finding(message, hand, run))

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

    def hidden_cards(self) -> Iterator[Finding]:
        """However they are written or drawn, two different hands must not look the same."""
        free = [card for card in FULL_DECK if card not in _OTHER_CARDS]
        for place in range(3):
            cards = dict.fromkeys(free[place::3] + free[:4])
            hands = [(*_OTHER_CARDS[:place], card, *_OTHER_CARDS[place:]) for card in cards]
            runs = self.conversation.program.run(
                [self.conversation.trial.dialogue.case(hand) for hand in hands]
            )
            seen: dict[tuple[str, ...], int] = {}
            for card, hand, run in zip(cards, hands, runs, strict=True):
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
        answers = self.exam.once(through_classify)
        returned = _meanings(self.exam, answers.asker, answers) if answers else ()
        for (hand, run), found, printed in zip(
            self._probes(), returned, self.printed, strict=False
        ):
            right = self.exam.rubric.oracle.category_of(hand)
            if found == right != printed != UNCLEAR and not run.failure:
                message = (
                    "`classify()` names this hand rightly, but the program prints something else."
                )
                yield self._finding(message, hand, run)
                return

    def failures(self) -> list[Finding]:
        """A crash that has already cost a result its points is not charged again."""
        if answers := self.exam.once(through_classify):
            failed = ((hand, run) for hand, run in self._probes() if run.failure)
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
