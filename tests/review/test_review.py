"""`pokergrade review`: the real command, in a real browser and by plain requests."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from course.classroom import Classroom
from course.test_offers import EDIT, mistaken
from grader import append, copy_of, pokergrade, rubric_file
from pokergrade.course import job
from pokergrade.course.gradebook import open_gradebook
from pokergrade.course.history import OFFER, OVERALL
from pokergrade.errors import UsageError
from pokergrade.review.server import serve
from review.served import arrives, enter, row, serving

HOSTILE = "</textarea><script>window.ran=1</script><img src=x onerror=window.ran=1>{{7*7}}"
ODD = "zoë o'n&id=ann #1 %2F+"
DESIGN = {"id": "design", "title": "Design", "check": "manual", "points": 4}


def grade(folder: Path, design=DESIGN) -> None:
    hidden = {"id": "flush", "title": "Flush", "points": 2, "hidden": True}
    rubric = rubric_file(folder, "three_card", only={"straight"}, more=[hidden, design])
    done = pokergrade("grade", "class", "--rubric", rubric.name, "--out", "out", cwd=folder)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def graded(tmp_path_factory) -> Path:
    """`ann` is right, `bob` is fixed, `nell` has a notebook, and `ODD` is hostile and wrong."""
    folder = tmp_path_factory.mktemp("review")
    right = (copy_of("three_card", folder / "class/ann") / "project2.py").read_text()
    append(copy_of("three_card", folder / "class/bob") / "project2.py", "typo(")
    copy_of("three_card", folder / "out/fixes/bob")
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": f"{right}\nBY = 1"}
    files = {
        "nell/project2.ipynb": json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]}),
        f"{ODD}/it's &amp; b.py": f"print({HOSTILE!r})\n# {'long ' * 99}end\nraise KeyError(1)\n",
    }
    for name, text in files.items():
        (folder / "class" / name).parent.mkdir()
        (folder / "class" / name).write_text(text, encoding="utf-8")
    grade(folder)
    return folder


@pytest.fixture(scope="module")
def unchanged(graded):
    with serving(graded, "--no-browser") as served:
        yield served


@pytest.fixture
def review(unchanged, graded, tmp_path):
    """The same server, whose files are put back afterwards. Each request reads them anew."""
    before = shutil.copytree(graded, tmp_path / "before")
    yield unchanged
    shutil.rmtree(graded / "out")
    shutil.copytree(before, graded, dirs_exist_ok=True)


def test_an_offer_is_accepted_and_undone(tmp_path, monkeypatch, page):
    monkeypatch.setattr(job, "assess", lambda *_: mistaken())
    Classroom(tmp_path).grade()
    with serving(tmp_path, "--no-browser") as review:
        page.goto(review.page_of("ben"))
        offer, total = row(page, OFFER), page.locator(".sum")
        expect(offer).to_contain_text("earns 3.5 / 5")
        expect(offer.locator("ins")).to_have_text(EDIT)
        page.keyboard.type("a9\n")
        expect(offer.locator(".save-error")).to_contain_text("from 0 to the 3.5")
        page.keyboard.press("Escape")
        page.keyboard.type("a1\t")
        assert review.history("ben") == []
        offer.get_by_role("button", name="Accept").click()
        expect(total).to_contain_text("2.5 / 5")
        expect(row(page, "flush").locator("input")).to_have_value("2")
        expect(page.locator(".reasons")).to_contain_text("Nothing here waits")
        assert (review.history("ben"), review.grades("ben")["score"]) == ([(OFFER, 1, "")], "2.5")
        offer.get_by_role("button", name="Undo").click()
        expect(total).to_contain_text("0 / 5")
        expect(page.locator(".reasons")).to_contain_text("It cost much.")


def test_the_queue_is_worked_through_by_key(review, page):
    page.goto(review.address)
    listed = page.locator("#students li")
    expect(listed.locator(".who")).to_have_text(["ann", "bob", "nell", ODD])
    expect(listed.first).to_contain_text("To be marked: Design.")
    page.keyboard.press("Enter")
    arrives(page, "ann")
    page.keyboard.type("m3,5")
    page.keyboard.press("Tab")
    page.keyboard.type("Well named.")
    page.keyboard.press("Control+Enter")
    arrives(page, "bob")
    assert review.history("ann") == [("design", 3.5, ""), ("design", 3.5, "Well named.")]
    assert review.grades("ann")["score"] == "8.5"
    assert "Well named." in (review.out / "students/ann/result.json").read_text()
    assert "8.5" in (review.out / "students/ann/report.html").read_text(encoding="utf-8")

    expect(page.locator("#fix del").last).to_have_text("typo(")
    page.keyboard.type("m4\n")
    page.keyboard.press("Escape")
    page.keyboard.type("cNeat and plain.")
    page.click("#next")
    arrives(page, "nell")
    assert review.history("bob") == [("design", 4, ""), (OVERALL, None, "Neat and plain.")]
    expect(page.locator("#work .cell").last).to_have_text("Cell 1")
    expect(page.locator("#list")).to_contain_text("3 of 4")
    page.keyboard.press("d")
    arrives(page, ODD)
    assert review.history("nell") == [(OVERALL, None, "")]
    page.keyboard.press("p")
    arrives(page, "nell")
    page.keyboard.press("q")
    expect(listed.locator(".who")).to_have_text(["ann", "bob", "nell", ODD])
    expect(page.locator("#count")).to_have_text("2 of 4 done")

    page.get_by_role("link", name="Whole class").click()
    expect(page.locator("#count")).to_have_text("4 students")
    page.wait_for_load_state()
    page.keyboard.type("/ZOE")
    expect(page.locator("#count")).to_have_text("1 found")
    page.keyboard.press("Enter")
    arrives(page, ODD)
    assert review.history(ODD) == []


@pytest.mark.slow
def test_a_refused_edit_stays_until_it_is_mended(review, page):
    page.goto(review.page_of("ann"))
    enter(page, "straight", "30")
    expect(row(page, "straight").get_by_role("alert")).to_contain_text("from 0 to 3")
    enter(page, "late", "1")
    expect(page.locator(".sum strong")).to_have_text("4")
    with page.expect_response(lambda answer: answer.status == 422):
        page.click("#next")
    expect(page.locator("#status")).to_have_text("Not saved")
    expect(row(page, "straight").locator("input")).to_have_value("30")
    enter(page, "straight", "2")
    expect(page.locator(".sum strong")).to_have_text("3")
    row(page, "straight").get_by_text("Go back to it").click()
    expect(row(page, "straight").locator("input")).to_have_value("3")
    expect(page.locator(".history li")).to_have_count(3)
    assert review.history("ann") == [("late", 1, ""), ("straight", 2, ""), ("straight", None, "")]

    with open_gradebook(review.out, write=True):
        enter(page, "design", "2")
        expect(row(page, "design").get_by_role("alert")).to_contain_text("Another pokergrade")
    row(page, "design").get_by_role("button", name="Save").click()
    expect(page.locator("#status")).to_have_text("Saved")
    assert review.grades("ann")["score"] == "6"


def test_an_edit_made_on_other_code_is_refused(unchanged):
    edit = unchanged.edit("nell", "design", points="4")
    status, text, _ = unchanged.ask(unchanged.path("/student", id="ann"), edit)
    assert (status, "graded again" in text, unchanged.history("ann")) == (409, True, [])


@pytest.mark.slow
def test_a_page_left_open_does_not_mark_other_code(review, page):
    review.save("ann", "straight", points="1", comment="Why.")
    review.save("ann", OVERALL, comment="Good.")
    page.goto(review.page_of("ann"))
    append(review.folder / "class/ann/project2.py", "# Handed in again.")
    grade(review.folder)
    enter(page, "design", "2")
    expect(row(page, "design").get_by_role("alert")).to_contain_text("graded again")
    page.reload()
    expect(page.locator("#work")).to_contain_text("Handed in again.")
    expect(row(page, "design").locator("input")).to_have_value("2")
    page.keyboard.press("n")
    row(page, "straight").get_by_role("button", name="Confirm").click()
    expect(row(page, "straight").locator(".flag")).to_be_hidden()
    page.get_by_role("button", name="Mark as looked at").click()
    expect(page.locator(".reasons li")).to_have_text(["To be marked: Design."])
    assert review.history("ann") == [("straight", 1, "Why."), (OVERALL, None, "Good.")] * 2
    row(page, "design").get_by_role("button", name="Save").click()
    expect(page.locator(".reasons")).to_contain_text("Nothing here waits")

    grade(review.folder, {**DESIGN, "id": "elegance"})
    page.reload()
    row(page, "design").get_by_role("button", name="Withdraw it").click()
    expect(row(page, "design")).to_have_count(0)
    expect(page.locator(".reasons li")).to_have_text(["To be marked: Design."])


def test_student_text_stays_text(review, page):
    page.goto(review.page_of(ODD))
    expect(page.locator("#work details.file")).to_contain_text(HOSTILE)
    expect(page.locator("#work details.file summary")).to_contain_text("it's &amp; b.py")
    page.locator("details.file .marked a").click()
    expect(page.locator(".found:target")).to_have_attribute("open", "")
    expect(row(page, "flush")).to_contain_text("hidden")
    expect(page.locator(".found", has_text="Flush").first).to_contain_text("KeyError")
    page.locator("#overall textarea").fill(HOSTILE)
    page.keyboard.press("Escape")
    expect(page.locator(".history")).to_contain_text(HOSTILE)
    page.reload()
    expect(page.locator("#overall textarea")).to_have_value(HOSTILE)
    assert page.evaluate("[window.ran ?? 0, document.querySelectorAll('img, script').length]") == [
        0,
        1,
    ]
    assert review.history(ODD) == [(OVERALL, None, HOSTILE)]
    _, text, headers = review.ask(page.locator("#work a[target]").get_attribute("href"))
    assert "long end" in text
    assert headers.get_content_type() == "text/plain"
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_only_what_changed_is_recorded(review):
    for fields in ({"points": "3.0"}, {"points": ""}, {"comment": " "}):
        assert review.save("ann", "straight", **fields)[0] == 200
    assert review.history("ann") == []
    review.save("ann", "straight", comment="Fine.")
    review.save("ann", "straight", points="2")
    assert review.history("ann") == [("straight", None, "Fine."), ("straight", 2, "Fine.")]

    (review.out / "grades.csv").unlink()
    (review.out / "grades.csv").mkdir()
    assert "cannot be written" in review.save("ann", "design", points="1")[1]
    (review.out / "grades.csv").rmdir()
    review.save("ann", "design", points="1")
    assert (review.grades("ann")["score"], len(review.history("ann"))) == ("5", 3)


def test_a_changed_rubric_is_a_warning(unchanged, graded):
    rubric, paths = (
        graded / "three-card.yaml",
        [unchanged.path(), unchanged.path("/student", id="ann")],
    )
    before = rubric.read_bytes()
    append(rubric, "# Changed.")
    warned = ["out of date" in unchanged.ask(path)[1] for path in paths]
    rubric.write_bytes(before)
    assert warned == [True, True]
    assert "out of date" not in unchanged.ask(paths[0])[1]


@pytest.mark.parametrize("path", ["/", "/student", "/source/0", "/review.css", "/student.js"])
def test_every_address_needs_the_token(unchanged, path):
    assert unchanged.ask(unchanged.path(path, id="ann"))[0] == 200
    for query in ("", "&token=", "&token=wrong", "&token=%C3%A9%FF"):
        assert unchanged.ask(f"{path}?id=ann{query}")[0] == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "127.0.0.1.elsewhere.invalid:PORT"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Sec_Fetch_Site": "same-site"},
    ],
)
def test_other_origins_are_refused_even_with_the_token(unchanged, headers):
    headers = {name: value.replace("PORT", str(unchanged.port)) for name, value in headers.items()}
    for body in (None, unchanged.edit("ann", "design", points="4")):
        assert unchanged.ask(unchanged.path("/student", id="ann"), body, **headers)[0] == 403
    assert unchanged.history("ann") == []


def test_bad_requests_are_answered_plainly(unchanged):
    ann = unchanged.path("/student", id="ann")
    assert unchanged.ask("/student?id=ann", unchanged.edit("ann", "design", points="4"))[0] == 403
    assert unchanged.ask(ann, "", Content_Length="9999999")[0] == 413
    assert [unchanged.ask(ann, body)[0] for body in ("{", "[]", b"\xff")] == [400] * 3
    assert unchanged.save("ann", "design", points="nan")[0] == 422
    assert unchanged.save("ann", "nothing", points="1")[0] == 422
    assert unchanged.ask(unchanged.path("/source/9", id="ann"))[0] == 404
    status, _, headers = unchanged.ask(unchanged.path("/student", id=HOSTILE))
    assert (status, headers.get_content_type()) == (404, "text/plain")
    assert unchanged.history("ann") == []


def test_the_token_stays_on_this_page(unchanged):
    headers = unchanged.ask(unchanged.path())[2]
    assert "Set-Cookie" not in headers
    assert headers["Referrer-Policy"] == "same-origin"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    sockets = psutil.Process(unchanged.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_it_opens_a_browser_logs_nothing_and_stops_tidily(graded, unchanged, tmp_path):
    os.mkfifo(opened := tmp_path / "opened")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\nprintf %s "$1" > "{opened}"\n')
    browser.chmod(0o755)
    with serving(graded, env={"BROWSER": str(browser)}) as review:
        assert opened.read_text() == review.address
        assert review.path() != unchanged.path()
        assert review.ask(review.path())[0] == 200
        review.process.send_signal(signal.SIGINT)
        said, complaints = review.process.communicate()
    assert (review.process.returncode, complaints) == (0, "")
    assert "Stopped." in said


def test_what_keeps_it_from_starting_is_named(graded, tmp_path):
    with pytest.raises(UsageError, match="holds no gradebook"):
        serve(tmp_path, 0, browse=False)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(UsageError, match="leave out `--port`"),
    ):
        serve(graded / "out", taken.getsockname()[1], browse=False)
    without = "import sys; sys.modules['flask'] = None; from pokergrade.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", without, "review", "."], capture_output=True)
    assert (done.returncode, b"pip install flask" in done.stderr) == (2, True)
