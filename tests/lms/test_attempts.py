"""Which of a student's attempts are graded, when they count as handed in, and who is asked."""

import zipfile

import pytest

from course.classroom import Classroom
from intake.packing import write, zipped
from lms.downloads import blackboard_attempt
from pokergrade.intake import Source
from pokergrade.lms.listing import list_class

NAMES = ["card.py", "deck.py", "poker.py"]
STARTER = [Source(name, "", "python") for name in (*NAMES, "poker.cpp")]
OLD, NEW = ({name: f"{age} = {name!r}".encode() for name in NAMES} for age in ("old", "new"))
CARD, DECK, POKER = ({name: NEW[name]} for name in NAMES)
HELPER, USES_HELPER = {"names.py": b"x = 1"}, {"poker.py": b"import names"}
ALL_IN_ONE = {"poker.py": b"class Card: ..."}


def download(attempts):
    """One attempt a day, from 3 March."""
    days = (blackboard_attempt("Ada", "aq", day, each) for day, each in enumerate(attempts, 3))
    return {name: content for files in days for name, content in files.items()}


def work_of(entry):
    return {each.path: each.text.encode() for each in entry.read().sources}


@pytest.mark.parametrize(
    ("attempts", "graded", "day", "other_code"),
    [
        ([CARD, DECK, POKER], NEW, 5, False),
        ([HELPER, USES_HELPER], HELPER | USES_HELPER, 4, False),
        ([USES_HELPER, HELPER], HELPER | USES_HELPER, 4, False),
        ([OLD, DECK], OLD | DECK, 4, True),
        ([{"hw.zip": zipped(OLD)}, {"deck_fixed.py": NEW["deck.py"]}], OLD | DECK, 4, True),
        ([NEW, {"report.pdf": b"%PDF-"}], NEW, 3, False),
        ([NEW, {"hw.zip": zipped(NEW)}], NEW, 3, False),
        ([OLD, NEW], NEW, 4, True),
        ([OLD, ALL_IN_ONE], ALL_IN_ONE, 4, True),
        ([POKER, {"game.py": b"y = 1"}], {"game.py": b"y = 1"}, 4, True),
        ([POKER, {"poker.cpp": b"int y;"}], {"poker.cpp": b"int y;"}, 4, True),
    ],
)
def test_what_is_graded_and_from_when(attempts, graded, day, other_code, tmp_path):
    [entry] = list_class(write(tmp_path, download(attempts)), starter=STARTER).entries
    assert work_of(entry) == graded
    assert (entry.receipt.submitted.day, bool(entry.receipt.passed_over)) == (day, other_code)


@pytest.mark.parametrize(
    ("name", "day", "replaces"),
    [
        ("deck_fixed.py", 4, True),
        ("deck (1).py", 4, True),
        ("deck_fixed.py", 2, False),
        ("deck - Copy.py", 4, False),
    ],
)
def test_a_file_sent_again_under_a_new_name(name, day, replaces, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for each, when, text in (("deck.py", 2, "old"), (name, day, "new")):
            path = f"Ada Quill_1_assignsubmission_file/{each}"
            archive.writestr(zipfile.ZipInfo(path, (2026, 3, when, 9, 0, 0)), text)
    [entry] = list_class(tmp_path / "all.zip", starter=STARTER).entries
    assert work_of(entry)["deck.py"] == (b"new" if replaces else b"old")


@pytest.mark.parametrize(("again", "score", "asked"), [(b"x = 1", 5, False), (b"x = 2", 4, True)])
def test_a_late_attempt_after_one_that_was_on_time(again, score, asked, tmp_path):
    late = {"deadline": "2026-03-03 23:59", "time_zone": "UTC", "per_day": 1}
    room = Classroom(tmp_path, quick=True, late=late)
    attempts = [{"project2.py": b"x = 1"}, {"project2.py": again}]
    room.source = write(tmp_path / "download", download(attempts))
    room.grade()
    assert room.result("aq")["score"] == score
    assert ("came on time" in (room.out / "index.html").read_text("utf-8")) == asked
