"""A page of the browser, and a small class under review."""

import shutil

import pytest

from course.classroom import NO_FLUSH, Classroom
from review.served import serving

LEVELS = [{"name": "Good", "points": 4, "text": "Clear."}, {"name": "Fair", "points": 2}]
DESIGN = {"id": "design", "check": "manual", "points": 4, "levels": LEVELS}


@pytest.fixture
def page(browser):
    """No script may fail, and nothing may be blocked by the page's own policy."""
    page, faults = browser.new_context().new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
    page.on("dialog", lambda dialog: dialog.accept())
    yield page
    page.context.close()
    assert not faults


@pytest.fixture(scope="module")
def served_room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("room"), more=[DESIGN, {"id": "program", "points": 1}])
    room.hand_in("cy", NO_FLUSH)
    room.grade()
    with serving(room.folder, "--no-browser", "--as", "tess") as served:
        yield room, served


@pytest.fixture
def team(served_room, tmp_path):
    """`ada` is right, and `ben` and `cy` find no flush. Each waits for 4 points of design."""
    room, served = served_room
    before = shutil.copytree(room.folder, tmp_path / "before")
    served.room = room
    yield served
    shutil.rmtree(room.out)
    shutil.copytree(before, room.folder, dirs_exist_ok=True)
