"""The autograder zip, run by its own scripts in Gradescope's layout."""

import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import jsonschema
import psutil
import pytest

from course.classroom import in_process
from grader import append, copy_of, rubric_file
from pokergrade import check
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.errors import UsageError
from pokergrade.grading import Settings, assess
from pokergrade.intake import read_submission
from pokergrade.platforms.hosted import autograding
from pokergrade.platforms.hosted.gradescope import results
from pokergrade.platforms.hosted.release import release_gradescope
from pokergrade.result.scoring import score
from pokergrade.sandbox import sandbox_available
from samples import ASSIGNMENTS, LANGUAGES, faults

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

TEXT, PLAIN = {"type": "string"}, {"const": "text"}
VISIBILITY = {"enum": ["visible", "hidden", "after_due_date", "after_published"]}
SCHEMA = {
    "additionalProperties": False,
    "required": ["score", "tests", "output_format", "test_output_format", "test_name_format"],
    "properties": {
        "score": {"type": "number", "minimum": 0},
        "execution_time": {"type": "integer"},
        "output": TEXT,
        "output_format": PLAIN,
        "test_output_format": PLAIN,
        "test_name_format": PLAIN,
        "visibility": VISIBILITY,
        "stdout_visibility": {"const": "hidden"},
        "tests": {
            "type": "array",
            "items": {
                "additionalProperties": False,
                "required": ["name", "visibility"],
                "properties": {
                    "name": TEXT,
                    "score": {"type": "number"},
                    "max_score": {"type": "number"},
                    "status": {"enum": ["passed", "failed"]},
                    "output": TEXT,
                    "tags": {"type": "array", "items": TEXT},
                    "visibility": VISIBILITY,
                    "extra_data": {"type": "object"},
                },
            },
        },
    },
}
MARKER = "marker-7f3a"
SECRET = {"id": "extra", "check": "straight", "points": 4, "hidden": True, "hint": MARKER}
VIVA = {"id": "viva", "check": "manual", "points": 5}
GIVES_UP = """\
from card import Card
from poker_hand import PokerHand

hand = PokerHand()
for rank in (2, 5, 7, 9, 12):
    hand.add_card(Card(rank, Card.CLUBS))
if not hand.is_flush():
    raise SystemExit("The flush was missed.")
print(hand.is_one_pair())
"""
ALWAYS_FLUSH = "def classify(a, b, c):\n    return 'Flush'\n"


def unpack(rubric, root: Path, language=None) -> Path:
    """Lay the zip out as Gradescope does."""
    release_gradescope(str(rubric), language, root / "out")
    with zipfile.ZipFile(root / "out" / "autograder.zip") as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, root / "source")).chmod(entry.external_attr >> 16)
    shutil.rmtree(root / "out")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission").mkdir()
    (root / "submission_metadata.json").write_text("{}")
    return root


