"""Each mistake in a rubric is refused with its file, its line and a cure."""

import pytest

from pokergrade.assignments.rubrics import built_in_path, load_rubric
from pokergrade.errors import UsageError

RUBRIC = """\
schema: 1
assignment: five-card
criteria:
  - id: straight
    points: 4
  - id: flush
    points: 6
"""


def replaced(old, new):
    assert RUBRIC.count(old) == 1
    return RUBRIC.replace(old, new)


def adding(*lines):
    """The rubric with more lines, from line 8 on."""
    return RUBRIC + "\n".join(lines) + "\n"


def with_hand(hand):
    return adding("hands:", "  - AS 2H 3D 4C 5S", f"  - {hand}")


def refusal(path, text=None):
    if text is not None:
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    with pytest.raises(UsageError) as caught:
        load_rubric(path)
    return str(caught.value)


POINTS = "Write a number from 0 to 10000"
# The text, the line that is blamed, what is named as wrong, and the cure.
MISTAKES = {
    "criterion key": (replaced("points: 6", "point: 6"), 7, "`flush`", "Did you mean `points`?"),
    "top key": (replaced("criteria:", "critera:"), 3, "`critera`", "Did you mean `criteria`?"),
    "key twice, in capitals": (adding("Schema: 1"), 8, "`schema` is given twice", "Remove one"),
    "key unlike any": (adding("    zzz: 1"), 8, "`zzz`", "Choose from `id`, `points`"),
    "key twice": (adding("    points: 2"), 8, "`points` is given twice", "Remove one"),
    "no points": (replaced("    points: 6\n", ""), 6, "`flush`", "Add a `points:` line."),
    "no assignment": (replaced("assignment: five-card\n", ""), 1, "the file", "`assignment:`"),
    "no criteria": ("assignment: five-card\ncriteria: []\n", 2, "`criteria`", "at least one"),
    "assignment": (replaced("five-card", "five_card"), 2, "`five_card`", "mean `five-card`?"),
    "newer format": (replaced("schema: 1", "schema: 2"), 1, "format `2`", "Upgrade"),
    "points in words": (replaced(": 6", ": six"), 7, "`six`", POINTS),
    "negative points": (replaced(": 6", ": -1"), 7, "`-1`", POINTS),
    "comma of either kind": (replaced(": 6", ": 2,500"), 7, "`2,500`", POINTS),
    "three decimals": (replaced(": 6", ": 0.333"), 7, "`0.333`", POINTS),
    "points not a number": (replaced(": 6", ": NaN"), 7, "`NaN`", POINTS),
    "misspelt id": (replaced("flush", "flsh"), 6, "`flsh`", "Did you mean `flush`?"),
    "id with a space": (adding("  - {id: a b, check: manual, points: 1}"), 8, "`id`", "letters"),
    "id twice": (replaced("flush", "straight"), 6, "already in use", "Give it another."),
    "id of a column": (adding("  - {id: score, check: manual, points: 1}"), 8, "in use", "another"),
    "unknown check": (adding("    check: manul"), 8, "`manul`", "Did you mean `manual`?"),
    "the other assignment's check": (
        replaced("flush", "royal_straight_flush"),
        6,
        "five-card does not have",
        "Did you mean `straight_flush`?",
    ),
    "not true or false": (adding("    hidden: maybe"), 8, "`hidden`", "`true` or `false`"),
    "not text": (adding("    hint: [suits]"), 8, "`hint`", "in quotes"),
    "not a list": (adding("hands: AS 2H 3D 4C 5S"), 8, "`hands`", "Write a list"),
    "not a mapping": (adding("  - one_pair"), 8, "criterion 3", "`key: value`"),
    "option": (adding("    options:", "      hand: []"), 9, "`hand`", "Did you mean `hands`?"),
    "limit key": (adding("limits:", "  memory: 99"), 9, "`memory`", "Did you mean `memory_mb`?"),
    "limit too low": (adding("limits:", "  memory_mb: 1"), 9, "`memory_mb`", "or equal to 64"),
    "penalty": (adding("penalties:", "  - {id: filename, points: 2}"), 9, "penalty", "`file_name`"),
    "penalty twice": (
        adding("penalties:", *["  - {id: file_name, points: 2}"] * 2),
        10,
        "penalty `file_name` is listed twice",
        "Remove one.",
    ),
    "contradicted hand": (
        with_hand("{cards: QC KD AH 2S 3C, is: straight}"),
        10,
        "Q♣ K♦ A♥ 2♠ 3♣ as `straight`, but that hand is a high-card hand",
        "Write `is: high_card`",
    ),
    "category": (with_hand("{cards: 2H 5H 7H 9H QH, is: flsh}"), 10, "`flsh`", "mean `flush`?"),
    "not a card": (with_hand("1S 2H 3D 4C 5S"), 10, "`1S` is not a card", "such as `AS`"),
    "short hand": (with_hand("AS 2H 3D"), 10, "of 3 cards", "Give it 5."),
    "card twice": (with_hand("AS AS 3D 4C 5S"), 10, "a card twice", "Change one"),
    "hand never asked": (
        adding("    options:", "      hands:", "        - 2C 2D 9C 9H 9S"),
        10,
        "which is a full house",
        "Move it to `full_house`.",
    ),
    "no such file": (adding("hand_files:", "  - more.yaml"), 9, "`more.yaml`", "beside the rubric"),
    "tab": (replaced("    points: 6", "\tpoints: 6"), 7, "not valid YAML", "spaces, not tabs"),
    "colon in text": (adding("    hint: Look: suits"), 8, "not valid YAML", "colon in quotes"),
    "symbol in text": (adding("    hint: `is_flush`"), 8, "not valid YAML", "symbol in quotes"),
    "open quote": (adding('title: "Poker', "", "packages: []"), 8, "not valid YAML", "quotes"),
    "open bracket": (adding("packages: [numpy", "", "title: x"), 8, "not valid YAML", "brackets"),
    "two documents": (adding("---", "title: x"), 8, "not valid YAML", "Remove the `---` line."),
    "alias of itself": (adding("hands: &loop [*loop]"), 8, "too large or deep", "aliases"),
}


