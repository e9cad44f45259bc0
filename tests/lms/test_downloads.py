"""Each system's download gives the right students, attempts and files."""

import gzip
import os
import shutil
import stat
import subprocess
import unicodedata
import zipfile
from datetime import datetime, timezone

import pytest

from intake.packing import CODE, code, tarred, write, zipped
from lms import downloads
from pokergrade.errors import UsageError
from pokergrade.intake import Source
from pokergrade.lms.attempts import MAX_QUOTED_BYTES
from pokergrade.lms.listing import list_class

GOOD, POOR = b"good\n", b"poor\n"
AFTERNOON = datetime(2026, 9, 4, 13, 5)
STARTER = [Source("project2.py", "", "python")]
CLASSES = {
    "canvas": {"4821": GOOD, "4822": POOR, "4823": GOOD, "4824": GOOD},
    "moodle": {"101": GOOD, "102": POOR, "103": GOOD, "group-77": GOOD},
    "blackboard": {"007": POOR, "a_quill": GOOD, "znunez": GOOD},
    "brightspace": {"50123": GOOD, "50124": POOR, "50125": GOOD},
    "gradescope": {"007": GOOD, "12": GOOD, "13": GOOD, "quill@example.edu": POOR},
}


def listed(folder, files, form="zip", starter=STARTER):
    if form == "folder":
        return list_class(write(folder / "in", files), starter=starter)
    packed = zipped(files) if form == "zip" else gzip.compress(tarred(files))
    return list_class(write(folder, {"download": packed}) / "download", starter=starter)


def receipts(students):
    return {each.receipt.student: each.receipt for each in students.entries}


def work(students):
    return {
        each.receipt.student: {source.path: source.text.encode() for source in each.read().sources}
        for each in students.entries
    }


@pytest.mark.parametrize("enclosed", [False, True])
@pytest.mark.parametrize("form", ["zip", "tar", "folder"])
@pytest.mark.parametrize("system", CLASSES)
def test_a_download_is_recognised(tmp_path, system, form, enclosed):
    files = getattr(downloads, system)(GOOD, POOR)
    if enclosed:
        files = {f"Lab 2/{name}": each for name, each in files.items()} | code("__MACOSX/._x")
    students = listed(tmp_path, files, form)
    assert students.system == system
    assert work(students) == {who: {"project2.py": text} for who, text in CLASSES[system].items()}
    names = sorted(unicodedata.normalize("NFC", name) for name in files)
    assert [each.path for each in students.files] == names
    assert "unplaced" not in {each.fate for each in students.files}
    assert not any(each.doubts for each in receipts(students).values())


@pytest.mark.parametrize(
    ("name", "student", "file", "facts"),
    [
        ("quillada_late_4821_990117_a.py", "4821", "a.py", {"marked_late": True}),
        ("quill--ada-late_4821_990117_a.py", "4821", "a.py", {"name": "quillada"}),
        ("LATE_anon_x7Kq2_990117_a.py", "anon_x7Kq2", "a.py", {"marked_late": True, "name": ""}),
        ("team_3_4821_990117_a.py", "4821", "a.py", {"group": "team_3"}),
        ("team_3_LATE_4821_990117_a.py", "4821", "a.py", {"group": "team_3"}),
        ("quillada_4821_990117_2_a.py", "4821", "2_a.py", {"group": ""}),
        ("quillada_4821_990117_project-2.py", "4821", "project-2.py", {}),
        ("quillada_4821_990117_project2-1-2.py", "4821", "project2.py", {}),
        ("Ada Quill_12_assignsubmission_file_/a.py", "12", "a.py", {"name": "Ada Quill"}),
        ("Ada Quill_12_assignsubmission_file_a_b.py", "12", "a_b.py", {}),
        ("Mary-Jo Lark_12_assignsubmission_file/a.py", "12", "a.py", {"group": ""}),
        ("Participant_12_assignsubmission_file/a.py", "12", "a.py", {"name": ""}),
        ("Team Red-Ada Quill_12_assignsubmission_file_/a.py", "12", "a.py", {"group": "Team Red"}),
        ("Default group_assignsubmission_file/a.py", "group-default", "a.py", {}),
        ("Lab 2_aquill_attempt_2026-03-04-21-05-09_a.py", "aquill", "a.py", {}),
        ("5-8 - Ada Quill - Mar 4, 2026 1_05 PM - a - b.py", "5", "a - b.py", {}),
        *(
            (f"5-8 - Ada - {day} 105 PM/a.py", "5", "a.py", {"submitted": AFTERNOON})
            for day in ("4 September, 2026", "Fri, Sept. 4, 2026", "2026-09-04")
        ),
        *(
            (f"5-8 - {who} {time}/a.py", "5", "a.py", {"submitted": AFTERNOON, **more})
            for who, time, more in (
                ("Ada Quill -", "4 septembre 2026 13h05", {}),
                ("Ada Quill -", "Sep. 4, 2026 105 p.m.", {}),
                (
                    "Quill Ada 1011-",
                    "Sep 4, 2026 105 PM",
                    {"name": "Quill Ada", "aliases": ("1011",)},
                ),
                ("aq Ada Quill -", "Sep 4, 2026 105 PM", {"name": "Ada Quill", "aliases": ("aq",)}),
                ("N09 - Ada Quill-", "4 September, 2026 105 PM", {"name": "Ada Quill"}),
            )
        ),
        ("5-8 - Ada - 4 wrz 2026 1305/a.py", "5", "a.py", {"written_time": "4 wrz 2026 1305"}),
    ],
)
def test_every_form_of_name(tmp_path, name, student, file, facts):
    students = listed(tmp_path, code(name))
    assert work(students) == {student: {file: CODE}}
    assert {key: getattr(students.entries[0].receipt, key) for key in facts} == facts


