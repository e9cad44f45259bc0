"""The check of each of the nine five-card questions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pokergrade.assignments.five_card.asking import (
    HaltedStep,
    asker_for,
    calls_up_to,
    wrong_answers,
)
from pokergrade.assignments.five_card.naming import CLAIM
from pokergrade.assignments.five_card.properties import broken_properties
from pokergrade.assignments.five_card.unwritten import placeholder
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.failures import depends_on_case, finding_of, spell, subject_for, written_at
from pokergrade.checks.hands import (
    FAILED,
    RIGHT,
    WRONG,
    GroupCounts,
    Miss,
    TierAnswers,
    ask_tiers,
)
from pokergrade.checks.misconceptions import SHARED_STATE
from pokergrade.poker.cards import codes
from pokergrade.poker.five_card import QUESTIONS, FiveCard
from pokergrade.poker.oracle import Category, Numbers
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Group, Kind, Sentence, Standing, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import BUILDING, BUILT, NO, UNASKED, UNBUILT, YES
from pokergrade.runner.calls import building, call
from pokergrade.runner.replies import Overran
from pokergrade.runner.student import Student

CARRIED_OVER = (
    "It is right when this is the only hand, so something is carried over from earlier hands."
)


@dataclass(frozen=True)
class QuestionAnswers:
    """All that the nine checks share."""

    tiers: TierAnswers
    halted: Mapping[int, HaltedStep]
    broken: Mapping[Category, tuple[str, Finding]]
    sound: Sequence[FiveCard]
    """The questions that are right about everything."""


def question_answers(exam: Exam) -> QuestionAnswers:
    """Properties judge only questions that are right so far, so that one fault costs once."""
    asker = asker_for(exam.student)
    found = ask_tiers(exam, asker, exhaustively=partial(asker.ask_in_parallel, cores=exam.cores))
    running = [each for each in QUESTIONS if not {BUILDING, each + 1} & set(asker.halted)]
    if exam.student.job.binding.has_classifier:
        missed = (batch.category[rows[:, CLAIM] != batch.category] for batch, rows in found.batches)
        faulty = {each for categories in missed for each in np.unique(categories).tolist()}
        answering = sound = [each for each in running if each not in faulty]
    else:
        wrong = np.any([wrong_answers(*each).any(axis=0) for each in found.batches], axis=0)
        replies = np.concatenate([answers for _, answers in found.batches[:2]])
        answering = [
            each for each in running if np.isin(replies[:, each + 1], (UNASKED, YES, NO)).all()
        ]
        sound = [question for question in answering if not wrong[question]]
    broken = broken_properties(exam, sound, answering)
    return QuestionAnswers(
        found, asker.halted, broken, [each for each in sound if each not in broken]
    )


def unanswering(exam: Exam) -> list[FiveCard]:
    """The questions that may stop a program: on some hand they hang, raise or are not there."""
    if exam.student.job.binding.has_classifier:
        return []
    found = exam.once(question_answers)
    rows = np.concatenate([answers for _, answers in found.tiers.batches[:2]])
    fails = ~np.isin(rows[rows[:, BUILDING] == BUILT], (UNASKED, YES, NO))
    return [each for each in QUESTIONS if each + 1 in found.halted or fails[:, each + 1].any()]


def check_question(exam: Exam, criterion: Criterion) -> Verdict:
    """A question says yes on its own category, and no on every lower one."""
    student, answers = exam.student, exam.once(question_answers)
    question, tried = FiveCard[criterion.check.upper()], answers.tiers.tried
    if question not in answers.sound and (empty := placeholder(exam, question.id)):
        return stopped("forfeit", empty)
    if halted := answers.halted.get(question + 1) or answers.halted.get(BUILDING):
        return stopped("forfeit", halt_finding(exam, halted))
    answered = answers.tiers.of(criterion)
    outcomes = [(batch, _outcomes(batch, rows, question)) for batch, rows in answered]
    counts = GroupCounts(exam.rubric, criterion, outcomes)
    groups, findings = counts.groups(partial(_measure, exam, question)), []
    for miss in (_beyond_one_group(exam, criterion, outcomes, each) for each in counts.misses()):
        replies = answered[miss.place[0]][1][miss.place[1]]
        findings.append(_miss_finding(student, question, miss, replies))
    if question in answers.broken:
        name, finding = answers.broken[question]
        groups.append(Group(name=name, failed=1))
        findings.append(finding)
    return Verdict(
        standing=standing_of(student, groups, findings),
        tried=tried,
        groups=tuple(groups),
        promise_broken=counts.accepts_a_lower_category(),
        findings=tuple(findings),
        notes=() if findings else tuple(_wrong_alone(student, question, answers.tiers)),
        cut_short=answers.tiers.cut_short,
    )


def _beyond_one_group(
    exam: Exam, criterion: Criterion, outcomes: Sequence[tuple[Batch, Numbers]], miss: Miss
) -> Miss:
    """Where one function answers several questions, a low ace must not hide its wider fault."""
    question = FiveCard[criterion.check.upper()]
    here = written_at(exam.student, question.id)
    if not (
        miss.others and here and sum(written_at(exam.student, q.id) == here for q in QUESTIONS) > 1
    ):
        return miss
    group = outcomes[miss.place[0]][0].group[question][miss.place[1]]
    rest = [(batch, np.where(batch.group[question] == group, RIGHT, it)) for batch, it in outcomes]
    for other in GroupCounts(exam.rubric, criterion, rest).misses():
        if (other.outcome, other.side) == (miss.outcome, miss.side):
            others = [*other.others, miss.about]
            return replace(other, others=others, failed=miss.failed, tried=miss.tried)
    return miss


def standing_of(student: Student, groups: Sequence[Group], findings: Sequence[Finding]) -> Standing:
    """Whether a category's groups can be scored."""
    if any(finding.kind is Kind.UNCLEAR for finding in findings):
        return "manual"
    none_right = not any(group.passed for group in groups if group.side == "yes")
    unbuilt = any(finding in student.project.causes for finding in findings[:1])
    return "blocked" if none_right and unbuilt else "scored"


