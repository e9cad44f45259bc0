"""Accepting the marks that a small edit earns. What was found is written by hand."""

import pytest

from course.classroom import Classroom
from pokergrade.course import job
from pokergrade.course.gradebook import open_gradebook
from pokergrade.lms.feedback import _report
from pokergrade.result import Assessment, Diagnosis, Doubt, EditedRun, Finding, Verdict
from report.examples import SLIP

EDIT = "the_line_put_right"
DIFF = f"--- project2.py\n+++ project2.py\n@@ -7 +7 @@\n-wrong\n+{EDIT}\n"
BOTH = ("flush", "straight")
EXAMPLE = Finding(message="Wrong.", frames=(SLIP.at,), diagnosis="off_by_one")
UNGRADED = Doubt(reason="A file was not graded.", advice="")
CAUSE = Diagnosis(
    id="off_by_one", message="A bound is off.", criteria=BOTH, example=EXAMPLE, confirmed=True
)


def found(flush, straight, why, **more):
    """Each criterion keeps so many quarters of its points, or with None waits for a person."""
    verdicts = {
        name: Verdict(standing="manual")
        if kept is None
        else Verdict(share=(kept, 4), findings=(Finding(message=why),) * (kept < 4))
        for name, kept in zip(BOTH, (flush, straight), strict=True)
    }
    return Assessment(student="", verdicts=verdicts, **more)


def slipped(straight=2, **more):
    mended = found(4, straight, "No low ace.", **more)
    run = EditedRun(edits=(), diff=DIFF, found=mended, slips=(SLIP,))
    return found(0, 0, "It does not load.", mended=run)


def mistaken(**more):
    run = EditedRun(edits=(), diff=DIFF, found=found(4, 2, f"See `{EDIT}`."))
    causes = {CAUSE.id: Doubt(reason="It cost much.", advice="", criteria=BOTH)}
    return found(0, 0, "Wrong.", cured=run, causes=causes, diagnoses=(CAUSE,), **more)


@pytest.fixture
def graded(tmp_path, monkeypatch):
    """A class in which this is found about `ben`, under a rubric with no penalty."""

    def grade(assessment, **keys):
        def assess(submission, *_):
            return assessment if submission.student == "ben" else found(4, 4, "")

        monkeypatch.setattr(job, "assess", assess)
        room = Classroom(tmp_path, penalties=[], **keys)
        room.grade("--jobs", "1")
        return room

    return grade


def waiting(room):
    with open_gradebook(room.out) as book:
        return " ".join(why for each in book.summaries() for why in each.attention)


@pytest.mark.parametrize(
    ("assessment", "why", "evidence"),
    [
        (slipped(), "does not run as it was handed in, so", "No low ace."),
        (mistaken(), "One mistake, at <code>deck.py</code>, line 2,", "A bound is off."),
    ],
)
def test_an_offer_is_shown_accepted_kept_and_undone(graded, assessment, why, evidence):
    room = graded(assessment)
    before, shown = room.published(), room.adjust("ben").stdout
    assert "earns 3.5 / 5" in shown and f"+{EDIT}" in shown and waiting(room)

    done = room.adjust("ben", "--accept", "--less", "0.5", "--comment", "Take care.")
    assert "ben: 3 / 5" in done.stdout and "edit accepted, less 0.5" in done.stdout
    assert room.grade() == 0
    assert (room.scores()["ben"], waiting(room)) == ("3", "")
    report = room.report("ben")
    for said in ("Penalty of 0.5 points, set by your instructor", why, evidence, "Take care."):
        assert said in report
    assert "It does not load." not in report

    assert "acceptance undone" in room.adjust("ben", "--no-accept").stdout
    assert room.published() == before


@pytest.mark.parametrize("feedback", ["full", "scores"])
def test_no_file_for_a_student_holds_the_edit_of_a_cause(graded, feedback):
    room = graded(mistaken(), feedback=feedback)
    for arguments in ([], ["--accept"]):
        assert room.adjust("ben", *arguments).returncode == 0
        assert room.result("ben")["offer"] is None
        assert not [name for name, text in room.published().items() if EDIT.encode() in text]
        with open_gradebook(room.out) as book:
            record = book.records()[1]
            sent = [_report(book, record, ending) for ending in (".html", ".txt", ".ipynb")]
        assert all(b"Straight" in each and EDIT.encode() not in each for each in sent)
    assert ("line 2" in room.report("ben")) == (feedback == "full")


def test_a_mark_given_by_hand_stands(graded):
    room = graded(mistaken())
    room.adjust("ben", "straight", "3")
    assert "earns 5 / 5" in room.adjust("ben", "--accept").stdout
    assert "with nothing taken off" in room.report("ben")
    room.adjust("ben", "--no-accept")
    assert room.scores()["ben"] == "3"


@pytest.mark.parametrize(
    ("assessment", "left"),
    [
        (slipped(None), "To be marked: "),
        (slipped(doubts=(UNGRADED,)), UNGRADED.reason),
        (mistaken(doubts=(UNGRADED,)), UNGRADED.reason),
    ],
)
def test_what_the_edit_does_not_settle_stays_in_the_queue(graded, assessment, left):
    room = graded(assessment)
    room.adjust("ben", "--accept")
    assert waiting(room).startswith(left)


def test_an_acceptance_is_flagged_like_any_mark(graded):
    room = graded(slipped())
    room.adjust("ben", "--accept", "--less", "1")
    room.ask(flush=4, penalties=[])
    room.grade()
    assert room.scores()["ben"] == "2.5" and "`flush` was worth 2" in waiting(room)
    room.adjust("ben", "--accept", "--less", "1")
    assert (room.scores()["ben"], waiting(room)) == ("4.5", "")
    room.hand_in("ben")
    room.grade()
    assert room.scores()["ben"] == "4.5" and "before the submission changed" in waiting(room)


def test_a_slip_is_charged_once_if_the_rubric_gains_the_penalty(graded):
    room = graded(slipped())
    room.adjust("ben", "--accept", "--less", "1")
    room.ask(penalties=[{"id": "slip", "points": 0.5}])
    room.grade()
    assert (room.scores()["ben"], waiting(room)) == ("2.5", "")
    room.adjust("ben", "--no-accept")
    assert (room.scores()["ben"], waiting(room)) == ("3", "")


def test_a_mistake_changes_nothing(graded):
    room = graded(slipped())
    before = room.published()
    for arguments, said in (
        (["ada", "--accept"], "There is no edit to accept"),
        (["ben", "--no-accept"], "No edit has been accepted"),
        (["ben", "--less", "1"], "needs `--accept`"),
        (["ben", "flush", "1", "--accept"], "Leave out `flush`"),
        (["ben", "--accept", "--less", "3.51"], "from 0 to the 3.5 that the edit gains"),
        (["ben", "--accept", "--less", "-1"], "cannot be taken off"),
        (["ben", "--accept", "--less", "nan"], "cannot be taken off"),
    ):
        done = room.adjust(*arguments)
        assert done.returncode == 2 and said in " ".join(done.stderr.split())
    assert room.published() == before
