"""The check of each of the seven three-card results."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pokergrade.checks.exam import Exam
from pokergrade.checks.survey import Survey, survey
from pokergrade.checks.tally import FAILED, RIGHT, WRONG, Miss, Tally
from pokergrade.checks.three_asker import NO_ANSWER, UNASKED, ClassifyAsker
from pokergrade.checks.three_reading import UNCLEAR, read_answers
from pokergrade.poker.cards import codes
from pokergrade.poker.cases import Batch
from pokergrade.poker.categories import RESULTS, Three
from pokergrade.poker.oracle import Numbers, category_of
from pokergrade.result import Finding, Standing, Verdict
from pokergrade.rubric import Criterion

_SILENT = UNCLEAR + 1
"""The meaning of a call that gave no answer, or was never made."""


@dataclass(frozen=True)
class Answers:
    """All that the seven checks share."""

    asker: ClassifyAsker
    survey: Survey
    meanings: Numbers
    """The result that each numbered answer stands for."""


def three_card_answers(exam: Exam) -> Answers:
    """Ask every tier, then read the answers together, as a person would."""
    asker = ClassifyAsker(exam.student)
    found = survey(exam, asker)
    counts: Counter[tuple[int, int]] = Counter()
    for batch, answers in (*found.answered, *found.own.values()):
        pairs = zip(answers.tolist(), batch.category.tolist(), strict=True)
        counts.update(pair for pair in pairs if pair[0] > NO_ANSWER)
    meanings = np.full(len(asker.texts), _SILENT)
    for number, meaning in read_answers(dict(enumerate(asker.claims)), counts).items():
        meanings[number] = meaning
    return Answers(asker, found, meanings)


def check_result(exam: Exam, criterion: Criterion) -> Verdict:
    """A wrong answer is charged to whichever of the right and the given result is tested first."""
    answers, result = exam.once(three_card_answers), Three[criterion.check.upper()]
    asker, answered = answers.asker, answers.survey.of(criterion)
    halts = [result, Three.NOTHING] if result is RESULTS[-1] else [result]
    if halted := [asker.halted[each] for each in halts if each in asker.halted]:
        return Verdict(standing="forfeit", findings=tuple(halted[:1]))
    outcomes = [
        (batch, _outcomes(batch, rows, answers.meanings, result)) for batch, rows in answered
    ]
    tally = Tally(result, outcomes)
    findings = [
        _finding(answers, miss, int(answered[miss.place[0]][1][miss.place[1]]))
        for miss in tally.misses(exam.rubric, criterion)
    ]
    own = np.concatenate([rows[batch.category == result] for batch, rows in answered])
    meant = answers.meanings[own]
    standing: Standing = "scored"
    if findings and findings[0] in exam.student.project.causes and result not in meant:
        standing = "blocked"
    elif result not in meant or UNCLEAR in meant:
        standing = (
            "manual"
            if np.isin(meant, (result, UNCLEAR)).all()
            else "forfeit"
            if result not in meant
            else "scored"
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


def _finding(answers: Answers, miss: Miss, number: int) -> Finding:
    evidence = answers.asker.repeat(miss.hand, miss.about)
    if evidence.message and not evidence.call:
        return evidence
    right, meant = category_of(miss.hand), int(answers.meanings[number])
    if miss.outcome == FAILED:
        message = evidence.message or f"There was no answer for {miss.about}."
    elif meant == UNCLEAR:
        message = f"The answer for {miss.about} is in words that the grader does not know."
    else:
        message = f"Your code took {miss.about} for {_phrase(Three(meant))}.{miss.elsewhere}"
    return evidence.model_copy(
        update={
            "message": message,
            "cards": codes(miss.hand),
            "expected": "none of the results" if right is Three.NOTHING else right.label,
            "given": evidence.given if miss.outcome == FAILED else answers.asker.texts[number],
            "failed": miss.failed,
            "tried": miss.tried,
        }
    )


def _never_given(answers: Answers, result: Three) -> Finding:
    batch, rows = answers.survey.answered[0]
    row = int(np.flatnonzero(batch.category == result)[0])
    update = {
        "message": f"Your code never finds {result.phrase}: an earlier result takes all its hands.",
        "cards": codes(batch.hand(row)),
        "expected": result.label,
        "given": answers.asker.texts[rows[row]],
    }
    return answers.asker.repeat(batch.hand(row), result.phrase).model_copy(update=update)


def _phrase(result: Three) -> str:
    return "a hand with nothing" if result is Three.NOTHING else result.phrase
