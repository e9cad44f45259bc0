"""Comments and names that say nothing cost points, and honest short ones cost none."""

import pytest

from checks.style.styling import faulted, judge, supplied

METHODS = ("is_flush", "is_straight", "is_full_house", "is_two_pair")


def _hand(comment: str, path: str) -> dict[str, str]:
    """Four methods, each under the comment with its `{name}` or `{kind}` filled in."""
    texts = [(m, comment.format(name=m, kind=m[3:].replace("_", " "))) for m in METHODS]
    if path.endswith(".py"):
        methods = (f'    def {m}(self):\n        """{t}"""\n        return f()\n' for m, t in texts)
        return {path: "class Hand:\n" + "".join(methods)}
    methods = (f"// {t}\nbool Hand::{m}() {{ return f(); }}\n" for m, t in texts)
    return {path: "int total;\n" + "".join(methods)}


EMPTY = {
    "function": "any function",
    "This is a method.": "any function",
    "does stuff": "any function",
    "function 2": "any function",
    "asdfgh": "any function",
    "{name}": "repeats its name",
    "{kind}": "repeats its name",
    "Hand::{name}": "repeats its name",
    "This is the {name} function.": "repeats its name",
    "Checks the cards.": "same comment",
    "verifica a mão": "same comment",
}
HONEST = [
    "Returns if the hand is a {kind}.",
    "Is it a {kind}?",
    "checks for {kind}",
    "Function: {name}. True for that category.",
    "devuelve si hay {kind}",
    "判断 {kind}",
]


@pytest.mark.parametrize("path", ["a.py", "a.cpp"])
@pytest.mark.parametrize(("comment", "reason"), EMPTY.items())
def test_an_empty_comment_is_none(comment: str, reason: str, path: str) -> None:
    verdict = judge("function_comments", _hand(comment, path), informative=True)
    assert verdict.share == (0, 100)
    assert reason in verdict.findings[0].message
    assert not faulted("function_comments", _hand(comment, path))


@pytest.mark.parametrize("path", ["a.py", "a.cpp"])
@pytest.mark.parametrize("comment", HONEST)
def test_an_honest_comment_is_enough(comment: str, path: str) -> None:
    assert not faulted("function_comments", _hand(comment, path), informative=True)


FAIR = {
    "getters": "".join(f"// getter\nint get{n}() {{ return {n}; }}\n" for n in "ABCD"),
    "getters by name": "".join(f"// get {n}\nint get_{n}() {{ return {n}; }}\n" for n in "pqrs"),
    "constructors": "".join(f"// Constructor\n{n}::{n}() {{ f(); }}\n" for n in "ABCD"),
    "one name again": "// shuffle\nvoid shuffle() { f(); }\n",
    "numbers": "// 3 and 2\nbool full() { return f(); }\n// 1 to 13\nint rank() { return f(); }\n",
    "other scripts": "// 洗牌\nvoid mix() { f(); }\n// раздать\nvoid deal() { f(); }\n",
}


@pytest.mark.parametrize("kind", FAIR)
def test_short_comments_that_a_marker_accepts(kind: str) -> None:
    assert not faulted("function_comments", {"a.cpp": "int x;\n" + FAIR[kind]}, informative=True)


def _pile(declared: str, defined: str = "") -> dict[str, str]:
    return {
        "Pile.h": f"class Pile {{\npublic:\n    {declared}\n}};\n",
        "Pile.cpp": f'#include "Pile.h"\nint x;\n{defined}\nint Pile::top() {{ return f(); }}\n',
    }


