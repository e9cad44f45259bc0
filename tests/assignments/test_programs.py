"""Programs are read as a fair person would read them, and never given a guessed zero."""

import pytest

from grader import THREE, append, copy_of, criterion, graded, lost, sampled

ALL = {*THREE, "program"}
TYPED = "a, b, c = map(int, input('Cards: ').split())\n"
SHOWN = "print(a, b, c); print(name(a, b, c))\n"


def three(tmp_path, main, *, function="name", **keys):
    """The reference's logic under another name, with `main` as the program."""
    folder = copy_of("three_card", tmp_path / "work")
    logic = (folder / "project2.py").read_text().partition("def draw_cards")[0]
    (folder / "project2.py").write_text(logic.replace("classify", function) + main)
    limits = {"call_seconds": 0.5, "hand_milliseconds": 0.01}
    return graded(folder, "three_card", ALL, limits=limits, **keys)


def statuses(result):
    return {each.id: each.status.value for each in result.criteria if each.status != "passed"}


def test_a_seed_that_the_grader_holds_fixed_is_put_before_a_person(tmp_path):
    drawn = "random.seed(hash('cards'))\na, b, c = (random.randrange(52) for _ in 'abc')\n"
    [reason] = three(tmp_path, drawn + SHOWN).attention
    assert "an address or a hash" in reason


RIGHT = {
    "commas": "a, b, c = map(int, input().split(','))\n" + SHOWN,
    "name first": "who = input('Name? ')\n" + TYPED + "input('Enter to reveal')\n" + SHOWN,
    "two menus": "input('Name? ')\nwhile input('[p]lay or [q]uit? ') != 'p': pass\n"
    + TYPED
    + SHOWN,
    "scaled": "a, b, c = (int(random.random() * 52) for _ in 'abc')\n" + SHOWN,
    "secrets": "import secrets\na, b, c = (secrets.randbelow(52) for _ in 'abc')\n" + SHOWN,
    "rank and suit": "a, b, c = (random.randrange(13) + 13 * random.randrange(4) for _ in 'abc')\n"
    + SHOWN,
    "random greeting": TYPED + "print(random.choice(['Hm.', 'So.']))\n" + SHOWN,
    "many rounds": "for _ in range(5):\n a, b, c = random.choices(range(52), k=3)\n " + SHOWN,
    "menu after": "while True:\n print('flush, straight or pair?')\n " + TYPED + " " + SHOWN,
    "confirms": TYPED + "print(a, b, c)\nif input('Right? ') == 'y': print(name(a, b, c))",
    "raises": TYPED + "if len({a, b, c}) < 3: raise ValueError('Illegal input')\n" + SHOWN,
    "unused import": "import colorama\n" + TYPED + SHOWN,
}


@pytest.mark.parametrize("main", sampled(RIGHT, 2))
def test_a_right_program_keeps_every_point(main, tmp_path):
    assert statuses(three(tmp_path, main)) == {}


NO_DUPLICATES = {
    "sample": "a, b, c = random.sample(range(52), 3)\n",
    "shuffle": "d = list(range(52)); random.shuffle(d); a, b, c = d.pop(), d.pop(), d.pop()\n",
    "pop": "d = list(range(52)); a, b, c = (d.pop(random.randrange(len(d))) for _ in 'abc')\n",
    "again": "a = b = c = 0\nwhile len({a, b, c}) < 3: a, b, c = random.choices(range(52), k=3)\n",
}


@pytest.mark.parametrize("main", NO_DUPLICATES.values(), ids=NO_DUPLICATES)
def test_a_program_that_cannot_be_dealt_duplicates_waits_on_that_alone(main, tmp_path):
    assert statuses(three(tmp_path, main + SHOWN)) == {"illegal_input": "manual"}


def everything(status):
    return dict.fromkeys(ALL, status)


