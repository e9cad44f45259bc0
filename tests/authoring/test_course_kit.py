"""The kit of a course that has its own files, rules or interface."""

import json
import re

import pytest
import yaml

from grader import copy_of, criterion, lost, pokergrade, rubric_file
from intake.packing import write
from pokergrade import UsageError, check
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.bundle import RUBRIC, bundle_rubric
from pokergrade.authoring.kit.documents import kit_documents
from pokergrade.authoring.kit.hidden_extras import without_extras
from pokergrade.authoring.kit.packing import pack_work
from pokergrade.authoring.kit.release import release
from pokergrade.platforms.nbgrader.release import release as release_notebook
from samples import reference

HEADERS = ["Card.h", "Deck.h", "PokerHand.h"]
CREATED = ["Deck.cpp", "PokerHand.cpp", "poker.cpp", "testPoker.cpp"]
BEGUN = b'#include "Card.h"\n// Write the four remaining functions below.\n'


def task(tmp_path, assignment="five_card", only=None, more=(), language="python", **keys):
    rubric = load_rubric(rubric_file(tmp_path, assignment, only, more, **keys))
    return " ".join(kit_documents(rubric, language, "x.whl")["ASSIGNMENT.md"].split())


def code_in(folder):
    return sorted(each.name for each in folder.iterdir() if each.suffix in (".h", ".cpp", ".py"))


@pytest.fixture
def handout(tmp_path):
    """Three headers and part of `Card.cpp`."""
    files = {name: (reference("five_card", "cpp") / name).read_bytes() for name in HEADERS}
    write(tmp_path / "starter", files | {"Card.cpp": BEGUN})
    keys = {"starter": "starter", "hand_in": CREATED, "program": "poker.cpp"}
    return rubric_file(tmp_path, "five_card", ["files", "author"], **keys)


def test_a_kit_hands_out_the_starter_and_asks_for_every_file(handout, tmp_path, monkeypatch):
    release(str(handout), None, kit := tmp_path / "kit")
    text = (kit / "ASSIGNMENT.md").read_text("utf-8")
    assert code_in(kit) == ["Card.cpp", *HEADERS]
    assert len(re.findall("`(.+?)`", re.search("Hand in .*", text)[0])) == 8
    assert "Create `Deck.cpp`, `PokerHand.cpp`, `poker.cpp` and `testPoker.cpp`" in text
    assert "/poker\n" in (kit / ".gitignore").read_text()

    monkeypatch.chdir(kit)
    assert check().score == 0 and "beyond the starter's" in check().problem
    copy_of("five_card", kit, language="cpp")
    assert lost(check()) == set()
    (kit / "PokerHand.cpp").rename(kit / "hand.cpp")
    (kit / "poker.cpp").rename(kit / "main.cpp")
    assert lost(check()) == {"files"}
    assert check().criteria == check(kit, rubric=handout).criteria
    done = pokergrade("pack", cwd=kit)
    assert done.returncode == 1 and "no file named `PokerHand.cpp` or `poker.cpp`" in done.stdout


@pytest.mark.parametrize("program", [{"program": "poker.cpp"}, {}])
def test_a_file_of_a_class_is_never_called_the_program(program, handout, tmp_path):
    text = task(tmp_path, language="cpp", starter="starter", **program)
    assert re.search(r"The program (`poker.cpp`|Your program)", text)[1] == (
        "`poker.cpp`" if program else "Your program"
    )


def test_without_a_starter_none_of_our_files_is_given_or_asked_for(tmp_path):
    rubric = rubric_file(tmp_path, "five_card", ["files", "author"], hand_in=["hw.cpp", "cards.h"])
    release(str(rubric), None, kit := tmp_path / "kit")
    assert code_in(kit) == [] and "Card.h" not in (kit / "ASSIGNMENT.md").read_text("utf-8")
    program = b'// Author: Ada Byron\n#include "cards.h"\nint main() { Card card; }\n'
    write(kit, {"hw.cpp": program, "cards.h": b"struct Card {};\n"})
    assert pack_work(kit, str(kit / ".pokergrade/rubric.yaml"), None).faults == []
    result = check(kit, rubric=rubric)
    assert lost(result) == {"author"}
    assert criterion(result, "author").findings[0].frames[0].file == "cards.h"
    with pytest.raises(UsageError, match="names no Python file"):
        release(str(rubric), "python", tmp_path / "other")


