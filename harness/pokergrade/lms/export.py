"""Exports a gradebook to an LMS, or as folders of code."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from pokergrade.course import totals
from pokergrade.course.class_list import ClassList, Entry, Receipt, RosterRules
from pokergrade.course.gradebook import Gradebook, finished_course
from pokergrade.course.roster.matching import enrol
from pokergrade.course.roster.reading import Roster, ruined_ids
from pokergrade.errors import UsageError
from pokergrade.intake import Source, Submission
from pokergrade.intake.names import FreePaths
from pokergrade.intake.notebooks.magics import python_of, written_by
from pokergrade.lms.delivery import deliver
from pokergrade.lms.feedback import feedback_archive
from pokergrade.lms.system import systems
from pokergrade.lms.upload import ExportWarnings, Sheet, StudentGrade, Upload, number
from pokergrade.report.wording import counted, is_marked_by_hand, total
from pokergrade.result import points
from pokergrade.user_files import save

_GRADED_AS = "graded as"


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """What an instructor asks of an export to an LMS."""

    out: Path | None
    """A folder, or the sheet itself if it ends in `.csv`."""
    roster: Roster | None
    """By default, that which the class was graded with."""
    column: str | None
    skip_waiting: bool
    zero_missing: bool
    changed: bool = False
    """Only the totals that `changes.csv` lists."""


def export_grades(
    book: Gradebook, to: str, options: ExportOptions, warnings: ExportWarnings
) -> list[str]:
    """Write the sheet and any feedback, and say what to do with them."""
    changed = {each.student for each in totals.changed_totals(book, book.summaries())}
    if options.zero_missing:
        sent = book.compared() if book.has_exported() else {}
        changed |= {it.student for it in book.summaries() if it.missing and it.student not in sent}
    if options.changed and not changed:
        since = "the last export" if book.has_exported() else "the previous run"
        return [f"No total has changed since {since}, so nothing was written."]
    if options.changed and not book.has_exported():
        warnings.add(
            "Nothing was exported before, so these are the changes since the previous run. "
            "Leave out `--changed` if the LMS does not have the other grades yet."
        )
    system = systems()[to]
    upload = _upload(book, options, warnings, changed if options.changed else None)
    assert system.upload is not None
    sheet = system.upload.sheet(upload)
    if not sheet.grades:
        cure = f"Give {system.upload.roster_name} as `--roster`." if upload.grades else ""
        raise UsageError(" ".join(["There is no grade to export.", *warnings.lines(), cure]))
    for grade in (each for each in sheet.grades if each.waiting):
        why = "Exported, but waiting for a person (see `pokergrade review` and `--skip-waiting`)"
        warnings.about(grade.receipt, why)

    path = options.out or book.folder / "export"
    path = path if path.suffix.lower() == ".csv" else path / f"{to}.csv"
    files = {path.name: sheet.text.encode()}
    how_many = counted(len(sheet.grades), "grade")
    lines = [
        f"{how_many} for `{sheet.column.heading}`, {_scale(upload, sheet)}.",
        f"Grades:   {path.absolute()}\n          Upload it at {system.upload.menu}.",
    ]
    feedback, archive = system.upload.feedback, None
    if feedback and (upload.source is system or not feedback.needs_own_download):
        archive = feedback_archive(book, sheet.grades, partial(feedback.names, upload), warnings)
    if feedback and archive:
        files[name := f"{path.stem}-feedback.zip"] = archive
        lines += [f"Feedback: {path.with_name(name).absolute()}"]
        lines += [f"          Upload it at {feedback.menu}."]
    else:
        lines += [f"{to.title()} can take no archive of this class's feedback."]
        lines += [f"Each student's report is in {(book.folder / 'students').absolute()}"]
    deliver(book.folder, path.name, path.parent, files)
    note_export(book, (_graded_as(each.receipt) for each in sheet.grades), warnings)
    return lines


def note_export(book: Gradebook, students: Iterable[str], warnings: ExportWarnings) -> None:
    """From now on, these students' totals are compared with what was exported."""
    book.note_export(students)
    changes = totals.render_changes(totals.changed_totals(book, book.summaries()))
    try:
        save(book.folder / totals.FILE, changes)
    except UsageError as error:
        warnings.add(str(error))


def _upload(
    book: Gradebook, options: ExportOptions, warnings: ExportWarnings, only: Collection[str] | None
) -> Upload:
    course, receipts = finished_course(book), [each.receipt for each in book.records()]
    source = systems().get(course.system)
    if options.roster and options.roster != course.roster:
        rules = source.roster_rules if source else RosterRules()
        receipts = _on_roster(options.roster, receipts, rules)
    if roster := options.roster or course.roster:
        receipts = list(_listed_in(roster, receipts, warnings))
    if only is not None:
        receipts = [it for it in receipts if _graded_as(it) in only]
    grades = _choose_grades(book, receipts, options, warnings)
    return Upload(
        grades=sorted(grades, key=lambda each: (each.receipt.row is None, each.receipt.row or 0)),
        out_of=max((each.max_score for each in book.summaries()), default=0),
        title=course.title,
        source=source,
        roster=roster,
        column=options.column,
        warnings=warnings,
        is_repeat=book.has_exported() and roster == course.roster,
    )


