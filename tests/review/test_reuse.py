"""A deduction, a level or one action serves many students. It runs in Chromium."""

from playwright.sync_api import expect

from pokergrade.course.history import NOTE, TOTAL
from review.served import arrives, row


def total(page, score):
    expect(page.locator(".sum strong")).to_have_text(score)


def test_a_deduction_is_typed_once_given_by_a_key_and_edited_for_all(team, page):
    page.goto(team.page_of("ben"))
    page.keyboard.type("xNames say little.\n0,5\nn")
    arrives(page, "cy")
    page.keyboard.type("1")
    total(page, "3.5")
    page.get_by_role("button", name="Edit").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("Use names that say more.\n1\n")
    total(page, "3")
    assert team.room.scores() == {"ada": "6", "ben": "3", "cy": "3"}
    assert "Use names that say more." in team.room.report("ben")
    page.keyboard.type("1")
    total(page, "4")
    assert "names" not in team.room.result("cy")["penalties"]


def test_a_level_is_typed_or_chosen_and_follows_the_rubric(team, page):
    page.goto(team.page_of("ada"))
    page.keyboard.type("mg\nAnd short.")
    page.keyboard.press("Escape")
    expect(page.locator(".history li")).to_have_count(2)
    assert team.room.result("ada")["criteria"][2]["comment"] == "Good: Clear.\nAnd short."
    row(page, "design").get_by_role("button", name="Fair").click()
    total(page, "8")
    team.room.rubric.write_text(
        team.room.rubric.read_text().replace("Fair\n    points: 2", "Fair\n    points: 3")
    )
    assert (team.room.grade(), team.room.scores()["ada"]) == (0, "9")


def test_a_comment_on_a_line_is_shown_to_the_student_under_it(team, page):
    page.goto(team.page_of("ada"))
    page.locator('[data-at="0:22"] b').click()
    page.keyboard.type("Name the 13.")
    page.keyboard.press("Escape")
    expect(page.locator("#status")).to_have_text("Saved")
    page.reload()
    expect(page.locator('[data-at="0:22"] + .mark textarea')).to_have_value("Name the 13.")
    page.goto((team.out / "students/ada/report.html").as_uri())
    expect(page.locator("#file-1-22 + .comment")).to_contain_text("Name the 13.")


def test_points_are_added_the_total_is_set_and_a_note_stays_private(team, page):
    page.goto(team.page_of("ben"))
    for number, (points, after) in enumerate([("2", "6"), ("-0.5", "5.5")], start=1):
        row(page, f"(added) {number}").locator("input").fill(points)
        page.keyboard.type(f"\nReason {number}.")
        page.keyboard.press("Escape")
        total(page, after)
    row(page, NOTE).locator("textarea").fill("Seen in the lab.")
    row(page, TOTAL).locator("input").fill("7")
    page.keyboard.press("Enter")
    total(page, "7")
    expect(page.locator(".reasons")).to_contain_text("Nothing here waits")
    assert "Reason 2." in team.room.report("ben")
    assert not any(b"Seen in the lab" in each for each in team.room.published().values())


def test_those_who_share_a_cause_are_marked_at_once_and_that_is_undone(team, page):
    team.save("ben", "flush", points="0.5", comment="Earlier.")
    page.goto(team.page_of("cy"))
    page.locator(".topics a", has_text="1 other").click()
    expect(page.locator(".students h2 a")).to_have_text(["ben", "cy"])
    expect(page.locator(".students .marked")).to_have_count(2)
    page.select_option("[name=criterion]", "flush")
    page.fill("[name=points]", "3")
    page.click("#apply")
    expect(page.locator("#notice")).to_contain_text("from 0 to 2")
    page.fill("[name=points]", "1.5")
    page.fill("[name=comment]", "Only the word is wrong.")
    page.select_option("[name=deduction]", "new")
    page.fill("[name=text]", "Test it.")
    page.fill("[name=off]", "1")
    page.click("#apply")
    expect(page.get_by_role("status")).to_contain_text("Saved for 2 students")
    assert team.room.scores() == {"ada": "6", "ben": "4.5", "cy": "4.5"}
    assert team.room.result("ben")["criteria"][0]["comment"] == "Earlier.\nOnly the word is wrong."
    team.save("cy", "flush", points="2")
    page.click("#undo")
    expect(page.locator("#notice")).to_have_text("Undone.")
    assert team.room.scores() == {"ada": "6", "ben": "4.5", "cy": "6"}
    assert team.room.result("ben")["criteria"][0]["comment"] == "Earlier."


def test_a_reason_is_cleared_for_those_who_are_ticked(team, page):
    page.goto(team.address)
    page.get_by_role("navigation").get_by_role("link", name="To be marked").click()
    page.get_by_role("checkbox", name="ben").uncheck()
    page.select_option("[name=criterion]", "design")
    page.fill("[name=points]", "Good")
    team.save("cy", "flush", points="1")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#notice")).to_contain_text("cy was marked")
    page.reload()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#undo")).to_be_visible()
    page.keyboard.press("q")
    expect(page.locator("#count")).to_have_text("2 of 3 done")
