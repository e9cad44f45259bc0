"""Reading notebooks, their magics, and an nbgrader course's tree."""

import json
from datetime import datetime, timezone

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from intake.packing import zipped
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Source, Submission, lay_out, read_submission
from pokergrade.intake.notebooks.magics import python_of
from pokergrade.intake.submission import Cell
from pokergrade.lms.listing import list_class

UNTOUCHED = [
    "x = (7\n     % 2)",
    "x = (7\n%two)",
    "same = (a\n        != b)",
    "x = 7 \\\n%two",
    'text = """\n%time x\n!ls\nwhy?\n"""',
    "text = 'it\\'s (' # don't (\ny = x %two",
    "x = 1  # why?",
    "same = a != b",
    "print('a = !b')",
]


@pytest.mark.parametrize("text", UNTOUCHED)
def test_python_is_left_alone_and_a_later_magic_is_still_seen(text):
    assert python_of(f"{text}\n%pwd") == [*text.split("\n"), ""]


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("%time x = f()", "x = f()"),
        ("x = %time f()", "x = f()"),
        ("%%time\nx = 1", "\nx = 1"),
        ("%%bash\nx=1", ""),
        ("%%writefile card.py\nx = 1", ""),
        ("x = !ls", "x = []"),
        ("if x:\n    !echo it's (\ny = 1", "if x:\n    pass\ny = 1"),
        ("!ls \\\n  -l\ny = 1", "\n\ny = 1"),
        ("Card?\n??Card\nCard.rank??", "\n\n"),
        ("%run card.py", "from card import *"),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
    ],
)
def test_magics_are_skipped_or_unwrapped(text, python):
    assert "\n".join(python_of(text)) == python


def notebook(source="x = 1", **more):
    return json.dumps({"cells": [{"cell_type": "code", "source": source, **more}]})


def test_outputs_and_checkpoints_do_not_count(tmp_path):
    (tmp_path / "hw.ipynb").write_text(notebook(outputs=[{"data": "A" * 3_000_000}]))
    (tmp_path / ".ipynb_checkpoints").mkdir()
    (tmp_path / ".ipynb_checkpoints" / "hw-checkpoint.ipynb").write_text(notebook())
    assert [(s.path, s.text) for s in read_submission(tmp_path).sources] == [
        ("hw.ipynb", "x = 1\n")
    ]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *((bad, "is damaged") for bad in ("", "[]", '{"cells": [3]}', "[" * 100_000, notebook(3))),
        (notebook("x = 1\n" * 200_000), "holds more than 1 MB"),
        ('{"metadata": {"kernelspec": {"language": "R"}}}', "is a notebook for R"),
    ],
    ids=range(7),
)
def test_an_unusable_notebook_gets_a_reason(tmp_path, text, reason):
    (tmp_path / "hw.ipynb").write_text(text)
    assert f"`hw.ipynb` {reason}" in read_submission(tmp_path).problem


def test_a_notebook_does_not_keep_an_archive_shut(tmp_path):
    (tmp_path / "scratch.ipynb").write_text(notebook())
    (tmp_path / "work.zip").write_bytes(zipped({"card.py": b"x = 1"}))
    assert "card.py" in [each.path for each in read_submission(tmp_path).sources]


LINES = [
    *("class Card: pass", "def main():", "    main()", "main()", "x = input(); y = x", "(", "'''"),
    *("from card import *", "assert x", "x += 1", "%%writefile card.py", "%%time", "# a", "\\"),
    *("Card.x = x", "@x", "del x", "global x", "\x00", "\x0c", "import random", "def test(): x"),
]
STARTERS = starters(load_rubric("five-card"))


@seed(0)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(LINES), min_size=1, max_size=3), max_size=6))
def test_every_line_of_a_made_file_comes_from_a_cell(cells):
    typed = tuple(Cell(n, "\n".join(lines), True) for n, lines in enumerate(cells, start=1))
    text = "".join(f"{cell.text}\n" for cell in typed)
    layout = lay_out(Submission("a", (Source("a.ipynb", text, "python", typed),)), STARTERS)
    for source in (*layout.sources, *layout.notebook.styled):
        assert len(source.places) == source.text.count("\n")
        assert all(1 <= at.line <= len(cells[at.cell - 1]) for at in source.places)


def hand_in(course, student, assignment, time="2026-03-04 21:05:09.120000 UTC", name="a.py"):
    folder = course / "submitted" / student / assignment
    folder.mkdir(parents=True)
    (folder / name).write_text("x = 1")
    if time:
        (folder / "timestamp.txt").write_text(time)


@pytest.mark.parametrize(
    ("time", "hour"),
    [
        ("2026-03-04 21:05:09.000000 UTC", 21),
        ("2026-03-04 21:05:09\n", 21),
        ("2026-03-04 21:05:09 +0100", 20),
        ("2026-03-04 21:05:09 -01", 22),
        ("last Tuesday", None),
        ("2026-03-04 21:05:09 Nowhere", None),
    ],
)
def test_timestamps(tmp_path, time, hour):
    hand_in(tmp_path, "ab12", "ps1", time)
    students = list_class(tmp_path)
    expected = hour and datetime(2026, 3, 4, hour, 5, 9, tzinfo=timezone.utc)
    assert [(e.receipt.student, e.receipt.submitted) for e in students.entries] == [
        ("ab12", expected)
    ]
    assert bool(students.skipped) == (hour is None)


def test_one_of_several_assignments_is_told_or_named(tmp_path):
    hand_in(tmp_path, "ab12", "ps1")
    hand_in(tmp_path, "ab12", "ps2", name="card.py")
    hand_in(tmp_path, "cd34", "ps1")
    for wrong in (None, "ps3"):
        with pytest.raises(UsageError, match="`--assignment` one of `ps1`, `ps2`"):
            list_class(tmp_path, assignment=wrong)
    assert len(list_class(tmp_path / "submitted", assignment="ps1").entries) == 2
    told = list_class(tmp_path, starter=[Source("card.py", "", "python")])
    assert ["card.py" in each.read().found for each in told.entries] == [True]
    assert told.skipped == ("`cd34` handed in no `ps2`.",)


def test_an_ordinary_class_in_a_folder_named_submitted_stays_one(tmp_path):
    hand_in(tmp_path, "ab12", "src", time=None)
    hand_in(tmp_path, "cd34", "homework", time=None)
    assert [e.receipt.student for e in list_class(tmp_path / "submitted").entries] == [
        "ab12",
        "cd34",
    ]
