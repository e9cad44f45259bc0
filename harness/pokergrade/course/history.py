"""What people have done to a student's marks, and which of it stands."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from pokergrade.result import Location, points
from pokergrade.result.record import Record, Text

# Each of these stands in place of a criterion's id.
OVERALL = "(overall)"
"""The comment on the whole submission, which also says that it was looked at."""
OFFER = "(offer)"
"""The marks that a small edit earns."""
TOTAL = "(total)"
NOTE = "(note)"
"""It is for staff, and reaches no student."""
ADDED = "(added) "
"""Points added or taken with a reason. A count follows."""
DEDUCTION = "(deduction) "
"""The deduction's id follows."""
LINE = "(line) "
"""A comment on a line of code. Its cell or 0, its number and its file follow, between colons."""


class Acceptance(Record):
    """The marks of an offer, as they were when it was accepted."""

    scores: dict[str, float | None]
    out_of: dict[str, float]
    """Both by criterion, for those that the edit changes."""
    of_slip: bool
    """Whether the edit mends a slip, and not a cause."""


class Deduction(Record):
    """One version of a text with points, which any student can be given. The last stands."""

    id: str
    version: str
    text: Text
    points: Decimal
    by: Text = ""
    superseded: bool = False
    """True for a version from another copy, over which this copy's own stands."""


class Adjustment(Record):
    """One entry of a student's history. The last about a criterion stands."""

    id: str = ""
    """The same in every copy of the results. Entries of format 1 have none."""
    criterion: str
    """The id of a criterion or of a penalty, or one of the names above."""
    points: Decimal | None
    """None leaves the automatic mark."""
    comment: Text = ""
    level: Text = ""
    """The name of the rubric's level, whose points and text it follows."""
    looked: bool = True
    """For `OVERALL`."""
    code: Text = ""
    """For `LINE`, the line's text."""
    out_of: float | None = None
    """What the criterion was worth at the time."""
    charge: Text = ""
    """For a penalty, the automatic reason at the time."""
    work: str
    """The digest of the code that it was made on."""
    made: datetime
    by: Text = ""
    accepted: Acceptance | None = None
    """For `OFFER`, whose `points` are those taken off."""
    batch: str = ""
    """The same for all that one action gave to several students."""
    superseded: bool = False
    """True for an entry from another copy, over which this copy's own stands."""

    @property
    def is_bare(self) -> bool:
        """Whether it says only that the work was looked at."""
        return self.criterion == OVERALL and self.looked and not self.comment

    def agrees_with(self, other: "Adjustment") -> bool:
        """Whether it gives the same as another entry about its criterion."""
        given = {"points", "comment", "level", "looked", "accepted"}
        return self.model_dump(include=given) == other.model_dump(include=given)


def latest(history: Sequence[Adjustment]) -> dict[str, Adjustment]:
    """The last adjustment of each criterion."""
    return {each.criterion: each for each in history if not each.superseded}


def standing(history: Sequence[Adjustment]) -> dict[str, Adjustment]:
    """The same, less those that only withdraw what came before."""
    return {
        name: each
        for name, each in latest(history).items()
        if each.points is not None or each.comment or each.is_bare
    }


def rivals(history: Sequence[Adjustment]) -> dict[str, Adjustment]:
    """By criterion, what another copy gave instead, until a person adjusts it again."""
    last, own = {each.criterion: each for each in history}, latest(history)
    return {
        name: each
        for name, each in last.items()
        if name in own and not (each.is_bare or each.agrees_with(own[name]))
    }


def place_of(criterion: str) -> Location | None:
    """The line that a name stands for, if it is one of `LINE`."""
    match criterion.removeprefix(LINE).split(":", 2):
        case [cell, line, file] if criterion.startswith(LINE) and (cell + line).isdecimal():
            return Location(file=file, line=int(line or 0), cell=int(cell or 0) or None)
    return None


def entry_text(made: Adjustment) -> str:
    """What an entry does, in a few words."""
    name, comment = made.criterion, " ".join(made.comment.split())
    given = None if made.points is None else points(float(made.points))
    if name == OVERALL:
        what = "looked at" if made.looked else "not looked at"
    elif name == OFFER:
        what = f"edit accepted, less {given}" if made.accepted else "acceptance undone"
    elif name == NOTE:
        what = "private note" if comment else "private note removed"
    elif name.startswith(ADDED):
        what = f"points added: {given or 'none'}"
    elif name.startswith(DEDUCTION):
        what = f"deduction of {given}" if given else "deduction taken back"
    elif place := place_of(name):
        what = f"comment {'on' if comment else 'removed from'} {place}".replace("`", "")
    else:
        what = f"{name.strip('()')}: {made.level or given or 'automatic'}"
    return f'{what}, "{comment}"' if comment else what


def history_line(made: Adjustment) -> str:
    """An entry, with when it was made and by whom."""
    aside = " (in another copy, and not taken)" * made.superseded
    return f"{made.made.astimezone():%Y-%m-%d %H:%M} {made.by}  {entry_text(made)}{aside}"
