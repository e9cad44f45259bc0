"""The pages in a real browser, opened from files."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page

from pokergrade.report.class_report import render_class_report
from pokergrade.report.html import render_report
from pokergrade.result import Diagnosis, visible
from pokergrade.result.file_fate import FileFate
from report import examples

Open = Callable[[str], Page]
PAGES = [*examples.EVERY, "index", "class"]
PHONE_WIDTH, PHONE_HEIGHT = 360, 640
OPEN_EVERYTHING = "document.querySelectorAll('details').forEach(each => each.open = true)"
LOWEST_CONTRAST = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const light = colour => channels(colour).slice(0, 3)
    .map(v => v / 255).map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour).length == 3 ? colour : behind(element.parentElement);
  };
  return Math.min(...[...document.querySelectorAll('body *')]
    .filter(each => [...each.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
    .map(each => light(getComputedStyle(each).color) / light(behind(each)))
    .map(ratio => Math.max(ratio, 1 / ratio)));
}"""
ACE = (Diagnosis(id="ace_not_low", message="", criteria=("deck",)),)
CLASS = [
    *(
        examples.result(examples.criterion("deck", 1 + n % 4), student=f"s{n:03}")
        for n in range(150)
    ),
    examples.result(examples.criterion("deck", 0), student="zed", diagnoses=ACE),
    examples.result(examples.criterion("deck", None), student="amy"),
    examples.result(examples.criterion("deck", 0), student="gone", missing=True, problem="None."),
    examples.REVIEWED,
]


def listed(page: Page) -> list[str]:
    return page.locator("#marks a:visible").all_text_contents()


def html(name: str) -> str:
    if name == "index":
        results = list(examples.EVERY.values())
        text = examples.AWKWARD
        fates = ("unplaced", "superseded")
        files = [FileFate(path=text, fate=fate, student=text, why=text) for fate in fates]
        return render_class_report(results, title=text, skipped=[text], files=files)
    if name == "class":
        return render_class_report(CLASS, title="Class")
    sources = examples.AWKWARD_SOURCES if name == "awkward" else examples.SOURCES
    return render_report(examples.EVERY[name], sources)


@pytest.fixture(scope="module")
def page(browser: Browser) -> Page:
    """One tab, at a phone's size, since opening another costs more than most tests do."""
    return browser.new_page(viewport={"width": PHONE_WIDTH, "height": PHONE_HEIGHT})


@pytest.fixture
def show(page: Page, tmp_path: Path) -> Iterator[Open]:
    """Opens a report. It must ask for no other file and break no policy."""
    path = tmp_path / "page.html"
    requests: list[str] = []
    complaints: list[str] = []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "console": lambda message: complaints.append(message.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)

    def opened(name: str) -> Page:
        # The policy names the style by its hash, which must survive being saved on Windows.
        path.write_text(html(name), encoding="utf-8", newline="\r\n")
        page.emulate_media(media="screen", color_scheme="light")
        page.goto(path.as_uri())
        return page

    yield opened
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert requests == [path.as_uri()]
    assert complaints == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_a_phone_and_has_enough_contrast(show: Open, name: str) -> None:
    page = show(name)
    page.evaluate(OPEN_EVERYTHING)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5


@pytest.mark.parametrize(
    ("name", "phrase"),
    [("typical", "the ace be low"), ("blocked", "a colon is missing"), ("empty", "It is a PDF")],
)
def test_the_score_and_main_problem_are_on_the_first_screen(
    show: Open, name: str, phrase: str
) -> None:
    page = show(name)
    for locator in (page.locator(".total"), page.get_by_text(phrase)):
        box = locator.bounding_box()
        assert box and box["y"] + box["height"] <= PHONE_HEIGHT


@pytest.mark.parametrize("name", ["awkward", "index"])
def test_student_text_stays_text(show: Open, name: str) -> None:
    page = show(name)
    assert page.locator("body script, img").count() == 0
    assert page.locator("script").count() == (name == "index")
    assert page.locator("h1").text_content() == visible(examples.AWKWARD)
    if name == "awkward":
        for part in (".given code", ".output pre"):
            assert page.locator(part).first.text_content() == visible(examples.AWKWARD)


