"""Which statements of a notebook go into its module, its programs and its tests."""

import pytest

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Source, Submission, lay_out
from pokergrade.intake.notebooks import slicing
from pokergrade.intake.submission import Cell

STARTERS = {name: starters(load_rubric(name)) for name in ("three-card", "five-card")}


def cut(*notebooks, rubric="three-card"):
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
    layout = lay_out(Submission("ada", sources), STARTERS[rubric])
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


def test_constants_are_loaded_but_not_the_results_of_scratch_loops():
    loop = "hits = 0\nwhile hits < 5:\n    top = 1"
    scratch = [loop, "chance = hits / 5\nlast = top", "twice = chance * 2", "copy = a"]
    code = cut([RANK, CLASSIFY, "SUITS = 'C D'.split()\nCLUBS = SUITS[0]", GAME, *scratch])
    assert "while" not in code["code.py"] and "input" not in code["code.py"]
    assert run(code["code.py"])["CLUBS"] == "C"


def test_the_work_of_cutting_is_bounded_and_the_game_is_still_found(monkeypatch):
    monkeypatch.setattr("pokergrade.intake.notebooks.roles._MOST_WORK", 2_000)
    monkeypatch.setattr("pokergrade.intake.notebooks.roles._MOST_SPARE_STATEMENTS", 100)
    slicers = []
    monkeypatch.setattr(
        "pokergrade.intake.notebooks.work.Slicer",
        lambda *given: slicers.append(slicing.Slicer(*given)) or slicers[0],
    )
    chain = [f"v{number + 1} = v{number} + abs(a)" for number in range(300)]
    made = cut([RANK, CLASSIFY, GAME, "v0 = 0", *chain])
    assert slicers[0].work < 5_000
    programs = [text for name, text in made.items() if name.startswith("program")]
    assert sum("v200" in text for text in programs) == 1
    assert any("print(classify" in text and "v0" not in text for text in programs)


def test_large_notebooks_beside_the_work_are_not_read(monkeypatch):
    monkeypatch.setattr("pokergrade.intake.notebooks.work.MAX_NOTEBOOK_LINES", 20)
    made = cut(["x = 1\n" * 20], [RANK, CLASSIFY, GAME, "%run 0.ipynb"])
    assert "def classify" in made["code.py"] and "x = 1" not in made["code.py"]


def test_a_program_may_run_over_several_cells_and_end_in_a_value(capsys):
    cells = [READ, "1 / 0", "print(a)", "%time result = classify(a, 2, 3)", "result.upper()"]
    run(cut([RANK, CLASSIFY, *cells])["program-0.py"])
    assert capsys.readouterr().out == "14\n'TWO'\n"


CLASSES = [
    "class Card:\n    def __init__(self, rank):\n        self.rank = rank",
    "class Deck:\n    def deal(self):\n        return Card(2)",
    "class PokerHand(list):\n    def is_flush(self):\n        return True",
]
PLAY = "print('Flush' if PokerHand([Deck().deal()]).is_flush() else 'High card')"


def test_printed_trials_are_tests_but_the_game_is_not():
    assert "tests-0.py" not in cut([*CLASSES, PLAY], rubric="five-card")
    made = cut(
        [*CLASSES, "hand = PokerHand([Card(4)])", "hand.is_flush()", PLAY], rubric="five-card"
    )
    assert "hand.is_flush()" in made["tests-0.py"] and PLAY not in made["tests-0.py"]


def test_a_game_in_several_cells_beside_a_test_runner(capsys):
    cells = [
        *CLASSES,
        "deck = Deck()",
        "one = PokerHand([deck.deal()])\ntwo = PokerHand([deck.deal()])",
        "one.no_such_method()",
        "print('Player 1', one.is_flush())",
        "print('Player 2', two.is_flush())",
        "import unittest\nclass Cards(unittest.TestCase):\n"
        "    def test_rank(self):\n        self.assertEqual(Card(2).rank, 2)",
        "unittest.main(argv=[''], exit=False)",
    ]
    made = cut(cells, rubric="five-card")
    run(made["program-0.py"])
    assert capsys.readouterr().out == "Player 1 True\nPlayer 2 True\n"
    assert "def test_rank" in made["tests-0.py"]
    assert not any("unittest.main" in text for name, text in made.items() if "program" in name)


def test_a_class_may_extend_its_earlier_version():
    more = "class PokerHand(PokerHand):\n    def size(self):\n        return 5"
    hand = run(cut([*CLASSES, more], rubric="five-card")["code.py"])["PokerHand"]()
    assert (hand.is_flush(), hand.size()) == (True, 5)


def test_a_function_is_not_a_test_for_being_named_latest():
    made = cut([RANK, CLASSIFY, "def latest(): ...", "def test_rank(): ..."])
    assert "def latest" in made["code.py"] and "def test_rank" not in made["code.py"]
