"""What every system's sheet of grades is made from, and the rules that they share."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from pokergrade.course.roster.headings import Kind, kind_of
from pokergrade.course.roster.people import bare_id, squashed
from pokergrade.course.roster.roster import Roster
from pokergrade.errors import UsageError
from pokergrade.intake.names import folded
from pokergrade.lms.marks import Caveats, Mark
from pokergrade.report.grades_csv import sheet_cell
from pokergrade.result import points

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_MOST_LISTED = 30


@dataclass(frozen=True)
class Column:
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
    column: Column
    marks: Sequence[Mark]
    """Those that are in it."""


@dataclass(frozen=True)
class Upload:
    """What is to go into a system."""

    marks: Sequence[Mark]
    out_of: float
    title: str
    """The rubric's."""
    source: str
    """The system that the work came from."""
    roster: Roster | None
    column: str | None
    """What the instructor called the assignment."""
    caveats: Caveats

    @cached_property
    def header(self) -> Sequence[str]:
        """The roster's, if there is one."""
        return [each.strip() for each in self.roster.header] if self.roster else []

    @cached_property
    def _places(self) -> dict[str | Kind | None, int]:
        headings = list(enumerate(self.header))[::-1]
        return {key: place for place, each in headings for key in (kind_of(each), squashed(each))}

    def has(self, heading: str) -> bool:
        """Whether the roster has this column, whatever its case and spacing."""
        return squashed(heading) in self._places

    def cell(self, mark: Mark, column: str | Kind | int | None) -> str:
        """A student's cell of the roster, by heading, kind or place. Empty if there is none."""
        key = squashed(column) if isinstance(column, str) else column
        place = key if key is None or isinstance(key, int) else self._places.get(key)
        if self.roster is None or mark.receipt.row is None or place is None:
            return ""
        return self.roster.rows[mark.receipt.row][place].strip()

    def ids(self, mark: Mark) -> tuple[str, str]:
        """The number and the login by which the school knows a student, or empty texts."""
        number = self.cell(mark, "SIS User ID" if self.has("SIS User ID") else Kind.NUMBER)
        login, own = self.cell(mark, Kind.LOGIN), mark.receipt.student
        if number or login:
            return bare_id(number), bare_id(login)
        # An LMS's own id for a student means nothing to another, unless it is their login.
        if self.source in ("canvas", "moodle", "brightspace", "blackboard"):
            return "", "" if mark.receipt.group else mark.receipt.origin.get("username", "")
        if self.roster and mark.receipt.row is None:
            return "", ""
        self.say_once("The ids of the submissions were taken for those that the LMS knows.")
        is_number = own.isdecimal() or (self.source == "gradescope" and "@" not in own)
        return (own, "") if is_number else ("", own)

    def say_once(self, sentence: str) -> None:
        """Warn, unless that has been said."""
        if sentence not in self.caveats.sentences:
            self.caveats.sentences.append(sentence)

    def usable(self, mark: Mark, key: str) -> bool:
        """Whether a row can carry this id. If not, the student is named."""
        if not key:
            self.caveats.name(mark.receipt, "Left out, as the LMS's id for them is not known")
        elif sheet_cell(key) != key:
            why = "Left out, as a spreadsheet would run their id as a formula. Enter by hand"
            self.caveats.name(mark.receipt, why)
        return bool(key) and sheet_cell(key) == key

    def grade(self, mark: Mark, column: Column) -> str:
        """The score out of the column's maximum, with its decimal mark."""
        score, most = Decimal(str(mark.score)), number(column.maximum)
        if most and self.out_of:
            score = score * most / Decimal(str(self.out_of))
        score = score.quantize(Decimal("0.01"), ROUND_HALF_UP)
        text = points(float(min(score, most) if most else score))
        return text.replace(".", ",") if "," in column.maximum else text

    def choose(self, columns: Sequence[Column], *titles: str) -> Column | None:
        """The assignment's among the roster's columns. A guess could overwrite other grades."""
        if not columns or self.roster is None:
            return None
        wanted = {folded(each.strip()) for each in ([self.column] if self.column else titles)} - {
            ""
        }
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

    def _is_empty(self, column: Column) -> bool:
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
    writer.writerows(map(sheet_cell, row) for row in rows)
    return text.getvalue()
