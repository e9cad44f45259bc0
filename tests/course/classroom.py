"""A small class and its folder of results, for the tests of the gradebook."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import pytest

from grader import append, copy_of, rubric_file
from pokergrade.cli import main
from pokergrade.course import marking
from pokergrade.course.gradebook import open_gradebook

FLUSH = 'return "Flush"'
NO_FLUSH = ("project2.py", FLUSH, 'return "High Card"')
_OF_ONE_RUN = (".lock", "gradebook.sqlite", "changes.csv")
VIVA = {"id": "viva", "check": "manual", "points": 5}


def in_process(*arguments) -> subprocess.CompletedProcess:
    """Run the command without the cost of a new interpreter, which is most of a small run's."""
    stdout, stderr, argv = io.StringIO(), io.StringIO(), ["pokergrade", *map(str, arguments)]
    with (
        mock.patch.object(sys, "argv", argv),
        mock.patch.dict(os.environ),
        mock.patch("pokergrade.cli._handle_signals"),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return subprocess.CompletedProcess(
        argv, ending.value.code, stdout.getvalue(), stderr.getvalue()
    )


class Classroom:
    """`ada` is right and `ben` finds no flush. Flush and straight are worth 2 and 3 points."""

    def __init__(self, folder, **keys):
        self.folder, self.source, self.out = folder, folder / "class", folder / "out"
        self.hand_in("ada")
        self.hand_in("ben", NO_FLUSH)
        self.ask(**keys)

    def hand_in(self, student, *edits):
        """A line of their own keeps the work from being taken for a copy."""
        work = copy_of("three_card", self.source / student, *edits)
        append(work / "project2.py", f"AUTHOR = {student!r}")

    def ask(self, flush=2, more=(), quick=False, **keys):
        """A `quick` rubric runs no code, and gives everyone its 5 points."""
        hands = [{"id": "flush", "points": flush}, {"id": "straight", "points": 3}]
        criteria = [*([{"id": "files", "points": 5}] if quick else hands), *more]
        self.rubric = rubric_file(self.folder, "three_card", (), criteria, **keys)

    @property
    def command(self):
        return ["grade", self.source, "--rubric", self.rubric, "--out", self.out]

    def grade(self, *more):
        """How many submissions were run."""
        self.done = in_process(*self.command, *more)
        assert self.done.returncode == 0, self.done.stderr
        return int(re.search(r"Code was run for (\d+)", self.done.stdout)[1])

    def adjust(self, *arguments):
        return in_process("adjust", self.out, *arguments)

    def scores(self):
        with open(self.out / "grades.csv", encoding="utf-8", newline="") as file:
            return {row["student"]: row["score"] for row in csv.DictReader(file)}

    def result(self, student):
        return json.loads((self.out / "students" / student / "result.json").read_bytes())

    def report(self, student):
        return (self.out / "students" / student / "report.html").read_text(encoding="utf-8")

    def published(self):
        paths = (path for path in self.out.rglob("*") if path.is_file())
        own = (path for path in paths if path.name not in _OF_ONE_RUN)
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in own}


def save_marks(out, student, changes, by="tess"):
    """The student's result once these changes are stored."""
    with open_gradebook(out, write=True) as book:
        record = marking.find_record(book, student)
        marking.save_marks(book, {record.student: changes}, by)
        return marking.final_result(book, record)
