"""A Python submission, ready to be run."""

import ast
import copy
import json
import marshal
import os
import platform
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePosixPath
from typing import Any

from pokergrade.intake import Source, plain_name
from pokergrade.result import Finding, Location
from pokergrade.runner.calls import OPERANDS, Call
from pokergrade.runner.project import Inspection, Job, Variant
from pokergrade.runner.python import interpreter
from pokergrade.runner.python.bound import BoundNames
from pokergrade.runner.python.counterparts import notes_on_counterparts
from pokergrade.runner.python.loading import (
    Interruption,
    Statement,
    WantedInput,
    follow,
    notes_on_stand_ins,
    worth_a_note,
)
from pokergrade.runner.python.mistakes import first_mistake
from pokergrade.runner.python.outline import (
    defines,
    definitions,
    does_something,
    modules_imported,
    without_magics,
)
from pokergrade.runner.replies import Crashed, Overran, parse_line, read_frames
from pokergrade.runner.session import Driver, Session
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.account import confirm_reach

MOST_RESTARTS = 12
MOST_OVERRUNS = 3
MOST_NOTES = 8
_CHILD = Path(__file__).with_name("child")
_SLOW_TO_IMPORT = {
    *("collections", "copy", "dataclasses", "decimal", "enum", "itertools", "logging", "math"),
    *("pathlib", "secrets", "statistics", "string", "textwrap", "typing", "unittest"),
    *("asyncio", "concurrent", "ctypes", "getpass", "platform", "queue", "shutil", "socket"),
    *("subprocess", "threading", "msvcrt", "winsound", "IPython"),
    *("argparse", "csv", "doctest", "fractions", "inspect", "pprint", "traceback"),
}
_READ_ON_DEMAND = ("desktop", "paths", "threads")
_USES_FILES = re.compile(r"\b(open *\(|pathlib|chdir|listdir)")
_TEST_PACKAGES = {"pytest", "hypothesis"}
_DUMP = re.compile(
    r"((?:Fatal Python error|Windows fatal exception): .*\n+)?Stack \(most recent call first\):\n"
)
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')


def _compiled(name: str, text: str | bytes) -> dict[str, bytes]:
    """The child has nowhere to keep a cache of its own."""
    return {f"{name}.pyc": MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(text, name, "exec"))}


@cache
def _driver_files() -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path in _CHILD.glob("*.py"):
        text = path.read_bytes()
        files |= {path.name: text} if path.stem in _READ_ON_DEMAND else _compiled(path.stem, text)
    return files


