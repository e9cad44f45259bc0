"""Points that may be the grader's doing are put before a person, and the rest are not."""

import pytest

from course.classroom import Classroom, in_process
from grader import FIVE, THREE, append, copy_of, criterion, graded, rubric_file
from pokergrade import UsageError, check
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.doubts import with_doubts
from pokergrade.intake import Layout
from pokergrade.result import Assessment, Diagnosis, Finding, Group, Kind, Verdict
from pokergrade.result.scoring import score

RUBRIC = load_rubric("five-card")
PASSED = Verdict(groups=(Group(name="all"),))


def failing(kind=Kind.WRONG, standing="forfeit", diagnosis=None):
    finding = Finding(message="It went so.", kind=kind, diagnosis=diagnosis)
    return Verdict(standing=standing, findings=(finding,))


def reasons(verdicts, passed_over=(), **fields):
    everything = {each.id: verdicts.get(each.id, PASSED) for each in RUBRIC.criteria}
    layout = Layout("python", (), {}, [], frozenset(), passed_over=passed_over)
    found = with_doubts(Assessment(student="ab12", verdicts=everything, **fields), layout, RUBRIC)
    return score(found.worded(), RUBRIC).attention


def note(kind):
    return {"notes": (Finding(message="A line was skipped.", kind=kind),)}


@pytest.mark.parametrize(
    ("verdicts", "more", "reason"),
    [
        ({"deck": failing(Kind.UNBUILT, "blocked")}, {}, "Deck could not be judged. It went so."),
        ({"program": failing(Kind.ENVIRONMENT)}, {}, "may work on the student's own computer"),
        ({"deck": failing(Kind.ENVIRONMENT, "blocked")}, {}, "may work on the student's own"),
        ({"flush": failing()}, note(Kind.ENVIRONMENT), "own computer. A line was skipped."),
        ({"flush": failing(Kind.NOT_DONE)}, note(Kind.UNCLEAR), "may have been missed"),
        ({"flush": failing()}, {"passed_over": ("new.rar",)}, "but not graded: `new.rar`"),
        (dict.fromkeys(FIVE, failing(Kind.OVERRAN)), {}, "more than a third of the points"),
    ],
)
def test_each_doubt_gives_one_reason(verdicts, more, reason):
    [given] = reasons(verdicts, **more)
    assert reason in given


@pytest.mark.parametrize(
    ("verdicts", "more"),
    [
        pytest.param({}, {"passed_over": ("old.zip",), **note(Kind.ENVIRONMENT)}, id="no loss"),
        pytest.param({"flush": failing(Kind.OVERRAN)}, {}, id="a hang in one method"),
        pytest.param({"deck": failing(Kind.NOT_DONE, "blocked")}, {}, id="blocked, not done"),
        pytest.param(dict.fromkeys(FIVE, failing(Kind.NOT_DONE)), {}, id="half not done"),
    ],
)
def test_what_is_sure_stays_out_of_the_queue(verdicts, more):
    assert reasons(verdicts, **more) == ()


@pytest.mark.parametrize(("causes", "queued"), [(1, True), (2, False)])
def test_a_third_is_counted_for_each_cause_apart(causes, queued):
    parts = {f"idea{n}": sorted(FIVE)[n::causes] for n in range(causes)}
    verdicts = {name: failing(diagnosis=idea) for idea, names in parts.items() for name in names}
    diagnoses = [Diagnosis(id=idea, message="So.", criteria=names) for idea, names in parts.items()]
    assert bool(reasons(verdicts, diagnoses=diagnoses)) is queued


def test_a_student_is_told_the_doubt_and_what_to_do(tmp_path):
    folder = copy_of("five_card", tmp_path / "work", ("deck.py", "class Deck:", "class = Deck:"))
    done = in_process("check", folder, "--rubric", rubric_file(tmp_path, "five_card", {"deck"}))
    told = " ".join(done.stdout.split())
    assert "In doubt: Deck could not be judged" in told and "Mend what stops it" in told


def test_a_hidden_criterion_raises_no_doubt_in_a_students_copy():
    [deck] = [each for each in RUBRIC.criteria if each.id == "deck"]
    rubric = RUBRIC.model_copy(update={"criteria": (deck.model_copy(update={"hidden": True}),)})
    found = Assessment(student="ab12", verdicts={"deck": failing(Kind.UNBUILT, "blocked")})
    result = score(with_doubts(found, Layout("python", (), {}, [], frozenset()), rubric), rubric)
    assert result.attention and result.for_student().doubts == ()


def test_a_persons_mark_settles_the_doubt(tmp_path):
    room = Classroom(tmp_path)
    room.grade()
    assert "more than a third" in room.adjust("ben").stdout
    assert room.result("ben")["doubts"] == room.result("ben")["attention"] == []
    assert "more than a third" not in room.adjust("ben", "flush", 1).stdout


def test_a_rubric_that_hides_everything_checks_nothing(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", (), [{"id": "flush", "points": 2, "hidden": True}])
    with pytest.raises(UsageError, match="hides every criterion"):
        check(copy_of("three_card", tmp_path / "work"), rubric=rubric)


ONE_ORDER = """
right = classify
def classify(a, b, c):
    said = right(a, b, c)
    return "High Card" if said == "Straight" and b % 13 < a % 13 < c % 13 else said
"""


def test_the_part_does_not_move_with_the_hands_that_are_asked(tmp_path):
    append((folder := copy_of("three_card", tmp_path / "work")) / "project2.py", ONE_ORDER)
    rubric = rubric_file(tmp_path, "three_card", THREE)
    runs = [{"seed": 0}, {"seed": 7}, {"exhaustive": True}]
    [marks] = {criterion(check(folder, rubric=rubric, **each), "straight").score for each in runs}
    assert 2.25 <= marks <= 2.7


def test_a_question_that_accepts_a_whole_lower_category_loses_over_half(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    append(folder / "poker_hand.py", "PokerHand.is_two_pair = lambda h: count_groups(h.cards, 2)")
    assert graded(folder, "five_card", {"two_pair"}).score == 2


def test_guessing_earns_nothing(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    guess = "import random\nPokerHand.is_flush = lambda self: random.random() < 0.5"
    append(folder / "poker_hand.py", guess)
    assert graded(folder, "five_card", {"flush"}).score == 0
