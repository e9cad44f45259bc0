"""What the checks found, before any points are put on it."""

from typing import Literal

from pydantic import Field

from pokergrade.result.finding import Finding, Output
from pokergrade.result.model import Diagnosis, Doubt, Group, Slip
from pokergrade.result.record import Prose, Record, Text

Standing = Literal["scored", "forfeit", "blocked", "manual", "error"]


class Verdict(Record):
    """What one check found."""

    standing: Standing = "scored"
    """Only a `scored` verdict earns points, by its groups. `forfeit` and `blocked` earn none."""
    tried: Prose = ""
    groups: tuple[Group, ...] = ()
    share: tuple[int, int] | None = None
    """So many parts of so many are earned. When this is absent, the groups decide."""
    promise_broken: bool = False
    """True when the check's central promise is not kept, which halves what the groups earn."""
    findings: tuple[Finding, ...] = ()
    notes: tuple[Finding, ...] = ()
    cut_short: bool = False
    printed: Output | None = None
    """One run of the student's program or tests, for a marker to read."""


class Edit(Record):
    """The new text of one file, or of one cell of a notebook."""

    file: str
    cell: int | None = None
    text: str


class EditedRun(Record):
    """What was found about an edited copy of a submission."""

    edits: tuple[Edit, ...]
    diff: Text
    found: "Assessment"
    slips: tuple[Slip, ...] = ()


class Assessment(Record):
    """What was found about one submission."""

    student: Text
    language: Literal["python", "cpp"] | None = None
    verdicts: dict[str, Verdict]
    """By criterion. One that is absent is graded later."""
    broken_rules: dict[str, Prose] = Field(default_factory=dict)
    """Why each penalty applies, by its id."""
    diagnoses: tuple[Diagnosis, ...] = ()
    notes: tuple[Finding, ...] = ()
    steps: tuple[tuple[Text, ...], ...] = ()
    """For unfinished work, the criteria of each step of the handout that is left, in order."""
    problem: Prose | None = None
    doubts: tuple[Doubt, ...] = ()
    """Each counts if points that it concerns are lost."""
    causes: dict[str, Doubt] = Field(default_factory=dict)
    """What each cause cost, by a name for it. It is a doubt if that is much of the score."""
    mended: EditedRun | None = None
    """With its slips mended. It is kept apart, so that a change of penalty runs no code."""
    cured: EditedRun | None = None
    """With the line of its costliest confirmed cause put right. It changes no score."""
    seed: int = 0
    exhaustive: bool = False
    sandboxed: bool = True
    toolchain: Text | None = None
    timed_out: bool = False
    """True when something was ended by the clock on the wall, and not for its use of the CPU."""

    def worded(self) -> "Assessment":
        """As it is stored and shown, with every sentence filled in. This is grading's last step."""
        return Assessment.model_validate(self.model_dump())

    @property
    def edited_runs(self) -> dict[str, EditedRun]:
        """Those that were made, by the name of their field."""
        runs = {"mended": self.mended, "cured": self.cured}
        return {name: run for name, run in runs.items() if run}

    @property
    def repeatable(self) -> bool:
        """Whether another run would surely find the same."""
        doubts = (each.cut_short or each.standing == "error" for each in self.verdicts.values())
        edited = (run.found.repeatable for run in self.edited_runs.values())
        return not (self.timed_out or any(doubts)) and all(edited)
