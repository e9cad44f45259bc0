"""Tells an instructor, in a terminal, where their own solution falls short of their rubric."""

from rich.console import Console

from pokergrade.assignments.messages import misconceptions
from pokergrade.report import plain
from pokergrade.report.terminal import SafeConsole, print_marks, print_slips
from pokergrade.report.wording import clip, notices, titles
from pokergrade.result import Result, Status

_MOST_PROBLEMS = 6
_MOST_OUTPUT_LINES = 4
_LIMIT = 400
_HAND = {"Cards", "Expected"}
_RULES = {"ace_not_low": "high", "ace_not_high": "low"}
"""The place of the ace that would make each of these misconceptions right."""


def print_shortfall(result: Result, *, unbound: str) -> None:
    """Each cause of lost points, hidden or not. `unbound` is the cure for a missing operation."""
    out = SafeConsole(Console())
    if result.problem:
        out.print("None of it could be graded. A student would be told: ", result.problem)
        return
    print_slips(result, out)
    # What stops a rubric from being used comes before remarks on files and style.
    problems = sorted(plain.problems(result), key=lambda each: not _is_behaviour(each))
    names = {each.message: each.id for each in result.diagnoses}
    told = set()
    for number, problem in enumerate(problems[:_MOST_PROBLEMS], start=1):
        out.print()
        heading, pieces = _told(problem, names.get(problem.message), unbound)
        out.print(f"{number}. ", (f"{titles(problem.criteria)}: {heading}", "bold"), hang=3)
        for label, text in pieces:
            if label != "To mend" or text not in told:
                out.print((f"{label:<10}", "dim"), clip(text, _LIMIT), indent=3, hang=10)
            told.add(text)
    if more := len(problems[_MOST_PROBLEMS:]):
        out.print()
        out.print(f"`rubric validate` with `--html FILE` shows {more} more.")
    print_marks(result, out)
    for notice in notices(result)[: len(result.penalties)]:
        out.print((f"{notice.title}: ", "bold"), notice.message)


def _told(
    problem: plain.Problem, diagnosis: str | None, unbound: str
) -> tuple[str, list[tuple[str, str]]]:
    """A heading, and the evidence by its labels."""
    finding, states = problem.example, {each.status for each in problem.criteria}
    evidence = plain.evidence(finding) if finding else {}
    pieces = [(label, text.replace("\n", "; ")) for label, text in evidence.items()]
    wrong = f"the solution is wrong{' on some hands' if evidence.keys() >= _HAND else ''}."
    if diagnosis and diagnosis in misconceptions():
        if diagnosis in _RULES:
            rule = f"`rules: {{ace: {_RULES[diagnosis]}}}`"
            pieces.append(("To mend", f"If that is your course's rule, put {rule} in the rubric."))
        return f"{wrong} {misconceptions()[diagnosis].title}.", pieces
    pieces.insert(0, ("Feedback", f"“{' '.join(problem.message.split())}”"))
    if finding and finding.output and Status.BLOCKED in states:
        lines = finding.output.text.splitlines()[:_MOST_OUTPUT_LINES]
        pieces += [("" if number else "Error", line) for number, line in enumerate(lines)]
    if not _is_behaviour(problem):
        return "a student would lose points for this.", pieces
    if states <= {Status.MANUAL, Status.ERROR}:
        return "a person would have to mark the solution.", pieces
    if evidence.keys() >= {"Expected", "Given"} or (finding and finding.heat):
        return wrong, pieces
    return "this fails in the solution.", [*pieces, ("To mend", unbound)]


def _is_behaviour(problem: plain.Problem) -> bool:
    return any(each.group == "behaviour" for each in problem.criteria)
