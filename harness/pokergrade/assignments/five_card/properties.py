"""What must hold beyond each hand's first answer. Hypothesis draws and shrinks the cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of, spell, written_at
from pokergrade.poker.cards import Hand, codes, show
from pokergrade.poker.categories import QUESTIONS, Category
from pokergrade.poker.oracle import category_of
from pokergrade.result import Finding
from pokergrade.runner.calls import Call, building, call
from pokergrade.runner.student import Student

Pair = tuple[Hand, Hand]
_PAIRS = 20


@dataclass(frozen=True)
class Property:
    """Something to do with two hands, after which every answer must still be right."""

    name: str
    lesson: str
    diagnosis: str | None
    script: Callable[[Pair, Sequence[Category]], list[Call]]


def _asking(hand: Hand, slot: int, questions: Sequence[Category], times: int = 1) -> list[Call]:
    asked = [question for question in questions if question <= category_of(hand)]
    return [call(question.id, slot) for question in asked for _ in range(times)]


PROPERTIES = (
    Property(
        "a hand whose cards come in any order and suits",
        "The order of the cards and the names of the suits must not matter.",
        None,
        lambda pair, questions: building(pair[0]) + _asking(pair[0], 0, questions),
    ),
    Property(
        "a hand that is asked twice",
        "Asking must not change the hand, or leave a count behind.",
        "shared_state",
        lambda pair, questions: building(pair[0]) + _asking(pair[0], 0, questions, times=2),
    ),
    Property(
        "one of two hands held at once",
        "Each hand needs cards and counts of its own.",
        "shared_state",
        lambda pair, questions: [
            *(building(pair[0], 0) + building(pair[1], 1)),
            *(_asking(pair[0], 0, questions) + _asking(pair[1], 1, questions)),
        ],
    ),
)


@cache
def pairs(named: tuple[Hand, ...], seed: int) -> list[Pair]:
    """The drawn pairs, then one led by each category, so that no draw decides a common fault."""
    from pokergrade.poker.strategies import drawn, pairs_of_hands

    leaders = list({category_of(hand): hand for hand in named}.values())
    chosen = zip(leaders, [*leaders[-1:], *leaders[:-1]], strict=True)
    return [*drawn(pairs_of_hands, seed, _PAIRS), *chosen]


def broken_properties(
    exam: Exam, sound: Sequence[Category], answering: Sequence[Category]
) -> Mapping[Category, tuple[str, Finding]]:
    """The first property that each `sound` question breaks. `answering` ones are asked with it."""
    broken: dict[Category, tuple[str, Finding]] = {}
    cases = pairs(tuple(hand.cards for hand in exam.rubric.hands), exam.seed)
    for rule in PROPERTIES if sound else ():
        found: dict[Category, Finding] = {}
        for pair in cases:
            for question, finding in _faults(exam.student, rule, pair, answering):
                if question in sound and question not in broken:
                    found.setdefault(question, finding)
        for question, finding in found.items():
            # One shrunk case is enough to show a cause that all share.
            smallest = None if broken else _smallest(exam, rule, question, answering)
            broken[question] = (
                rule.name,
                (smallest or finding).model_copy(update={"diagnosis": rule.diagnosis}),
            )
    return broken


def _smallest(
    exam: Exam, rule: Property, question: Category, answering: Sequence[Category]
) -> Finding | None:
    from pokergrade.poker.strategies import pairs_of_hands, shrunk

    def fault(pair: Pair) -> Finding | None:
        return dict(_faults(exam.student, rule, pair, answering)).get(question)

    pair = shrunk(pairs_of_hands, exam.seed, _PAIRS, lambda pair: fault(pair) is not None)
    return fault(pair) if pair else None


def _faults(
    student: Student, rule: Property, pair: Pair, questions: Sequence[Category]
) -> Iterator[tuple[Category, Finding]]:
    by_id = {question.id: question for question in QUESTIONS}
    script = rule.script(pair, questions)
    run = student.run(script)
    for each, value in zip(run.calls, run.values, strict=False):
        if (question := by_id.get(each.op)) is not None:
            hand, other = pair[each.operands[0]], pair[1 - each.operands[0]]
            if value != (right := question == category_of(hand)):
                name = student.project.name(each.op)
                beside = f" The other hand was {show(other)}." if call("hand", 1) in script else ""
                yield (
                    question,
                    Finding(
                        message=f"`{name}` went wrong on {rule.name}. {rule.lesson}{beside}",
                        cards=codes(hand),
                        call=spell(student, call(each.op, 0)),
                        expected="yes" if right else "no",
                        given="no" if right else "yes",
                        frames=written_at(student, each.op),
                    ),
                )
    if run.trouble:
        last = run.calls[-1]
        finding = finding_of(
            student, run, pair[last.operands[0] if last.op in by_id else 1], rule.name
        )
        yield from (
            (each, finding) for each in ([by_id[last.op]] if last.op in by_id else questions)
        )
