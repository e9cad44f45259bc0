"""What the runner needs from a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pokergrade.intake import Layout
from pokergrade.result import Finding, Location, Sentence
from pokergrade.rubric import Rubric
from pokergrade.runner.binding import OwnBinding
from pokergrade.runner.calls import INTERFACES, Call, Interface
from pokergrade.runner.object_files import ObjectFiles
from pokergrade.runner.replies import Crashed
from pokergrade.runner.session import Driver, Session, Spawner
from pokergrade.runner.workspace import Workspace
from pokergrade.sandbox import Confinement, filter_for_forks
from pokergrade.sandbox.account import grant_reading
from pokergrade.sandbox.system import portable


def quietly(step: str) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Job:
    """One submission's code, and how it is to be run."""

    layout: Layout
    data: Mapping[str, bytes]
    rubric: Rubric
    workspace: Workspace
    seed: int
    sandboxed: bool
    binding: OwnBinding = field(default_factory=OwnBinding)
    names: Sequence[str] = ()
    """More classes and functions to find, which the instructor's tests use."""
    explains: bool = True
    """False when only the verdicts matter, so that no costly evidence is gathered."""
    object_files: ObjectFiles = field(default_factory=ObjectFiles)
    progress: Callable[[str], None] = quietly
    """Is told what is being done, in words for a person who waits."""

    @property
    def interface(self) -> Interface:
        """The classes or the function that the assignment asks for."""
        return INTERFACES[self.rubric.assignment]

    def start(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        read: Sequence[Path],
        *,
        listed: Sequence[Path] = (),
        program: bool = False,
        sanitizer_mb: int = 0,
    ) -> Driver:
        """Start a driver on a fresh copy of the submission. That of a `program` may fork."""
        space, memory = self.workspace, self.rubric.limits.memory_mb
        code = {source.path: source.text.encode(errors="replace") for source in self.layout.sources}
        space.lay_out({**self.data, **code})
        if program:
            (space.tools / "filter").write_bytes(filter_for_forks(sandboxed=self.sandboxed))
            space.transcript.touch()
            space.folder.write_listing(space.tools / "listing")
        grant_reading(space.tools)
        confinement = Confinement(
            read=(*read, space.tools),
            write=(space.work, space.exchange_file, space.transcript),
            listed=tuple(listed),
            memory_mb=None if sanitizer_mb else memory,
            processes=program,
            sandboxed=self.sandboxed,
        )
        kind = Spawner if program and portable() else Session
        return kind(command, env, space, confinement, memory + sanitizer_mb)


@dataclass(frozen=True)
class Inspection:
    """What a closer look at a call showed."""

    meaning: Sentence | str
    """A sentence on the undefined behaviour that was found, or nothing."""
    frames: tuple[Location, ...]
    answered: int = 0
    """How many calls were answered before the one in which it was found."""


@dataclass(frozen=True)
class Variant:
    """One of many edits to a submission, which are tried without a build or a driver for each."""

    path: str
    text: str
    """What Python loads in place of that file."""
    number: int
    """What `pokergrade::variant()` gives in C++, where one build holds all the edits."""


class BuildFailed(Exception):
    """A program cannot be built or loaded."""

    def __init__(self, cause: Finding) -> None:
        self.cause = cause


def cause_number(causes: list[Finding], cause: Finding) -> int:
    """Its place in the list, to which it is added if it is new."""
    if cause not in causes:
        causes.append(cause)
    return causes.index(cause)


class Project(Protocol):
    """One submission, in one language, ready to be run."""

    toolchain: str
    causes: list[Finding]
    """What could not be loaded or built. A blocked reply names one of these."""
    answers_calls: bool
    """False when there is only a program."""

    @property
    def notes(self) -> Sequence[Finding]:
        """What the student should know about how the code was loaded or built."""

    def confirm_binding(self) -> None:
        """Raise the binding's `mistake` if it cannot work with this code, the rubric's starter."""

    def start(self) -> Driver:
        """A new driver, with the student's code loaded."""

    def clone(self, job: Job) -> "Project":
        """The same code, whose drivers run in this job's workspace, beside those of this one."""

    def varied(self, variant: Variant) -> "Project":
        """The same code with one edit."""

    def take_over(self, driver: Driver, *, program: bool) -> bool:
        """Have the driver of another variant run this one. False if a new driver is needed."""

    def error_lines(self) -> list[Location]:
        """Every error that a compiler has met so far."""

    def programs(self, *, tests: bool = False) -> list[str]:
        """The files that do something when they are run."""

    def start_program(self, path: str, *, tests: bool = False) -> Driver:
        """A new driver that runs one file, or `BuildFailed`. Tests go on past a failure."""

    def spell(self, call: Call, operands: Sequence[str]) -> str:
        """The call as the student would write it, given how its operands are written."""

    def spell_card(self, card: int) -> str:
        """The expression that makes this card."""

    def name(self, op: str) -> str:
        """The student's name for an operation, such as `is_flush()`."""

    def definition(self, op: str) -> Location | None:
        """Where the student wrote it."""

    def explain(self, crash: Crashed, output: str) -> tuple[Crashed, str]:
        """A crash with what its output tells of it, and the rest of that output."""

    def inspect(self, request: bytes, program: str | None = None) -> Inspection | None:
        """Repeat a request under closer watch, which may be slow."""
