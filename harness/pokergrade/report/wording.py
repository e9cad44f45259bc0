"""The phrases that every output shares, so that no two of them disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from pokergrade.poker.cards import RANKS, SUIT_NAMES, SUIT_SYMBOLS, parse_card, rank_of, suit_of
from pokergrade.result import (
    CriterionResult,
    Diagnosis,
    Finding,
    Location,
    Penalty,
    Result,
    Status,
    points,
)
from pokergrade.result.model import ACCEPTED, ADDITION, DEDUCTED, LATE, OVERRIDE

STATUS_LABELS = {
    Status.PASSED: "Passed",
    Status.PARTIAL: "Partly right",
    Status.FAILED: "Failed",
    Status.BLOCKED: "Blocked",
    Status.MANUAL: "Awaiting a mark",
    Status.ERROR: "Grader error",
}
FIXED = "Your instructor changed your code before grading it. The marks are for the changed code."
DOES_NOT_RUN = "Your code does not run as it was handed in."
_MOST_CODE_LINES = 6
_LONGEST_CODE_LINE = 300
_SPOKEN_RANKS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}


class ResultState(Enum):
    """A way in which a result is out of the ordinary. The values are those of `grades.csv`."""

    MISSING = "missing"
    NOTHING_TO_GRADE = "nothing to grade"
    PROVISIONAL = "provisional"
    CUT_SHORT = "cut short"
    LATE = "late"
    ADJUSTED = "adjusted"
    FIXED = "fixed"
    SLIP = "slip"
    NEEDS_A_PERSON = "needs a person"


@dataclass(frozen=True)
class CardFace:
    """One card, ready to draw."""

    rank: str
    symbol: str
    suit: str
    spoken: str
    """For a screen reader: "ace of spades"."""


@dataclass(frozen=True)
class Notice:
    """Something to know about the total."""

    title: str
    message: str
    comment: str = ""
    """The instructor's."""


def clip(text: str, limit: int) -> str:
    """At most `limit` characters of the text, saying so when there were more."""
    return text if len(text) <= limit else f"{text[:limit]}... [cut]"


def counted(count: float, noun: str) -> str:
    """`1 point`, `4.5 points`, `1,020 lines`."""
    number = f"{count:,}" if isinstance(count, int) else points(count)
    return f"{number} {noun}" if number == "1" else f"{number} {noun}s"


def total(result: Result) -> float | None:
    """The score, or None when none of it is decided, since a zero would then mislead."""
    undecided = result.provisional and all(c.score is None for c in result.criteria)
    return None if undecided else result.score


def is_marked_by_hand(result: Result) -> bool:
    """Whether a person has given points, as they may for work that came some other way."""
    given = any(each.id == OVERRIDE or each.points < 0 for each in result.penalties)
    return given or any(each.adjusted for each in result.criteria)


def is_scored(result: Result) -> bool:
    """Whether the marks say anything of the work. A zero for nothing to grade does not."""
    if result.missing:
        return False
    if result.problem is not None:
        return is_marked_by_hand(result)
    return any(each.score is not None for each in result.criteria)


def out_of(score: float | None, max_score: float) -> str:
    """`4.5 / 6`, or `? / 6` while the score is undecided."""
    return f"{'?' if score is None else points(score)} / {points(max_score)}"


