"""`pokergrade grade`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pokergrade.cli.options import RUBRIC_HELP, Exhaustive, Seed
from pokergrade.errors import UsageError


def grade(
    source: Annotated[
        Path,
        typer.Argument(help="Holds a folder, file or zip for each student, or an nbgrader course."),
    ],
    rubric: Annotated[str, typer.Option(metavar="NAME|FILE", help=RUBRIC_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the grades and reports go.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Students at a time. By default, one for each core."),
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which one, in an nbgrader course.")
    ] = None,
    exhaustive: Exhaustive = False,
    seed: Seed = 0,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run student code with your own rights.")
    ] = False,
) -> None:
    """Grade a class. Exits with 0 when every submission has a result, whatever its score."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from pokergrade.course.run import GRADER_FAILED, grade_class
    from pokergrade.grading import Settings
    from pokergrade.grading.supplied import starters
    from pokergrade.intake import list_class
    from pokergrade.intake.layout import answers
    from pokergrade.result import Status, points
    from pokergrade.rubric import load_rubric
    from pokergrade.runner.sandbox import protections

    loaded = load_rubric(rubric)
    if os.path.realpath(out) == os.path.realpath(source):
        raise UsageError(f"`{out}` holds the submissions. Give `--out` a folder of its own.")
    supplied = [file for files in starters(loaded).values() for file in files]
    students = list_class(
        source, ignore=out, assignment=assignment, fits=lambda work: answers(work, supplied)
    )
    expected = {file.path for file in supplied}
    if all(entry.path.name in expected for entry in students.entries):
        raise UsageError(f"`{source}` is one student's work, not a class. Use `pokergrade check`.")
    if not no_sandbox and (lacks := [f"{p.name}: {p.lack}" for p in protections() if p.lack]):
        raise UsageError(
            f"Student code cannot be sandboxed here. {' '.join(lacks)} To grade all the same, with "
            "student code able to do whatever you can, add `--no-sandbox`."
        )
    settings = Settings(seed=seed, exhaustive=exhaustive, sandboxed=not no_sandbox)
    columns, console = (*Progress.get_default_columns(), MofNCompleteColumn()), Console(stderr=True)
    # A bar that refreshes itself runs a thread, which is unsafe beside a fork.
    bar = Progress(
        *columns, console=console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False
    )
    with bar:
        task = bar.add_task("Grading", total=len(students.entries))
        results = grade_class(
            students,
            loaded,
            out,
            settings,
            jobs=jobs or _cores(),
            on_result=lambda _: bar.update(task, advance=1, refresh=True),
        )
    scores = [result.score for result in results if not (result.provisional or result.problem)]
    print(f"Results for {len(results)} submissions.")
    if scores:
        mean, most = points(sum(scores) / len(scores)), points(results[0].max_score)
        print(f"The {len(scores)} that are fully marked have a mean of {mean} out of {most}.")
    if waiting := sum(bool(r.problem or r.provisional or r.cut_short) for r in results):
        print(f"{waiting} should be looked at, and are listed first in the index.")
    print(f"Reports: {(out / 'index.html').absolute()}\nGrades:  {(out / 'grades.csv').absolute()}")
    failed = [each for each in results if any(c.status is Status.ERROR for c in each.criteria)]
    if failed:
        ours = next((each for each in failed if GRADER_FAILED in str(each.problem)), None)
        typer.echo(
            f"Error: {len(failed)} could not be graded. {(ours or failed[0]).problem}", err=True
        )
        raise typer.Exit(3 if ours else 2)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
