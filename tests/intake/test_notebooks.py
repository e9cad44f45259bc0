"""Notebooks as submissions: what they earn, and how findings name their cells."""

import json
import re

import pytest

from grader import FIVE, THREE, copy_of, criterion, graded, lost, pokergrade, rubric_file
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.supplied import starters
from pokergrade.intake import Source, Submission, lay_out
from pokergrade.intake.notebooks import slicing
from pokergrade.intake.submission import Cell
from pokergrade.platforms.nbgrader.release import release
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
    pytest.param("three_card", "cpp", marks=pytest.mark.slow),
    pytest.param("five_card", "cpp", marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("assignment", "language"), EDITIONS)
def test_the_released_notebook_earns_nothing_until_it_is_solved(tmp_path, assignment, language):
    assert graded(released(tmp_path / "a", assignment, language), assignment).score == 0
    result = graded(released(tmp_path / "b", assignment, language, solved=True), assignment)
    assert (result.score, result.language) == (result.max_score, language)


def test_scratch_cells_cost_a_three_card_solution_nothing(tmp_path):
    result = graded(write(tmp_path / "latest.ipynb", among_scratch(three_cells())), "three_card")
    assert result.score == result.max_score
    assert "`latest.ipynb`, cell 2, line 1, has a syntax error" in result.notes[0].message


def test_scratch_cells_cost_a_five_card_solution_nothing(tmp_path):
    *classes, program, tests = five_cells()
    trial = "deck = Deck()\ndeck.shuffle()\nprint(deck.deal_card())\ndeck.no_such_method()"
    trial += "\nwhile True:\n    print(Card(RANK_NAMES.index('King')))"
    cells = among_scratch([*classes, trial, program, trial, tests])
    only = {"card", "deck", "flush", "program", "own_tests", "files", "author", "names", "layout"}
    assert lost(graded(write(tmp_path / "hw.ipynb", cells), "five_card", only)) == set()


def test_printed_trials_are_tests_but_the_game_is_not(tmp_path):
    *classes, program, _ = five_cells()
    deal = "hand = PokerHand()\nfor rank in (2, 4, 6, 8, 9):\n    hand.add_card(Card(rank, 0))"
    shown = []
    for trials in ([], [deal, "hand.is_flush()"]):
        path = write(tmp_path / "hw.ipynb", [*classes, *trials, program])
        groups = criterion(graded(path, "five_card", {"own_tests"}), "own_tests").groups
        shown.append([each.name for each in groups if each.passed and "saying" in each.name])
    assert shown == [[], ["`is_flush()` saying yes"]]


def test_a_game_in_several_cells_beside_a_test_runner(tmp_path):
    *classes, program, _ = five_cells()
    cells = [
        *classes,
        program.split("def main")[0],
        "deck = Deck()\ndeck.shuffle()",
        "one = deal_hand(deck)\ntwo = deal_hand(deck)",
        "one.no_such_method()",
        "print('Player 1', category_name(one), one)",
        "print('Player 2', category_name(two), two)",
        "import unittest\nclass Cards(unittest.TestCase):\n"
        "    def test_rank(self):\n        self.assertEqual(Card(2, 0).rank, 2)",
        "unittest.main(argv=[''], exit=False)",
    ]
    result = graded(write(tmp_path / "hw.ipynb", cells), "five_card", {"program", "own_tests"})
    assert lost(result) == {"own_tests"}
    passed = [each.name for each in criterion(result, "own_tests").groups if each.passed]
    assert passed == ["anything about `Card`"]


def test_a_program_may_run_over_several_cells_and_end_in_a_value(tmp_path):
    cells = [
        *three_cells()[:-2],
        "cards = [int(input()) for _ in range(3)]",
        "1 / 0",
        "print([card_name(card) for card in cards])",
        "%time result = classify(*cards)",
        "result.upper()",
    ]
    assert lost(graded(write(tmp_path / "hw.ipynb", cells), "three_card", {"program"})) == set()


@pytest.mark.parametrize("mended", [True, False])
def test_the_last_definition_wins_even_after_the_program(tmp_path, mended):
    cells = three_cells()
    [right] = [cell for cell in cells if cell.startswith("def classify")]
    wrong = right.replace("straight = run or queen_to_ace", "straight = run")
    cells[cells.index(right)] = wrong if mended else right
    path = write(tmp_path / "hw.ipynb", [*cells, right if mended else wrong])
    assert lost(graded(path, "three_card", {"straight", "program"})) == (
        set() if mended else {"straight"}
    )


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
    assert frame == {"file": "hw.ipynb", "cell": at, "line": line, "function": "classify"}
    for output in (printed, page, junit):
        assert f"hw.ipynb, cell {at}, line {line}" in output
        assert "notebook-part" not in output + data
    assert re.search(rf"Cell {at}</p>.*?>{line}</a></b><mark>.*?return</span> \[\]", page, re.S)


