"""The result of grading one submission, exactly as `result.json` holds it."""

from collections.abc import Collection
from datetime import datetime
from enum import Enum
from typing import Literal

from pydantic import Field

from pokergrade.result.finding import Finding, Location, Output
from pokergrade.result.record import Prose, Record, Text

LATE = "late"
"""The id of the penalty for lateness."""
SLIP = "slip"
"""The id of the penalty for code that had to be mended before it would run."""
ACCEPTED = "accepted"
"""The id of the penalty that a marker takes in accepting an offer."""
DEDUCTED, ADDITION, OVERRIDE = "deduction", "added", "total"
"""The ids of what a marker gives: a deduction, points with a reason, and a total of their own."""


class Group(Record):
    """A named group of cases, which passes when all of them do."""

    name: Prose
    side: Literal["yes", "no"] = "yes"
    """`no` for hands that a category must turn down."""
    tried: int = 1
    failed: int = 0
    part: float | None = None
    """How much of a group of hands its failures spoil, in eighths. Others pass or fail whole."""

    @property
    def passed(self) -> bool:
        """Points come only from right answers, so a group never tried has not passed."""
        return self.tried > 0 and self.failed == 0


class Status(str, Enum):
    """How a criterion came out. `MANUAL` and `ERROR` have no score."""

    PASSED = "passed"
    PARTIAL = "partial"
    FAILED = "failed"
    BLOCKED = "blocked"
    MANUAL = "manual"
    ERROR = "error"


class Level(Record):
    """One of the marks among which a person chooses."""

    name: Text
    points: float
    text: Text = ""


