"""The check of each category, where one classifier stands in place of the nine questions."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pokergrade.assignments.five_card.naming import (
    CLAIM,
    NO_NAME,
    UNREAD,
    charges,
    claim_of,
)
from pokergrade.assignments.five_card.questions import (
    CARRIED_OVER,
    ask_afresh,
    halt_finding,
    question_answers,
    standing_of,
)
from pokergrade.assignments.five_card.unwritten import placeholder
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.failures import depends_on_case, finding_of, shown, spell, written_at
from pokergrade.checks.hands import FAILED, RIGHT, UNASKED, WRONG, AnsweredBatch, GroupCounts, Miss
from pokergrade.checks.misconceptions import SHARED_STATE
from pokergrade.poker.cards import Hand, codes
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.oracle import Numbers
from pokergrade.poker.tiers import Batch
from pokergrade.result import Finding, Group, Kind, Sentence, Verdict, joined
from pokergrade.rubric import Criterion
from pokergrade.runner.batches import BUILDING, categories
from pokergrade.runner.calls import building, call
from pokergrade.runner.student import Run

_NAMING = call("category", 0)
_MOST_TOLD = 3


def check_naming(exam: Exam, criterion: Criterion) -> Verdict:
    """The classifier names this category's hands, and takes no hand without a criterion for one."""
    found, category = exam.once(question_answers), FiveCard[criterion.check.upper()]
    if category not in found.sound and (empty := placeholder(exam, "category")):
        return stopped("forfeit", empty)
    for column, halted in found.halted.items():
        real, no_name = np.array([column - 1]), np.array([NO_NAME])
        if column == BUILDING or charges(exam.rubric.oracle, real, no_name)[0] == category:
            return stopped("forfeit", halt_finding(exam, halted))
    if constant := exam.once(_constant_answer):
        return stopped("forfeit", constant)
    answered = found.tiers.of(criterion)
    outcomes = [(batch, _outcomes(exam, category, batch, rows)) for batch, rows in answered]
    counts = GroupCounts(exam.rubric, criterion, outcomes)
    groups = counts.groups(partial(_measure, exam, category))
    misses = sorted(_misses(exam, criterion, answered, outcomes), key=lambda it: -it[0].failed)
    findings = list(_unread(exam, category, answered))
    findings += [_miss_finding(exam, *each) for each in misses[:_MOST_TOLD]]
    if category in found.broken:
        name, finding = found.broken[category]
        groups.append(Group(name=name, failed=1))
        findings.append(finding)
    return Verdict(
        standing=standing_of(exam.student, groups, findings),
        tried=found.tiers.tried,
        groups=tuple(groups),
        promise_broken=counts.accepts_a_lower_category(),
        findings=tuple(dict.fromkeys(findings)),
        cut_short=found.tiers.cut_short,
    )


def _outcomes(exam: Exam, category: FiveCard, batch: Batch, answers: Numbers) -> Numbers:
    """A mistake that another criterion answers for counts neither for this one nor against it."""
    claims = answers[:, CLAIM]
    charged = charges(exam.rubric.oracle, batch.category, claims) == category
    right = (claims < UNREAD) & ((claims == category) == (batch.category == category))
    cases = [charged & (claims == NO_NAME), charged & (claims < UNREAD), right]
    return np.select(cases, [FAILED, WRONG, RIGHT], UNASKED).astype(np.uint8)


def _measure(exam: Exam, category: FiveCard, batch: Batch) -> Numbers | None:
    answers = ask_afresh(exam, batch)
    return None if answers is None else _outcomes(exam, category, batch, answers)


def _misses(
    exam: Exam,
    criterion: Criterion,
    answered: Sequence[AnsweredBatch],
    outcomes: Sequence[tuple[Batch, Numbers]],
) -> Iterator[tuple[Miss, int]]:
    """The hands that got each wrong claim, apart, as each is likely to have a cause of its own."""
    claims = [rows[:, CLAIM] for _, rows in answered]
    paired = list(zip(outcomes, claims, strict=True))
    wrong = np.concatenate([given[outcome > RIGHT] for (_, outcome), given in paired])
    for claim in np.unique(wrong).tolist():
        alone = [
            (batch, np.where(given == claim, outcome, np.minimum(outcome, RIGHT)))
            for (batch, outcome), given in paired
        ]
        yield from ((miss, claim) for miss in GroupCounts(exam.rubric, criterion, alone).misses())


