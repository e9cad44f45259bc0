"""A class with troublemakers in it, graded while other processes want every core."""

import json
import os
import random
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

import psutil
import pytest

from grader import pokergrade, rubric_file
from pokergrade.sandbox import sandbox_available
from stress.troublemakers import ORDINARY, TROUBLE

pytestmark = pytest.mark.skipif(not sandbox_available(), reason="no sandbox on this machine")

LIMITS = {"call_seconds": 0.3, "load_seconds": 0.3, "memory_mb": 128}
SAMPLE = ("hang-in-method", "flood-at-load", "memory-in-method", "crash-at-load")


@contextmanager
def busy_cores():
    command = [sys.executable, Path(__file__).with_name("spinner.py")]
    with ExitStack() as stack:
        spinners = []
        for core in os.sched_getaffinity(0):
            spinners.append(stack.enter_context(subprocess.Popen([*command, str(core)])))
            stack.callback(spinners[-1].kill)
        yield
        assert all(each.poll() is None for each in spinners)


def grade(folder, kinds, rubric):
    """Each student's result, once it is seen that the run left nothing behind."""
    for student, kind in kinds.items():
        kind.hand_in(folder / "class" / student)
    (scratch := folder / "scratch").mkdir()
    arguments = ("grade", folder / "class", "--rubric", rubric, "--out", folder / "out")
    done = pokergrade(*arguments, cwd=scratch, env={"TMPDIR": str(scratch)})
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Code was run for {len(kinds)}" in done.stdout.replace(",", "")
    # The grader starts in `scratch`, and each of its children there or below.
    everyone = psutil.process_iter(["cwd"])
    ours = [each for each in everyone if (each.info["cwd"] or "").startswith(str(scratch))]
    assert psutil.wait_procs(ours, timeout=5)[1] == []
    assert list(scratch.iterdir()) == []
    results = folder / "out" / "students"
    return {each: json.loads((results / each / "result.json").read_bytes()) for each in kinds}


def verdict(result):
    """Every score and finding, and whether fewer hands were asked."""
    return {key: result[key] for key in ("score", "criteria", "notes", "cut_short", "provisional")}


def lost(result):
    return {each["id"] for each in result["criteria"] if each["score"] != each["max_score"]}


@pytest.mark.parametrize(
    ("size", "trouble"),
    [
        pytest.param(7, [each for each in TROUBLE if each.name in SAMPLE], id="sample"),
        pytest.param(200, TROUBLE, id="every-kind", marks=pytest.mark.slow),
    ],
)
def test_trouble_and_load_change_no_other_grade(size, trouble, tmp_path):
    rubric = rubric_file(tmp_path, "three_card", {"flush", "straight"}, limits=LIMITS)
    quiet = grade(tmp_path / "quiet", {kind.name: kind for kind in ORDINARY}, rubric)
    assert [lost(quiet[kind.name]) for kind in ORDINARY] == [kind.loses for kind in ORDINARY]

    mostly_right = [*ORDINARY, *[ORDINARY[0]] * 7]
    mixed = [*trouble, *islice(cycle(mostly_right), size - len(trouble))]
    random.Random(0).shuffle(mixed)
    kinds = {f"s{number:04}-{kind.name}": kind for number, kind in enumerate(mixed)}
    with busy_cores():
        results = grade(tmp_path / "busy", kinds, rubric)

    assert {each: lost(results[each]) for each in kinds} == {s: k.loses for s, k in kinds.items()}
    for student, kind in kinds.items():
        result = results[student]
        if kind in ORDINARY:
            assert verdict(result) == verdict(quiet[kind.name]), student
        else:
            findings = [each for line in result["criteria"] for each in line["findings"]]
            # A program that exits before it names a result is left for a person to read.
            assert result["provisional"] == (kind.name == "exit-in-cpp"), student
            assert findings if kind.loses else result["notes"], student
