"""`pokergrade export`."""

from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokergrade.errors import UsageError
from pokergrade.lms import SYSTEMS

if TYPE_CHECKING:
    from pokergrade.course.gradebook import Gradebook


_OTHER_FLAGS = {"nbgrader": {"--course", "--assignment"}, "folders": {"--out"}}
"""The flags that apply to each destination which is not an LMS."""
_LMS_FLAGS = {"--out", "--roster", "--skip-waiting", "--zero-missing", "--changed"}
_CHOICES = [*(name for name, each in SYSTEMS.items() if each.takes_grades), *_OTHER_FLAGS]

Destination = Enum("Destination", {name: name for name in _CHOICES}, type=str)  # type: ignore[misc]


def export(
    results: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `grade`.")],
    to: Annotated[Destination, typer.Option(help="The system that the grades go to.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A folder, or a .csv file. By default, DIR/export."),
    ] = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The LMS's own sheet. By default, that of `grade`."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The assignment's title in the LMS.")
    ] = None,
    skip_waiting: Annotated[
        bool, typer.Option("--skip-waiting", help="Leave out those who wait for a person.")
    ] = False,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give 0 to those who handed in nothing.")
    ] = False,
    changed: Annotated[
        bool, typer.Option("--changed", help="Only the totals that DIR/changes.csv lists.")
    ] = False,
    course: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of the nbgrader course.")
    ] = None,
    assignment: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Which one in nbgrader. By default, the one graded."),
    ] = None,
) -> None:
    """Write a class's grades and reports for another system, or its code as folders."""
    from pokergrade.course.gradebook import open_gradebook
    from pokergrade.course.roster.reading import read_roster
    from pokergrade.course.staleness import outdated
    from pokergrade.lms.export import ExportOptions, export_folders, export_grades, note_export
    from pokergrade.lms.upload import ExportWarnings
    from pokergrade.result import visible

    given = {
        "--out": out,
        "--roster": roster,
        "--column": column,
        "--skip-waiting": skip_waiting,
        "--zero-missing": zero_missing,
        "--changed": changed,
        "--course": course,
        "--assignment": assignment,
    }
    for flag, value in given.items():
        if value and flag not in _flags_for(to.value):
            raise UsageError(f"`--to {to.value}` has no use for `{flag}`. Leave it out.")
    if to.value == "nbgrader" and course is None:
        raise UsageError("`--to nbgrader` needs `--course`, the folder that holds `submitted`.")
    warnings = ExportWarnings()
    with open_gradebook(results, write=to.value != "folders") as book:
        if why := outdated(book):
            raise UsageError(why)
        if course:
            lines = [_to_nbgrader(book, course, assignment)]
            note_export(book, (each.student for each in book.records()), warnings)
        elif to.value == "folders":
            lines = export_folders(book, out, warnings)
        else:
            options = ExportOptions(
                out=out,
                roster=read_roster(roster) if roster else None,
                column=column,
                skip_waiting=skip_waiting,
                zero_missing=zero_missing,
                changed=changed,
            )
            lines = export_grades(book, to.value, options, warnings)
    print(visible("\n".join(lines)))
    for warning in warnings.lines():
        typer.echo(f"Warning: {visible(warning)}", err=True)


def _flags_for(destination: str) -> set[str]:
    from pokergrade.lms.system import systems

    if destination in _OTHER_FLAGS:
        return _OTHER_FLAGS[destination]
    upload = systems()[destination].upload
    return {*_LMS_FLAGS, "--column"} if upload and upload.takes_column else _LMS_FLAGS


def _to_nbgrader(book: "Gradebook", course: Path, assignment: str | None) -> str:
    from pokergrade.course.marking import final_result
    from pokergrade.platforms.nbgrader.export import export
    from pokergrade.report.html import render_report

    present = [each for each in book.records() if not each.receipt.missing]
    final = {each.student: final_result(book, each) for each in present}
    works = {each.student: each.work for each in present}

    def report(student: str) -> str:
        return render_report(final[student], book.sources(works[student]))

    return export(list(final.values()), report, course, assignment)
