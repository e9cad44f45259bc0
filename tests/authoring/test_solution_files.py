"""Which of a solution's files students are asked to hand in."""

import pytest

from pokergrade.authoring.solution_files import files_to_hand_in
from pokergrade.intake import Source

GAME = '#include "Card.h"\nint main() { Hand hand; hand.add(deck.deal()); }'
CPP = {
    "Card.h": "class Card {};",
    "Card.cpp": '#include "Card.h"\n#include "names.h"\nCard::Card() {}',
    "names.h": "const char* name(int n);",
    "names.cpp": "const char* name(int n) { return 0; }",
    "poker.cpp": GAME,
    "testPoker.cpp": GAME,
}
PYTHON = {"cards.py": "class Card: pass", "game.py": "import cards\nprint(hand(deal()))"}
TRIAL = '#include "Card.h"\nint main() { Card card; }'


def chosen(files, starter=(), binding="", program=True, tests=True):
    def sources(texts):
        return [Source(n, texts[n], "python" if n.endswith("py") else "cpp") for n in texts]

    return files_to_hand_in(
        sources(files), sources(dict(starter)), binding, program=program, tests=tests
    )


@pytest.mark.parametrize(
    ("files", "more", "program"),
    [
        (CPP, {"mycardTest.cpp": TRIAL}, "poker.cpp"),
        (CPP, {"show.cpp": TRIAL, "scratch.cpp": GAME}, "poker.cpp"),
        (CPP, {"old/Card.cpp": "Card::Card() {}", "poker (1).cpp": GAME}, "poker.cpp"),
        (PYTHON, {"__init__.py": "", "setup.py": "setup()", "test_card.py": "Card()"}, "game.py"),
        (PYTHON, {"cards_backup.py": "class Card: pass"}, "game.py"),
        ({"test.py": "print(1 % 13)"}, {}, "test.py"),
    ],
)
def test_trials_and_old_copies_are_not_asked_for(files, more, program):
    found = chosen(more | files)
    assert (set(found.names), set(found.left_out)) == (set(files), set(more))
    assert found.program == program


def test_a_trial_of_one_card_is_not_the_tests():
    files = {name: text for name, text in CPP.items() if "test" not in name}
    assert not chosen(files | {"mycardTest.cpp": TRIAL}).has_tests


def test_a_program_and_tests_that_are_not_graded_are_not_asked_for():
    assert chosen(CPP, program=False, tests=False).left_out == ("poker.cpp", "testPoker.cpp")


def test_a_file_that_the_binding_calls_is_kept_though_it_runs():
    files = PYTHON | {"judge.py": "def best(cards): pass\nprint(best([]))"}
    assert "judge.py" in chosen(files, binding="student.best(hand)").names


def test_the_starter_gives_the_names():
    found = chosen({"answer.py": "print(1 % 13)"}, {"lab4.py": "def main(): pass"})
    assert (found.names, found.program) == (("lab4.py",), "lab4.py")
