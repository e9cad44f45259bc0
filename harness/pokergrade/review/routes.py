"""What each address of the review page answers. Each request opens the gradebook anew."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flask import Flask, Response, abort, request, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from pokergrade.course.gradebook import (
    OFFER,
    OVERALL,
    Gradebook,
    StudentRecord,
    finished_course,
    open_gradebook,
)
from pokergrade.course.marking import history_line, save_marks_in
from pokergrade.course.staleness import outdated
from pokergrade.errors import UsageError
from pokergrade.report.diff import changed_files
from pokergrade.report.page import templates as report_templates
from pokergrade.result import Result, visible
from pokergrade.review.evidence import evidence_of
from pokergrade.review.marks import MarkEdit, Marks, marks_of

_STYLES = ("page.css", "report.css", "review.css")
_REGRADED = "This student was graded again, with other code or weights, since the page was opened."


class _ReviewQueue:
    """Whoever has needed a person keeps their place until the server stops. Newcomers go last."""

    def __init__(self) -> None:
        self._students: dict[str, None] = {}
        self._lock = threading.Lock()

    def add(self, results: Sequence[Result]) -> None:
        """Add those who need a person."""
        with self._lock:
            self._students |= {each.student: None for each in results if each.attention}

    def among(self, students: Collection[str]) -> list[str]:
        """The queue, less any who have left the class."""
        with self._lock:
            return [each for each in self._students if each in students]


@dataclass(frozen=True)
class _ListPosition:
    """Where a student is in a list."""

    number: int
    total: int
    previous: str | None
    next: str | None


def review_app(out: Path, saving: threading.Lock) -> Flask:
    """The pages of a folder of results, open to all. `saving` is held while a mark is stored."""
    app = Flask(__name__, static_folder=None)
    queue = _ReviewQueue()
    with open_gradebook(out) as book:
        finished_course(book)
        queue.add(book.summaries())

    @app.get("/")
    def students() -> str:
        with open_gradebook(out) as book:
            results = book.summaries()
            course, warning = finished_course(book), outdated(book)
        queue.add(results)
        everyone = {each.student: each for each in results}
        queued = [everyone[each] for each in queue.among(everyone)]
        whole = request.args.get("list") == "class"
        return _render(
            "students.html",
            title=course.title,
            warning=warning,
            among="class" if whole else "queue",
            listed=results if whole else queued,
            waiting=[each for each in queued if each.attention],
            class_size=len(results),
        )

    @app.get("/student")
    def student() -> str:
        with open_gradebook(out) as book:
            everyone = _records(book)
            marks = marks_of(book, _asked_for(everyone))
            sources, warning = book.sources(marks.record.work), outdated(book)
        queued = queue.among(everyone)
        whole = request.args.get("list") == "class" or marks.record.student not in queued
        return _render(
            "student.html",
            marks=marks,
            warning=warning,
            evidence=evidence_of(marks.base, sources),
            among="class" if whole else "queue",
            position=_position_in(list(everyone) if whole else queued, marks.record.student),
        )

    @app.post("/student")
    def save() -> str:
        edit = MarkEdit.model_validate_json(request.get_data())
        with saving:
            return _render("saved.html", marks=_saved(out, edit))

    @app.get("/source/<int:position>")
    def source(position: int) -> Response:
        with open_gradebook(out) as book:
            sources = book.sources(_asked_for(_records(book)).work)
        return _plain(sources[position].text) if sources[position:] else abort(404)

    @app.get("/review.css")
    def style() -> Response:
        return Response("".join(map(_render, _STYLES)), mimetype="text/css")

    @app.get("/<any(students, student):name>.js")
    def script(name: str) -> Response:
        with app.open_resource(f"templates/{name}.js") as file:
            return Response(file.read(), mimetype="text/javascript")

    for kind in (HTTPException, UsageError, ValidationError):
        app.register_error_handler(kind, _error_response)
    return app


def _position_in(order: Sequence[str], student: str) -> _ListPosition:
    """The list has no one before its first student or after its last."""
    index = order.index(student)
    padded = [None, *order, None]
    return _ListPosition(index + 1, len(order), padded[index], padded[index + 2])


def _saved(out: Path, edit: MarkEdit) -> Marks:
    """The marks after an edit, which must have been made on the code that is stored."""
    with open_gradebook(out, write=True) as book:
        marks = marks_of(book, _asked_for(_records(book)))
        if marks.basis != edit.basis:
            abort(409, f"{_REGRADED} Nothing was saved. Reload the page: what you typed is kept.")
        try:
            # Even with no changes this writes the reports, which an earlier try may have failed to.
            save_marks_in(book, marks.record, marks.changes(edit))
        except UsageError as error:
            abort(422, str(error))
        return marks_of(book, marks.record)


def _records(book: Gradebook) -> dict[str, StudentRecord]:
    return {each.student: each for each in book.records()}


def _asked_for(everyone: dict[str, StudentRecord]) -> StudentRecord:
    student = request.args.get("id", "")
    return everyone.get(student) or abort(404, f"There is no student `{student}` in this class.")


def _error_response(error: Exception) -> Response:
    """In plain text, which the page shows beside what was typed."""
    if isinstance(error, RequestEntityTooLarge):
        return _plain("That is too much to save. Shorten it.", 413)
    if isinstance(error, HTTPException):
        return _plain(error.description or error.name, error.code or 500)
    if isinstance(error, UsageError):
        return _plain(str(error), 409)
    return _plain("That is not an edit that can be saved.", 400)


def _plain(text: str, status: int = 200) -> Response:
    return Response(visible(text), status, mimetype="text/plain")


def _render(name: str, **values: object) -> str:
    template = _templates().get_template(name)
    functions = {"url_for": url_for, "history_line": history_line, "changed_files": changed_files}
    return visible(template.render(values | functions, OVERALL=OVERALL, OFFER=OFFER))


@cache
def _templates() -> Environment:
    """Ours, over those of the report, whose macros and filters they use."""
    packages = ("pokergrade.review", "pokergrade.report")
    return report_templates().overlay(loader=ChoiceLoader(list(map(PackageLoader, packages))))