def test_a_syntax_error_in_the_only_definition_blocks_it(tmp_path):
    cells = ["x = 1", "def classify(a, b, c):\n    if a == b\n        return 'Illegal Input'"]
    flush = criterion(graded(write(tmp_path / "hw.ipynb", cells), "three_card", {"flush"}), "flush")
    assert flush.status == "blocked"
    assert flush.findings[0].message.startswith("`hw.ipynb`, cell 2, line 2, has a syntax error")
    assert (flush.findings[0].frames[-1].cell, flush.findings[0].frames[-1].line) == (2, 2)


def test_tests_are_blocked_with_a_class_that_cannot_be_loaded(tmp_path):
    cells = [cell.replace("class PokerHand:", "class PokerHand") for cell in five_cells()]
    result = graded(write(tmp_path / "hw.ipynb", cells), "five_card", {"card", "own_tests"})
    assert [each.status for each in result.criteria] == ["passed", "blocked"]


def test_a_scratch_notebook_does_not_displace_files(tmp_path):
    work = copy_of("three_card", tmp_path / "work")
    draft = "def classify(a,b,c):\n foo=1\n return 'Flush'"
    write(work / "project2.ipynb", [draft, f"%%writefile project2.py\n{draft}", "input()"])
    result = graded(work, "three_card", {"flush", "program", "comments", "names", "layout"})
    assert result.has_every_automatic_point
    assert "not the notebook `project2.ipynb`" in result.notes[0].message


def test_a_notebook_may_be_the_program_for_classes_in_files(tmp_path):
    work = copy_of("five_card", tmp_path / "work")
    write(work / "play.ipynb", [(work / "poker.py").read_text()])
    (work / "poker.py").unlink()
    assert lost(graded(work, "five_card", {"program", "files", "author"})) == set()


def test_a_cell_may_write_a_file(tmp_path):
    code = code_of(reference("three_card") / "project2.py")
    cells = [("markdown", OPENING), f"%%writefile project2.py\n{code}", "!python project2.py"]
    result = graded(write(tmp_path / "hw.ipynb", cells), "three_card", {"flush", "comments"})
    assert result.has_every_automatic_point


def test_the_notebook_with_the_work_is_chosen(tmp_path):
    write(tmp_path / "work" / "Untitled.ipynb", SCRATCH)
    write(tmp_path / "work" / "hw-Copy1.ipynb", ["def classify(a, b, c):\n    return 'Flush'"])
    write(tmp_path / "work" / "hw.ipynb", three_cells())
    assert lost(graded(tmp_path / "work", "three_card", {"flush"})) == set()


def cut(*notebooks):
    """The text of each file that is made from these lists of cells."""
    sources = tuple(
        Source(
            f"{name}.ipynb",
            "\n".join(cells),
            "python",
            tuple(Cell(number, text, True) for number, text in enumerate(cells, start=1)),
        )
        for name, cells in enumerate(notebooks)
    )
    layout = lay_out(Submission("ada", sources), starters(load_rubric("three-card")))
    return {each.path.removeprefix("notebook-part-"): each.text for each in layout.sources}


def run(text):
    names = {"input": lambda: "14"}
    exec(text, names)
    return names


RANK = "NAMES = ['Ace', 'Two']\ndef rank(card):\n    return card % 13"
CLASSIFY = "def classify(a, b, c):\n    return NAMES[rank(a)]"
READ = "a = int(input())"
GAME = f"{READ}\nprint(classify(a, 2, 3))"


@pytest.mark.parametrize(
    ("above", "below", "answer"),
    [
        ("", "card = 25\nrank = card % 13\nrank", "Two"),
        ("", "for rank in range(13):\n    print(rank)", "Two"),
        ("", "rank = rank(5)", "Two"),
        ("", "classify = classify(1, 2, 3)\nprint(classify)", "Two"),
        ("", "rank, suit = 1, 2\nnext_rank = rank + 1", "Two"),
        ("for rank in range(13):\n    print(rank)", "", "Two"),
        ("", "NAMES = [0, 0, 1]\nlen(set(NAMES))", "Two"),
        ("", "NAMES = [0, 0, 1]\nfirst = NAMES[0]", "Two"),
        ("", "NAMES.reverse()", "Two"),
        ("NAMES = ['ace', 'two']", "", "two"),
        ("", f"NAMES = ['ace', 'two']\n{CLASSIFY}", "two"),
        ("", "def rank(card):\n    return 0", "Ace"),
        ("", "rank = lambda card: 0", "Ace"),
        ("", "def second(a, b, c):\n    return 'New'\nclassify = second", "New"),
        ("def low(f):\n    return lambda card: f(card) - 1\nrank = low(rank)", "", "Ace"),
        ("def classify(*cards, old=classify):\n    return old(*cards) + 's'", "", "Twos"),
    ],
)
def test_scratch_replaces_nothing_but_a_correction_does(capsys, above, below, answer):
    made = cut([RANK, CLASSIFY, above, GAME, below])
    assert run(made["code.py"])["classify"](14, 2, 3) == answer
    run(made["program-0.py"])
    assert capsys.readouterr().out == f"{answer}\n"