def name_alone(exam: Exam, hand: Hand) -> tuple[Run, int]:
    """One hand in a new process, and what is claimed for it."""
    exam.student.restart()
    run = exam.student.run([*building(hand), _NAMING])
    return run, NO_NAME if run.failure else claim_of(exam.rubric, hand, run.values[-1])


def naming_finding(exam: Exam, hand: Hand, given: str, message: Sentence | str) -> Finding:
    """A finding on what the classifier called a hand."""
    return Finding(
        message=message,
        method=_NAMING.op,
        cards=codes(hand),
        call=spell(exam.student, _NAMING),
        expected=exam.rubric.oracle.category_of(hand).label,
        given=given,
        frames=written_at(exam.student, _NAMING.op),
    )


def _miss_finding(exam: Exam, miss: Miss, claim: int) -> Finding:
    student, name = exam.student, exam.student.project.name(_NAMING.op)
    run, again = name_alone(exam, miss.hand)
    counts = {"failed": miss.failed, "tried": miss.tried}
    if run.failure:
        finding = finding_of(student, run, miss.hand, miss.about)
        return finding.model_copy(update=counts) if depends_on_case(run.failure) else finding
    right_alone = again == exam.rubric.oracle.category_of(miss.hand)
    if claim == NO_NAME:
        given, said = (
            "no answer",
            Sentence("`{name}` failed on {about}.", name=name, about=miss.about),
        )
    else:
        given = shown(run.values[-1]) if again == claim else FiveCard(claim).label
        said = Sentence(
            "`{name}` answered {claimed} for {about}.",
            name=name,
            about=miss.about,
            claimed=FiveCard(claim).label,
        )
    seen = student.inspect(run.calls) if claim == NO_NAME and not right_alone else None
    message = joined(
        said, CARRIED_OVER if right_alone else miss.elsewhere, seen.meaning if seen else ""
    )
    finding = naming_finding(exam, miss.hand, given, message)
    evidence = {
        "frames": seen.frames if seen else finding.frames,
        "output": run.output,
        "diagnosis": SHARED_STATE if right_alone else None,
    }
    return finding.model_copy(update=counts | evidence)


def _constant_answer(exam: Exam) -> Finding | None:
    """One name for every hand is wrong, whatever it means."""
    first, rows = exam.once(question_answers).tiers.batches[0]
    wrong = rows[:, CLAIM] != first.category
    claims = np.unique(rows[wrong, CLAIM]).tolist()
    if len(claims) != 1 or claims[0] > UNREAD:
        return None
    names, halt = categories(exam.student, first.hands, exam.rubric.limits.call_seconds)
    if halt or len(set(names)) > 1 or names[0] is None:
        return None
    hand = first.hand(int(wrong.argmax()))
    name = exam.student.project.name(_NAMING.op)
    message = Sentence("`{name}` gives the same name for every hand.", name=name)
    return naming_finding(exam, hand, shown(names[0]), message)


def _unread(exam: Exam, category: FiveCard, answered: Sequence[AnsweredBatch]) -> Iterator[Finding]:
    for batch, rows in answered:
        claims = rows[:, CLAIM]
        unread = (claims == UNREAD) & (
            charges(exam.rubric.oracle, batch.category, claims) == category
        )
        if unread.any():
            hand = batch.hand(int(unread.argmax()))
            run, claim = name_alone(exam, hand)
            real = exam.rubric.oracle.category_of(hand)
            message = Sentence(
                "The grader cannot read the name that `{name}` gives {category}, so a person "
                "should. If it is right, the instructor can list it under `{id}` in the rubric's "
                "`wordings`.",
                name=exam.student.project.name(_NAMING.op),
                category=real.phrase,
                id=real.id,
            )
            given = shown(run.values[-1]) if claim == UNREAD else "an unknown name"
            finding = naming_finding(exam, hand, given, message)
            yield finding.model_copy(update={"kind": Kind.UNCLEAR})
            return
