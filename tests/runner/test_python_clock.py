"""Under a real clock, Python code sees what a person who launched it would."""

import pytest

from grader import copy_of
from pokergrade.runner.batches import shuffles
from pokergrade.runner.program import Case, Program

# What is done before each card. Then: whether a hand's cards differ, and whether launches do.
SEEDING = {
    "pass": (True, True),
    "random.seed(time.time())": (True, True),
    "random.seed(datetime.now().microsecond)": (True, True),
    "random.seed(datetime.now())": (True, True),
    "random.seed(int(time.time()))": (False, True),
    "random.seed(int(time.time() * 100))": (False, True),
    "random.seed(42)": (False, False),
    "time.sleep(1); random.seed(int(time.time()))": (True, True),
    "input(); random.seed(int(time.time()))": (True, True),
    "end = time.time() + 2\n    while time.time() < end: random.seed(int(end))": (True, True),
}


@pytest.mark.parametrize(("seeding", "differ"), SEEDING.items())
def test_seeding_shows_as_it_would_at_home(seeding, differ, student_of, tmp_path):
    (tmp_path / "game.py").write_text(
        "import random, time\nfrom datetime import datetime\n"
        f"for _ in range(3):\n    {seeding}\n    print(random.getrandbits(60))\n"
    )
    cases = [Case(lines=("",) * 3, reseed=number, real_clock=True) for number in (1, 2, 1)]
    runs = Program(student_of(tmp_path, "three-card"), "game.py").run(cases)
    first, second, again = (run.screen().split() for run in runs)
    assert (len(first), again) == (3, first)
    assert (len(set(first)) == 3, first != second) == differ


@pytest.mark.parametrize(("seed", "mixed"), [("int(time.time())", False), ("time.time()", True)])
def test_each_of_many_shuffles_has_a_real_clock(seed, mixed, student_of, tmp_path):
    (copy_of("five_card", tmp_path) / "deck.py").write_text(
        "import random, time\nfrom card import Card\nclass Deck:\n"
        "    def __init__(self): self.cards = [Card(n % 13 + 1, n // 13) for n in range(52)]\n"
        "    def deal_card(self): return self.cards.pop()\n"
        "    def shuffle(self):\n        for at in range(52):\n"
        f"            random.seed({seed}); to = random.randrange(52)\n"
        "            self.cards[at], self.cards[to] = self.cards[to], self.cards[at]\n"
    )
    orders = shuffles(student_of(tmp_path), 100, 52).orders
    different = len(set(map(bytes, orders)))
    assert different == 100 if mixed else 20 < different <= 52
