"""A rubric copied with the files that it names."""

import shutil

import pytest

from grader import copy_of, rubric_file
from pokergrade import UsageError
from pokergrade.assignments.rubrics import BUILT_IN, load_rubric
from pokergrade.authoring.bundle import bundle_rubric
from pokergrade.authoring.kit.documents import kit_documents
from samples import ROOT

TEST = "def test_{0}():\n    assert '{0}'\n"
SCATTERED = """\
# The zebra is secret.
title: "No: café"
assignment: three-card
hand_files: [../a/hands.yaml, {top}/b/hands.yaml]
graded_later: 1
criteria:
  - &zebra {{id: zebra, check: flush, points: 2.5, hidden: true, hint: zebra, options: {{hands: [2S 9S JS]}}}}
  - {{<<: *zebra, id: flush, hidden: false, hint: "null", options: {{hands: [{{cards: 2H 9H 10H, is: flush}}]}}}}
  - {{id: layout, points: 1, options: {{longest_line: 70}}}}
  - {{id: one, check: pytest, points: 1, options: {{file: ../a/test_it.py}}}}
  - {{id: two, check: pytest, points: 1, options: {{file: {top}/b/test_it.py}}}}
  - {{id: zebras, check: pytest, points: 4, hidden: true, options: {{file: test_zebra.py}}}}
"""  # noqa: E501


def saved(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return load_rubric(folder / "rubric.yaml")


@pytest.fixture
def scattered(tmp_path):
    top = tmp_path / "course"
    for folder, hand in (("a", "AS 2S 3S"), ("b", "AH 5H 9D")):
        (top / folder).mkdir(parents=True)
        (top / folder / "hands.yaml").write_text(f"assignment: three-card\nhands: [{hand}] # zebra")
        (top / folder / "test_it.py").write_text(TEST.format(folder))
    (top / "hw").mkdir()
    (top / "hw/test_zebra.py").write_text(TEST.format("zebra"))
    (top / "hw/hw.yaml").write_text(SCATTERED.format(top=top), encoding="utf-8")
    return top / "hw/hw.yaml"


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_rubric_is_unchanged(name, tmp_path):
    assert saved(bundle_rubric(name, hidden=False), tmp_path) == load_rubric(name)


@pytest.mark.parametrize("hidden", [False, True])
def test_files_from_anywhere_come_along(hidden, scattered, tmp_path):
    original, files = load_rubric(scattered), bundle_rubric(str(scattered), hidden=hidden)
    shutil.rmtree(tmp_path / "course")
    copy = saved(files, tmp_path / "copy")
    kept = [c for c in original.criteria if c.check != "pytest" and (hidden or not c.hidden)]
    assert [c for c in copy.criteria if c.check != "pytest"] == kept
    assert (copy.title, copy.hands) == (original.title, original.hands)
    assert copy.graded_later == (1 if hidden else 7.5)
    tests = [c.options.file for c in copy.criteria if c.check == "pytest"]
    expected = [TEST.format(name) for name in ("a", "b", "zebra")[: 2 + hidden]]
    assert [(tmp_path / file).read_text() for file in tests] == expected
    everything = repr(files)
    assert ("zebra" in everything, "2S 9S JS" in everything) == (hidden, hidden)
    assert str(tmp_path) not in everything


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("file: test_zebra.py", "file: ../hw/../a/test_it.py", "a file of their own"),
        ("graded_later: 1", "starter: .", "Move it out of that folder"),
    ],
)
def test_hidden_tests_that_students_would_get_are_refused(old, new, said, scattered):
    scattered.write_text(scattered.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UsageError, match=said):
        bundle_rubric(str(scattered), hidden=False)


def test_a_rubric_with_nothing_visible_is_refused(tmp_path):
    path = rubric_file(tmp_path, "three_card", [], [{"id": "flush", "points": 1, "hidden": True}])
    with pytest.raises(UsageError, match="hides every criterion"):
        bundle_rubric(str(path), hidden=False)


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=pytest.mark.slow)])
def test_a_solution_is_refused_as_a_starter(language, tmp_path):
    copy_of("three_card", tmp_path / "mine", language=language)
    with pytest.raises(UsageError, match="it is a solution"):
        bundle_rubric(str(rubric_file(tmp_path, "three_card", starter="mine")), hidden=False)


@pytest.mark.slow
def test_a_starter_and_bindings_come_along(tmp_path):
    copy = saved(
        bundle_rubric(str(ROOT / "docs/own-interface/rubric.yaml"), hidden=False), tmp_path
    )
    assert [name.rpartition(".")[2] for name in copy.binding] == ["py", "cpp"]
    assert (tmp_path / copy.starter / "cards.h").is_file()


LATE = {"deadline": "2026-03-04", "time_zone": "Europe/Paris", "per_day": "10%", "cap": 5}


def test_a_late_policy_comes_along_without_its_extensions(tmp_path):
    (tmp_path / "zebra.csv").write_text("student,days\nzebra,2\n")
    path = rubric_file(tmp_path, "three_card", ["flush"], late=LATE | {"extensions": "zebra.csv"})
    files = bundle_rubric(str(path), hidden=True)
    assert list(files) == ["rubric.yaml"] and b"zebra" not in files["rubric.yaml"]
    original = load_rubric(path)
    assert saved(files, tmp_path / "copy").late.rule() == original.late.rule()
    text = kit_documents(original, "python", "x.whl")
    assert (
        "**Due on Wednesday 4 March 2026 at 23:59 CET.** Each started day after the deadline "
        "costs 10% of the maximum, up to 5 points." in text["ASSIGNMENT.md"]
    )
    assert "zebra" not in str(text)


def test_extensions_in_the_starter_are_refused(tmp_path):
    (tmp_path / "start").mkdir()
    (tmp_path / "start/project2.py").write_text("# Yours to write.\n")
    (tmp_path / "start/more.csv").write_text("student,days\nzebra,2\n")
    late = LATE | {"extensions": "start/more.csv"}
    path = rubric_file(tmp_path, "three_card", ["flush"], starter="start", late=late)
    with pytest.raises(UsageError, match="lie in the starter"):
        bundle_rubric(str(path), hidden=False)