def test_without_a_game_data_is_as_the_last_trial_saw_it():
    cells = [RANK, CLASSIFY, "NAMES = ['ace', 'two']", "classify(1, 2, 3)", "NAMES = []"]
    assert run(cut(cells)["code.py"])["classify"](14, 2, 3) == "two"


@pytest.mark.parametrize(
    "ending",
    [
        "result",
        "f'{a}: {result}'",
        "(a,\n result)",
        "é = 'é'; result",
        "from IPython.display import display, Markdown\ndisplay(Markdown(f'**{result}**'))",
        "from IPython.display import HTML as H, Image\nImage('a.png')\nH(data=f'<b>{result}</b>')",
        "from IPython.display import *\nclear_output(wait=True)\ndisplay(HTML(result))",
        "from IPython import display\ndisplay.display(display.Markdown(result))",
        "import IPython.display\nIPython.display.display_markdown(result, raw=True)",
    ],
)
def test_what_jupyter_would_show_is_printed(capsys, ending):
    run(cut([RANK, CLASSIFY, READ, "result = classify(a, 2, 3)", ending])["program-0.py"])
    shown = capsys.readouterr().out
    assert shown.count("Two") == 1 and not {*"*<"} & {*shown}


def test_looks_at_variables_do_not_crowd_out_the_game():
    looks = [f"flush = a == {number}\nflush" for number in range(8)]
    made = cut([RANK, CLASSIFY, READ, "print(classify(a, 2, 3))", *looks])
    assert any("print(classify" in text and "flush" not in text for text in made.values())


def test_a_class_may_be_extended_and_a_hand_shown_as_markdown(tmp_path):
    *classes, program, _ = five_cells()
    more = "class PokerHand(PokerHand):\n    def size(self):\n        return 5"
    show = "from IPython.display import Markdown, display\n"
    show += "def show(*words):\n    display(Markdown(' '.join(map(str, words))))"
    cells = [*classes, more, show, program.replace("print(", "show(")]
    assert lost(graded(write(tmp_path / "hw.ipynb", cells), "five_card", {"program"})) == set()


def test_constants_are_loaded_but_not_the_results_of_scratch_loops():
    loop = "hits = 0\nwhile hits < 5:\n    top = 1"
    scratch = [loop, "chance = hits / 5\nlast = top", "twice = chance * 2", "copy = a"]
    code = cut([RANK, CLASSIFY, "SUITS = 'C D'.split()\nCLUBS = SUITS[0]", GAME, *scratch])
    assert "while" not in code["code.py"] and "input" not in code["code.py"]
    assert run(code["code.py"])["CLUBS"] == "C"


def test_a_notebook_is_not_told_to_guard_its_cells(tmp_path):
    cells = [*three_cells(), "name = input()", "def greet():\n    print(name)"]
    assert graded(write(tmp_path / "hw.ipynb", cells), "three_card", {"flush"}).notes == ()


def test_the_work_of_cutting_is_bounded_and_the_game_is_still_found(monkeypatch):
    monkeypatch.setattr("pokergrade.intake.notebooks.scripts._MOST_WORK", 2_000)
    monkeypatch.setattr("pokergrade.intake.notebooks.scripts._MOST_SPARE_STEPS", 100)
    flows = []
    monkeypatch.setattr(
        "pokergrade.intake.notebooks.work.Flow",
        lambda *given: flows.append(slicing.Flow(*given)) or flows[0],
    )
    chain = [f"v{number + 1} = v{number} + abs(a)" for number in range(300)]
    made = cut([RANK, CLASSIFY, GAME, "v0 = 0", *chain])
    assert flows[0].work < 5_000
    programs = [text for name, text in made.items() if name.startswith("program")]
    assert sum("v200" in text for text in programs) == 1
    assert any("print(classify" in text and "v0" not in text for text in programs)


def test_large_notebooks_beside_the_work_are_not_read(monkeypatch):
    monkeypatch.setattr("pokergrade.intake.notebooks.work.MAX_NOTEBOOK_LINES", 20)
    made = cut(["x = 1\n" * 20], [RANK, CLASSIFY, GAME, "%run 0.ipynb"])
    assert "def classify" in made["code.py"] and "x = 1" not in made["code.py"]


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
