"""How edited copies of a three-card function or program are screened for a cure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from pokergrade.assignments.three_card.asking import ClassifyAsker, ProgramAsker, ResultAsker
from pokergrade.assignments.three_card.conversation import Conversation, find_conversation
from pokergrade.assignments.three_card.dialogue import PROBES, DialogueTrial
from pokergrade.assignments.three_card.program import check_naming_program
from pokergrade.assignments.three_card.results import (
    ResultAnswers,
    check_result,
    result_answers,
    through_classify,
    through_program,
)
from pokergrade.checks.exam import Exam
from pokergrade.checks.hands import UNASKED, AnsweredBatch, TierAnswers
from pokergrade.checks.symptoms import MistakesOf, Symptom, on_check, on_hands
from pokergrade.poker.naming import charged_to
from pokergrade.poker.oracle import Mask, Numbers
from pokergrade.poker.three_card import RESULTS
from pokergrade.poker.tiers import Batch, sweep
from pokergrade.rubric import Criterion
from pokergrade.runner.program import Program
from pokergrade.runner.student import Student

_CALLS, _RUNS = 150, 12
"""The size of a sample of hands."""


def symptoms(exam: Exam, failing: Sequence[Criterion]) -> Iterator[Symptom]:
    """The results, and then the rest of the program."""
    results = [each for each in failing if each.check in exam.rubric.assignment.categories]
    answers = result_answers(exam) if results else None
    if isinstance(answers, ResultAnswers):
        yield from filter(None, [_on_hands(exam, results, answers)])
    elif results:
        yield on_check(exam, results[0], check_result, 12)
        return  # Whatever keeps the results from being read spoils the program too.
    for program in (each for each in failing if each.check == "program"):
        yield on_check(
            exam,
            program,
            check_naming_program,
            10 if exam.layout.language == "python" else 30,
            sound=["classify"] if exam.once(through_classify) else [],
            unchanged=(through_classify, through_program),
        )


def _on_hands(exam: Exam, failing: Sequence[Criterion], answers: ResultAnswers) -> Symptom | None:
    asked = [(each[0], _mistakes(answers, *each)) for each in answers.tiers.batches]
    if len(asked) == 1:
        # The check stopped early, so any other hand may be wrong.
        rest = sweep(exam.rubric.oracle, exam.seed)
        asked.append((rest, rest.category[:, None] == np.array(RESULTS)))
    if not answers.asker.by_program:

        def of_calls(student: Student, few: Batch) -> MistakesOf:
            return _asking(exam, ClassifyAsker(exam.of_copy(student, ())), [])

        return on_hands(exam, failing, asked, of_calls, ops=["classify"], sample=_CALLS)
    conversation = exam.once(find_conversation)
    assert isinstance(conversation, Conversation)
    dialogue, probes = conversation.trial.dialogue, Batch.of(exam.rubric.oracle, PROBES)

    @cache
    def unedited(few: Batch) -> list[tuple[str, bool]]:
        return shown(conversation.program, few)

    def shown(program: Program, few: Batch) -> list[tuple[str, bool]]:
        cases = [dialogue.case(few.hand(row)) for row in range(len(few.hands))]
        return [(run.screen(), not run.failure) for run in program.run(cases, stop_at_overrun=True)]

    def of_runs(student: Student, few: Batch) -> MistakesOf | None:
        """Most edits change nothing on the failing hands, which shows before any reading."""
        program, copy = Program(student, conversation.program.path), exam.of_copy(student, ())
        if shown(program, few) == unedited(few):
            return None
        trial = DialogueTrial.of(copy, program, dialogue)
        asker = ProgramAsker(copy, replace(conversation, program=program, trial=trial))
        numbers = np.array(list(map(asker.number, PROBES, trial.transcripts)))
        return _asking(exam, asker, [(probes, numbers)])

    return on_hands(exam, failing, asked, of_runs, ops=None, sample=_RUNS)


def _asking(exam: Exam, asker: ResultAsker, so_far: list[AnsweredBatch]) -> MistakesOf:
    def mistakes_of(batch: Batch) -> Mask:
        rows = asker.ask(batch, exam.rubric.limits.call_seconds, must_finish=True)
        assert rows is not None
        so_far.append((batch, rows))
        answers = ResultAnswers.read(exam.rubric.oracle, asker, TierAnswers(so_far, {}))
        return _mistakes(answers, batch, rows)

    return mistakes_of


def _mistakes(answers: ResultAnswers, batch: Batch, rows: Numbers) -> Mask:
    """A hand that was set aside, or that got several results, is a mistake too."""
    charged = charged_to(answers.oracle, batch.category, answers.given(batch, rows))
    charged = np.where(answers.among_others[rows], np.minimum(charged, batch.category), charged)
    counted = (rows != UNASKED) | np.isin(batch.category, list(answers.asker.halted))
    return np.asarray((charged[:, None] == np.array(RESULTS)) & counted[:, None])
