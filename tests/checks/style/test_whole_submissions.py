"""Good work loses nothing, and no file can stop or stall a check."""

import json
import re
import sysconfig
import time
from pathlib import Path

import pytest

from checks.style.styling import ROOT, built_in, faulted, judge, starter, verdict_on
from grader import sampled
from pokergrade.checks.style import STYLE_CHECKS
from pokergrade.intake import Layout, Source, lay_out, read_submission

STRICTEST = built_in("three_card") | built_in("five_card")


def _files(folder: Path) -> dict[str, str]:
    return {source.path: source.text for source in read_submission(folder).sources}


def _name(folder: Path) -> str:
    return "/".join(folder.parts[-3:])


@pytest.mark.parametrize("folder", sorted(ROOT.glob("reference/*/*/")), ids=_name)
def test_the_references_earn_full_marks(folder: Path) -> None:
    for check in STYLE_CHECKS:
        options = STRICTEST.get(check, {})
        assert judge(check, _files(folder), folder.parent.name, **options).share == (100, 100)


@pytest.mark.parametrize("folder", sorted(ROOT.glob("fixtures/correct/*/*/*/")), ids=_name)
def test_the_correct_samples_keep_their_marks(folder: Path) -> None:
    assignment, files = folder.parts[-3], _files(folder)
    for check, options in built_in(assignment).items():
        earned = 90 if (folder.name, check) == ("own_header", "function_comments") else 100
        assert judge(check, files, assignment, **options).share == (earned, 100)


def _spoiled(text: str) -> str:
    """With filler for every comment, and under a name."""
    text = re.sub(r'""".*?"""', '"""function"""', text, flags=re.S)
    text = re.sub(r"(//|# ).*", r"\1 function", text)
    mark = "//" if "#include" in text else "#"
    return f"{mark} Author: Ada Quill\n{mark} this is my code\n\n{text}"


@pytest.mark.parametrize("folder", sorted(ROOT.glob("reference/*/*/")), ids=_name)
def test_filler_earns_nothing_for_comments(folder: Path) -> None:
    assignment = folder.parent.name
    files = {
        path: text if path.endswith(".h") else _spoiled(text)
        for path, text in _files(folder).items()
    }
    for check, options in built_in(assignment).items():
        earned = 0 if check in ("description", "function_comments", "comments") else 100
        assert judge(check, files, assignment, **options).share == (earned, 100)


def test_filler_in_a_notebook_earns_nothing(tmp_path: Path) -> None:
    code = _spoiled((ROOT / "reference/three_card/python/project2.py").read_text("utf-8"))
    cells = [{"cell_type": "code", "metadata": {}, "source": code, "outputs": []}]
    (tmp_path / "project2.ipynb").write_text(json.dumps({"cells": cells, "nbformat": 4}), "utf-8")
    layout = lay_out(read_submission(tmp_path), {"python": starter("three_card", "python")})
    assert verdict_on(layout, "comments").share == (100, 100)
    assert verdict_on(layout, "comments", informative=True).share == (0, 100)


@pytest.mark.parametrize("module", ["bisect", "colorsys", "heapq", "random", "shlex", "textwrap"])
def test_the_standard_library_is_well_laid_out(module: str) -> None:
    path = Path(sysconfig.get_path("stdlib")) / f"{module}.py"
    assert not faulted("layout", {"a.py": path.read_text(encoding="utf-8")})


SIZE = 1_000_000
AWKWARD = {
    "one line": "x = 1; " * (SIZE // 7),
    "many lines": "x = 1;\n" * (SIZE // 7),
    "brackets": "(\n" * (SIZE // 2),
    "nested blocks": "int f()\n" + "{\n" * 10_000 + "}\n" * 10_000,
    "nested ifs": "int f() {\n" + "if (x)\n" * 8_000 + "g();}",
    "long sum": "int x = 1\n" + "+ 1\n" * 14_000 + ";",
    "indented": "".join(" " * depth + "if x:\n" for depth in range(1_400)),
    "quotes": ("'\\" * 1_000 + "x\n") * 500,
    "open string": 'x = """' + "a\n" * SIZE,
    "comments": "# A b\n// A b\n" * (SIZE // 13) + "x = 1",
    "wide comments": ("# " + "a " * 900 + "\n// " + "if (" * 400 + "\n") * 300 + "x",
    "functions": "// a\n" * 5_000 + "int f(){} " * 200 + "\n" + "def f(): pass\n" * 2_000,
    "controls": "x\0 = 1\n\x0c\n\x1b \u2028 é = '\udc80'\r\n\\\n",
}
IN_PYTHON = ("one line", "many lines", "long sum", "indented", "quotes", "open string", "comments")
IN_CPP = ("long sum", "nested blocks", "nested ifs", "wide comments", "functions")
CASES = [
    *((kind, "a.py") for kind in (*IN_PYTHON, "brackets", "controls")),
    *((kind, "a.cpp") for kind in (*IN_CPP, "brackets", "controls")),
]


@pytest.mark.parametrize(("kind", "path"), sampled(CASES, 2))
def test_awkward_files_are_judged_quickly(kind: str, path: str) -> None:
    source = Source(path, AWKWARD[kind], "python" if path.endswith(".py") else "cpp")
    layout = Layout(source.language, (), {}, [source], frozenset())
    start = time.process_time()
    for name in STYLE_CHECKS:
        verdict_on(layout, name, **STRICTEST.get(name, {}))
    assert time.process_time() - start < 10
