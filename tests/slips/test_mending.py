"""Real code with slips is mended, and nothing that says something of its logic is."""

import json

import pytest

from grader import copy_of, criterion, graded, lost, sampled
from pokergrade.report import plain

PY, CPP = "project2.py", "project2.cpp"
NO_COLON = (PY, "def suit_of(card):", "def suit_of(card)")
SUIT = "    return card // 13"

# Each row is the file, the right text and the slip. The slip's line is the first that differs.
PYTHON = {
    "colon": NO_COLON,
    "semicolon for colon": (PY, "    if flush:", "    if flush;"),
    "closing bracket": (
        PY,
        "return isinstance(number, int) and",
        "return isinstance(number, int and",
    ),
    "extra bracket": (PY, "rank_of(card3)])", "rank_of(card3)]))"),
    "comma": (PY, "def classify(card1, card2, card3)", "def classify(card1, card2 card3)"),
    "quote": (PY, 'return "Flush"', 'return "Flush'),
    "curly quotes": (PY, 'return "Flush"', "return \u201cFlush\u201d"),
    "docstring": (PY, 'from 0 to 3."""', 'from 0 to 3.""'),
    "one space more": (PY, "    straight = run", "     straight = run"),
    "body not indented": (PY, '        return "Flush"', '    return "Flush"'),
    "tab": (PY, "    straight = run", "\tstraight = run"),
    "keyword": (PY, SUIT, "    retrun card // 13"),
    "variable": (PY, "    if flush:", "    if flsuh:"),
    "definition": (PY, "def suit_of(", "def siut_of("),
    "old print": (PY, 'print(f"Result: {classify(card1, card2, card3)}")', "print 'Done'"),
    "method": ("deck.py", "self.cards.append(", "self.cards.apend("),
    "special method": ("deck.py", "def __init__", "def _init_"),
    "member": ("deck.py", "self.cards.append(", "self.card.append("),
    "own import": ("deck.py", "from card import ACE, KING, Card", "from card import ACE, KING"),
    "library": ("deck.py", "import random", ""),
}
CPP_SLIPS = {
    "semicolon": (CPP, "return card / 13;", "return card / 13"),
    "class name": ("Deck.cpp", "int Deck::size() const", "int size() const"),
    "const": ("Deck.cpp", "int Deck::size() const", "int Deck::size()"),
    "after a class": ("Deck.h", "};", "}"),
    "closing brace": (CPP, 'return "Flush";\n    }', 'return "Flush";\n'),
    "closing bracket": (CPP, "    if (flush) {", "    if (flush {"),
    "quote": (CPP, 'return "Flush";', 'return "Flush;'),
    "variable": (CPP, "    if (flush) {", "    if (flsuh) {"),
    "std": (CPP, "std::string classify(", "string classify("),
}


def work_with(tmp_path, *edits):
    assignment = "three_card" if edits[0][0] in (PY, CPP) else "five_card"
    language = "python" if edits[0][0].endswith(".py") else "cpp"
    return copy_of(assignment, tmp_path / "work", *edits, language=language), assignment


def graded_with(tmp_path, *edits, **keys):
    work, assignment = work_with(tmp_path, *edits)
    only = {"flush", "straight"} if assignment == "three_card" else {"deck", "shuffle"}
    return graded(work, assignment, only, **keys)


@pytest.mark.parametrize(("file", "old", "new"), [*sampled(PYTHON, 1), *sampled(CPP_SLIPS, 5)])
def test_a_slip_is_mended_and_costs_the_penalty_alone(file, old, new, tmp_path):
    result = graded_with(tmp_path, (file, old, new), penalties=[{"id": "slip", "points": 1}])
    assert (result.mended, lost(result), result.attention) == (True, set(), ())
    assert result.score == result.max_score - 1
    [slip] = result.slips
    lines = (tmp_path / "work" / file).read_text(encoding="utf-8").split("\n")
    assert (slip.at.file, slip.before) == (file, lines[slip.at.line - 1])


