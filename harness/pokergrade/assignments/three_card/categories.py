"""The check of each of the seven three-card results."""

from dataclasses import dataclass

import numpy as np

from pokergrade.assignments.three_card.answers import NO_ANSWER, UNASKED, ThreeAsker
from pokergrade.assignments.three_card.asking import ClassifyAsker
from pokergrade.assignments.three_card.reading import MISNAMED, UNCLEAR
from pokergrade.assignments.three_card.runs import DRAWS_AGAIN, ProgramAsker, conversation
from pokergrade.checks.exam import Exam
from pokergrade.checks.survey import Survey, survey
from pokergrade.checks.tally import FAILED, RIGHT, WRONG, Miss, Tally
from pokergrade.poker.cards import codes
from pokergrade.poker.cases import Batch
from pokergrade.poker.categories import RESULTS, Three
from pokergrade.poker.oracle import Numbers, category_of
from pokergrade.result import Finding, Standing, Verdict
from pokergrade.rubric import Criterion


@dataclass(frozen=True)
class Answers:
    """All that the seven checks share."""

    asker: ThreeAsker
    survey: Survey
    meanings: Numbers
    """The result that each numbered answer stands for."""

    @classmethod
    def of(cls, exam: Exam, asker: ThreeAsker) -> "Answers":
        """Ask every tier."""
        found = survey(exam, asker)
        return cls(asker, found, asker.book.meanings([*found.answered, *found.own.values()]))


def through_classify(exam: Exam) -> Answers | None:
    """None when there is no such function, or it never returns a result's name."""
    if not exam.student.project.answers_calls:
        return None
    answers = Answers.of(exam, ClassifyAsker(exam))
    return None if answers.asker.hopeless(answers.survey.answered[0]) else answers


def through_program(exam: Exam) -> Answers | Verdict:
    """A verdict when the program cannot be asked."""
    talk = exam.once(conversation)
    return talk if isinstance(talk, Verdict) else Answers.of(exam, ProgramAsker(exam, talk))


def three_card_answers(exam: Exam) -> Answers | Verdict:
    """From `classify` where it serves, and otherwise from the program."""
    return exam.once(through_classify) or exam.once(through_program)


def check_result(exam: Exam, criterion: Criterion) -> Verdict:
    """A wrong answer is charged to whichever of the right and the given result is tested first."""
    answers = three_card_answers(exam)
    if isinstance(answers, Verdict):
        return answers
    verdict = _judge(exam, criterion, answers)
    names_the_rest = set(answers.meanings.tolist()) >= set(RESULTS[1:])
    if criterion.check == RESULTS[0].id and verdict.standing == "forfeit" and names_the_rest:
        # The program may turn duplicates away before it calls `classify`.
        by_program = exam.once(through_program)
        if isinstance(by_program, Answers) and by_program is not answers:
            second = _judge(exam, criterion, by_program)
            return verdict if second.findings and second.standing != "manual" else second
    return verdict


def _judge(exam: Exam, criterion: Criterion, answers: Answers) -> Verdict:
    result = Three[criterion.check.upper()]
    asker, answered = answers.asker, answers.survey.of(criterion)
    halts = [result, Three.NOTHING] if result is RESULTS[-1] else [result]
    if halted := [asker.halted[each] for each in halts if each in asker.halted]:
        return Verdict(standing="forfeit", findings=tuple(halted[:1]))
    outcomes = [
        (batch, _outcomes(batch, rows, answers.meanings, result)) for batch, rows in answered
    ]
    tally = Tally(result, outcomes)
    findings = [
        _finding(exam, answers, miss, int(answered[miss.place[0]][1][miss.place[1]]))
        for miss in tally.misses(exam.rubric, criterion)
    ]
    meant = answers.meanings[
        np.concatenate([rows[batch.category == result] for batch, rows in answered])
    ]
    wrong = [
        answers.meanings[rows[outcome > RIGHT]]
        for (_, rows), (_, outcome) in zip(answered, outcomes, strict=True)
    ]
    standing: Standing = "scored"
    if UNCLEAR in np.concatenate(wrong):
        standing = "manual"
    elif result not in meant:
        standing = (
            "blocked" if findings and findings[0] in exam.student.project.causes else "forfeit"
        )
        findings = findings or [_never_given(answers, result)]
    return Verdict(
        standing=standing,
        tried=answers.survey.tried,
        groups=tuple(tally.groups()) if standing == "scored" else (),
        findings=tuple(findings),
        cut_short=answers.survey.cut_short,
    )


def _outcomes(batch: Batch, answers: Numbers, meanings: Numbers, result: Three) -> Numbers:
    right, given = batch.category, meanings[answers]
    # The last result with a criterion answers for the hands that come after it.
    charged = (np.minimum(np.minimum(right, given), RESULTS[-1]) == result) & (given != right)
    tests = [answers == UNASKED, ~charged, answers == NO_ANSWER]
    return np.select(tests, [UNASKED, RIGHT, FAILED], WRONG).astype(np.uint8)


def _finding(exam: Exam, answers: Answers, miss: Miss, number: int) -> Finding:
    evidence = answers.asker.evidence(miss.hand, miss.about)
    if not evidence.given:
        return evidence
    right, meant = category_of(miss.hand), int(answers.meanings[number])
    if miss.outcome == FAILED:
        message = evidence.message or f"There was no answer for {miss.about}."
    elif answers.asker.book.said[number] == DRAWS_AGAIN:
        message = (
            "The program never keeps a duplicate card, so a person should read how it handles one."
        )
    elif meant == UNCLEAR:
        message = (
            f"The grader cannot be sure what the answer for {miss.about} means, so a person "
            "should read it."
        )
    else:
        taken = "a five-card hand" if meant == MISNAMED else Three(meant).phrase
        message = f"Your code took {miss.about} for {taken}.{miss.elsewhere}"
    if miss.outcome == WRONG and _differs_alone(exam, answers, miss, number):
        message = f"The answer for {miss.about} changes once other hands have been asked."
        evidence = evidence.model_copy(update={"diagnosis": "shared_state", "given": None})
    return evidence.model_copy(
        update={
            "sentence": message,
            "cards": codes(miss.hand),
            "expected": "none of the results" if right is Three.NOTHING else right.label,
            "failed": miss.failed,
            "tried": miss.tried,
        }
    )


def _differs_alone(exam: Exam, answers: Answers, miss: Miss, number: int) -> bool:
    """Whether `classify` answers otherwise in a new process."""
    if answers.asker.by_program:
        return False
    exam.student.restart()
    alone = answers.asker.ask(Batch.of(np.array([miss.hand], np.uint8)), 1, must_finish=True)
    return alone is not None and alone[0] > NO_ANSWER and alone[0] != number


def _never_given(answers: Answers, result: Three) -> Finding:
    batch, _ = answers.survey.answered[0]
    hand = batch.hand(int(np.flatnonzero(batch.category == result)[0]))
    update = {
        "sentence": f"Your code never finds {result.phrase}: an earlier result takes all its "
        "hands.",
        "cards": codes(hand),
        "expected": result.label,
    }
    return answers.asker.evidence(hand, result.phrase).model_copy(update=update)
