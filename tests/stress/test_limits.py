"""Input past a limit is refused with its reason, by a process with little memory and time."""

import json
import os
import subprocess
import sys

import pytest

from samples import ROOT
from stress.oversized import CASES

COSTLY = [
    *("zip bomb", "names", "folders", "archive size", "roster cells", "workbook bomb"),
    *("notebook size", "notebook text", "notebook values"),
    *("tar bomb", "tar name", "rubric depth", "rubric merges", "roster rows"),
]


@pytest.mark.parametrize(
    "cases",
    [
        pytest.param([case for case in CASES if case not in COSTLY], id="cheap"),
        pytest.param(COSTLY, id="costly", marks=pytest.mark.slow),
    ],
)
def test_each_is_settled_within_the_caps(cases, tmp_path):
    for case in cases:
        name, make, _ = CASES[case]
        (tmp_path / case).mkdir()
        (tmp_path / case / name).write_bytes(make())
    done = subprocess.run(
        [sys.executable, "-m", "stress.capped", *(tmp_path / case for case in cases)],
        cwd=ROOT / "tests",
        # numpy reserves address space for each core.
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    said = dict(map(json.loads, done.stdout.splitlines()))
    assert {case: said[case] for case in cases if CASES[case][2] not in said[case]} == {}
