"""Finds out how a three-card program takes its cards, as a person at the keyboard would."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from pokergrade.assignments.three_card.reading import Said, said_in
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.programs import (
    common_lines,
    failed_run,
    find_programs,
    lines_of,
    no_program,
    screen_of,
    without_boilerplate,
)
from pokergrade.checks.wording import Vocabulary, shows, vocabulary
from pokergrade.poker.cards import Hand, parse_hand
from pokergrade.poker.three_card import ThreeCard
from pokergrade.result import Finding, Kind, Verdict
from pokergrade.runner.program import STOP, Case, Program, Transcript
from pokergrade.runner.project import BuildFailed
from pokergrade.runner.replies import Blocked, Overran, Raised

# Two legal hands of each result. None holds a number that a menu is likely to accept.
PROBES = tuple(
    parse_hand(cards)
    for two in (
        ("7D 7H 7S", "JD JS JH"),
        ("9D 9S 4H", "5S QD QH"),
        ("QS KS AS", "QH KH AH"),
        ("5H 6H 7H", "9D 10D JD"),
        ("2H 6H 10H", "3S 8S JS"),
        ("5D 6S 7H", "8S 9H 10D"),
        ("2D 6S 10H", "4H 9S QD"),
    )
    for cards in two
)
_NAMED = len(PROBES) - 2
"""The probes whose result must be named, which are all but those with nothing."""
_FLAWLESS = (_NAMED, True, True)
_PLAIN = Vocabulary({})
_TYPED = {"lines": "\n", "spaces": " ", "commas": ","}
_DRAWN = ("drawn", "second draw", "rank, suit", "suit, rank")
_USUAL_ANSWERS = ("", "1", "y", "2", "n", "Ada")
_OFFERED = re.compile(
    r"""[(\['"<]\s*(\w{1,8})\s*[)\]'">]|(?:^|\s)(\w)\s?[).:=-]|(\w+)/(\w+)""", re.M
)
_NOT_OUR_TYPING = ("NameError", "UnboundLocalError", "AttributeError", "TypeError")
_DEEPEST_MENU = 3
_MOST_MENUS = 25


@dataclass(frozen=True)
class Dialogue:
    """One way to give a program its cards."""

    before: tuple[str, ...]
    """What is typed first."""
    manner: str
    after: tuple[str, ...] = ()
    more_draws: bool = False
    """Whether it may go on drawing random numbers after the cards."""

    def case(self, hand: Hand, reseed: int = 0) -> Case:
        """The run that gives it this hand."""
        typed = (
            _TYPED[self.manner].join(map(str, hand)).split("\n") if self.manner in _TYPED else []
        )
        draws = {
            "drawn": hand,
            "second draw": (0, *hand),
            "rank, suit": tuple(n for card in hand for n in (card % 13, card // 13)),
            "suit, rank": tuple(n for card in hand for n in (card // 13, card % 13)),
        }.get(self.manner, ())
        last = () if self.more_draws else (STOP,)
        return Case((*self.before, *typed, *self.after), (*draws, *last), reseed=reseed)

    def reply(self, transcript: Transcript, words: Vocabulary) -> list[str]:
        """The lines printed from the first card on."""
        kind, skip = ("typed", len(self.before)) if self.manner in _TYPED else ("draw", 0)
        starts = [at for at, piece in enumerate(transcript.pieces) if piece.kind == kind]
        pieces = transcript.pieces[starts[skip] :] if len(starts) > skip else ()
        first = lines_of(takewhile(lambda piece: piece.kind != "more", pieces))
        # Having called the cards illegal, a program may draw others and name those.
        return (
            first if said_in(first, words).result == ThreeCard.ILLEGAL_INPUT else lines_of(pieces)
        )


@dataclass(frozen=True)
class DialogueTrial:
    """How a dialogue went on the probe hands."""

    dialogue: Dialogue
    transcripts: Sequence[Transcript]
    boilerplate: Counter[str]
    said: Sequence[Said]
    agreed: int
    """How many results it named rightly."""

    @property
    def shows_cards(self) -> bool:
        """Whether our cards can be recognised in most runs."""
        printed = ("\n".join(lines_of(run.pieces)) for run in self.transcripts)
        return 2 * sum(map(shows, PROBES, printed)) > len(PROBES)

    @property
    def misdrawn(self) -> bool:
        """Whether it makes other cards of our numbers, as when it draws from 1 to 52."""
        if self.dialogue.manner not in ("drawn", "second draw"):
            return False
        bounds = [piece.text for piece in self.transcripts[0].pieces if piece.kind == "draw"]
        printed = ["\n".join(lines_of(run.pieces)) for run in self.transcripts]
        one_more = [[card + 1 for card in hand] for hand in PROBES]
        shifted = 2 * sum(map(shows, one_more, printed)) > len(PROBES)
        unlike = len(set(printed)) > 1 and (shifted or 4 * self.agreed < 3 * _NAMED)
        return bounds[:1] in (["51"], ["53"]) or (unlike and not self.shows_cards)

    @property
    def took_cards(self) -> bool:
        """Whether the program surely worked on our cards, so its answers can be judged."""
        first, runs = self.transcripts[0], self.transcripts
        if self.misdrawn:
            return False
        if 3 * self.agreed >= _NAMED:
            return True
        if self.dialogue.after and not self.agreed:
            return False  # Our blind answer to a later prompt may have called the round off.
        if any(
            isinstance(run.failure, Raised) and run.failure.kind == "ValueError" for run in runs
        ):
            return False  # It could not read what we typed.
        if self.dialogue.more_draws or any(run.count("more") or run.count("wants") for run in runs):
            return self.agreed > 0 and self.shows_cards
        case = self.dialogue.case(PROBES[0])
        all_taken = (
            first.count("typed") == len(case.lines) and first.count("draw") == len(case.draws) - 1
        )
        refused = any("illegal_input" in _PLAIN.claims(line) for line in self.boilerplate)
        varies = len({tuple(lines_of(run.pieces)) for run in runs}) > 1
        varies |= isinstance(first.failure, Raised) and first.failure.kind in _NOT_OUR_TYPING
        return (
            all_taken
            and not (refused and not self.agreed)
            and (varies or self.dialogue.manner in ("lines", "drawn"))
        )

    @property
    def merit(self) -> tuple[int, ...]:
        """Higher for a better dialogue."""
        sound = sum(not run.failure for run in self.transcripts)
        varied = len({tuple(lines_of(run.pieces)) for run in self.transcripts})
        return self.took_cards, self.shows_cards, self.agreed, varied, sound


@dataclass(frozen=True)
class Conversation:
    """A program that takes our cards."""

    program: Program
    trial: DialogueTrial


def find_conversation(exam: Exam) -> Conversation | Verdict:
    """How to talk to the program, or the verdict on all that needs it when there is no way."""
    if not (paths := find_programs(exam)):
        return stopped("forfeit", no_program(exam))
    found = []
    for path in paths:
        found.append(_conversation_with(exam, path))
        if _merit(found[-1]) == _FLAWLESS:
            break
    return max(found, key=_merit)


def _merit(conversation: Conversation | Verdict) -> tuple[int, bool, bool]:
    if isinstance(conversation, Verdict):
        return -1, False, False
    runs = conversation.trial.transcripts
    return (
        conversation.trial.agreed,
        conversation.trial.shows_cards,
        not any(run.failure for run in runs),
    )


def _conversation_with(exam: Exam, path: str) -> Conversation | Verdict:
    program = Program(exam.student, path)
    try:
        trial = _best_dialogue(exam, program)
    except BuildFailed as unbuilt:
        return stopped("blocked", unbuilt.cause)
    first, case = trial.transcripts[0], trial.dialogue.case(PROBES[0])
    if all(isinstance(run.failure, Blocked) for run in trial.transcripts):
        return stopped("blocked", failed_run(exam, program, case, first))
    if trial.took_cards:
        return Conversation(program, trial)
    if not any(map(first.count, ("typed", "draw", "more", "wants"))):
        [again] = program.run([trial.dialogue.case(PROBES[0], reseed=1)])
        if first.failure:
            return stopped("forfeit", failed_run(exam, program, case, first))
        if again.screen() == first.screen():
            message = "The program neither reads three cards nor draws them at random."
            return stopped("forfeit", Finding(message=message, output=screen_of(exam, first)))
    message = (
        "The grader could not tell how this program takes its cards, so a person should run it."
    )
    if first.count("draw") or first.count("more"):
        message += " If it draws them, check that it draws numbers from exactly 0 to 51."
    return stopped(
        "manual", Finding(message=message, kind=Kind.UNCLEAR, output=screen_of(exam, first))
    )


def _best_dialogue(exam: Exam, program: Program) -> DialogueTrial:
    """The first under which it names most results rightly, or else the best of all."""
    trials = []
    for dialogue in _dialogues(program, exam.rubric.menu_input):
        for variant in _variants(program, dialogue):
            trials.append(_trial(exam, program, variant))
            if 4 * trials[-1].agreed >= 3 * _NAMED:
                return trials[-1]
            if any(isinstance(run.failure, Overran) for run in trials[-1].transcripts):
                break
        if program.exhausted:
            break
    return max(trials, key=lambda trial: trial.merit)


def _dialogues(program: Program, menu_input: tuple[str, ...]) -> Iterator[Dialogue]:
    """Answer each prompt in every likely way, and offer the cards at each."""
    menus = list(dict.fromkeys([menu_input, ()]))
    seen: set[tuple[str, ...]] = set()
    for before in menus:
        [run] = program.run([Case(before, (STOP,))])
        state = (run.pieces[-1].kind if run.pieces else "", *lines_of(run.pieces))
        if state in seen or len(seen) >= _MOST_MENUS:
            continue
        seen.add(state)
        if run.count("wants"):
            yield from (Dialogue(before, manner) for manner in _TYPED)
            if len(before) < _DEEPEST_MENU:
                menus += [(*before, answer) for answer in _answers(run)]
        elif run.count("more"):
            yield from (Dialogue(before, manner) for manner in _DRAWN)
        elif not before:
            yield Dialogue(before, "lines")


def _answers(run: Transcript) -> list[str]:
    since_typing = takewhile(lambda piece: piece.kind != "typed", reversed(run.pieces))
    prompt = "\n".join(lines_of(list(since_typing)[::-1])[-12:])
    offered = [word for groups in _OFFERED.findall(prompt) for word in groups if word]
    return list(dict.fromkeys([*offered[:6], *_USUAL_ANSWERS]))


def _variants(program: Program, dialogue: Dialogue) -> Iterator[Dialogue]:
    """A program may wait for Enter or a yes, or draw more, between its cards and its result."""
    waiting = [dialogue]
    for each in waiting:
        yield each
        [run] = program.run([each.case(PROBES[0])])
        if run.count("more") and not each.more_draws:
            waiting.append(replace(each, more_draws=True))
        elif run.count("wants") and len(each.after) < _DEEPEST_MENU:
            answers = each.after[:1] or ("", "y")
            waiting += [replace(each, after=(*each.after, answer)) for answer in answers]


def _trial(exam: Exam, program: Program, dialogue: Dialogue) -> DialogueTrial:
    words = vocabulary(exam.rubric)
    transcripts = program.run([dialogue.case(hand) for hand in PROBES])
    replies = [dialogue.reply(run, words) for run in transcripts]
    boilerplate = _boilerplate(
        [reply for reply, run in zip(replies, transcripts, strict=True) if not run.failure]
        or replies
    )
    said = [said_in(without_boilerplate(boilerplate, reply), words) for reply in replies]
    rights = map(exam.rubric.oracle.category_of, PROBES)
    agreed = sum(
        each.result == right != ThreeCard.NOTHING for each, right in zip(said, rights, strict=False)
    )
    return DialogueTrial(dialogue, transcripts, boilerplate, said, agreed)


def _boilerplate(replies: Sequence[Sequence[str]]) -> Counter[str]:
    """The lines in all replies but those of one result, on which a program may stop early."""
    shared = common_lines(replies)
    for start in range(0, len(replies), 2) if len(replies) == len(PROBES) else ():
        shared |= common_lines([*replies[:start], *replies[start + 2 :]])
    return shared
