"""Tells a method that was never written from one that is written and wrong."""

import re
from dataclasses import replace

from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import depends_on_case, finding_of, name_of, written_at
from pokergrade.intake.matching import stripped_code
from pokergrade.poker.cards import parse_hand
from pokergrade.result import Finding, Kind, Sentence
from pokergrade.runner.calls import CLASS_OF, DEALT, building, call

_HAND = parse_hand("2C 5D 7H 9S QC")
# These are matched from the start of a definition, in code without comments or white space.
_PLACEHOLDERS = {
    "python": re.compile(
        r"""def\w+\([^)]*\)(->\w+)?:(print\(("[^"]*"|'[^']*')\))*(raiseNotImplementedError"""
        r"|(pass|\.\.\.|return(False|True|None|0|Card\(\))?)?($|def\w+\(|@|class|if__name__))"
    ),
    "cpp": re.compile(
        r'[^{;]*\)(const)?\{((std::)?cout(<<("[^"]*"|(std::)?endl))+;)*'
        r"(return(false|true|0|Card\(\))?;)?\}"
    ),
}


def placeholder(exam: Exam, op: str) -> Finding | None:
    """The finding for a method whose whole body is empty, `pass` or the like of `return false`."""
    for place in written_at(exam.student, op):
        for source in (each for each in exam.layout.sources if each.path == place.file):
            rest = replace(source, text=source.text.split("\n", place.line - 1)[-1])
            if _PLACEHOLDERS[source.language].match(stripped_code(rest)):
                name = name_of(exam.student, op)
                message = Sentence("`{name}` is not written yet.", name=name)
                return Finding(message=message, kind=Kind.NOT_DONE, method=op, frames=(place,))
    return None


def unwritten(exam: Exam, op: str) -> Finding | None:
    """The finding, if this operation or one that it needs was never written."""
    calls = building(_HAND) if CLASS_OF[op] == "hand" else [call(CLASS_OF[op], 0)]
    if op not in ("add", "card"):
        calls.append(call(op, 0, *{"deal": [DEALT], "equal": [0]}.get(op, ())))
    run = exam.student.run(calls)
    if run.failure and not depends_on_case(run.failure):
        finding = finding_of(exam.student, run)
        return finding if finding.kind is Kind.NOT_DONE else None
    return placeholder(exam, op) or (placeholder(exam, "deck") if op == "deal" else None)
