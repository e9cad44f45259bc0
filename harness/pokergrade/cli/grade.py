"""`pokergrade grade`."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokergrade.cli.options import RUBRIC_HELP, Exhaustive, Seed
from pokergrade.errors import UsageError

if TYPE_CHECKING:
    from pokergrade.course.run import ClassRun


def grade(
    source: Annotated[
        Path,
        typer.Argument(
            help="An LMS download, or a folder with each student's folder, file or zip."
        ),
    ],
    rubric: Annotated[str, typer.Option(metavar="NAME|FILE", help=RUBRIC_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the grades and reports go.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Students at a time. By default, one for each core."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The class list. Later runs remember it.")
    ] = None,
    student: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Regrade only this student. Repeatable.")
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
    from pokergrade.assignments.rubrics import BUILT_IN, load_rubric
    from pokergrade.course.cluster import run_on_cluster
    from pokergrade.course.job import confirm_sandbox
    from pokergrade.course.roster.reading import read_roster
    from pokergrade.course.run import GradeOptions, grade_class, run_here
    from pokergrade.grading import Settings
    from pokergrade.grading.rubric_files import starters
    from pokergrade.lms.listing import list_class
    from pokergrade.sandbox.system import usable_cores

    gc.freeze()  # A worker's collections would copy every page of what was imported.
    loaded = load_rubric(rubric)
    if os.path.realpath(out) == os.path.realpath(source):
        raise UsageError(f"`{out}` holds the submissions. Give `--out` a folder of its own.")
    starter = [file for files in starters(loaded).values() for file in files]
    options = GradeOptions(
        students=list_class(source, ignore=out, assignment=assignment, starter=starter),
        rubric=loaded,
        rubric_file=None if rubric in BUILT_IN else Path(rubric),
        settings=Settings(seed=seed, exhaustive=exhaustive, sandboxed=not no_sandbox),
        roster=read_roster(roster) if roster else None,
        only=student or (),
        executor=partial(run_on_cluster, scheduler)
        if scheduler
        else partial(run_here, jobs or usable_cores()),
    )
    if not scheduler:
        confirm_sandbox(options.settings)
    with _progress_bar() as progress:
        run = grade_class(options, out, progress)
    raise typer.Exit(_print_run(run, out))


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns, console = (*Progress.get_default_columns(), MofNCompleteColumn()), Console(stderr=True)
    # A bar that refreshes itself runs a thread, which is unsafe beside a fork.
    bar = Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    with bar:
        task = bar.add_task("Grading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def _print_run(run: "ClassRun", out: Path) -> int:
    """Print what came of a run, and return the exit status."""
    from pokergrade.course.run import describe_run
    from pokergrade.result import Status, visible

    print(visible(describe_run(run)))
    print(f"Reports: {(out / 'index.html').absolute()}\nGrades:  {(out / 'grades.csv').absolute()}")
    if run.changes:
        print(visible(run.changes))
    for warning in run.warnings:
        typer.echo(f"Warning: {visible(warning)}", err=True)
    failed = [r for r in run.results if any(c.status is Status.ERROR for c in r.criteria)]
    if not failed:
        return 0
    ours = next((each for each in failed if each.student in run.grader_failed), None)
    why = (ours or failed[0]).problem or f"The report of `{failed[0].student}` says why."
    typer.echo(f"Error: {len(failed)} could not be graded in full. {why}", err=True)
    return 3 if ours else 2
