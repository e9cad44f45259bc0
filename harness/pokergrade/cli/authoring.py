"""The commands that prepare an assignment: `rubric` and `release`."""

import json
from enum import Enum
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated

import typer

from pokergrade.cli.options import RUBRIC_HELP

if TYPE_CHECKING:
    from pokergrade.rubric.late import LatePolicy

rubric_app = typer.Typer(
    help="Write and check rubrics.", no_args_is_help=True, rich_markup_mode=None
)


@rubric_app.command()
def new(
    file: Annotated[Path, typer.Argument(help="The file to write.")] = Path("rubric.yaml"),
    model: Annotated[
        str, typer.Option("--from", metavar="NAME", help="five-card or three-card.")
    ] = "five-card",
) -> None:
    """Write a copy of a built-in rubric, to edit."""
    from pokergrade.assignments.rubrics import BUILT_IN, built_in_path
    from pokergrade.user_files import confirm_free, save

    if str(file) in BUILT_IN:
        file, model = Path(f"{file}.yaml"), str(file)
    text = built_in_path(model).read_text(encoding="utf-8")
    confirm_free(file, "`{path}` already exists. Choose another name, or remove it first.")
    save(file, text)
    print(f"Wrote {file}. Edit it, then run: pokergrade rubric validate {file}")


@rubric_app.command()
def validate(
    rubric: Annotated[str, typer.Argument(help=RUBRIC_HELP)],
    solution: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also confirm that this solution gets full marks."),
    ] = None,
) -> None:
    """Check a rubric, and say what it is worth. Exits with 1 if the solution loses a point."""
    from pokergrade.assignments.rubrics import load_rubric
    from pokergrade.grading import Settings, assess, prepare
    from pokergrade.intake import read_submission
    from pokergrade.report.terminal import print_summary
    from pokergrade.result import points
    from pokergrade.result.scoring import score
    from pokergrade.sandbox import sandbox_available

    loaded, settings = load_rubric(rubric), Settings(sandboxed=sandbox_available(), hidden=True)
    prepare(loaded, settings)
    late = _late_policy(loaded.late) if loaded.late else []
    total = points(float(sum(criterion.points for criterion in loaded.criteria)))
    print(f"{rubric} is valid: {len(loaded.criteria)} criteria, worth {total} points.")
    for line in late:
        print(line)
    if solution is None:
        return
    result = score(assess(read_submission(solution), loaded, settings), loaded)
    if not result.has_every_automatic_point:
        shown = tuple(each.model_copy(update={"hidden": False}) for each in result.criteria)
        print(f"But {solution} does not get full marks.\n")
        print_summary(result.model_copy(update={"criteria": shown}))
        raise typer.Exit(1)
    print(f"{solution} gets full marks.")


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
