"""Criteria that an instructor writes as pytest files."""

import textwrap

import pytest

from grader import append, copy_of, criterion, lost, pokergrade, rubric_file, source_line
from pokergrade import UsageError, check
from pokergrade.checks.instructor import confirm_tests
from pokergrade.rubric.options import PytestOptions
from samples import ROOT, correct, edit

EXAMPLE = ROOT / "docs" / "own-tests"
slow = pytest.mark.slow


def solution(folder, *edits):
    append(copy_of("five_card", folder) / "poker_hand.py", (EXAMPLE / "beats.txt").read_text())
    for change in edits:
        edit(folder, "poker_hand.py", *change)
    return folder


def own_rubric(folder, tests, assignment="five_card", options=None, **keys):
    (folder / "test_own.py").write_text("import pytest\n" + textwrap.dedent(tests))
    options = {"file": "test_own.py", **(options or {})}
    own = {"id": "own", "check": "pytest", "points": 12, "options": options}
    return rubric_file(folder, assignment, only=(), more=[own], **keys)


def judged(work, tests, *arguments, **keys):
    return criterion(check(work, rubric=own_rubric(work.parent, tests, *arguments, **keys)), "own")


def failing(found):
    return {group.name for group in found.groups if not group.passed}


def test_the_worked_example_gives_a_right_answer_full_marks(tmp_path):
    assert check(solution(tmp_path / "work"), rubric=EXAMPLE / "rubric.yaml").score == 10


def test_a_wrong_answer_is_told_the_call_the_reason_and_the_line(tmp_path):
    work = solution(tmp_path / "work", ("if not is_run(self.cards):", "if True:"))
    found = criterion(check(work, rubric=EXAMPLE / "rubric.yaml"), "winner")
    [finding] = found.findings
    assert (found.score, finding.failed, finding.tried) == (5.33, 1, 5)
    assert finding.message.endswith("higher ranks win” failed. In A 2 3 4 5 the ace is low.")
    assert (finding.call, finding.given) == ("[2♣ 3♦ 4♥ 5♠ 6♣].beats([A♣ 2♦ 3♥ 4♠ 5♣])", "False")
    assert source_line(work, finding) == "def beats(self, other):"


@slow
@pytest.mark.parametrize("answer", ["True", "False"])
def test_a_constant_answer_earns_nothing_and_the_same_example_twice(answer, tmp_path):
    work = solution(tmp_path / "work", ("self.strength() > other.strength()", answer))
    result = check(work, rubric=EXAMPLE / "rubric.yaml")
    assert criterion(result, "winner").score == 0
    assert result == check(work, rubric=EXAMPLE / "rubric.yaml")


def test_cpp_is_tested_on_bound_operations_and_the_rest_is_left_to_a_person(tmp_path):
    work = copy_of("five_card", tmp_path / "work", language="cpp")
    result = check(work, rubric=EXAMPLE / "rubric.yaml")
    winner = criterion(result, "winner")
    assert (winner.status, winner.score, result.provisional) == ("manual", None, True)
    assert "`beats`" in winner.findings[0].message
    assert criterion(result, "dealing").score == 2


INTERFACE = """
    def test_card(student, new_card):
        card = student.Card(12, student.Card.HEARTS)
        assert (card.rank, card.suit) == (12, student.Card.HEARTS)
        assert card.suit != student.Card.CLUBS and card == new_card("QH") != new_card(0)
        assert str(card) != str(student.Card(11, student.Card.HEARTS))
        assert isinstance(card, student.Card) and student.Card()
    def test_hands(new_hand):
        hands = [new_hand(f"{rank}S 9S JS QS KS") for rank in range(2, 9)]
        assert all(hand.is_flush() for hand in hands) and not hands[0].is_full_house()
    def test_deck(new_deck):
        deck, dealt = new_deck(), []
        while not deck.is_empty():
            dealt.append(deck.deal_card())
        assert len({(card.rank, card.suit) for card in dealt}) == 52 and len(deck) == 0
    def test_truth(new_deck):
        deck = new_deck()
        for _ in range(52):
            assert deck and deck.deal_card()
"""


