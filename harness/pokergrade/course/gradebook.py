"""The gradebook: what was found, who handed in what, and every mark that a person made."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import Field

from pokergrade.course.class_list import Receipt
from pokergrade.course.history import DEDUCTION, Adjustment, Deduction
from pokergrade.course.roster.reading import Roster
from pokergrade.errors import UsageError
from pokergrade.intake import Source
from pokergrade.intake.names import folded
from pokergrade.intake.submission import Cell
from pokergrade.locks import Busy, locked
from pokergrade.result import Assessment, Result
from pokergrade.result.file_fate import FileFate
from pokergrade.result.record import Record, Text

FILE = "gradebook.sqlite"
FORMAT = 2
_APPLICATION = int.from_bytes(b"poke", "big")
_LOCK = ".lock"
_LOCK_WAIT_SECONDS = 5
_STAGED_AT_ONCE = 100
_SCHEMAS = ("gradebook.sql", "gradebook_2.sql")
"""Each takes a gradebook to the next format."""
_FREE_SPACE = "Free some space, or check that you may write there. Nothing stored is lost."


class Course(Record):
    """What a run was given."""

    title: str
    system: str
    """Where the submissions came from. See `ClassList`."""
    asked: str
    """The digest of all that decides the findings, but for the submission."""
    policy_files: dict[str, str]
    """The digest of the rubric's file and of all that it names, by absolute path."""
    relative_files: dict[str, str] = Field(default_factory=dict)
    """The same by their paths from the folder of results, in case they are moved with it."""
    roster: Roster | None = None
    files: tuple[FileFate, ...] = ()
    skipped: tuple[Text, ...] = ()
    hides: bool = False
    """Whether students are shown less than the instructor is."""
    starter: str = ""
    """The digest of the starter's files, in every language."""


class StudentRecord(Record):
    """One student's place in the class."""

    receipt: Receipt
    handed_in: str
    """The digest of the code as it was handed in."""
    work: str
    """The digest of the code that was graded, which differs when there is a fix."""
    key: str
    """That of the assessment."""
    fix: Text = ""
    """What the fix changes, as a unified diff."""
    doubts: tuple[Text, ...] = ()
    """What a person should look at in the fix."""
    grader_failed: bool = False
    """Whether the grader's own fault left them without a score."""
    likeness: str = ""
    """The same for all who handed in the same work, comments and spacing aside."""
    same_as: tuple[str, ...] = ()
    """Some of those, teammates aside."""

    @property
    def student(self) -> str:
        """Their id."""
        return self.receipt.student


