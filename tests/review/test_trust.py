"""The page loses nothing and saves nothing unmeant, at a marker's speed. It runs in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from course.classroom import NO_FLUSH, Classroom
from grader import append
from pokergrade.course.history import OVERALL
from review.served import arrives, enter, row, serving


def saved(page):
    expect(page.locator("#status")).to_have_text("Saved")


def held_back(page, method):
    """The requests of this kind, which wait until the test lets them go."""
    waiting = []
    page.route(
        "**/student?*",
        lambda route: waiting.append(route) if route.request.method == method else route.fallback(),
    )
    return waiting


def let_go(page, waiting):
    while not waiting:
        page.wait_for_timeout(10)
    route = waiting.pop()
    route.continue_()


def test_a_comment_typed_after_the_last_mark_goes_in_its_box(team, page):
    page.goto(team.page_of("ada"))
    page.keyboard.type("m3\ngood, and done")
    page.keyboard.press("Escape")
    saved(page)
    assert team.history("ada")[-1] == ("design", 3, "good, and done")
    assert team.history("ben") == []


@pytest.mark.parametrize("sentence", ["good and done", "design is cramped"])
def test_a_sentence_typed_outside_a_box_runs_no_shortcut(team, page, sentence):
    page.goto(team.page_of("ada"))
    page.keyboard.type(sentence)
    expect(page.locator("#notice")).to_contain_text(re.compile("no box|not used"))
    expect(page.locator("h1")).to_have_text("ada")
    assert team.history("ada") == []


def test_keys_wait_for_the_next_student(team, page):
    page.goto(team.page_of("ada"))
    waiting = held_back(page, "GET")
    page.keyboard.type("nm2\nOn twöo")
    page.keyboard.press("Backspace")
    page.keyboard.type(" lines.\nYes.")
    page.keyboard.press("Escape")
    let_go(page, waiting)
    arrives(page, "ben")
    saved(page)
    assert (team.history("ada"), team.history("ben")[-1]) == (
        [],
        ("design", 2, "On twö lines.\nYes."),
    )


def test_nobody_is_signed_off_before_they_are_shown(team, page):
    page.goto(team.page_of("ada"))
    waiting = held_back(page, "GET")
    page.keyboard.type("ddd")
    let_go(page, waiting)
    expect(page.locator("#notice")).to_contain_text("before this student was shown")
    assert (len(team.history("ada")), team.history("ben")) == (1, [])


def test_a_mark_meant_for_a_marked_student_changes_no_other_criterion(team, page):
    team.save("ada", "design", points="4")
    page.goto(team.page_of("ada"))
    page.keyboard.type("m1\n")
    page.keyboard.press("Control+Enter")
    arrives(page, "ben")
    assert team.history("ada") == [("design", 4, "")]


def test_going_back_twice_at_once_shows_and_marks_one_student(team, page):
    page.goto(team.page_of("ada"))
    page.keyboard.type("nn")
    arrives(page, "cy")
    waiting = held_back(page, "GET")
    page.go_back()
    page.go_back()
    let_go(page, waiting)
    let_go(page, waiting)
    arrives(page, "ada")
    enter(page, "design", "1")
    saved(page)
    assert (team.history("ada"), team.history("ben")) == ([("design", 1, "")], [])


def test_two_deductions_are_typed_before_the_first_is_saved(team, page):
    page.goto(team.page_of("ada"))
    waiting = held_back(page, "POST")
    page.keyboard.type("xNo header.\n1\nxMagic numbers.\n2\n")
    let_go(page, waiting)
    let_go(page, waiting)
    expect(page.locator(".deduction .name")).to_have_text(["No header.", "Magic numbers."])
    page.unroute_all()
    page.keyboard.type("xToo much.\n99\n")
    expect(page.locator("#new-deduction [name=comment]")).to_have_value("Too much.")


def test_a_slow_save_keeps_what_is_typed_meanwhile_and_is_not_called_saved(team, page):
    page.goto(team.page_of("ada"))
    waiting, status = held_back(page, "POST"), page.locator("#status")
    page.keyboard.type("m3\nWell")
    expect(status).to_have_text("Saving…")
    let_go(page, waiting)
    expect(status).to_have_text("Editing…")
    page.keyboard.type(" named.")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("m1")
    expect(page.locator("h1")).to_have_text("ada")
    let_go(page, waiting)
    arrives(page, "ben")
    expect(row(page, "design").locator("input")).to_have_value("1")
    assert team.history("ada") == [("design", 3, ""), ("design", 3, "Well named.")]


def test_a_sheet_that_cannot_be_written_is_a_warning(team, page):
    (team.out / "grades.csv").unlink()
    (team.out / "grades.csv").mkdir()
    page.goto(team.page_of("ada"))
    enter(page, "design", "3")
    saved(page)
    expect(page.locator("#notice")).to_contain_text("grades.csv")
    done = team.room.adjust("ben", "design", "1")
    assert (done.returncode, "grades.csv" in done.stderr) == (0, True)
    assert team.room.result("ben")["score"] == 5


def test_a_second_tab_is_told_of_the_first(team, page):
    page.goto(team.page_of("ada"))
    team.save("ada", "design", points="4")
    enter(page, "design", "1")
    expect(row(page, "design").get_by_role("alert")).to_contain_text("design: 4, by tess")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#status")).to_have_text("Not saved")
    assert team.history("ada") == [("design", 4, "")]
    team.save("ada", "flush", points="1")
    row(page, "design").get_by_role("button", name="Save").click()
    expect(page.locator("#notice")).to_contain_text("now shown here: Flush")
    assert team.history("ada")[-1] == ("design", 1, "")


@pytest.mark.parametrize("bad", ["0_5", "9"])
def test_a_bad_mark_is_refused_and_discarded_alone(team, page, bad):
    page.goto(team.page_of("ada"))
    page.keyboard.type(f"m{bad}\nA good comment.")
    row(page, "design").get_by_role("button", name="Discard").click()
    expect(row(page, "design").locator("input")).to_have_value("")
    page.keyboard.press("Control+Enter")
    arrives(page, "ben")
    assert team.history("ada") == [("design", None, "A good comment.")]


@pytest.mark.parametrize("edited", ["flush", "design"])
def test_saving_a_row_moves_no_other(team, page, edited):
    page.goto(team.page_of("ben"))
    row(page, edited).locator("input").fill("1")
    target = row(page, "late").locator("input")
    target.scroll_into_view_if_needed()
    before = target.bounding_box()
    target.click(delay=300)
    saved(page)
    expect(target).to_be_focused()
    assert target.bounding_box() == before


def test_a_comment_on_no_late_penalty_reaches_the_student(team):
    team.save("ada", "late", comment="Your extension was granted.")
    assert "Your extension was granted." in team.room.report("ada")
    assert "Handed in late" not in team.room.report("ada")


def test_looked_at_is_undone_and_its_comment_stays(team, page):
    team.save("ada", OVERALL, comment="Neat.")
    page.goto(team.page_of("ada"))
    page.get_by_role("button", name="Undo looked at").click()
    expect(page.get_by_role("button", name="Mark as looked at")).to_be_visible()
    assert team.room.result("ada")["comment"] == "Neat."


def test_a_filter_survives_back(team, page):
    page.goto(team.address)
    page.keyboard.type("/ben\n")
    arrives(page, "ben")
    page.go_back()
    expect(page.locator("#count")).to_have_text("1 found")
    page.goto((team.out / "index.html").as_uri())
    page.fill("#text", "ben")
    page.locator("#marks a").click()
    page.go_back()
    expect(page.locator("#count")).to_have_text("1 of 3 students")


def test_the_page_has_the_report_the_files_and_what_was_printed(team, page):
    page.goto(team.page_of("ada"))
    expect(page.locator("#files a")).to_have_text(["project2.py"])
    expect(page.locator(".printed")).to_contain_text("Your cards:")
    with page.expect_popup() as opened:
        page.click("#report")
    expect(opened.value.locator(".total")).to_contain_text("6 / 10")
    assert team.room.result("ada")["criteria"][-1]["printed"] is None


def test_a_stale_rubric_shows_a_banner(team, page):
    append(team.room.rubric, "# Changed.")
    page.goto(team.page_of("ada"))
    expect(page.get_by_role("alert").first).to_contain_text("out of date")


def test_the_explanation_stays_when_an_undecided_criterion_is_marked(tmp_path, page):
    room = Classroom(tmp_path)
    room.hand_in("ben", (*NO_FLUSH[:2], 'return "Blue"'))
    room.grade()
    with serving(tmp_path, "--no-browser") as review:
        page.goto(review.page_of("ben"))
        enter(page, "flush", "1")
        saved(page)
        page.reload()
        expect(page.locator("#work .found").first).to_contain_text("Blue")
