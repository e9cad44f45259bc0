"""The archive of students' reports, each in a form that suits the name it will be given."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from pokergrade.course.gradebook import Gradebook, StudentRecord
from pokergrade.course.marking import final_result
from pokergrade.intake.formats import role_of
from pokergrade.lms.upload import ExportWarnings, StudentGrade
from pokergrade.report import plain
from pokergrade.report.html import render_report
from pokergrade.report.wording import out_of, total
from pokergrade.result import Result

# Canvas gives a report the name of one of the student's files. The most readable come first.
_ENDINGS = (".html", ".txt", ".md", "code", ".zip", ".ipynb")


def feedback_archive(
    book: Gradebook,
    grades: Sequence[StudentGrade],
    names_of: Callable[[StudentGrade], list[str]],
    warnings: ExportWarnings,
) -> bytes | None:
    """The archive, unless it would hold no report."""
    recipients: dict[str, list[tuple[StudentGrade, StudentRecord]]] = defaultdict(list)
    for grade in grades:
        if grade.record is None or grade.receipt.missing:
            continue
        if names := [name for name in names_of(grade) if _ending(name)]:
            recipients[min(names, key=lambda name: _ENDINGS.index(_ending(name)))].append(
                (grade, grade.record)
            )
        else:
            why = "No feedback, as the LMS would take none under a name that lets it be read"
            warnings.about(grade.receipt, why)
    sent = []
    for name, group in recipients.items():
        if not group[1:] or len({_marking(book, each) for _, each in group}) == 1:
            sent.append((name, group[0][1]))
            continue
        for grade, _ in group:
            why = "No feedback, as their group would share one report and was marked separately"
            warnings.about(grade.receipt, why)
    reports = ((name, _report(book, each, _ending(name))) for name, each in sent)
    return _zipped(reports) if sent else None


def _ending(name: str) -> str:
    ending = next((each for each in _ENDINGS if name.lower().endswith(each)), "")
    return "code" if role_of(name) else ending


def _marking(book: Gradebook, record: StudentRecord) -> str:
    apart = {"student", "name", "attention", "attention_under"}
    return final_result(book, record).model_dump_json(exclude=apart)


def _report(book: Gradebook, record: StudentRecord, ending: str) -> bytes:
    result = final_result(book, record).for_student()
    if ending in (".html", ".zip"):
        page = render_report(result, book.sources(record.work)).encode()
        return page if ending == ".html" else _zipped([("report.html", page)])
    text = "\n\n".join(_paragraphs(result)) + "\n"
    if ending == ".ipynb":
        cell = {"cell_type": "raw", "metadata": {}, "source": text}
        text = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    return text.encode()


def _paragraphs(result: Result) -> Iterator[str]:
    yield "This is your feedback. Canvas has given it the name of a file that you handed in."
    yield f"{result.rubric}: {out_of(total(result), result.max_score)}"
    yield from plain.remarks(result)
    for criterion in result.criteria:
        yield f"== {criterion.title}: {out_of(criterion.score, criterion.max_score)}"
        yield from (
            each for each in plain.criterion_feedback(criterion, result) if each != result.problem
        )


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files:
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