def test_what_each_system_says_of_a_student(tmp_path):
    found = {
        system: receipts(listed(tmp_path / system, getattr(downloads, system)(GOOD, POOR)))
        for system in CLASSES
    }
    for zoe in found["canvas"]["4823"], found["moodle"]["103"], found["blackboard"]["znunez"]:
        assert '"Hi & bye"' in zoe.attempt
    assert found["moodle"]["103"].name == "Zoë Núñez"
    assert (
        found["blackboard"]["a_quill"].attempt == "The latest of 2 attempts, of 2026-03-04 21:05."
    )
    assert found["brightspace"]["50123"].submitted == datetime(2026, 3, 4, 13, 5)
    assert found["brightspace"]["50124"].submitted == datetime(2026, 3, 4, 0, 5)
    assert found["brightspace"]["50124"].aliases == ("bo7",)
    assert found["gradescope"]["13"].submitted == datetime(2026, 3, 5, 6, tzinfo=timezone.utc)
    assert found["gradescope"]["13"].attempt == "The only attempt, of 2026-03-05 01:00."
    ada = found["gradescope"]["quill@example.edu"]
    assert ada.attempt == "The only attempt, of 2026-03-04 21:05 UTC."
    assert ada.submitted == datetime(2026, 3, 4, 21, 5, 9, 120_000, timezone.utc)
    assert found["gradescope"]["13"].group == "Zoë Núñez, Bo Lark"


@pytest.mark.parametrize(
    ("handed", "expected"),
    [
        ({"a-1.cpp": b'#include "b.h"', "b-3.h": b""}, {"a.cpp", "b.h"}),
        ({"a.cpp": b'#include "part-1.h"', "part-1.h": b""}, {"a.cpp", "part-1.h"}),
        ({"a.cpp": b'#include "part-1.h"', "part-1-2.h": b""}, {"a.cpp", "part-1.h"}),
        ({"part-1.py": b"", "part-2.py": b""}, {"part-1.py", "part-2.py"}),
        ({"hw-1.tar.gz": gzip.compress(tarred(code("b-1.py")))}, {"b-1.py"}),
    ],
)
def test_canvas_suffixes_break_nothing(tmp_path, handed, expected):
    files = {f"quillada_4821_99011{n}_{name}": handed[name] for n, name in enumerate(handed)}
    assert set(work(listed(tmp_path, files))["4821"]) == expected


def test_two_canvas_downloads_in_one_folder_give_the_later_file(tmp_path):
    files = {"ada_4821_990117_project2.py": POOR, "ada_4821_990200_project2-1.py": GOOD}
    students = listed(tmp_path, files)
    assert work(students) == {"4821": {"project2.py": GOOD}}
    assert [each.fate for each in students.files] == ["superseded", "graded"]
    assert "more than one attempt" in students.entries[0].receipt.doubts[0]


@pytest.mark.parametrize(
    ("latest", "doubt"), [({"essay.pdf": b"%PDF-"}, "holds no code"), (code("a.py"), "lacks files")]
)
def test_attempts_are_never_mixed(tmp_path, latest, doubt):
    files = {
        **downloads.blackboard_attempt("Ada Quill", "aq", 3, code("a.py", "b.py")),
        **downloads.blackboard_attempt("Ada Quill", "aq", 4, latest),
        "stray.py": CODE,
    }
    students = listed(tmp_path, files)
    [entry] = students.entries
    assert entry.read().found == tuple(latest)
    assert doubt in entry.receipt.doubts[0]
    fates = [each.fate for each in students.files if each.fate != "ignored"]
    assert fates == ["superseded", "superseded", "graded", "unplaced"]


def test_a_long_text_entry_is_not_cut_inside_a_letter(tmp_path):
    page = "<p>" + "Zoë était là. " * 10 + " " * (MAX_QUOTED_BYTES - 174) + "é" * 9
    [entry] = listed(tmp_path, {"quillada_4821_text.html": page.encode()}).entries
    assert '"Zoë était là.' in entry.receipt.attempt


def test_a_link_alone_is_mentioned(tmp_path):
    page = b'<a href="https://example.edu/ada">Click here</a>'
    [entry] = listed(tmp_path, {"quillada_4821_link.html": page}).entries
    assert "https://example.edu/ada" in entry.receipt.attempt
    assert "No file was handed in" in entry.read().problem


