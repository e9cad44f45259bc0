"""Reads what a marker typed, and makes an entry of the history from it or says what is wrong."""

import getpass
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from decimal import Decimal

from pokergrade.course.attention import charge_of
from pokergrade.course.gradebook import Gradebook, StudentRecord
from pokergrade.course.history import (
    ADDED,
    DEDUCTION,
    NOTE,
    OFFER,
    OVERALL,
    TOTAL,
    Acceptance,
    Adjustment,
    Deduction,
    latest,
    place_of,
    standing,
)
from pokergrade.course.offers import acceptance_of, gain
from pokergrade.errors import UsageError
from pokergrade.grading.keys import digest
from pokergrade.intake import Source
from pokergrade.result import CriterionResult, Location, Result, listed, points, visible
from pokergrade.result.model import LATE
from pokergrade.rubric.section import suggest

AUTOMATIC = "auto"
MOST_COMMENT_CHARACTERS = 10_000
_MOST_IN_A_REASON = 1000
_NUMBER = re.compile(r"[-+]?(\d{1,9}[.,]?|\d{0,9}[.,]\d{1,2}0*)", re.ASCII)


@dataclass(frozen=True)
class Change:
    """A mark, as a person typed it."""

    criterion: str
    """As in an `Adjustment`."""
    points: str = AUTOMATIC
    """Or a level's name. Any number gives a deduction, which has points of its own."""
    comment: str | None = None
    """None keeps the comment that a mark has, unless the mark is withdrawn."""
    looked: bool = True

    @property
    def withdraws(self) -> bool:
        """Whether it goes back to the automatic mark."""
        return self.points.strip().lower() == AUTOMATIC


@dataclass(frozen=True)
class Standing:
    """All that the gradebook has about one student's marks."""

    record: StudentRecord
    automatic: Result
    history: Sequence[Adjustment]

    @property
    def next_addition(self) -> str:
        """The name under which points would next be added."""
        count = sum(name.startswith(ADDED) for name in latest(self.history))
        return f"{ADDED}{count + 1}"


def standing_of(book: Gradebook, record: StudentRecord) -> Standing:
    """Read a student's marks."""
    return Standing(record, book.automatic(record.student), book.history(record.student))


def new_id() -> str:
    """One that no other copy of the results will give."""
    return secrets.token_hex(6)


def marker_named(name: str | None) -> str:
    """Who is marking. By default it is this computer's user."""
    try:
        return (name or "").strip() or getpass.getuser()
    except (OSError, KeyError):
        return ""


def stamp(by: str) -> dict[str, object]:
    """What makes an entry a new one."""
    return {"id": new_id(), "made": datetime.now(timezone.utc).replace(microsecond=0), "by": by}


def entry_for(change: Change, marks: Standing, book: Gradebook, by: str) -> Adjustment:
    """Raises `UsageError` if the change cannot be made."""
    automatic, made = marks.automatic, standing(marks.history)
    name = _name(change, marks)
    comment = change.comment or ""
    if change.comment is None and not change.withdraws and name in made:
        comment = made[name].comment
    criterion = next((each for each in automatic.criteria if each.id == name), None)
    most = (criterion or automatic).max_score
    limit = _MOST_IN_A_REASON if name.startswith(ADDED) else MOST_COMMENT_CHARACTERS
    fields: dict[str, object] = {"points": None, "comment": _text(comment, limit)}
    if name == OFFER:
        fields["accepted"], fields["points"] = _accepting(change, automatic, made.get(OFFER))
    elif name.startswith(DEDUCTION):
        if (deduction := book.deductions().get(name.removeprefix(DEDUCTION))) is None:
            raise UsageError("There is no such deduction. Reload the page.")
        given = {"points": deduction.points, "comment": deduction.text}
        fields |= {"comment": ""} if change.withdraws else given
    elif place := place_of(name):
        code = _code_at(place, book.sources(marks.record.work))
        if code is None and comment:
            raise UsageError(f"The work has no {place}. Empty this comment to remove it.")
        fields["code"] = code or ""
    elif name not in (OVERALL, NOTE) and not change.withdraws:
        fields |= _given(change, criterion, -most if name.startswith(ADDED) else 0, most)
    about = {
        "criterion": name,
        "looked": change.looked,
        "out_of": most if criterion or name == TOTAL else None,
        "charge": charge_of(automatic, name),
        "work": marks.record.work,
    }
    return Adjustment.model_validate(fields | about | stamp(by))


def deduction_for(name: str, text: str, typed: str, most: float, by: str) -> Deduction:
    """A new version of the deduction with this id. Raises `UsageError`."""
    taken = _number(typed.strip().removeprefix("-") or "0", 0, most)
    if taken is None:
        raise UsageError(f"`{typed}` cannot be taken off. {_write(0, most)}.")
    if not (text := _text(text, _MOST_IN_A_REASON)):
        raise UsageError("A deduction needs a text, which is what the student is told.")
    return Deduction(id=name, version=new_id(), text=text, points=taken, by=by)


