"""Whatever is handed in or downloaded, reading it gives a submission or a `UsageError`."""

import bz2
import gzip
import json
import lzma
import zipfile
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from hypothesis import strategies as st

from intake.packing import CODE, code, tarred, zipped
from lms import downloads
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.roster.matching import enrol
from pokergrade.course.roster.reading import read_roster
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import lay_out, read_submission
from pokergrade.lms.listing import list_class
from pokergrade.runner.workspace import write_files
from stress.fuzzing import altered, fuzz, odd_text, sentences, spliced

STARTERS = starters(load_rubric("three-card"))
FILES = {**code("hw/project2.py", "hw/é.h", f"hw/{'long' * 30}.py"), "hw/hands.txt": b"AS"}
TAR = tarred(FILES)
ARCHIVES = [
    *(zipped(FILES, method) for method in (0, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, 14)),
    zipped({"inner.zip": zipped(FILES)}, zipfile.ZIP_STORED),
    TAR.rstrip(b"\0"),
    gzip.compress(TAR, mtime=0),
    bz2.compress(TAR),
    lzma.compress(TAR, preset=0),
]


@contextmanager
def holding(name, content):
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        yield path


def confirm(submission):
    """It has code or says why not, and all of it can be written inside one folder."""
    assert bool(submission.sources) != bool(submission.problem)
    files = {**submission.data, **{each.path: each.text.encode() for each in submission.sources}}
    for path in map(PurePosixPath, files):
        assert not path.is_absolute() and ".." not in path.parts
    with TemporaryDirectory() as folder:
        write_files(Path(folder), files)
    if submission.sources:
        assert lay_out(submission, STARTERS).language in STARTERS


@fuzz(spliced(ARCHIVES, st.binary(min_size=1, max_size=4) | st.just(b"\xff" * 4)))
def test_the_bytes_of_an_archive(content):
    with holding("work.zip", content) as path:
        confirm(read_submission(path))
        with suppress(UsageError):
            for entry in list_class(path).entries:
                confirm(entry.read())


names = sentences(
    ["/", "/", "../", "C:", "project2", ".py", ".PY", ".cpp", ".zip", ".ipynb", ".txt", "con"],
    "",
    6,
)


@fuzz(st.tuples(st.sampled_from([zipped, tarred]), st.lists(names, max_size=5)))
def test_the_names_in_an_archive(packed):
    pack, members = packed
    with holding("work.zip", pack(code(*members))) as path:
        confirm(read_submission(path))


SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope")
ROSTER = b"Name,ID,Email\nAda Quill,4821,ada@example.edu\nBo Lark,13,bo7@example.edu\n"
markup = odd_text | st.sampled_from(["&#" + "9" * 5000, "*1", "+99:00", "Files:", " - ", "_1_"])


@st.composite
def download(draw):
    files = dict(getattr(downloads, draw(st.sampled_from(SYSTEMS)))(CODE, CODE))
    for name in draw(st.lists(st.sampled_from(sorted(files)), max_size=3, unique=True)):
        if files[name] != CODE:
            files[name] = draw(spliced([files[name].decode()], markup)).encode()
        else:
            files[draw(spliced([name], markup))] = files.pop(name)
    return files


@fuzz(download())
def test_a_download(files):
    with holding("download.zip", zipped(files)) as path, suppress(UsageError):
        students = list_class(path, starter=STARTERS["python"])
        for entry in students.entries:
            entry.receipt.model_dump_json()
            work = entry.read()
            assert bool(work.sources) != bool(work.problem)
        assert len({each.receipt.student for each in students.entries}) == len(students.entries)
        (roster := path.with_name("roster.csv")).write_bytes(ROSTER)
        enrol(students, read_roster(roster))


MARKS = {"solution": True, "grade": True, "points": 1, "grade_id": "classify", "checksum": ""}
CELLS = [
    {"cell_type": "code", "source": ["def classify(a, b, c):\n", "    return 'Flush'"]},
    {"cell_type": "code", "source": "print(classify(1, 2, 3))", "metadata": {"nbgrader": MARKS}},
    {"cell_type": "markdown", "source": "# Ada", "outputs": [{"output_type": "error"}]},
]
NOTEBOOK = {"cells": CELLS, "metadata": {"kernelspec": {"language": "python"}}}
typed = sentences(
    [
        "def classify(a, b, c):",
        "class Card:",
        "    return a",
        "    pass",
        "x = input()",
        "print(classify(x, 1, 2))",
        "assert classify(1, 2, 3)",
        "if x:",
        "try:",
        "except:",
        "import random",
        "from . import *",
        "del x",
        "global x",
        "%%writefile project2.py",
        "%%writefile -a ../x.cpp",
        "%%time",
        "%time x = 1",
        "%run project2.py",
        "!ls \\",
        "x?",
        "'''",
        "@x",
        "lambda: (yield)",
        "def test_it():",
        "for x in x: x += 1",
    ],
    "\n",
    6,
)
written = st.lists(typed, max_size=4).map(
    lambda texts: {"cells": [{"cell_type": "code", "source": text} for text in texts]}
)


@fuzz(altered([NOTEBOOK]) | written)
def test_a_notebook(notebook):
    with holding("project2.ipynb", json.dumps(notebook).encode()) as path:
        confirm(read_submission(path))


ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
COOKIES = ("latin-1", "rot13", "idna", "utf-7", "unicode_escape", "punycode", "undefined")
SAVED = [
    *("# Zoë\r\nx = 1\r\n".encode(encoding) for encoding in ENCODINGS),
    *(b"# coding: %s\nx = '\xeb'\n" % name.encode() for name in COOKIES),
]


@fuzz(spliced(SAVED, st.binary(max_size=3)))
def test_the_bytes_of_a_source(content):
    with holding("project2.py", content) as path:
        confirm(read_submission(path))