@pytest.mark.parametrize("form", ["zip", "folder"])
@pytest.mark.parametrize(
    "names",
    [
        ["quill_2026_3_hw.py", "lark_2026_3_hw.py"],
        ["quill_1001_2026_hw.py", "lark_1002_2026_hw.py"],
        ["Quill_1001_55555_hw.py", "Lark_1002_66666_hw.py"],
        ["quill_4821_990117_hw.py", "lark.py"],
    ],
)
def test_a_chance_name_is_no_lms(tmp_path, names, form):
    students = listed(tmp_path, code(*names, "roster.csv", "Extensions.XLSX"), form)
    assert students.system == "folder"
    assert set(receipts(students)) == {name.removesuffix(".py") for name in names}
    assert all(each.read().renamed for each in students.entries)


def test_a_zip_of_a_class_folder_is_that_class(tmp_path):
    files = {"ab12/project2.py": GOOD, "007.zip": zipped(code("a.py")), "cd34.py": POOR}
    enclosed = {f"class/{name}": each for name, each in files.items()}
    assert work(listed(tmp_path, enclosed)) == work(listed(tmp_path, files, "folder"))
    assert list(work(listed(tmp_path / "one", code("ab12/project2.py")))) == ["ab12"]


def test_a_name_in_undeclared_utf8_is_understood(tmp_path):
    packed = zipped(code("ZoXX Li_1_assignsubmission_file/a.py")).replace(b"XX", "ë".encode())
    [entry] = list_class(write(tmp_path, {"a.zip": packed}) / "a.zip").entries
    assert entry.receipt.name == "Zoë Li"


def test_damaged_gradescope_metadata_names_the_cure(tmp_path):
    with pytest.raises(UsageError, match="Gradescope again"):
        listed(tmp_path, {"submission_metadata.yml": b"a: [", "submission_1/a.py": CODE})


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else code("a.py"))


def with_link(path, target):
    info = zipfile.ZipInfo("a.py")
    info.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(info, target)
        archive.writestr("b.py", CODE)
    return path.read_bytes()


def oversized():
    """Its index gives each member 64 MB."""
    packed = zipped({"a.py": CODE, **{f"{n}.dat": b"x" * 0x0707 for n in range(5)}})
    return packed.replace(b"\x07\x07\x00\x00", b"\x00\x00\x00\x04")


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda _: {"hw.zip": oversized()}, "more than 256 MB once unpacked"),
        (lambda _: {"hw.zip": zipped(code(*map(str, range(2001))))}, "more than 2,000 files"),
        (lambda _: code(*map(str, range(2001))), "more than 2,000 files"),
        (lambda _: {"hw.zip": nested(5)}, "inside 4 other archives"),
        (lambda _: {"hw.zip": zipped(code("a.py", "../b.py"))}, "path `../b.py`, which leads out"),
        (lambda _: code("a.py", "../Bo_2_assignsubmission_file/a.py"), "which leads outside"),
        (lambda at: {"hw.zip": with_link(at / "l", "../x.py")}, "link `a.py`, which leads outside"),
        (lambda _: {"hw.rar": b"Rar!\x1a\x07"}, "is a rar archive"),
    ],
)
def test_a_bad_archive_costs_only_its_student(tmp_path, build, reason):
    files = {f"Ada_1_assignsubmission_file/{name}": each for name, each in build(tmp_path).items()}
    ada, bo = listed(tmp_path, files | {"Bo_2_assignsubmission_file/a.py": GOOD}).entries
    assert reason in ada.read().problem
    assert [each.text for each in bo.read().sources] == ["good\n"]


def test_a_large_download_is_opened_once(tmp_path, monkeypatch):
    students = listed(tmp_path, code(*(f"s_{n}_{n + 500000}_a.py" for n in range(1, 501))))
    monkeypatch.setattr(zipfile, "ZipFile", None)
    assert sum(len(each.read().sources) for each in students.entries) == 500


@pytest.mark.skipif(os.name != "posix" or not shutil.which("git"), reason="needs git and a shell")
def test_clones_give_logins_and_times_and_run_nothing(tmp_path):
    first = write(tmp_path / "class/hw3-mary-jo", code("a.py"))
    settings = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": "2026-03-04T21:05:09-05:00"}
    who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.edu"]
    for command in (["init"], ["add", "."], [*who, "commit", "-m", "Work"], ["gc"]):
        subprocess.run(["git", *command], cwd=first, env=settings, check=True, capture_output=True)
    ran = f"touch {tmp_path / 'ran'}"
    with (first / ".git/config").open("a") as config:
        config.write(f"[core]\nfsmonitor = {ran}\npager = {ran}\nthis line is not valid\n")
    logins = ["mary-jo"]
    for login in ("mary-ann", "ab12", "team-1"):
        shutil.copytree(first, first.with_name(f"hw3-{login}"))
        logins.append(login)
        students = list_class(first.parent)
        assert (students.system, list(receipts(students))) == ("git", sorted(logins))
    times = {each.submitted for each in receipts(students).values()}
    assert times == {datetime(2026, 3, 5, 2, 5, 9, tzinfo=timezone.utc)}
    assert not (tmp_path / "ran").exists()
