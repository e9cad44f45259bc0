"""What in a binding is refused before any code runs, and what is let through."""

import re

import pytest

from grader import rubric_file
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.rubric_files import binding

FLUSH = "def flush(hand):\n    return hand.suited()\n"
CATEGORY = "def category(hand):\n    return hand.category()\n"
BEATS = "def beats(hand, other):\n    return hand.beats(other)\n"
THREE = {"assignment": "three_card"}


def read(folder, text, assignment="five_card", **keys):
    language, name = ("cpp", "b.cpp") if "}" in text else ("python", "b.py")
    (folder / name).write_text(text)
    return binding(load_rubric(rubric_file(folder, assignment, binding=name, **keys)), language)


@pytest.mark.parametrize(
    ("text", "keys", "said"),
    [
        (FLUSH, THREE, "line 1: `flush` is not an operation of three-card"),
        ("def classify(a, b, c): pass", {}, "`classify` is not an operation of five-card"),
        ("\ndef card(number): pass", {}, "line 2: `card` has the wrong number of parameters"),
        ("Hand hand(Card a, Card b) { return {}; }", {}, "`hand()` or `hand(cards)` or"),
        ("int size() { return 0; }", {}, "Write it as `size(deck)`"),
        ("flush = lambda: True", {}, "Write it as `flush(hand)`"),
        (CATEGORY + FLUSH, {}, "line 3: `flush` would never be used, as `category` on line 1"),
        ("def hand(cards): pass\ndef add(hand, card): pass", {}, "line 2: `add` would never"),
        ("bool isFlush(Hand& h) { return h.isFlush(); }", {}, "Did you mean `flush`?"),
        (BEATS, {}, "`beats` is not an operation, and no test calls it yet"),
        (FLUSH + "def deal(deck):\n    pass  # TODO(unsolved)", {}, "line 4: `deal` is still to"),
    ],
)
def test_what_would_be_ignored_or_cannot_work_is_refused(text, keys, said, tmp_path):
    with pytest.raises(UsageError, match=re.escape(said)):
        read(tmp_path, text, **keys)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (CATEGORY + "def flush(hand):\n    return category(hand) == 'Flush'", {}),
        ("def hand(cards=()): pass\ndef add(hand, card, where=0): pass", {}),
        ("def rank(n): pass\ndef classify(*cards):\n    return list(map(rank, cards))", THREE),
        ("int rank(char c) { return 1; }\nint rank(Card& c) { return rank(c.face); }", {}),
        ("struct Seen { int size() { return 0; } };\nDeck deck(void) { return {}; }", {}),
        (CATEGORY + "def has(h, n):\n    return category(h) == n\nflush = lambda h: has(h, 5)", {}),
        ("def category(n):\n    return lambda h: h.kind == n\nflush = category('Flush')", {}),
        (FLUSH + "def classify(a, b, c): pass", {}),
        (FLUSH * 2, {}),
        (FLUSH + "# TODO: tidy this", {}),
        (BEATS, {"graded_later": 5}),
    ],
)
def test_helpers_and_defaults_are_let_through(text, keys, tmp_path):
    found = read(tmp_path, text, **keys)
    assert (found.has_classifier, found.hand_from) == (False, "add")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Hand hand(Deck& d) { return Hand(d); }", "deck"),
        ("Hand hand(Card*) { return {}; }", "cards"),
        ("def hand(deck): pass", "deck"),
    ],
)
def test_the_parameter_of_hand_says_where_its_cards_come_from(text, source, tmp_path):
    assert read(tmp_path, text).hand_from == source
