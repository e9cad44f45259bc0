"""The check of the three-card program: it gets three cards, prints them with a result, and ends."""

import re
from collections.abc import Iterator

import numpy as np

from pokergrade.checks.card_text import ranks_named
from pokergrade.checks.exam import Exam
from pokergrade.checks.programs import failed_run, lines_of, screen_of
from pokergrade.checks.three_categories import Answers, through_classify, through_program
from pokergrade.checks.three_dialogue import PROBES
from pokergrade.checks.three_reading import UNCLEAR, said_in
from pokergrade.checks.three_runs import Conversation, ProgramAsker, conversation
from pokergrade.checks.trials import judge
from pokergrade.checks.wording import vocabulary
from pokergrade.poker.cards import FULL_DECK, codes, parse_hand, show
from pokergrade.poker.cases import Batch
from pokergrade.poker.categories import Three
from pokergrade.result import Finding, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.transcript import Transcript

_OTHER_CARDS = parse_hand("4D 9S")


def check_naming_program(exam: Exam, criterion: Criterion) -> Verdict:
    """Whether each result is right is for the other criteria to say."""
    talk = exam.once(conversation)
    if isinstance(talk, Verdict):
        return talk
    runs = talk.trial.transcripts
    if all(run.trouble for run in runs) and not any(
        said.names_something for said in talk.trial.said
    ):
        failure = failed_run(
            exam, talk.program, talk.trial.dialogue.case(PROBES[0]), runs[0], PROBES[0]
        )
        return Verdict(standing="forfeit", findings=(failure,))
    asker = ProgramAsker(exam, talk)
    probes = Batch.of(np.array(PROBES, np.uint8))
    numbers = asker.ask(probes, 0, must_finish=True)
    assert numbers is not None
    meant = asker.book.meanings([(probes, numbers)])[numbers].tolist()
    words = asker.book.said
    if UNCLEAR in meant and not any(words[number].names_something for number in numbers):
        message = (
            "The grader does not know this program's names for the results, so a person should "
            "read them."
        )
        return Verdict(
            standing="manual", findings=(Finding(message=message, output=screen_of(exam, runs[0])),)
        )
    trials = {
        "prints the three cards that it gets": lambda _: _hides_cards(exam, talk),
        "prints their result": lambda _: _hides_result(exam, talk, meant),
        "ends, or asks what to do next": lambda _: _fails_to_end(exam, talk),
    }
    verdict = judge(exam, "hands of every result, and every card in each place", trials)
    nameless = (
        not any(words[number].names_something for number in numbers) and not talk.trial.boilerplate
    )
    silent = nameless and not verdict.groups[0].passed
    return verdict.model_copy(update={"standing": "forfeit"}) if silent else verdict


def _hides_cards(exam: Exam, talk: Conversation) -> Iterator[Finding]:
    """However they are written or drawn, two different hands must not look the same."""
    yield from _wrong_cards(exam, talk)
    free = [card for card in FULL_DECK if card not in _OTHER_CARDS]
    for place in range(3):
        hands = [
            (*_OTHER_CARDS[:place], card, *_OTHER_CARDS[place:])
            for card in free[place::3] + free[:4]
        ]
        hands = list(dict.fromkeys(hands))
        runs = talk.program.run([talk.trial.dialogue.case(hand) for hand in hands])
        seen: dict[tuple[str, ...], int] = {}
        for hand, run in zip(hands, runs, strict=True):
            other = seen.setdefault(tuple(lines_of(run.pieces)), hand[place])
            if other != hand[place] and not run.trouble and not _calls_illegal(exam, talk, run):
                yield Finding(
                    message="The program does not print the whole hand. Its output stays the same "
                    f"when card {place + 1} is {show([other])} in place of {show([hand[place]])}.",
                    cards=codes(hand),
                    output=screen_of(exam, run),
                )
                return


def _wrong_cards(exam: Exam, talk: Conversation) -> Iterator[Finding]:
    """Suits may come in any order, and ranks count from 0, but a name must be the right one."""
    replies = ["\n".join(ProgramAsker(exam, talk).reply(run)) for run in talk.trial.transcripts]
    if not re.search(r"\b(king|queen|jack|[KQJ][CDHS♣♦♥♠])", "\n".join(replies), re.I):
        return
    wrong = [
        (hand, run)
        for hand, run, ranks in zip(
            PROBES, talk.trial.transcripts, map(ranks_named, replies), strict=True
        )
        if len(ranks) == len(hand) and set(ranks) != {card % 13 for card in hand}
    ]
    if 2 * len(wrong) > len(PROBES):
        message = "The program prints other cards than those it was given."
        yield Finding(
            message=message, cards=codes(wrong[0][0]), output=screen_of(exam, wrong[0][1])
        )


def _calls_illegal(exam: Exam, talk: Conversation, run: Transcript) -> bool:
    said = said_in(ProgramAsker(exam, talk).reply(run), vocabulary(exam.rubric))
    return said.result == Three.ILLEGAL_INPUT


def _hides_result(exam: Exam, talk: Conversation, meant: list[int]) -> Iterator[Finding]:
    """Where `classify` was judged in its place, the program must pass on what that finds."""
    trial, words = talk.trial, vocabulary(exam.rubric)
    constant = any(words.claims(line) for line in trial.boilerplate) and len(trial.boilerplate) < 5
    if not (constant or any(said.names_something for said in trial.said)):
        message = "The program prints no result for any hand."
        yield Finding(
            message=message, cards=codes(PROBES[0]), output=screen_of(exam, trial.transcripts[0])
        )
    elif answers := exam.once(through_classify):
        probes = Batch.of(np.array(PROBES, np.uint8))
        returned = answers.asker.ask(probes, 1, must_finish=True)
        assert returned is not None
        own = answers.asker.book.meanings([*answers.survey.answered, (probes, returned)])[returned]
        for hand, right, found, printed, run in zip(
            PROBES, probes.category, own, meant, trial.transcripts, strict=True
        ):
            if found == right != printed != UNCLEAR and not run.trouble and not constant:
                yield Finding(
                    message=(
                        "`classify()` names this hand rightly, but the program prints "
                        "something else."
                    ),
                    cards=codes(hand),
                    expected=Three(right).label,
                    output=screen_of(exam, run),
                )
                return


def _fails_to_end(exam: Exam, talk: Conversation) -> Iterator[Finding]:
    """A crash that has already cost a result its points is not charged again."""
    failed = [
        (hand, run) for hand, run in zip(PROBES, talk.trial.transcripts, strict=True) if run.trouble
    ]
    answers = exam.once(through_classify)
    named = dict(zip(PROBES, talk.trial.said, strict=True))
    for hand, run in failed:
        charged = (
            answers.asker.evidence(hand, "").message if answers else not named[hand].names_something
        )
        if not charged:
            yield failed_run(exam, talk.program, talk.trial.dialogue.case(hand), run, hand)
            return
    swept = None if answers else exam.once(through_program)
    if (
        isinstance(swept, Answers)
        and isinstance(swept.asker, ProgramAsker)
        and swept.asker.failed_late
    ):
        hand, run = swept.asker.failed_late
        yield failed_run(exam, talk.program, talk.trial.dialogue.case(hand), run, hand)
