"""What `rubric new` and `rubric validate` say of an instructor's own solution."""

from collections.abc import Iterator
from pathlib import Path
from shlex import join

from rich.console import Console

from pokergrade.authoring.new_rubric import Draft, write_rubric
from pokergrade.authoring.validation import grade_solution, read_solution
from pokergrade.grading import Settings
from pokergrade.grading.rubric_files import binding
from pokergrade.poker.assignments import Assignment
from pokergrade.report.shortfall import print_shortfall
from pokergrade.report.terminal import SafeConsole
from pokergrade.report.wording import out_of, total
from pokergrade.result import Result, listed, visible
from pokergrade.rubric import Rubric
from pokergrade.sandbox import sandbox_available
from pokergrade.user_files import save

_LANGUAGES = {"python": "Python", "cpp": "C++"}
_MOST_NAMED = 12
_MEND_BINDING = (
    "If the solution is right, correct the binding. If the course does not ask for this, list "
    "the operation in `omit` or delete the criterion."
)


def set_up(file: Path, solution: Path, starter: Path | None) -> int:
    """Write a rubric from a solution, say what came of it, and return the exit status."""
    draft = write_rubric(file, solution, starter, Settings(sandboxed=sandbox_available()))
    found, result, out = draft.found, draft.result, SafeConsole(Console())
    out.print(f"{solution} is {found.assignment.value} poker in {_LANGUAGES[found.language]}.")
    for sentence in (*found.found, *_about_files(draft, starter)):
        out.print("- ", str(sentence), indent=2, hang=2)
    print(visible(f"\nWrote {' and '.join(map(str, draft.written))}."))
    if result is None:
        print(visible(f"The solution could not be graded with this draft yet.\n{draft.problem}"))
    elif result.has_every_automatic_point:
        print(f"The solution gets full marks: {_score(result)}.")
    else:
        earned = " That is every behaviour point, and this costs the rest:" * draft.ready
        print(f"The solution gets {_score(result)}.{earned}")
        print_shortfall(result, unbound=_MEND_BINDING)

    validate = ["rubric", "validate", str(file), "--solution", str(solution)]
    if draft.ready:
        print(
            "\nNext, read the rubric and set its points. Then try it, and make the students' kit:"
        )
        release = ["release", "--rubric", str(file), "--language", found.language, "--out", "kit"]
        commands = [validate, release]
    else:
        what = "Finish the draft" if result is None else "Mend the solution or the draft"
        print(f"\n{what}, then run:")
        commands = [[*validate, "--html", "report.html"]]
    for command in commands:
        print(visible(f"  pokergrade {join(command)}"))
    return 0 if draft.ready else 1


def _about_files(draft: Draft, starter: Path | None) -> Iterator[str]:
    files = draft.files
    if names := listed(files.names, _MOST_NAMED, quoted=True):
        several = files.program and len(files.names) > 1
        program = f" The program is `{files.program}`." if several else ""
        exactly = "these names" if files.names[1:] else "that name"
        yield f"Students hand in {names}, under exactly {exactly}.{program}"
    if files.left_out:
        yield f"They are not asked for {listed(files.left_out, _MOST_NAMED, quoted=True)}."
    if not starter:
        has_interface = draft.found.binding or draft.found.assignment is Assignment.FIVE_CARD
        must = ", so your handout must say what each class and function is called"
        yield f"With no `--starter`, students are given no code{must if has_interface else ''}."


def try_solution(path: Path, rubric: Rubric, settings: Settings, html: Path | None) -> int:
    """Grade a solution, say what it lost, and return the exit status."""
    solution = read_solution(path)
    result = grade_solution(solution, rubric, settings)
    if result.has_every_automatic_point:
        print(visible(f"{path} gets full marks."))
    else:
        print(visible(f"But {path} does not get full marks. It gets {_score(result)}."))
        command = ["pokergrade", "rubric", "new", "new-rubric.yaml", "--solution", str(path)]
        write_one = (
            "If the course has names of its own, the rubric needs a binding. "
            f"`{join(command)}` writes one."
        )
        bound = result.language and binding(rubric, result.language).path
        print_shortfall(result, unbound=_MEND_BINDING if bound else write_one)
    if html:
        from pokergrade.report.html import render_report

        save(html, render_report(result, solution.sources, instructor=True))
        print(visible(f"The full report is in {html}"))
    return 0 if result.has_every_automatic_point else 1


def _score(result: Result) -> str:
    return out_of(total(result), result.max_score)