@pytest.mark.parametrize(
    ("file", "old", "new"),
    sampled(
        {
            "an operator": (PY, "    if flush:", "    if flush = True:"),
            "two meanings": (
                PY,
                "suit_of(card2) == suit_of(card3)",
                "suit_of(card2) == suit_of(card)",
            ),
            "two places for a bracket": (
                PY,
                "= run or queen_to_ace",
                "= (run or queen_to_ace and flush",
            ),
            "an unknown name": (PY, "    if flush:", "    if all_alike:"),
            "a test after else": (
                CPP,
                "}\n    if (straight) {",
                "}\n    else (!flush && straight) {",
            ),
            "the same with no braces": (
                CPP,
                'if (straight) {\n        return "Straight";\n    }',
                'else (straight)\n        return "Straight";',
            ),
            "a missing operand": (CPP, "return card / 13;", "return card / ;"),
        },
        1,
    ),
)
def test_what_needs_a_guess_at_the_logic_is_not_mended(file, old, new, tmp_path):
    result = graded_with(tmp_path, (file, old, new))
    assert not result.slips and not result.penalties and result.attention
    assert criterion(result, "flush").findings[0].frames[-1].file == file


def test_three_slips_are_mended_for_one_penalty_and_four_are_not(tmp_path):
    slips = [PYTHON[name] for name in ("colon", "quote", "variable", "comma")]
    result = graded_with(tmp_path, *slips[:3])
    assert len(result.slips) == 3 and [each.points for each in result.penalties] == [2.5]
    result = graded_with(tmp_path, *slips)
    assert result.score == 0 and result.attention


def test_a_fault_beside_a_slip_still_costs_its_points(tmp_path):
    fault = (PY, "run or queen_to_ace", "run")
    alone, both = graded_with(tmp_path, fault), graded_with(tmp_path, fault, NO_COLON)
    assert lost(both) == {"straight"} and both.score == alone.score - 2.5
    assert [each.id for each in both.diagnoses] == ["ace_not_high"]


def test_a_misspelling_that_spoils_less_than_the_penalty_is_an_ordinary_fault(tmp_path):
    rare = (PY, 'return "Flush"', 'return "Flush" if high < KING else srt("Flush")')
    result = graded_with(tmp_path, rare)
    assert (result.slips, lost(result)) == ((), {"flush"})


def test_a_mend_that_may_have_made_the_fault_goes_to_a_person(tmp_path):
    loop = "for rank in range(ACE, KING + 1):\n                self.cards.append(Card(rank, suit))"
    body = " " * 16 + "card = Card(rank, suit)\n" + " " * 13 + "self.cards.append(card)"
    lost_card = f"for rank in range(ACE, KING + 1):\n{body}"
    result = graded_with(tmp_path, ("deck.py", loop, lost_card))
    assert result.mended and "may not be what the student meant" in " ".join(result.attention)


def test_without_the_penalty_the_score_stands_and_the_mend_is_offered(tmp_path):
    result = graded_with(tmp_path, NO_COLON, penalties=[])
    assert (result.score, result.mended, result.offer.score) == (0, False, result.max_score)
    assert "`project2.py`, line 25" in result.attention[0]


def test_an_error_that_echoes_a_slip_is_told_as_the_slip(tmp_path):
    result = graded_with(
        tmp_path, ("Deck.cpp", "Card Deck::dealCard", "Card dealCard"), penalties=[]
    )
    first = plain.problems(result)[0]
    assert "`Deck::`" in first.text and "spelling" not in first.text


def test_a_slip_in_a_notebook_is_told_by_its_cell(tmp_path):
    code = (copy_of("three_card", tmp_path / "source", NO_COLON) / PY).read_text(encoding="utf-8")
    cells = [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": each}
        for each in code.split("\n\n\n")
    ]
    (work := tmp_path / "work").mkdir()
    (work / "project2.ipynb").write_text(
        json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
    )
    result = graded(work, "three_card", {"flush", "straight"})
    assert result.mended and not lost(result)
    assert [(each.at.file, each.at.cell, each.at.line) for each in result.slips] == [
        ("project2.ipynb", 3, 1)
    ]


def test_a_misspelling_that_stops_a_program_between_its_cards_is_mended(tmp_path):
    (work := tmp_path / "work").mkdir()
    (work / PY).write_text(
        "hand = []\n"
        "for _ in range(3): hand.apend(int(input('Card? ')))\n"
        "print(hand, 'Illegal Input' if len(set(hand)) < 3 else 'Nothing')\n"
    )
    result = graded(work, "three_card", {"illegal_input"})
    assert ([each.at.line for each in result.slips], lost(result)) == ([2], set())
