"""The colouring of code."""

import random
import time

import pytest

from pokergrade.intake.submission import Language
from pokergrade.report.highlight import highlight


@pytest.mark.parametrize(
    ("language", "code", "coloured"),
    [
        ("python", "def is_if(x2): return 13 # it's", "k:def|f:is_if|k:return|n:13|c:# it's"),
        ("python", r'x = f"a\"#" + rb"if"', r's:f"a\"#"|s:rb"if"'),
        ("python", '  """if\nelse"""\nx = """a"""', 'c:"""if|c:else"""|s:"""a"""'),
        ("python", "x = 'open\nif", "s:'open|k:if"),
        ("cpp", "#include <vector> // a", "k:#include |s:<vector>|c:// a"),
        ("cpp", 'class Card { bool b = true; } "a;', 'k:class|f:Card|k:bool|k:true|s:"a;'),
        ("cpp", "int f(int a) { g(1'000); }", "k:int|f:f|k:int|n:1'000"),
        ("cpp", "/* if\n*/ if (c == '\"') {", "c:/* if|c:*/|k:if|s:'\"'"),
        ("cpp", 'R"x(a"\n)x" 1', 's:R"x(a"|s:)x"|n:1'),
    ],
)
def test_kinds(language: Language, code: str, coloured: str) -> None:
    lines = highlight(code.split("\n"), language)
    assert "|".join(f"{kind}:{text}" for line in lines for kind, text in line if kind) == coloured


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_broken_code_loses_no_character(language: Language) -> None:
    pieces = ['"', "'", '"""', "'''", "\\", "\n", "/*", "*/", "#", 'R"(', "def ", "if", "1", " é"]
    pieces += ['f"{', "}", "include ", "class ", "case ", "_", ":", "//", "\ufeff", "\t"]
    chance = random.Random(1)
    for _ in range(200):
        lines = "".join(chance.choices(pieces, k=20)).split("\n")
        assert ["".join(text for _, text in line) for line in highlight(lines, language)] == lines


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("cpp", ["int", *["//\\"] * 2000, "", "1"]),
        ("cpp", ['"', "int", *["//\\"] * 2000, "", "1"]),
        ("cpp", ["namespace", *['R"(' * 100] * 150]),
        ("cpp", ["#" + "/**/include<" * 25] * 150),
        ("python", ['"""', *["'''\\" * 75] * 150]),
    ],
    ids=["continued comments", "after an open string", "raw strings", "includes", "open docstring"],
)
def test_broken_code_takes_no_longer_than_other_code(language: Language, lines: list[str]) -> None:
    start = time.process_time()
    highlight(lines, language)
    assert time.process_time() - start < 3
