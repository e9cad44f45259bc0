"""What the runner needs from a language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from pokergrade.intake import Layout
from pokergrade.result import Finding, Location
from pokergrade.rubric import Rubric
from pokergrade.runner.calls import Call
from pokergrade.runner.replies import Crashed
from pokergrade.runner.session import Session
from pokergrade.runner.workspace import Workspace


@dataclass(frozen=True)
class Job:
    """One submission's code, and how it is to be run."""

    layout: Layout
    data: Mapping[str, bytes]
    rubric: Rubric
    workspace: Workspace
    seed: int
    sandboxed: bool

    @property
    def files(self) -> dict[str, bytes]:
        """The student's copy."""
        code = {source.path: source.text.encode(errors="replace") for source in self.layout.sources}
        return {**self.data, **code}


class Project(Protocol):
    """One submission, in one language, ready to be run."""

    toolchain: str
    causes: list[Finding]
    """What could not be loaded or built. A blocked reply names one of these."""
    notes: list[Finding]
    """What the student should know about how the code was loaded or built."""

    def start(self) -> Session:
        """A new driver, with the student's code loaded."""

    def spell(self, call: Call, operands: Sequence[str]) -> str:
        """The call as the student would write it, given how its operands are written."""

    def spell_card(self, card: int) -> str:
        """The expression that makes this card."""

    def name(self, op: str) -> str:
        """The student's name for an operation, such as `is_flush()`."""

    def definition(self, op: str) -> Location | None:
        """Where the student wrote it."""

    def explain(self, crash: Crashed, calls: Sequence[Call], output: str) -> tuple[Crashed, str]:
        """The crash of the last of these calls with its source line, and the student's output."""