def test_program_alone_renames_ours(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", ["flush"], program="hw2.py")
    release(str(rubric), None, kit := tmp_path / "kit")
    assert code_in(kit) == ["hw2.py"] and "def classify" in (kit / "hw2.py").read_text()


def test_one_file_may_hold_everything(tmp_path):
    parts = (reference("five_card") / f"{n}.py" for n in ("card", "deck", "poker_hand", "poker"))
    whole = re.sub(r"from (card|deck|poker_hand) .*", "", "".join(p.read_text() for p in parts))
    rubric = rubric_file(tmp_path, "five_card", ["flush", "program", "files"], hand_in="hw.py")
    work = write(tmp_path / "work", {"hw.py": whole.encode()})
    assert lost(check(work, rubric=rubric)) == set()

    release_notebook(str(rubric), None, tmp_path / "source")
    notebook = json.loads((path := tmp_path / "source/hw.ipynb").read_text("utf-8"))
    [cell] = [each for each in notebook["cells"] if each["cell_type"] == "code"]
    assert "beyond the starter's" in check(path, rubric=rubric).problem
    cell["source"] = whole
    path.write_text(json.dumps(notebook))
    assert lost(check(path, rubric=rubric)) == set()


def test_a_notebook_has_a_cell_for_each_file(handout, tmp_path):
    release_notebook(str(handout), None, tmp_path / "source")
    cells = json.loads((tmp_path / "source/poker.ipynb").read_text("utf-8"))["cells"]
    written = [each["source"][0].split()[1] for each in cells if each["cell_type"] == "code"]
    assert written == [*HEADERS, "Card.cpp", *CREATED]


@pytest.mark.parametrize(
    ("assignment", "keys", "said", "unsaid"),
    [
        ("five_card", {"rules": {"ace": "high"}}, "10-J-Q-K-A is a straight", "ace is low"),
        ("five_card", {"rules": {"ace": "low"}}, "A-2-3-4-5 is a straight", "oyal|or high"),
        ("five_card", {"rules": {}}, "a straight flush like any other", "oyal|Full House|Pair"),
        ("five_card", {"omit": ["size", "equal"]}, "is_empty", r"len\(|counts down|==|compares"),
        ("five_card", {"omit": ["rank", "suit"]}, "A card prints, and compares", "card.rank"),
        ("three_card", {"rules": {"ace": "high"}}, "Q-K-A is a straight", "A-2-3 (is|and Q)"),
        ("three_card", {"rules": {"ace": "low"}}, "A-2-3 is a straight", "Royal|Illegal|Pair"),
    ],
)
def test_the_task_follows_the_rubric(assignment, keys, said, unsaid, tmp_path):
    text = task(tmp_path, assignment, ["card", "deck", "straight", "straight_flush"], **keys)
    assert said in text and not re.search(unsaid, text)


def test_our_starter_follows_the_rule_on_the_ace(tmp_path):
    rubric = rubric_file(tmp_path, "five_card", ["straight"], rules={"ace": "high"})
    release(str(rubric), "python", tmp_path / "kit")
    assert "The ace is high only" in (tmp_path / "kit/poker_hand.py").read_text()


@pytest.mark.parametrize(
    ("binding", "said", "unsaid"),
    [
        (
            "def flush(hand): return hand.has_flush()",
            "one at a time. There is a yes",
            "function tel",
        ),
        ("def hand(cards): return cards", "is made of five cards", "sixth"),
        ("def hand(deck): return student.Hand(deck)", "five cards from a deck", "sixth"),
        ("def category(hand): return hand.name()", "One function tells", "question|Says yes"),
    ],
)
def test_the_task_follows_the_binding(binding, said, unsaid, tmp_path):
    (tmp_path / "ours.py").write_text(binding)
    text = task(tmp_path, binding="ours.py", hand_in=["cards.py", "game.py"])
    assert said in text and "`.pokergrade/binding/ours.py`" in text and "`game.py` makes" in text
    assert not re.search(f"{unsaid}|PokerHand|is_flush|deal_card|poker.py|starter files", text)


@pytest.mark.parametrize("asked", [["flush"], ["flush", "program"]])
def test_cards_are_our_numbers_only_where_a_bound_program_is_run(asked, tmp_path):
    (tmp_path / "ours.py").write_text("def classify(a, b, c): return student.judge(a, b, c)")
    text = task(tmp_path, "three_card", asked, binding="ours.py", hand_in="hw.py")
    assert ("0 to 51" in text) == ("program" in asked) and "classify" not in text


def test_a_binding_that_cannot_load_is_not_released(tmp_path):
    write(tmp_path, {"ours.py": b"def flush(hand): return hand.has_flush()\nLIMIT = 1 / 0\n"})
    rubric = rubric_file(tmp_path, "five_card", ["flush"], binding="ours.py", hand_in="hw.py")
    with pytest.raises(UsageError, match="line 2"):
        release(str(rubric), None, tmp_path / "kit")


def test_a_hidden_royal_criterion_stays_in_the_rules(tmp_path):
    secret = {"id": "zebra", "check": "royal_flush", "points": 1, "hidden": True}
    path = rubric_file(tmp_path, "five_card", ["flush"], [secret], hand_in="hw.py", rules={})
    copy = load_rubric(write(tmp_path / "copy", bundle_rubric(str(path), hidden=False)) / RUBRIC)
    assert copy.rules.royal and copy.oracle == load_rubric(path).oracle
    assert "Royal Flush" in kit_documents(load_rubric(path), "python", None)["ASSIGNMENT.md"]


def test_a_file_of_hands_is_read_under_the_courses_rules(tmp_path):
    hands = b"assignment: five-card\nhands: [{cards: AS 2H 3D 4C 5S, is: high_card}]"
    keys = {"rules": {"ace": "high"}, "hand_files": ["hands.yaml"]}
    path = rubric_file(write(tmp_path, {"hands.yaml": hands}), "five_card", ["straight"], **keys)
    assert b"high_card" in bundle_rubric(str(path), hidden=False)["hands/hands.yaml"]


def test_a_bundle_keeps_the_keys_and_only_the_visible_extras(tmp_path):
    binding = (
        b"def hand(cards): return cards\ndef zebra(hand): return 1\ndef best(hand): return 2\n"
    )
    tests = {f"{name}.py": f"def test_it(student): student.{name}()" for name in ("zebra", "best")}
    write(tmp_path, {"binding.py": binding} | {name: text.encode() for name, text in tests.items()})
    more = [
        {"id": name[:-3], "check": "pytest", "points": 1, "options": {"file": name}}
        for name in tests
    ]
    more[0]["hidden"] = True
    keys = {"hand_in": ["a.py", "b.py"], "program": ["b.py"], "omit": ["size"]}
    keys["rules"] = {"ace": "high", "royal": False, "without": ["straight"]}
    path = rubric_file(tmp_path, "five_card", ["flush"], more, binding="binding.py", **keys)
    for hidden in (False, True):
        files = bundle_rubric(str(path), hidden=hidden)
        assert yaml.safe_load(files["rubric.yaml"]).items() >= keys.items()
        assert ("zebra" in repr(files)) == hidden and b"def best" in files["binding/binding.py"]


@pytest.mark.parametrize(
    ("language", "kept", "cut"),
    [
        (
            "python",
            "def both(): pass\ndef flush(hand): return both()\n",
            "def é(): both()\n# It wins.\ndef beats(a, b):\n    return a.beats(b) and é()\n",
        ),
        (
            "cpp",
            "int both() { return 1; } // é\nbool flush(Hand& hand) { return both(); }\n",
            "template <class T>\nint aid(T t) { return both(); }\n// It wins.\n"
            "bool beats(Hand& a, Hand& b) { return ::beats(a, b) && aid(a); }\n",
        ),
    ],
)
def test_an_extra_goes_with_all_that_only_it_uses(language, kept, cut):
    assert without_extras(kept + cut, language, {"flush"}) == kept + "\n" * cut.count("\n")
