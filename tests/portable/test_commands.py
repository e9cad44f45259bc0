"""`check` and `grade --no-sandbox`, as a student on macOS or Windows runs them."""

import json
import shutil
import sys

import pytest

from grader import FIVE, copy_of, criterion, graded, lost, pokergrade, rubric_file
from samples import fault_named

QUICK = {"call_seconds": 0.5, "load_seconds": 2, "memory_mb": 128}
TWO_PAIR = "return count_groups(self.cards, 2) == 2"
slow = pytest.mark.slow


def test_cards_are_legible_on_an_old_terminal(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", {"straight"})
    folder = fault_named("three_card-python-ace_not_low").build(tmp_path / "José's work")
    done = pokergrade("check", folder, "--rubric", rubric, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1
    assert "\\u" not in done.stdout and "No sandbox" in done.stdout
    assert any(f"A{suit}" in done.stdout for suit in "CDHS")


def test_a_class_is_graded_only_when_no_sandbox_is_asked_for(tmp_path):
    copy_of("three_card", tmp_path / "class" / "ada")
    rubric = rubric_file(tmp_path, "three_card", {"flush"})
    command = ("grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out")
    assert pokergrade(*command).returncode == 2
    assert pokergrade(*command, "--no-sandbox").returncode == 0
    [saved] = (tmp_path / "out").rglob("result.json")
    result = json.loads(saved.read_text(encoding="utf-8"))
    assert result["score"] == result["max_score"] > 0


@pytest.mark.parametrize(
    "code",
    [
        "while True: print('thinking')",
        pytest.param("while True: pass", marks=slow),
        pytest.param("return self.is_two_pair()", marks=slow),
        pytest.param("import os; os._exit(0)", marks=slow),
        pytest.param("import os; os.abort()", marks=slow),
        pytest.param("x = []\n        while True: x.append([0] * 10**5)", marks=slow),
    ],
)
def test_one_broken_method_costs_its_own_criterion(code, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("poker_hand.py", TWO_PAIR, code))
    assert lost(graded(folder, "five_card", {"flush", "two_pair"}, limits=QUICK)) == {"two_pair"}


TOOLCHAINS = [None]
if sys.platform == "linux" and shutil.which("clang++") and shutil.which("ld.lld"):
    TOOLCHAINS.append("clang++ -fuse-ld=lld -Qunused-arguments")


@slow
@pytest.mark.parametrize("compiler", TOOLCHAINS)
def test_a_method_without_a_body_blocks_only_itself(compiler, tmp_path, monkeypatch):
    if compiler:
        monkeypatch.setenv("CXX", compiler)
    folder = copy_of("five_card", tmp_path / "work", language="cpp")
    text = (folder / "PokerHand.cpp").read_text(encoding="utf-8")
    start = text.index("bool PokerHand::isTwoPair()")
    end = text.index("\n}\n", start) + 3
    (folder / "PokerHand.cpp").write_text(text[:start] + text[end:], encoding="utf-8")
    result = graded(folder, "five_card", FIVE)
    assert lost(result) == {"two_pair"}
    assert "never written" in criterion(result, "two_pair").findings[0].message
