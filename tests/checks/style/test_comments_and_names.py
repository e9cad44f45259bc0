"""Comments on functions and among the code, and the choice of names."""

import pytest

from checks.style.styling import faulted, judge, supplied, verdict_on
from pokergrade.intake import Layout, Source

FUNCTIONS = [
    ("a.py", 'def deal():\n    """Deal."""\n    return 1', True),
    ("a.py", "# Deal a card\n\ndef deal():\n    return 1", True),
    ("a.py", "# Deal a card\n@cache\ndef deal():\n    return 1", True),
    ("a.py", "def deal():  # one card\n    return 1", True),
    ("a.py", "def deal(\n    deck,\n):\n    # return the top card\n    return 1", True),
    ("a.py", '"""Deal a card."""\ndef deal():\n    return 1', True),
    ("a.py", "# Deal\ndef deal():\n    def inner():\n        pass", True),
    ("a.py", "def test_deal():\n    pass", True),
    ("test_poker.py", "def check():\n    pass", True),
    ("a.py", 'def deal()\n    """Deal."""\n    return (1', True),
    ("a.py", "def deal()\n    return (1", False),
    ("a.py", "def latest():\n    return 1", False),
    ("a.py", 'def deal():\n    """ """\n    return 1', False),
    ("a.py", "def deal():\n    # print(deck)\n    # return deck.pop()\n    return 1", False),
    ("a.py", "# TODO: fix this\ndef deal():\n    return 1", False),
    ("a.py", 'class Pile:\n    """Some cards."""\n    def deal(self):\n        return 1', False),
    ("a.cpp", "/** Deal a card. */\nint deal() { return 1; }", True),
    ("a.cpp", "// Deal\ntemplate <class T>\nT deal() { return 1; }", True),
    ("a.cpp", "int deal() { return 1; } // one card", True),
    ("a.cpp", "int deal()\n// Post: a card is gone;\n{\n  return 1;\n}", True),
    ("a.cpp", "int deal() {\n  // returns the top card;\n  return 1;\n}", True),
    ("a.cpp", "// Constructor (default)\nDeck::Deck() {}", True),
    ("a.cpp", "// if the deck is empty, say so:\nint deal() { return 1; }", True),
    ("a.cpp", "// return true if all 5 suits are equal (a flush)\nint is() { return 1; }", True),
    ("a.cpp", "// return rank (1-13)\nint get() { return 1; }", True),
    ("a.cpp", "// Flush = same suit\nint is() { return 1; }", True),
    ("a.cpp", "// Name: deal\n// Deals.\nint deal() { return 1; }", True),
    ("a.cpp", "// Deal\nint deal();\nint deal() { return 1; }", True),
    ("a.cpp", "// ------\nint deal() { return 1; }", False),
    ("a.cpp", '// cout << "it is here now";\nint deal() { return 1; }', False),
    ("a.cpp", "/* int old() {\n  return x;\n} */\nint deal() { return 1; }", False),
    ("a.cpp", "int deal() {\n  return 1;\n} // end deal", False),
    ("a.cpp", "int total; // the total\nint deal() { return 1; }", False),
]


@pytest.mark.parametrize(("path", "code", "commented"), FUNCTIONS)
def test_a_function_needs_a_comment(path: str, code: str, commented: bool) -> None:
    first = "import os\nx = 1\n\n" if path.endswith(".py") else "int x;\n\n"
    assert bool(faulted("function_comments", {path: first + code + "\n"})) != commented


def test_the_starters_comments_count() -> None:
    python = supplied("deck.py").replace("raise NotImplementedError", "return None")
    assert not faulted("function_comments", {"deck.py": python}, words=20)
    cpp = supplied("Deck.cpp").replace("left.\n", "left.\nint Deck::size() const { return 1; }\n")
    assert not faulted("function_comments", {"Deck.cpp": cpp})
    assert faulted("function_comments", {"Deck.cpp": cpp + "int other() { return 1; }\n"})


def test_the_options_of_function_comments() -> None:
    files = {"a.py": "# Deals two poker hands.\nimport os\ndef main(): pass\ndef test_it(): pass\n"}
    assert faulted("function_comments", files) == []
    assert faulted("function_comments", files, main=True, tests=True) == [3, 4]
    assert faulted("function_comments", files, main=True, exempt="main") == []


def test_the_rest_are_counted() -> None:
    verdict = judge("function_comments", {"a.py": "def deal(): pass\n" * 30})
    assert (verdict.share, len(verdict.findings), verdict.findings[-1].failed) == ((0, 100), 5, 30)


STEP = "total = 1\n" * 45
OPENING = "# Names a poker hand.\n"
PROGRAMS = [
    (OPENING + "total = 1\n", 100),
    (OPENING + STEP + "# Sort the ranks\n" + STEP + "total = 2  # the ace is high\n", 100),
    (OPENING + STEP + STEP, 50),
    (OPENING + STEP + "# print(total)\n", 50),
    ("# Author: Ada Quill\n# TODO: describe the problem\n" + STEP, 0),
]


@pytest.mark.parametrize(("code", "earned"), PROGRAMS, ids=range(len(PROGRAMS)))
def test_a_program_is_sensibly_commented(code: str, earned: int) -> None:
    files = {"project2.py": code}
    assert judge("comments", files, "three_card").share == (earned, 100)
    assert not faulted("comments", files, own_comment=False, lines_per_comment=0)


FAR = "    show();\n" * 30
NAMES = [
    ("a.py", "card1 = c1 = i = MAX_RANK = temp = 1\nfor r in x:\n    a, b = r", []),
    ("a.py", "a = 1\n" + "show()\n" * 30 + "show(a)", [1]),
    ("a.py", "a = 1\nshow(a)\n" + "show()\n" * 30 + "a = 2\nshow(a)", []),
    ("a.py", "def f(): pass\nstuff = 1\nclass pile: pass", [1, 2, 3]),
    ("a.py", "def f()\nstuff = 1", [1, 2]),
    ("a.py", "def isFlush(): pass\ndef getRank(): pass\ndef addCard(): pass\ndef my_own(): 1", []),
    ("a.py", "my_a1 = top_card = low_card = odd_card = 1\nmyTop = myLow = myOdd = 2", [2, 2, 2]),
    ("a.py", "top_card = low_card = odd_card = 1\nmyTop = 2", []),
    ("a.cpp", f"int main() {{\n    int a, *b, c1;\n{FAR}    show(a, c1);\n}}", [2]),
    ("a.cpp", f"int main() {{\n    for (int p = 0; ; ) {{\n{FAR}    show(p);\n}}}}", []),
    ("a.cpp", f"int one(int& a) {{ return a; }}\nint two() {{\n{FAR}int a; return a; }}", []),
    ("a.cpp", "class Pile {\n    int r;\n    int foo();\n};", [2, 3]),
]


@pytest.mark.parametrize(("path", "code", "lines"), NAMES, ids=range(len(NAMES)))
def test_names(path: str, code: str, lines: list[int]) -> None:
    files = {path: code + "\n"}
    assert faulted("names", files) == lines
    off = dict.fromkeys(("meaningless", "capital_classes", "consistent_case"), False)
    assert not faulted("names", files, short_scope=0, **off)


def test_a_function_that_the_starter_left_bare_needs_no_comment() -> None:
    given = "class Card:\n    def rank(self):\n        return 1\n"
    own = Source("cards.py", given + "    def suit(self):\n        return 2\n", "python")
    layout = Layout("python", [Source("cards.py", given, "python")], {}, [own], frozenset())
    (finding,) = verdict_on(layout, "function_comments").findings
    assert finding.frames[0].line == 4
