"""Releasing to nbgrader and exporting to it, against nbgrader's own commands and gradebook."""

import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from unittest import mock

import pytest

from course.classroom import in_process
from grader import copy_of, graded, rubric_file
from pokergrade import UsageError
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.course.gradebook import open_gradebook
from pokergrade.platforms.nbgrader.course import open_course
from pokergrade.platforms.nbgrader.export import export
from pokergrade.platforms.nbgrader.release import release
from pokergrade.result import CriterionResult, Finding, Penalty, Result
from pokergrade.rubric.late import LatePolicy
from report.examples import SLIP
from samples import reference

BY_HAND = {"id": "design", "check": "manual", "points": 4}


def nbgrader(home, cwd, *arguments):
    """Run a real command, with the exchange and every setting below `home`."""
    env = {
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath]),
        "HOME": str(home),
        "USER": "instructor",
    }
    settings = [f"--Exchange.root={home / 'exchange'}", f"--Exchange.cache={cwd / '.cache'}"]
    shared = [] if arguments[0] in ("generate_assignment", "export") else settings
    command = [sys.executable, "-m", "nbgrader", *arguments, *shared]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


def folder_of(home, name):
    (home / name).mkdir()
    (home / name / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'cs1'\n")
    return home / name


def solve(path, assignment):
    notebook = json.loads(path.read_text(encoding="utf-8"))
    for cell in notebook["cells"]:
        label = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        if label.endswith("_py"):
            assert "# YOUR CODE HERE" in "".join(cell["source"])
            cell["source"] = (reference(assignment) / f"{label[1:-3]}.py").read_text()
    path.write_text(json.dumps(notebook))


def succeed(*arguments):
    with mock.patch.dict(os.environ, PATH=os.defpath):
        done = in_process(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_whole_cycle(tmp_path):
    """Most of its time goes on starting nbgrader's own commands."""
    assignment, most = "five_card", 100
    course, ada = folder_of(tmp_path, "course"), folder_of(tmp_path, "ada")
    rubric, out = assignment.replace("_", "-"), tmp_path / "out"
    (tmp_path / "exchange").mkdir()
    succeed("release", "--rubric", rubric, "--to", "nbgrader", "--out", course / "source" / "ps1")
    nbgrader(tmp_path, course, "generate_assignment", "ps1")
    nbgrader(tmp_path, course, "release_assignment", "ps1")
    nbgrader(tmp_path, ada, "fetch_assignment", "ps1")
    [notebook] = (ada / "ps1").glob("*.ipynb")
    solve(notebook, assignment)
    nbgrader(tmp_path, ada, "submit", "ps1", "--student=ada")
    nbgrader(tmp_path, course, "collect", "ps1")
    # Two more, as `zip_collect` would leave them: one untouched, and one with a misnamed file.
    shutil.copytree(course / "release" / "ps1", course / "submitted" / "ben" / "ps1")
    files = copy_of(assignment, course / "submitted" / "cy" / "ps1")
    (files / f"{notebook.stem}.py").rename(files / f"{notebook.stem.title()}.py")

    succeed("grade", course, "--rubric", rubric, "--out", out, "--jobs", 1)
    said = succeed("export", out, "--to", "nbgrader", "--course", course)
    nbgrader(tmp_path, course, "export")
    rows = list(csv.DictReader((course / "grades.csv").read_text().splitlines()))
    with open_gradebook(out) as book:
        ours = {each.student: each for each in book.summaries()}
    assert {r["student_id"]: float(r["score"]) for r in rows} == {s: ours[s].score for s in ours}
    assert (ours["ada"].score, ours["ben"].score) == (most, 0)
    assert most - 2 <= ours["cy"].score < most
    assert {float(row["max_score"]) for row in rows} == {most}
    assert rows[0]["timestamp"] == str(ours["ada"].submitted.replace(tzinfo=None))
    assert "cannot deliver a report to `ben`, `cy`" in said

    nbgrader(tmp_path, course, "release_feedback", "ps1")
    nbgrader(tmp_path, ada, "fetch_feedback", "ps1", "--student=ada")
    [fetched] = (ada / "ps1" / "feedback").glob(f"*/{notebook.stem}.html")
    assert fetched.read_bytes() == (out / "students" / "ada" / "report.html").read_bytes()


def test_a_hidden_criterion_is_released_as_its_title_and_points_only(tmp_path):
    hidden = {"id": "more", "check": "flush", "points": 1.5, "hidden": True, "hint": "MARKER"}
    hidden["options"] = {"hands": [{"name": "MARKER", "cards": "2H 9H JH"}]}
    rubric = rubric_file(tmp_path, "three_card", {"flush"}, [hidden, BY_HAND])
    release(str(rubric), None, tmp_path)
    text = (tmp_path / "project2.ipynb").read_text(encoding="utf-8")
    marks = [cell["metadata"].get("nbgrader", {}) for cell in json.loads(text)["cells"]]
    assert sum(each.get("points", 0) for each in marks) == 7.5
    assert (
        "MARKER" not in text
        and "9H" not in text
        and "README" not in text
        and "Hand in `" not in text
    )
    with pytest.raises(UsageError, match="may hold your own edits"):
        release("three-card", None, tmp_path)


def test_an_untouched_notebook_of_the_instructor_s_own_earns_nothing(tmp_path):
    from nbformat import v4, writes
    from nbgrader.utils import compute_checksum

    cell = v4.new_code_cell('def classify(a, b, c):\n    """Name it."""\n    return "Flush"')
    cell.metadata.nbgrader = {"grade": True, "solution": True, "grade_id": "q", "points": 2}
    cell.metadata.nbgrader["locked"] = False
    cell.metadata.nbgrader["checksum"] = compute_checksum(cell)
    scores = []
    for more in ("", "\nprint(1)"):
        cell.source += more
        (tmp_path / "hw.ipynb").write_text(writes(v4.new_notebook(cells=[cell])))
        scores.append(graded(tmp_path / "hw.ipynb", "three_card", {"layout"}).score)
    assert scores == [0, 1]


def result(flush=1.0, status="partial", penalty=0, **more):
    shared = {"title": "T", "group": "g"}
    found = (Finding(message="Spades are missed."),)
    criteria = (
        CriterionResult(
            id="flush", status=status, score=flush, max_score=2, findings=found, **shared
        ),
        CriterionResult(id="design", status="manual", score=None, max_score=4, **shared),
    )
    penalties = (Penalty(id="file_name", points=penalty),) if penalty else ()
    whole = {"student": "ada", "language": "python", "score": 0, "max_score": 6}
    return Result(criteria=criteria, penalties=penalties, provisional=True, **whole, **more)


@pytest.fixture(scope="module")
def empty_gradebook(tmp_path_factory):
    """Made once, as that starts alembic, which need not be on the PATH."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "submitted").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.defpath)
        with open_course(folder).gradebook():
            return folder / "gradebook.db"


@pytest.fixture
def course(tmp_path, empty_gradebook):
    shutil.copy(empty_gradebook, tmp_path)
    (tmp_path / "submitted" / "ada" / "ps1").mkdir(parents=True)
    return tmp_path


def send(course, *results, assignment=None):
    return export(results, lambda student: "Graded by pokergrade", course, assignment)


def test_a_report_is_put_where_nbgrader_releases_it_from(course):
    work, feedback = course / "submitted/ada/ps1", course / "feedback/ada/ps1"
    for folder in (course / "release/ps1", feedback):
        folder.mkdir(parents=True)
    for folder in (course / "release/ps1", work):
        (folder / "hw.ipynb").write_bytes(b"caf\xe9")
    (work / "submission_secret.txt").write_text("secret")
    (feedback / "hw.html").write_text("nbgrader's own")
    assert "release_feedback ps1" in send(course, result())
    assert {path.name: path.read_text() for path in feedback.iterdir()} == {
        "hw.html": "Graded by pokergrade",
        "hw.html.bak": "nbgrader's own",
        "submission_secret.txt": "secret",
        "timestamp.txt": "",
    }
    assert (course / "autograded/ada/ps1/hw.ipynb").read_bytes() == b"caf\xe9"


def test_a_second_export_keeps_what_a_person_entered(course):
    assert "Waiting for a manual grade in the formgrader: 1" in send(course, result())
    where = ("ps1", "ps1", "ada")
    with open_course(course).gradebook() as book:
        design = book.find_grade("design", *where)
        assert design.needs_manual_grade and not book.find_grade("flush", *where).needs_manual_grade
        assert book.find_comment("flush", *where).comment == "Spades are missed."
        design.manual_score, book.find_grade("flush", *where).extra_credit = 3, 0.5
        book.find_comment("flush", *where).manual_comment = "See me."
        book.db.commit()
    assert "Waiting" not in send(course, result(2, penalty=1))
    send(course, result(None, "error", penalty=1))
    with open_course(course).gradebook() as book:
        assert book.find_submission("ps1", "ada").score == 2 + 0.5 + 3 - 1
        assert book.find_comment("flush", *where).comment == "See me."


def test_the_instructor_s_comments_and_a_waiting_penalty_arrive(course):
    plain = result(comment="Well done.")
    flush = plain.criteria[0].model_copy(update={"comment": "Try a spade."})
    late = Penalty(id="late", points=0, message="Late.", comment="How late?", waiting=True)
    send(course, plain.model_copy(update={"criteria": (flush,), "penalties": (late,)}))
    where = ("ps1", "ps1", "ada")
    with open_course(course).gradebook() as book:
        said = book.find_comment("flush", *where).comment
        assert said == "On the whole submission: Well done.\nTry a spade.\nSpades are missed."
        assert book.find_comment("penalties", *where).comment == "Late. How late?"
        assert book.find_grade("penalties", *where).needs_manual_grade


def test_a_slip_opens_the_first_comment(course):
    send(course, result(penalty=0.25, slips=(SLIP,), mended=True, comment="Well done."))
    with open_course(course).gradebook() as book:
        said = book.find_comment("flush", "ps1", "ps1", "ada").comment
        assert said.startswith("Your code does not run") and SLIP.after in said
        assert book.find_submission("ps1", "ada").score == 0.75


def test_a_late_policy_alone_releases_the_penalties_cell(tmp_path, monkeypatch):
    late = LatePolicy(deadline="2026-03-04", time_zone="UTC", per_day="10%")
    for policy in (None, late):
        rubric = load_rubric("three-card").model_copy(update={"penalties": {}, "late": policy})
        monkeypatch.setattr(f"{release.__module__}.load_rubric", lambda _, given=rubric: given)
        release("three-card", None, out := tmp_path / str(bool(policy)))
        assert ('"penalties"' in (out / "project2.ipynb").read_text("utf-8")) == bool(policy)


@pytest.mark.parametrize(
    ("cell", "worth", "refusal"),
    [("q1", 0, None), ("flush", 2, None), ("q1", 5, "points of its own"), ("flush", 5, "worth 5")],
)
def test_a_notebook_that_we_did_not_write(course, cell, worth, refusal):
    with open_course(course).gradebook() as book:
        book.add_assignment("ps1")
        book.add_notebook("mine", "ps1")
        book.add_grade_cell(cell, "mine", "ps1", max_score=worth, cell_type="code")
        book.add_student("ada")
        with book.db.no_autoflush:
            book.add_submission("ps1", "ada")
        book.find_grade(cell, "mine", "ps1", "ada").manual_score = 0.25
        book.db.commit()
    if refusal:
        with pytest.raises(UsageError, match=refusal):
            send(course, result())
    else:
        send(course, result())
    with open_course(course).gradebook() as book:
        submission = book.find_submission("ps1", "ada")
        assert submission.score == (1.25 if (cell, worth) == ("q1", 0) else 0.25)
        assert submission.max_score == (5 if refusal else 6)


def test_mistakes_are_named(course, monkeypatch):
    with pytest.raises(UsageError, match="no assignment `ps2`"):
        send(course, result(), assignment="ps2")
    with pytest.raises(UsageError, match="is not what was graded"):
        send(course, result(submitted="2026-03-04T21:05:09Z"))
    with pytest.raises(UsageError, match="not an nbgrader course"):
        send(course / "submitted", result())
    (course / "gradebook.db").write_text("not a database, by any means")
    with pytest.raises(UsageError, match="cannot be used"):
        send(course, result())
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    with pytest.raises(UsageError, match="`nbgrader` extra"):
        send(course, result())
