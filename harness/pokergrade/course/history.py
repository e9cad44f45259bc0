"""A student's marks with their history, as plain text."""

from collections.abc import Sequence

from pokergrade.course.records import OVERALL, Adjustment
from pokergrade.result import CriterionResult, Result, points


def statement(result: Result, history: Sequence[Adjustment], *, whole: bool) -> str:
    """The total and the last entry of the history, or for the `whole` every mark and entry."""
    who = f"{result.name} ({result.student})" if result.name else result.student
    total = f"{points(result.score)} / {points(result.max_score)}"
    lines = [f"{who}: {total}{', provisional' if result.provisional else ''}"]
    if whole:
        width = max(len(each.id) for each in result.criteria)
        lines += [f"  {each.id:{width}}  {_mark(each)}" for each in result.criteria]
        lines += [f"  {each.id:{width}}  -{points(each.points)}" for each in result.penalties]
        lines.append("History:" if history else "Nothing has been adjusted.")
    lines += [f"  {entry(each)}" for each in (history if whole else history[-1:])]
    return "\n".join([*lines, *(f"Needs a person: {why}" for why in result.attention)])


def entry(made: Adjustment) -> str:
    """One line of a history."""
    mark = "automatic" if made.points is None else points(float(made.points))
    what = "looked at" if made.criterion == OVERALL else f"{made.criterion}: {mark}"
    said = f', "{" ".join(made.comment.split())}"' if made.comment else ""
    return f"{made.made.astimezone():%Y-%m-%d %H:%M} {made.by}  {what}{said}"


def _mark(criterion: CriterionResult) -> str:
    earned = criterion.status.value if criterion.score is None else points(criterion.score)
    return f"{earned} / {points(criterion.max_score)}{', adjusted' if criterion.adjusted else ''}"
