"""`pokergrade export`."""

from enum import Enum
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
    from pokergrade.course.gradebook import open_gradebook
    from pokergrade.course.marking import final_result
    from pokergrade.course.policy import outdated
    from pokergrade.platforms.nbgrader.export import export
    from pokergrade.report.html import render_report
    from pokergrade.result import visible

    if course is None:
        raise UsageError(f"`--to {to.value}` needs `--course`, the folder that holds `submitted`.")
    with open_gradebook(results) as book:
        if why := outdated(book):
            raise UsageError(why)
        present = [each for each in book.enrolments() if not each.receipt.missing]
        final = {each.student: final_result(book, each) for each in present}
        works = {each.student: each.work for each in present}

        def report(student: str) -> str:
            return render_report(final[student], book.sources(works[student]))

        print(visible(export(list(final.values()), report, course, assignment)))