def script(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def uninstalled(rubric, root: Path, language=None) -> Path:
    """With this Python in place of the one from setup.sh. `nobody` may be unable to read it."""
    run = f'unset POKERGRADE_USER; exec "{sys.executable}" "$@"'
    script(root / "pokergrade" / "bin" / "python", run)
    return unpack(rubric, root, language)


def start(root: Path, **env) -> subprocess.Popen:
    env = {**os.environ, "POKERGRADE_ROOT": str(root), **env}
    with (root / "stdout").open("w") as stdout:
        return subprocess.Popen([root / "run_autograder"], cwd=root, env=env, stdout=stdout)


def written(root: Path) -> dict:
    fields = json.loads((root / "results" / "results.json").read_text())
    jsonschema.validate(fields, SCHEMA)
    return fields


def autograded(root: Path, **env) -> dict:
    assert start(root, **env).wait() == 0
    return written(root)


def named(fields: dict, start: str) -> dict:
    return next(test for test in fields["tests"] if test["name"].startswith(start))


def test_the_total_is_that_of_grade_and_hidden_criteria_stay_hidden(tmp_path):
    revealed = {**SECRET, "id": "shown_later", "reveal": True, "hint": "a later hint"}
    rubric = rubric_file(tmp_path, "three_card", ["flush", "names"], [SECRET, revealed, VIVA])
    root = uninstalled(rubric, tmp_path / "autograder")
    fault = next(f for f in faults() if f.assignment == "three_card" and "straight" in f.loses)
    work = fault.build(root / "submission")
    (work / "project2.py").rename(work / "Project2.py")
    (work / "rubric.yaml").write_text("assignment: three-card\ncriteria: [{id: files, points: 99}]")
    shutil.copytree(work, tmp_path / "class" / "ab12")
    out = tmp_path / "out"
    in_process("grade", tmp_path / "class", "--rubric", rubric, "--out", out, "--no-sandbox")
    ours = json.loads((out / "students" / "ab12" / "result.json").read_text())

    fields = autograded(root)

    assert fields["score"] == ours["score"] > 0
    assert fields["score"] == pytest.approx(sum(test.get("score", 0) for test in fields["tests"]))
    assert named(fields, "Penalty")["score"] == -2
    hidden, later, viva = (named(fields, name) for name in ("Extra", "Shown later", "Viva"))
    assert hidden["visibility"] == later["visibility"] == "after_published"
    assert hidden["score"] < 4 and hidden["output"] == "" and "a later hint" in later["output"]
    assert MARKER not in json.dumps(fields) and MARKER in (root / "stdout").read_text()
    assert "Extra" not in fields["output"] and "8 more points are graded later" in fields["output"]
    assert "score" not in viva and "awaiting a mark" in viva["name"]
    for name in ("source", "results", "submission", "submission_metadata.json"):
        assert not (root / name).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({}, "Nothing was handed in"),
        ({"project2.py": "def classify(:\n"}, "project2.py"),
        ({"project2.cpp": "int main() { return 0; }\n"}, "written in Python"),
    ],
)
def test_a_submission_that_cannot_be_loaded_gets_a_result(files, said, tmp_path):
    rubric = load_rubric(rubric_file(tmp_path, "three_card", ["flush"]))
    (work := tmp_path / "submission").mkdir()
    for name, text in files.items():
        (work / name).write_text(text)
    fields = results(
        *autograding.autograde(work, rubric, autograding.PlatformLimits("python", 300))
    )
    jsonschema.validate(fields, SCHEMA)
    assert fields["score"] == named(fields, "Flush")["score"] == 0
    assert said in fields["output"]


