"""A result in about one screen of a terminal."""

from rich.console import Console
from rich.text import Text

from pokergrade.poker.cards import SUIT_LETTERS, SUIT_SYMBOLS
from pokergrade.report import grouping, plain
from pokergrade.report.wording import (
    FIXED,
    STATUS_LABELS,
    clip,
    counted,
    handed_in,
    location_text,
    notices,
    out_of,
    problem_heading,
    slip_opening,
    titles,
    total,
)
from pokergrade.result import CriterionResult, Result, Status, visible

_PROBLEMS = 3
_NOTES = 2
_MESSAGE_LIMIT = 400
_VALUE_LIMIT = 160
_TITLE_LIMIT = 40
_BRIEF = ("See", "Confirmed", "Affects")
_GUTTER = "    "
_COLOURS = {Status.PARTIAL: "yellow", Status.FAILED: "red", Status.BLOCKED: "red"}
_WIDEST = 100
_ASCII_SUBSTITUTES = str.maketrans(SUIT_SYMBOLS + "‘’“”–—−×", SUIT_LETTERS + "''\"\"---x")


class SafeConsole:
    """Prints what a student may have written, never as markup, an escape or a workflow command."""

    def __init__(self, console: Console) -> None:
        self._console = console
        # One column is kept for the backslash that disarms a workflow command.
        self.width = min(console.width, _WIDEST) - 1

    def print(self, *parts: str | tuple[str, str], indent: int = 0, hang: int = 0) -> None:
        """Print one paragraph of texts or (text, style) pairs, later lines `hang` further in."""
        text = Text()
        for part in parts:
            words, style = (part, "") if isinstance(part, str) else part
            text.append(self._printable(words), style)
        text.highlight_regex(r"`[^`]+`", "cyan")
        lead, text = text[:hang], text[hang:]
        for line in text.wrap(self._console, max(self.width - indent - hang, 10), overflow="fold"):
            line = lead + line
            line.rstrip()
            # GitHub Actions obeys a line that starts with `::`, and wrapping can put one there.
            guard = "\\" if line.plain.lstrip().startswith("::") else ""
            self._console.print(Text(" " * indent + guard) + line, soft_wrap=True)
            lead = Text(" " * hang)

    def _printable(self, text: str) -> str:
        text = visible(text).replace("\n", "\\n").replace("\t", " ")
        return "".join(map(self._encodable, text)).replace("##[", "##\\[")

    def _encodable(self, character: str) -> str:
        try:
            character.encode(self._console.encoding)
        except UnicodeEncodeError:
            return (
                character.translate(_ASCII_SUBSTITUTES).encode("ascii", "backslashreplace").decode()
            )
        return character


def print_summary(result: Result, console: Console | None = None) -> None:
    """Print the score, the worst problems, and the criteria that are short of full marks."""
    result = grouping.without_overruled(result.for_student())
    out = SafeConsole(console or Console())
    score = out_of(total(result), result.max_score)
    out.print((f"{result.rubric or 'Score'}: {score}", "bold"))
    print_slips(result, out)
    if result.problem is not None:
        out.print()
        out.print((f"{problem_heading(result)}: ", "bold red"), _one_line(result.problem))
    else:
        _print_problems(result, out)
        print_marks(result, out)
    _print_remarks(result, out)


def print_slips(result: Result, out: SafeConsole) -> None:
    """Each slip, with its line before and after the mend."""
    if result.slips:
        out.print()
        out.print((slip_opening(result), "bold red"))
    for slip in result.slips:
        out.print((f"{location_text(slip.at)}: ", "bold"), _one_line(slip.change), indent=3)
        for label, line in plain.slip_lines(slip):
            out.print((f"{label:<10}", "dim"), line, indent=3, hang=10)


def _print_problems(result: Result, out: SafeConsole) -> None:
    # Small diagnoses must not push a far costlier failure off the screen.
    problems = plain.problems(result, costliest_at=_PROBLEMS - 1)
    for number, problem in enumerate(problems[:_PROBLEMS], start=1):
        out.print()
        message = _one_line(problem.message)
        out.print(f"{number}. ", (message, "bold" if number == 1 else ""), hang=3)
        pieces = _details(problem)
        if number > 1:
            pieces = {label: pieces[label] for label in _BRIEF if label in pieces}
        for label, text in pieces.items():
            limit = _MESSAGE_LIMIT if label == "Example" else _VALUE_LIMIT
            out.print((f"{label:<10}", "dim"), clip(text, limit), indent=3, hang=10)
    if len(problems) > _PROBLEMS:
        out.print()
        more = counted(len(problems) - _PROBLEMS, "more problem")
        out.print(f"The HTML report shows {more}.")


def _details(problem: plain.Problem) -> dict[str, str]:
    pieces = {}
    if example := problem.example:
        if example.message not in ("", problem.message):
            pieces["Example"] = _one_line(example.message)
        pieces |= plain.evidence(example)
        if example.steps:
            pieces["Steps"] = "; ".join(example.steps)
    if problem.confirmation:
        pieces["Confirmed"] = "by a trial: these failures went away when a copy was changed there"
    if problem.criteria:
        pieces["Affects"] = titles(problem.criteria)
    if problem.hint:
        pieces["Hint"] = _one_line(problem.hint)
    return pieces


def print_marks(result: Result, out: SafeConsole) -> None:
    """The criteria short of full marks, in as many columns as fit, then a count of the rest."""
    out.print()
    short = [c for c in result.criteria if c.status is not Status.PASSED]
    if short:
        cells = _aligned(short)
        across = max((out.width + len(_GUTTER)) // len(cells[0]), 1)
        styled = [(text, _COLOURS.get(c.status, "")) for text, c in zip(cells, short, strict=True)]
        for start in range(0, len(cells), across):
            out.print(*styled[start : start + across])
    if passed := len(result.criteria) - len(short):
        count = f"{passed} of {len(result.criteria)} criteria" if short else "every criterion"
        out.print(("Passed: ", "bold green"), count)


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


def _print_remarks(result: Result, out: SafeConsole) -> None:
    notes = [note.message for group in grouping.notes(result) for note in group.findings]
    remarks = [(each.title, f"{each.message} {each.comment}") for each in notices(result)]
    remarks += [
        (c.title, " ".join(said)) for c in result.criteria if (said := plain.instructor_remarks(c))
    ]
    whole = {"Comment": result.comment, "Fix": result.fix and FIXED, "Receipt": handed_in(result)}
    remarks += [(title, message) for title, message in whole.items() if message]
    remarks += [("Note", note) for note in notes[:_NOTES]]
    if remarks:
        out.print()
    for title, message in remarks:
        out.print((f"{title}: ", "bold"), _one_line(message))
    if len(notes) > _NOTES:
        out.print(f"The HTML report shows {counted(len(notes) - _NOTES, 'more note')}.")


def _one_line(message: str) -> str:
    return clip(" ".join(message.split()), _MESSAGE_LIMIT)
