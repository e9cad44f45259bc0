"""Puts a call that failed into words."""

import re
from collections.abc import Callable, Sequence

from pokergrade.checks.environment import FILES, SANDBOX, outside_cause
from pokergrade.poker.cards import Card, codes
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Finding, Kind, Location, Sentence, joined
from pokergrade.runner.calls import DEALT, DOINGS, DUPLICATE, OPERANDS, Call
from pokergrade.runner.project import Inspection
from pokergrade.runner.replies import (
    FORBIDDEN,
    Blocked,
    Crashed,
    Failure,
    Missing,
    Overran,
    Raised,
    Value,
)
from pokergrade.runner.student import Run, Student

_QUESTIONS = {question.id for question in QUESTIONS}
_WORKED_OUT_FROM = {"equal": ("rank", "suit"), "is_empty": ("size",)}
# What the common exceptions mean, in a beginner's words. Each pattern is matched against
# "Kind: text", and the first that fits is told.
_MEANINGS = {
    r"^IndexError: pop from empty": "It takes a card from a list that is already empty.",
    r"^IndexError|^std::out_of_range: (vector|array|basic_string)": (
        "It asks for a place past the end of a list. Places count from 0."
    ),
    (
        r"^KeyError|^std::out_of_range: (map|_Map|unordered_map)"
    ): "It looks up a key that has not been put in yet.",
    r"^UnboundLocalError": "It uses a variable before any line has given it a value.",
    r"^NameError": (
        "It uses a name that is not defined. Check its spelling, and whether it needs `self.` or "
        "an import."
    ),
    r"'NoneType' object": (
        "Something is `None` where a value was expected. A function may lack a `return`, and "
        "`list.sort()` returns nothing."
    ),
    r"^AttributeError": (
        "The object has nothing of that name. Check its spelling, and that `__init__` sets it."
    ),
    r"takes 0 positional arguments but 1": "A method needs `self` as its first parameter.",
    r"positional argument": "A call gives more or fewer arguments than the function takes.",
    r"object is not callable": (
        "Something that is not a function is called. A variable may have taken a method's name."
    ),
    r"'(builtin_function_or_)?method'": "A method is named but not called. Add `()`.",
    r"not supported between instances of '\w*Card": (
        "Cards have no order of their own. Compare their ranks."
    ),
    r"unhashable type": (
        "A class with `__eq__` cannot go in a set or be a key, unless it has `__hash__` too."
    ),
    r"returned non-string": "`__str__` must return its text, and not print it.",
    (
        r"unsupported operand|can only concatenate|not supported between|must be integers"
    ): "It mixes values of different types, such as text and a number.",
    r"^ZeroDivisionError": "It divides by zero.",
    (
        r"invalid literal for int|^std::invalid_argument: sto"
    ): "It tries to make a number of text that is not one.",
    r"values to unpack": (
        "The number of names on the left differs from the number of values on the right."
    ),
    r"changed size during iteration": "It changes a collection while a loop is going through it.",
    r"empty range": "The range to choose from is empty: its end is before its start.",
}


def _as_written(student: Student, op: str) -> str:
    """The operation that does the work of this one, under the course's binding."""
    binding = student.job.binding
    if op == "add" and binding.hand_from != "add":
        return "hand"
    return "category" if binding.has_classifier and op in _QUESTIONS else op


def name_of(student: Student, op: str) -> str:
    """The student's own name for whatever performs an operation."""
    return student.project.name(_as_written(student, op))


def _in_words(student: Student, op: str) -> str | None:
    """What an operation does, if the binding does it and the student has no name for it."""
    op = _as_written(student, op)
    if op not in student.job.binding.functions or op not in DOINGS:
        return None
    name, layout = student.project.name(op), student.job.layout
    if name in map(student.project.name, _WORKED_OUT_FROM.get(op, ())):
        return DOINGS[op]
    written = (re.search(rf"\b{op} ?\(", each.text) for each in (*layout.sources, *layout.starter))
    return DOINGS[op] if name == f"{op}()" and not any(written) else None


def subject_for(student: Student, op: str) -> str:
    """How a sentence about an operation begins, such as "`deal()`" or "Making a hand"."""
    words = _in_words(student, op)
    return words.capitalize() if words else f"`{name_of(student, op)}`"


def spell(student: Student, call: Call) -> str:
    """The call as a line of the student's language, or else in words."""
    if words := _in_words(student, call.op):
        return f"[{words}]"
    if call.op == "add" and student.job.binding.hand_from != "add":
        return name_of(student, call.op)
    call = call._replace(op=_as_written(student, call.op))
    operands = []
    for kind, number in zip(OPERANDS[call.op], call.operands, strict=False):
        if kind == "card":
            operands.append(
                student.project.spell_card(number % DUPLICATE) if number < DEALT else "card"
            )
        elif kind == "number":
            operands.append(str(number))
        elif kind != "result" and call.op != kind:
            operands.append(f"other_{kind}" if number else kind)
    return operands[0] if call.op == "card" else student.project.spell(call, operands)