def ask_afresh(exam: Exam, batch: Batch) -> Numbers | None:
    """The answers of a new driver about some more hands, or None if they come too slowly."""
    exam.student.restart()
    asker = asker_for(exam.student)
    asker.halted |= exam.once(question_answers).halted
    return asker.ask(batch, exam.rubric.limits.hand_milliseconds / 1000, must_finish=False)


def _measure(exam: Exam, question: FiveCard, batch: Batch) -> Numbers | None:
    answers = ask_afresh(exam, batch)
    return None if answers is None else _outcomes(batch, answers, question)


def _outcomes(batch: Batch, answers: Numbers, question: FiveCard) -> Numbers:
    replies, own = answers[:, question + 1], batch.category == int(question)
    outcomes = _meanings(right=NO, wrong=YES).take(replies)
    outcomes[own] = _meanings(right=YES, wrong=NO).take(replies[own])
    return outcomes


def _meanings(right: int, wrong: int) -> Numbers:
    """The outcome that each byte of reply stands for."""
    meanings = np.full(256, FAILED, np.uint8)
    meanings[[UNASKED, right, wrong]] = UNASKED, RIGHT, WRONG
    return meanings


def _miss_finding(student: Student, question: FiveCard, miss: Miss, replies: Numbers) -> Finding:
    """Repeat the hand by itself, for its traceback and what it prints."""
    right, name = miss.side == "yes", student.project.name(question.id)
    calls = calls_up_to(miss.hand, replies, question + 1)
    student.reload()
    run = student.run(calls)
    right_alone = not run.failure and run.values[-1] == right
    if right_alone and replies[BUILDING] == UNBUILT:
        run = student.run(calls)
    expected = "yes" if right else "no"
    if run.failure and run.calls[-1].op != question.id:
        finding = finding_of(student, run, miss.hand if right_alone else ())
        if right_alone:
            finding = finding.saying(joined(finding.sentence, CARRIED_OVER))
        diagnosis = SHARED_STATE if right_alone else None
        return finding.model_copy(update={"cards": (), "diagnosis": diagnosis})
    if run.failure:
        finding = finding_of(student, run, miss.hand, miss.about)
        counts = {"failed": miss.failed, "tried": miss.tried, "expected": expected}
        return finding.model_copy(update=counts) if depends_on_case(run.failure) else finding
    if miss.outcome == FAILED:
        given, template = "no answer", "`{name}` failed on {about}."
    else:
        given, template = "no" if right else "yes", "`{name}` said {given} to {about}."
    seen = student.inspect(calls) if miss.outcome == FAILED and not right_alone else None
    message = joined(
        Sentence(template, name=name, given=given, about=miss.about),
        CARRIED_OVER if right_alone else miss.elsewhere,
        seen.meaning if seen else "",
    )
    return Finding(
        message=message,
        method=question.id,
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


def halt_finding(exam: Exam, halted: HaltedStep) -> Finding:
    student, last = exam.student, halted.calls[-1]
    about = exam.rubric.oracle.category_of(halted.hand).phrase
    name, here = subject_for(student, last.op), written_at(student, last.op)
    if halted.halt.too_slow:
        message = Sentence(
            "{name} is too slow to be judged: each hand took a large part of a second.", name=name
        )
        return Finding(message=message, kind=Kind.OVERRAN, method=last.op, frames=here)
    student.restart()
    if isinstance(halted.halt.ended, Overran) and halted.halt.column != BUILDING:
        run = student.trace(halted.calls)
    else:
        run = student.run(halted.calls)
    if run.failure:
        return finding_of(student, run, halted.hand, about)
    message = Sentence("{name} stopped the program on {about}.", name=name, about=about)
    return Finding(
        message=joined(message, CARRIED_OVER),
        kind=Kind.CRASHED,
        method=last.op,
        cards=codes(halted.hand),
        frames=here,
    )


def _wrong_alone(student: Student, question: FiveCard, found: TierAnswers) -> Iterator[Finding]:
    """The program always asks the better questions first, so relying on them costs nothing."""
    batch = found.batches[0][0]
    hands = [
        batch.hand(row)[::step]
        for row in np.flatnonzero(batch.category == question)[:3]
        for step in (1, -1)
    ]
    for hand in hands:
        if student.run([*building(hand), call(question.id, 0)]).values[-1:] != [True]:
            yield Finding(
                message=Sentence(
                    "`{name}` is right only after the better questions have been asked, perhaps "
                    "because one of them sorts the hand. That costs nothing here, but it fails "
                    "when it is asked alone.",
                    name=student.project.name(question.id),
                ),
                kind=Kind.ADVICE,
                method=question.id,
                cards=codes(hand),
                frames=written_at(student, question.id),
            )
            return
