"""The kit's workflows are valid, and their commands work in a kit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from course.classroom import in_process
from grader import copy_of, rubric_file
from pokergrade.authoring.kit.documents import workflow_files
from samples import ROOT

GITHUB, GITLAB = ".github/workflows/check.yml", ".gitlab-ci.yml"
FILES = workflow_files(".pokergrade/my rubric.yaml", ".pokergrade/p.whl", "cpp", ["yaml"])


def commands(name: str, text: str) -> list[str]:
    workflow = yaml.safe_load(text)
    if name == GITLAB:
        return workflow["check"]["script"]
    return [step["run"] for step in workflow["jobs"]["check"]["steps"] if "run" in step]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
@pytest.mark.parametrize("whose", ["the kit's", "our own"])
def test_actionlint_accepts_the_workflow(whose):
    text = (
        FILES[GITHUB] if whose == "the kit's" else (ROOT / ".github/workflows/ci.yml").read_text()
    )
    done = subprocess.run(["actionlint", "-"], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_job_only_reads_and_uploads_the_report_when_points_are_lost():
    workflow = yaml.safe_load(FILES[GITHUB])
    checkout, *_, upload = workflow["jobs"]["check"]["steps"]
    assert workflow["permissions"] == {"contents": "read"}
    assert checkout["with"]["persist-credentials"] is False
    assert "!cancelled()" in upload["if"]
    assert yaml.safe_load(FILES[GITLAB])["check"]["artifacts"]["when"] == "always"


@pytest.mark.parametrize("name", FILES)
def test_the_rubrics_packages_are_installed_and_paths_are_quoted(name):
    install, check = commands(name, FILES[name])
    assert install.split()[-2:] == ["./.pokergrade/p.whl", "PyYAML"]
    assert "--rubric '.pokergrade/my rubric.yaml'" in check


@pytest.mark.skipif(os.name == "nt", reason="the workflows run on Linux")
@pytest.mark.parametrize(
    ("name", "install"),
    [(GITHUB, False), (GITLAB, False), pytest.param(GITHUB, True, marks=pytest.mark.slow)],
)
def test_the_commands_work_in_a_kit(name, install, tmp_path):
    kit, rubric = tmp_path / "kit", rubric_file(tmp_path, "three_card", ["flush"])
    in_process("release", "--rubric", rubric, "--language", "python", "--out", kit)
    programs = Path(sys.executable).parent
    lines = commands(name, (kit / name).read_text())
    if install:
        subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
        programs = tmp_path / "env" / "bin"
    env = {
        **os.environ,
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_ACTIONS": "true" if name == GITHUB else "",
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "RUNNER_TEMP": str(tmp_path),
    }

    def status(line: str) -> int:
        return subprocess.run(["bash", "-ec", line], cwd=kit, env=env).returncode

    if install:
        assert status(lines[0]) == 0
    assert status(lines[1]) == 1
    if name == GITHUB:
        assert (tmp_path / "report.html").exists()
        assert "0 / 2" in (tmp_path / "summary").read_text(encoding="utf-8")
    else:
        artifacts = yaml.safe_load((kit / name).read_text())["check"]["artifacts"]
        assert all((kit / path).exists() for path in artifacts["paths"])
        assert ElementTree.parse(kit / artifacts["reports"]["junit"]).find(".//failure") is not None
        copy_of("three_card", kit)
        assert status(lines[1]) == 0
