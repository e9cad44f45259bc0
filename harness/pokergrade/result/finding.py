"""One thing that was observed in a student's work."""

from enum import Enum, auto
from typing import Annotated

from pydantic import ConfigDict, Field, PlainSerializer

from pokergrade.result.record import Prose, Record, Text
from pokergrade.result.sentence import Sentence
from pokergrade.result.text import visible


def _shown(sentence: Sentence | str) -> str:
    return visible(str(sentence))


class Location(Record):
    """A place in the student's source."""

    file: Text
    line: int
    """In a notebook, the line within the cell."""
    function: Text | None = None
    cell: int | None = None
    """In a notebook, the cell's position among all the cells, counted from 1."""
    likely: bool = False
    """True when this is only the likeliest place of a fault."""

    def __str__(self) -> str:
        cell = f", cell {self.cell}" if self.cell else ""
        return f"`{self.file}`{cell}, line {self.line}"


class Output(Record):
    """Text that the student's code produced."""

    text: Text
    cut: bool = False
    label: Text = "Your code printed"


class Kind(Enum):
    """What a finding is about."""

    WRONG = auto()
    """The code ran, and its answer or behaviour is wrong."""
    NOT_DONE = auto()
    """The file, method, program or test was never written."""
    UNBUILT = auto()
    """The code does not load, compile or link."""
    RAISED = auto()
    CRASHED = auto()
    OVERRAN = auto()
    """It passed a limit on time or memory."""
    ENVIRONMENT = auto()
    """It was stopped by something that the student's own computer would not have done: the
    sandbox, a limit on files or output, a module or call of another system, or our Python."""
    UNCLEAR = auto()
    """The grader cannot tell, so a person decides."""
    FILES = auto()
    """Which files were handed in, and under what names."""
    STYLE = auto()
    ADVICE = auto()
    """It costs nothing."""


class Finding(Record):
    """One thing that was observed, with whatever evidence there is for it.

    Code that needs to know what happened reads the fields, and never the message. `kind` and
    `method` serve the grading alone, and are not stored.
    """

    model_config = ConfigDict(serialize_by_alias=True)

    sentence: Annotated[Sentence | Prose, PlainSerializer(_shown)] = Field(alias="message")
    kind: Kind = Field(default=Kind.WRONG, exclude=True, repr=False)
    method: str | None = Field(default=None, exclude=True, repr=False)
    """The operation concerned, such as `deal` or `flush`."""
    cards: tuple[Text, ...] = ()
    """The hand or cards concerned, as codes such as `AS`."""
    steps: tuple[Text, ...] = ()
    """The calls that led up to `call`, as lines of code."""
    call: Text | None = None
    expected: Text | None = None
    given: Text | None = None
    failed: int | None = None
    """How many cases like this one failed, out of `tried`."""
    tried: int | None = None
    frames: tuple[Location, ...] = ()
    """Where to look: a traceback with the innermost frame last, or a single line."""
    definition: Location | None = None
    """Where the method begins, if a likely line has taken its place in `frames`."""
    output: Output | None = None
    diagnosis: Text | None = None
    """The id of the misconception that accounts for it."""
    likeness: Prose | None = None
    """What the failing hands have in common, when no misconception accounts for them."""
    neighbour: tuple[Text, ...] = ()
    """The hand most like `cards` that was answered rightly."""
    heat: tuple[Text, ...] = ()
    """A heat map of a shuffle. Each digit runs from 0 (far too rare) through 4 to 8."""

    @property
    def message(self) -> str:
        """The sentence, filled in."""
        return _shown(self.sentence)

    @property
    def sure_frames(self) -> tuple[Location, ...]:
        """The frames as they are without a likely line."""
        if self.definition:
            return (self.definition,)
        return tuple(each for each in self.frames if not each.likely)

    def saying(self, sentence: Sentence | str) -> "Finding":
        """The same evidence under another message."""
        return self.model_copy(update={"sentence": sentence})
