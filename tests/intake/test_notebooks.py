"""Notebooks as submissions: what they earn, and how findings name their cells."""

import json
import re

import pytest

from grader import FIVE, THREE, copy_of, criterion, graded, lost, pokergrade, rubric_file
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.checks.style import STYLE_CHECKS
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import lay_out, read_submission
from pokergrade.platforms.nbgrader.release import release
from pokergrade.result import Kind
from samples import correct, reference

SCRATCH = [
    "print(1 +",
    "print(undefined_name)\n1 / 0",
    "name = input('Who? ')\nprint(name)",
    "while True:\n    pass",
    "count = 0\nwhile count < 5:\n  x=1;y=2;z=3;w=4;foo=5",
    "import sys\nsys.exit(1)",
    "sorted = [3, 2]\nlen = 5",
    "def stuff():\n    return 1\nstuff().nothing",
    "%%bash\necho it's",
    "!pip install treys\n%matplotlib inline\nfiles = !ls\nprint?",
    "await something()",
    "KING = highest_rank()",
]
OPENING = "# Poker\n**Author:** Ada Quill\n\nThis program names poker hands for the players."
ONE_OF_EACH = {"card", "flush", "program", "own_tests", "files", *STYLE_CHECKS}
"""A criterion for each file that is made of a notebook."""


def write(path, cells):
    """Cells are code, or (kind, text)."""
    pairs = [cell if isinstance(cell, tuple) else ("code", cell) for cell in cells]
    cells = [{"cell_type": kind, "source": text, "metadata": {}} for kind, text in pairs]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": cells, "nbformat": 4}))
    return path


def code_of(path):
    """A file as a cell holds it: unsigned, and importing none of its neighbours."""
    text = re.sub(r'\A""".*?"""\s*', "", path.read_text(encoding="utf-8"), flags=re.S)
    for module in re.findall(r"^import (card|deck|poker_hand)$", text, flags=re.M):
        text = re.sub(rf"import {module}\n|\b{module}\.(?=[A-Z])", "", text)
    return re.sub(r"^from (card|deck|poker_hand) import .*\n", "", text, flags=re.M)


def three_cells():
    """The definitions, each in a cell of its own, and the call of `main`."""
    return code_of(reference("three_card") / "project2.py").split("\n\n\n")


def five_cells():
    names = ("card", "deck", "poker_hand", "poker", "test_poker")
    return [code_of(reference("five_card") / f"{name}.py") for name in names]


def layout_of(path, rubric):
    return lay_out(read_submission(path), starters(load_rubric(rubric)))


def among_scratch(cells):
    return [("markdown", OPENING), *SCRATCH, *cells[:-1], *SCRATCH, cells[-1], *SCRATCH]


def released(folder, assignment, language="python", solved=False):
    release(assignment.replace("_", "-"), language, folder)
    [path] = folder.glob("*.ipynb")
    notebook = json.loads(path.read_text(encoding="utf-8"))
    for cell in notebook["cells"] if solved else ():
        label = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        if label.endswith("_py"):
            cell["source"] = (reference(assignment) / f"{label[1:-3]}.py").read_text()
        elif cell["source"][0].startswith("%%writefile"):
            name = cell["source"][0].split()[1]
            cell["source"][1:] = [(reference(assignment, "cpp") / name).read_text()]
    path.write_text(json.dumps(notebook))
    return path


