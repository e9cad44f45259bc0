"""What a run came to, as plain text."""

from collections import Counter

from pokergrade.course.run import Outcome
from pokergrade.report.cohort import is_scored
from pokergrade.report.wording import counted
from pokergrade.result import points


def roundup(outcome: Outcome) -> str:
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