def test_a_large_class_shows_its_start_until_asked(show: Open) -> None:
    page = show("class")
    assert len(listed(page)) == 100
    assert page.inner_text("#count") == "154 students, the first 100 shown"
    page.emulate_media(media="print")
    assert len(listed(page)) == 154
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Show all").click()
    assert len(listed(page)) == 154


def test_columns_sort_both_ways_with_blanks_last(show: Open) -> None:
    page = show("class")
    for heading, first, last in [
        ("Score", ["zed", "s000"], ["Zoë Marsh", "amy", "gone"]),
        ("Score", ["Zoë Marsh", "s003"], ["zed", "amy", "gone"]),
        ("Deck", ["zed", "s000"], ["Zoë Marsh", "amy", "gone"]),
        ("Handed in", ["Zoë Marsh", "amy"], ["s148", "s149", "zed"]),
        ("Student", ["amy", "gone"], ["s149", "zed", "Zoë Marsh"]),
    ]:
        page.locator("thead").get_by_role("button", name=heading).press("Enter")
        order = page.locator("#marks a").all_text_contents()
        assert (order[:2], order[-3:]) == (first, last)
        assert page.text_content("[aria-sort]") == heading


def test_filters_narrow_the_table_together(show: Open) -> None:
    page = show("class")
    for typed in ("marsh, ZOE", "0042"):
        page.fill("#text", typed)
        assert listed(page) == ["Zoë Marsh"]
    page.select_option("#state", "missing")
    assert (listed(page), page.inner_text("#count")) == ([], "0 of 154 students")
    page.fill("#text", "")
    assert listed(page) == ["gone"]
    page.click("#misconceptions summary")
    page.get_by_role("button", name="Show them in the table").click()
    assert listed(page) == ["zed"]
    page.get_by_role("link", name="1 late").click()
    assert listed(page) == ["Zoë Marsh"]


def test_the_class_is_whole_without_a_script(browser: Browser) -> None:
    page = browser.new_page(java_script_enabled=False)
    page.set_content(html("class"))
    assert len(listed(page)) == 154
    assert page.locator("input:visible, select:visible, button:visible").count() == 0
    page.close()


def test_the_policy_admits_no_other_script(page: Page) -> None:
    page.goto("about:blank")
    page.set_content(html("class").replace("<main>", "<script>document.title = 'ran'</script>"))
    assert page.title() == "Class"
    assert page.inner_text("#count").startswith("154 students")


def test_the_keyboard_reaches_and_opens_everything(show: Open) -> None:
    page = show("typical")
    page.evaluate("window.reached = new Set()")
    for _ in range(page.locator("a, summary").count()):
        page.keyboard.press("Tab")
        page.evaluate("reached.add(document.activeElement)")
        assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
        if page.evaluate("document.activeElement.matches('details:not([open]) > summary')"):
            page.keyboard.press("Enter")
    assert page.evaluate("[...document.querySelectorAll('a, summary')].every(e => reached.has(e))")
    assert page.locator("details:not([open])").count() == 0


def test_an_excerpt_leads_to_its_line_and_back(show: Open) -> None:
    page = show("typical")
    page.get_by_role("link", name="deck.py, line 7").click()
    assert "return self.cards[index]" in page.locator("#code :target").inner_text()
    page.locator("#code :target a").click()
    assert "IndexError" in page.locator("article:target").inner_text()


def test_print_shows_what_is_collapsed(show: Open) -> None:
    page = show("typical")
    folded = ("Some cards are never dealt.", "all 52 cards", "class Card:")
    assert not any(phrase in page.inner_text("body") for phrase in folded)
    page.emulate_media(media="print", color_scheme="dark")
    assert all(phrase in page.inner_text("body") for phrase in folded)
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
