"""A fair shuffle of any kind is never flagged, and each biased kind is."""

import numpy as np
import pytest

from grader import append, copy_of, rubric_file
from pokergrade import check
from pokergrade.assignments.five_card.shuffle import MANY_SHUFFLES
from pokergrade.poker.fairness import bias_of
from pokergrade.report.html import render_report

SWAP = "c[i], c[j] = c[j], c[i]"
FAIR = {
    "library": "random.shuffle(c)",
    "secrets": "c[:] = [c.pop(__import__('secrets').randbelow(len(c))) for _ in range(52)]",
    "random keys": "c.sort(key=lambda _: random.random())",
    "system": "random.SystemRandom().shuffle(c)",
    "clock": "random.seed(int(time.time())); random.shuffle(c)",
    "millisecond": "random.Random(datetime.datetime.now().microsecond // 1000).shuffle(c)",
    "fine clock": f"for i in range(51): random.seed(time.time()); "
    f"j = random.randint(i, 51); {SWAP}",
    "backwards": f"for i in range(51, 0, -1): j = random.randint(0, i); {SWAP}",
    "many swaps": f"for _ in range(1000): i, j = random.choices(range(52), k=2); {SWAP}",
}
BIASED = {
    "any position, backwards": (
        f"for i in range(51, -1, -1): j = random.randrange(52); {SWAP}",
        "shuffle_any_position",
    ),
    "sattolo, backwards": (
        f"for i in range(51, 0, -1): j = random.randrange(i); {SWAP}",
        "shuffle_never_stays",
    ),
    "stops a step early": (f"for i in range(50): j = random.randint(i, 51); {SWAP}", None),
    "too few swaps": (f"for _ in range(52): i, j = random.choices(range(52), k=2); {SWAP}", None),
    "in pairs": (
        (
            "p = [c[i:i + 2] for i in range(0, 52, 2)]; random.shuffle(p); c[:] = sum(p, []); k "
            "= random.randrange(52); c[:] = c[k:] + c[:k]"
        ),
        None,
    ),
    "few seeds": ("random.Random(random.randrange(100)).shuffle(c)", None),
}


def shuffled(tmp_path, code, seed=0):
    folder = copy_of("five_card", tmp_path / "work")
    append(
        folder / "deck.py",
        f"import time, datetime\ndef mix(self):\n c = self.cards\n {code}\nDeck.shuffle = mix",
    )
    return check(folder, rubric=rubric_file(tmp_path, "five_card", {"shuffle"}), seed=seed)


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        pytest.param(name, seed, marks=[pytest.mark.slow] * bool(seed))
        for name in FAIR
        for seed in range(4)
    ],
)
def test_a_fair_shuffle_keeps_its_points(name, seed, tmp_path):
    result = shuffled(tmp_path, FAIR[name], seed)
    assert (result.score, result.diagnoses, result.cut_short) == (6, (), False)
    assert bool(result.criteria[0].notes) == (name in ("clock", "millisecond", "fine clock"))


@pytest.mark.parametrize(("code", "cause"), BIASED.values(), ids=BIASED)
def test_bias_costs_a_minor_part(code, cause, tmp_path):
    result = shuffled(tmp_path, code)
    assert result.score == 4.8
    assert [each.id for each in result.diagnoses] == [cause] * bool(cause)
    assert not cause or "Heat map" in render_report(result, [])


@pytest.mark.parametrize(
    "choice", ["j = i + random.getrandbits(31) % (52 - i)", "i, j = random.sample(range(52), 2)"]
)
def test_seeding_before_each_swap_costs_at_least_half(choice, tmp_path):
    seeding = "random.seed(int(time.time()))"
    result = shuffled(tmp_path, f"for i in list(range(51)) * 2: {seeding}; {choice}; {SWAP}")
    assert (result.score, result.diagnoses[0].id) == (2.4, "shuffle_seeds_in_loop")


@pytest.mark.parametrize("code", ["c[0] = c[1]", "c[99]"])
def test_a_rare_failure_is_found(code, tmp_path):
    assert shuffled(tmp_path, f"random.shuffle(c)\n if random.random() < 0.005: {code}").score == 0


def test_the_statistics_do_not_cry_wolf():
    chance, deck = np.random.default_rng(0), np.tile(np.arange(52), (MANY_SHUFFLES, 1))
    assert not any(bias_of(chance.permuted(deck, axis=1)) for _ in range(100))
