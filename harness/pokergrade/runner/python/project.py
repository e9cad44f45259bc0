"""A Python submission, ready to be run."""

import json
import marshal
import platform
import re
from collections.abc import Sequence
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePosixPath
from typing import Any

from pokergrade.intake import Source, plain_name
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import SUIT_NAMES, rank_of, suit_of
from pokergrade.result import Finding, Location
from pokergrade.runner.calls import CLASS_OF, Call
from pokergrade.runner.project import Job
from pokergrade.runner.python import interpreter
from pokergrade.runner.python.loading import Statement, follow
from pokergrade.runner.python.outline import Definition, defines, definitions, home_of, names_used
from pokergrade.runner.replies import Crashed, read_frames
from pokergrade.runner.sandbox import Confinement
from pokergrade.runner.session import Session
from pokergrade.runner.workspace import write_files

MOST_RESTARTS = 12
MOST_OVERRUNS = 3
MOST_NOTES = 8
_CHILD = Path(__file__).with_name("child")
_SPELLINGS = {"text": "str({0})", "equal": "{0} == {1}", "size": "len({0})"}
_USUAL_NAMES = {"rank": "rank", "suit": "suit", "text": "__str__", "equal": "__eq__"}
_DUMP = re.compile(r"(Fatal Python error: .*\n+)?Stack \(most recent call first\):\n")
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in (.*)')


@cache
def _driver_files() -> dict[str, bytes]:
    """Compiled once here, as the child has nowhere to keep a cache."""
    codes = {p.stem: compile(p.read_bytes(), p.name, "exec") for p in _CHILD.glob("*.py")}
    header = MAGIC_NUMBER + bytes(12)
    return {f"{name}.pyc": header + marshal.dumps(code) for name, code in codes.items()}


@cache
def _default_names() -> dict[str, list[str]]:
    return names_used((_CHILD / "binding.py").read_text(encoding="utf-8"))


