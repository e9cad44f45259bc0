"""`rubric new --solution` and `rubric validate`, on small courses."""

import re
import shutil
from pathlib import Path

import pytest
import yaml

from course.classroom import NO_FLUSH, in_process
from grader import copy_of, rubric_file
from pokergrade.authoring import new_rubric
from pokergrade.authoring.rubric_text import rubric_text
from pokergrade.authoring.solution.discovery import Discovery
from pokergrade.authoring.solution_files import HandIn
from pokergrade.errors import GraderError
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.rules import Rules
from samples import ROOT

EXAMPLE = ROOT / "docs" / "own-interface"
THREE = """\
def judge(a, b, c):
    low, middle, high = sorted((card - 1) % 13 for card in (a, b, c))
    suited = a // 13 == b // 13 == c // 13
    run = (middle, high) == (low + 1, low + 2)
    if len({a, b, c}) < 3:
        return "illegal input"
    if low == high:
        return "three of a kind"
    if middle in (low, high):
        return "one pair"
    if run:
        return "straight flush" if suited else "straight"
    return "flush" if suited else "nothing"
"""


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    shutil.copytree(EXAMPLE / "python", "mine", ignore=shutil.ignore_patterns("__pycache__"))
    Path("given").mkdir()
    shutil.copy(EXAMPLE / "starter" / "cards.py", "given")


def new(*arguments):
    done = in_process("rubric", "new", *arguments)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_a_solution_becomes_a_rubric_that_can_be_moved(tmp_path):
    Path("mine/mycardTest.py").write_text("from cards import Card\nprint(Card('C', 2))\n")
    status, said = new("course/hw4.yaml", "--solution", tmp_path / "mine", "--starter", "given")
    assert status == 0, said
    assert "every behaviour point" in said and "not asked for `mycardTest.py`" in said
    rubric = yaml.safe_load(Path("course/hw4.yaml").read_text())
    assert {key: rubric[key] for key in ("rules", "binding", "starter", "hand_in", "program")} == {
        "rules": {"ace": "both"},
        "binding": "hw4_binding.py",
        "starter": "../given",
        "hand_in": ["cards.py", "game.py"],
        "program": "game.py",
    }
    ids = {each["id"] for each in rubric["criteria"]}
    assert {"flush", "program", "layout"} <= ids and not ids & {"royal_flush", "own_tests"}
    release = ("release", "--rubric", "course/hw4.yaml", "--language", "python", "--out", "kit")
    assert in_process(*release).returncode == 0


def test_tests_of_hands_are_asked_for_beside_a_starter_that_has_none(monkeypatch):
    finding(monkeypatch, "# TODO(unsolved)\n")
    Path("mine/test_cards.py").write_text(
        "from cards import *\nHand().add_card(Deck().deal_card())"
    )
    new("hw.yaml", "--solution", "mine", "--starter", "given")
    text = Path("hw.yaml").read_text()
    assert "id: own_tests" in text and "hand_in: [cards.py, test_cards.py]" in text


def test_one_file_gives_the_assignment_and_its_rules():
    Path("lab2.py").write_text(THREE)
    shutil.make_archive("lab", "zip", base_dir="lab2.py")
    status, said = new("lab.yaml", "--solution", "lab.zip")
    assert status == 0, said
    text = Path("lab.yaml").read_text()
    assert "rules: {ace: high}" in text and "hand_in: [lab2.py]" in text
    assert "# rules:" not in text
    rubric = yaml.safe_load(text)
    worth = sum(each["points"] for each in rubric["criteria"])
    assert worth < 25 and {"id": "slip", "points": worth / 10} in rubric["penalties"]
    assert "A-2-3 and K-A-2 do not" in text and "id: program" not in text