OTHERS = {
    "no cards shown": (TYPED + "print(name(a, b, c))", {"program": "partial"}),
    "ranks alone": (TYPED + "print(a % 13, b % 13, c % 13, name(a, b, c))", {"program": "partial"}),
    "no result": (TYPED + "print(a, b, c)", everything("failed")),
    "other cards": (
        TYPED + "print(*(card_name(n // 4 + n % 4 * 13) for n in (a, b, c)), name(a, b, c))",
        {"program": "partial"},
    ),
    "other suits": (
        TYPED + "print(*(card_name(n % 13 + n % 4 * 13) for n in (a, b, c)), name(a, b, c))",
        {"program": "partial"},
    ),
    "from 1 to 52": (
        "a, b, c = (random.randint(1, 52) for _ in 'abc')\n" + SHOWN,
        {"program": "partial"},
    ),
    "never ends": (TYPED + SHOWN + "while True: pass", {"program": "partial"}),
    "fixed cards": ("a, b, c = 1, 2, 3\n" + SHOWN, everything("failed")),
    "crashes": (TYPED + "print(verdict(a, b, c))", everything("failed")),
    "syntax": (TYPED + "x = = 1", everything("blocked")),
    "card names typed": (
        "a, b, c = ('A23456789TJQK'.index(input()[:-1]) for _ in 'abc')\n" + SHOWN,
        everything("manual"),
    ),
    "password": ("while input('Word? ') != 'sesame': pass\n" + TYPED + SHOWN, everything("manual")),
    "one unknown name": (
        TYPED + SHOWN.replace("c))", "c).replace('One Pair', 'Paar'))"),
        {"one_pair": "manual"},
    ),
    "no else": (
        TYPED + SHOWN + "if name(a, b, c)[:5] == 'Three': print('One Pair')",
        {"three_of_a_kind": "partial"},
    ),
}


@pytest.mark.parametrize(("main", "expected"), sampled(OTHERS, 2))
def test_what_is_wrong_fails_and_what_is_unclear_waits(main, expected, tmp_path):
    result = three(tmp_path, main)
    assert statuses(result) == expected
    assert all(
        criterion(result, name).findings[0].output for name, s in expected.items() if s == "manual"
    )


def test_a_rubric_can_add_wordings_and_get_past_a_menu(tmp_path):
    main = "while input('Word? ') != 'sesame': pass\n" + OTHERS["one unknown name"][0]
    assert statuses(three(tmp_path, main, menu_input="sesame", wordings={"one_pair": "Paar"})) == {}


@pytest.mark.parametrize(
    ("printed", "status"), [("classify(a, b, b)", "partial"), ("'\\nFlush'", "failed")]
)
def test_a_program_must_print_what_its_classify_finds(printed, status, tmp_path):
    main = TYPED + f"print(a, b, c, {printed})"
    assert statuses(three(tmp_path, main, function="classify")) == {"program": status}


def test_duplicates_may_be_turned_away_before_classify(tmp_path):
    main = "def classify(a, b, c):\n return name(a, b, c).replace('Illegal Input', 'Flush')\n"
    assert statuses(three(tmp_path, main + TYPED + SHOWN)) == {}


def test_a_program_cannot_start_a_process(tmp_path):
    fork = "import os\ntry: os.fork(); exit()\nexcept PermissionError: pass\n"
    assert statuses(three(tmp_path, fork + TYPED + SHOWN)) == {}


RETURNED = {
    "explained": ('"One Pair"', '"One pair: two cards have the same value"', {}),
    "either way": ('"High Card"', '"Not a valid poker hand"', {}),
    "own exception": (
        'card3:\n        return "Illegal Input"',
        'card3:\n        raise type("IllegalInput", (Exception,), {})',
        {},
    ),
    "forgotten return": ('return "Flush"', "return None", {"flush": "failed"}),
    "five-card name": ('"High Card"', '"Two Pair"', {"straight": "failed"}),
    "constant under the guard": ("QUEEN = 11", 'if __name__ == "__main__":\n    QUEEN = 11', {}),
}


@pytest.mark.parametrize(("old", "new", "expected"), RETURNED.values(), ids=RETURNED)
def test_what_classify_returns(old, new, expected, tmp_path):
    folder = copy_of("three_card", tmp_path / "work", ("project2.py", old, new))
    assert statuses(graded(folder, "three_card", THREE)) == expected