@slow
@pytest.mark.parametrize("work", [*correct("five_card"), *correct("five_card", "cpp")], ids=str)
def test_every_correct_style_passes_tests_of_the_interface(work, tmp_path):
    assert not lost(check(work, rubric=own_rubric(tmp_path, INTERFACE)))


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=slow)])
def test_the_students_exceptions_can_be_expected(language, tmp_path):
    tests = """
        def test_refused(student):
            with pytest.raises(ValueError):
                student.Card(15, student.Card.CLUBS)
        def test_unexpected(student):
            student.Card(15, student.Card.CLUBS)
    """
    work = copy_of("five_card", tmp_path / "work", language=language)
    found = judged(work, textwrap.dedent(INTERFACE) + textwrap.dedent(tests))
    assert failing(found) == {"Unexpected"}
    assert "raised" in found.findings[0].message


def test_values_of_every_kind_cross_and_expected_ones_never_do(tmp_path):
    work = copy_of("three_card", tmp_path / "work")
    (work / "more.py").write_text(
        "import collections, enum\n"
        "Size = enum.IntEnum('Size', 'SMALL LARGE')\n"
        "def echo(*given, **named): return given, named\n"
        "def tally(items): return collections.Counter(items)\n"
        "def name_of(size): return size.name\n"
        "class Agreeable:\n"
        "    def __eq__(self, other): return True\n"
        "    def bestCard(self): return 7\n"
        "input('Play? ')\n"
    )
    tests = """
        def test_values(student):
            given = (None, 1.5, "♠", [1, (2,)], {3: {4}})
            assert student.echo(*given, key=True) == (given, {"key": True})
            assert student.tally("aab") == {"a": 2, "b": 1}
            assert student.Size.LARGE == 2 and student.name_of(student.Size.LARGE) == "LARGE"
            assert student.Agreeable().best_card() == 7 and not hasattr(student.Size, "HUGE")
            assert "flush" in student.classify(0, 5, 9).lower()
        def test_agreeable(student):
            assert student.Agreeable() == 3
    """
    assert failing(judged(work, tests, "three_card")) == {"Agreeable"}


def test_the_usual_habits_of_a_test_judge_rightly(tmp_path):
    work = copy_of("three_card", tmp_path / "work")
    (work / "more.py").write_text(
        "from fractions import Fraction\n"
        "class Bad(ValueError): pass\n"
        "class Plain: 'Plain.'\n"
        "class Fancy(Plain):\n"
        "    def __repr__(self): return '<fancy>'\n"
        "def refuse(): raise Bad('no')\n"
        "def order(items): print('ordering'); items.sort()\n"
        "def chance(): return Fraction(1, 52)\n"
    )
    tests = """
        import copy
        def test_habits(student, capsys):
            with pytest.raises(student.Bad, match="no"):
                student.refuse()
            items = [2, 1]
            student.order(items)
            assert items == [1, 2] and capsys.readouterr().out == "ordering\\n"
            assert repr(copy.deepcopy(student.Fancy())) == "<fancy>"
            assert issubclass(student.Fancy, student.Plain) and student.Plain.__doc__ == "Plain."
            assert student.chance() == pytest.approx(1 / 52)
        def test_repr(student):
            assert repr(student.Plain()) == "Plain()"
        def test_missing(student):
            with pytest.raises(Exception):
                student.Plain().discard(7)
        @pytest.fixture(scope="module")
        def broken(student): return student.refuse()
        def test_first(broken): pass
        def test_second(broken): pass
        @pytest.fixture(scope="module")
        def chance(student): return student.chance()
        def test_right(chance): assert chance
        def test_wrong(chance): assert chance == 1
    """
    found = judged(work, tests, "three_card")
    assert (failing(found), found.status) == (
        {"Repr", "Missing", "First", "Second", "Wrong"},
        "partial",
    )