class PythonProject:
    """Finds the student's classes, and loads them in each new driver."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._sources = job.layout.sources
        self._names = _default_names()
        self._homes = self._find_homes()
        self._skipped: dict[Statement, str] = {}
        self._definitions_only = False
        self._packages = interpreter.package_files(job.rubric.packages)
        self.toolchain = f"Python {platform.python_version()}"
        self.causes: list[Finding] = []
        self.notes: list[Finding] = []
        write_files(job.workspace.tools, _driver_files())

    def start(self) -> Session:
        """A statement that ends the driver is left out the next time."""
        while True:
            session = self._new_session()
            exchange = session.exchange(b"load", self._job.rubric.limits.load_seconds)
            loading = follow(exchange.replies, self._skipped)
            self.causes = loading.causes
            lasting = [c for index, c in enumerate(self.causes) if index not in loading.mended]
            self.notes = lasting[:MOST_NOTES]
            if not exchange.ended:
                return session
            if loading.running is None or len(self._skipped) >= 2 * MOST_RESTARTS:
                self._homes = {}
                continue
            self._skipped[loading.running] = (
                "waits for input"
                if loading.wanted_input
                else exchange.ended.how
                if isinstance(exchange.ended, Crashed)
                else "does not finish"
            )
            overruns = list(self._skipped.values()).count("does not finish")
            if overruns >= MOST_OVERRUNS or len(self._skipped) >= MOST_RESTARTS:
                self._definitions_only = True

    def spell(self, call: Call, operands: Sequence[str]) -> str:
        """The call as the student would write it."""
        name = self._bound_name(call.op)
        if call.op in ("card", "default_card", "deck", "hand", "classify"):
            return f"{name}({', '.join(operands)})"
        if name.startswith("__"):
            return _SPELLINGS[call.op].format(*operands)
        if name in ("rank", "suit"):
            return f"{operands[0]}.{name}"
        return f"{operands[0]}.{name}({', '.join(operands[1:])})"

    def spell_card(self, card: int) -> str:
        """The expression that makes this card."""
        return f"Card({rank_of(card)}, Card.{SUIT_NAMES[suit_of(card)].upper()})"

    def name(self, op: str) -> str:
        """The student's name for an operation."""
        name = self._bound_name(op)
        return name if name in ("rank", "suit") else f"{name}()"

    def definition(self, op: str) -> Location | None:
        """Where the student wrote it, or else where its class begins."""
        owner = self._class_name(op)
        found = self._bound(op) or self._defined(owner, [owner])
        if found is None:
            return None
        return Location(file=found.file, line=found.node.lineno, function=found.node.name)

    def explain(self, crash: Crashed, calls: Sequence[Call], output: str) -> tuple[Crashed, str]:
        """The interpreter prints its stack as it dies. That is taken out of the output."""
        if not (dump := _DUMP.search(output)):
            return crash, output
        paths = {source.path for source in self._sources}
        lines = _DUMPED_FRAME.findall(output, dump.end())
        frames = [[file, int(line[:6]), name] for file, line, name in lines if file in paths]
        return Crashed(crash.how, read_frames(frames[:10][::-1])), output[: dump.start()]

    def _class_name(self, op: str) -> str:
        return self._names[CLASS_OF[op]][0]

    def _find_homes(self) -> dict[str, str]:
        if self._job.rubric.assignment is Assignment.THREE_CARD:
            name = self._class_name("classify")
            home = home_of(name, self._job.layout) or next(iter(self._sources), None)
            return {name: home.path} if home else {}
        card, deck, hand = map(self._class_name, ("card", "deck", "hand"))
        homes = {name: home_of(name, self._job.layout) for name in (card, deck, hand)}
        # A hand may accept only the cards of the class beside it.
        if (beside := homes[hand]) and defines(beside, card):
            homes[card] = beside
        return {name: home.path for name, home in homes.items() if home}

    def _defined(self, owner: str, names: Sequence[str]) -> Definition | None:
        home = [source for source in self._sources if source.path == self._homes.get(owner)]
        found = [each for source in home for each in definitions(source)]
        for name in names:
            # The last definition is the one that Python keeps. Any class may be a base of ours.
            named = [each for each in reversed(found) if each.node.name == name]
            inherited = [each for each in named if each.owner not in self._homes]
            if best := [each for each in named if each.owner == owner] or inherited:
                return best[0]
        return None

    def _bound(self, op: str) -> Definition | None:
        made = op in ("card", "default_card", "deck", "hand")
        return self._defined(self._class_name(op), ["__init__"] if made else self._names[op])

    def _bound_name(self, op: str) -> str:
        if op in ("card", "default_card", "deck", "hand"):
            return self._class_name(op)
        if found := self._bound(op):
            return found.node.name
        usual = {**_USUAL_NAMES, "size": "__len__"}.get(op)
        return usual or next(name for name in self._names[op] if name != "method")

    def _new_session(self) -> Session:
        job, workspace = self._job, self._job.workspace
        workspace.lay_out(job.files)
        (workspace.tools / "plan.json").write_text(json.dumps(self._plan()), encoding="utf-8")
        confinement = Confinement(
            read=(*interpreter.runtime_files(), *self._packages.values(), workspace.tools),
            write=(workspace.work, workspace.sheet),
            listed=interpreter.library_folders(),
            memory_mb=job.rubric.limits.memory_mb,
            sandboxed=job.sandboxed,
        )
        command = [*interpreter.command(), str(workspace.tools / "driver.pyc")]
        memory = job.rubric.limits.memory_mb
        return Session(command, interpreter.ENVIRONMENT, workspace, confinement, memory)

    def _plan(self) -> dict[str, Any]:
        return {
            "seed": self._job.seed,
            "files": {source.path: _module_names(source) for source in self._sources},
            "homes": self._homes,
            "skip": list(self._skipped),
            "definitions_only": self._definitions_only,
            "packages": {
                name.partition(".")[0]: str(path)
                for name, path in self._packages.items()
                if name.endswith((".py", ".so", ".pyd")) or (path / "__init__.py").exists()
            },
        }


def _module_names(source: Source) -> dict[str, str]:
    path = PurePosixPath(source.path)
    name = path.parent.name if path.name == "__init__.py" else path.name.partition(".")[0]
    return {"name": name, "plain": plain_name(name)}
