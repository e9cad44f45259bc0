"""Each assignment is recognised from the files that were handed in."""

import pytest

from pokergrade.assignments.table import guess_rubric
from pokergrade.intake import read_submission


@pytest.mark.parametrize(
    ("files", "rubric"),
    [
        ({"project2.py": "class PokerHand: pass", "card.py": "x = 1"}, "three-card"),
        ({"project2.py": "x = 1", "poker_hand.py": "x = 1"}, "five-card"),
        ({"work.py": "def is_full_house(): pass"}, "five-card"),
        ({"work.py": "print('flush')"}, "three-card"),
        ({}, "five-card"),
    ],
)
def test_the_rubric_is_told_from_the_files(files, rubric, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert guess_rubric(read_submission(tmp_path)) == rubric
