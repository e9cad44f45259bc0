"""What goes wrong by accident costs only what it breaks."""

import json
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest

from grader import FIVE, THREE, append, copy_of, criterion, graded, lost, source_line
from pokergrade.report.html import render_report
from pokergrade.report.junit import render_junit
from pokergrade.runner.batches import RAISED, ask_about
from pokergrade.runner.calls import DEALT, building, call
from pokergrade.runner.replies import Blocked, Crashed, Overran, Raised

CLASSES = {"card", "deck", "shuffle", *FIVE}
QUICK = {"call_seconds": 0.2, "load_seconds": 0.5, "memory_mb": 128}
TWO_PAIR = "return count_groups(self.cards, 2) == 2"
DEALING = [call("deck", 0), call("deal", 0, DEALT), call("rank", DEALT)]
HIGH_CARD = (0, 2, 17, 32, 47)

TOP_LEVEL = {
    "input": ("name = input('Who plays? ')", "waits for input"),
    "readline": ("import sys; line = sys.stdin.readline()", "waits for input"),
    "retried": ("while True:\n try: bet = int(input()); break\n except: pass", "waits for input"),
    "exit": ("exit()", "ends the program"),
    "hard exit": ("import os; os._exit(0)", "ended the whole program"),
    "loop": ("while True: print('again')", "does not finish"),
    "error": ("print(1 / 0)", "ZeroDivisionError"),
    "unused import": ("import pygame_cards", "neither in the standard library"),
}


@pytest.mark.parametrize(("code", "said"), TOP_LEVEL.values(), ids=TOP_LEVEL)
def test_a_game_at_the_top_level_is_skipped_with_a_note(code, said, student_of, tmp_path):
    game = f"import time; time.sleep(600)\n{code}\ndef classify("
    folder = copy_of("three_card", tmp_path / "work", ("project2.py", "def classify(", game))
    student = student_of(folder, "three-card", **QUICK)
    assert student.ask([call("classify", 0, 2, 4)]) == ["Flush"]
    [note] = student.project.notes
    assert said in note.message
    assert source_line(folder, note) == code.splitlines()[0]


def test_any_number_of_prompts_in_an_imported_file(student_of, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / "card.py", "answer = input()\n" * 40)
    assert student_of(folder).ask(DEALING)


def test_after_three_endless_statements_only_definitions_are_run(student_of, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / "card.py", "while True: pass\n" * 6)
    student = student_of(folder, load_seconds=0.3)
    assert student.ask(DEALING)
    assert ["does not finish" in note.message for note in student.project.notes] == [True] * 3


def test_a_table_built_by_a_call_survives_many_prompts(student_of, tmp_path):
    edit = ("card.py", "KING = 13", "answer = input()\n" * 20 + "KING = len(range(13))")
    assert student_of(copy_of("five_card", tmp_path / "w", edit)).ask(DEALING)


FAILURES = {
    "loop": ("while True: pass", Overran),
    "swallowing loop": ("while True:\n            try: 1 / 0\n            except: pass", Overran),
    "prompt": ("while input() != 'y': pass", Overran),
    "blocked": ("import threading; threading.Event().wait()", Overran),
    "allocation": ("x = []\n        while True: x.append([0] * 100000)", Overran),
    "filling the disk": ("for n in range(10**9): open(f'f{n}', 'w').close()", Overran),
    "hard exit": ("import os; os._exit(0)", Crashed),
    "interrupt": ("raise KeyboardInterrupt", Raised),
}


