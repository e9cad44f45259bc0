"""What a run came to, and a student's marks with their history, as plain text."""

from collections import Counter
from collections.abc import Sequence

from pokergrade.course.records import OVERALL, Adjustment
from pokergrade.course.run import Outcome
from pokergrade.report.cohort import is_scored
from pokergrade.report.wording import counted
from pokergrade.result import CriterionResult, Result, points


def run_statement(outcome: Outcome) -> str:
    """What was graded, and what is left for a person."""
    course, handed_in = outcome.course, [each for each in outcome.results if not each.missing]
    origin = (
        "" if course.system in ("folder", "git", "nbgrader") else f" from {course.system.title()}"
    )
    lines = [
        (
            f"Results for {counted(len(handed_in), 'submission')}{origin}. Code was run for "
            f"{outcome.ran:,}."
        )
    ]
    if scores := [each.score for each in handed_in if is_scored(each)]:
        mean, most = points(sum(scores) / len(scores)), points(handed_in[0].max_score)
        lines.append(f"Scored: {len(scores):,}, with a mean of {mean} out of {most}.")
    fates = Counter(each.fate for each in course.files)
    counts = {
        "Late": sum(each.late for each in handed_in),
        "On the roster, with nothing handed in": len(outcome.results) - len(handed_in),
        "Files superseded by a later attempt": fates["superseded"],
        "Files that belong to no student": fates["unplaced"],
    }
    lines += [f"{what}: {count:,}." for what, count in counts.items() if count]
    if waiting := sum(bool(each.attention) for each in outcome.results):
        lines.append(
            f"In need of a person: {waiting:,}. See the index, or run `pokergrade review`."
        )
    return "\n".join(lines)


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
