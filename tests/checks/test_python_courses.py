"""Whole checks of a Python course that has lists, tuples and free functions, and no classes."""

import json
from textwrap import dedent

import pytest
import yaml

from grader import criterion, lost
from pokergrade import check

WORK = """
import random

def make_deck():
    return [(rank, suit) for rank in range(2, 15) for suit in "CDHS"]

def name_of(cards):
    cards.sort()
    ranks = [rank for rank, _ in cards]
    counts = sorted(map(ranks.count, set(ranks)))
    flush = len({suit for _, suit in cards}) == 1
    run = len(counts) == 5 and (ranks[4] - ranks[0] == 4 or ranks == [2, 3, 4, 5, 14])
    if run and flush:
        return "Straight flush"
    if run or flush:
        return "Straight" if run else "Flush"
    return {
        (1, 4): "Four of a kind", (2, 3): "Full house", (1, 1, 3): "Three of a kind",
        (1, 2, 2): "Two pair", (1, 1, 1, 2): "One pair",
    }.get(tuple(counts), "High card")

def highest(cards):
    return max(cards)
"""
BINDING = """
import student

def card(rank, suit): return (14 if rank == 1 else rank, "CDHS"[suit])
def rank(card): return 1 if card[0] == 14 else card[0]
def suit(card): return "CDHS".index(card[1])
def deck(): return student.make_deck()
def deal(deck): return deck.pop()
def hand(cards): return cards
def category(hand): return student.name_of(hand)
"""
EXTRAS = """
def top(hand): return student.highest(hand)
def beats(hand, other): return top(hand) > top(other)
"""
BY_CLASSES = """
class Hand(list):
    def beats(self, other): return max(self) > max(other)
"""


def checked(folder, criteria, work=WORK, binding=BINDING, **keys):
    (folder / "work").mkdir()
    name = "poker.ipynb" if work.startswith("{") else "poker.py"
    (folder / "work" / name).write_text(work)
    (folder / "binding.py").write_text(binding)
    criteria = [{"id": each, "points": 4} if isinstance(each, str) else each for each in criteria]
    rubric = {"assignment": "five-card", "binding": "binding.py", "criteria": criteria, **keys}
    (folder / "rubric.yaml").write_text(yaml.safe_dump(rubric))
    return check(folder / "work", rubric=folder / "rubric.yaml")


def with_tests(folder, tests, **keys):
    (folder / "test_more.py").write_text(dedent(tests))
    own = {"id": "own", "check": "pytest", "points": 4, "options": {"file": "test_more.py"}}
    return criterion(checked(folder, [own], **keys), "own")


def test_a_deck_that_is_a_list_needs_no_size(tmp_path):
    result = checked(tmp_path, ["deck", "flush"], omit=["size", "is_empty"])
    assert (result.score, result.notes) == (8, ())


def test_the_binding_sees_the_names_in_a_notebook(tmp_path):
    sources = [WORK, "LETTERS = 'CDHS'", "print(name_of(make_deck()[:5]), input())"]
    cells = [{"cell_type": "code", "source": text, "metadata": {}} for text in sources]
    notebook = json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})
    binding = BINDING.replace('"CDHS"', "student.LETTERS")
    assert not lost(checked(tmp_path, ["flush", "straight"], notebook, binding))


def test_a_method_that_was_never_written_is_told_by_its_name(tmp_path):
    binding = BINDING.partition("def hand")[0] + (
        "def hand(cards): return student.Hand(cards)\n"
        "def full_house(hand): return hand.has_full_house()\n"
    )
    [finding] = criterion(
        checked(tmp_path, ["full_house"], BY_CLASSES, binding), "full_house"
    ).findings
    assert finding.message.startswith("`Hand.has_full_house()` was not found.")


def test_a_function_under_another_name_is_pointed_out(tmp_path):
    result = checked(tmp_path, ["flush"], WORK.replace("name_of", "classify_hand"))
    assert criterion(result, "flush").findings[0].message.startswith("`name_of")
    assert "`classify_hand` (`poker.py`, line 7) may be your `name_of`" in result.notes[0].message


def test_extras_take_and_give_cards_and_hands_of_any_type(tmp_path):
    tests = """
        def test_extras(student, new_hand, new_card, new_deck):
            high, low = new_hand("AS 2D 3D 4D 9C"), new_hand("KS 2D 3D 4D 9C")
            assert high.beats(low) and not student.beats(low, high)
            assert high.top() == new_card("AS") and high.top().rank == 1
            assert len(new_deck()) == 52 and new_deck().deal_card().suit == 3
    """
    assert with_tests(tmp_path, tests, binding=BINDING + EXTRAS).score == 4


def test_an_extra_whose_function_is_missing_is_told_by_its_name(tmp_path):
    tests = "def test_top(new_hand): assert new_hand('AS 2D 3D 4D 9C').top().beats(0)"
    work = WORK.replace("highest", "best")
    found = with_tests(tmp_path, tests, work=work, binding=BINDING + EXTRAS)
    assert (found.score, found.findings[0].message[:8]) == (0, "`highest")


@pytest.mark.parametrize("cards", ["AS 2D", "AS 2D 3D 4D 5D 6D"])
def test_a_hand_that_the_binding_cannot_make_is_for_a_person(cards, tmp_path):
    tests = f"def test_top(new_hand): assert new_hand('{cards}').top().beats(0)"
    assert with_tests(tmp_path, tests, binding=BINDING + EXTRAS).score is None