@pytest.mark.parametrize(("code", "kind"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_traced_to_its_call(code, kind, student_of, monkeypatch, tmp_path):
    monkeypatch.setattr("pokergrade.sandbox.watching.IDLE_SECONDS", 0.3)
    folder = copy_of("five_card", tmp_path / "work", ("poker_hand.py", TWO_PAIR, code))
    student = student_of(folder, **QUICK)
    answers, halt = ask_about(student, np.array([HIGH_CARD]), np.array([9]), set(), 60)
    assert answers[0, 8] == RAISED if kind is Raised else halt.column == 8
    run = student.run([*building(HIGH_CARD), call("two_pair", 0)])
    assert (type(run.failure), run.calls[-1].op) == (kind, "two_pair")
    assert student.ask([*building(HIGH_CARD), call("one_pair", 0)])[-1] is False


IN_A_METHOD = {
    "printing": ("while True: print('thinking')", "never finished"),
    "recursion": ("return self.is_two_pair()", "endless recursion"),
    "exception": ("return self.cards[5]", "IndexError"),
    "exit": ("exit(0)", "ended the whole program"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "segmentation fault"),
}


@pytest.mark.parametrize(("code", "said"), IN_A_METHOD.values(), ids=IN_A_METHOD)
def test_one_broken_method_costs_its_own_criterion(code, said, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("poker_hand.py", TWO_PAIR, code))
    result = graded(folder, "five_card", FIVE, limits=QUICK)
    [finding] = criterion(result, "two_pair").findings
    assert lost(result) == {"two_pair"}
    assert criterion(result, "two_pair").score == 0
    assert said in finding.message
    assert (finding.call, len(finding.cards)) == ("hand.is_two_pair()", 5)
    assert finding.frames[-1].function == "is_two_pair"
    if said != "never finished":
        assert source_line(folder, finding) in code
    if "thinking" in code:
        assert (len(finding.output.text), finding.output.cut) == (2000, True)


@pytest.mark.parametrize(
    "code", ["while card1 >= 0: card1 %= 7", "raise KeyError", "import os; os._exit(0)"]
)
def test_one_broken_branch_of_classify_costs_its_own_result(code, tmp_path):
    folder = copy_of("three_card", tmp_path / "work", ("project2.py", 'return "Flush"', code))
    result = graded(folder, "three_card", THREE, limits=QUICK)
    assert lost(result) == {"flush"}
    assert source_line(folder, criterion(result, "flush").findings[0]) == code


@pytest.mark.parametrize(
    ("file", "old", "loses"),
    [
        ("card.py", "self.rank = rank", CLASSES),
        ("deck.py", "return self.cards.pop()", {"deck", "shuffle"}),
        ("deck.py", "last = len(self.cards) - 1", {"shuffle"}),
        ("poker_hand.py", "self.cards.append(card)", FIVE),
    ],
)
def test_an_endless_loop_costs_what_needs_it(file, old, loses, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", (file, old, "while True: pass"))
    result = graded(folder, "five_card", CLASSES, limits=QUICK)
    assert lost(result) == loses
    assert all("never finished" in criterion(result, name).findings[0].message for name in loses)


UNLOADABLE = {
    "colon": ("def shuffle(self):", "def shuffle(self)", "`:` is missing"),
    "python 2": ("return len(self.cards)\n", "print 'left'\n", "Python 2"),
    "tabs": ("        for position in", "\tfor position in", "tabs"),
    "module": ("from card import ACE", "from playing_cards import ACE", "playing_cards"),
}


@pytest.mark.parametrize(("old", "new", "said"), UNLOADABLE.values(), ids=UNLOADABLE)
def test_a_file_that_cannot_load_is_told_at_its_line(old, new, said, student_of, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("deck.py", old, new))
    cause = student_of(folder).run(DEALING).failure.cause
    assert said in cause.message
    assert new.strip() in source_line(folder, cause)


def test_a_file_that_cannot_load_blocks_only_what_needs_it(tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("deck.py", *UNLOADABLE["colon"][:2]))
    append(folder / "poker_hand.py", "from deck import Deck")
    result = graded(folder, "five_card", CLASSES, penalties=[])
    assert lost(result) == {"deck", "shuffle"}
    assert result.max_score == 68
    for name in ("deck", "shuffle"):
        [finding] = criterion(result, name).findings
        assert criterion(result, name).status == "blocked"
        assert "`:` is missing" in finding.message


def test_a_syntax_error_in_card_blocks_everything_for_one_reason(tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("card.py", "class Card:", "class Card"))
    result = graded(folder, "five_card", CLASSES, penalties=[])
    assert {each.status for each in result.criteria} == {"blocked"}
    assert len({finding for each in result.criteria for finding in each.findings}) == 1


@pytest.mark.parametrize(
    "code", ["x = " + "1 + " * 200_000 + "1", "x = " + "(" * 5000, "\0"], ids=len
)
def test_source_that_strains_the_parser_is_only_a_syntax_error(code, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / "deck.py", code)
    append(folder / "test_poker.py", code)
    result = graded(folder, "five_card", {"card", "deck", "own_tests"})
    assert lost(result) <= {"deck", "own_tests"}


def test_files_named_like_libraries_change_nothing(student_of, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    for name in ("random", "pytest", "json", "os", "student", "binding", "sitecustomize"):
        (folder / f"{name}.py").write_text("import os\nos._exit(1)\n")
    assert student_of(folder).ask([*DEALING, call("shuffle", 0)])


@pytest.mark.parametrize("module", ["loader", "numbers", "student"])
def test_the_students_own_module_is_found_whatever_its_name(module, student_of, tmp_path):
    edit = ("card.py", "KING = 13", f"from {module} import KING")
    folder = copy_of("five_card", tmp_path / "work", edit)
    (folder / f"{module}.py").write_text("KING = 13\n")
    assert student_of(folder).ask(DEALING)


@pytest.mark.parametrize(
    "line",
    [
        "from .card import ACE, KING, Card",
        "from poker.card import ACE, KING, Card",
        "from Card import *",
        "from . import card; ACE, KING, Card = 1, 13, card.Card",
        "import src.card; ACE, KING, Card = 1, 13, src.card.Card",
    ],
)
def test_imports_that_worked_at_home_work_here(line, student_of, tmp_path):
    edit = ("deck.py", "from card import ACE, KING, Card", line)
    assert student_of(copy_of("five_card", tmp_path / "w", edit)).ask(DEALING)


def test_strange_card_text_is_shown_faithfully_everywhere(tmp_path):
    text = r'return "<Card AS>\0\x1b[31m\udcff]]>" + repr(self)[-3:0] + object.__repr__(self) #'
    folder = copy_of("five_card", tmp_path / "work", ("card.py", 'return f"{RANK', text))
    result = graded(folder, "five_card", {"card"})
    given = json.loads(result.to_json())["criteria"][0]["findings"][0]["given"]
    assert r"<Card AS>\x00\x1b[31m\xff]]><card.Card object at 0x...>" in given
    assert given in "".join(ElementTree.fromstring(render_junit(result)).itertext())
    assert r"&lt;Card AS&gt;\x00\x1b[31m\xff" in render_report(result, [])


def test_slow_code_is_judged_on_fewer_hands_and_flagged(tmp_path):
    slow = "sum(range(100_000))\n        " + TWO_PAIR
    folder = copy_of("five_card", tmp_path / "work", ("poker_hand.py", TWO_PAIR, slow))
    result = graded(folder, "five_card", FIVE, limits={**QUICK, "hand_milliseconds": 0.1})
    assert (lost(result), result.cut_short) == (set(), True)
    assert "chosen hands" in result.criteria[0].tried


def test_a_rubric_may_allow_a_package(student_of, tmp_path):
    edit = ("card.py", "KING = 13", "import numpy\nKING = int(numpy.sum([6, 7]))")
    folder = copy_of("five_card", tmp_path / "work", edit)
    assert isinstance(student_of(folder).run(DEALING).failure, Blocked)
    assert lost(graded(folder, "five_card", {"deck"}, packages=["numpy"])) == set()
