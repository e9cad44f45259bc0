"""However the files are named, wrapped or encoded, the code in them is graded."""

import shutil

import pytest

from grader import copy_of, criterion, graded, lost
from samples import starter

SOME = {"card", "files"}


@pytest.mark.parametrize("name", ["Card (1).py", "Card.py", "card.py.txt", "CARD.PY"])
def test_a_misnamed_file_costs_only_its_name(name, tmp_path):
    folder = copy_of("five_card", tmp_path / "my wörk")
    (folder / "card.py").rename(folder / name)
    result = graded(folder, "five_card", SOME)
    assert lost(result) == {"files"}
    assert criterion(result, "files").findings[0].message == f"`{name}` should be named `card.py`."


def test_a_missing_file_is_listed_against_those_found(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    (folder / "card.py").rename(folder / "stuff.py")
    result = graded(folder, "five_card", {"card", "files"})
    [finding] = criterion(result, "files").findings
    assert lost(result) == {"files"}
    assert "card.py" in finding.expected and "stuff.py" in finding.given


@pytest.mark.parametrize(
    ("name", "penalty"),
    [("project2.py", 0), ("Project2.py", 2), ("project2.py.txt", 2), ("cards.py", 2)],
)
def test_the_three_card_file_name(name, penalty, tmp_path):
    folder = copy_of("three_card", tmp_path / "work")
    (folder / "project2.py").rename(folder / name)
    result = graded(folder / name, "three_card", {"flush"})
    assert (lost(result), result.score) == (set(), result.max_score - penalty)


def test_the_copy_nearest_the_top_is_graded(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    copy_of("five_card", folder / "old", ("card.py", "self.rank = rank", "self.rank = 0"))
    result = graded(folder, "five_card", SOME)
    assert lost(result) == set()
    assert "`card.py` was graded, and not `old/card.py`." in [n.message for n in result.notes]


def test_the_students_work_wins_over_a_starter_left_beside_it(tmp_path):
    folder = shutil.copytree(starter("five_card"), tmp_path / "work")
    copy_of("five_card", folder / "mine")
    assert lost(graded(folder, "five_card", SOME)) == set()


def test_a_zip_in_a_zip_of_windows_text(tmp_path):
    edit = ("card.py", '"Spades"', '"Spädes"')
    folder = copy_of("five_card", tmp_path / "inner" / "hw 3", edit)
    for path, encoding in zip(
        sorted(folder.iterdir()), ["cp1252", "utf-16", "utf-8-sig"] * 2, strict=False
    ):
        path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    shutil.make_archive(tmp_path / "outer" / "hw3", "zip", folder.parent)
    shutil.make_archive(tmp_path / "handed in", "zip", tmp_path / "outer")
    assert lost(graded(tmp_path / "handed in.zip", "five_card", {*SOME, "deck", "flush"})) == set()


@pytest.mark.parametrize("name", [None, "work.pdf", "work.zip", "card.py"])
def test_no_code_is_a_zero_with_its_reason(name, tmp_path):
    (folder := tmp_path / "work").mkdir()
    if name:
        (folder / name).write_bytes(b"" if name == "card.py" else b"%PDF-1.4 or PK")
    result = graded(folder, "five_card")
    assert (result.score, result.provisional) == (0, False)
    assert "Hand in" in result.problem