class Gradebook:
    """The class changes only when a run finishes.

    Each method that writes is one transaction, but for those that come after `transaction`.
    """

    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder = folder
        self._database = database
        self._unstaged: list[list[object]] = []
        self._staged = 0

    def course(self) -> Course | None:
        """What the last finished run was given."""
        row = self._one("SELECT record FROM course")
        return Course.model_validate_json(row) if row else None

    def records(self) -> list[StudentRecord]:
        """Every student of the last finished run, in the order of ids."""
        rows = self._database.execute("SELECT enrolment FROM students ORDER BY student")
        return [StudentRecord.model_validate_json(row) for (row,) in rows]

    def summaries(self) -> list[Result]:
        """Each student's final result without its evidence, in the order of ids."""
        rows = self._database.execute("SELECT summary FROM students ORDER BY student")
        return [Result.model_validate_json(row) for (row,) in rows]

    def automatic(self, student: str) -> Result:
        """A student's result before any adjustment."""
        packed = self._one("SELECT automatic FROM students WHERE student = ?", student)
        return Result.model_validate_json(zlib.decompress(packed))

    def sources(self, work: str) -> tuple[Source, ...]:
        """The code that has this digest."""
        packed = self._one("SELECT sources FROM works WHERE digest = ?", work)
        return tuple(map(_source, json.loads(zlib.decompress(packed))))

    def assessment(self, key: str, *, reusable: bool = True) -> Assessment | None:
        """What was found under this key. By default, only if another run would find the same."""
        query = "SELECT found FROM assessments WHERE key = ? AND reusable >= ?"
        packed = self._one(query, key, reusable)
        return Assessment.model_validate_json(zlib.decompress(packed)) if packed else None

    def history(self, student: str) -> list[Adjustment]:
        """Every adjustment of a student's, the oldest first, with each deduction as it now is."""
        query = "SELECT record FROM adjustments WHERE student = ? ORDER BY number"
        rows = self._database.execute(query, [folded(student)])
        history = [Adjustment.model_validate_json(row) for (row,) in rows]
        for number, each in enumerate(history):
            if each.criterion.startswith(DEDUCTION) and each.points is not None:
                now = self.deductions()[each.criterion.removeprefix(DEDUCTION)]
                given = {"points": now.points, "comment": now.text}
                history[number] = each.model_copy(update=given)
        return history

    def deduction_history(self) -> list[Deduction]:
        """Every version of every deduction, the oldest first."""
        rows = self._database.execute("SELECT record FROM deductions ORDER BY number")
        return [Deduction.model_validate_json(row) for (row,) in rows]

    def deductions(self) -> dict[str, Deduction]:
        """Each as it now is, by its id, in the order in which they were made."""
        return {each.id: each for each in self.deduction_history() if not each.superseded}

    def naming(self, name: str) -> list[str]:
        """The folded id of everyone whose history has this deduction's or batch's id."""
        query = "SELECT DISTINCT student FROM adjustments WHERE instr(record, ?)"
        return [row for (row,) in self._database.execute(query, [name])]

    def compared(self) -> dict[str, tuple[StudentRecord, Result]]:
        """Each student as last exported or, before any export, as the previous run left them."""
        rows = self._database.execute("SELECT student, enrolment, summary FROM compared")
        return {
            student: (
                StudentRecord.model_validate_json(record),
                Result.model_validate_json(summary),
            )
            for student, record, summary in rows
        }

    def has_exported(self) -> bool:
        """Whether any grade has been."""
        return bool(self._one("SELECT 1 FROM compared WHERE exported"))

    def note_export(self, students: Iterable[str]) -> None:
        """Remember these students as they now are."""
        with self._database:
            self._database.execute("DELETE FROM compared WHERE NOT exported")
            self._database.executemany(
                "INSERT OR REPLACE INTO compared "
                "SELECT student, enrolment, summary, 1 FROM students WHERE student = ?",
                [(each,) for each in students],
            )

    def adjusted_students(self) -> set[str]:
        """The folded id of everyone who has an adjustment."""
        return {row for (row,) in self._database.execute("SELECT student FROM adjustments")}

    def fixed_work(self, student: str, fix: str, work: str) -> str:
        """The work over which a fix was first laid, which is `work` if the fix is new."""
        with self._database:
            row = [folded(student), fix, work]
            self._database.execute("INSERT OR IGNORE INTO fixes VALUES (?, ?, ?)", row)
        return str(self._one("SELECT work FROM fixes WHERE student = ? AND fix = ?", *row[:2]))

    def keep_sources(self, work: str, sources: Sequence[Source]) -> None:
        """Store code under its digest."""
        if not self._one("SELECT 1 FROM works WHERE digest = ?", work):
            packed = zlib.compress(json.dumps([asdict(each) for each in sources]).encode())
            with self._database:
                self._database.execute("INSERT INTO works VALUES (?, ?)", [work, packed])

    def keep_assessment(self, key: str, assessment: Assessment) -> None:
        """Store what was found."""
        row = [key, assessment.repeatable, zlib.compress(assessment.model_dump_json().encode())]
        with self._database:
            self._database.execute("INSERT OR REPLACE INTO assessments VALUES (?, ?, ?)", row)

    def stage(self, record: StudentRecord, automatic: Result, summary: Result) -> None:
        """Set a student aside for `finish`."""
        packed = zlib.compress(automatic.model_dump_json().encode(), 1)
        self._unstaged.append([record.student, record.model_dump_json(), packed, _brief(summary)])
        # The first row shows that the run has begun. The rest need not each wait for the disk.
        if self._staged % _STAGED_AT_ONCE == 0:
            self._flush()
        self._staged += 1

    def begin(self) -> None:
        """Forget what an interrupted run had set aside."""
        with self._database:
            self._database.execute("DELETE FROM staged")

    def interrupted(self) -> bool:
        """Whether a run began to replace the results, and has not finished."""
        return bool(self._one("SELECT 1 FROM staged"))

    def rename(self, student: str, new: str) -> None:
        """Give a student's history to their new id."""
        with self._database:
            update = "UPDATE adjustments SET student = ? WHERE student = ?"
            self._database.execute(update, [folded(new), folded(student)])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that the next four methods write within it is stored, or none of it."""
        self._flush()
        with self._database:
            yield

    def finish(self, course: Course) -> None:
        """Make those set aside the class."""
        if not self.has_exported():
            self._database.execute("DELETE FROM compared")
            self._database.execute(
                "INSERT INTO compared SELECT student, enrolment, summary, 0 FROM students"
            )
        self._database.execute("DELETE FROM students")
        self._database.execute("INSERT INTO students SELECT * FROM staged")
        self._database.execute("DELETE FROM staged")
        row = [course.model_dump_json()]
        self._database.execute("INSERT OR REPLACE INTO course VALUES (1, ?)", row)

    def add_adjustments(self, student: str, adjustments: Iterable[Adjustment]) -> None:
        """Add to a student's history."""
        rows = [(folded(student), each.model_dump_json()) for each in adjustments]
        self._database.executemany("INSERT INTO adjustments VALUES (NULL, ?, ?)", rows)

    def add_deductions(self, deductions: Iterable[Deduction]) -> None:
        """Add new deductions, or new versions."""
        rows = [(each.model_dump_json(),) for each in deductions]
        self._database.executemany("INSERT INTO deductions VALUES (NULL, ?)", rows)

    def set_summary(self, record: StudentRecord, summary: Result) -> None:
        """Keep what follows from a student's record and history."""
        update = "UPDATE students SET enrolment = ?, summary = ? WHERE student = ?"
        self._database.execute(update, [record.model_dump_json(), _brief(summary), record.student])

    def _flush(self) -> None:
        with self._database:
            self._database.executemany("INSERT INTO staged VALUES (?, ?, ?, ?)", self._unstaged)
        self._unstaged.clear()

    def _one(self, query: str, *values: object) -> Any:
        row = self._database.execute(query, values).fetchone()
        return row and row[0]


