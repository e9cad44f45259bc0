"""Finds out how a three-card program takes its cards, as a person at the keyboard would."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from pokergrade.assignments.three_card.dialogue import (
    DRAWN,
    DRAWN_WHOLE,
    NAMED,
    PROBES,
    TYPED,
    Dialogue,
    DialogueTrial,
)
from pokergrade.assignments.three_card.written import may_draw, program_unwritten
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.programs import failed_run, find_programs, lines_of, no_program, screen_of
from pokergrade.checks.wording import shows
from pokergrade.result import Finding, Kind, Verdict
from pokergrade.runner.program import STOP, Case, Program, Transcript
from pokergrade.runner.project import BuildFailed
from pokergrade.runner.replies import Blocked, Overran, Raised

WHOLE_DECK = range(52)
_FLAWLESS = (NAMED, True, True)
_USUAL_ANSWERS = ("", "1", "y", "2", "n", "Ada")
_OFFERED = re.compile(
    r"""[(\['"<]\s*(\w{1,8})\s*[)\]'">]|(?:^|\s)(\w)\s?[).:=-]|(\w+)/(\w+)""", re.M
)
_DEEPEST_MENU = 3
_MOST_MENUS = 25
_MOST_HANGS = 10
"""A search that has waited so often for probes settles for what it has found."""
_MOST_HANGS_AT_MENUS = 2


@dataclass(frozen=True)
class Conversation:
    """A program that takes our cards."""

    program: Program
    trial: DialogueTrial
    deck: range
    """The numbers that it can be given as cards."""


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


def find_drawing(exam: Exam, conversation: Conversation) -> Conversation | None:
    """How to make the program draw its cards, if it can and we can follow it."""
    if conversation.trial.dialogue.manner in DRAWN:
        return conversation
    program = conversation.program
    trial = _best_dialogue(exam, program, DRAWN) if may_draw(exam) else None
    sure = trial and (trial.mostly_right or trial.shows_cards)
    return _followed(program, trial) if trial and sure else None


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
        trial = _best_dialogue(exam, program, (*TYPED, *DRAWN))
    except BuildFailed as unbuilt:
        return stopped("blocked", unbuilt.cause)
    assert trial
    first, case = trial.transcripts[0], trial.dialogue.case(PROBES[0])
    if all(isinstance(run.failure, Blocked) for run in trial.transcripts):
        return stopped("blocked", failed_run(exam, program, case, first))
    if conversation := _followed(program, trial):
        return conversation
    if not any(map(first.count, ("typed", "draw", "more", "wants"))):
        if first.failure:
            return stopped("forfeit", failed_run(exam, program, case, first))
        [again] = program.run([trial.dialogue.case(PROBES[0], reseed=1)])
        # A generator that we cannot see, and that is never seeded, also repeats itself.
        unseeded = may_draw(exam) and first.screen() and not program_unwritten(exam)
        if again.screen() == first.screen() and not (unseeded and exam.layout.language == "cpp"):
            finding = Finding(
                message="The program neither reads three cards nor draws them at random.",
                kind=Kind.NOT_DONE if program_unwritten(exam) else Kind.WRONG,
                output=screen_of(exam, first),
            )
            return stopped("forfeit", finding)
    message = (
        "The grader could not tell how this program takes its cards, so a person should run it."
    )
    if first.count("draw") or first.count("more"):
        message += " If it draws them, check that it draws numbers from exactly 0 to 51."
    unclear = Finding(message=message, kind=Kind.UNCLEAR, output=screen_of(exam, first))
    # It may have failed on what we typed, or on a slip that can be mended.
    failures = [failed_run(exam, program, case, first)] if isinstance(first.failure, Raised) else []
    return Verdict(standing="manual", findings=(unclear, *failures))


def _followed(program: Program, trial: DialogueTrial) -> Conversation | None:
    """None unless it surely took our cards, and draws all three from one range."""
    dialogue = trial.dialogue
    if not trial.took_cards:
        return None
    if dialogue.manner not in DRAWN_WHOLE:
        return Conversation(program, trial, WHOLE_DECK)
    places = () if trial.runs.hung or trial.runs.lingered else range(3)
    sizes = {_size_of_deck(program, dialogue, place) for place in places} or {len(WHOLE_DECK)}
    deck = range(dialogue.lowest, dialogue.lowest + min(sizes))
    return Conversation(program, trial, deck) if len(sizes) == 1 else None


def _size_of_deck(program: Program, dialogue: Dialogue, place: int) -> int:
    """The number that, drawn in this place, comes round to the first card again.

    Another card is the first too, so that this shows even if only the result is printed.
    """
    exact, others = replace(dialogue, lowest=0, by_remainder=True), (0, 20)
    numbers = (0, 50, 51, 52, 53)
    cases = [exact.case((*others[:place], number, *others[place:])) for number in numbers]
    runs = dict(zip(numbers, program.run(cases, stop_at_overrun=True), strict=False))
    seen = {
        number: (run.screen(), run.count("more"), type(run.failure)) for number, run in runs.items()
    }
    alike = [number for number in numbers[1:] if seen.get(number) == seen[0]]
    refuses_52 = 52 in runs and runs[52].count("more") > runs[50].count("more")
    return alike[0] if alike == [51] or (alike == [53] and not refuses_52) else len(WHOLE_DECK)


def _best_dialogue(exam: Exam, program: Program, manners: Sequence[str]) -> DialogueTrial | None:
    """The first under which it names most results rightly, or else the best of all."""
    trials, hangs = [], 0
    for dialogue in _dialogues(program, exam.rubric.menu_input):
        waiting = [dialogue] if dialogue.manner in manners else []
        for each in waiting:
            trials.append(trial := _best_numbering(exam, program, each))
            if trial.mostly_right:
                return trial
            if overran := len(trial.runs.hung) + len(trial.runs.lingered):
                hangs += overran
                break
            waiting += _variants(each, trial.transcripts[0])
        if hangs >= _MOST_HANGS:
            break
    return max(trials, key=lambda trial: trial.merit, default=None)


def _best_numbering(exam: Exam, program: Program, dialogue: Dialogue) -> DialogueTrial:
    """A program may add 1 to what it draws, or divide by another number than 52."""
    trials = [plain := DialogueTrial.of(exam, program, dialogue)]
    if dialogue.manner in TYPED or len(set(plain.outputs)) == 1 or len(plain.runs.hung) > 2:
        return plain
    others = [replace(dialogue, lowest=1)]
    if dialogue.manner in DRAWN_WHOLE:
        others += [replace(each, by_remainder=True) for each in (dialogue, *others)]
    for each in others:
        if trials[-1].shows_cards or trials[-1].agreed == NAMED:
            break
        trials.append(DialogueTrial.of(exam, program, each))
    better = (each for each in trials[1:] if _fits_better(each, plain))
    return max(better, key=lambda each: (each.shows_cards, each.agreed), default=plain)


def _fits_better(trial: DialogueTrial, plain: DialogueTrial) -> bool:
    """Only an ace tells a deck numbered from 1 from a deck whose suits end with the ace."""
    if trial.agreed > plain.agreed:
        return trial.shows_cards or trial.mostly_right
    shown = zip(PROBES, trial.outputs, strict=True)
    aces = [shows(hand, text) for hand, text in shown if any(card % 13 == 0 for card in hand)]
    return trial.agreed == plain.agreed and trial.shows_cards and all(aces)


def _dialogues(program: Program, menu_input: tuple[str, ...]) -> Iterator[Dialogue]:
    """Answer each prompt in every likely way, and offer the cards at each."""
    menus = list(dict.fromkeys([menu_input, ()]))
    seen: set[tuple[str, ...]] = set()
    hangs = 0
    for before in menus:
        if len(seen) >= _MOST_MENUS or hangs >= _MOST_HANGS_AT_MENUS:
            return
        [run] = program.run([Case(before, (STOP,))])
        hangs += isinstance(run.failure, Overran)
        state = (run.pieces[-1].kind if run.pieces else "", *lines_of(run.pieces))
        if state in seen and before:
            continue
        seen.add(state)
        if run.count("wants"):
            yield from (Dialogue(before, manner) for manner in TYPED)
            if len(before) < _DEEPEST_MENU:
                menus += [(*before, answer) for answer in _answers(run)]
        elif run.count("more"):
            yield from (Dialogue(before, manner) for manner in DRAWN)
        elif not before:
            yield Dialogue(before, "lines")


def _answers(run: Transcript) -> list[str]:
    since_typing = takewhile(lambda piece: piece.kind != "typed", reversed(run.pieces))
    prompt = "\n".join(lines_of(list(since_typing)[::-1])[-12:])
    offered = [word for groups in _OFFERED.findall(prompt) for word in groups if word]
    return list(dict.fromkeys([*offered[:6], *_USUAL_ANSWERS]))


def _variants(dialogue: Dialogue, run: Transcript) -> list[Dialogue]:
    """A program may wait for Enter or a yes, or draw more, between its cards and its result."""
    if run.count("more") and not dialogue.more_draws:
        return [replace(dialogue, more_draws=True)]
    if run.count("wants") and len(dialogue.after) < _DEEPEST_MENU:
        answers = dialogue.after[:1] or ("", "y")
        return [replace(dialogue, after=(*dialogue.after, answer)) for answer in answers]
    return []
