"""`pokergrade export`."""

from enum import Enum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pokergrade.errors import UsageError


class Target(str, Enum):
    NBGRADER = "nbgrader"


def export(
    results: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `grade`.")],
    to: Annotated[Target, typer.Option(help="The system that the grades go to.")],
    course: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of the nbgrader course.")
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which one. By default, the one graded.")
    ] = None,
) -> None:
    """Record a class's grades and reports in another system."""
    from pokergrade.course.output import read_report, read_results
    from pokergrade.platforms.nbgrader.export import export
    from pokergrade.result import visible

    if course is None:
        raise UsageError(f"`--to {to.value}` needs `--course`, the folder that holds `submitted`.")
    print(visible(export(read_results(results), partial(read_report, results), course, assignment)))
