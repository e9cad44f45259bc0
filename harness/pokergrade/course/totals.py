"""Whose totals differ from the last export or, before any, from the previous run, and why."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

from pokergrade.course.gradebook import Gradebook, StudentRecord, finished_course
from pokergrade.report.grades_csv import csv_text, spreadsheet_cell
from pokergrade.report.wording import is_marked_by_hand, total
from pokergrade.result import Result, points
from pokergrade.result.model import ADDITION, DEDUCTED, OVERRIDE

FILE = "changes.csv"
_MOST_TOLD = 10
_PENALTIES = {DEDUCTED: "Deductions", ADDITION: "Points added by hand"}


@dataclass(frozen=True)
class ChangedTotal:
    """A total is empty while there is none."""

    student: str
    before: str
    after: str
    reason: str


def changed_totals(book: Gradebook, results: Sequence[Result]) -> list[ChangedTotal]:
    """Of the class's summaries. There are none after a first run."""
    if not (compared := book.compared()):
        return []
    has_roster, exported = finished_course(book).roster is not None, book.has_exported()
    changed = []
    for record, now in zip(book.records(), results, strict=True):
        old_record, old = compared.get(record.student, (None, None))
        before, after = _total(old), _total(now)
        # An upload is scaled, so the same total out of other points is another grade.
        is_rescaled = old and old.max_score != now.max_score and after not in ("", "0")
        if before == after and not is_rescaled:
            continue
        if old and old_record:
            reason = "; ".join(_reasons(old_record, old, record, now))
        elif exported and has_roster and record.receipt.row is None:
            continue  # No export takes someone who is not on the roster.
        else:
            reason = "Not exported yet" if exported else "New in the class"
        changed.append(ChangedTotal(record.student, before, after, reason))
    return changed


def render_changes(changed: Sequence[ChangedTotal]) -> str:
    """The text of `changes.csv`."""
    rows = (map(spreadsheet_cell, astuple(each)) for each in changed)
    return csv_text([["student", "before", "after", "reason"], *rows])


def describe_changes(book: Gradebook, results: Sequence[Result]) -> str:
    """What `grade` ends with. It is nothing after a first run."""
    since = "the last export" if book.has_exported() else "the previous run"
    if not (changed := changed_totals(book, results)):
        return f"No total has changed since {since}." if book.compared() else ""
    lines = [f"Totals that have changed since {since}: {len(changed):,}. See {FILE}."]
    lines += [
        f"  {each.student}: {each.before or 'none'} to {each.after or 'none'}. {each.reason}."
        for each in changed[:_MOST_TOLD]
    ]
    return "\n".join([*lines, *["  ..."] * bool(changed[_MOST_TOLD:])])


def _total(result: Result | None) -> str:
    if result is None or (result.missing and not is_marked_by_hand(result)):
        return ""
    return "" if (score := total(result)) is None else points(score)


def _reasons(
    old_record: StudentRecord, old: Result, record: StudentRecord, now: Result
) -> Iterator[str]:
    if old_record.handed_in != record.handed_in:
        yield "Work was handed in" if old.missing else "Other work was handed in"
    elif old_record.work != record.work:
        yield "A fix was made" if record.fix else "The fix was removed"
    earlier = {each.id: each for each in old.criteria}
    for each in now.criteria if not (old.missing and not now.missing) else ():
        was = earlier.pop(each.id, None)
        if was is None:
            yield f"{each.title} is new in the rubric"
        elif was.score != each.score:
            why = " (by hand)" if each.adjusted else ""
            why = (
                f" (now out of {points(each.max_score)})"
                if was.max_score != each.max_score
                else why
            )
            yield f"{each.title} went from {_mark(was.score)} to {_mark(each.score)}{why}"
    if not old.missing:
        yield from (f"{each.title} has left the rubric" for each in earlier.values())
    if old.max_score != now.max_score and old.score == now.score:
        yield f"The total is now out of {points(now.max_score)}"
    before, after = _taken(old), _taken(now)
    if OVERRIDE in after or OVERRIDE in before:
        yield "The total was set by hand" if OVERRIDE in after else "The total is automatic again"
    for name in dict.fromkeys((*before, *after)):
        if name != OVERRIDE and before[name] != after[name]:
            first, last = (
                points(it[name] / (-100 if name == ADDITION else 100) + 0) for it in (before, after)
            )
            yield f"{_PENALTIES.get(name, f'The penalty `{name}`')} went from {first} to {last}"


def _taken(result: Result) -> Counter[str]:
    """In hundredths of a point, by the penalty's id."""
    taken: Counter[str] = Counter()
    for each in result.penalties:
        taken[each.id] += round(100 * each.points)
    return taken


def _mark(score: float | None) -> str:
    return "undecided" if score is None else points(score)
