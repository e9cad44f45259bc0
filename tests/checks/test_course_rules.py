"""Work is judged and diagnosed by its course's rules, whatever criteria the rubric keeps."""

import pytest

from grader import FIVE, THREE, copy_of, criterion, graded, lost, sampled

ROYALS = {"royal_flush", "royal_straight_flush"}
RUNS = {"straight", "straight_flush"}
RUN, TO_ACE = "run = middle == low + 1", "straight = run or queen_to_ace"
ROYAL, STRAIGHT_FLUSH = "if flush and queen_to_ace:", "if flush and straight:"
FIVE_RUNS = "return is_run(self.cards) or is_ten_to_ace(self.cards)"
BOTH_HALVES = "return self.is_flush() and self.is_straight()"
NO_LOW_ACE = "min(card.rank for card in self.cards) > 1 and is_run"


def three(old, new):
    return "project2.py", old, new


def five(old, new):
    return "poker_hand.py", old, new


HIGH_ONLY = three(RUN, "run = low != ACE and middle == low + 1")
NO_ROYAL, NO_STRAIGHT_FLUSH = three(ROYAL, "if False:"), three(STRAIGHT_FLUSH, "if False:")
NO_HIGH = three(TO_ACE, "straight = run")
BY_PROGRAM = [three("def classify(", "def judge("), three("{classify(", "{judge(")]

# The ace, the criteria dropped, the edits, the criteria that lose points, and the diagnoses.
THREE_CARD = {
    "high only": ("high", (), [HIGH_ONLY], set(), []),
    "a low ace in a high course": ("high", (), [], RUNS, ["ace_taken_low"]),
    "the wrong end": (
        "high",
        ROYALS,
        [NO_HIGH, NO_ROYAL],
        RUNS,
        ["ace_not_high", "ace_taken_low"],
    ),
    "low only": ("low", ROYALS, [NO_HIGH, NO_ROYAL], set(), []),
    "a high ace in a low course": ("low", ROYALS, [], RUNS, ["ace_taken_high"]),
    "only a royal in a low course": ("low", ROYALS, [NO_HIGH], RUNS - {"straight"}, None),
    "royal though unasked": ("both", ROYALS, [], set(), []),
    "royal though unasked, printed": ("both", ROYALS, BY_PROGRAM, set(), []),
    "no royal": ("both", ROYALS, [NO_ROYAL], set(), []),
    "the best hand taken for a flush": (
        "both",
        ROYALS,
        [NO_ROYAL, three(STRAIGHT_FLUSH, "if flush and run:")],
        {"straight_flush"},
        ["royal_left_out"],
    ),
    "every straight flush royal": (
        "both",
        ROYALS,
        [three(ROYAL, STRAIGHT_FLUSH + " ")],
        {"straight_flush"},
        ["royal_any_straight_flush"],
    ),
    "no straight flush": (
        "both",
        {*ROYALS, "straight_flush"},
        [NO_ROYAL, NO_STRAIGHT_FLUSH],
        set(),
        [],
    ),
    "a straight flush taken for nothing": (
        "both",
        {*ROYALS, "straight_flush"},
        [three('return "Straight Flush"', 'return "High Card"')],
        {"flush"},
        None,
    ),
    "a flush given an unasked name": (
        "both",
        {*ROYALS, "straight_flush"},
        [three(STRAIGHT_FLUSH, "if flush and high - low < 4:")],
        {"flush"},
        None,
    ),
    "three of a kind as a pair": (
        "both",
        {"three_of_a_kind"},
        [three("if low == middle == high:", "if False:")],
        set(),
        [],
    ),
    "a pair taken for a straight": (
        "both",
        {"one_pair"},
        [three('return "One Pair"', 'return "Straight" if high - low == 2 else "High Card"')],
        {"straight"},
        None,
    ),
    "a crash on an unasked result": (
        "both",
        {"one_pair", "program"},
        [three('return "One Pair"', "return 1 / 0")],
        {"straight"},
        None,
    ),
    "a crash on duplicates that are not asked about": (
        "both",
        {"illegal_input"},
        [
            three(
                'card2 == card3:\n        return "Illegal Input"', "card2 == card3:\n        1 / 0"
            )
        ],
        set(),
        [],
    ),
}
FIVE_CARD = {
    "a low ace in a high course": ("high", (), [], RUNS, ["ace_taken_low"]),
    "high only": (
        "high",
        (),
        [five(FIVE_RUNS, FIVE_RUNS.replace("is_run", NO_LOW_ACE))],
        set(),
        [],
    ),
    "a high ace in a low course": ("low", ROYALS, [], RUNS, ["ace_taken_high"]),
    "the best hand denied": (
        "both",
        ROYALS,
        [five(BOTH_HALVES, "return self.is_flush() and is_run(self.cards)")],
        {"straight_flush"},
        ["royal_left_out"],
    ),
    "low only": ("low", ROYALS, [five(FIVE_RUNS, "return is_run(self.cards)")], set(), []),
    "royal though unasked": ("both", ROYALS, [], set(), []),
}
ONE_SUIT = "return all(card.suit == self.cards[0].suit for card in self.cards)"
ONLY_A_FLUSH = five(ONE_SUIT, ONE_SUIT + " and not is_run(self.cards)")
ONLY_A_STRAIGHT = five(
    FIVE_RUNS, f"return len({{card.suit for card in self.cards}}) > 1 and ({FIVE_RUNS[7:]})"
)
NO_RUN_IN_SUIT = ("both", {*ROYALS, "straight_flush"})
FIVE_CARD |= {
    "a dropped category is lost": (*NO_RUN_IN_SUIT, [ONLY_A_FLUSH, ONLY_A_STRAIGHT], {"flush"}, []),
    "a dropped category is half found": (*NO_RUN_IN_SUIT, [ONLY_A_FLUSH], set(), []),
    "a dropped category is found by its own name": (
        *NO_RUN_IN_SUIT,
        [ONLY_A_FLUSH, ONLY_A_STRAIGHT, five(BOTH_HALVES, "return is_run(self.cards)")],
        set(),
        [],
    ),
}
COLUMNS = ("ace", "dropped", "edits", "loses", "diagnoses")