CATEGORY = 'print(f"Player {player}: {category_name(hand)}")'
CARDS = 'print(f"  {hand}")'
DEALING = {
    "own shuffle": ("deck.shuffle()", "__import__('random').shuffle(deck.cards)", "passed"),
    "burns a card": (
        "hand = deal_hand(deck)",
        "deck.deal_card(); hand = deal_hand(deck)",
        "passed",
    ),
    "bypasses the deal": ("deck.deal_card()", "deck.cards.pop(0)", "passed"),
    "prompts": (CATEGORY, f"input('Your name? '); input('Enter to see'); {CATEGORY}", "passed"),
    "draws cards": (
        CARDS,
        "print(*('#' * c.rank + '*' * c.suit + '|' for c in hand.cards))",
        "passed",
    ),
    "high card unnamed": ('"High Card"', '""', "passed"),
    "unknown name": ('"Full House"', '"Volles Haus"', "manual"),
    "four cards": (CARDS, "print(*hand.cards[:4])", "partial"),
    "explained": ('"Full House"', '"Full House (three of a kind and a pair)"', "passed"),
    "two names": (
        "player in range(1, PLAYERS + 1)",
        "player in dict.fromkeys([input(), input()])",
        "passed",
    ),
    "another deck shuffled": ("deck.shuffle()", "Deck().shuffle()", "partial"),
    "a deck each": (
        "hand = deal_hand(deck)",
        "deck = Deck(); deck.shuffle(); hand = deal_hand(deck)",
        "partial",
    ),
    "always high card too": (CARDS, f"print('High Card'); {CARDS}", "partial"),
    "the other's cards": (
        f"{CATEGORY}\n        {CARDS}",
        f"{CATEGORY}; deck.held = [hand, *getattr(deck, 'held', [])]\n    print(*deck.held)",
        "partial",
    ),
    "never called": ('__":\n    main()', '__":\n    main', "failed"),
}


@pytest.mark.parametrize(("old", "new", "status"), sampled(DEALING, 2))
def test_the_five_card_program(old, new, status, tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("poker.py", old, new))
    assert graded(folder, "five_card", {"program"}).criteria[0].status == status


def laid_out(tmp_path, code):
    """A program that prints with `code` the names `a` and `b` of the hands `one` and `two`."""
    folder = copy_of("five_card", tmp_path / "work")
    logic = (folder / "poker.py").read_text().partition("def main")[0]
    (folder / "poker.py").write_text(
        f"{logic}deck = Deck(); deck.shuffle(); one, two = deal_hand(deck), deal_hand(deck)\n"
        "a, b = category_name(one), category_name(two)\n"
        "NAMES = [it for it in category_name.__code__.co_consts[1:] if it]\n"
        f"def each(say): print('Player 1:', say(a), one); print('Player 2:', say(b), two)\n{code}\n"
    )
    return graded(folder, "five_card", {"program"}).criteria[0]


BOTH = "print(one); print(two); "
LAYOUTS = {
    "side by side": (BOTH + "print(a, b)", 7),
    "columns and a winner": (
        "print(f'{a:20}{b}')\nfor cards in zip(one.cards, two.cards): print(*cards, sep='\\t')\n"
        "print(min(a, b, key=NAMES.index), 'wins')",
        7,
    ),
    "a remark": (
        "each(lambda n: n + '. In one suit, a straight flush.' * (n == 'Straight'))",
        None,
    ),
    "winner first": ("print('The winner has', min(a, b, key=NAMES.index)); each(str)", 7),
    "no category": (BOTH, 2.1),
    "two lines": ("each(lambda n: n.replace(' ', '\\n'))", 7),
    "every weaker name": ("each(lambda n: '\\n'.join(NAMES[NAMES.index(n) :]))", 4.2),
    "royal second": ("each(lambda n: 'Straight Flush\\n' * ('Royal' in n) + n)", 7),
    "run into the cards": ("print(a, one, sep=''); print(b, two, sep='')", 7),
    "spaced letters": ("each(lambda n: ' '.join(n))", None),
    "its parts": ("each(lambda n: n + ', three of a kind and a pair' * ('Full' in n))", None),
    "what it beats": ("each(lambda n: ' beats '.join(NAMES[NAMES.index(n) :][:2]))", None),
    "better hand first": (BOTH + "print(*sorted([a, b], key=NAMES.index), sep=' beats ')", None),
    "a table of every name": (BOTH + "\nfor n in NAMES: print(n, a == n, b == n)", None),
}


@pytest.mark.parametrize(("code", "score"), sampled(LAYOUTS, 2))
def test_a_layout_is_read_rightly_or_left_to_a_person(code, score, tmp_path):
    assert laid_out(tmp_path, code).score == score


def test_a_demonstration_in_an_imported_file_does_not_confuse_the_program(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    demo = "from card import Card\nh = PokerHand()\nh.add_card(Card()); print('flush'); input()"
    append(folder / "poker_hand.py", demo)
    assert lost(graded(folder, "five_card", {"program"})) == set()