EDITIONS = [
    ("three_card", "python"),
    ("five_card", "python"),
    pytest.param("five_card", "cpp", marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("assignment", "language"), EDITIONS)
def test_the_released_notebook_earns_nothing_until_it_is_solved(tmp_path, assignment, language):
    assert graded(released(tmp_path / "a", assignment, language), assignment).score == 0
    solved = released(tmp_path / "b", assignment, language, solved=True)
    result = graded(solved, assignment, ONE_OF_EACH)
    assert (result.score, result.language) == (result.max_score, language)


def test_scratch_cells_cost_a_three_card_solution_nothing(tmp_path):
    path = write(tmp_path / "latest.ipynb", among_scratch(three_cells()))
    result = graded(path, "three_card", ONE_OF_EACH)
    assert result.score == result.max_score
    assert "`latest.ipynb`, cell 2, line 1, has a syntax error" in result.notes[0].message


def test_scratch_cells_cost_a_five_card_solution_nothing(tmp_path):
    *classes, program, tests = five_cells()
    trial = "deck = Deck()\ndeck.shuffle()\nprint(deck.deal_card())\ndeck.no_such_method()"
    trial += "\nwhile True:\n    print(Card(RANK_NAMES.index('King')))"
    cells = among_scratch([*classes, trial, program, trial, tests])
    assert lost(graded(write(tmp_path / "hw.ipynb", cells), "five_card", ONE_OF_EACH)) == set()


def test_every_output_names_the_cell_and_its_line(tmp_path):
    cells = [cell.replace('return "Flush"', "return [][0]") for cell in three_cells()]
    path = write(tmp_path / "hw.ipynb", [("markdown", OPENING), "%pwd", *cells])
    [(at, text)] = [(n, cell) for n, cell in enumerate(cells, start=3) if "[][0]" in cell]
    line = text.split("\n").index("        return [][0]") + 1
    rubric = rubric_file(tmp_path, "three_card", {"flush"})
    files = {kind: tmp_path / f"out.{kind}" for kind in ("json", "html", "junit")}
    flags = [word for kind, file in files.items() for word in (f"--{kind}", file)]
    printed = pokergrade("check", path, "--rubric", rubric, *flags).stdout
    data, page, junit = (file.read_text(encoding="utf-8") for file in files.values())
    frame = json.loads(data)["criteria"][0]["findings"][0]["frames"][-1]
    assert frame.items() >= {"file": "hw.ipynb", "cell": at, "line": line}.items()
    for output in (printed, page, junit):
        assert f"hw.ipynb, cell {at}, line {line}" in output
        assert "notebook-part" not in output + data
    assert re.search(rf"Cell {at}</p>.*?>{line}</a></b><mark>.*?return</span> \[\]", page, re.S)


def test_a_syntax_error_in_the_only_definition_blocks_it(tmp_path):
    cells = ["x = 1", "def classify(a, b, c):\n    if a == b\n        return 'Illegal Input'"]
    work = write(tmp_path / "hw.ipynb", cells)
    flush = criterion(graded(work, "three_card", {"flush"}, penalties=[]), "flush")
    assert flush.status == "blocked"
    assert flush.findings[0].message.startswith("`hw.ipynb`, cell 2, line 2, has a syntax error")
    assert (flush.findings[0].frames[-1].cell, flush.findings[0].frames[-1].line) == (2, 2)


def test_tests_are_blocked_with_a_class_that_cannot_be_loaded(tmp_path):
    cells = [cell.replace("class PokerHand:", "class PokerHand") for cell in five_cells()]
    result = graded(
        write(tmp_path / "hw.ipynb", cells), "five_card", {"card", "own_tests"}, penalties=[]
    )
    assert [each.status for each in result.criteria] == ["passed", "blocked"]


def test_a_scratch_notebook_does_not_displace_files(tmp_path):
    work = copy_of("three_card", tmp_path / "work")
    draft = "def classify(a,b,c):\n foo=1\n return 'Flush'"
    write(work / "project2.ipynb", [draft, f"%%writefile project2.py\n{draft}", "input()"])
    layout = layout_of(work, "three-card")
    assert [each.text for each in layout.sources] == [(work / "project2.py").read_text()]
    assert not layout.notebook.styled
    [note] = layout.notebook.notes
    assert note.kind is Kind.FILES and "not the notebook `project2.ipynb`" in note.message


def test_a_notebook_may_be_the_program_for_classes_in_files(tmp_path):
    work = copy_of("five_card", tmp_path / "work")
    write(work / "play.ipynb", [(work / "poker.py").read_text()])
    (work / "poker.py").unlink()
    layout = layout_of(work, "five-card")
    assert (layout.notebook.stands_for, layout.notebook.styled) == ({"poker.py"}, ())
    program = next(each for each in layout.sources if each.path == layout.notebook.programs[0])
    assert "from deck import Deck" in program.text and "    main()" in program.text


def test_a_cell_may_write_a_file(tmp_path):
    code = code_of(reference("three_card") / "project2.py")
    cells = [("markdown", OPENING), f"%%writefile project2.py\n{code}", "!python project2.py"]
    [written] = layout_of(write(tmp_path / "hw.ipynb", cells), "three-card").own_files
    assert written.path == "project2.py"
    assert written.text.startswith("# Poker\n# Author: Ada Quill") and written.text.endswith(code)


def test_the_notebook_with_the_work_is_chosen(tmp_path):
    write(tmp_path / "Untitled.ipynb", SCRATCH)
    write(tmp_path / "hw-Copy1.ipynb", ["def classify(a, b, c):\n    return 'Flush'"])
    write(tmp_path / "hw.ipynb", three_cells())
    layout = layout_of(tmp_path, "three-card")
    assert {at.notebook for each in layout.sources for at in each.places} == {"hw.ipynb"}
    assert layout.notebook.notes[0].message == (
        "`hw.ipynb` was graded, and not `Untitled.ipynb`, `hw-Copy1.ipynb`."
    )


def test_a_syntax_error_in_a_cell_is_told_once(tmp_path):
    cells = [*three_cells(), "def main()\n    print(classify(1, 2, 3))", "main()"]
    result = graded(write(tmp_path / "hw.ipynb", cells), "three_card", {"flush", "program"})
    assert "so the file cannot be loaded" not in result.to_json()


def test_a_notebook_is_not_told_to_guard_its_cells(tmp_path):
    cells = [*three_cells(), "name = input()", "def greet():\n    print(name)"]
    assert graded(write(tmp_path / "hw.ipynb", cells), "three_card", {"flush"}).notes == ()


STYLES = [(each, style) for each in ("three_card", "five_card") for style in correct(each)]


@pytest.mark.slow
@pytest.mark.parametrize(("assignment", "style"), STYLES, ids=[s.name for _, s in STYLES])
def test_every_correct_style_keeps_its_behaviour_points_as_a_notebook(tmp_path, assignment, style):
    order = ("card", "deck", "poker_hand", "poker", "project2", "test_poker")
    files = sorted(style.glob("*.py"), key=lambda path: order.index(path.stem))
    cells = [c for file in files for c in re.split(r"\n\n\n(?=\S)", code_of(file))]
    only = {"card", "deck", "shuffle", "program", *FIVE, *THREE}
    path = write(tmp_path / "hw.ipynb", among_scratch(cells))
    assert lost(graded(path, assignment, only)) == set()
