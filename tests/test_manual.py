"""The tutorial does what it shows, and the manual's links and lists are true."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
import yaml
from markdown_it import MarkdownIt

from grader import without_progress
from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.sandbox import sandbox_available
from samples import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def tokens(page: Path):
    return MarkdownIt("gfm-like", {"linkify": False}).parse(page.read_text("utf-8"))


def fits(shown: str, output: str) -> bool:
    """`...` stands for any text, and on a line of its own for any lines."""
    pattern = re.escape(shown).replace("\\.\\.\\.\\\n", ".*").replace(r"\.\.\.", ".*")
    return bool(re.fullmatch(pattern, output, re.S))


def served(command: str, **how) -> str:
    """What `review` prints. Its queue is fetched, and then it gets Ctrl-C."""
    with subprocess.Popen([*shlex.split(command), "--no-browser"], **how) as server:
        try:
            said = server.stdout.readline() + server.stdout.readline()
            with urlopen(re.search(r"http://\S+", said)[0]) as page:
                queue = page.read().decode()
        finally:
            server.send_signal(signal.SIGTERM)
    assert "Dee Okoro" in queue and "Eli Tongeren" in queue
    return said


@pytest.mark.skipif(not sandbox_available(), reason="the tutorial grades in the sandbox")
def test_the_tutorial_gives_the_output_that_it_shows(tmp_path):
    """A YAML block is added to the rubric. The block that installs pokergrade is not run."""
    here = shutil.copytree(ROOT / "docs" / "tutorial", tmp_path / "hw2")
    env = {name: value for name, value in os.environ.items() if "POKERGRADE" not in name}
    env |= {"COLUMNS": "80", "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    how = {"env": env, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    commands = []
    for block in (each for each in tokens(ROOT / "docs" / "tutorial.md") if each.type == "fence"):
        if block.info == "yaml":
            with (here / "hw2.yaml").open("a", encoding="utf-8") as rubric:
                rubric.write(block.content)
        for step in re.split(r"(?m)^\$ ", block.content)[1:]:
            command, _, shown = step.partition("\n")
            commands.append(command.split()[:2])
            if command.startswith("cd "):
                here = (here / command[3:]).resolve()
                continue
            if command.startswith("pokergrade review"):
                output = served(command, cwd=here, **how)
            else:
                output = subprocess.run(command, shell=True, cwd=here, **how).stdout
            assert fits(shown, without_progress(output)), f"$ {command}\n{output}"
    assert commands.count(["pokergrade", "export"]) == 2


def anchors(page: Path) -> set[str]:
    parts = tokens(page)
    headings = (parts[n + 1].content for n, it in enumerate(parts) if it.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page: Path) -> list[str]:
    inline = (each for token in tokens(page) for each in token.children or ())
    found = (each.attrs.get("href") or each.attrs.get("src") for each in inline)
    return [each for each in found if each and "://" not in each]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_readme_lists_every_page():
    assert {ROOT / link.partition("#")[0] for link in links(PAGES[0])} >= set(PAGES[1:])


def test_the_options_of_style_are_listed_with_their_defaults():
    [block] = [it for it in tokens(ROOT / "docs/reference/style.md") if it.type == "fence"]
    checks = ASSIGNMENTS["five-card"].checks
    for name, options in yaml.safe_load(block.content).items():
        assert options == checks[name].options().model_dump(mode="json")
