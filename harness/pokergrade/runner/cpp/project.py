"""A C++ submission, ready to be built and run."""

import copy
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pokergrade.errors import GraderError
from pokergrade.poker.cards import SUIT_NAMES, rank_of, show, suit_of
from pokergrade.result import Finding, Kind, Location
from pokergrade.runner.calls import CONSTRUCTORS, Call
from pokergrade.runner.cpp import sanitizer
from pokergrade.runner.cpp.binding import Binding
from pokergrade.runner.cpp.building import Builder
from pokergrade.runner.cpp.compiler import Toolchain, find_compiler
from pokergrade.runner.cpp.executables import Executables
from pokergrade.runner.cpp.linking import huge_variable
from pokergrade.runner.cpp.outline import classes
from pokergrade.runner.cpp.overlay import bodies
from pokergrade.runner.cpp.sources import CppFile, Sources
from pokergrade.runner.project import BuildFailed, Inspection, Job, Variant, cause_number
from pokergrade.runner.replies import Crashed
from pokergrade.runner.session import Driver, DriverCannotStart
from pokergrade.sandbox.system import portable

MOST_NOTES = 12
_SANITIZER_MB = 512
_BAD_INDEX = re.compile(r"\x1d(-?\d{1,20}) (\d{1,20}) ([1-9]\d{0,6}) (?:\./)?([^\x1d]*)\x1d")
_USER = {
    **dict.fromkeys(("USER", "USERNAME", "LOGNAME"), "student"),
    "COLUMNS": "80",
    "LINES": "24",
}