@pytest.mark.parametrize(("text", "line", "cause", "cure"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_one_line_with_its_place_and_cure(tmp_path, text, line, cause, cure):
    path = tmp_path / "hw3.yaml"
    [message] = refusal(path, text).splitlines()
    place, _, explanation = message.partition(f", line {line}: ")
    assert place == f"`{path}`"
    assert cause in explanation
    assert cure in explanation


def test_mistakes_in_several_criteria_are_reported_together(tmp_path):
    first, second = refusal(tmp_path / "hw3.yaml", RUBRIC.replace("points", "pts")).splitlines()
    assert "line 5: criterion `straight` has an unknown key `pts`." in first
    assert "line 7: criterion `flush` has an unknown key `pts`." in second


@pytest.mark.parametrize(
    ("hands", "expected"),
    [
        (
            "assignment: five-card\nhands:\n  - {cards: 2H 5H 7H 9H QS, is: flush}\n",
            "more.yaml`, line 3: the file has the hand 2♥ 5♥ 7♥ 9♥ Q♠ as `flush`",
        ),
        (
            "assignment: three-card\nhands: [2H 5H 7H]\n",
            "hw3.yaml`, line 8: `more.yaml` is for three-card.",
        ),
    ],
    ids=["contradicted", "other assignment"],
)
def test_a_file_of_hands_is_checked_too(tmp_path, hands, expected):
    (tmp_path / "more.yaml").write_text(hands)
    assert expected in refusal(tmp_path / "hw3.yaml", adding("hand_files: [more.yaml]"))


@pytest.mark.parametrize(
    ("content", "cure"),
    [
        (None, "Check the path"),
        (b"", "`pokergrade rubric new`"),
        (b"# To do\n", "`pokergrade rubric new`"),
        (b"- flush\n- straight\n", "`pokergrade rubric new`"),
        (b"PK\x03\x04\x00\x00", "Save it as plain UTF-8."),
        (b"#" * 1_000_001, "Is it the right file?"),
    ],
    ids=["missing", "empty", "comment", "list", "binary", "huge"],
)
def test_a_file_that_is_no_rubric_is_named(tmp_path, content, cure):
    path = tmp_path / "hw3.yaml"
    message = refusal(path, content)
    assert message.startswith(f"`{path}`")
    assert cure in message


@pytest.mark.parametrize("find", [load_rubric, built_in_path])
def test_a_misspelt_built_in_rubric_is_suggested(find):
    with pytest.raises(UsageError, match="Did you mean `three-card`"):
        find("threecard")
