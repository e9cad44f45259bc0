"""What each address of the review page answers. Each request opens the gradebook anew."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flask import Flask, Response, abort, jsonify, request, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from pokergrade.course.gradebook import Gradebook, StudentRecord, finished_course, open_gradebook
from pokergrade.course.history import DEDUCTION, OFFER, OVERALL, entry_text, history_line, place_of
from pokergrade.course.marking import final_result, save_marks, undo
from pokergrade.course.staleness import outdated
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.report.diff import changed_files
from pokergrade.report.html import render_report
from pokergrade.report.page import templates as report_templates
from pokergrade.result import visible
from pokergrade.review.alike import BulkEdit, Topic, card_for, shared_topics, topics_of
from pokergrade.review.evidence import evidence_of
from pokergrade.review.marks import DEFINITION, Mark, MarkEdit, marks_of
from pokergrade.review.sections import Share

_STYLES = ("page.css", "report.css", "review.css")
_SCRIPTS = ("students.js", "rows.js", "student.js", "alike.js", "pages.js")
_REGRADED = "This student was graded again, with other code or weights, since the page was opened."
_BAD_VALUE, _CHANGED_ELSEWHERE = 422, 412


@dataclass(frozen=True)
class _ListPosition:
    """Where a student is in a list."""

    number: int
    total: int
    previous: str | None
    next: str | None


def review_app(out: Path, saving: threading.Lock, section: str | None, marker: str) -> Flask:
    """The pages of a folder of results, open to all. `saving` is held while a mark is stored."""
    app = Flask(__name__, static_folder=None)
    with open_gradebook(out) as book:
        finished_course(book)
        share = Share(book, section)
    _add_pages(app, out, share)
    _add_saving(app, out, share, saving, marker)

    @app.get("/review.css")
    def style() -> Response:
        return Response("".join(map(_render, _STYLES)), mimetype="text/css")

    @app.get("/<any(students, student):name>.js")
    def script(name: str) -> Response:
        """One script serves every page, as it fetches the next in place of the browser."""
        files = (Path(__file__).with_name("templates") / each for each in _SCRIPTS)
        return Response(b"\n".join(map(Path.read_bytes, files)), mimetype="text/javascript")

    for kind in (HTTPException, UsageError, ValidationError):
        app.register_error_handler(kind, _error_response)
    return app


def _add_pages(app: Flask, out: Path, share: Share) -> None:
    @app.get("/")
    def students() -> str:
        with open_gradebook(out) as book:
            results, unassigned = share.summaries(book), share.unassigned(book)
            course, warning = finished_course(book), outdated(book)
        everyone = {each.student: each for each in results}
        queued = [everyone[each] for each in share.queue(results)]
        whole = request.args.get("list") == "class"
        return _render(
            "students.html",
            title=course.title,
            section=share.section,
            unassigned=unassigned,
            warning=warning,
            among="class" if whole else "queue",
            listed=results if whole else queued,
            waiting=[each for each in queued if each.attention],
            class_size=len(results),
            topics=shared_topics(results),
        )

    @app.get("/student")
    def student() -> str:
        with open_gradebook(out) as book:
            everyone, results = share.records(book), share.summaries(book)
            marks = marks_of(book, _asked_for(everyone))
            sources, warning = book.sources(marks.record.work), outdated(book)
            files = [it for it in finished_course(book).files if it.student == marks.record.student]
        queued, shared = share.queue(results), shared_topics(results)
        whole = request.args.get("list") == "class" or marks.record.student not in queued
        return _render(
            "student.html",
            marks=marks,
            warning=warning,
            evidence=evidence_of(marks.base, sources),
            handed_in=files,
            topics={each: shared[each] for each in topics_of(marks.result) if each in shared},
            among="class" if whole else "queue",
            position=_position_in(list(everyone) if whole else queued, marks.record.student),
        )

    @app.get("/alike")
    def alike() -> str:
        """Those who were just given something stay on the page, though their reason has gone."""
        topic = Topic(request.args.get("kind", ""), request.args.get("key", ""))
        with open_gradebook(out) as book:
            records, batch = share.records(book), request.args.get("batch")
            given = set(book.naming(batch)) if batch else set()
            cards = [
                card_for(book, records[each.student], topic)
                for each in share.summaries(book)
                if topic in topics_of(each) or folded(each.student) in given
            ]
            warning, deductions = outdated(book), book.deductions()
        values = {"topic": topic, "cards": cards, "batch": batch, "given": len(given)}
        return _render("alike.html", warning=warning, deductions=deductions, **values)

    @app.get("/report")
    def report() -> Response:
        """The page has a policy of its own, which admits only its own style."""
        with open_gradebook(out) as book:
            record = _asked_for(share.records(book))
            page = render_report(final_result(book, record), book.sources(record.work))
        return Response(page, headers={"Content-Security-Policy": "frame-ancestors 'none'"})

    @app.get("/source/<int:position>")
    def source(position: int) -> Response:
        with open_gradebook(out) as book:
            sources = book.sources(_asked_for(share.records(book)).work)
        return _plain(sources[position].text) if sources[position:] else abort(404)


def _add_saving(app: Flask, out: Path, share: Share, saving: threading.Lock, by: str) -> None:
    @contextmanager
    def writing() -> Iterator[Gradebook]:
        with saving, open_gradebook(out, write=True) as book:
            try:
                yield book
            except UsageError as error:
                abort(_BAD_VALUE, str(error))

    @app.post("/student")
    def save() -> tuple[str, int]:
        """An edit must have been made on the code, and over the mark, that is stored."""
        edit = MarkEdit.model_validate_json(request.get_data())
        with writing() as book:
            marks = marks_of(book, _asked_for(share.records(book)))
            if marks.basis != edit.basis:
                cure = "Nothing was saved. Reload the page: what you typed is kept."
                abort(409, f"{_REGRADED} {cure}")
            row = marks.rows.get(edit.criterion, Mark(edit.criterion))
            changes, deductions = marks.changes(edit, by)
            is_shown = edit.criterion in marks.rows
            if edit.seen not in (None, row.seen) and is_shown and (changes or deductions):
                return _render("saved.html", marks=marks, clash=row), _CHANGED_ELSEWHERE
            # Even with no changes this writes the reports, which an earlier try may have failed to.
            saved = save_marks(book, {marks.record.student: changes}, by, deductions)
            marks = marks_of(book, marks.record)
        return _render("saved.html", marks=marks, unwritten=saved.warnings), 200

    @app.post("/alike")
    def save_for_many() -> Response:
        edit = BulkEdit.model_validate_json(request.get_data())
        with writing() as book:
            records = share.records(book)
            everyone = [marks_of(book, records[each]) for each in edit.students if each in records]
            for each in everyone:
                if each.version != edit.students[name := each.record.student]:
                    why = "was marked or graded again since this page was opened"
                    abort(409, f"`{name}` {why}. Nothing was saved. Reload: your choices are kept.")
            changes, deductions = edit.changes(everyone, by)
            saved = save_marks(book, changes, by, deductions)
        return jsonify(batch=saved.batch, warnings=saved.warnings)

    @app.post("/undo/<string(minlength=12):batch>")
    def undo_for_many(batch: str) -> Response:
        with writing() as book:
            return jsonify(batch="", warnings=undo(book, batch, by).warnings)


def _position_in(order: Sequence[str], student: str) -> _ListPosition:
    """The list has no one before its first student or after its last."""
    index = order.index(student)
    padded = [None, *order, None]
    return _ListPosition(index + 1, len(order), padded[index], padded[index + 2])


def _asked_for(everyone: Mapping[str, StudentRecord]) -> StudentRecord:
    student = request.args.get("id", "")
    return everyone.get(student) or abort(404, f"There is no student `{student}` here.")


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
    functions = (url_for, history_line, entry_text, place_of, changed_files, Mark)
    names = {"OVERALL": OVERALL, "OFFER": OFFER, "DEDUCTION": DEDUCTION, "DEFINITION": DEFINITION}
    template = _templates().get_template(name)
    return visible(template.render(values | {it.__name__: it for it in functions}, **names))


@cache
def _templates() -> Environment:
    """Ours, over those of the report, whose macros and filters they use."""
    packages = ("pokergrade.review", "pokergrade.report")
    return report_templates().overlay(loader=ChoiceLoader(list(map(PackageLoader, packages))))