def new_deduction(
    text: str, typed: str, most: float, by: str, known: Mapping[str, Deduction]
) -> tuple[Change, list[Deduction]]:
    """The change that gives it, and the deduction unless the same has been typed before.

    Its id follows from what it says, so two markers who type the same have made only one.
    """
    new = deduction_for("", text, typed, most, by)
    for each in known.values():
        if (each.text, each.points) == (new.text, new.points):
            return Change(DEDUCTION + each.id, "0"), []
    name = digest(new.text, float(new.points))[:12]
    name = new_id() if name in known else name
    return Change(DEDUCTION + name, "0"), [new.model_copy(update={"id": name, "version": name})]


def _name(change: Change, marks: Standing) -> str:
    automatic, typed = marks.automatic, change.criterion
    known = [*(it.id for it in automatic.criteria), *(it.id for it in automatic.penalties), LATE]
    if name := next((each for each in known if each.lower() == typed.lower()), None):
        return name
    if typed in (OVERALL, OFFER, TOTAL, NOTE, marks.next_addition) or place_of(typed):
        return typed
    # An adjustment of a criterion that the rubric has lost must still be possible to withdraw.
    is_known = typed in latest(marks.history) and (change.withdraws or typed.startswith(ADDED))
    if is_known or typed.startswith(DEDUCTION):
        return typed
    raise UsageError(f"There is no criterion `{typed}`. {suggest(typed, dict.fromkeys(known))}")


def _text(typed: str, most: int) -> str:
    if len(typed) > most:
        raise UsageError(f"A comment may have {most:,} characters. Shorten it.")
    return typed.replace("\r\n", "\n").strip()


def _code_at(place: Location, sources: Sequence[Source]) -> str | None:
    for source in (each for each in sources if visible(each.path) == place.file):
        cells = {each.number: each.text for each in source.cells or ()}
        lines = (cells.get(place.cell, "") if place.cell else source.text).split("\n")
        if 1 <= place.line <= len(lines):
            return lines[place.line - 1].strip()[:300]
    return None


def _given(
    change: Change, criterion: CriterionResult | None, least: float, most: float
) -> dict[str, object]:
    """A level may be named by its first letters."""
    if (given := _number(change.points, least, most)) is not None:
        return {"points": given}
    levels, typed = criterion.levels if criterion else (), change.points.strip().casefold()
    named = [each for each in levels if each.name.casefold() == typed] or [
        each for each in levels if typed[:1].isalpha() and each.name.casefold().startswith(typed)
    ]
    if len(named) == 1:
        return {"points": Decimal(str(named[0].points)), "level": named[0].name}
    names = listed([each.name for each in levels], 10, quoted=True)
    what = f"the points of `{change.criterion}`"
    if change.criterion.startswith((ADDED, TOTAL)):
        what = "the total" if change.criterion == TOTAL else "added"
    raise UsageError(
        f"`{change.points}` cannot be {what}. {_write(least, most)}, "
        f"{f'a level ({names}), ' if names else ''}or `{AUTOMATIC}` for the automatic mark."
    )


def _accepting(
    change: Change, automatic: Result, before: Adjustment | None
) -> tuple[Acceptance | None, Decimal | None]:
    """The marks and the points taken off. Accepted marks can be confirmed after the offer went."""
    earlier = before.accepted if before else None
    if change.withdraws:
        if earlier is None:
            raise UsageError("No edit has been accepted for this student, so none can be undone.")
        return None, None
    if (accepted := acceptance_of(automatic)) is None:
        if earlier is None:
            raise UsageError(
                "There is no edit to accept for this student. One is offered for a slip under a "
                "rubric without the penalty `slip`, and for one mistake that cost many points."
            )
        worth = {each.id: each.max_score for each in automatic.criteria}
        accepted = earlier.model_copy(update={"out_of": worth})
    most = gain(accepted, automatic)
    if (less := _number(change.points, 0, most)) is None:
        raise UsageError(
            f"`{change.points}` cannot be taken off. Write a number with at most two decimal "
            f"places, from 0 to the {points(most)} that the edit gains."
        )
    return accepted, less


def number_in(typed: str) -> Decimal | None:
    """Only plain digits count, with either decimal mark. Python would also take `0_5` and `1e1`."""
    return (
        Decimal(typed.strip().replace(",", ".")) + 0 if _NUMBER.fullmatch(typed.strip()) else None
    )


def _number(typed: str, least: float, most: float) -> Decimal | None:
    given = number_in(typed)
    return given if given is not None and least <= float(given) <= most else None


def _write(least: float, most: float) -> str:
    return f"Write a number from {points(least)} to {points(most)} with at most two decimal places"
