"""A binding that is lacking or broken is the instructor's problem, and never a student's zero."""

import shutil

import pytest

from course.classroom import in_process
from grader import rubric_file
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading import Settings, prepare
from pokergrade.platforms.hosted.autograding import PlatformLimits, autograde
from pokergrade.result import Status
from samples import ROOT

EXAMPLE = ROOT / "docs" / "own-interface"
HEADER = "class {} {{ public: void addCard(Card card); bool {}(); }};"
SKELETON = "class {}:\n    def {}(self):\n        pass\n"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("h.h", HEADER.format("PokerHand", "hasFlush"), "`hasFlush`, and the grader calls `isF"),
        ("h.h", HEADER.format("Hand", "isFlush"), "in no class named `PokerHand`"),
        ("h.h", HEADER.format("PokerHand", "kind"), "has no `PokerHand::isFlush`"),
        ("h.py", SKELETON.format("PokerHand", "has_flush"), "the grader calls `is_flush`"),
        ("h.h", HEADER.format("PokerHand", "isFlush"), None),
        ("h.h", HEADER.format("PokerHand", "size") + "// TODO: declare the rest", None),
        ("h.py", SKELETON.format("PokerHand", "isFlush"), None),
        ("h.py", SKELETON.format("PokerHand", "add_card"), None),
        ("h.py", "def show(hand):\n    print(hand.is_flush())\n", None),
    ],
)
def test_a_starter_with_names_of_its_own_needs_a_binding(name, text, said, tmp_path):
    (tmp_path / "given").mkdir()
    (tmp_path / "given" / name).write_text(text)
    rubric = load_rubric(rubric_file(tmp_path, "five_card", ["flush", "files"], starter="given"))
    try:
        refusal = prepare(rubric, Settings()) or ""
    except UsageError as error:
        refusal = str(error)
    assert said in refusal and "--solution" in refusal if said else not refusal


@pytest.mark.parametrize(
    ("language", "binding", "edit", "said"),
    [
        ("python", "binding.py", ("import student", "import studnet"), "binding.py`, line 3"),
        ("cpp", "binding.cpp", ("hasFlush", "hasFlash"), "binding.cpp`, line 21"),
        ("cpp", [], None, "needs a binding"),
    ],
)
def test_the_mistake_stops_every_way_of_grading(language, binding, edit, said, tmp_path):
    work, out = tmp_path / "class" / "ada", tmp_path / "out"
    shutil.copytree(EXAMPLE / language, work)
    others = shutil.ignore_patterns(*(["*.cpp", "*.h"] if language == "python" else ["*.py"]))
    shutil.copytree(EXAMPLE / "starter", tmp_path / "given", ignore=others)
    if edit:
        (tmp_path / binding).write_text((EXAMPLE / binding).read_text().replace(*edit))
    rubric = rubric_file(tmp_path, "five_card", ["flush"], starter="given", binding=binding)
    for command in (
        ["check", work, "--rubric", rubric],
        ["rubric", "validate", rubric],
        ["grade", work.parent, "--rubric", rubric, "--out", out],
    ):
        done = in_process(*command)
        assert done.returncode == 2 and said in done.stderr, (command, done)
    assert not out.exists()
    _, result = autograde(work, load_rubric(rubric), PlatformLimits(language, 600))
    assert [each.status for each in result.criteria] == [Status.ERROR] and said in result.problem


def test_a_criterion_that_the_whole_class_loses_points_to_the_binding(tmp_path):
    for student in ("ada", "ben", "cy"):
        shutil.copytree(EXAMPLE / "python", tmp_path / "class" / student)
    text = (EXAMPLE / "binding.py").read_text().replace("has_flush", "has_flash")
    (tmp_path / "b.py").write_text(text)
    rubric = rubric_file(tmp_path, "five_card", ["flush", "deck"], binding="b.py")
    done = in_process("grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out")
    assert "Nobody earned a point for Flush, so the binding may be wrong" in done.stderr
