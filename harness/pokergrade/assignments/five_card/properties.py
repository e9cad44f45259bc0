"""What must hold beyond each hand's first answer. Hypothesis draws and shrinks the cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pokergrade.assignments.five_card.naming import UNREAD, claim_of
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import finding_of, shown, spell, written_at
from pokergrade.checks.misconceptions import SHARED_STATE
from pokergrade.poker.cards import Hand, Pair, codes, show
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.poker.oracle import Category, Oracle
from pokergrade.result import Finding, Sentence, joined
from pokergrade.runner.calls import Call, building, call

_PAIRS = 20


@dataclass(frozen=True)
class Property:
    """Something to do with two hands, after which every answer must still be right."""

    name: str
    lesson: str
    diagnosis: str | None
    script: Callable[[Pair, Callable[[int], list[Call]]], list[Call]]
    """The calls, given the hands and a way to ask the questions of the first or the second."""


PROPERTIES = (
    Property(
        "a hand whose cards come in any order and suits",
        "The order of the cards and the names of the suits must not matter.",
        None,
        lambda pair, asking: building(pair[0]) + asking(0),
    ),
    Property(
        "a hand that is asked twice",
        "Asking must not change the hand, or leave a count behind.",
        SHARED_STATE,
        lambda pair, asking: building(pair[0]) + [each for each in asking(0) for _ in range(2)],
    ),
    Property(
        "one of two hands held at once",
        "Each hand needs cards and counts of its own.",
        SHARED_STATE,
        lambda pair, asking: building(pair[0], 0) + building(pair[1], 1) + asking(0) + asking(1),
    ),
)


@cache
def drawn_pairs(oracle: Oracle, named: tuple[Hand, ...], seed: int) -> list[Pair]:
    """The drawn pairs, then one led by each category, so that no draw decides a common fault."""
    from pokergrade.poker.strategies import drawn, pairs_of_hands

    leaders = list({oracle.category_of(hand): hand for hand in named}.values())
    chosen = zip(leaders, [*leaders[-1:], *leaders[:-1]], strict=True)
    return [*drawn(pairs_of_hands, seed, _PAIRS), *chosen]


def broken_properties(
    exam: Exam, sound: Sequence[Category], answering: Sequence[Category]
) -> Mapping[Category, tuple[str, Finding]]:
    """The first property that each `sound` question breaks. `answering` ones are asked with it."""
    broken: dict[Category, tuple[str, Finding]] = {}
    cases = drawn_pairs(exam.rubric.oracle, exam.rubric.named_hands, exam.seed)
    for prop in PROPERTIES if sound else ():
        found: dict[Category, Finding] = {}
        for pair in cases:
            for question, finding in _faults(exam, prop, pair, answering):
                if question in sound and question not in broken:
                    found.setdefault(question, finding)
        for question, finding in found.items():
            # One shrunk case is enough to show a cause that all share.
            smallest = None if broken else _smallest(exam, prop, question, answering)
            broken[question] = (
                prop.name,
                (smallest or finding).model_copy(update={"diagnosis": prop.diagnosis}),
            )
    return broken


def _smallest(
    exam: Exam, prop: Property, question: Category, answering: Sequence[Category]
) -> Finding | None:
    from pokergrade.poker.strategies import pairs_of_hands, shrunk

    def fault(pair: Pair) -> Finding | None:
        return dict(_faults(exam, prop, pair, answering)).get(question)

    pair = shrunk(pairs_of_hands, exam.seed, _PAIRS, lambda pair: fault(pair) is not None)
    return fault(pair) if pair else None


def _faults(
    exam: Exam, prop: Property, pair: Pair, questions: Sequence[Category]
) -> Iterator[tuple[Category, Finding]]:
    student, by_id = exam.student, {question.id: question for question in QUESTIONS}
    categories = [exam.rubric.oracle.category_of(hand) for hand in pair]

    def asking(slot: int) -> list[Call]:
        if student.job.binding.has_classifier:
            return [call("category", slot)] * (categories[slot] in questions)
        return [call(each.id, slot) for each in questions if each <= categories[slot]]

    def about(asked: Call) -> Category | None:
        return categories[asked.operands[0]] if asked.op == "category" else by_id.get(asked.op)

    script = prop.script(pair, asking)
    run = student.run(script)
    for asked, value in zip(run.calls, run.values, strict=False):
        slot, question = asked.operands[0], about(asked)
        if question is None:
            continue
        if asked.op == "category":
            right = claim_of(exam.rubric, pair[slot], value) in (question, UNREAD)
            expected, given = question.label, shown(value)
        else:
            right = value == (question == categories[slot])
            expected, given = ("no", "yes") if value else ("yes", "no")
        if right:
            continue
        name = student.project.name(asked.op)
        wrong = Sentence("`{name}` went wrong on {case}.", name=name, case=prop.name)
        other = Sentence("The other hand was {cards}.", cards=show(pair[1 - slot]))
        finding = Finding(
            message=joined(wrong, prop.lesson, other if call("hand", 1) in script else ""),
            method=asked.op,
            cards=codes(pair[slot]),
            call=spell(student, call(asked.op, 0)),
            expected=expected,
            given=given,
            frames=written_at(student, asked.op),
        )
        yield question, finding
    if run.failure:
        last = run.calls[-1]
        question = about(last)
        hand = pair[1 if question is None else last.operands[0]]
        finding = finding_of(student, run, hand, prop.name)
        yield from ((each, finding) for each in (questions if question is None else [question]))