@contextmanager
def open_gradebook(folder: Path, *, write: bool = False, new: bool = False) -> Iterator[Gradebook]:
    """The gradebook in a folder of results. Only one process at a time may `write`."""
    path = folder / FILE
    if not (new or path.is_file()):
        raise UsageError(f"`{folder}` holds no gradebook. Give the `--out` of `pokergrade grade`.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"`{folder}` cannot be made: {error.strerror}. {_FREE_SPACE}") from None
    try:
        with _write_lock(folder, write), closing(sqlite3.connect(path, timeout=60)) as database:
            _confirm_format(database, path, new)
            yield Gradebook(folder, database)
    except sqlite3.OperationalError as error:
        raise UsageError(f"`{path}` cannot be used: {error}. {_FREE_SPACE}") from None
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise UsageError(
            f"`{path}` is damaged: {error}. Put back a copy of it, or move it away and grade "
            "again, without the adjustments that it held."
        ) from None


def finished_course(book: Gradebook) -> Course:
    """What the last finished run was given, or an error if none has finished."""
    if (course := book.course()) is None:
        raise UsageError(f"Grading into `{book.folder}` has not finished. Run `grade` again.")
    return course


@contextmanager
def _write_lock(folder: Path, write: bool) -> Iterator[None]:
    try:
        with locked(folder / _LOCK, _LOCK_WAIT_SECONDS) if write else nullcontext():
            yield
    except Busy:
        raise UsageError(
            f"Another pokergrade is writing to `{folder}`. Try again when it has finished."
        ) from None


def _confirm_format(database: sqlite3.Connection, path: Path, new: bool) -> None:
    """A gradebook of an earlier format is brought up to this one."""
    is_empty = not database.execute("SELECT 1 FROM sqlite_master").fetchone()
    if is_empty and not new:
        raise UsageError(f"`{path}` is empty. Run `pokergrade grade` again.")
    if not is_empty and database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise UsageError(f"`{path}` is another program's database. Choose another folder.")
    if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise UsageError(
            f"`{path}` is in format {found}, and this pokergrade reads format {FORMAT}. "
            "Upgrade pokergrade."
        )
    if steps := [Path(__file__).with_name(each).read_text("utf-8") for each in _SCHEMAS[found:]]:
        marks = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT};"
        database.executescript(f"BEGIN; {marks} {''.join(steps)} COMMIT;")


def _brief(summary: Result) -> str:
    return summary.model_dump_json(exclude_defaults=True)


def _source(fields: dict[str, Any]) -> Source:
    cells = None if fields["cells"] is None else tuple(Cell(**cell) for cell in fields["cells"])
    return Source(fields["path"], fields["text"], fields["language"], cells)