def test_running_out_of_time_gives_a_result_that_is_no_zero(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", ["flush"], limits={"call_seconds": 600})
    root = uninstalled(rubric, tmp_path / "a", "python")
    (root / "submission" / "other.cpp").write_text("int main() {}\n")
    (root / "submission" / "project2.py").write_text(
        "def classify(a, b, c):\n    while True:\n        pass\n"
    )
    fields = autograded(root, POKERGRADE_SECONDS="1")
    assert "? / 2" in fields["output"] and "ran out of time" in fields["output"]
    assert "score" not in named(fields, "Flush (grader error")


def test_a_fault_among_hidden_criteria_changes_nothing_visible(tmp_path, monkeypatch):
    def assess_hidden(*arguments):
        raise ValueError(MARKER)

    monkeypatch.setattr(autograding, "assess_hidden", assess_hidden)
    rubric = load_rubric(rubric_file(tmp_path, "three_card", ["flush"], [SECRET]))
    work = copy_of("three_card", tmp_path / "work")
    fields = results(*autograding.autograde(work, rubric, autograding.PlatformLimits("any", 300)))
    assert named(fields, "Flush")["score"] == fields["score"] == 2
    assert "score" not in named(fields, "Extra (grader error")
    assert MARKER not in json.dumps(fields) and "Provisional" not in fields["output"]


@pytest.mark.parametrize("feedback", ["full", "scores"])
def test_the_rubric_sets_how_much_is_said(feedback, tmp_path):
    rubric = rubric_file(tmp_path, "three_card", ["straight"], feedback=feedback)
    (tmp_path / "project2.py").write_text(f"{ALWAYS_FLUSH}\n    return 'Straight'\n")
    result = check(tmp_path / "project2.py", rubric=rubric)
    assert ("Cards:" in json.dumps(results(result, result))) == (feedback == "full")


def test_hidden_tests_of_a_faulty_class_score_as_in_grade(tmp_path):
    own_tests = {"id": "own_tests", "points": 10, "hidden": True}
    rubric = load_rubric(rubric_file(tmp_path, "five_card", ["flush"], [own_tests]))
    work = copy_of("five_card", tmp_path / "work")
    append(work / "poker_hand.py", "PokerHand.is_flush = lambda self: False")
    (work / "test_poker.py").write_text(GIVES_UP)
    _, whole = autograding.autograde(work, rubric, autograding.PlatformLimits("any", 300))
    settings = Settings(hidden=True, sandboxed=sandbox_available())
    assert whole.criteria == score(assess(read_submission(work), rubric, settings), rubric).criteria
    assert [(each.status, each.score) for each in whole.criteria[1:]] == [("manual", None)]


@pytest.mark.parametrize(
    ("language", "compiler", "asked"),
    [("python", None, None), (None, None, "g++"), ("cpp", "ccache clang++-15 -g", "clang-15")],
)
def test_setup_asks_apt_for_only_what_is_missing(language, compiler, asked, tmp_path):
    keys = {"compiler": compiler, "packages": ["yaml"]}
    root = unpack(rubric_file(tmp_path, "three_card", **keys), tmp_path / "a", language)
    tools, log = tmp_path / "tools", tmp_path / "log"
    record = f'echo "${{0##*/}} $*" >> "{log}"'
    for tool in (
        tools / "python3",
        root / "pokergrade/bin/pip",
        root / "pokergrade/bin/pokergrade",
    ):
        script(tool, record)
    script(tmp_path / "compiler", "")
    copies = (f'/bin/cp "{tmp_path}/compiler" "{tools}/{name}"' for name in ("g++", "clang++-15"))
    script(tools / "apt-get", "\n".join([record, *copies]))
    env = {"PATH": str(tools), "POKERGRADE_ROOT": str(root)}
    subprocess.run([shutil.which("bash"), root / "source" / "setup.sh"], env=env, check=True)
    calls = log.read_text().splitlines()
    installs = [call.partition("recommends ")[2] for call in calls if "apt-get install" in call]
    assert installs == ([asked] if asked else [])
    assert next(call for call in calls if call.startswith("pip")).endswith(".whl PyYAML")


def test_release_says_what_to_set_and_replaces_nothing(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", more=[VIVA], limits={"memory_mb": 1024})
    said = in_process("release", "--rubric", rubric, "--to", "gradescope", "--out", tmp_path).stdout
    assert "points to 25." in said and "other 5 points" in said and "1280 MB" in said
    before = (tmp_path / "autograder.zip").read_bytes()
    with pytest.raises(UsageError, match="already there"):
        release_gradescope("five-card", None, tmp_path)
    assert (tmp_path / "autograder.zip").read_bytes() == before


@pytest.fixture(scope="module")
def image():
    """What setup.sh makes of a machine whose `python3` is 3.10, for each assignment."""
    find = [sys.executable, "-m", "uv", "python", "find", "--system", "--resolve-links", "3.10"]
    found = subprocess.run(find, capture_output=True, text=True).stdout.strip()
    if not found or not all(each.stat().st_mode & stat.S_IXOTH for each in Path(found).parents):
        pytest.skip("needs a Python 3.10 on PATH that every user can run")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        (top / "python3").symlink_to(found)
        for assignment in ASSIGNMENTS:
            root = unpack(rubric_file(top, assignment, packages=["six"]), top / assignment)
            path = f"{top}{os.pathsep}{os.environ['PATH']}"
            env = {**os.environ, "PATH": path, "POKERGRADE_ROOT": str(root)}
            subprocess.run(["bash", root / "source" / "setup.sh"], env=env, check=True)
            assert (root / "pokergrade" / "lib" / "python3.10").is_dir()
        yield top


@pytest.fixture
def without_landlock(image):
    switch = image / "three_card/pokergrade/lib/python3.10/site-packages/switch.pth"
    switch.write_text("import pokergrade.sandbox.landlock as it; it.version = lambda: 0\n")
    yield
    switch.unlink()


def hand_in(image: Path, assignment: str, language: str) -> Path:
    root = image / assignment
    for name in ("submission", "results", "cache"):
        shutil.rmtree(root / name, ignore_errors=True)
    return copy_of(assignment, root / "submission", language=language)


def within_768_mb(root: Path) -> dict:
    """Sums the proportional set sizes of the whole tree, some 50 times a second."""
    process, peak = start(root), 0
    top = psutil.Process(process.pid)
    while process.poll() is None:
        try:
            family = [top, *top.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        except psutil.Error:
            continue
        time.sleep(0.02)
    fields = written(root)
    print(f"peak {peak >> 20} MB, {fields['execution_time']} s, score {fields['score']}")
    assert process.returncode == 0 and 0 < peak < 768 << 20
    assert not any("grader error" in test["name"] for test in fields["tests"]), fields["output"]
    return fields


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("assignment", "most"), [("five_card", 100), ("three_card", 25)])
def test_the_reference_gets_full_marks_once_installed(image, assignment, most, language):
    hand_in(image, assignment, language)
    assert within_768_mb(image / assignment)["score"] == most


@pytest.mark.slow
def test_the_largest_standard_headers_still_compile(image):
    work = hand_in(image, "three_card", "cpp")
    append(work / "project2.cpp", '#include <bits/stdc++.h>\nstd::regex digits("[0-9]+");')
    fields = within_768_mb(image / "three_card")
    assert {t["status"] for t in fields["tests"] if t["tags"] == ["behaviour"]} == {"passed"}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_student_code_is_nobody_and_has_the_rubrics_packages(image, without_landlock):
    root, work = image / "three_card", hand_in(image, "three_card", "python")
    seen = f"os.getuid(), six.PY3, os.path.exists('{root}/source/setup.sh')"
    append(work / "project2.py", f"import os, six\nraise ValueError({seen})")
    assert "(65534, True, False)" in json.dumps(within_768_mb(root))


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_reference_gets_full_marks_without_landlock(image, language, without_landlock):
    hand_in(image, "three_card", language)
    fields = within_768_mb(image / "three_card")
    assert fields["score"] == 25 and "No sandbox" in fields["output"]


BODIES = {
    "python-hangs": "while True: pass",
    "python-fills-memory": "while True: HELD.append(b'x' * 10**7)",
    "cpp-hangs": "for (volatile int i = 0;; i = 1) {}",
    "cpp-fills-memory": "for (;;) new std::string(10000000, 'x');",
}


@pytest.mark.slow
@pytest.mark.parametrize("trouble", BODIES)
def test_trouble_in_every_method_is_marked_within_the_limits(image, trouble):
    language = trouble.partition("-")[0]
    work = hand_in(image, "five_card", language)
    for path in [*work.glob("*.py"), *work.glob("*.cpp")]:
        lines = ["HELD = []" if language == "python" else "#include <string>"]
        for line in path.read_text().splitlines():
            lines.append(line)
            if line.lstrip().startswith("def ") and "__init__" not in line:
                lines.append(f"{line.partition('def ')[0]}    {BODIES[trouble]}")
            elif language == "cpp" and line.endswith(("const {", "main() {")):
                lines.append(BODIES[trouble])
        path.write_text("\n".join(lines) + "\n")
    assert named(within_768_mb(image / "five_card"), "Flush")["score"] == 0


@pytest.mark.slow
def test_a_file_that_exhausts_the_compiler_is_marked_within_the_limits(image):
    work = hand_in(image, "three_card", "cpp")
    macros = [f"#define M{n + 1} M{n} M{n}" for n in range(30)]
    append(work / "project2.cpp", "\n".join(["#define M0 1,", *macros, "int big[] = {M30};"]))
    assert "limit of time or memory" in json.dumps(within_768_mb(image / "three_card"))
