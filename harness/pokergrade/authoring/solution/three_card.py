"""What is particular to a three-card solution: its `classify`, or else what its program prints."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pokergrade.assignments.three_card.asking import ProgramAsker
from pokergrade.assignments.three_card.conversation import find_conversation
from pokergrade.authoring.solution.answers import Naming, Sample
from pokergrade.authoring.solution.cards import CardForm
from pokergrade.authoring.solution.dialects import Code, Dialect, Function
from pokergrade.authoring.solution.judging import Judge
from pokergrade.authoring.solution.probe import RAISED
from pokergrade.checks.exam import Exam
from pokergrade.checks.wording import other_words
from pokergrade.result import Verdict

_NUMBER = "13 * suit + rank - 1"
_NUMBERS = ("card1", "card2", "card3")


def is_numbered(form: CardForm) -> bool:
    """Whether the card is made from the very number that the assignment gives it."""
    return _NUMBER in form.function.code.value


def classifying(judge: Judge, category: Function, dialect: Dialect) -> Iterator[Function]:
    """The binding's `classify`, after its helper if it needs one."""
    card, hand = judge.card.function, judge.hand.whole
    made = card.code._replace(value=card.code.value.replace(_NUMBER, "number"))
    if re.search(r"(?<![.\w])(rank|suit)\b", " ".join([made.value, *made.steps])):
        rank = dialect.let("int", "rank", "number % 13 + 1")
        suit = dialect.let("int", "suit", f"number {dialect.divide} 13")
        made = made._replace(steps=(rank, suit, *made.steps))
    if made.steps:
        yield Function("to_card", (("int", "number"),), made, card.returns)
    form = "to_card(number)" if made.steps else made.value
    cards = [re.sub(r"\bnumber\b", name, form) for name in _NUMBERS]
    listed = ("{{{}}}" if dialect.typed else "[{}]").format(", ".join(cards))
    if hand.code.value == "cards":
        steps = [dialect.let(hand.returns, "hand", listed)]
    else:
        steps = [dialect.let(dialect.list_of(card.returns), "cards", listed), *hand.code.steps]
        if hand.code.value != "hand":
            steps.append(dialect.let(hand.returns, "hand", hand.code.value))
    code = Code("", tuple(steps)).giving(category.code.value, category.code)
    apart = dialect.spread("hand", 3)
    if len(steps) == 1 and not made.steps and apart in "".join([*code.steps, code.value]):
        value, *rest = (n.replace(apart, ", ".join(cards)) for n in (code.value, *code.steps[1:]))
        code = Code(value, tuple(rest), code.tables)
    yield replace(
        category, op="classify", parameters=tuple(("int", n) for n in _NUMBERS), code=code
    )


def printed_naming(exam: Exam, sample: Sample) -> Naming | None:
    """What the program says of each hand. None if it cannot be given cards."""
    if isinstance(conversation := find_conversation(exam), Verdict):
        return None
    asker = ProgramAsker(exam, conversation)
    runs = asker.runs(sample.hands) or {}
    said = []
    for hand in sample.hands:
        lines = asker.reply(runs[hand]) if hand in runs else []
        whole = "s:" + "\n".join(lines)
        worded = [line for line in lines if other_words(line)]
        said.append(whole if sample.named(whole) else f"s:{worded[-1]}" if worded else RAISED)
    unread = [each.split() for each in said if each != RAISED and sample.named(each) is None]
    # The words that stand around every name, such as "You have a", are no part of one.
    last_lines = [set(each[2:].splitlines()[-1].split()) for each in said if each[2:]]
    frame = {
        word
        for word in set().union(*last_lines)
        if unread and 2 * sum(word in line for line in last_lines) > len(last_lines)
    }
    bare = [
        each
        if each == RAISED or sample.named(each)
        else "s:" + " ".join(w for w in each[2:].split() if w not in frame and not w.isdigit())
        for each in said
    ]
    return sample.naming(bare)
