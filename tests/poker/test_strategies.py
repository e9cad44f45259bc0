"""The drawn examples depend on the seed alone."""

import subprocess
import sys

DRAW = """
from pokergrade.poker.strategies import drawn
from pokergrade.poker.strategies import games_with_decks
print([drawn(games_with_decks, seed, 20) for seed in range(8)])
"""


def drawn_beside(module, folder):
    (folder / "neighbour.py").write_text(module)
    command = [sys.executable, "-B", "-c", f"import neighbour\n{DRAW}"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def test_numbers_in_other_modules_change_no_example(tmp_path):
    numbers = "\n".join(f"N{number} = {number}" for number in range(100, 256))
    assert drawn_beside(numbers, tmp_path) == drawn_beside("", tmp_path)