class PythonProject:
    """Finds the student's classes, and loads them in each new driver."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._sources = job.layout.sources
        binding = job.binding
        if found := first_mistake(binding.text, job.rubric.packages):
            raise binding.mistake(*found)
        self._bound = BoundNames(job)
        self._homes = self._bound.homes
        self._skipped: dict[Statement, Interruption] = {}
        self._definitions_only = False
        self._edited: dict[str, str] = {}
        self.toolchain = f"Python {platform.python_version()}"
        self.causes: list[Finding] = []
        self._skipped_lines: list[Finding] = []
        self.answers_calls = bool(job.interface.makers) or self._bound.mentions_function()
        self._binding_confirmed = not binding.text
        write_files(job.workspace.tools, _driver_files())

    @property
    def notes(self) -> list[Finding]:
        """What was skipped, stood in for, or not found under the assignment's name."""
        stood_in = [note for source in self._sources for note in notes_on_stand_ins(source)]
        missed = notes_on_counterparts(
            self._sources,
            self._job.interface,
            self._homes,
            self._bound.asked(),
            self._bound.free_functions(),
        )
        return [*self._skipped_lines, *stood_in[:MOST_NOTES], *missed]

    def clone(self, job: Job) -> "PythonProject":
        """It knows already which statements to leave out."""
        clone = copy.copy(self)
        clone._job, clone._skipped = job, dict(self._skipped)
        write_files(job.workspace.tools, _driver_files())
        return clone

    def varied(self, variant: Variant) -> "PythonProject":
        """The same code, with other text for one file."""
        varied = copy.copy(self)
        varied._skipped, varied._edited = dict(self._skipped), {variant.path: variant.text}
        return varied

    def take_over(self, driver: Driver, *, program: bool) -> bool:
        """Starting Python costs far more than loading the student's files again."""
        if not isinstance(driver, Session):
            return False
        requests = [b"forget\n" + json.dumps(self._texts()).encode(), *[b"load"] * (not program)]
        seconds = self._job.rubric.limits.load_seconds
        return not any(driver.exchange(each, seconds).ended for each in requests)

    def error_lines(self) -> list[Location]:
        """Python has no compiler to run."""
        return []

    def confirm_binding(self) -> None:
        """Load the binding by itself. A starter may lack any name, so it can tell no more."""
        if not self._binding_confirmed:
            session = self._new_session()
            try:
                self._confirm_binding(session)
            finally:
                session.close()

    def start(self) -> Driver:
        """A statement that ends the driver is left out the next time."""
        while True:
            session = self._new_session()
            self._confirm_binding(session)
            exchange = session.exchange(b"load", self._job.rubric.limits.load_seconds)
            loading = follow(
                self._job.workspace.mask(exchange.replies), self._skipped, self._sources
            )
            self.causes = loading.causes
            lasting = [c for index, c in enumerate(self.causes) if index not in loading.mended]
            self._skipped_lines = list(filter(worth_a_note, lasting[:MOST_NOTES]))
            if not exchange.ended:
                return session
            if loading.running is None or len(self._skipped) >= 2 * MOST_RESTARTS:
                self._homes = {}
                continue
            ended = WantedInput() if loading.wanted_input else exchange.ended
            self._skipped[loading.running] = ended
            overruns = sum(isinstance(each, Overran) for each in self._skipped.values())
            if overruns >= MOST_OVERRUNS or len(self._skipped) >= MOST_RESTARTS:
                self._definitions_only = True

    def programs(self, *, tests: bool = False) -> list[str]:
        """The files that do something when they are run. Tests need no one to call them."""
        scratch = self._job.layout.scratch
        return [
            source.path
            for source in self._sources
            if tests or (source.path not in scratch and does_something(source))
        ]

    def start_program(self, path: str, *, tests: bool = False) -> Driver:
        """A driver that runs this file."""
        self.confirm_binding()
        return self._new_session(path, self._runner_of_tests(path) if tests else None)

    def inspect(self, request: bytes, program: str | None = None) -> Inspection | None:
        """An exception has told all that there is."""
        return None

    def spell(self, call: Call, operands: Sequence[str]) -> str:
        """The call as the student would write it."""
        return self._bound.spell(call, operands)

    def spell_card(self, card: int) -> str:
        """The expression that makes this card."""
        return self._bound.spell_card(card)

    def name(self, op: str) -> str:
        """The student's name for an operation."""
        return self._bound.name(op)

    def definition(self, op: str) -> Location | None:
        """Where the student wrote it, or else where its class begins."""
        return self._bound.definition(op)

    def explain(self, crash: Crashed, output: str) -> tuple[Crashed, str]:
        """The interpreter prints its stack as it dies. That is taken out of the output."""
        if not (dump := _DUMP.search(output)):
            return crash, output
        paths = {source.path for source in self._sources}
        lines = _DUMPED_FRAME.findall(output[dump.end() :].replace(os.sep, "/"))
        frames = [[file, int(line[:6]), name] for file, line, name in lines if file in paths]
        return Crashed(crash.how, read_frames(frames[:10][::-1])), output[: dump.start()]

    def _confirm_binding(self, session: Driver) -> None:
        """The driver can be believed, as it has not yet run any of the student's code."""
        if self._binding_confirmed:
            return
        self._binding_confirmed = True
        exchange = session.exchange(b"binding", self._job.rubric.limits.load_seconds)
        match parse_line(exchange.replies):
            case [int(line), str(error)]:
                session.close()
                problem = f"this fails as the binding is loaded, with `{error}`. Mend the binding."
                raise self._job.binding.mistake(line, problem)

    def _new_session(self, program: str | None = None, tests: str | None = None) -> Driver:
        imported = {
            name.partition(".")[0]
            for each in self._sources
            if program
            for name in modules_imported(each)
        }
        for_tests = _TEST_PACKAGES & {*imported, tests} if tests else set()
        packages = interpreter.package_files((*self._job.rubric.packages, *sorted(for_tests)))
        confirm_reach(packages.values())
        plan = self._plan(program, packages) | {
            "tests": tests,
            "preload": sorted(imported & _SLOW_TO_IMPORT | for_tests),
        }
        tools = self._job.workspace.tools
        (tools / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
        return self._job.start(
            [*interpreter.command(), str(tools / "driver.pyc")],
            interpreter.ENVIRONMENT,
            (*interpreter.runtime_files(), *packages.values()),
            listed=interpreter.library_folders(),
            program=bool(program),
        )

    def _runner_of_tests(self, path: str) -> str:
        """pytest is slow to start, so it runs only tests that need it."""
        [source] = [each for each in self._sources if each.path == path]
        takes_fixtures = any(
            isinstance(each.node, ast.FunctionDef)
            and each.node.name.startswith("test")
            and len(each.node.args.args) > bool(each.owner)
            and source.text.count(each.node.name) == 1
            for each in definitions(source)
        )
        return "pytest" if takes_fixtures or "pytest" in modules_imported(source) else "plain"

    def _unwritten(self) -> list[tuple[str, str]]:
        """The plain name and the name of each of the assignment's files that has no work yet."""
        layout = self._job.layout
        # A class that was written in some other file is not work left undone.
        homes = {name: path for name, path in self._homes.items() if path not in layout.untouched}
        elsewhere = set(map(plain_name, homes))
        return [
            (plain_name(name), name)
            for name, match in layout.matches.items()
            if (not match or match.source.path in layout.untouched)
            and plain_name(name) not in elsewhere
        ]

    def _texts(self) -> dict[str, str]:
        """What is loaded in place of some of the files."""
        return {
            each.path: plain
            for each in self._sources
            if (plain := without_magics(self._edited.get(each.path, each.text))) != each.text
        }

    def _plan(self, program: str | None, packages: dict[str, Path]) -> dict[str, Any]:
        own = (each for each in self._sources if each.path == program)
        homes = {name: each.path for each in own for name in self._homes if defines(each, name)}
        return {
            "program": program,
            "ops": list(OPERANDS),
            "binding": self._bound.plan(),
            "seed": self._job.seed,
            "files": {source.path: _module_names(source) for source in self._sources},
            "homes": self._homes | homes,
            "unwritten": self._unwritten(),
            "texts": self._texts(),
            "opens_files": any(_USES_FILES.search(each.text) for each in self._sources),
            "skip": list(self._skipped),
            "definitions_only": self._definitions_only,
            "packages": {
                name.partition(".")[0]: str(path)
                for name, path in packages.items()
                if name.endswith((".py", ".so", ".pyd")) or (path / "__init__.py").exists()
            },
        }


def _module_names(source: Source) -> dict[str, str]:
    path = PurePosixPath(source.path)
    name = path.parent.name if path.name == "__init__.py" else path.name.partition(".")[0]
    return {"name": name, "plain": plain_name(name)}
