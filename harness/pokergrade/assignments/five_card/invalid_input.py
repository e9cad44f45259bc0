"""The optional check that misuse of the classes is refused with an error."""

from collections.abc import Iterator, Sequence

from pokergrade.assignments.five_card.dealing import new_deck
from pokergrade.checks.exam import Exam, Trial, judge, stopped
from pokergrade.checks.failures import finding_of, subject_for, written_at
from pokergrade.poker.cards import FULL_DECK, parse_hand
from pokergrade.result import Finding, Kind, Sentence, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.calls import DEALT, DUPLICATE, Call, building, call, card_of_rank
from pokergrade.runner.replies import Raised

_HAND = parse_hand("2C 5D 7H 9S QC")
_SLIPS = ("NameError", "UnboundLocalError", "AttributeError", "NotImplementedError", "SystemExit")
_SIXTH = parse_hand("KD")[0]
_REPEATED = "a card that the hand already holds"
_NOTHING_TO_TRY = Finding(
    message="No misuse reaches the student's code through this binding, so a person should judge "
    "how it is refused.",
    kind=Kind.UNCLEAR,
)


def check_invalid_input(exam: Exam, criterion: Criterion) -> Verdict:
    """Any exception but a slip of the pen will do, once the proper use has worked."""
    # An instructor's binding may call the ace 14.
    too_high = 15 if exam.rubric.binding else 14
    deals = len(exam.once(new_deck).faces) or len(FULL_DECK)
    misuses = {
        "a rank of 0": ([call("card", 0)], card_of_rank(0)),
        f"a rank of {too_high}": ([call("card", 12)], card_of_rank(too_high)),
        "a sixth card": ([*building(_HAND), call("card", _SIXTH)], call("add", 0, _SIXTH)),
        _REPEATED: (
            [*building(_HAND[:2]), call("card", DUPLICATE + _HAND[0])],
            call("add", 0, DUPLICATE + _HAND[0]),
        ),
        "a deal from an empty deck": (
            [call("deck", 0), *[call("deal", 0, DEALT)] * deals],
            call("deal", 0, DEALT),
        ),
    }
    binding = exam.student.job.binding
    if binding.hand_from != "add":
        del misuses["a sixth card"], misuses[_REPEATED]
    if binding.hand_from == "cards":
        *proper, last = building((*_HAND[:4], _HAND[0]))
        misuses["the same card twice"] = ([*building(_HAND), *proper], last)
    misuses = {what: calls for what, calls in misuses.items() if _reaches_student(exam, calls[1])}
    if not misuses:
        return stopped("manual", _NOTHING_TO_TRY)
    trials = {f"refuses {what}": _refuses(what, *calls) for what, calls in misuses.items()}
    return judge(exam, f"{len(trials)} kinds of misuse", trials)


def _reaches_student(exam: Exam, misuse: Call) -> bool:
    """A binding may make a plain tuple or list by itself, or turn a bad rank into a good one."""
    student, functions = exam.student, exam.student.job.binding.functions
    op = "hand" if misuse.op == "add" and student.job.binding.hand_from != "add" else misuse.op
    if op not in functions:
        return True
    if not written_at(student, op):
        return False
    if op != "card":
        return True
    reader = exam.once(new_deck).reader
    run = student.run([call("card", DEALT, *misuse.operands[1:]), *reader.reading(DEALT)])
    return tuple(run.values[1:]) not in reader.cards


def _refuses(what: str, proper: Sequence[Call], misuse: Call) -> Trial:
    def trial(exam: Exam) -> Iterator[Finding]:
        student = exam.student
        student.ask(proper)
        run = student.run([*proper, misuse])
        if run.failure is None:
            yield Finding(
                message=Sentence(
                    "{name} accepts {what}. It must refuse with an exception.",
                    name=subject_for(student, misuse.op),
                    what=what,
                ),
                method=misuse.op,
                frames=written_at(student, misuse.op),
            )
        elif not isinstance(run.failure, Raised) or run.failure.kind in _SLIPS:
            yield finding_of(student, run, about=what).model_copy(
                update={"cards": (), "call": None}
            )

    return trial
