"""The author's name and the description."""

import pytest

from checks.style.styling import faulted, judge, supplied

NAMES = [
    *("Author: Ada Quill", "author - ada", "AUTHOR = Ada", "@author Ada Quill", "Author Ada"),
    *("By Ada", "by ada quill", "Name - Ada Quill", "Student name: Ada", "Programmer: A. Quill"),
    *("Ada Quill", "ada quill", "ADA QUILL", "Quill, Ada", "Ada J. Quill", "A. Quill"),
    *("Ada Quill, CS 101, 3 May 2025", "CS 101 Ada Quill 10/3/25", "Ada Quill - Project 2"),
    *("Created by Ada Quill on 10/3/25.", "card.py by Ada Quill", "Copyright 2025 Ada Quill"),
    *("Author: 王小明", "王小明", "作者：王小明", "Иван Петров", "Author: محمد", "Name: Sukarno"),
    *("Jack King", "May O'Neil-Ortiz", "Ana de la Cruz", "An Nguyen", "Nguyễn Văn An"),
    *("Author:\n  Ada", "Date: 3 May   Name: Ada", "ada@example.edu", "Author: aq1234"),
    *("Author: YOUR NAME HERE Ada Quill", "Author: <Ada Quill>", "Ada Quill (aq12)", "Name: An"),
    *("Ada Quill: a playing card", "Poker, written by ada quill", "Author: Jan", "Jan Novak"),
    *("Author: TODO Ada Quill", "Ada Quill Project 2 due friday", "Name Ada Quill"),
]
NOT_NAMES = [
    *("", "Author:", "Author: YOUR NAME HERE", "Author: <your name>", "Name: ______", "By: ???"),
    *("Author: TODO", "Author: First Last", "Author: [Student Name]", "Author: me", "card.py"),
    *("File name: card.py", "Five Card Poker", "CS 101, Fall 2025", "Instructor: Grace Hopper"),
    *("Shuffles by Fisher-Yates.", "Cards are sorted by rank.", "a playing card", "Name: Card"),
    *("Author:\nDate: 3 May", "Program name: Poker Night", "Deals two hands, then stops."),
    *("Author: YOUR NAME HERE\nDeals cards", "Author: your name here", "Poker Hand Checker"),
    *("Author: TODO add my name", "Created by", "Straight Flush Logic"),
]
FORMS = {
    "hash": lambda text: {"a.py": "#!/usr/bin/env python3\n" + _each("# ", text) + "x = 1\n"},
    "docstring": lambda text: {"a.py": f'import os\n"""\n{text}\n"""\nx = 1\n'},
    "broken": lambda text: {"a.py": _each("# ", text) + "def f(:\n"},
    "slashes": lambda text: {"a.cpp": "#include <string>\n" + _each("// ", text) + "int x;\n"},
    "stars": lambda text: {"a.h": "#pragma once\n/****\n" + _each(" * ", text) + " */\nint x;\n"},
}


def _each(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.split("\n"))


@pytest.mark.parametrize("text", [*NAMES, *NOT_NAMES])
def test_a_name_is_recognised_in_every_form(text: str) -> None:
    for form in FORMS.values():
        assert bool(faulted("author", form(text))) == (text in NOT_NAMES)


DESCRIPTIONS = {
    "Deals two poker hands.": True,
    "Ada Quill - deals two poker hands and names them": True,
    "Author: Ada Quill. This deals two poker hands.": True,
    "Purpose: name a hand of cards": True,
    "TODO: This program deals two poker hands.": True,
    "Poker hands sorted by Rank": True,
    "这个程序发两手牌并判断牌型": True,
    "TODO: describe the problem that this program solves.": False,
    "TODO: describe what it all does later": False,
    "Author: Ada Quill\nCS 101, Fall 2025\nProject 2\npoker.py\nInstructor: Dr. G. Hopper": False,
    "Ada Maria Quill Ortiz": False,
    "Description:": False,
    "total = first + second + third + fourth": False,
}


@pytest.mark.parametrize(("text", "describes"), DESCRIPTIONS.items())
def test_a_description_is_recognised_in_every_form(text: str, describes: bool) -> None:
    for form in FORMS.values():
        assert bool(faulted("description", form(text))) != describes


def test_a_name_may_be_assigned() -> None:
    assert not faulted("author", {"a.py": '__author__ = "Ada"\nx = 1\n'})


def test_only_edited_files_need_a_name() -> None:
    files = {name: supplied(name) for name in ("Card.h", "Deck.h", "Card.cpp", "Deck.cpp")}
    files["Deck.h"] += "int extra;\n"
    files["Deck.cpp"] += "int Deck::size() const { return 52; }\n"
    (finding,) = judge("author", files).findings
    assert finding.frames[0].file == "Deck.cpp"
    assert "placeholder" in finding.message
    assert faulted("description", files) == [3]


@pytest.mark.parametrize("check", ["author", "description"])
def test_the_rubric_says_whether_one_file_is_enough(check: str) -> None:
    files = {"a.py": "# By Ada\n# Deals two poker hands.\nx = 1\n", "b.py": "y = 2\n"}
    assert judge(check, files, every_file=True).share == (50, 100)
    assert judge(check, files, every_file=False).share == (100, 100)


def test_the_rubric_may_add_a_label() -> None:
    files = {"a.py": "# Tekijä: aino\nx = 1\n"}
    assert faulted("author", files)
    assert not faulted("author", files, labels="Tekijä")
