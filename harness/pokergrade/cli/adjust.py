"""`pokergrade adjust`."""

from typing import Annotated

import typer

from pokergrade.cli.options import Results
from pokergrade.errors import UsageError


def adjust(
    results: Results,
    student: Annotated[str, typer.Argument(help="Their id, login, address or name.")],
    criterion: Annotated[
        str | None, typer.Argument(help="The id of a criterion, or of a penalty such as `late`.")
    ] = None,
    points: Annotated[
        str | None, typer.Argument(help="The new mark, or `auto` for the automatic one.")
    ] = None,
    comment: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Shown in the student's report.")
    ] = None,
) -> None:
    """Set a mark or add a comment. With neither, show a student's marks and their history."""
    from pokergrade.course.gradebook import open_gradebook
    from pokergrade.course.history import statement
    from pokergrade.course.marking import AUTOMATIC, Change, enrolment_of, final_result, record
    from pokergrade.course.policy import outdated
    from pokergrade.course.records import OVERALL
    from pokergrade.result import visible

    if criterion and points is None:
        raise UsageError(f"Give the points of `{criterion}` too, or `auto` for the automatic mark.")
    if criterion or comment is not None:
        record(results, student, [Change(criterion or OVERALL, points or AUTOMATIC, comment)])
    with open_gradebook(results) as book:
        enrolment = enrolment_of(book, student)
        result, history = final_result(book, enrolment), book.history(enrolment.student)
        print(visible(statement(result, history, whole=not criterion and comment is None)))
        if why := outdated(book):
            typer.echo(f"Warning: {visible(why)}", err=True)
