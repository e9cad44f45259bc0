"""The commands that prepare an assignment: `rubric` and `release`."""

import json
from enum import Enum
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

import typer

from pokergrade.cli.options import RUBRIC_HELP
from pokergrade.errors import UsageError

if TYPE_CHECKING:
    from pokergrade.rubric.late import LatePolicy

rubric_app = typer.Typer(
    help="Write and check rubrics.", no_args_is_help=True, rich_markup_mode=None
)


@rubric_app.command()
def new(
    file: Annotated[Path, typer.Argument(help="The file to write.")] = Path("rubric.yaml"),
    model: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="five-card, the default, or three-card."),
    ] = None,
    solution: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Your own solution: a folder, a zip or one file."),
    ] = None,
    starter: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --solution, the files that students are given."),
    ] = None,
) -> None:
    """Write a rubric that fits your own solution, or a copy of a built-in one.

    Exits with 1, and leaves a draft, if the solution does not earn every behaviour point.
    """
    from pokergrade.assignments.rubrics import BUILT_IN, built_in_path
    from pokergrade.user_files import confirm_free, save

    if solution and model:
        raise UsageError("The assignment is told from `--solution`, so leave out `--from`.")
    if starter and not solution:
        raise UsageError("`--starter` needs `--solution`. Give the folder of your own solution.")
    if str(file) in BUILT_IN:
        file, model = Path(f"{file}.yaml"), str(file)
    confirm_free(file, "`{path}` already exists. Choose another name, or remove it first.")
    if solution:
        from pokergrade.cli.own_solution import set_up

        raise typer.Exit(set_up(file, solution, starter))
    save(file, built_in_path(model or "five-card").read_text(encoding="utf-8"))
    print(f"Wrote {file}. Edit it, then run: pokergrade rubric validate {file}")


@rubric_app.command()
def validate(
    rubric: Annotated[str, typer.Argument(help=RUBRIC_HELP)],
    solution: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also confirm that this solution gets full marks."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the solution's full report.")
    ] = None,
) -> None:
    """Check a rubric and its binding. Exits with 1 if the solution loses a point."""
    from pokergrade.assignments.rubrics import load_rubric
    from pokergrade.cli.own_solution import try_solution
    from pokergrade.grading import Settings, prepare
    from pokergrade.grading.starter_fit import confirm_bindings
    from pokergrade.result import points
    from pokergrade.sandbox import sandbox_available

    if html and not solution:
        raise UsageError("`--html` writes the report of a solution. Give one with `--solution`.")
    loaded, settings = load_rubric(rubric), Settings(sandboxed=sandbox_available(), hidden=True)
    prepare(loaded, settings)
    untried = confirm_bindings(loaded, settings)
    late = _late_policy(loaded.late) if loaded.late else []
    total = points(float(sum(criterion.points for criterion in loaded.criteria)))
    print(f"{rubric} is valid: {len(loaded.criteria)} criteria, worth {total} points.")
    for line in late:
        print(line)
    if untried:
        print("Warning: The C++ binding was not built, as this machine has no compiler.")
    if solution:
        raise typer.Exit(try_solution(solution, loaded, settings, html))
    if loaded.binding:
        print("Only a solution shows that a binding is right. Give yours with --solution.")


def _late_policy(policy: "LatePolicy") -> list[str]:
    """The policy as it was understood. Whether the students exist, only `grade` can tell."""
    from pokergrade.course.extensions import read_extensions
    from pokergrade.course.late import odd_extensions
    from pokergrade.result import visible
    from pokergrade.rubric.dates import format_date

    rows = read_extensions(policy)
    lines = [f"It is due on {format_date(policy.due())}. {policy.rule()}"]
    for row in (each for each in rows if not each.blank):
        times = (("is due", row.due), ("came", row.submitted))
        said = ", and ".join(f"{verb} on {format_date(when)}" for verb, when in times if when)
        lines.append(visible(f"The work of {row.student[0]} {said}."))
    return [*lines, *(f"Warning: {each}" for each in odd_extensions(rows, policy))]


@rubric_app.command()
def schema() -> None:
    """Print the rubric format as a JSON Schema, for an editor."""
    from pokergrade.assignments.rubrics import json_schema

    print(json.dumps(json_schema(), indent=2))


class Language(str, Enum):
    PYTHON = "python"
    CPP = "cpp"


class Target(str, Enum):
    KIT = "kit"
    GRADESCOPE = "gradescope"
    CLASSROOM50 = "classroom50"
    NBGRADER = "nbgrader"


_WRITERS = {
    Target.KIT: "pokergrade.authoring.kit.release:release",
    Target.GRADESCOPE: "pokergrade.platforms.hosted.release:release_gradescope",
    Target.CLASSROOM50: "pokergrade.platforms.hosted.release:release_classroom50",
    Target.NBGRADER: "pokergrade.platforms.nbgrader.release:release",
}


def release(
    rubric: Annotated[str, typer.Option(metavar="NAME|FILE", help=RUBRIC_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    language: Annotated[
        Language | None, typer.Option(help="The language that students write in.")
    ] = None,
    to: Annotated[Target, typer.Option(help="Who the files are for.")] = Target.KIT,
) -> None:
    """Write the kit for students, or the files that another system grades with."""
    print(resolve_name(_WRITERS[to])(rubric, language and language.value, out))
