"""`pokergrade check`."""

from pathlib import Path
from typing import Annotated

import typer

from pokergrade.cli.options import RUBRIC_HELP, Exhaustive, Seed


def check(
    path: Annotated[Path, typer.Argument(help="A folder, a file or an archive.")] = Path("."),
    rubric: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help=f"{RUBRIC_HELP} By default, told from the files."),
    ] = None,
    json: Annotated[Path | None, typer.Option(help="Write the result as JSON.")] = None,
    html: Annotated[Path | None, typer.Option(help="Write the full report.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Write the result as JUnit XML.")] = None,
    exhaustive: Exhaustive = False,
    seed: Seed = 0,
) -> None:
    """Check one submission. Exits with 0 if it earns every automatic point, and 1 if not."""
    from pokergrade import grading
    from pokergrade.course.output import save
    from pokergrade.intake import read_submission
    from pokergrade.report.terminal import print_summary

    submission = read_submission(path)
    result = grading.check(submission, rubric=rubric, exhaustive=exhaustive, seed=seed)
    print_summary(result)
    if json:
        save(json, result.for_student().to_json())
    if junit:
        from pokergrade.report.junit import render_junit

        save(junit, render_junit(result))
    if html:
        from pokergrade.report.html import render_report

        save(html, render_report(result, submission.sources))
        print(f"The full report is in {html}")
    raise typer.Exit(0 if result.has_every_automatic_point else 1)