class CppProject:
    """Builds each executable when it is first needed."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._compiler = find_compiler(job.rubric.compiler)
        self._sources = Sources(job.layout, job.interface.assumed_headers)
        self._binding = Binding(job.binding, self._sources, job.interface, job.rubric.omit)
        self._refusal: dict[str, str] = {}
        self._variant: dict[str, str] = {}
        self.toolchain = self._compiler.name
        self.causes: list[Finding] = []
        self.answers_calls = bool(job.interface.makers) or "classify" in self._binding.ops

    @property
    def notes(self) -> list[Finding]:
        """How the files were made to build, and what the compiler warned of."""
        built = self._plain.notes if "_plain" in vars(self) else []
        notes = dict.fromkeys([*self._sources.notes.values(), *built])
        return sorted(notes, key=lambda note: note.kind is not Kind.UNCLEAR)[:MOST_NOTES]

    @cached_property
    def _plain(self) -> Executables:
        return self._executables("build", (), self.causes)

    @cached_property
    def _sanitized(self) -> Executables:
        return self._executables("inspect", sanitizer.FLAGS, [])

    def start(self) -> Driver:
        """If a global's constructor ends the driver, every call is refused from then on."""
        try:
            session = self._plain_session(None, self._refusal)
        except BuildFailed as failed:
            raise GraderError(f"The driver cannot be linked: {failed.cause.output}") from None
        if (load := session.exchange(b"load", self._job.rubric.limits.load_seconds)).ended:
            message = "The code crashes or hangs before `main` begins. Check its global variables."
            crash, _ = self.explain(Crashed(""), load.output.decode(errors="replace"))
            finding = Finding(message=message, kind=Kind.UNBUILT, frames=crash.frames)
            cause = cause_number(self.causes, finding)
            self._refusal = {"POKERGRADE_REFUSAL": str(cause)}
            return self.start()
        return session

    def confirm_binding(self) -> None:
        """Raise the binding's mistake if it cannot work with this code, which is the starter."""
        if self._job.rubric.starter:
            with suppress(BuildFailed):
                self._plain.confirm()

    def clone(self, job: Job) -> "CppProject":
        """It runs the executables that this one has built."""
        clone = copy.copy(self)
        clone._job, clone.causes = job, list(self.causes)
        return clone

    def varied(self, variant: Variant) -> "CppProject":
        """It shares this one's executables, whether they are built yet or not."""
        varied = copy.copy(self)
        varied._plain, varied._variant = self._plain, {"POKERGRADE_VARIANT": str(variant.number)}
        return varied

    def take_over(self, driver: Driver, *, program: bool) -> bool:
        """On Linux, the driver can start itself again."""
        if portable():
            return False
        forget = f"forget\n{self._variant.get('POKERGRADE_VARIANT', 0)}".encode()
        seconds = self._job.rubric.limits.load_seconds
        requests = (forget, b"hello" if program else b"load")
        return not any(driver.exchange(each, seconds).ended for each in requests)

    def error_lines(self) -> list[Location]:
        """Every error in the student's files that the compiler has met so far."""
        files, errors = self._sources.by_name, self._plain.builder.errors
        return [files[each.file].at(each.line) for each in errors if each.file in files]

    def programs(self, *, tests: bool = False) -> list[str]:
        """The files that have a `main`."""
        return [file.source.path for file in self._sources.files if file.has_main]

    def start_program(self, path: str, *, tests: bool = False) -> Driver:
        """A driver that runs this program."""
        return self._plain_session(self._file(path), {}, tests=tests)

    def inspect(self, request: bytes, program: str | None = None) -> Inspection | None:
        """Repeat a request in a sanitizer build. A machine that cannot make one shows no line."""
        if not self._job.explains:
            return None
        limits = self._job.rubric.limits
        with suppress(GraderError, BuildFailed):
            executable = self._sanitized.get(self._file(program) if program else None)
            session = self._session(executable, sanitizer.ENVIRONMENT, program=bool(program))
            try:
                if not program and session.exchange(b"load", limits.load_seconds).ended:
                    return None
                exchange = session.exchange(request, 2 * limits.call_seconds)
            finally:
                session.close()
            with suppress(ValueError):
                said = (
                    bytes.fromhex(exchange.replies.partition(b" ")[2].decode())
                    if program
                    else exchange.output
                )
                seen = sanitizer.read_report(
                    said.decode(errors="replace"), executable, self._sanitized.builder
                )
                return seen and replace(seen, answered=exchange.replies.count(b"\n"))
        return None

    def spell(self, call: Call, operands: Sequence[str]) -> str:
        """The call as the student would write it."""
        name, callee = self._binding.name(call.op), self._binding.callee(call.op)
        if call.op in CONSTRUCTORS:
            return f"{name}()"
        if name == "operator==":
            return " == ".join(operands)
        if name == "operator<<":
            return f"cout << {operands[0]}"
        if not (callee and callee.is_member) or call.op == "classify":
            return f"{name}({', '.join(operands)})"
        member = f"{operands[0]}.{name}"
        return member if callee.arguments is None else f"{member}({', '.join(operands[1:])})"

    def spell_card(self, card: int) -> str:
        """The expression that makes this card."""
        if self._binding.is_own("card"):
            return f"[{show([card])}]"
        return f"Card({rank_of(card)}, Card::{SUIT_NAMES[suit_of(card)].upper()})"

    def name(self, op: str) -> str:
        """The student's name for an operation."""
        callee = self._binding.callee(op)
        is_field = callee and callee.arguments is None and callee.name == self._binding.name(op)
        return self._binding.name(op) + ("" if is_field else "()")

    def definition(self, op: str) -> Location | None:
        """Where the student wrote it, or else where its class begins."""
        takes = op == "card" or (op == "hand" and self._binding.own.hand_from != "add")
        if found := list(bodies(self._sources.files, self._binding, op)):
            file, best = max(found, key=lambda each: bool(each[1].parameters) == takes)
            return file.at(best.line, best.name)
        owner = self._binding.class_name(op)
        home = self._sources.home_of(owner) if owner else None
        handed_in = home and home.source in self._job.layout.sources
        return home.at(classes(home.text).get(owner, 1), owner) if home and handed_in else None

    def explain(self, crash: Crashed, output: str) -> tuple[Crashed, str]:
        """A plain build tells where it crashed only if an index was outside its array."""
        if (bad := _BAD_INDEX.search(output)) and (file := self._sources.by_name.get(bad[4])):
            how = f"used index {bad[1]} of an array of {bad[2]}"
            if bad[1] in sanitizer.UNSET:
                how = "used as an index a variable that was never given a value"
            crash = Crashed(how, (sanitizer.place_in(file, int(bad[3])),))
        return crash, self._sources.named_in(_BAD_INDEX.sub("", output))

    def _plain_session(
        self, program: CppFile | None, env: dict[str, str], *, tests: bool = False
    ) -> Driver:
        """A driver that cannot start is the machine's fault, unless its variables fill memory."""
        executable = self._plain.get(program, tests=tests)
        try:
            return self._session(executable, env, program=bool(program))
        except DriverCannotStart:
            room = self._job.rubric.limits.memory_mb // 2
            if not (huge := huge_variable(self._plain.builder, executable.name, megabytes=room)):
                raise
        self._plain.refuse(program, huge)
        return self._plain_session(program, env, tests=tests)

    def _file(self, path: str) -> CppFile:
        return next(file for file in self._sources.files if file.source.path == path)

    def _executables(self, folder: str, flags: Sequence[str], causes: list[Finding]) -> Executables:
        job = self._job
        job.progress("Compiling")
        toolchain = Toolchain(
            self._compiler,
            job.workspace.root / folder,
            job.rubric.limits.build_seconds,
            job.sandboxed,
            timed_out=job.workspace.note_timeout,
        )
        builder = Builder(toolchain, self._sources, flags, job.object_files)
        return Executables(builder, self._binding, causes)

    def _session(self, executable: Path, env: dict[str, str], *, program: bool = False) -> Driver:
        # A relative path keeps the stack at one address, wherever the scratch folder is.
        command = [os.path.relpath(executable, self._job.workspace.work)]
        env = {**_USER, **env, "POKERGRADE_SEED": str(self._job.seed), "MALLOC_ARENA_MAX": "1"}
        env |= self._variant
        if portable():
            env["PATH"] = self._compiler.path  # Windows looks there for libraries.
        read = (executable, *self._compiler.libraries)
        extra = _SANITIZER_MB if "ASAN_OPTIONS" in env else 0
        return self._job.start(command, env, read, program=program, sanitizer_mb=extra)