def test_a_wrong_solution_is_shown_a_hand_and_the_draft_stays():
    cards = Path("mine/cards.py")
    cards.write_text(
        cards.read_text().replace("card.suit for card in self", "c.suit for c in self[1:]")
    )
    status, said = new("hw4.yaml", "--solution", "mine")
    assert status == 1 and "the solution is wrong on some hands" in said and "Cards" in said
    assert "id: flush" in Path("hw4.yaml").read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("taken.yaml --solution mine", "`taken.yaml` already exists"),
        ("old.yaml --solution mine", "`old_binding.py` already exists"),
        ("--solution nowhere", "`nowhere` does not exist"),
        ("--solution taken.yaml", "No Python or C++ code"),
        ("--solution mine --starter taken.yaml", "is not a folder"),
        ("--solution mine --starter mine", "students are given"),
        ("given/hw.yaml --solution mine --starter given", "students are given"),
        ("--solution mine --from three-card", "leave out `--from`"),
        ("--starter given", "needs `--solution`"),
    ],
)
def test_a_mistake_is_refused_before_any_work(arguments, said, monkeypatch):
    monkeypatch.delattr(new_rubric, "discover")
    Path("taken.yaml").write_text("mine")
    Path("old_binding.py").write_text("mine")
    before = files()
    status, output = new(*arguments.split())
    assert (status, files()) == (2, before) and said in output


def finding(monkeypatch, binding):
    found = Discovery(
        assignment=Assignment.FIVE_CARD, language="python", binding=binding, criteria=("flush",)
    )
    monkeypatch.setattr(new_rubric, "discover", lambda *_: found)


def test_an_unsolved_operation_is_named_with_its_line(monkeypatch):
    finding(monkeypatch, "def flush(hand):\n    pass  # TODO(unsolved)\n")
    status, said = new("hw.yaml", "--solution", "mine")
    assert status == 1 and "line 2: `flush` is still to be written" in said
    assert in_process("check", "mine", "--rubric", "hw.yaml").returncode == 2


def test_a_failure_leaves_nothing_behind(monkeypatch):
    def fail(*_):
        raise GraderError("No.")

    finding(monkeypatch, "def flush(hand):\n    return hand.has_flush()\n")
    monkeypatch.setattr(new_rubric, "grade_solution", fail)
    before = files()
    assert (new("a/b/hw.yaml", "--solution", "mine")[0], files()) == (3, before)


def test_validate_shows_an_instructor_what_is_hidden_from_students(tmp_path):
    secret = {"id": "secret", "check": "flush", "points": 2, "hidden": True}
    rubric = rubric_file(tmp_path, "three_card", ["straight"], [secret], feedback="scores")
    copy_of("three_card", tmp_path / "wrong", NO_FLUSH)
    done = in_process("rubric", "validate", rubric, "--solution", "wrong", "--html", "r.html")
    assert done.returncode == 1 and "Secret: the solution is wrong on some hands" in done.stdout
    assert "Cards" in done.stdout and "Instructor's copy" in Path("r.html").read_text("utf-8")


def test_validate_points_a_solution_with_other_names_to_the_command(tmp_path):
    rubric = rubric_file(tmp_path, "five_card", ["flush"])
    done = in_process("rubric", "validate", rubric, "--solution", "mine")
    assert done.returncode == 1
    assert "rubric new new-rubric.yaml --solution mine" in " ".join(done.stdout.split())


def test_a_program_that_the_starter_supplies_whole_has_no_criterion():
    shutil.copy("mine/game.py", "given")
    status, said = new("hw4.yaml", "--solution", "mine", "--starter", "given")
    ids = {each["id"] for each in yaml.safe_load(Path("hw4.yaml").read_text())["criteria"]}
    assert status == 0 and "flush" in ids and "program" not in ids, said


@pytest.mark.parametrize("assignment", Assignment)
@pytest.mark.parametrize("ace", ["high", "low"])
def test_the_hints_of_each_rule_can_be_written_into_a_rubric(assignment, ace):
    found = Discovery(assignment=assignment, language="python", rules=Rules(ace=ace, royal=False))
    files = HandIn(names=(), program=None, has_program=False, has_tests=False, left_out=())
    rubric = yaml.safe_load(rubric_text(found, {"straight"}, files, binding=None, starter=None))
    counted = "K-A" if ace == "high" else "A-2-3(-4-5)?"
    assert re.search(f"{counted} counts", rubric["criteria"][0]["hint"])
