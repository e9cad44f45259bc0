"""Input past each limit, and input that once made a reader crash or crawl.

Each case is a file's name, a function that makes its bytes, and words of the outcome.
"""

import gzip
import io
import json
import tarfile
import zipfile

from intake.packing import CODE, code, tarred, zipped
from lms import downloads

MB = 1 << 20
RUBRIC = "assignment: three-card\ncriteria: [{id: flush, points: 1}]\n"


def swollen(name, unit, megabytes, before=b"", after=b""):
    """A small zip, one member of which is `unit` over and over."""
    packed = io.BytesIO()
    archive = zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as member:
        member.writelines([before, *[unit * (MB // len(unit))] * megabytes, after])
    return packed.getvalue()


def swollen_tar(kind, unit, megabytes):
    """A gzip file may be many joined, so one megabyte is compressed once."""
    info, block = tarfile.TarInfo("big"), unit * (MB // len(unit))
    info.type, info.size = kind, megabytes * MB
    start, end = info.tobuf(tarfile.USTAR_FORMAT), tarred(code("project2.py"))
    return gzip.compress(start) + gzip.compress(block) * megabytes + gzip.compress(end)


def shared_header():
    """Every member gets its own copy of a global header."""
    header = tarfile.TarInfo.create_pax_global_header({f"k{n}": "" for n in range(20_000)})
    return gzip.compress(header + tarfile.TarInfo(".DS_Store").tobuf() * 20_000)


def long_name():
    return gzip.compress(tarfile.TarInfo("a" * 900_000).tobuf(tarfile.GNU_FORMAT))


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else code("project2.py"))


def many(pattern, count, content=b""):
    return zipped({pattern.format(n): content for n in range(count)}, zipfile.ZIP_STORED)


def notebook(*sources, **more):
    cells = [{"cell_type": "code", "source": source, **more} for source in sources]
    return json.dumps({"cells": cells}).encode()


def aliases(level):
    """A rubric in which each anchor names the one before it thirty times."""
    lines = (f"a{n + 1}: &a{n + 1} {level(f'*a{n}')}\n" for n in range(8))
    return f"{RUBRIC}a0: &a0 {{k: v}}\n{''.join(lines)}".encode()


def receipt(text):
    """Blackboard in another language, so that the student's text is among what is searched."""
    lead = "Lab_aq_attempt_2026-03-04-21-05-09"
    return zipped({f"{lead}.txt": f"Nom: Ada (aq)\n{text}".encode(), f"{lead}_project2.py": CODE})


def worksheet(text):
    rows = (f'{name},{name}@example.edu,"{text}"\n' for name in ("ada", "bo"))
    return f"Student,Email,Essay\n{''.join(rows)}".encode()


CELL = b'{"cells": [{"cell_type": "code", "source": "'
GRADED = {"nbgrader": {"solution": True, "grade": True, "points": 10**400}}
LATE = 'late: {deadline: 2026-03-04 23:59Z, per_day: 1, extensions: "a\\0"}'
DOTTED = [f".git/é{n}" for n in range(1500)]
CANVAS = downloads.canvas(CODE, CODE)

CASES = {
    "zip bomb": ("a.zip", lambda: swollen("a.txt", b"\0", 257), "256 MB once unpacked"),
    "tar bomb": ("a.tgz", lambda: swollen_tar(tarfile.REGTYPE, b"\0", 4000), "256 MB once"),
    "tar header": ("a.tgz", lambda: swollen_tar(tarfile.XHDTYPE, b"8 a=bcd\n", 200), "tar headers"),
    "tar index": ("a.tgz", lambda: long_name() * 40, "32 MB in all"),
    "tar name": ("a.tgz", lambda: swollen_tar(tarfile.GNUTYPE_LONGNAME, b"a", 250), "headers"),
    "tar global header": ("a.tgz", shared_header, "headers"),
    "tar of many files": ("a.tar", lambda: tarred(code("a.py", *DOTTED)), "Read."),
    "names": ("a.zip", lambda: many(".git/{}", 50_001), "50,000 files and folders"),
    "folders": ("a.zip", lambda: many("{}/" + "d/" * 30 + ".x", 30_000), "50,000 files and"),
    "files": ("a.zip", lambda: many("{}.txt", 2001), "2,000 files"),
    "sources": ("a.zip", lambda: many("{}.py", 201, CODE), "200 files of code"),
    "code": ("a.zip", lambda: many("{}.py", 9, b"#" * MB), "8 MB of code"),
    "archives": ("a.zip", lambda: many("{}.zip", 20, nested(0)), "20 archives"),
    "archive size": ("a.zip", lambda: swollen("b.zip", b"\0", 101), "limit of 100 MB"),
    "archive depth": ("a.zip", lambda: nested(9), "inside 4 other archives"),
    "folder depth": ("a.zip", lambda: zipped(code("d/" * 30_000 + "a.py")), "32 folders deep"),
    "escape": ("a.zip", lambda: zipped(code("../a.py")), "leads outside"),
    "source size": ("a.zip", lambda: swollen("a.py", b"#", 2), "limit of 1 MB"),
    "notebook size": ("a.zip", lambda: swollen("a.ipynb", b" ", 101), "limit of 100 MB"),
    "notebook cells": ("a.ipynb", lambda: notebook(*["x"] * 2001), "2,000 cells"),
    "notebook lines": ("a.ipynb", lambda: notebook("x\n" * 10_001), "10,000 lines"),
    "notebook text": (
        "a.zip",
        lambda: swollen("a.ipynb", b"ab\\n", 60, CELL, b'"}]}'),
        "1 MB of code and text",
    ),
    "notebook values": (
        "a.zip",
        lambda: swollen("a.ipynb", b"[],", 60, b'{"cells": [], "x": [', b"0]}"),
        "5,000,000",
    ),
    "notebook commas in output": (
        "a.ipynb",
        lambda: notebook("x = 1", outputs=[{"text": '\\"[,,,,,,' * 800_000}]),
        "Read.",
    ),
    "notebook depth": ("a.ipynb", lambda: b"[" * MB, "damaged"),
    "notebook points": ("a.ipynb", lambda: notebook("x", metadata=GRADED), "damaged"),
    "download name": ("download.zip", lambda: zipped(CANVAS | code("a_" * 30_000)), "Read."),
    "download entity": (
        "download.zip",
        lambda: zipped(CANVAS | {"núñezzoë_4823_text.html": b"&#" + b"9" * 5000}),
        "Read.",
    ),
    "download spaces": ("download.zip", lambda: receipt(" " * 500_000), "Read."),
    "download headings": ("download.zip", lambda: receipt("Comments:\n" * 90_000), "Read."),
    "rubric size": ("a.yaml", lambda: b"#" * MB, "over 1,000,000 bytes"),
    "rubric depth": ("a.yaml", lambda: b"a: " + b"[" * 500_000, "too large or deep"),
    "rubric aliases": ("a.yaml", lambda: aliases(lambda a: f"[{f'{a}, ' * 30}]"), "too large"),
    "rubric merges": ("a.yaml", lambda: aliases(lambda a: f"{{{f'<<: {a}, ' * 30}}}"), "too large"),
    "rubric repeated text": (
        "a.yaml",
        lambda: f"{RUBRIC}title: &a {'AS ' * 50_000}\nhands: [{'*a,' * 5000}]".encode(),
        "too large",
    ),
    "rubric escape": ("a.yaml", lambda: b'title: "\\UFFFFFFFF"', "not YAML"),
    "rubric emoji": ("a.yaml", lambda: f'{RUBRIC}title: "\\ud83c\\udca1"'.encode(), "Read 🂡"),
    "rubric zero byte": ("a.yaml", lambda: (RUBRIC + LATE).encode(), "zero byte"),
    "roster size": ("roster.csv", lambda: b"a" * 20_000_001, "over 20,000,000 bytes"),
    "roster rows": ("roster.csv", lambda: b"id\n" + b"a\n" * 100_001, "100,000 rows"),
    "roster cells": ("roster.csv", lambda: b"id,name\n" + b"," * 19_000_000, "5,000,000 cells"),
    "roster long cell": ("roster.csv", lambda: worksheet("a" * 140_000), "131,072 characters"),
    "roster of signs": ("roster.csv", lambda: worksheet("@" * 130_000 + " a"), "Read 2"),
    "roster of words": ("roster.csv", lambda: worksheet("a " * 65_000 + "1"), "Read 2"),
    "workbook bomb": ("roster.xlsx", lambda: swollen("xl/a.xml", b" ", 96), "too large a workbook"),
}
