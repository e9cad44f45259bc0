"""What grading a Python class costs, beside the student's own code on the same hands."""

import json
import sys
import tempfile
import time
from pathlib import Path

from measuring import ROOT, class_run, peak_megabytes

from pokergrade.poker.cases import sweep
from pokergrade.poker.categories import QUESTIONS

STUDENTS = 30
SOLUTION = ROOT / "reference" / "five_card" / "python"


def bare_loop() -> float:
    """CPU seconds to build each hand of the sweep and ask its questions, with no grader."""
    sys.path.insert(0, str(SOLUTION))
    sys.dont_write_bytecode = True
    from card import Card
    from poker_hand import PokerHand

    batch = sweep(5, 0)
    questions = [getattr(PokerHand, f"is_{question.id}") for question in QUESTIONS]
    cases = [
        ([(card % 13 + 1, card // 13) for card in cards], questions[: category + 1])
        for cards, category in zip(batch.hands.tolist(), batch.category.tolist(), strict=True)
    ]
    start = time.process_time()
    for cards, asked in cases:
        hand = PokerHand()
        for rank, suit in cards:
            hand.add_card(Card(rank, suit))
        for ask in asked:
            ask(hand)
    return time.process_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        graded = class_run(SOLUTION, STUDENTS, Path(name))
        result = json.loads(Path(name, "out/students/s0/result.json").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as name:
        whole = class_run(SOLUTION, STUDENTS, Path(name), whole=True)
    bare = sorted(bare_loop() for _ in range(5))[2]
    print(f"Judged: {result['criteria'][-1]['tried']}")
    print(f"CPU a student, in a class of {STUDENTS}: {graded / bare:.2f} times the bare loop")
    print(f"With the program, tests and style too: {whole / bare:.2f} times")
    print(f"Largest process: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