def confirm(result, loses, diagnoses):
    assert lost(result) == loses
    assert not result.provisional
    assert diagnoses in (None, sorted(each.id for each in result.diagnoses))


@pytest.mark.parametrize(COLUMNS, sampled(THREE_CARD, 2))
def test_three_cards(tmp_path, ace, dropped, edits, loses, diagnoses):
    work = copy_of("three_card", tmp_path / "work", *edits)
    only = {*THREE, "program"} - set(dropped)
    confirm(graded(work, "three_card", only, rules={"ace": ace}), loses, diagnoses)


@pytest.mark.parametrize(COLUMNS, sampled(FIVE_CARD, 3))
def test_five_cards(tmp_path, ace, dropped, edits, loses, diagnoses):
    work = copy_of("five_card", tmp_path / "work", *edits)
    confirm(graded(work, "five_card", FIVE - set(dropped), rules={"ace": ace}), loses, diagnoses)


@pytest.mark.parametrize(
    ("assignment", "ace", "loses", "diagnoses"),
    sampled(
        [
            ("three_card", "high", RUNS, ["ace_taken_low"]),
            ("three_card", "both", set(), []),
            ("three_card", "low", RUNS, ["ace_taken_high"]),
            ("five_card", "high", RUNS, ["ace_taken_low"]),
            ("five_card", "both", set(), []),
            ("five_card", "low", RUNS, ["ace_taken_high"]),
        ],
        6,
    ),
)
def test_cpp_without_a_royal(tmp_path, assignment, ace, loses, diagnoses):
    work = copy_of(assignment, tmp_path / "work", language="cpp")
    result = graded(work, assignment, (FIVE | THREE) - ROYALS, rules={"ace": ace})
    confirm(result, loses, diagnoses)


def test_a_hidden_result_is_still_part_of_the_course(tmp_path):
    work = copy_of("three_card", tmp_path / "work", three('"Straight Flush"', '"High Card"'))
    hidden = [{"id": name, "points": 1, "hidden": True} for name in ("straight_flush", "one_pair")]
    assert lost(graded(work, "three_card", {"flush"}, more=hidden, rules={})) == set()


def test_a_wrong_claim_of_an_unasked_result_is_told_at_no_cost(tmp_path):
    work = copy_of("three_card", tmp_path / "work", three(TO_ACE, TO_ACE + " or high == KING"))
    result = graded(work, "three_card", {"three_of_a_kind", "one_pair"}, rules={})
    assert lost(result) == set()
    [note] = criterion(result, "one_pair").notes
    assert "does not ask for a straight" in note.message


def test_a_program_that_names_one_result_and_hides_its_cards_is_understood(tmp_path):
    (work := tmp_path / "work").mkdir()
    (work / "project2.py").write_text(
        "suits = {int(input()) // 13 for _ in range(3)}\n"
        "print('Flush' if len(suits) == 1 else 'Nothing')\n"
    )
    assert lost(graded(work, "three_card", {"flush"}, rules={})) == set()
