"""The rubric's policy on late work."""

import re
from datetime import datetime, tzinfo
from decimal import ROUND_HALF_UP, Decimal
from difflib import get_close_matches
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, WithJsonSchema, field_validator, model_validator

from pokergrade.rubric.dates import DateError, read_date, zone_names
from pokergrade.rubric.section import Mistake, Section

_AMOUNT = re.compile(r"(\d{1,5}(?:[.,]\d\d?)?|\.\d\d?)0*\s*(?:(%|per ?cent)|points?|pts?|marks?)?")


def _amount(given: Any) -> str:
    """As `10%` or `2.5`."""
    text = str(given).strip().lower()
    # `1,000` is a thousand to some and one to others.
    if not re.search(r"[.,]\d{3}|\d{6}", text) and (found := _AMOUNT.fullmatch(text)):
        number = Decimal(found[1].replace(",", "."))
        if number <= (100 if found[2] else 10_000):
            return f"{number.normalize():f}{'%' if found[2] else ''}"
    raise Mistake(
        f"has `{given}` for an amount. Write a share of the maximum up to `100%`, or points such "
        "as `2.5`, with at most two decimal places."
    )


Amount = Annotated[str, BeforeValidator(_amount), WithJsonSchema({"type": ["string", "number"]})]


class LatePolicy(Section):
    """What lateness costs. Only `grade` applies it."""

    deadline: str
    """Such as `2026-03-04 23:59`, which includes that minute. A date alone includes that day."""
    time_zone: str | None = None
    """Such as `America/New_York`. It may be left out if the deadline has an offset."""
    grace_minutes: int = Field(default=0, ge=0, le=100_000)
    """Work that comes within this long of the deadline is on time."""
    per_day: Amount
    """For each started day: a share of the maximum, such as `10%`, or points."""
    cap: Amount | None = None
    """The most that lateness can cost, written in the same way."""
    extensions: str | None = None
    """A table of students and their own deadlines, relative to the rubric."""

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, given: str) -> str:
        names, key = zone_names(), given.strip().lower().replace(" ", "_")
        # `EST` is in the database too, as a zone that never changes its clocks.
        if key in names and (key == "utc" or ("/" in key and not key.startswith("etc/gmt"))):
            return names[key]
        cities = {name.rpartition("/")[2]: name for name in names if "/" in name}
        near = get_close_matches(key.rpartition("/")[2], cities, n=1, cutoff=0.87)
        cure = "Name a region and city, such as `America/New_York`, or `UTC`."
        if near and not cities[near[0]].startswith("etc/"):
            cure = f"Did you mean `{names[cities[near[0]]]}`?"
        raise Mistake(f"has `{given}` for `time_zone`, which names no place. {cure}")

    @field_validator("extensions")
    @classmethod
    def _possible_path(cls, given: str) -> str:
        if "\0" in given:
            raise Mistake("has a zero byte in the name of its `extensions`. Type the name again.")
        return given

    @model_validator(mode="after")
    def _readable(self) -> "LatePolicy":
        try:
            self.due()
        except DateError as why:
            raise Mistake(f"has the deadline `{self.deadline}`, which {why}", "deadline") from None
        return self

    def due(self) -> datetime:
        """The last second that is on time, in the policy's zone."""
        zone = ZoneInfo(self.time_zone) if self.time_zone else None
        due = read_date(self.deadline).last_second(zone)
        return due.astimezone(zone) if zone else due

    def zone(self) -> tzinfo | None:
        """That of every time that names none."""
        return self.due().tzinfo

    def cost(self, days: int, maximum: Decimal) -> Decimal:
        """The points that so many started days take, rounded once."""
        most = min(maximum, _in_points(self.cap or "100%", maximum))
        exact = min(days * _in_points(self.per_day, maximum), most)
        return exact.quantize(Decimal("0.01"), ROUND_HALF_UP)

    def rule(self) -> str:
        """The policy in a sentence or two, for students."""
        if self.per_day in ("0", "0%") or self.cap in ("0", "0%"):
            return "Late work loses no points."
        cap = f", up to {_in_words(self.cap)}" if self.cap else ""
        rule = f"Each started day after the deadline costs {_in_words(self.per_day)}{cap}."
        if not self.grace_minutes:
            return rule
        minutes = f"{self.grace_minutes} minute{'s' * (self.grace_minutes > 1)}"
        return f"{rule} Work that comes within {minutes} of the deadline is on time."


def _in_points(amount: str, maximum: Decimal) -> Decimal:
    return Decimal(amount[:-1]) * maximum / 100 if amount.endswith("%") else Decimal(amount)


def _in_words(amount: str) -> str:
    if amount.endswith("%"):
        return f"{amount} of the maximum"
    return f"{amount} point{'s' * (amount != '1')}"
