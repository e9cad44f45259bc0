"""The check of each of the nine five-card questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pokergrade.assignments.five_card.asking import FiveAsker, Halted, calls_up_to, wrong_answers
from pokergrade.assignments.five_card.properties import broken_properties
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of, spell, written_at
from pokergrade.checks.survey import Survey, survey
from pokergrade.checks.tally import FAILED, RIGHT, WRONG, Miss, Tally
from pokergrade.poker.cards import codes
from pokergrade.poker.cases import Batch
from pokergrade.poker.categories import QUESTIONS, Category, Five
from pokergrade.poker.oracle import Numbers, category_of
from pokergrade.result import Finding, Group, Standing, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import building, call
from pokergrade.runner.questions import BUILDING, NO, UNASKED, UNBUILT, YES
from pokergrade.runner.replies import Overran
from pokergrade.runner.student import Student

SHARED_STATE = "shared_state"
CARRIED_OVER = (
    "It is right when this is the only hand, so something is carried over from earlier hands."
)


@dataclass(frozen=True)
class Answers:
    """All that the nine checks share."""

    survey: Survey
    halted: Mapping[int, Halted]
    broken: Mapping[Category, tuple[str, Finding]]
    sound: Sequence[Five]
    """The questions that are right about everything."""


def five_card_answers(exam: Exam) -> Answers:
    """Properties judge only questions that are right so far, so that one fault costs once."""
    asker = FiveAsker(exam.student)
    found = survey(exam, asker, partial(asker.ask_apart, cores=exam.cores))
    wrong = np.any([wrong_answers(*each).any(axis=0) for each in found.answered], axis=0)
    replies = np.concatenate([answers for _, answers in found.answered[:2]])
    answering = [
        question
        for question in QUESTIONS
        if not {BUILDING, question + 1} & set(asker.halted)
        and np.isin(replies[:, question + 1], (UNASKED, YES, NO)).all()
    ]
    sound = [question for question in answering if not wrong[question]]
    broken = broken_properties(exam, sound, answering)
    return Answers(found, asker.halted, broken, [each for each in sound if each not in broken])


def check_question(exam: Exam, criterion: Criterion) -> Verdict:
    """A question says yes on its own category, and no on every lower one."""
    student, answers = exam.student, exam.once(five_card_answers)
    question, tried = Five[criterion.check.upper()], answers.survey.tried
    if halted := answers.halted.get(question + 1) or answers.halted.get(BUILDING):
        return Verdict(standing="forfeit", findings=(_halt_finding(student, halted),))
    answered = answers.survey.of(criterion)
    tally = Tally(question, [(batch, _outcomes(batch, rows, question)) for batch, rows in answered])
    groups, findings = tally.groups(), []
    for miss in tally.misses(exam.rubric, criterion):
        replies = answered[miss.place[0]][1][miss.place[1]]
        findings.append(_miss_finding(student, question, miss, replies))
    if question in answers.broken:
        name, finding = answers.broken[question]
        groups.append(Group(name=name, failed=1))
        findings.append(finding)
    blocked = not any(group.passed for group in groups if group.side == "yes")
    standing: Standing = (
        "blocked" if blocked and findings[0] in student.project.causes else "scored"
    )
    return Verdict(
        standing=standing,
        tried=tried,
        groups=tuple(groups),
        findings=tuple(findings),
        notes=() if findings else tuple(_wrong_alone(student, question, answers.survey)),
        cut_short=answers.survey.cut_short,
    )


def _outcomes(batch: Batch, answers: Numbers, question: Five) -> Numbers:
    replies, own = answers[:, question + 1], batch.category == int(question)
    outcomes = _meanings(right=NO, wrong=YES).take(replies)
    outcomes[own] = _meanings(right=YES, wrong=NO).take(replies[own])
    return outcomes


def _meanings(right: int, wrong: int) -> Numbers:
    """The outcome that each byte of reply stands for."""
    meanings = np.full(256, FAILED, np.uint8)
    meanings[[UNASKED, right, wrong]] = UNASKED, RIGHT, WRONG
    return meanings


def _miss_finding(student: Student, question: Five, miss: Miss, replies: Numbers) -> Finding:
    """Repeat the hand in a new process, for its traceback and what it prints."""
    right, name = miss.side == "yes", student.project.name(question.id)
    calls = calls_up_to(miss.hand, replies, question + 1)
    student.restart()
    run = student.run(calls)
    right_alone = not run.trouble and run.values[-1] == right
    if right_alone and replies[BUILDING] == UNBUILT:
        run = student.run(calls)
    expected = "yes" if right else "no"
    if run.trouble and run.calls[-1].op != question.id:
        finding = finding_of(student, run, miss.hand if right_alone else ())
        message = f"{finding.message} {CARRIED_OVER}" if right_alone else finding.message
        return finding.model_copy(
            update={
                "sentence": message,
                "cards": (),
                "diagnosis": SHARED_STATE if right_alone else None,
            }
        )
    if run.trouble:
        finding = finding_of(student, run, miss.hand, miss.about)
        return (
            finding.model_copy(
                update={"failed": miss.failed, "tried": miss.tried, "expected": expected}
            )
            if finding.call
            else finding
        )
    given = "no answer" if miss.outcome == FAILED else "no" if right else "yes"
    said = "failed on" if miss.outcome == FAILED else f"said {given} to"
    more = f" {CARRIED_OVER}" if right_alone else miss.elsewhere
    if (seen := None if right_alone else student.inspect(calls)) and seen.meaning:
        more += f" {seen.meaning}"
    return Finding(
        message=f"`{name}` {said} {miss.about}.{more}",
        cards=codes(miss.hand),
        call=spell(student, calls[-1]),
        expected=expected,
        given=given,
        frames=seen.frames if seen else written_at(student, question.id),
        output=run.output,
        failed=miss.failed,
        tried=miss.tried,
        diagnosis=SHARED_STATE if right_alone else None,
    )


def _halt_finding(student: Student, halted: Halted) -> Finding:
    last, about = halted.calls[-1], category_of(halted.hand).phrase
    name, here = student.project.name(last.op), written_at(student, last.op)
    if halted.halt.too_slow:
        message = f"`{name}` is too slow to be judged: each hand took a large part of a second."
        return Finding(message=message, frames=here)
    student.restart()
    if isinstance(halted.halt.ended, Overran) and halted.halt.column != BUILDING:
        run = student.trace(halted.calls)
    else:
        run = student.run(halted.calls)
    if run.trouble:
        return finding_of(student, run, halted.hand, about)
    message = f"`{name}` stopped the program on {about}. {CARRIED_OVER}"
    return Finding(message=message, cards=codes(halted.hand), frames=here)


def _wrong_alone(student: Student, question: Five, found: Survey) -> Iterator[Finding]:
    """The program always asks the better questions first, so relying on them costs nothing."""
    batch = found.answered[0][0]
    hands = [
        batch.hand(row)[::step]
        for row in np.flatnonzero(batch.category == question)[:3]
        for step in (1, -1)
    ]
    for hand in hands:
        if student.run([*building(hand), call(question.id, 0)]).values[-1:] != [True]:
            yield Finding(
                message=f"`{student.project.name(question.id)}` is right only after the better "
                "questions have been asked, perhaps because one of them sorts the hand. That costs "
                "nothing here, but it fails when it is asked alone.",
                cards=codes(hand),
                frames=written_at(student, question.id),
            )
            return
