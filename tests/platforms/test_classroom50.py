"""The Classroom 50 bundle, and the whole numbers that it reports."""

import json
import os
import subprocess
import sys
import zipfile

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.classroom import in_process
from grader import copy_of, rubric_file
from pokergrade.errors import UsageError
from pokergrade.platforms.hosted.classroom50 import result_fields
from pokergrade.platforms.hosted.release import release_classroom50
from pokergrade.result import Assessment, Verdict
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric

ENV = {
    "CLASSROOM": "cs1",
    "ASSIGNMENT": "poker",
    "ASSIGNMENT_TYPE": "individual",
    "OWNER": "aquill",
    "SUBMISSION_TAG": "submit/2026-03-04T21-05-09Z-a1b2c3d",
    "COMMIT_URL": "https://example.invalid/commit",
    "RELEASE_URL": "https://example.invalid/release",
    "GITHUB_ACTIONS": "true",
}
WORD, WHOLE = {"type": "string", "minLength": 1}, {"type": "integer", "minimum": 0}
TEST = {"test-name": WORD, "passed": {"type": "boolean"}, "score": WHOLE, "max-score": WHOLE}
TOP = {
    **dict.fromkeys(["classroom", "assignment", "owner", "commit", "release", "review"], WORD),
    "schema": {"const": "classroom50/result/v1"},
    "assignment_type": {"enum": ["individual", "group", "team"]},
    "submission": {"pattern": "^submit/"},
    "datetime": {"pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$"},
    "score": WHOLE,
    "max-score": WHOLE,
    "tests": {"type": "array", "items": {"properties": TEST, "required": list(TEST)}},
}
FORMAT = jsonschema.Draft202012Validator(
    {"properties": TOP, "required": list(TOP), "additionalProperties": False}
)
MARKER = "marker-7f3a"
MORE = [
    {"id": "extra", "check": "straight", "points": 4, "hidden": True, "hint": MARKER},
    {"id": "viva", "check": "manual", "points": 5},
]


def valid(fields: dict) -> dict:
    FORMAT.validate(fields)
    assert all(each["score"] <= each["max-score"] for each in [fields, *fields["tests"]])
    return fields


def run(checkout, *arguments) -> tuple[int, dict]:
    done = subprocess.run([sys.executable, *arguments], cwd=checkout, env={**os.environ, **ENV})
    return done.returncode, valid(json.loads((checkout / "result.json").read_text()))


def uninstalled(bundle, checkout, seconds=300) -> tuple[int, dict]:
    """What `autograder.py` runs once it has installed the wheel."""
    module = "pokergrade.platforms.hosted.classroom50"
    return run(checkout, "-I", "-m", module, bundle / "rubric" / "rubric.yaml", "any", str(seconds))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classroom50")
    rubric = rubric_file(folder, "three_card", ["flush", "straight"], MORE, packages=["yaml"])
    out = folder / "cs1" / "autograders" / "poker"
    said = in_process("release", "--rubric", rubric, "--to", "classroom50", "--out", out).stdout
    assert "out of 5." in said and "(9 points) are not graded there" in said
    return out


def test_the_public_bundle_holds_nothing_hidden(bundle):
    contents = [path.read_bytes() for path in bundle.rglob("*") if path.is_file()]
    assert sum(map(len, contents)) < 10 << 20
    with zipfile.ZipFile(next(bundle.glob("*.whl"))) as wheel:
        contents += map(wheel.read, wheel.namelist())
    assert not any(MARKER.encode() in content for content in contents)


def test_a_correct_solution_passes_whatever_is_left_for_later(bundle, tmp_path):
    status, fields = uninstalled(bundle, copy_of("three_card", tmp_path))
    assert (status, fields["score"], fields["max-score"]) == (0, 5, 5)
    assert [test["passed"] for test in fields["tests"]] == [True, True]
    body = (tmp_path / "release-body.md").read_text(encoding="utf-8")
    assert "4 more points are graded later" in body and "yet to mark Viva" in body


def test_an_empty_repository_is_a_zero_and_no_error(bundle, tmp_path):
    status, fields = uninstalled(bundle, tmp_path)
    assert (status, fields["score"], fields["max-score"]) == (0, 0, 5)


def test_a_run_that_does_not_finish_is_an_error(bundle, tmp_path):
    (tmp_path / "project2.py").write_text("def classify(a, b, c):\n    while True:\n        pass\n")
    status, fields = uninstalled(bundle, tmp_path, seconds=0)
    assert status == 1 and not any(test["passed"] for test in fields["tests"])


def test_a_file_of_the_instructors_is_never_replaced(tmp_path):
    (tmp_path / "autograder.py").write_text("mine")
    with pytest.raises(UsageError, match="already there"):
        release_classroom50("three-card", None, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from([1, 3, 2.5, 0.29, 0.01]), st.sampled_from([1000, 999, 500, 0])),
        min_size=1,
        max_size=4,
    ),
    st.booleans(),
)
def test_only_a_faultless_solution_gets_full_marks(marks, misnamed):
    criteria = [{"id": f"c{n}", "check": "flush", "points": m[0]} for n, m in enumerate(marks)]
    penalties = [{"id": "file_name", "points": 0.25}]
    rubric = Rubric(assignment="three-card", criteria=criteria, penalties=penalties)
    assessment = Assessment(
        student="ab12",
        verdicts={f"c{n}": Verdict(share=(mark[1], 1000)) for n, mark in enumerate(marks)},
        broken_rules={"file_name": "Misnamed."} if misnamed else {},
    )
    result = score(assessment, rubric)
    fields = valid(result_fields(result, ENV))
    assert (fields["score"] == fields["max-score"]) == result.has_every_automatic_point
    assert all(test["passed"] for test in fields["tests"]) == result.has_every_automatic_point
    factor = round(fields["max-score"] / result.max_score)
    assert 0 <= round(result.score * factor, 6) - fields["score"] < 1


@pytest.mark.slow
def test_the_entry_script_uses_nothing_of_the_students_but_the_code(bundle, tmp_path):
    checkout = copy_of("three_card", tmp_path / "checkout", language="cpp")
    for name in ("venv.py", "pip.py", "pokergrade.py"):
        (checkout / name).write_text("raise SystemExit(9)\n")
    (checkout / "rubric.yaml").write_text("not a rubric")
    (tmp_path / "other").write_text("kept")
    (checkout / "result.json").symlink_to(tmp_path / "other")
    status, fields = run(checkout, bundle / "autograder.py")
    assert (status, fields["score"], fields["max-score"]) == (0, 5, 5)
    assert (tmp_path / "other").read_text() == "kept"
