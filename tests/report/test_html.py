"""What a student's page says, and how large it can grow."""

import re
import subprocess
import sys
from html import unescape

import pytest

from pokergrade.intake.submission import Language, Source
from pokergrade.report.html import render_report
from pokergrade.result import Diagnosis, Finding, Location, Output, Result, Status
from report import examples
from report.examples import SOURCES, criterion, failing, result


def words(page: str) -> str:
    """The text of a page's body, with white space evened out."""
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page.partition("<body>")[2])).split())


def told(graded: Result) -> str:
    return words(render_report(graded, SOURCES))


def at(file: str, line: int) -> Finding:
    return Finding(message=f"See line {line}.", frames=(Location(file=file, line=line),))


@pytest.mark.parametrize("name", examples.EVERY)
def test_every_link_has_one_target(name: str) -> None:
    page = render_report(examples.EVERY[name], SOURCES + examples.AWKWARD_SOURCES)
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r' href="([^"]*)"', page)) <= {f"#{each}" for each in ids}


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("perfect", "Full marks."),
        ("typical", "Score: 37 / 42"),
        ("typical", "Stepsdeck = Deck() deck.shuffle()"),
        ("typical", "ExpectedTrue GivenFalse"),
        ("typical", "All 1,020 cases like this failed."),
        ("typical", "The output was cut here."),
        ("typical", "called from deck.py, line 4, in deal_card"),
        ("typical", "Tried: 38,000 hands, among them"),
        ("typical", "a straight with the ace low 480 of 480 failed"),
        ("typical", "four ranks in a row not tried"),
        ("qualified", "Penalty of 2 points. Name the file project2.py."),
        ("qualified", "A person has yet to mark Layout."),
        ("qualified", "not in your work, left Shuffle unmarked."),
        ("qualified", "Layout Awaiting a mark ? / 6"),
        ("qualified", "too slow"),
        ("qualified", "10 more points are graded later"),
        ("qualified", "No sandbox."),
    ],
)
def test_the_page_says(name: str, phrase: str) -> None:
    assert phrase in told(examples.EVERY[name])


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("typical", "don't let the ace be low"),
        ("typical", "Deal a whole deck and count."),
        ("typical", "Cards print in colour."),
        ("blocked", "a colon is missing"),
        ("empty", "It is a PDF."),
    ],
)
def test_the_page_says_once(name: str, phrase: str) -> None:
    assert told(examples.EVERY[name]).count(phrase) == 1


def test_a_diagnosis_is_not_repeated_by_its_finding() -> None:
    diagnosis = Diagnosis(id="crash", message=examples.CRASH.message, criteria=("deck",))
    text = told(result(criterion("deck", 0, findings=(examples.CRASH,)), diagnoses=(diagnosis,)))
    assert text.count("IndexError") == 1
    assert "deck.deal_card()" in text


def test_a_small_diagnosis_does_not_bury_a_syntax_error() -> None:
    diagnosis = Diagnosis(id="small", message="A small slip.", criteria=("deck",))
    graded = result(criterion("deck", 5), *examples.BLOCKED.criteria, diagnoses=(diagnosis,))
    text = told(graded)
    assert text.index("A small slip.") < text.index("a colon is missing") < text.index("Rubric")


def test_a_grader_fault_is_not_shown_as_a_zero() -> None:
    text = told(result(criterion("card", None, status=Status.ERROR)))
    assert "Score: ? / 6" in text
    assert "0 / 6" not in text
    assert "passed" not in text


def test_only_the_instructor_sees_hidden_details() -> None:
    page = render_report(examples.HIDDEN, SOURCES)
    assert examples.SECRET not in page
    assert "<mark>" not in page
    assert "Extra 1.5 / 6" in words(page)
    assert examples.SECRET in render_report(examples.HIDDEN, SOURCES, instructor=True)


def test_cards_are_named_for_screen_readers() -> None:
    page = render_report(failing(Finding(message="No.", cards=("AS", "10H", "14X"))), ())
    assert re.findall(r'role="img" aria-label="(.*?)"', page) == ["ace of spades", "10 of hearts"]
    assert "14X" in words(page)


def test_an_empty_answer_and_a_lone_backtick_are_shown() -> None:
    text = told(failing(Finding(message="`a` then `b", expected="AS", given="")))
    assert "a then `b" in text
    assert "Givennothing" in text


@pytest.mark.parametrize(("file", "line"), [("gone.py", 1), ("deck.py", 0), ("deck.py", 99)])
def test_a_place_outside_the_source_is_named_but_not_linked(file: str, line: int) -> None:
    page = render_report(failing(at(file, line)), SOURCES)
    assert f"{file}, line {line}" in page
    assert "<mark>" not in page


@pytest.mark.parametrize("language", ["python", "cpp"])
@pytest.mark.parametrize("before", ["\n\n", "a\x0cb\nc\u2028d\x85\n", '"""\n/*\n', "\\\n\r\n"])
def test_the_marked_line_is_the_right_one(before: str, language: Language) -> None:
    source = Source("file", f"{before}wanted\nother", language)
    page = render_report(failing(at("file", 3)), [source])
    marked = re.findall(r"<mark>(.*?)</mark>", page)
    assert [re.sub(r"<[^>]*>", "", line) for line in marked] == ["wanted", "wanted"]


@pytest.mark.parametrize("language", ["python", "cpp"])
@pytest.mark.parametrize(
    ("line", "count"),
    [("x = 1", 200_000), ("", 500_000), ("1," * 1_000_000, 1), ("1," * 19, 9999)],
    ids=["many lines", "blank lines", "one long line", "dense lines"],
)
def test_a_huge_file_makes_a_small_page(line: str, count: int, language: Language) -> None:
    source = Source("big", f"{line}\n" * count + "wanted\n", language)
    page = render_report(failing(at("big", count + 1)), [source, examples.DECK])
    assert len(page) < 700_000
    text = words(page)
    assert text.count("wanted") == 2
    assert "lines not shown" in text or "line cut" in text
    assert "return self.cards[index]" in text


def test_a_marked_file_is_shown_among_a_thousand() -> None:
    sources = [Source(f"{number}.py", "x = 1\n" * 2000, "python") for number in range(1000)]
    page = render_report(failing(at("999.py", 5)), sources)
    assert len(page) < 1_000_000
    assert "<mark>" in page
    assert "970 more files not shown" in page


def test_huge_evidence_makes_a_small_page() -> None:
    huge = "x" * 1_000_000
    recursion = (Location(file="deck.py", line=4), Location(file="deck.py", line=7)) * 500
    first = Finding(message=huge, given=huge, frames=recursion, output=Output(text=huge))
    page = render_report(failing(first, *(at("gone.py", n) for n in range(5000))), SOURCES)
    assert len(page) < 60_000
    assert page.count("called from") == 1
    assert "The output was cut here." in page
    assert "4,976 findings not shown" in page


def test_the_same_result_gives_the_same_page() -> None:
    copy = Result.model_validate_json(examples.TYPICAL.to_json())
    assert render_report(copy, SOURCES) == render_report(examples.TYPICAL, SOURCES)


def test_plain_outputs_load_no_page_libraries() -> None:
    modules = "pokergrade.report.grades_csv, pokergrade.report.junit, pokergrade.report.terminal"
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"jinja2", "numpy", "pygments"} & set(loaded.stdout.split())


def test_pygments_is_not_loaded_until_code_is_shown() -> None:
    code = "import sys, pokergrade.report.html; sys.exit('pygments' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