def _graded_as(receipt: Receipt) -> str:
    return receipt.origin.get(_GRADED_AS, receipt.student)


def _listed_in(
    roster: Roster, receipts: Sequence[Receipt], warnings: ExportWarnings
) -> Iterator[Receipt]:
    """Someone who has withdrawn gets no grade. A group that has no members listed still does."""
    if ruined := ruined_ids(roster):
        warnings.add(ruined)
    for each in receipts:
        if each.row is not None or each.group:
            yield each
        elif not each.missing:
            warnings.about(each, f"Left out, as they are not on the roster `{roster.file}`")


def _on_roster(roster: Roster, receipts: Sequence[Receipt], rules: RosterRules) -> list[Receipt]:
    """The class on another roster than it was graded with. Each still leads to their own marks."""
    entries = [
        Entry(
            each.model_copy(
                update={
                    "row": None,
                    "doubts": each.doubts if each.missing else (),
                    # A group's work that has been given to its members is not given out again.
                    "group": each.group if each.row is None else "",
                    "origin": {**each.origin, _GRADED_AS: each.student},
                }
            ),
            partial(Submission, each.student),
        )
        for each in receipts
    ]
    placed = enrol(ClassList(tuple(entries), roster_rules=rules), roster).entries
    return [each.receipt for each in placed]


def _choose_grades(
    book: Gradebook, receipts: Sequence[Receipt], options: ExportOptions, warnings: ExportWarnings
) -> list[StudentGrade]:
    """The grades that may be uploaded. A warning names everyone else."""
    records = {each.student: each for each in book.records()}
    results = dict(zip(records, book.summaries(), strict=True))
    grades = []
    for receipt in receipts:
        student = _graded_as(receipt)
        result = results.get(student)
        if result is None or (result.missing and not is_marked_by_hand(result)):
            if receipt.doubts:
                warnings.about(receipt, "Left out, as work that is on no row may be theirs")
            elif options.zero_missing:
                grades.append(StudentGrade(receipt, 0, None))
            else:
                warnings.about(receipt, "Left out, having handed in nothing (see `--zero-missing`)")
        elif (score := total(result)) is None:
            warnings.about(receipt, "Left out, as none of their score is decided")
        elif (waiting := bool(result.provisional or result.attention)) and options.skip_waiting:
            warnings.about(receipt, "Left out, as they wait for a person")
        else:
            grades.append(StudentGrade(receipt, score, records[student], waiting))
    return grades


def _scale(upload: Upload, sheet: Sheet) -> str:
    ours, theirs = points(upload.out_of), number(sheet.column.maximum)
    if not theirs or theirs == Decimal(ours):
        return f"out of {ours}"
    return f"scaled from the rubric's {ours} points to the sheet's {points(float(theirs))}"


def export_folders(book: Gradebook, out: Path | None, warnings: ExportWarnings) -> list[str]:
    """Write each student's code as it was handed in, for a program that looks for copying."""
    files: dict[str, bytes] = {}
    for record in book.records():
        sources = book.sources(record.handed_in)
        for path, text in _code_files(sources):
            files[f"{record.student}/{path}"] = text.encode()
        if not (sources or record.receipt.missing):
            warnings.about(record.receipt, "Left out, having handed in no code")
        elif record.receipt.group and record.receipt.row is not None:
            warnings.about(record.receipt, "In a group, whose members' folders will match")
    folder = out or book.folder / "export" / "folders"
    deliver(book.folder, "folders", folder, files)
    students = {path.partition("/")[0] for path in files}
    return [f"The code of {counted(len(students), 'student')}: {folder.absolute()}"]


def _code_files(sources: Sequence[Source]) -> Iterator[tuple[str, str]]:
    free = FreePaths()
    for source in sorted(sources, key=lambda each: each.cells is not None):
        path, text = source.path, source.text
        if source.cells is not None:
            path = path[: path.lower().rindex(".ipynb")] + ".py"
            cells = (_cell_code(each.text) for each in source.cells if each.is_code)
            text = "\n\n".join(cells) + "\n"
        yield free.place(tuple(path.split("/"))), text


def _cell_code(text: str) -> str:
    written = written_by(text)
    return "\n".join(text.split("\n")[written.first_line - 1 :] if written else python_of(text))
