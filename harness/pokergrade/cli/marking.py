"""The commands that follow `grade`: `adjust`, `review` and `similar`."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pokergrade.cli.options import Results
from pokergrade.errors import UsageError

if TYPE_CHECKING:
    from pokergrade.course.changes import Change, Standing

Marker = Annotated[
    str | None,
    typer.Option(
        "--as",
        metavar="NAME",
        envvar="POKERGRADE_MARKER",
        help="Who is marking, for the history. By default, this computer's user.",
    ),
]


def adjust(
    results: Results,
    student: Annotated[str | None, typer.Argument(help="Their id, login, address or name.")] = None,
    criterion: Annotated[
        str | None, typer.Argument(help="The id of a criterion, or of a penalty such as `late`.")
    ] = None,
    points: Annotated[
        str | None, typer.Argument(help="The new mark, a level, or `auto` for the automatic mark.")
    ] = None,
    comment: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Shown in the student's report.")
    ] = None,
    add: Annotated[
        str | None,
        typer.Option(metavar="POINTS", help="Add to the total, or take from it if negative."),
    ] = None,
    total: Annotated[
        str | None, typer.Option(metavar="POINTS|auto", help="Set the total, whatever the marks.")
    ] = None,
    note: Annotated[
        str | None, typer.Option(metavar="TEXT", help="For staff. No student sees it.")
    ] = None,
    accept: Annotated[
        bool | None,
        typer.Option(
            help="Give the marks that the work earns with the offered edit, or undo that."
        ),
    ] = None,
    less: Annotated[
        str | None, typer.Option(metavar="N", help="With --accept, the points to take off.")
    ] = None,
    other: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Take over the marks made in another copy."),
    ] = None,
    marker: Marker = None,
) -> None:
    """Set a mark, add a comment or merge another copy. With none, show a student's marks."""
    from pokergrade.course.changes import marker_named, standing_of
    from pokergrade.course.describing import describe_marks, describe_offer
    from pokergrade.course.gradebook import open_gradebook
    from pokergrade.course.history import NOTE
    from pokergrade.course.marking import find_record, save_marks
    from pokergrade.course.staleness import outdated

    marks_given = {criterion: criterion, "--add": add, "--total": total, "--accept": accept}
    given = [f"`{name}`" for name, value in marks_given.items() if value is not None]
    changing = bool(given) or comment is not None or note is not None
    if other:
        if student or changing:
            raise UsageError("`--from` takes every student's marks. Give it with nothing else.")
        return _merge(results, other)
    if student is None:
        raise UsageError("Name a student, or give `--from` another copy of the results.")
    if less is not None and not accept:
        raise UsageError("`--less` needs `--accept`. To change one mark, give its id and points.")
    if given[1:]:
        raise UsageError(f"Give one change at a time. Leave out {given[0]} or {given[1]}.")
    if criterion and points is None:
        raise UsageError(f"Give the points of `{criterion}` too, or `auto` for the automatic mark.")
    warnings: Sequence[str] = ()
    with open_gradebook(results, write=changing) as book:
        marks = standing_of(book, find_record(book, student))
        if accept is not None:
            criterion, points = _acceptance(accept, less)
        changes = _changes(marks, criterion, points, add, total, comment)
        changes += _changes(marks, NOTE, None, None, None, note) if note is not None else []
        if changes:
            by = marker_named(marker)
            warnings = save_marks(book, {marks.record.student: changes}, by).warnings
            marks = standing_of(book, marks.record)
        offer = describe_offer(marks) if accept or not changing else ""
        _tell([describe_marks(marks, new=len(changes)), offer], [*warnings, outdated(book) or ""])
    return None


def _acceptance(accept: bool, less: str | None) -> tuple[str, str]:
    from pokergrade.course.changes import AUTOMATIC
    from pokergrade.course.history import OFFER

    return OFFER, (less or "0") if accept else AUTOMATIC


def _changes(
    marks: "Standing",
    criterion: str | None,
    points: str | None,
    add: str | None,
    total: str | None,
    comment: str | None,
) -> "list[Change]":
    """The comment goes with the mark that is given, or else with the whole submission."""
    from pokergrade.course.changes import AUTOMATIC, Change
    from pokergrade.course.history import ADDED, OVERALL, TOTAL, standing

    if add is not None and Change(ADDED, add).withdraws:
        if not (added := [name for name in standing(marks.history) if name.startswith(ADDED)]):
            raise UsageError("No points have been added for this student, so none can be undone.")
        return [Change(name) for name in added]
    if add is not None:
        return [Change(marks.next_addition, add, comment)]
    if total is not None:
        return [Change(TOTAL, total, comment)]
    if criterion or comment is not None:
        return [Change(criterion or OVERALL, points or AUTOMATIC, comment)]
    return []


def _merge(results: Path, other: Path) -> None:
    from pokergrade.course.gradebook import FILE, open_gradebook
    from pokergrade.course.merging import merge

    folder = other.parent if other.name == FILE else other
    with open_gradebook(results, write=True) as book, open_gradebook(folder) as theirs:
        merged = merge(book, theirs, name=str(other))
    _tell([merged.said], merged.warnings)


def _tell(lines: Sequence[str], warnings: Sequence[str]) -> None:
    from pokergrade.result import visible

    print(visible("\n".join(filter(None, lines))))
    for warning in filter(None, warnings):
        typer.echo(f"Warning: {visible(warning)}", err=True)


def review(
    results: Results,
    section: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this section of the roster.")
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="By default, any free one.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    marker: Marker = None,
) -> None:
    """Read submissions and adjust their marks, in a page that only this computer can open."""
    _confirm_extra("review", "Flask")
    from pokergrade.course.changes import marker_named
    from pokergrade.review.server import serve

    serve(results, port, browse=not no_browser, section=section, marker=marker_named(marker))


def similar(results: Results) -> None:
    """Compare the class's code, and show the pairs that are most alike. It changes no score."""
    _confirm_extra("similar", "copydetect")
    from pokergrade.course.gradebook import open_gradebook
    from pokergrade.course.similarity import compare_class

    with open_gradebook(results) as book:
        _tell(compare_class(book), ())


def _confirm_extra(command: str, package: str) -> None:
    if find_spec(package.lower()) is None:
        raise UsageError(
            f"`{command}` needs {package}. Install pokergrade with its `{command}` extra, or run "
            f"`pip install {package.lower()}`."
        )
