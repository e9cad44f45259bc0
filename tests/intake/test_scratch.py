"""A little extra program, with which a student tried the work, costs nothing."""

import pytest

from grader import copy_of, graded, lost
from intake.packing import write
from intake.test_handing_in import CPP, PROGRAM, PY, THREE, THREE_CPP, laid_out, without
from pokergrade.intake import Source
from pokergrade.intake.starter import is_fixed_header

TRY_CPP = b"""#include <iostream>
#include "Card.h"
int main(){Card c(13,Card::DIAMONDS);Card d;
std::cout<<c.toString()<<" "<<d.toString()<<c.getRank()<<d.getRank()<<std::flush;}
"""
TRY_PY = b"from card import Card\nc=Card(13,Card.DIAMONDS)\nprint(c,c.rank,c.suit,Card())\n" * 2
TRY_THREE = b"import project2\nassert project2.classify(0,1,5) in ('flush','pair','straight')\n"
DEALS = b"from deck import Deck\nhand = [Deck().deal_card()]\nprint(hand)\n"
LAUNCHER = b"import poker\npoker.main()\n"
NO_MAIN = PY | {"poker.py": PY["poker.py"].partition(b"if __name__")[0]}


@pytest.mark.parametrize(
    ("work", "name", "text", "is_scratch"),
    [
        (CPP, "mycardTest.cpp", TRY_CPP, True),
        (CPP, "main.cpp", TRY_CPP, True),
        (without(CPP, "poker.cpp", "testPoker.cpp"), "mycardTest.cpp", TRY_CPP, True),
        (without(CPP, "poker.cpp"), "tryCard.cpp", TRY_CPP, True),
        (PY, "mycard.py", TRY_PY, True),
        (PY, "deck_demo.py", DEALS, True),
        (THREE, "test_it.py", TRY_THREE, True),
        (THREE_CPP, "scratch.cpp", b"int main() { int card = 20; return card % 13; }", True),
        (without(CPP, "poker.cpp"), "main.cpp", TRY_CPP, False),
        (without(CPP, "testPoker.cpp"), "tests.cpp", TRY_CPP + b"int pair, kind, house;", False),
        (CPP, "more.cpp", TRY_CPP + b"int Card::getRank() const { return 1; }", False),
        (PY, "game.py", DEALS, False),
        (PY, "card_v2.py", TRY_PY, False),
        (PY, "card_demo.py", TRY_PY * 30, False),
        (PY | {"poker.py": b"import mycard\n" + PY["poker.py"]}, "mycard.py", TRY_PY, False),
        (NO_MAIN, "main.py", LAUNCHER, False),
        (THREE, "try2.py", PROGRAM, False),
        ({}, "test.py", b"print(int(input()) % 13)", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_scratch(work, name, text, is_scratch, tmp_path):
    layout = laid_out(tmp_path, work | {name: text})
    assert layout.scratch == ({name} if is_scratch else set())
    assert (name in [each.path for each in layout.own_files]) != is_scratch
    assert not (is_scratch and layout.passed_over)


BROKEN_CPP = b'#include "Deck.cpp"\n#include "gone.h"\nstruct Aid { void f() {} };\n' + TRY_CPP


CRASHING_PY = TRY_PY + b"assert c.rank == 1\nc.oops()\n"


@pytest.mark.parametrize(
    ("language", "few_tests", "files"),
    [
        ("python", {"test_poker.py": TRY_PY}, {"mycardTest.py": CRASHING_PY, "c.py": TRY_PY}),
        pytest.param(
            "cpp",
            {"testPoker.cpp": TRY_CPP},
            {"mycardTest.cpp": BROKEN_CPP, "cards.cpp": TRY_CPP},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_it_changes_no_mark_and_asks_nobody(language, few_tests, files, tmp_path):
    work = write(copy_of("five_card", tmp_path / "work", language=language), few_tests)
    some = {"card", "program", "own_tests", "files", "author", "layout", "names"}
    before = graded(work, "five_card", some)
    assert "own_tests" in lost(before) and not before.provisional
    assert graded(write(work, files), "five_card", some) == before


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("class Card { int rank; };", True),
        ("#pragma once\n// Declare your classes.", False),
        ("class Card {\n// TODO: more\n};", False),
        ("class Card {\n// Add your private members here.\n};", False),
        ("// Do not change this file. Your code goes in Card.cpp.\nclass Card {};", True),
    ],
)
def test_a_header_is_fixed_unless_it_is_left_to_the_student(text, fixed):
    assert is_fixed_header(Source("Card.h", text, "cpp")) == fixed
