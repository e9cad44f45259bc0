"""An instructor's changes to a rubric take effect, however the file was saved."""

import codecs
from decimal import Decimal

import pytest

from pokergrade.assignments.rubrics import built_in_path, load_rubric
from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.errors import UsageError
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import parse_hand
from samples import ROOT, reference

SMALL = """\
title: Café poker
assignment: five-card
criteria:
  - id: flush
    points: 6
"""


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        path = tmp_path / "hw3.yaml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return load_rubric(path)

    return load_text


def built_in(name):
    return built_in_path(name).read_text(encoding="utf-8")


def points(rubric):
    return {criterion.id: criterion.points for criterion in rubric.criteria}


@pytest.mark.parametrize("assignment", Assignment)
def test_a_built_in_rubric_judges_every_category_and_hides_nothing(assignment):
    rubric = load_rubric(assignment.value)
    categories = list(assignment.categories)
    assert rubric.assignment is assignment
    assert [name for name in points(rubric) if name in categories] == categories[:-1]
    assert {rubric.oracle.category_of(hand.cards).id for hand in rubric.hands} == set(categories)
    assert not any(criterion.hidden for criterion in rubric.criteria)


@pytest.mark.parametrize("assignment", Assignment)
def test_the_starter_has_the_files_of_the_reference(assignment):
    folder = ASSIGNMENTS[assignment].starter("python")
    starter = {path.name for path in folder.glob("*.py")}
    assert starter == {path.name for path in reference(assignment.name.lower()).glob("*.py")}


@pytest.mark.parametrize("written", ["10", "2.5", "0.1", "0", "'7'"])
def test_changing_points_changes_that_criterion_alone(load, written):
    text = built_in("five-card")
    changed = text.replace("title: Flush\n    points: 6", f"title: Flush\n    points: {written}")
    assert points(load(changed)) == points(load(text)) | {"flush": Decimal(written.strip("'"))}


def test_dropping_a_criterion_leaves_the_others(load):
    text = built_in("five-card")
    dropped = text[: text.index("  - id: shuffle")] + text[text.index("  - id: royal_flush") :]
    others = tuple(criterion for criterion in load(text).criteria if criterion.id != "shuffle")
    assert load(dropped).criteria == others


@pytest.mark.parametrize(
    "written",
    [
        "AS 10H 3D 4C 5S",
        "as, th, 3d, 4c, 5s",
        "A♠ 10♥ 3♦ 4♣ 5♠",
        "[AS, 10H, 3D, 4C, 5S]",
        "{cards: AS 10H 3D 4C 5S, is: high_card, name: my hand}",
        "{cards: AS 10H 3D 4C 5S, is: High Card}",
    ],
)
def test_an_added_hand_follows_the_built_in_ones(load, written):
    *hands, added = load(f"{SMALL}hands:\n  - {written}\n").hands
    assert tuple(hands) == load(SMALL).hands != ()
    assert added.cards == (39, 35, 15, 3, 43)


@pytest.mark.parametrize("assignment", Assignment)
def test_the_example_hand_in_a_built_in_rubric_can_be_uncommented(load, assignment):
    text = built_in(assignment.value)
    uncommented = text.replace("# hands:\n#   - ", "hands:\n  - ")
    assert len(load(uncommented).hands) == len(load(text).hands) + 1


def test_a_hand_can_be_added_to_one_criterion(load):
    rubric = load(SMALL + "    options:\n      hands: [2H 4H 6H 8H 9S]\n")
    [hand] = rubric.criteria[0].options.hands
    assert hand.cards == parse_hand("2H 4H 6H 8H 9S")
    assert hand not in rubric.hands


def test_a_file_of_hands_is_found_beside_the_rubric(load, tmp_path):
    (tmp_path / "more.yaml").write_text("assignment: five-card\nhands: [2H 4H 6H 8H 9S]\n")
    assert load(SMALL + "hand_files: [more.yaml]\n").hands[-1].cards == parse_hand("2H 4H 6H 8H 9S")


@pytest.mark.parametrize(
    ("written", "field", "value"),
    [
        ("{id: full_house, points: 1}", "title", "Full house"),
        ("{id: full_house, points: 1}", "check", "full_house"),
        ("{id: full_house, points: 1}", "group", "behaviour"),
        ("{id: essay, check: manual, points: 1}", "check", "manual"),
        ("{id: flush, points: 1, hidden: yes}", "hidden", True),
        ("{id: flush, points: 1, hint: }", "hint", None),
        ("{id: flush, points: 1, title: No}", "title", "No"),
        ("{id: flush, points: 1, title: 1.10}", "title", "1.10"),
        ("{id: flush, points: 010}", "points", 10),
        ("{<<: {points: 3}, id: flush}", "points", 3),
        ("{points: 4, <<: {points: 3}, id: flush}", "points", 4),
    ],
)
def test_a_criterion_is_read_as_it_was_meant(load, written, field, value):
    [criterion] = load(f"assignment: five-card\ncriteria:\n  - {written}\n").criteria
    assert getattr(criterion, field) == value


SAVED = {
    "CRLF": SMALL.replace("\n", "\r\n").encode(),
    "CR": SMALL.replace("\n", "\r").encode(),
    "BOM": SMALL.encode("utf-8-sig"),
    "UTF-16 LE": codecs.BOM_UTF16_LE + SMALL.encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + SMALL.encode("utf-16-be"),
    "Windows-1252": SMALL.encode("cp1252"),
    "no-break spaces": SMALL.replace("  ", "\xa0\xa0").encode(),
    "no last newline": SMALL.rstrip().encode(),
    "Ctrl-Z": SMALL.encode() + b"\x1a",
    "document markers": f"---\n{SMALL}...\n".encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_how_the_file_was_saved_changes_nothing(load, form):
    assert load(SAVED[form]) == load(SMALL)


def test_the_example_in_the_manual_is_valid(tmp_path):
    manual = (ROOT / "docs" / "reference" / "rubric.md").read_text(encoding="utf-8")
    (tmp_path / "hw3.yaml").write_text(manual.split("```yaml\n")[1].split("```")[0])
    assert load_rubric(tmp_path / "hw3.yaml").title == "Homework 3"


def test_a_list_of_merges_is_read_with_the_first_winning(tmp_path):
    (tmp_path / "hw3.yaml").write_text(
        "assignment: five-card\ncriteria:\n- &a {id: flush, points: 2}\n"
        "- &b {id: deck, points: 3, hint: Count.}\n- {<<: [*a, *b], id: card}\n"
    )
    card = load_rubric(tmp_path / "hw3.yaml").criteria[2]
    assert (card.id, card.points, card.hint) == ("card", 2, "Count.")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hands: [AS, 2H, 3D, 4C, 5S]", "without commas"),
        (f"hand_files: [{'x' * 300}]", "is not a file"),
        ("hand_files: [more.yaml]", "Upgrade pokergrade"),
        ("```", "backticks"),
    ],
)
def test_odd_mistakes_name_their_cure(line, said, tmp_path):
    (tmp_path / "more.yaml").write_text("schema: [1]\nassignment: five-card\nhands: []")
    text = f"{line}\nassignment: five-card\ncriteria: [{{id: flush, points: 1}}]"
    (tmp_path / "hw3.yaml").write_text(text)
    with pytest.raises(UsageError, match=said):
        load_rubric(tmp_path / "hw3.yaml")
