"""What fails as Python is loaded has its true kind, and work under another name is noticed."""

import sys

import pytest

from grader import append, copy_of, criterion, graded
from pokergrade.intake import Source
from pokergrade.poker.assignments import Assignment
from pokergrade.result import Kind
from pokergrade.runner.calls import INTERFACES, call
from pokergrade.runner.python.bound import _default_names
from pokergrade.runner.python.counterparts import notes_on_counterparts
from samples import reference

NEWER = (Kind.ENVIRONMENT, "newer Python")
AT_LOAD = {
    "import colorama": (Kind.ENVIRONMENT, "neither in the standard library"),
    "import winreg": (Kind.ENVIRONMENT, "part of the standard library"),
    "from itertools import invented_later": NEWER,
    "import math; math.invented_later()": NEWER,
    "open('scores.txt')": (Kind.ENVIRONMENT, "FileNotFoundError"),
    "[].invented_later": (Kind.UNBUILT, "AttributeError"),
    'print(f"{1")': (Kind.UNBUILT, "syntax error"),
    'print(f"{1}", f"{{", "}"': (Kind.UNBUILT, "syntax error"),
}
FROM_3_12 = ['f"[{", ".join("ab")}]"', 'f"{1} {"=" * 9}"', "f\"{'\\n'}\"", "type Hand = list"]
if sys.version_info < (3, 12):
    AT_LOAD |= dict.fromkeys(FROM_3_12, NEWER)


@pytest.mark.parametrize(("line", "told"), AT_LOAD.items(), ids=list(AT_LOAD))
def test_a_line_that_fails_has_its_kind(line, told, student_of, tmp_path):
    if "winreg" in line and sys.platform == "win32":
        pytest.skip("Windows has it.")
    (tmp_path / "game.py").write_text(f"{line}\ndef classify(*cards): return 1\n")
    student = student_of(tmp_path, "three-card")
    student.run([call("classify", 0, 1, 2)])
    [note] = student.project.notes
    assert (note.kind, told[1] in note.message) == (told[0], True)


def test_importing_a_file_that_was_never_written_is_work_not_done(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    (folder / "deck.py").unlink()
    append(folder / "card.py", "from deck import Deck")
    result = graded(folder, "five_card", {"card", "program"})
    assert criterion(result, "program").score == 0
    assert any("not written yet" in note.message for note in result.notes)
    assert not result.doubts


FLUSH = "    def is_flush(self):"
STUB = "    def is_flush(self):\n        raise NotImplementedError\n"
HOMES = {"Card": "card.py", "Deck": "deck.py", "PokerHand": "poker_hand.py"}
# An edit to every file of the reference, and the name that the note then gives.
COUNTERPARTS = [
    ("is_flush", "has_flush", "has_flush"),
    ("is_straight(", "check_straight(", "check_straight"),
    ("is_straight(", "is_stright(", "is_stright"),
    ("is_three_of_a_kind", "isThreeKind", "isThreeKind"),
    ("is_one_pair", "is_pair", "is_pair"),
    ("deal_card", "draw", "draw"),
    ("__str__", "_str_", "_str_"),
    ("self.rank", "self._value", "_value"),
    ("class Deck", "class CardDeck", "CardDeck"),
    ("class PokerHand", "class Hand", "Hand"),
    (FLUSH, STUB + "    def has_flush(self):", "has_flush"),
    ("    def is_one_pair(", "def is_one_pair(", "is_one_pair"),
    (FLUSH, "    def extra(self):\n      def is_flush(self):", "is_flush"),
    (FLUSH, STUB + "    def count_suits(self):", None),
    (FLUSH, "    def has_flush(self): pass\n    def count_suits(self):", None),
    ("def is_straight(", "def count_pairs(", None),
    ("def __len__(", "def extra(", None),
    ("class Deck", "class EmptyDeckError", None),
    ("is_flush", "isFlush", None),
    ("class Deck:", "class Deck", None),
]


def notes_on(sources, assignment=Assignment.FIVE_CARD, homes=HOMES):
    return notes_on_counterparts(sources, INTERFACES[assignment], homes, _default_names(), {})


@pytest.mark.parametrize(("old", "new", "named"), COUNTERPARTS)
def test_work_under_another_name_gets_one_note(old, new, named):
    files = sorted(reference("five_card", "python").glob("*.py"))
    notes = notes_on(
        [Source(f.name, f.read_text("utf-8").replace(old, new), "python") for f in files]
    )
    told = [(note.kind, note.message.split("`")[1]) for note in notes]
    assert told == [(Kind.UNCLEAR, named)] * bool(named)


@pytest.mark.parametrize("called", [False, True])
def test_a_function_that_a_program_calls_needs_no_note(called):
    code = "def evaluate(a, b, c):\n    return a + b\n" + "print(evaluate(1, 2, 3))\n" * called
    sources = [Source("game.py", code, "python")]
    assert len(notes_on(sources, Assignment.THREE_CARD, {"classify": "game.py"})) == (not called)
