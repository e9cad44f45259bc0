"""Shows a result on GitHub Actions. Anywhere else, this does nothing."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pokergrade.intake.litter import is_litter
from pokergrade.report import grouping, plain
from pokergrade.report.wording import clip, notices, slip_opening, titles
from pokergrade.result import Finding, Result, visible

_SUMMARY_BYTES = 1 << 20
_ANNOTATIONS = 10
"""How many of each severity a step may show."""
# GitHub keeps 4,096 UTF-16 units of a message, and one character may take two.
_MESSAGE_LIMIT = 2000
_TITLE_LIMIT = 120
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = {**_IN_MESSAGE, **str.maketrans({":": "%3A", ",": "%2C"})}

_Annotation = tuple[str, str, str, Finding | None]
"""A severity, a title, a message, and the finding that says where it belongs."""


@contextmanager
def commands_stopped() -> Iterator[None]:
    """Have the runner obey nothing that is printed meanwhile."""
    if not _on_actions():
        yield
        return
    token = os.urandom(16).hex()
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)


def publish(result: Result, submission_path: Path) -> None:
    """Annotate the source and add to the job's summary. Call it outside `commands_stopped`."""
    annotate(result, submission_path)
    if _on_actions() and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
        _append_summary(result, summary)


def annotate(result: Result, submission_path: Path) -> None:
    """Print as many annotations as GitHub shows."""
    if not _on_actions():
        return
    shown: Counter[str] = Counter()
    for severity, title, message, finding in _annotations(result.for_student()):
        shown[severity] += 1
        if shown[severity] <= _ANNOTATIONS:
            properties = {**_place(finding, submission_path), "title": clip(title, _TITLE_LIMIT)}
            print(_command(severity, properties, clip(message, _MESSAGE_LIMIT)), flush=True)


def _on_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _annotations(result: Result) -> Iterator[_Annotation]:
    """The most telling first. Style has a severity, and so an allowance, of its own."""
    for slip in result.slips:
        place = Finding(message=slip.change, frames=(slip.at,))
        yield "error", "Slip", f"{slip_opening(result)}\n{plain.slip_text(slip)}", place
    if result.problem:
        yield "error", "Not graded", result.problem, None
    problems = plain.problems(result)
    for problem in problems:
        yield _severity(problem), titles(problem.criteria), problem.text, problem.example
    for notice in notices(result)[: len(result.penalties)]:
        yield "error", notice.title, notice.message, None
    for problem in problems:
        for finding in problem.others:
            yield _severity(problem), titles(problem.criteria), plain.finding_text(finding), finding
    for topic in grouping.notes(result):
        for note in topic.findings:
            yield "notice", "Note", plain.finding_text(note), note


def _severity(problem: plain.Problem) -> str:
    serious = any(each.group != "style" and each.score is not None for each in problem.criteria)
    return "error" if serious else "warning"


def _place(finding: Finding | None, submission_path: Path) -> dict[str, str]:
    """The file from the top of the repository, and the line. A file in an archive has neither."""
    if not (finding and finding.frames):
        return {}
    location = finding.frames[-1]
    repository = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    for path in _candidates(submission_path.resolve(), location.file):
        if os.path.isfile(path) and path.is_relative_to(repository):
            file = path.relative_to(repository).as_posix()
            # A notebook's lines are counted within a cell, and GitHub would count them in its JSON.
            line = 1 if path.suffix.lower() == ".ipynb" else max(location.line, 1)
            return {"file": file, "line": str(line)}
    return {}


def _candidates(submission: Path, file: str) -> Iterator[Path]:
    """A result's paths start at the folder that holds all the code, which may lie further in."""
    if submission.name == file and submission.is_file():
        yield submission
    for folder, inner, _ in os.walk(submission):
        inner[:] = sorted(name for name in inner if not is_litter(name))
        yield Path(folder, file)


def _command(severity: str, properties: dict[str, str], message: str) -> str:
    listed = ",".join(f"{k}={visible(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    line = f"::{severity} {listed}::{visible(message).translate(_IN_MESSAGE)}"
    # The older form of a command counts anywhere in a line.
    return line.replace("##[", "##\\[")


def _append_summary(result: Result, path: str) -> None:
    from pokergrade.report.markdown import render_markdown

    try:
        with open(path, "ab") as file:
            # A summary that is over the limit is dropped whole, with what others wrote in it.
            room = _SUMMARY_BYTES - file.tell() - 1
            if text := render_markdown(result, room):
                file.write(b"\n" + text.encode())
    except OSError as error:
        print(f"The job summary could not be written: {error.strerror}.", file=sys.stderr)
