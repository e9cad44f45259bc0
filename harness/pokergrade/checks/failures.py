"""Puts a call that failed into words."""

from collections.abc import Callable, Sequence

from pokergrade.checks.exceptions import meaning_of
from pokergrade.poker.cards import Card, codes
from pokergrade.result import Finding, Location
from pokergrade.runner.calls import DEALT, OPERANDS, TWIN, Call
from pokergrade.runner.project import Inspection
from pokergrade.runner.replies import Blocked, Crashed, Missing, Overran, Raised, Trouble, Value
from pokergrade.runner.student import Run, Student


def spell(student: Student, call: Call) -> str:
    """The call as a line of the student's language."""
    operands = []
    for kind, number in zip(OPERANDS[call.op], call.operands, strict=False):
        if kind == "card":
            operands.append(student.project.spell_card(number % TWIN) if number < DEALT else "card")
        elif kind == "number":
            operands.append(str(number))
        elif kind != "result" and call.op != kind:
            operands.append(f"other_{kind}" if number else kind)
    return operands[0] if call.op == "card" else student.project.spell(call, operands)


def written_at(student: Student, op: str) -> tuple[Location, ...]:
    """Where the student wrote an operation, as the frames of a finding."""
    return (found,) if (found := student.project.definition(op)) else ()


def shown(value: Value) -> str:
    """A value that the student's code returned, as feedback quotes it."""
    return f'"{value[:200]}"' if isinstance(value, str) else str(value)


def finding_of(student: Student, run: Run, cards: Sequence[Card] = (), about: str = "") -> Finding:
    """What went wrong in a run's last call. `about` names the case, as in "a full house"."""
    assert run.trouble
    last = run.calls[-1]
    finding = describe(
        student,
        run.trouble,
        f"`{student.project.name(last.op)}`",
        about,
        written_at(student, last.op),
        lambda: student.inspect(run.calls),
    )
    evidence = {
        "cards": codes(cards or last.cards),
        "call": spell(student, last),
        "output": run.output,
    }
    return finding.model_copy(update=evidence) if finding.given else finding


def describe(
    student: Student,
    trouble: Trouble,
    name: str,
    about: str,
    here: tuple[Location, ...],
    inspect: Callable[[], Inspection | None],
    seconds: float | None = None,
) -> Finding:
    """What `name` did. The finding has no `given` when the case is beside the point."""
    on = f" on {about}" if about else ""
    match trouble:
        case Blocked(cause):
            return cause
        case Missing(missing):
            message = f"`{missing}` was not found. Write it, under exactly that name."
            return Finding(message=message, frames=here)
        case Raised("NotImplementedError", _, frames) if frames:
            message = f"`{frames[-1].function}()` is not written yet."
            return Finding(message=message, frames=frames[-1:])
        case Raised("SystemExit", _, frames):
            message, given = f"{name} ended the whole program{on}.", "no answer"
        case Raised("RecursionError", _, frames):
            message, given = f"{name} went into endless recursion{on}.", "RecursionError"
        case Raised(kind, text, frames):
            message = f"{name} raised `{kind}`{on}. {meaning_of(kind, text)}".rstrip()
            given = f"{kind}: {text}".rstrip(": ")
        case Crashed(how, frames):
            message, given = f"{name} {how}{on}.", "no answer"
        case Overran(frames):
            limits = (
                f"{seconds or student.limits.call_seconds:g} s of time or "
                f"{student.limits.memory_mb} MB"
            )
            message = f"{name} never finished{on}: it passed the limit of {limits} of memory."
            message, given = f"{message} Look for a loop that does not end.", "no answer"
    if not frames and not isinstance(trouble, Overran) and (seen := inspect()):
        message, frames = f"{message} {seen.meaning}".rstrip(), seen.frames
    return Finding(message=message, given=given, frames=frames or here)
