"""A result in about one screen of a terminal."""

from rich.console import Console

from pokergrade.report import plain, topics
from pokergrade.report.evidence import evidence
from pokergrade.report.screen import Screen
from pokergrade.report.wording import (
    FIXED,
    STATUS_LABELS,
    clip,
    counted,
    handed_in,
    no_grade,
    notices,
    out_of,
    titles,
    total,
)
from pokergrade.result import CriterionResult, Result, Status

_PROBLEMS = 3
_NOTES = 2
_MESSAGE_LIMIT = 400
_VALUE_LIMIT = 160
_TITLE_LIMIT = 40
_GUTTER = "    "
_COLOURS = {Status.PARTIAL: "yellow", Status.FAILED: "red", Status.BLOCKED: "red"}


def print_summary(result: Result, console: Console | None = None) -> None:
    """Print the score, the worst problems, and the criteria that are short of full marks."""
    result = topics.as_marked(result.for_student())
    screen = Screen(console or Console())
    score = out_of(total(result), result.max_score)
    screen.print((f"{result.rubric or 'Score'}: {score}", "bold"))
    if result.problem is not None:
        screen.print()
        screen.print((f"{no_grade(result)}: ", "bold red"), _sentence(result.problem))
    else:
        _print_problems(result, screen)
        _print_marks(result, screen)
    _print_remarks(result, screen)


def _print_problems(result: Result, screen: Screen) -> None:
    # Small diagnoses must not push a far costlier failure off the screen.
    problems = plain.problems(result, gravest_at=_PROBLEMS - 1)
    for number, problem in enumerate(problems[:_PROBLEMS], start=1):
        screen.print()
        message = _sentence(problem.message)
        screen.print(f"{number}. ", (message, "bold" if number == 1 else ""), hang=3)
        pieces = _details(problem)
        if number > 1:
            pieces = {label: pieces[label] for label in ("See", "Affects") if label in pieces}
        for label, text in pieces.items():
            screen.print((f"{label:<10}", "dim"), clip(text, _VALUE_LIMIT), indent=3, hang=10)
    if len(problems) > _PROBLEMS:
        screen.print()
        more = counted(len(problems) - _PROBLEMS, "more problem")
        screen.print(f"The HTML report shows {more}.")


def _details(problem: plain.Problem) -> dict[str, str]:
    pieces = {}
    if example := problem.example:
        if example.message not in ("", problem.message):
            pieces["Example"] = _sentence(example.message)
        pieces |= evidence(example)
        if example.steps:
            pieces["Steps"] = "; ".join(example.steps)
    if problem.criteria:
        pieces["Affects"] = titles(problem.criteria)
    if problem.hint:
        pieces["Hint"] = _sentence(problem.hint)
    return pieces


def _print_marks(result: Result, screen: Screen) -> None:
    """The criteria short of full marks, in as many columns as fit, then a count of the rest."""
    screen.print()
    short = [c for c in result.criteria if c.status is not Status.PASSED]
    if short:
        cells = _aligned(short)
        across = max((screen.width + len(_GUTTER)) // len(cells[0]), 1)
        styled = [(text, _COLOURS.get(c.status, "")) for text, c in zip(cells, short, strict=True)]
        for start in range(0, len(cells), across):
            screen.print(*styled[start : start + across])
    if passed := len(result.criteria) - len(short):
        count = f"{passed} of {len(result.criteria)} criteria" if short else "every criterion"
        screen.print(("Passed: ", "bold green"), count)


def _aligned(criteria: list[CriterionResult]) -> list[str]:
    """Each criterion's title, score and status, padded to one width."""
    rows = [
        (clip(c.title, _TITLE_LIMIT), out_of(c.score, c.max_score), STATUS_LABELS[c.status].lower())
        for c in criteria
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        f"{title:<{widths[0]}} {score:>{widths[1]}} {status:<{widths[2]}}{_GUTTER}"
        for title, score, status in rows
    ]


def _print_remarks(result: Result, screen: Screen) -> None:
    notes = [note.message for topic in topics.notes(result) for note in topic.findings]
    remarks = [(each.title, f"{each.message} {each.comment}") for each in notices(result)]
    remarks += [(c.title, " ".join(said)) for c in result.criteria if (said := plain.by_hand(c))]
    whole = {"Comment": result.comment, "Fix": result.fix and FIXED, "Receipt": handed_in(result)}
    remarks += [(title, message) for title, message in whole.items() if message]
    remarks += [("Note", note) for note in notes[:_NOTES]]
    if remarks:
        screen.print()
    for title, message in remarks:
        screen.print((f"{title}: ", "bold"), _sentence(message))
    if len(notes) > _NOTES:
        screen.print(f"The HTML report shows {counted(len(notes) - _NOTES, 'more note')}.")


def _sentence(message: str) -> str:
    return clip(" ".join(message.split()), _MESSAGE_LIMIT)
