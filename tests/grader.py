"""Ways for a test to run the grader, and to read what comes back."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import yaml

from pokergrade import check
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.poker.three_card import RESULTS
from samples import ROOT, Fault, edit, reference

COMMAND = [sys.executable, "-m", "pokergrade"]
FIVE = {question.id for question in QUESTIONS}
THREE = {result.id for result in RESULTS}


def pokergrade(*arguments, cwd=None, env=None) -> subprocess.CompletedProcess:
    """Run the real command. Whatever happens, it shows no traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    done.stderr = without_progress(done.stderr)
    return done


def without_progress(output: str) -> str:
    """Some output without its lines of progress, which depend on the machine's load."""
    return re.sub(r"(?m)^(Reading|Compiling|Checking|Trying|Looking).*\.\.\.\n", "", output)


def copy_of(assignment: str, folder: Path, *edits, language="python") -> Path:
    """The reference in `folder`, with edits of the form (file, old, new)."""
    ignore = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(reference(assignment, language), folder, ignore=ignore, dirs_exist_ok=True)
    for change in edits:
        edit(folder, *change)
    return folder


def append(path: Path, text: str) -> None:
    """Add lines to a file."""
    path.write_text(path.read_text(encoding="utf-8") + text + "\n", encoding="utf-8")


@cache
def _built_in(name: str) -> dict:
    return yaml.safe_load((ROOT / "rubrics" / f"{name}.yaml").read_text(encoding="utf-8"))


def rubric_file(folder: Path, assignment: str, only=None, more=(), **keys) -> Path:
    """A built-in rubric with only some of its criteria, some more, and other keys.

    It keeps the whole rubric's rules. With `rules={}`, they follow from the criteria that are kept.
    """
    keys = {"rules": {"royal": True, "without": []}, **keys}
    name = assignment.replace("_", "-")
    rubric = _built_in(name)
    kept = [each for each in rubric["criteria"] if only is None or each["id"] in only]
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump({**rubric, "criteria": [*kept, *more], **keys}))
    return path


def graded(submission: Path, assignment: str, only=None, **keys):
    """The result under a built-in rubric, narrowed to keep the test quick."""
    return check(submission, rubric=rubric_file(submission.parent, assignment, only, **keys))


def confirm_fault(fault: Fault, folder: Path, *, spared=frozenset()):
    """Grade a fault's behaviour, see that it gets its verdict, and return the result."""
    criteria = _built_in(fault.assignment.replace("_", "-"))["criteria"]
    behaviour = {each["id"] for each in criteria if each.get("group", "behaviour") == "behaviour"}
    result = graded(fault.build(folder / "work"), fault.assignment, behaviour - spared)
    assert lost(result) == fault.loses
    assert [each.id for each in result.diagnoses] == [fault.diagnosis] * bool(fault.diagnosis)
    for diagnosis in result.diagnoses:
        assert set(diagnosis.criteria) | {"program"} == fault.loses | {"program"}
    for name in fault.loses:
        assert criterion(result, name).score is not None and criterion(result, name).findings
    return result


def sampled(cases, every):
    """`make test` takes one case in `every`, and `make test-slow` the rest.

    The keys of a table name its rows.
    """
    named = cases.items() if isinstance(cases, dict) else [(None, each) for each in cases]
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            id=name,
            marks=[pytest.mark.slow] if number % every else [],
        )
        for number, (name, case) in enumerate(named)
    ]


def lost(result, group=None) -> set[str]:
    """The criteria that are short of full marks."""
    short = [each for each in result.criteria if each.score != each.max_score]
    return {each.id for each in short if group in (None, each.group)}


def criterion(result, name: str):
    """One criterion's result."""
    return next(each for each in result.criteria if each.id == name)


def source_line(folder: Path, finding) -> str:
    """The line that a finding points to."""
    place = finding.frames[-1]
    return (folder / place.file).read_text(encoding="utf-8").splitlines()[place.line - 1].strip()
