"""Whatever is in a rubric, a roster or a table of extensions: a result or a `UsageError`."""

import io
import json
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
import yaml
from hypothesis import strategies as st

from intake.packing import zipped
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.class_list import ClassList, Entry, Receipt
from pokergrade.course.extensions import read_extensions
from pokergrade.course.roster.matching import enrol
from pokergrade.course.roster.reading import read_roster
from pokergrade.lms.system import systems
from pokergrade.rubric.late import LatePolicy
from stress.fuzzing import altered, fuzz, json_values, odd_text, sentences, spliced

RUBRIC = """
schema: 1
title: Homework
assignment: three-card
criteria:
  - &first {id: flush, points: 2.5, hidden: true, options: {hands: [2S 5S 9S]}}
  - {<<: *first, id: straight, hint: "Aces", options: {}}
  - {id: comments, points: 1, group: style}
penalties: [{id: file_name, points: 2}]
hands: [AS 2H 3D, {cards: [QC, KD, AH], is: straight, name: lecture}]
limits: {call_seconds: 1, memory_mb: 256}
wordings: {one_pair: [Paar]}
packages: [numpy]
menu_input: [y]
late: {deadline: 2026-03-04 23:59, time_zone: Europe/Paris, per_day: 10%, extensions: more.csv}
"""
YAML = ["*first", "&first ", "<<: ", "? ", "!!set ", "|\n", "---\n", '"\\UFFFFFFFF"', '"\\ud800"']
KEYS = ["starter", "binding", "hand_files", "compiler", "feedback", "graded_later"]


def read(reader, content):
    """The result, or None after a refusal that names the file and can be printed."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "given")).write_bytes(content)
        try:
            return reader(path)
        except UsageError as error:
            assert str(path).encode() in str(error).encode()
            return None


def confirm_rubric(text):
    if rubric := read(load_rubric, text.encode()):
        assert rubric.criteria and rubric.model_dump_json()
        if rubric.late:
            with suppress(UsageError):
                read_extensions(rubric.late)


def test_the_samples_are_valid():
    assert read(load_rubric, RUBRIC.encode())
    assert all(read(read_roster, each.encode()) for each in ROSTERS)
    assert read(read_roster, zipped(workbook()))
    assert all(read(extensions, each.encode()) for each in EXTENSIONS)


@fuzz(spliced([RUBRIC], odd_text | st.sampled_from(YAML)))
def test_the_text_of_a_rubric(text):
    confirm_rubric(text)


values = altered([yaml.safe_load(RUBRIC)])


@fuzz(st.tuples(values, st.dictionaries(st.sampled_from(KEYS), json_values, max_size=1)))
def test_the_values_of_a_rubric(parts):
    rubric, more = parts
    confirm_rubric(json.dumps(rubric | more if isinstance(rubric, dict) else rubric))


ROSTERS = [
    'Student,ID,SIS Login ID,Section,Lab\n Points Possible,,,,5\n"Quill, Ada",4821,aq,A,\n',
    "sep=;\nLast name;First name;Email;Group\nQuill;Ada;ada@example.edu;Red\nTotal;1\n",
    "Identifier\tFull name\tEmail address\tLast modified (submission)\tLast modified (grade)\n"
    "Participant 4821\tAda Quill\tada@example.edu\tWednesday, 4 March 2026, 9:05 PM\t-\n",
    "Ada Quill\nBo Lark\n",
]


def confirm_roster(content):
    if roster := read(read_roster, content):
        assert {len(row) for row in roster.rows} == {len(roster.header)}
        assert roster.model_dump_json()
        ada = Entry(Receipt(student="4821", name="Ada Quill"), None)
        for system in ("canvas", "moodle"):
            with suppress(UsageError):
                assert enrol(
                    ClassList((ada,), roster_rules=systems()[system].roster_rules), roster
                ).entries


@fuzz(spliced(ROSTERS))
def test_a_roster(text):
    confirm_roster(text.encode())


@cache
def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "ID"], ["Ada Quill", 4821], ["Bo Lark", 0.5]):
        book.active.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@st.composite
def workbooks(draw):
    name = draw(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml"]))
    return zipped({**workbook(), name: draw(spliced([workbook()[name].decode()])).encode()})


@fuzz(workbooks(), many=150)
def test_a_workbook(content):
    confirm_roster(content)


EXTENSIONS = [
    "student,deadline,submitted\nada,2026-03-06 23:59 +01:00,25/03/2026 9:05 PM\n",
    "First name,Last name,days,hours\nAda,Quill,2.5,\nBo,Lark,,3h\n",
    "group;new deadline;time;zone\nRed;Fri 6 March 2026;noon;Europe/Paris\n",
    "ada,3\nbo,1w\n",
]
moments = sentences(
    [
        "2026-03-06",
        "9999-12-31",
        "1970-01-01",
        "6.3.26",
        "31",
        "Mar",
        "märz",
        "Friday",
        "24:00",
        "9pm",
        "23:59:59",
        "T",
        "Z",
        "CET",
        "AoE",
        "+99:99",
        "-0500",
        "Europe/Paris",
        "noon",
        "3 days",
    ],
    most=4,
)


def extensions(path):
    late = {"deadline": "2026-03-04", "time_zone": "Europe/Paris", "per_day": "1"}
    return read_extensions(LatePolicy(**late, extensions=str(path)))


@fuzz(spliced(EXTENSIONS) | moments.map("student;deadline\nada;{}\n".format))
def test_a_table_of_extensions(text):
    for each in read(extensions, text.encode()) or ():
        assert each.student
        assert all(when.utcoffset() is not None for when in (each.due, each.submitted) if when)
