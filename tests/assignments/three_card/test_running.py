"""What a three-card program loses for how it draws, prints and ends."""

import pytest

from grader import THREE, copy_of, criterion, graded, sampled
from pokergrade.runner.program import Program
from pokergrade.runner.replies import Overran

TYPED = "a, b, c = map(int, input('Cards: ').split())\n"
SHOWN = "print(a, b, c); print(name(a, b, c))\n"
NAMED = "print(*map(card_name, (a, b, c))); print(name(a, b, c))\n"
CLOCK = "random.seed(int(time.time()))"


def run(tmp_path, main, only=(*THREE, "program")):
    """The reference's logic under another name, with `main` as the program."""
    folder = copy_of("three_card", tmp_path / "work")
    logic = (folder / "project2.py").read_text().partition("def draw_cards")[0]
    (folder / "project2.py").write_text("import time\n" + logic.replace("classify", "name") + main)
    return graded(folder, "three_card", only, limits={"call_seconds": 0.3})


def losses(result):
    """None stands for a criterion that is left to a person."""
    short = (each for each in result.criteria if each.score != each.max_score)
    return {each.id: None if each.score is None else each.max_score - each.score for each in short}


def drawing(card, shown=SHOWN):
    return f"a, b, c = ({card} for _ in 'abc')\n" + shown


DRAWN = drawing("random.randrange(52)")
RANGE, SAME, EACH = "draws_wrong_range", "same_every_launch", "seeded_for_each_card"
DRAWS = {
    "to 50": (drawing("random.randrange(51)"), RANGE),
    "to 52": (drawing("random.randint(0, 52)", NAMED), RANGE),
    "from 1": (drawing("random.randint(1, 52)"), RANGE),
    "from 1, less 1": (drawing("random.randint(1, 52) - 1"), None),
    "52 is the first": (drawing("random.randint(1, 52) % 52", NAMED), None),
    "aces last": (drawing("random.randint(1, 13) % 13 + 13 * random.randrange(4)"), None),
    "ranks first": (
        "r = [random.randrange(13) for _ in 'abc']\n"
        "a, b, c = (n + 13 * random.randrange(4) for n in r)\n" + SHOWN,
        None,
    ),
    "constant seed, and the date": ("print(time.ctime()); random.seed(3)\n" + DRAWN, SAME),
    "seeded once, and the date": (f"print(time.ctime()); {CLOCK}\n" + DRAWN, None),
    "asks for a seed": ("random.seed(input('Lucky word? '))\n" + DRAWN, None),
    "seeded for each": (drawing(f"{CLOCK} or random.randrange(52)"), EACH),
    "constant for each": (drawing("random.seed(1) or random.randrange(52)"), EACH),
    "sleeps between": (drawing(f"time.sleep(1) or {CLOCK} or random.randrange(52)"), None),
}


@pytest.mark.parametrize(("main", "diagnosis"), sampled(DRAWS, 2))
def test_a_faulty_draw_costs_the_program_alone(main, diagnosis, tmp_path):
    result = run(tmp_path, main, ("royal_straight_flush", "flush", "program"))
    cost = {None: {}, EACH: {"program": 3}}.get(diagnosis, {"program": 0.75})
    assert losses(result) == cost
    assert [each.id for each in result.diagnoses] == [diagnosis] * bool(diagnosis)


def test_a_deck_that_is_numbered_another_way_goes_to_a_person(tmp_path):
    main = drawing("(n := random.randrange(52)) // 13 * 13 + (n + 1) % 13", NAMED)
    main = main.replace("a, b, c = (", "a, b, c = list(", 1)
    assert losses(run(tmp_path, main, ["royal_straight_flush"])) == {"royal_straight_flush": None}


HALVES = {"illegal_input": 1.5, "three_of_a_kind": 1, "royal_straight_flush": 1}
ELSES = {
    "none": (
        "for lesser in {'Illegal Input': ['One Pair'], 'Three of a Kind': ['One Pair'],"
        " 'Royal Straight Flush': ['Flush']}.get(name(a, b, c), []): print(lesser)",
        HALVES,
    ),
    "on the last test only": (
        "if name(a, b, c) not in ('Straight', 'High Card'): print('High Card')",
        {"three_of_a_kind": 1, "one_pair": 1.5, "royal_straight_flush": 1}
        | {"straight_flush": 1.5, "flush": 1},
    ),
}


@pytest.mark.parametrize(("more", "cost"), ELSES.values(), ids=ELSES)
def test_a_missing_else_costs_half_of_each_result_that_it_spoils(more, cost, tmp_path):
    result = run(tmp_path, TYPED + SHOWN + more)
    assert losses(result) == cost
    assert ([each.id for each in result.diagnoses], result.attention) == (["several_results"], ())


NAMES = "['Illegal', 'Trips', 'Pair', 'Royal', 'Straight flush', 'Flush', 'Straight', 'Nothing']"


@pytest.mark.parametrize(
    "answer",
    [f"random.choice({NAMES})", f"random.choice({NAMES}[5:])", f"'\\n'.join({NAMES})", "'Flush'"],
    ids=["guess", "narrow guess", "everything", "constant"],
)
def test_answers_that_ignore_the_hand_earn_nothing(answer, tmp_path):
    assert run(tmp_path, f"def classify(a, b, c): return {answer}", THREE).score == 0


def test_a_hang_costs_its_result_and_is_waited_for_once(tmp_path, monkeypatch):
    runs, real = [], Program.run

    def counted(*given, **keys):
        runs.extend(found := real(*given, **keys))
        return found

    monkeypatch.setattr(Program, "run", counted)
    result = run(tmp_path, TYPED + "while name(a, b, c) == 'Straight': pass\n" + SHOWN)
    assert losses(result) == {"straight": 3}
    assert sum(isinstance(each.failure, Overran) for each in runs) == 1


def test_results_that_were_never_written_need_no_person(tmp_path):
    (work := tmp_path / "work").mkdir()
    code = "# To do: flush, straight\n" + TYPED + "print(a, b, c, 'Illegal' * (len({a, b, c}) < 3))"
    (work / "project2.py").write_text(code)
    result = graded(work, "three_card", {*THREE, "program"})
    assert (criterion(result, "illegal_input").score, result.attention) == (3, ())
    assert criterion(result, "program").score == 0