class CriterionResult(Record):
    """The mark for one criterion, and the reasons for it."""

    id: Text
    title: Text
    group: Text
    status: Status
    score: float | None
    max_score: float
    automatic: bool = True
    """False when the rubric leaves this criterion to a person."""
    hidden: bool = False
    """True when the details are not for the student to see."""
    tried: Prose = ""
    """What was tried, as a phrase: "38,000 hands, among them all 7,462 kinds of hand"."""
    hint: Prose | None = None
    """The rubric's hint, present only when points were lost."""
    groups: tuple[Group, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Why points were lost or are undecided, the most telling first."""
    notes: tuple[Finding, ...] = ()
    """Observations that cost nothing."""
    adjusted: bool = False
    """True when a person gave the score, in place of `automatic_score`."""
    automatic_score: float | None = None
    comment: Text = ""
    """The instructor's."""
    levels: tuple[Level, ...] = ()
    printed: Output | None = None
    """What the student's program or tests printed in one run. It is not for the student."""

    def level(self, name: str) -> Level | None:
        """The level of this name, if it has one."""
        return next((each for each in self.levels if each.name == name), None)

    @property
    def points_lost(self) -> float:
        """None are lost while the score is undecided."""
        return 0 if self.score is None else self.max_score - self.score


class Penalty(Record):
    """Points taken from the total. They are negative where a marker has added some."""

    id: Text
    points: float
    message: Prose = ""
    waiting: bool = False
    """True when a person has yet to say how many points."""
    adjusted: bool = False
    comment: Text = ""


class Diagnosis(Record):
    """One cause, with every criterion that it cost."""

    id: Text
    message: Prose
    criteria: tuple[Text, ...]
    example: Finding | None = None
    confirmed: bool = False
    """True when an edit to one line of a copy made these failures go, and broke nothing."""

    @property
    def at(self) -> Location | None:
        """The line that its example points to."""
        return self.example.frames[-1] if self.example and self.example.frames else None


class Slip(Record):
    """A mistake that stops code from building or loading, and says nothing of its logic."""

    at: Location
    change: Prose
    """What was changed to mend it, as a sentence."""
    before: Text
    after: Text
    """The line as it was handed in, and as it was mended."""


class Doubt(Record):
    """Why lost points may be the grader's doing, or out of proportion to the fault."""

    reason: Prose = ""
    """For whoever reviews the work. It is empty in a student's copy."""
    advice: Prose
    """The same for the student, with what they can do."""
    criteria: tuple[Text, ...] = ()
    """Those whose losses it concerns. With none named, it concerns every loss."""
    heading: Prose = ""
    """What it shares with like doubts about other students."""


class LineComment(Record):
    """What a marker said of one line."""

    at: Location | None
    """None once other code has been handed in."""
    code: Text
    comment: Text


class Offer(Record):
    """The marks that the work earns with a small edit, which a marker may accept."""

    diff: Text
    score: float
    """The total, before any penalty for lateness."""
    scores: dict[str, float | None]
    """By criterion."""
    doubts: tuple[Doubt, ...] = ()
    """Those that the edit does not settle."""
    criteria: tuple[CriterionResult, ...] = ()
    diagnoses: tuple[Diagnosis, ...] = ()
    steps: tuple[tuple[Text, ...], ...] = ()
    """What was found with a slip mended. A cause has none, as they could quote its edit."""


class Result(Record):
    """Everything found about one submission."""

    schema_version: Literal[1] = Field(1, alias="schema")
    student: Text
    language: Literal["python", "cpp"] | None
    score: float
    max_score: float
    criteria: tuple[CriterionResult, ...]
    penalties: tuple[Penalty, ...] = ()
    diagnoses: tuple[Diagnosis, ...] = ()
    notes: tuple[Finding, ...] = ()
    steps: tuple[tuple[Text, ...], ...] = ()
    """For unfinished work, the criteria of each step of the handout that is left, in order."""
    rubric: Text = ""
    """The rubric's title."""
    provisional: bool = False
    """True while any criterion has no score."""
    problem: Prose | None = None
    """Why there was nothing to grade, when that is so."""
    cut_short: bool = False
    """True when the code was too slow for every case to be tried."""
    graded_later: float = 0
    """The points of hidden criteria that this run left out."""
    feedback: Literal["full", "examples", "scores"] = "full"
    """How much `for_student` keeps."""
    seed: int = 0
    exhaustive: bool = False
    sandboxed: bool = True
    toolchain: Text | None = None
    """What ran the code, such as "Python 3.11.7"."""
    submitted: datetime | None = None
    """When the work was handed in, if that is known."""
    late: bool = False
    name: Text = ""
    attempt: Prose = ""
    """Which attempt was graded, when there is something to say."""
    missing: bool = False
    """True for someone on the roster who handed in nothing."""
    fix: Text = ""
    """What the instructor changed before grading, as a unified diff."""
    slips: tuple[Slip, ...] = ()
    """Why the code does not run as it was handed in."""
    mended: bool = False
    """True when the marks are those of a copy with the slips mended."""
    offer: Offer | None = None
    """It is not for the student."""
    comment: Text = ""
    """The instructor's, on the whole submission."""
    line_comments: tuple[LineComment, ...] = ()
    attention: tuple[Prose, ...] = ()
    """Each reason why a person should look at this. It is not for the student."""
    attention_under: tuple[Prose, ...] = ()
    """In a class's results, the heading that each of those shares with other students'."""
    doubts: tuple[Doubt, ...] = ()
    """In a class's results these have become `attention`, and the student is not told of them."""

    @property
    def has_every_automatic_point(self) -> bool:
        """Whether nothing was lost or left undecided, but what the rubric leaves to a person."""
        passed = all(each.status is Status.PASSED for each in self.criteria if each.automatic)
        return passed and not (self.penalties or self.problem or self.slips)

    def step_of(self, criteria: Collection[str]) -> int:
        """The first of the `steps` that holds one of these criteria. Any others come last."""
        holding = (n for n, step in enumerate(self.steps) if not set(step).isdisjoint(criteria))
        return next(holding, len(self.steps))

    def for_student(self) -> "Result":
        """This result with no more than the rubric reveals."""
        unprinted = (each.model_copy(update={"printed": None}) for each in self.criteria)
        criteria = tuple(map(self._revealed, unprinted))
        diagnoses = self.diagnoses if self.feedback == "full" else ()
        hidden = {each.id for each in criteria if each.hidden}
        doubts = tuple(
            each.model_copy(update={"reason": "", "heading": ""})
            for each in self.doubts
            if hidden.isdisjoint(each.criteria)
        )
        shown = {"criteria": criteria, "diagnoses": diagnoses, "doubts": doubts}
        return self.model_copy(
            update={**shown, "attention": (), "attention_under": (), "offer": None}
        )

    def stands_unreviewed(self, doubt: Doubt) -> bool:
        """Whether points that the doubt concerns are lost, with no person having said so."""
        lost = {each.id for each in self.criteria if each.points_lost and not each.adjusted}
        if doubt.criteria:
            return not lost.isdisjoint(doubt.criteria)
        charged = (each for each in self.penalties if each.points and not each.adjusted)
        return bool(lost) or any(each.id != LATE for each in charged)

    def _revealed(self, criterion: CriterionResult) -> CriterionResult:
        bare = {"groups": (), "findings": (), "notes": ()}
        if criterion.hidden:
            return criterion.model_copy(update={**bare, "tried": "", "hint": None, "levels": ()})
        # Code that does not load or build cannot be mended without being told why.
        if self.feedback == "full" or criterion.status is Status.BLOCKED:
            return criterion
        if self.feedback == "scores":
            return criterion.model_copy(update=bare)
        plain = {"diagnosis": None, "likeness": None, "neighbour": ()}
        findings, notes = (
            tuple(
                each.model_copy(update={**plain, "frames": each.sure_frames, "definition": None})
                for each in some
            )
            for some in (criterion.findings, criterion.notes)
        )
        return criterion.model_copy(update={"findings": findings, "notes": notes})

    def to_json(self) -> str:
        """The text of `result.json`."""
        return self.model_dump_json(by_alias=True, indent=2) + "\n"