def titles(criteria: Sequence[CriterionResult], limit: int = 4) -> str:
    """`Flush`, `Deck and Shuffle`, `Card, Deck, Shuffle and 6 more`."""
    names = [criterion.title for criterion in criteria]
    if len(names) > limit:
        names[limit - 1 :] = [f"{len(names) - limit + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def card_face(code: str) -> CardFace | None:
    """The face of a code such as `10H`, or None when the code names no card."""
    try:
        card = parse_card(code)
    except ValueError:
        return None
    rank, suit = RANKS[rank_of(card) - 1], SUIT_NAMES[suit_of(card)]
    return CardFace(
        rank, SUIT_SYMBOLS[suit_of(card)], suit, f"{_SPOKEN_RANKS.get(rank, rank)} of {suit}"
    )


def location_text(location: Location) -> str:
    """`deck.py, line 12, in shuffle`, or `poker.ipynb, cell 3, line 12`."""
    cell = f", cell {location.cell}" if location.cell else ""
    inside = f", in {location.function}" if location.function else ""
    likely = " (the likeliest line)" if location.likely else ""
    return f"{location.file}{cell}, line {location.line}{inside}{likely}"


def slip_opening(result: Result) -> str:
    """What comes before the slips: that the code does not run, and which code the marks are for."""
    these = "this slip" if len(result.slips) == 1 else f"these {len(result.slips)} slips"
    if result.mended:
        return f"{DOES_NOT_RUN} The marks are for a copy with {these} mended."
    return f"{DOES_NOT_RUN} The marks are for the code as it is, with {these} in it."


def code_lines(text: str) -> list[str]:
    """A slip's line or its mend, cut to a size that can be shown. A blank one has no lines."""
    lines = text.expandtabs(4).split("\n")[:_MOST_CODE_LINES]
    return [clip(line, _LONGEST_CODE_LINE) for line in lines if line.strip()]


def confirmation(diagnosis: Diagnosis) -> str:
    """How a cause was confirmed, or nothing for a pattern that merely fits."""
    if not diagnosis.confirmed:
        return ""
    place = diagnosis.at or "one line"
    return f"Confirmed by a trial: these failures went away when a copy was changed at {place}."


def failure_count(finding: Finding) -> str:
    """How many cases like this one failed, or nothing when it stands alone."""
    failed, tried = finding.failed, finding.tried
    if not failed or tried == 1:
        return ""
    if tried is None:
        return f"{counted(failed, 'case')} like this failed."
    if failed == tried:
        return f"{'Both' if tried == 2 else f'All {tried:,}'} cases like this failed."
    return f"{failed:,} of {tried:,} cases like this failed."


def timestamp(time: datetime) -> str:
    """`2026-10-02 23:59 UTC-04:00`. A time with no zone is given none."""
    offset = time.isoformat(timespec="minutes")[16:]
    zone = f" UTC{offset}".removesuffix("+00:00") if offset else ""
    return f"{time:%Y-%m-%d %H:%M}{zone}"


def handed_in(result: Result) -> str:
    """When the work came and which attempt it is, as far as that is known."""
    late = " late" if result.late else ""
    when = f" on {timestamp(result.submitted)}" if result.submitted else ""
    return f"{f'Handed in{late}{when}.' if late or when else ''} {result.attempt}".strip()


def adjustment(criterion: CriterionResult) -> str:
    """Who gave an adjusted mark, and what the grader gave."""
    if criterion.automatic_score is None:
        return "Marked by your instructor."
    automatic = out_of(criterion.automatic_score, criterion.max_score)
    verb = "Confirmed" if criterion.automatic_score == criterion.score else "Adjusted"
    return f"{verb} by your instructor. The automatic mark was {automatic}."


def problem_heading(result: Result) -> str:
    """The heading over a result's `problem`."""
    if is_marked_by_hand(result):
        return "Not graded automatically"
    if result.missing:
        return "No submission"
    return "Not graded" if any(c.score is None for c in result.criteria) else "Nothing to grade"


def penalty_total(penalties: Sequence[Penalty]) -> float | None:
    """The points taken, or None while a person has yet to decide all that there are."""
    taken = sum(penalty.points for penalty in penalties)
    return None if not taken and any(penalty.waiting for penalty in penalties) else taken


def late_penalty(result: Result) -> float | None:
    """The points taken for lateness, or None while they are undecided."""
    return penalty_total([penalty for penalty in result.penalties if penalty.id == LATE])


def states(result: Result) -> list[ResultState]:
    """Those that hold. Most results have none."""
    holding = {
        ResultState.MISSING: result.missing,
        ResultState.NOTHING_TO_GRADE: result.problem is not None
        and not result.missing
        and all(each.score is not None for each in result.criteria),
        ResultState.PROVISIONAL: result.provisional,
        ResultState.CUT_SHORT: result.cut_short,
        ResultState.LATE: result.late,
        ResultState.ADJUSTED: any(each.adjusted for each in result.criteria)
        or any(each.adjusted for each in result.penalties),
        ResultState.FIXED: bool(result.fix),
        ResultState.SLIP: bool(result.slips),
        ResultState.NEEDS_A_PERSON: bool(result.attention),
    }
    return [state for state, holds in holding.items() if holds]


def notices(result: Result) -> list[Notice]:
    """Everything that qualifies the total, starting with one notice for each penalty."""
    found = [_penalty(penalty, result) for penalty in result.penalties]
    short = [each for each in result.criteria if each.status is not Status.PASSED]
    if step := next(filter(None, ([c for c in short if c.id in s] for s in result.steps)), None):
        found.append(Notice("Next step", f"The work is not finished. Go on with {titles(step)}."))
    found += (Notice("In doubt", doubt.advice) for doubt in result.doubts)
    if result.provisional:
        found.append(Notice("Provisional", _undecided(result)))
    if result.cut_short:
        found.append(Notice("Cut short", "The code was too slow for every case to be tried."))
    if result.graded_later:
        verb = "is" if result.graded_later == 1 else "are"
        later = f"{counted(result.graded_later, 'more point')} {verb} graded later."
        found.append(Notice("Still to come", later))
    if not result.sandboxed:
        found.append(Notice("No sandbox", "The code ran without the sandbox's full protection."))
    return found


def _penalty(penalty: Penalty, result: Result) -> Notice:
    kind = "Late penalty" if penalty.id == LATE else "Penalty"
    title = f"{kind} of {counted(penalty.points, 'point')}"
    message = penalty.message or penalty.id
    size = counted(abs(penalty.points), "point")
    if penalty.id == OVERRIDE:
        title = "Total set by your instructor"
    elif penalty.id in (DEDUCTED, ADDITION):
        title = f"{size} {'added' if penalty.points < 0 else 'taken off'} by your instructor"
        title = title if penalty.points else "From your instructor"
    elif penalty.id == LATE and not (penalty.points or penalty.waiting or penalty.adjusted):
        title = "No late penalty"
    elif penalty.waiting:
        title = f"{kind} to be decided"
    elif penalty.id == ACCEPTED and not penalty.points:
        title = "Accepted by your instructor, with nothing taken off"
    elif penalty.adjusted:
        title = f"{title}, set" if penalty.points else f"{kind} waived"
        title += " by your instructor"
        if penalty.id == LATE and result.submitted is None:
            # Its own message says that it waits for the instructor.
            message = "This work was handed in late."
    return Notice(title, message, penalty.comment)


def _undecided(result: Result) -> str:
    reasons = {
        Status.MANUAL: "A person has yet to mark {}.",
        Status.ERROR: "A fault in the grader, not in your work, left {} unmarked.",
    }
    sentences = [
        reason.format(titles(waiting))
        for status, reason in reasons.items()
        if (waiting := [c for c in result.criteria if c.status is status])
    ]
    way = "rise"
    if any(penalty.waiting for penalty in result.penalties):
        way = "rise or fall" if sentences else "fall"
        sentences.append("A person has yet to decide a penalty.")
    return " ".join([*sentences, f"The score may {way}."])
