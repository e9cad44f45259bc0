"""Unusual classes: right ones lose nothing, and subtly wrong ones do not pass."""

import pytest

from grader import append, copy_of, criterion, graded, lost

SOME = {"card", "deck", "shuffle"}
CASES = {
    "old class in a string": ("poker_hand.py", '"""\nclass Card:\n    pass\n"""', set()),
    "stub under the guard": (
        "poker_hand.py",
        'if __name__ == "__main__":\n    class Card: pass',
        set(),
    ),
    "getters for display": (
        "card.py",
        "Card.get_rank = Card.get_suit = Card.getRank = Card.__str__",
        set(),
    ),
    "forward annotation": (
        "deck.py",
        "class Later:\n    def same(self) -> Later: ...\nDeck.later = Later",
        set(),
    ),
    "real annotations": (
        "card.py",
        "def typed(x: int): ...\nKING *= typed.__annotations__['x'](1)\nassert KING",
        set(),
    ),
    "names one rank off": ("card.py", "RANK_NAMES = RANK_NAMES[-1:] + RANK_NAMES[:-1]", {"card"}),
    "suits reversed": ("card.py", "SUIT_NAMES = SUIT_NAMES[::-1]", {"card"}),
    "wrong symbols": ("card.py", "SUIT_NAMES = '\\u2663\\u2665\\u2666\\u2660'", {"card"}),
    "wrong letters": ("card.py", "SUIT_NAMES = 'SHDC'", {"card"}),
    "French letters": ("card.py", "SUIT_NAMES = 'TKCP'", set()),
    "shuffle doubles": (
        "deck.py",
        (
            "mix = Deck.shuffle\nDeck.shuffle = lambda s: (s.cards.extend(s.cards), "
            "s.cards.__setitem__(slice(52, None), random.sample(s.cards[:52], 52)))"
        ),
        {"shuffle"},
    ),
    "shuffle drops two": (
        "deck.py",
        "Deck.shuffle = lambda s: setattr(s, 'cards', random.sample(s.cards, 50))",
        {"shuffle"},
    ),
    "one card object": (
        "deck.py",
        "ONE = Card()\nDeck.deal_card = lambda s: vars(ONE).update(vars(s.cards.pop())) or ONE",
        {"deck"},
    ),
    "shared under a shuffle": (
        "deck.py",
        "class Deck:\n cards = Deck().cards\n at = 0\n"
        " def shuffle(s): random.shuffle(s.cards)\n def __len__(s): return 52 - s.at\n"
        " def is_empty(s): return s.at == 52\n"
        " def deal_card(s): s.at += 1; return s.cards[s.at - 1]",
        {"deck"},
    ),
    "shuffled when made": (
        "deck.py",
        "new = Deck.__init__\nDeck.__init__ = lambda s: new(s) or s.shuffle()",
        set(),
    ),
    "shuffled only when made": (
        "deck.py",
        (
            "new = Deck.__init__\nDeck.__init__ = lambda s: new(s) or "
            "random.shuffle(s.cards)\nDeck.shuffle = lambda s: None"
        ),
        {"shuffle"},
    ),
}


@pytest.mark.parametrize(("file", "code", "loses"), CASES.values(), ids=CASES)
def test_what_is_lost(file, code, loses, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / file, code)
    result = graded(folder, "five_card", SOME)
    assert (lost(result), result.notes) == (loses, ())
    if loses == {"shuffle"}:
        assert criterion(result, "shuffle").findings[0].message.startswith("`shuffle()`")


def test_a_deck_that_lacks_a_card_loses_at_least_half(tmp_path):
    twice = ("deck.py", "Card(rank, suit)", "Card(min(rank, 12), suit)")
    assert (
        graded(copy_of("five_card", tmp_path / "work", twice), "five_card", {"deck"}).score == 2.4
    )


def test_a_star_import_from_a_file_named_like_a_library(tmp_path):
    folder = copy_of(
        "five_card", tmp_path / "work", ("card.py", "KING = 13", "from numbers import *")
    )
    (folder / "numbers.py").write_text("KING = 13\n")
    assert lost(graded(folder, "five_card", {"card"})) == set()


def test_neither_paths_nor_addresses_differ_between_runs(tmp_path):
    text = ("card.py", 'return f"{RANK', "return str(id(Card)) #")
    folder = copy_of("five_card", tmp_path / "work", text)
    append(folder / "deck.py", "from card import Suit")
    first, second = (graded(folder, "five_card", SOME) for _ in range(2))
    assert first.notes and first == second
