"""The five-card hands are judged alike however they are asked, and on any number of cores."""

import threading
from dataclasses import replace

import psutil
import pytest

from grader import FIVE, append, copy_of, criterion, graded, lost, rubric_file
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading import Settings, assess
from pokergrade.intake import read_submission
from pokergrade.poker.cards import codes
from pokergrade.poker.five_card import FiveCard
from pokergrade.poker.tiers import Batch, sweep

IN_A_BATCH = 500
ON_ONE_HAND = """
def sabotage(name, hand, deed):
    sound = getattr(PokerHand, name)
    def method(self):
        if [card.rank - 1 + 13 * card.suit for card in self.cards] == list(hand):
            return deed()
        return sound(self)
    setattr(PokerHand, name, method)
"""


@pytest.fixture
def batches(monkeypatch):
    """A short sweep, and a short exhaustive tier of high-card hands that no other tier holds."""
    oracle = load_rubric("five-card").oracle
    whole, swept = Batch.of(oracle, oracle.game.every_hand()[::300]), sweep(oracle, 0).hands
    hands, taken = whole.hands[whole.category == FiveCard.HIGH_CARD], set(map(bytes, swept))
    hands = hands[[bytes(hand) not in taken for hand in hands]]
    parts = [Batch.of(oracle, hands[at * IN_A_BATCH :][:IN_A_BATCH]) for at in range(6)]
    monkeypatch.setattr("pokergrade.checks.hands.exhaustive_tier", lambda *_: iter(parts))
    monkeypatch.setattr("pokergrade.checks.hands.sweep", lambda *_: Batch.of(oracle, swept[:1000]))
    return parts


def on_one_core_and_three(folder, **limits):
    rubric = load_rubric(rubric_file(folder.parent, "five_card", FIVE, limits=limits))
    settings = Settings(exhaustive=True, scratch=folder.parent / "scratch")
    settings.scratch.mkdir()
    threads, children = threading.active_count(), psutil.Process().children()
    one, three = (
        assess(read_submission(folder), rubric, replace(settings, cores=cores)) for cores in (1, 3)
    )
    assert one.model_dump_json() == three.model_dump_json()
    assert threading.active_count() <= threads
    assert set(psutil.Process().children()) <= set(children)
    assert not any(settings.scratch.iterdir())
    return three.verdicts


@pytest.mark.parametrize("portable", ["0", "1"])
def test_cores_agree_when_methods_crash_and_hang_midway(tmp_path, batches, monkeypatch, portable):
    monkeypatch.setenv("POKERGRADE_PORTABLE", portable)
    folder = copy_of("five_card", tmp_path / "work")
    deeds = [
        ("is_flush", batches[1].hand(400), "__import__('os').abort"),
        ("is_flush", batches[2].hand(0), "__import__('os').abort"),
        ("is_straight", batches[2].hand(7), "lambda: [0 for _ in iter(int, 1) if False]"),
        ("is_one_pair", batches[5].hand(499), "lambda: True"),
    ]
    calls = [f"sabotage({name!r}, {hand}, {deed})" for name, hand, deed in deeds]
    # Those two are asked by the methods before them, which are to stay sound.
    calls += [
        "PokerHand.is_royal_flush = lambda h, f=flush: f(h) and is_ten_to_ace(h.cards)",
        "PokerHand.is_straight_flush = lambda h, f=flush, s=straight: f(h) and s(h)",
    ]
    kept = "flush, straight = PokerHand.is_flush, PokerHand.is_straight"
    append(folder / "poker_hand.py", "\n".join([ON_ONE_HAND, kept, *calls]))
    verdicts = on_one_core_and_three(folder, call_seconds=0.3)
    shown = {name: each.findings[0].cards for name, each in verdicts.items() if each.findings}
    assert shown == {
        "flush": codes(deeds[0][1]),
        "straight": codes(deeds[2][1]),
        "one_pair": codes(deeds[3][1]),
    }


def test_cores_agree_when_a_batch_is_too_slow(tmp_path, batches):
    folder = copy_of("five_card", tmp_path / "work")
    slow = {batches[1].hand(row) for row in range(IN_A_BATCH)}
    deed = "lambda: sum(range(10**6)) < 0"
    old = "return count_groups(self.cards, 2) == 1"
    dealt = "tuple(card.rank - 1 + 13 * card.suit for card in self.cards)"
    copy_of("five_card", folder, ("poker_hand.py", old, f"{old} or {dealt} in SLOW and dawdle()"))
    append(folder / "poker_hand.py", f"SLOW = {slow}\ndawdle = {deed}")
    verdict = on_one_core_and_three(folder, call_seconds=0.3, hand_milliseconds=1)["one_pair"]
    assert verdict.cut_short and not verdict.findings


@pytest.mark.slow
def test_cores_agree_on_cpp(tmp_path, batches):
    hand = batches[3].hand(9)
    test = " && ".join(
        f"cards[{at}].getRank() == {card % 13 + 1} && cards[{at}].getSuit() == {card // 13}"
        for at, card in enumerate(hand)
    )
    old = "bool PokerHand::isOnePair() const {"
    change = ("PokerHand.cpp", old, f"{old} if ({test}) __builtin_trap();")
    verdicts = on_one_core_and_three(
        copy_of("five_card", tmp_path / "work", change, language="cpp")
    )
    assert [name for name, each in verdicts.items() if each.findings] == ["one_pair"]
    assert verdicts["one_pair"].findings[0].cards == codes(hand)


def test_a_hand_answers_with_its_own_attribute(tmp_path):
    own = "self.cards = []\n        self.is_two_pair = lambda: count_groups(self.cards, 2) == 2"
    folder = copy_of("five_card", tmp_path / "work", ("poker_hand.py", "self.cards = []", own))
    append(folder / "poker_hand.py", "PokerHand.is_two_pair = None")
    assert lost(graded(folder, "five_card", FIVE)) == set()


def test_questions_after_one_that_raises_are_still_asked(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / "poker_hand.py", "PokerHand.is_full_house = staticmethod(lambda: 1 / 0)")
    result = graded(folder, "five_card", FIVE)
    assert lost(result) == {"full_house"}
    assert "ZeroDivisionError" in criterion(result, "full_house").findings[0].message
