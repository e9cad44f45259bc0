"""The phrases that every output shares, so that no two of them disagree."""

from collections.abc import Sequence
from dataclasses import dataclass

from pokergrade.result import CriterionResult, Finding, Location, Result, Status, points

STATUS_LABELS = {
    Status.PASSED: "Passed",
    Status.PARTIAL: "Partly right",
    Status.FAILED: "Failed",
    Status.BLOCKED: "Blocked",
    Status.MANUAL: "Awaiting a mark",
    Status.ERROR: "Grader error",
}


@dataclass(frozen=True)
class Notice:
    """Something to know about the total."""

    title: str
    message: str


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


def out_of(score: float | None, max_score: float) -> str:
    """`4.5 / 6`, or `? / 6` while the score is undecided."""
    return f"{'?' if score is None else points(score)} / {points(max_score)}"


def titles(criteria: Sequence[CriterionResult], limit: int = 4) -> str:
    """`Flush`, `Deck and Shuffle`, `Card, Deck, Shuffle and 6 more`."""
    names = [criterion.title for criterion in criteria]
    if len(names) > limit:
        names[limit - 1 :] = [f"{len(names) - limit + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def place(location: Location) -> str:
    """`deck.py, line 12, in shuffle`, or `poker.ipynb, cell 3, line 12`."""
    cell = f", cell {location.cell}" if location.cell else ""
    inside = f", in {location.function}" if location.function else ""
    return f"{location.file}{cell}, line {location.line}{inside}"


def tally(finding: Finding) -> str:
    """How many cases like this one failed, or nothing when it stands alone."""
    failed, tried = finding.failed, finding.tried
    if not failed or tried == 1:
        return ""
    if tried is None:
        return f"{counted(failed, 'case')} like this failed."
    if failed == tried:
        return f"{'Both' if tried == 2 else f'All {tried:,}'} cases like this failed."
    return f"{failed:,} of {tried:,} cases like this failed."


def standing(result: Result) -> list[str]:
    """Each reason why this result needs a person. Most results have none."""
    reasons = {
        "nothing to grade": result.problem is not None and not result.provisional,
        "provisional": result.provisional,
        "cut short": result.cut_short,
    }
    return [reason for reason, holds in reasons.items() if holds]


def notices(result: Result) -> list[Notice]:
    """Everything that qualifies the total, what costs points first."""
    found = [
        Notice(f"Penalty of {counted(penalty.points, 'point')}", penalty.message or penalty.id)
        for penalty in result.penalties
    ]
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
    return " ".join([*sentences, "The score may rise."])
