"""`release`, and `check` in the kit."""

import json
import re
import shutil
import warnings

import pytest

from grader import append, copy_of, pokergrade, rubric_file
from pokergrade import UsageError, check
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.kit.release import release
from samples import ROOT, edit, starter

SECRET = {"id": "zebra", "check": "straight", "points": 4, "hidden": True}


def make_kit(tmp_path, more=(), only=("flush", "names"), **keys):
    rubric = rubric_file(tmp_path, "three_card", only, more, title="Homework 2", **keys)
    release(str(rubric), "python", tmp_path / "kit")
    return tmp_path / "kit"


def handout(tmp_path, rubric, language="python"):
    release(str(rubric), language, tmp_path / "kit")
    return (tmp_path / "kit/ASSIGNMENT.md").read_text("utf-8")


def everything(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("assignment", ["five_card", "three_card"])
@pytest.mark.parametrize("language", ["python", "cpp"])
def test_a_kit_shows_the_starter_and_its_documents(assignment, language, tmp_path):
    text = handout(tmp_path, assignment.replace("_", "-"), language)
    names = {path.name for path in starter(assignment, language).glob("*.*")}
    hidden = {".pokergrade", ".github", ".gitlab-ci.yml", ".gitignore"}
    documents = {"ASSIGNMENT.md", "README.md", "pytest.ini"}
    assert {path.name for path in (tmp_path / "kit").iterdir()} == names | documents | hidden
    assert all(f"`{name}`" in text for name in names)
    if assignment == "five_card":
        code = "".join((tmp_path / "kit" / name).read_text() for name in names)
        methods = re.findall(r"`((?:is|get|add|deal)\w+)\(", text)
        assert len(methods) >= 12 and all(f"{method}(" in code for method in methods)


def test_the_examples_in_the_assignment_are_right(tmp_path):
    rows = re.findall(r"\| ([\w ]+) \|.*\| (\d+), (\d+), (\d+) \|", handout(tmp_path, "three-card"))
    assert len(rows) == 7
    for label, *cards in rows:
        assert load_rubric("three-card").oracle.category_of(tuple(map(int, cards))).label == label


def test_the_assignment_follows_the_rubric(tmp_path):
    (tmp_path / "test_more.py").write_text("'Write `wins`.'\ndef test_it(student): student.wins()")
    tests = {"file": "test_more.py"}
    more = [
        {"id": "layout", "points": 1.5, "options": {"longest_line": 72, "spacing": False}},
        {"id": "more", "title": "A | B", "check": "pytest", "points": 2, "options": tests},
        SECRET,
    ]
    text = handout(tmp_path, rubric_file(tmp_path, "three_card", ["flush"], more))
    for said in ("9.5 points", "4 more points", "72 characters", r"| A \| B | `more` | 2 |"):
        assert said in text
    assert "| `file_name` | 2 |" in text and "Q, K and A" in text and "Write `wins`." in text
    assert "zebra" not in text.lower() and "Space assignments" not in text


def test_an_own_interface_is_not_described_as_ours(tmp_path):
    course = shutil.copytree(ROOT / "docs/own-interface", tmp_path / "course")
    for file in [*course.glob("starter/*.cpp"), *course.glob("starter/*.h")]:
        file.unlink()
    (course / "starter/decks.txt").write_text("data")
    text = handout(tmp_path, course / "rubric.yaml", language=None)
    assert "`game.py`" in text and "is_flush" not in text and "Royal" not in text
    assert (tmp_path / "kit/decks.txt").read_text() == "data"


def test_a_release_replaces_only_an_untouched_kit(tmp_path):
    (kit := tmp_path / "kit").joinpath(".git").mkdir(parents=True)
    (kit / ".git/HEAD").write_text("kept")
    release("five-card", "cpp", kit)
    release("three-card", "python", kit)
    assert not list(kit.glob("*.h")) and (kit / ".git/HEAD").read_text() == "kept"
    for name in ("project2.py", "notes.txt", ".gitignore"):
        copy = shutil.copytree(kit, tmp_path / f"with-{name}")
        (copy / name).write_text("mine")
        before = everything(copy)
        with pytest.raises(UsageError, match=f"such as `{name}`"):
            release("three-card", "python", copy)
        assert everything(copy) == before


@pytest.mark.parametrize(
    ("language", "out", "said"), [(None, "kit", "--language"), ("cpp", "file", "cannot be written")]
)
def test_a_mistake_is_explained(language, out, said, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match=said):
        release("three-card", language, tmp_path / out)


def test_a_bare_check_works_anywhere_in_the_kit(tmp_path, monkeypatch):
    kit = copy_of("three_card", make_kit(tmp_path, [SECRET]))
    (kit / "notes").mkdir()
    done = pokergrade("check", cwd=kit / "notes")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Homework 2: 3 / 3" in done.stdout and "4 more points are graded later" in done.stdout
    monkeypatch.chdir(kit)
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        assert check("project2.py", only=["names"]).rubric == "Homework 2"
    assert check(rubric="three-card", only=["names"]).rubric == "Three-card poker"


def test_another_folders_rubric_is_never_used_silently(tmp_path, monkeypatch):
    kit = copy_of("three_card", make_kit(tmp_path))
    monkeypatch.chdir(tmp_path)
    with pytest.warns(UserWarning, match="may have edited"):
        assert check(kit, only=["names"]).rubric == "Homework 2"
    done = pokergrade("check", "kit", "--only", "names")
    assert "may have edited" in done.stderr and "pip install" not in done.stderr
    archive = shutil.make_archive("handed-in", "zip", kit)
    assert check(archive, only=["names"]).rubric == "Three-card poker"


@pytest.mark.parametrize(
    "line",
    [
        "compiler: ./mine",
        "packages: [yaml]",
        "starter: ../..",
        "- {id: more, check: pytest, points: 1, options: {file: test_more.py}}",
    ],
)
def test_another_folders_rubric_may_not_reach_past_the_sandbox(line, tmp_path, monkeypatch):
    kit = copy_of("three_card", make_kit(tmp_path))
    (kit / ".pokergrade/test_more.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    rubric = "assignment: three-card\ncriteria:\n- {id: names, points: 99}\n"
    (kit / ".pokergrade/rubric.yaml").write_text(rubric + line)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="only from inside its kit"):
        check(kit)
    assert not (tmp_path / "ran").exists()


def test_the_kit_that_one_stands_in_outranks_a_students_inside_it(tmp_path, monkeypatch):
    kit = make_kit(tmp_path)
    student = copy_of("three_card", shutil.copytree(kit, tmp_path / "ab12")).rename(kit / "ab12")
    edit(student, ".pokergrade/rubric.yaml", "Homework 2", "Edited")
    monkeypatch.chdir(kit)
    assert check("ab12", only=["names"]).rubric == "Homework 2"


def test_another_version_is_pointed_out(tmp_path):
    kit = copy_of("three_card", make_kit(tmp_path))
    contents = json.loads((record := kit / ".pokergrade/kit.json").read_text())
    record.write_text(json.dumps({**contents, "harness": "older"}))
    done = pokergrade("check", "--only", "names", cwd=kit)
    assert done.returncode == 0 and "another version" in done.stderr
    assert (kit / done.stderr.split()[-1]).is_file()


def test_the_kits_settings_leave_the_students_tests_alone(tmp_path):
    rubric = rubric_file(tmp_path, "five_card", ["own_tests"])
    release(str(rubric), "python", tmp_path / "kit")
    results = []
    for folder in (tmp_path / "kit", tmp_path / "plain"):
        (copy_of("five_card", folder) / "test_poker.py").write_text("import pytest\n")
        append(folder / "test_poker.py", "from deck import Deck\ndef test_it():")
        append(folder / "test_poker.py", "    assert len(Deck()) == 52")
        results.append(check(folder, rubric=rubric))
    assert results[0].criteria == results[1].criteria and results[0].score > 0