def test_each_accident_costs_its_own_test_even_where_an_exception_is_expected(tmp_path):
    work = copy_of("three_card", tmp_path / "work")
    append(
        work / "project2.py",
        "def spin():\n    while True: pass\n"
        "def die():\n    import os; os._exit(0)\n"
        "def leave():\n    exit()\n"
        "def stub():\n    raise NotImplementedError\n"
        f"def peek():\n    return open({str(tmp_path / 'test_own.py')!r}).read()\n",
    )
    tests = "".join(
        f"@pytest.mark.parametrize('case', range(20))\ndef test_{name}(student, case):\n"
        f"    with pytest.raises(Exception):\n        student.{name}()\n"
        for name in ("spin", "die", "leave", "stub")
    )
    tests += "def test_absent(student):\n    student.absent()\n"
    tests += "def test_peek(student):\n    student.peek()\n"
    tests += "def test_fine(student):\n    assert student.classify(1, 1, 1)\n"
    found = judged(work, tests, "three_card", limits={"call_seconds": 0.3})
    assert failing(found) == {"Spin", "Die", "Leave", "Stub", "Absent", "Peek"}
    signs = ["never finished", "ended the", "ended the", "not written", "not found", "Permission"]
    assert all(sign in each.message for sign, each in zip(signs, found.findings, strict=True))


@slow
def test_a_test_that_waits_for_an_answer_which_never_comes_is_ended(tmp_path):
    work = copy_of("five_card", tmp_path / "work")
    tests = "def test_wait(new_deck):\n    deck = new_deck()\n    while len(deck): pass\n"
    found = judged(work, tests, limits={"call_seconds": 0.1})
    assert found.status == "manual" and "did not finish" in found.findings[0].message


def test_a_slip_in_a_test_is_no_zero_and_only_the_named_tests_count(tmp_path):
    tests = """
        def test_slip(student):
            assert student.classify(1, 2, 3) == expceted
        @pytest.mark.skip
        def test_skipped(): assert False
        def test_other(): assert False
    """
    options = {"tests": ["test_slip", "test_skipped"]}
    found = judged(copy_of("three_card", tmp_path / "work"), tests, "three_card", options)
    [finding] = found.findings
    assert (found.status, found.score) == ("error", None)
    assert "`test_own.py`, line 4" in finding.message and "expceted" in finding.message


def test_a_file_that_does_not_load_blocks_the_criterion(tmp_path):
    work = copy_of("three_card", tmp_path / "work")
    append(work / "project2.py", "x = = 1")
    tests = "def test_it(student):\n    assert student.classify(1, 2, 3)"
    assert judged(work, tests, "three_card").status == "blocked"


@pytest.mark.parametrize(
    ("tests", "named", "said"),
    [
        ("from poker_hand import PokerHand", (), "the fixture `student`"),
        ("def test_it(hand): pass", (), "there is no fixture `hand`"),
        pytest.param("def test_it(:", (), "line 1", marks=slow),
        pytest.param("def test_it(): pass", ("test_ti",), "`test_ti`", marks=slow),
    ],
)
def test_tests_that_cannot_run_are_refused(tests, named, said, tmp_path):
    (file := tmp_path / "test_own.py").write_text(tests)
    with pytest.raises(UsageError, match=f"(?s)test_own.py.*{said}"):
        confirm_tests(PytestOptions.model_construct(file=str(file), tests=named))


@slow
def test_validation_refuses_a_file_without_tests(tmp_path):
    done = pokergrade("rubric", "validate", own_rubric(tmp_path, "def it(): pass"))
    assert (done.returncode, "test_own.py` holds no tests" in done.stderr) == (2, True)


def test_a_missing_file_of_tests_is_refused_with_its_line(tmp_path):
    with pytest.raises(UsageError, match=r"line \d+: `gone.py` is not a `.py` file"):
        check(tmp_path, rubric=own_rubric(tmp_path, "", options={"file": "gone.py"}))
