"""Rosters, however they were saved."""

import zipfile
from datetime import datetime

import openpyxl
import pytest

from pokergrade.course.class_list import Receipt
from pokergrade.course.roster import tables
from pokergrade.course.roster.lookup import find_student
from pokergrade.course.roster.reading import Roster, read_roster
from pokergrade.errors import UsageError

HEADER = ("ID", "Name")
ROWS = (("007", "Núñez, José"), ("AB12", "Zoë Quill"))
CLEAN = 'ID,Name\n007,"Núñez, José"\nAB12,Zoë Quill\n'
SEMICOLONS = "ID;Name\n007;Núñez, José\nAB12;Zoë Quill\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "class.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return read_roster(tmp_path / "class.csv")

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN + "\x1a",
        CLEAN.replace("\n", "\r"),
        SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        "sep=;\n" + SEMICOLONS,
        "Students\nGroup:,A\nCS 101, spring, week 3\n\n" + CLEAN + ",\n\nTotal,2\n",
        ";ID;;Name;\n;;;;\n;007;;Núñez, José;\n;ID;;Name;\n;AB12;;Zoë Quill;\n",
    ],
)
def test_the_same_roster_however_it_is_saved(read, content):
    roster = read(content)
    assert (roster.header, roster.rows) == (HEADER, ROWS)
    assert Roster.model_validate_json(roster.model_dump_json()) == roster


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read the next sheet"])
    sheet = book.create_sheet()
    for row in (["Roster"], [], ["ID", "Due"], [7, datetime(2026, 3, 6)], [12.0, None]):
        sheet.append(row)
    sheet["A4"].number_format, sheet["B4"].number_format = "000", "m/d/yy"
    book.save(tmp_path / "class.xlsx")
    roster = read_roster(tmp_path / "class.xlsx")
    assert (roster.rows, roster.lines) == ((("007", "2026-03-06"), ("12", "")), (4, 5))


def test_canvass_own_rows_are_not_students(read):
    roster = read(
        "Student,ID,Section,Poker (9)\n,,,Manual Posting\n    Points Possible,,,25.00\n"
        '"Quill, Ada",4821,A,\n"Student, Test",4999,A,\n'
    )
    assert roster.rows == (("Quill, Ada", "4821", "A", ""),)
    assert roster.points_possible == ("Points Possible", "", "", "25.00")


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("aquill\n1001\n1002\n", ("aquill",)),
        ("CS 101 students\naquill\nbli\n", ("aquill",)),
        ("Students\nID\n1001\n", ("1001",)),
        ("Quill, Ada\nLi, Bo\n", ("Quill", "Ada")),
        ("Name\nQuill,Ada\n", ("Quill,Ada",)),
        ("ab12,Mary Jane\ncd34,Bo\n", ("ab12", "Mary Jane")),
        ("1001,Student\n1002,Student\n", ("1001", "Student")),
    ],
)
def test_no_student_is_taken_for_a_header(read, text, first):
    assert read(text).rows[0] == first


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("ID,Name\n", "lists no students"),
        ('ID,Name\n1,"Ada\n2,Bo\n', "line 2: a quote is never closed"),
        ('ID,Name,Group\n1,"Ada\n2,"Bo",A\n3,Cy,A\n', "line 2: a quote is never closed"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + b"\0\0\1" * 200, "Save it as CSV"),
        (b"\0\1\2\3" * 50, "not a table"),
        (b"PK\x03\x04 cut short", "not a workbook"),
        ("<!DOCTYPE html><p>Log in", "not a table"),
    ],
)
def test_what_cannot_be_read_is_explained(read, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(content)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_size_is_bounded(read, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 2)
    with pytest.raises(UsageError, match="over"):
        read(CLEAN)


def test_a_workbook_that_unpacks_too_large_is_not_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 10)
    with zipfile.ZipFile(tmp_path / "class.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "x" * 11)
    with pytest.raises(UsageError, match="too large"):
        read_roster(tmp_path / "class.xlsx")


def test_a_student_is_found_by_the_most_exact_key():
    people = [
        Receipt(student="007", name="José Núñez", aliases=("8", "jn@x.edu")),
        Receipt(student="7"),
        Receipt(student="8"),
    ]
    said = ["007", "7", "8", "JN@x.edu", "jn", "nunez, jose"]
    assert [find_student(s, people).student for s in said] == ["007", "7", "8", *["007"] * 3]
    with pytest.raises(UsageError, match="could be any of `007`, `7`"):
        find_student("07", people)
