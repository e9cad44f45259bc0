"""A student's marks and their history, as `adjust` prints them."""

from textwrap import indent

from pokergrade.course.adjustments import adjusted
from pokergrade.course.changes import Standing
from pokergrade.course.history import OFFER, history_line, standing
from pokergrade.course.marking import total_if_accepted
from pokergrade.result import CriterionResult, points


def describe_marks(marks: Standing, *, new: int) -> str:
    """The total and so many last entries of the history, or with none every mark and entry."""
    result, history = adjusted(marks.automatic, marks.record, marks.history), marks.history
    who = f"{result.name} ({result.student})" if result.name else result.student
    total = f"{points(result.score)} / {points(result.max_score)}"
    lines = [f"{who}: {total}{', provisional' if result.provisional else ''}"]
    if not new:
        width = max(map(len, [*(c.id for c in result.criteria), *(p.id for p in result.penalties)]))
        lines += [f"  {each.id:{width}}  {_mark(each)}" for each in result.criteria]
        lines += [
            f"  {each.id:{width}}  {'+' if each.points < 0 else '-'}{points(abs(each.points))}"
            for each in result.penalties
        ]
        lines.append("History:" if history else "Nothing has been adjusted.")
    lines += [f"  {history_line(each)}" for each in history[-new:]]
    return "\n".join([*lines, *(f"Needs a person: {why}" for why in result.attention)])


def describe_offer(marks: Standing) -> str:
    """The edit that a marker may accept, and the total with it. Otherwise nothing."""
    automatic = marks.automatic
    if automatic.offer is None:
        return ""
    total = points(total_if_accepted(marks) or 0)
    if (made := standing(marks.history).get(OFFER)) and made.accepted:
        how = "It is accepted, which --no-accept undoes"
    else:
        how = "To accept it, add --accept, with --less N to take points off"
    heading = f"With this edit the work earns {total} / {points(automatic.max_score)}. {how}."
    return f"{heading}\n{indent(automatic.offer.diff.rstrip(), '  ')}"


def _mark(criterion: CriterionResult) -> str:
    earned = criterion.status.value if criterion.score is None else points(criterion.score)
    return f"{earned} / {points(criterion.max_score)}{', adjusted' if criterion.adjusted else ''}"
