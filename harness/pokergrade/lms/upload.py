"""What every system's sheet of grades is made from, and the rules that they share."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from pokergrade.course.class_list import Receipt
from pokergrade.course.gradebook import StudentRecord
from pokergrade.course.roster.lookup import bare_id, normalised
from pokergrade.course.roster.reading import RUINED_ID, ColumnKind, Roster, kind_of
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.report.grades_csv import spreadsheet_cell
from pokergrade.result import listed, points

if TYPE_CHECKING:
    from pokergrade.lms.system import System

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_MOST_LISTED = 30
_MOST_NAMED = 40


@dataclass(frozen=True)
class StudentGrade:
    """One student's grade."""

    receipt: Receipt
    """Its `row` is in the roster of this export."""
    score: float
    record: StudentRecord | None
    """None for someone who gets a zero and no feedback."""
    waiting: bool = False


@dataclass
class ExportWarnings:
    """What the instructor should know before uploading."""

    sentences: list[str] = field(default_factory=list)
    people: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, sentence: str) -> None:
        """Warn, unless that has been said."""
        if sentence not in self.sentences:
            self.sentences.append(sentence)

    def about(self, receipt: Receipt, why: str) -> None:
        """Add a student to those of whom this is said."""
        named = f"{receipt.student} ({receipt.name})" if receipt.name else receipt.student
        self.people[why].append(named)

    def lines(self) -> list[str]:
        """Each thing once, with those whom it concerns."""
        named = (f"{why}: {listed(who, _MOST_NAMED)}." for why, who in self.people.items())
        return [*self.sentences, *named]


@dataclass(frozen=True)
class GradeColumn:
    """An assignment's column in a system's gradebook."""

    heading: str
    title: str
    id: str = ""
    maximum: str = ""
    """As the sheet writes it, which shows the decimal mark. Empty if it is not known."""
    place: int | None = None
    """None unless it is in the roster."""


@dataclass(frozen=True)
class Sheet:
    """A file to upload."""

    text: str
    column: GradeColumn
    grades: Sequence[StudentGrade]
    """Those that are in it."""


@dataclass(frozen=True)
class Upload:
    """What is to go into a system."""

    grades: Sequence[StudentGrade]
    out_of: float
    title: str
    """The rubric's."""
    source: "System | None"
    """The LMS that the work came from, if it came from one."""
    roster: Roster | None
    column: str | None
    """What the instructor called the assignment."""
    warnings: ExportWarnings
    is_repeat: bool = False
    """Whether grades have been exported before, and no fresh roster is given."""

    @cached_property
    def header(self) -> Sequence[str]:
        """The roster's, if there is one."""
        return [each.strip() for each in self.roster.header] if self.roster else []

    @cached_property
    def _places(self) -> dict[str | ColumnKind | None, int]:
        headings = list(enumerate(self.header))[::-1]
        return {key: place for place, each in headings for key in (kind_of(each), normalised(each))}

    def has(self, heading: str) -> bool:
        """Whether the roster has this column, whatever its case and spacing."""
        return normalised(heading) in self._places

    def cell(self, grade: StudentGrade, column: str | ColumnKind | int | None) -> str:
        """A student's cell of the roster, by heading, kind or place. Empty if there is none."""
        key = normalised(column) if isinstance(column, str) else column
        place = key if key is None or isinstance(key, int) else self._places.get(key)
        if self.roster is None or grade.receipt.row is None or place is None:
            return ""
        cell = self.roster.rows[grade.receipt.row][place].strip()
        return "" if RUINED_ID.fullmatch(cell) else cell

    def ids(self, grade: StudentGrade) -> tuple[str, str]:
        """The number and the login by which the school knows a student, or empty texts."""
        number = self.cell(grade, "SIS User ID" if self.has("SIS User ID") else ColumnKind.NUMBER)
        login, own = self.cell(grade, ColumnKind.LOGIN), grade.receipt.student
        if number or login:
            return bare_id(number), bare_id(login)
        # An LMS's own id for a student means nothing to another, unless it is their login.
        if self.source and self.source.internal_ids:
            origin = {} if grade.receipt.group else grade.receipt.origin
            return origin.get("number", ""), origin.get("username", "")
        if self.roster and grade.receipt.row is None:
            return "", ""
        self.warnings.add("The ids of the submissions were taken for those that the LMS knows.")
        number_or_email = self.source and self.source.roster_rules.number_or_email
        is_number = own.isdecimal() or (number_or_email and "@" not in own)
        return (own, "") if is_number else ("", own)

    def accepts(self, grade: StudentGrade, key: str) -> bool:
        """Whether a row can carry this id. If not, a warning names the student."""
        if not key:
            self.warnings.about(grade.receipt, "Left out, as the LMS's id for them is not known")
        elif spreadsheet_cell(key) != key:
            why = "Left out, as a spreadsheet would run their id as a formula. Enter by hand"
            self.warnings.about(grade.receipt, why)
        return bool(key) and spreadsheet_cell(key) == key

    def score(self, grade: StudentGrade, column: GradeColumn) -> str:
        """The score out of the column's maximum, with its decimal mark."""
        score, most = Decimal(str(grade.score)), number(column.maximum)
        if most and self.out_of:
            score = score * most / Decimal(str(self.out_of))
        score = score.quantize(Decimal("0.01"), ROUND_HALF_UP)
        if most and score > most:
            why = "Exported at the column's maximum, which their total passes. Add the rest by hand"
            self.warnings.about(grade.receipt, why)
        text = points(float(min(score, most) if most else score))
        return text.replace(".", ",") if "," in column.maximum else text

    def find_column(self, columns: Sequence[GradeColumn], title: str) -> GradeColumn | None:
        """The assignment's among the roster's columns. A guess could overwrite other grades."""
        if not columns or self.roster is None:
            return None
        wanted = {folded((self.column or title).strip())} - {""}
        found = [c for c in columns if wanted & {folded(c.heading), folded(c.title), c.id}]
        if not (found or self.column or columns[1:]) and self._is_empty(columns[0]):
            found = list(columns)
        if len(found) == 1:
            return found[0]
        names = [f"`{c.heading if found else c.title}`" for c in (found or columns)[:_MOST_LISTED]]
        cause = f"has no column `{self.column}`"
        if found or not self.column:
            cause = "does not show which column is this assignment's"
        raise UsageError(
            f"`{self.roster.file}` {cause}. Give `--column` one of {', '.join(names)}."
        )

    def _is_empty(self, column: GradeColumn) -> bool:
        rows = self.roster.rows if self.roster else ()
        return not any(number(row[column.place or 0]) is not None for row in rows)


def number(cell: str) -> Decimal | None:
    """A number with either decimal mark, if the cell holds one."""
    return Decimal(cell.replace(",", ".")) if _NUMBER.fullmatch(cell := cell.strip()) else None


def as_csv(rows: Iterable[Sequence[str]], delimiter: str = ",", *, quoted: bool = False) -> str:
    """The text of a sheet in which no cell is a formula."""
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    )
    writer.writerows(map(spreadsheet_cell, row) for row in rows)
    return text.getvalue()