def written_at(student: Student, op: str) -> tuple[Location, ...]:
    """Where the student wrote an operation, as the frames of a finding."""
    return (found,) if (found := student.project.definition(_as_written(student, op))) else ()


def shown(value: Value) -> str:
    """A value that the student's code returned, as feedback quotes it."""
    return f'"{value[:200]}"' if isinstance(value, str) else str(value)


def finding_of(student: Student, run: Run, cards: Sequence[Card] = (), about: str = "") -> Finding:
    """What went wrong in a run's last call. `about` names the case, as in "a full house"."""
    assert run.failure
    last = run.calls[-1]
    finding = describe(
        student,
        run.failure,
        subject_for(student, last.op),
        about,
        written_at(student, last.op),
        lambda: student.inspect(run.calls),
        method=last.op,
    )
    if not depends_on_case(run.failure):
        return finding
    evidence = {
        "cards": codes(cards or last.cards),
        "call": spell(student, last),
        "output": run.output,
    }
    return finding.model_copy(update=evidence)


def depends_on_case(failure: Failure) -> bool:
    """False for code that is unwritten or unbuilt, which fails whatever it is given."""
    match failure:
        case Blocked() | Missing() | Raised("NotImplementedError", _, [_, *_]):
            return False
    return True


def describe(
    student: Student,
    failure: Failure,
    name: str,
    about: str,
    here: tuple[Location, ...],
    inspect: Callable[[], Inspection | None],
    seconds: float | None = None,
    *,
    method: str | None = None,
) -> Finding:
    """What the method, program or test called `name` did."""
    on = Sentence(" on {about}", about=about) if about else ""
    kind, given, outside = Kind.RAISED, "no answer", None
    match failure:
        case Blocked(cause):
            return cause
        case Missing(missing):
            message = Sentence(
                "`{name}` was not found. Write it, under exactly that name.", name=missing
            )
            return Finding(message=message, kind=Kind.NOT_DONE, method=method, frames=here)
        case Raised("NotImplementedError", _, frames) if frames:
            message = Sentence("`{name}()` is not written yet.", name=frames[-1].function)
            return Finding(message=message, kind=Kind.NOT_DONE, method=method, frames=frames[-1:])
        case Raised("SystemExit", _, frames):
            message = Sentence("{name} ended the whole program{on}.", name=name, on=on)
        case Raised("RecursionError", _, frames):
            message = Sentence("{name} went into endless recursion{on}.", name=name, on=on)
            given = "RecursionError"
        case Raised(error, text, frames):
            raised = Sentence("{name} raised `{error}`{on}.", name=name, error=error, on=on)
            outside, given = _outside(student, failure), f"{error}: {text}".rstrip(": ")
            message = joined(raised, outside or _meaning(error, text))
        case Crashed(how, frames, uncaught):
            outside = SANDBOX if failure == FORBIDDEN else _outside(student, uncaught)
            crashed = Sentence("{name} {how}{on}.", name=name, how=how, on=on)
            kind, message = Kind.CRASHED, joined(crashed, outside) if outside else crashed
        case Overran(frames, space) if space:
            outside = FILES if space == "files" else "It printed more than the grader reads."
            stopped = Sentence("{name} was stopped{on}.", name=name, on=on)
            message = joined(stopped, outside, "Check that each loop ends.")
        case Overran(frames):
            kind = Kind.OVERRAN
            message = Sentence(
                "{name} never finished{on}: it passed the limit of {seconds:g} s of time or "
                "{megabytes} MB of memory. Look for a loop that does not end.",
                name=name,
                on=on,
                seconds=seconds or student.limits.call_seconds,
                megabytes=student.limits.memory_mb,
            )
    if not frames and not isinstance(failure, Overran) and (seen := inspect()):
        message, frames = joined(message, seen.meaning), seen.frames
    kind = Kind.ENVIRONMENT if outside else kind
    return Finding(message=message, kind=kind, method=method, given=given, frames=frames or here)


def _outside(student: Student, raised: Raised | None) -> str | None:
    return outside_cause(f"{raised.kind}: {raised.text}", student.job.layout) if raised else None


def _meaning(error: str, text: str) -> str:
    """A sentence, or nothing for an exception that speaks for itself."""
    fitting = (said for sign, said in _MEANINGS.items() if re.search(sign, f"{error}: {text}"))
    return next(fitting, "")
