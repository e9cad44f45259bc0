# Five-card poker, extended with a method that says which of two hands wins.
schema: 1
title: Which hand wins?
assignment: five-card
criteria:
  - id: winner
    title: Which hand wins?
    check: pytest
    points: 8
    options: {file: test_winner.py}
    hint: "`hand.beats(other)` compares the categories, then the ranks that make them, then the rest."
  - id: dealing
    check: pytest
    points: 2
    options: {file: test_dealing.py}