DOCUMENTED = [
    (_pile("// The last card.\n    int top();"), True),
    (_pile("int top();  // the last card", "// function"), True),
    (_pile("// function\n    int top();"), False),
    (_pile("// top\n    int top();"), False),
    (_pile("// The first card.\n    int bottom();\n    int top();"), False),
    ({"a.cpp": "struct A {\n// Its top.\nint top();\n};\nstruct B { int top() {} };\n"}, False),
    ({"a.cpp": "namespace n {\n// Deals.\nvoid deal();\n}\nvoid n::deal() {}\n"}, True),
    ({"a.cpp": "int x;\n// Some cards.\nstruct A {\nA() {}\nbool operator<(A) {}\n};\n"}, True),
    ({"a.py": 'class A:\n    """Some cards."""\n    def __init__(self): pass\n'}, True),
    ({"a.py": "x = 1\n# Some cards.\nclass A:\n    y = 1\n    def __len__(self): pass\n"}, True),
    ({"a.py": "# Ada Quill\nclass A:\n    def __init__(self): pass\n"}, False),
    ({"a.py": 'class A:\n    """Some cards."""\nclass B:\n    def __init__(self): pass\n'}, False),
    ({"deck.py": "class Deck:\n    def __init__(self): pass\n"}, False),
]


@pytest.mark.parametrize(("files", "documented"), DOCUMENTED)
def test_a_comment_may_be_on_the_declaration_or_the_class(
    files: dict[str, str], documented: bool
) -> None:
    assert bool(faulted("function_comments", files, informative=True)) != documented
    assert faulted("function_comments", files, informative=True, at_definition=True)


@pytest.mark.parametrize(
    ("comment", "lines"), [("", [2]), ("// Swaps each card with a later one.", [])]
)
def test_in_a_supplied_header_only_the_students_comment_counts(
    comment: str, lines: list[int]
) -> None:
    header = supplied("Deck.h").replace("void shuffle();", f"void shuffle(); {comment}")
    files = {"Deck.h": header, "Deck.cpp": '#include "Deck.h"\nvoid Deck::shuffle() { f(); }\n'}
    assert faulted("function_comments", files, informative=True) == lines


@pytest.mark.parametrize(
    ("text", "describes"),
    [("this is my code for project 2", False), ("this is my poker game", True)],
)
def test_a_description_says_something(text: str, describes: bool) -> None:
    files = {"a.py": f"# Ada Quill\n# {text}\nx = 1\n"}
    assert bool(faulted("description", files, informative=True)) != describes
    assert not faulted("description", files)


@pytest.mark.parametrize(
    ("opening", "comments", "earned"),
    [
        ("here is the program", ["code", "for loop", "if statement", "variables"], 0),
        ("Names a poker hand.", ["poker", "poker", "poker", "poker"], 50),
        ("Names a poker hand.", ["input", "code", "ranks", "decide"], 100),
        ("Names a poker hand.", ["show it", "show it", "show it", "code"], 100),
        ("Nennt eine Hand.", ["Eingabe", "Werte", "Farben", "Ausgabe"], 100),
    ],
)
def test_only_informative_comments_count(opening: str, comments: list[str], earned: int) -> None:
    code = f"# {opening}\n" + "".join("total = 1\n" * 30 + f"# {each}\n" for each in comments)
    files = {"project2.py": code}
    assert judge("comments", files, "three_card", informative=True).share == (earned, 100)
    assert judge("comments", files, "three_card").share == (100, 100)


@pytest.mark.parametrize("name", ["aa", "zz2", "aaa", "qwe", "xyz", "doIt", "my_var", "banana"])
def test_an_arbitrary_name(name: str) -> None:
    for files in ({"a.py": f"{name} = 1\n"}, {"a.cpp": f"int {name};\n"}):
        assert (faulted("names", files), faulted("names", files, informative=True)) == ([], [1])


@pytest.mark.parametrize(
    "names",
    ["c1 c2 c3 r1 r2 r3 s1 s2 s3", "x y z p q r", "i j k n ii ss AA hi lo ok tmp bob cat wert"],
)
def test_customary_names(names: str) -> None:
    assert not faulted("names", {"a.py": " = ".join(names.split()) + " = 1\n"}, informative=True)


def test_mostly_single_letters() -> None:
    letters = "a = b = c = x1 = x2 = x3 = f = 1\n"
    assert judge("names", {"a.py": letters + "top = 1\n"}, informative=True).share == (12, 100)
    words = "top = low = high = pair = run = best = last = 1\n"
    assert not faulted("names", {"a.py": letters + words}, informative=True)
    assert not faulted("names", {"test_poker.py": letters}, informative=True)
