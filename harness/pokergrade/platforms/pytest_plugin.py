"""Shows a kit's criteria as tests. It has no entry point: the kit's `pytest.ini` loads it."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.kit.contents import ASSIGNMENT, other_version
from pokergrade.errors import UsageError
from pokergrade.grading.assess import criteria_of
from pokergrade.grading.check import KIT_RUBRIC
from pokergrade.report import plain
from pokergrade.report.wording import clip, notices, out_of, total
from pokergrade.result import Result, Status, visible
from pokergrade.result.model import SLIP

_TEXT_LIMIT = 20_000
_OUTCOME = pytest.StashKey[Result | str]()
"""The result of the one grading run, or why there is none."""


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A `conftest.py` is student code too."""
    known = early_config.known_args_namespace
    if not _names_own_tests(known.file_or_dir):
        known.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    """With no arguments, the criteria are run, from any folder of the kit."""
    if config.args_source is pytest.Config.ArgsSource.ARGS:
        return
    if not (anchor := config.rootpath / ASSIGNMENT).is_file():
        raise pytest.UsageError(f"`{anchor}` is missing. Copy it back from the kit.")
    config.args = [str(anchor)]


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """pytest does not ask this about a file that is named on its command line."""
    return None if collection_path == config.rootpath / ASSIGNMENT else True


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path != parent.config.rootpath / ASSIGNMENT:
        return None
    return AssignmentFile.from_parent(parent, path=file_path)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if not isinstance(result := config.stash.get(_OUTCOME, None), Result):
        return
    terminalreporter.section(result.rubric)
    if result.slips:
        terminalreporter.line(plain.slips_text(result))
    terminalreporter.line(f"Score of what was checked: {out_of(total(result), result.max_score)}")
    for notice in notices(result):
        terminalreporter.line(f"{notice.title}: {notice.message}")
    for note in filter(None, [*(n.message for n in result.notes), other_version(config.rootpath)]):
        terminalreporter.line(f"Note: {note}")


class AssignmentFile(pytest.File):
    """The criteria and penalties. They hang on the assignment's text, for an editor to open."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            rubric = load_rubric(self.config.rootpath / KIT_RUBRIC)
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        penalties = [rule.id for rule in rubric.penalties]
        if SLIP in penalties:  # A slip is told before anything else.
            penalties.remove(SLIP)
            yield PenaltyItem.from_parent(self, name=f"penalty.{SLIP}")
        for criterion in criteria_of(rubric, hidden=False):
            item = CriterionItem.from_parent(self, name=criterion.id)
            item.extra_keyword_matches.add(criterion.group)
            yield item
        for name in penalties:
            yield PenaltyItem.from_parent(self, name=f"penalty.{name}")


class RubricItem(pytest.Item):
    """One line of the rubric."""

    def result(self) -> Result:
        if _OUTCOME not in self.config.stash:
            self.config.stash[_OUTCOME] = _grade(self.config.rootpath, self.session.items)
        if isinstance(outcome := self.config.stash[_OUTCOME], str):
            pytest.fail(outcome, pytrace=False)
        return outcome

    def reportinfo(self) -> tuple[Path, int, str]:
        lines = self.path.read_bytes().splitlines()
        mention = f"`{self.name.removeprefix('penalty.')}` |".encode()
        return self.path, next((n for n, line in enumerate(lines) if mention in line), 0), self.name


class CriterionItem(RubricItem):
    """Passes with full marks, and is skipped while a person has to decide."""

    def runtest(self) -> None:
        result = self.result()
        [criterion] = [each for each in result.criteria if each.id == self.name]
        if criterion.status is Status.PASSED:
            return
        mark = plain.mark_line(criterion)
        unmended = [plain.slips_text(result)] if result.slips and not result.mended else []
        reasons = "\n\n".join(dict.fromkeys([*unmended, *plain.reasons(criterion, result)]))
        # pytest shows the reason for a skip on one line.
        skipped = criterion.status is Status.MANUAL
        feedback = (". " if skipped else "\n\n").join(filter(None, [mark, reasons]))
        feedback = visible(clip(feedback, _TEXT_LIMIT))
        if skipped:
            pytest.skip(feedback)
        pytest.fail(feedback, pytrace=False)


class PenaltyItem(RubricItem):
    """Passes unless the penalty applies."""

    def runtest(self) -> None:
        result = self.result()
        if result.problem:
            pytest.skip(result.problem)
        said = [plain.slips_text(result)] if self.name == f"penalty.{SLIP}" else []
        for penalty, notice in zip(result.penalties, notices(result), strict=False):
            if self.name == f"penalty.{penalty.id}":
                said.append(f"{notice.title}: {notice.message}")
        if any(said):
            pytest.fail("\n\n".join(said), pytrace=False)


def _names_own_tests(arguments: Sequence[str]) -> bool:
    return any(each.partition("::")[0].endswith(".py") for each in arguments)


def _grade(kit: Path, selected: Sequence[pytest.Item]) -> Result | str:
    """In a process of its own, started where no file of the student's can shadow a module."""
    command = [sys.executable, "-m", "pokergrade", "check", str(kit), "--json=result.json"]
    command.append(f"--rubric={kit / KIT_RUBRIC}")
    if not any(isinstance(item, PenaltyItem) for item in selected):
        command += [f"--only={item.name}" for item in selected if isinstance(item, CriterionItem)]
    with TemporaryDirectory(prefix="pokergrade-") as folder:
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
        )
        if not (written := Path(folder, "result.json")).exists():
            after_progress = done.stderr[max(done.stderr.find("Error: "), 0) :]
            return after_progress or f"The grader ended with the status {done.returncode}."
        return Result.model_validate_json(written.read_bytes())
