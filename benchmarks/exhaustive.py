"""What `check --exhaustive` costs on the five-card Python reference.

The overhead is the CPU time of the whole command on the nine questions, start-up included, above
that of a bare loop that builds the same hands and asks the same questions. Both have one core.
The gain from a second core is in elapsed time, on the whole rubric.
"""

import argparse
import gc
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from measuring import POKERGRADE, ROOT, Cost, compile_bytecode, measure, verdict, write_rubric

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.poker.tiers import Batch, exhaustive_tier, sweep

SOLUTION = ROOT / "reference" / "five_card" / "python"
MOST_OVERHEAD, LEAST_GAIN = 0.15, 1.7


def bare_loop(batches: Iterable[Batch], solution: Path = SOLUTION) -> float:
    """CPU seconds in the student's code. Making the cases is free, and no answer is compared."""
    sys.path.insert(0, str(solution))
    sys.dont_write_bytecode = True
    from card import Card
    from poker_hand import PokerHand

    suits = [Card.CLUBS, Card.DIAMONDS, Card.HEARTS, Card.SPADES]
    faces = [(rank, suit) for suit in suits for rank in range(1, 14)]
    questions = [getattr(PokerHand, f"is_{question.id}") for question in QUESTIONS]
    spent = 0.0
    for batch in batches:
        cases = [
            ([faces[card] for card in cards], questions[: category + 1])
            for cards, category in zip(batch.hands.tolist(), batch.category.tolist(), strict=True)
        ]
        gc.freeze()  # Or the loop would pay for the collector's walks over the cases.
        start = time.process_time()
        for cards, asked in cases:
            hand = PokerHand()
            for rank, suit in cards:
                hand.add_card(Card(rank, suit))
            for ask in asked:
                ask(hand)
        spent += time.process_time() - start
    return spent


def check(cores: list[int], *, whole: bool, exhaustive: bool) -> Cost:
    """One run on these cores, which must award every point and must not be cut short."""
    os.sched_setaffinity(0, cores)
    ids = {question.id for question in QUESTIONS}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rubric = write_rubric("five-card", folder, lambda each: whole or each["id"] in ids)
        command = [POKERGRADE, "check", SOLUTION, "--rubric", rubric, "--json", "result.json"]
        cost = measure([*command, *["--exhaustive"] * exhaustive], folder)
        if json.loads((folder / "result.json").read_bytes())["cut_short"]:
            raise RuntimeError("The run was cut short, so it did not judge every hand.")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--trial", action="store_true", help="try this script on the default hands")
    exhaustive = not parser.parse_args().trial
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        parser.error("this needs two cores")
    compile_bytecode()

    def report(met: bool, figures: str) -> None:
        print(f"{verdict(met) if exhaustive else 'trial':<8}{figures}", flush=True)

    graded = check(cores[:1], whole=False, exhaustive=exhaustive).cpu_seconds
    oracle = load_rubric("five-card").oracle
    bare = bare_loop(chain([sweep(oracle, 0)], exhaustive_tier(oracle, 0) if exhaustive else []))
    overhead = graded / bare - 1
    report(
        overhead < MOST_OVERHEAD,
        f"Overhead: {overhead:.0%} above a bare loop of {bare:.1f} s (under {MOST_OVERHEAD:.0%})",
    )
    one, two = (check(each, whole=True, exhaustive=exhaustive) for each in (cores[:1], cores))
    gain = one.seconds / two.seconds
    report(
        gain >= LEAST_GAIN, f"Two cores: {gain:.2f} times as fast as one (at least {LEAST_GAIN})"
    )


if __name__ == "__main__":
    main()
