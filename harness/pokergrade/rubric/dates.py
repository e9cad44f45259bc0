"""Reads a date and time as people, spreadsheets and programs write it, and refuses to guess."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

EXAMPLE = "Write it like `2026-03-04 23:59`."

# English, German, French, Spanish, Italian, Portuguese and Dutch, without their accents.
_MONTHS = (
    "jan january januar janner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar fevr fevrier febrero febbraio fev fevereiro februari",
    "mar march marz mrz mars marzo marco mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august aout ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember decembre dic diciembre dicembre dezembro",
)
_MONTH = {name: number for number, names in enumerate(_MONTHS, 1) for name in names.split()}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(
    r"(?:(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|rs?|rsday|urday)?"
    r"|[a-z]+(?:[td]ag|di|-feira)|mittwoch|dimanche|lunes|martes|miercoles|jueves|viernes|sabado"
    r"|domingo|sabato|domenica)\b[ ,.]*"
)
_FILLER = re.compile(r"o'clock|\b(?:at|on|of|the|de|um|uhr)\b|(?<=\d)(?:st|nd|rd|th|er)\b|\(\w\)")
_CLOCK = re.compile(
    r"(?:(?<![\d:./-])|(?<=\dt))(\d\d?)"
    r"(?:[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?:\.(\d\d))?(?= ?[ap]\.?m\b)|\.(\d\d)(?![\d./-]))"
    r" ?(?:([ap])\.?m\b\.?)?"
)
_ZONE = re.compile(
    r"[ ,(]*(?:(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?|([a-z]+/[a-z_/+-]+|[a-z]{1,5}))\)?"
)
_YEAR_LAST = re.compile(r"(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)\.?")
_FRACTION = re.compile(r":\d\d[.,](\d{1,6})")
_LAST_WORD = re.compile(r"(?<=[\d ])[A-Za-z][\w/+-]*\Z")
_SERIAL, _SERIAL_ZERO = re.compile(r"[45]\d{4}([.,]\d{1,20})?"), datetime(1899, 12, 30)
"""A spreadsheet's count of days, which shows when a cell loses its format."""
_FIXED = {"z": 0, "utc": 0, "aoe": -12}
_LONGEST = 100
_RECENT = 20
"""The least two-digit year that a course is likely to mean."""


class DateError(ValueError):
    """Why a text is not one date, and the cure. It follows the text in a sentence."""


@dataclass(frozen=True)
class WrittenDate:
    """A date, with as much of a time and a zone as was written."""

    clock: datetime
    """With a time zone if one was given in full."""
    whole_day: bool = False
    abbreviation: str = ""
    """Such as `EST`, which stands for different zones in different countries."""

    @property
    def definite(self) -> datetime | None:
        """The time, unless it lacks a time of day or names a zone that is not known."""
        return None if self.whole_day or self.abbreviation else self.clock

    def in_zone(self, zone: tzinfo | None) -> datetime:
        """With its own time zone, or else with this one."""
        if self.clock.tzinfo:
            return self.clock
        if self.abbreviation:
            for fold in (0, 1):
                local = self.clock.replace(tzinfo=zone, fold=fold)
                if self.abbreviation in (name := local.tzname() or "", name[::2]):
                    return local
            here = f"{zone} is on {name} that day" if zone else "no `time_zone` is given"
            raise DateError(
                f"names the zone `{self.abbreviation}`, but {here}. Remove the abbreviation and "
                "rely on `time_zone`, or write an offset such as `-05:00`."
            )
        if zone is None:
            raise DateError(
                "has no time zone. Add a line such as `time_zone: America/New_York` beside it."
            )
        return self.clock.replace(tzinfo=zone)

    def readings(self, zone: tzinfo) -> list[datetime]:
        """The times that it may stand for, the earliest first, for a course in this zone."""
        if self.whole_day:
            return [self.in_zone(zone), self.last_second(zone)]
        with suppress(DateError):
            return [self.in_zone(zone)]
        local = (self.clock.replace(tzinfo=ZoneInfo(name)) for name in zone_names().values())
        named = [each for each in local if each.tzname() == self.abbreviation]
        # `PST` is also the Philippines', which a course in America does not mean.
        region = str(zone).partition("/")[0] + "/"
        near = [each for each in named if str(each.tzinfo).startswith(region)]
        if not named:
            raise DateError(f"names the zone `{self.abbreviation}`, which is not known that day.")
        return sorted({each.astimezone(zone) for each in near or named})

    def last_second(self, zone: tzinfo | None) -> datetime:
        """As a deadline: a date includes all its day, and a minute all its seconds."""
        start = self.in_zone(zone)
        if self.whole_day:
            return start.replace(hour=23, minute=59, second=59)
        return start.replace(second=start.second or 59)


def read_date(text: str, *, day_first: bool | None = None) -> WrittenDate:
    """To the second, or a `DateError`. `day_first` is what other dates in the file have shown."""
    if serial := _SERIAL.fullmatch(text.strip()):
        seconds = round(float(serial[0].replace(",", ".")) * 24 * 60 * 60)
        return WrittenDate(_SERIAL_ZERO + timedelta(seconds=seconds), whole_day=not serial[1])
    simple = _simplified(text)
    if "midnight" in simple:
        raise DateError("could be either end of that day. Write `23:59` or `00:00`.")
    try:
        day, clock, zone = _split(simple)
        when = _date(day, day_first)
        if clock is None:
            return WrittenDate(when, whole_day=True)
        when += _time_of_day(clock)
        if isinstance(zone, str):
            return WrittenDate(when, abbreviation=zone.upper())
        return WrittenDate(when.replace(tzinfo=zone))
    except DateError:
        raise
    except (ValueError, OverflowError):
        raise DateError(f"is not a date that can be read. {EXAMPLE}") from None


def read_timestamp(text: str) -> WrittenDate:
    """As `read_date`, for a time that a program wrote.

    It keeps a fraction of a second, and takes a zone such as `EST` from the time zone database.
    """
    text, zone = text.strip()[:_LONGEST], None
    if word := _LAST_WORD.search(text):
        with suppress(KeyError, ValueError, OSError):
            text, zone = text[: word.start()], ZoneInfo(word[0])
    written, fraction = read_date(text), _FRACTION.search(text)
    clock = written.clock.replace(
        microsecond=int(f"{fraction[1]:0<6}") if fraction else 0,
        tzinfo=written.clock.tzinfo or zone,
    )
    return replace(written, clock=clock)


def infer_day_first(texts: Iterable[str]) -> bool | None:
    """Whether the day comes first, if dates such as 25/03/2026 show it and none contradicts it."""
    orders = set()
    for text in texts:
        if found := re.search(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)[/-](\d{2,4})", text):
            first, second, last = map(int, found.group(1, 3, 4))
            with suppress(DateError):
                if (first > 12) != (second > 12):
                    _refuse_year_at_either_end(first, second, last, hyphens=found[2] == "-")
                    orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


def format_date(when: datetime) -> str:
    """`Wednesday 4 March 2026 at 23:59 EST`."""
    zone = re.sub(r"^(?=[+-])", "UTC", when.tzname() or "")
    return f"{when:%A} {when.day} {when:%B %Y at %H:%M} {zone}"


@cache
def zone_names() -> dict[str, str]:
    """The name of each time zone, by that name in lower case."""
    return {name.lower(): name for name in sorted(available_timezones())}


def _simplified(text: str) -> str:
    text = re.sub(r"[\u2010-\u2015\u2212年月]", "-", text[:_LONGEST]).replace("日", " ")
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = re.sub(r"\b(?:12 ?)?noon\b", "12:00", text.lower().replace("\u2019", "'"))
    return " ".join(_FILLER.sub(" ", text).split()).lstrip("'")


def _split(text: str) -> tuple[str, re.Match[str] | None, tzinfo | str | None]:
    """The date, the time of day and the zone."""
    clock = _CLOCK.search(text)
    if clock is None:
        return text, None, None
    before, after = text[: clock.start()], text[clock.end() :].strip()
    day = re.sub(r"(?<=\d)t$", "", before)
    if year := re.fullmatch(r"([a-z]+) (\d{4})", after):  # As the `date` command writes it.
        day, after = f"{day} {year[2]}", year[1]
    zone = _ZONE.fullmatch(after) if before else _ZONE.match(after)
    if zone is None or (not before and (zone[4] in _MONTH or (zone[4] or "")[:3] in _WEEKDAYS)):
        return f"{day} {after}", clock, None
    day += after[zone.end() :]
    sign, hours, minutes, name = zone.groups()
    if sign:
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0))
        return day, clock, timezone(-offset if sign == "-" else offset)
    if name in _FIXED:
        return day, clock, timezone(timedelta(hours=_FIXED[name]))
    if "/" in name and name in zone_names():
        return day, clock, ZoneInfo(zone_names()[name])
    return day, clock, name


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, second, half = int(clock[1]), int(clock[3] or 0), clock[6]
    minute = int(clock[2] or clock[4] or clock[5] or 0)
    if (hour, minute, second) > (24, 0, 0) or max(minute, second) > 59:
        raise ValueError
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    elif half == "a":
        raise ValueError
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _date(text: str, day_first: bool | None) -> datetime:
    text = text.strip(" ,@-")
    if weekday := _WEEKDAY.match(text):
        text = text[weekday.end() :]
    year, month, day = _year_month_day(text, day_first)
    date = datetime(year + 2000 * (year < 100), month, day)
    if not 1970 <= date.year < 2200:
        raise ValueError
    if weekday and weekday[1] not in (None, _WEEKDAYS[date.weekday()]):
        raise DateError(f"falls on a {date:%A}. Correct the date or the day of the week.")
    return date


def _year_month_day(text: str, day_first: bool | None) -> tuple[int, int, int]:
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = int(parts[1]), int(parts[3]), int(parts[4])
        _refuse_year_at_either_end(first, second, year, hyphens=parts[2] == "-")
        if first > 12 or second > 12 or first == second:
            day_first = first > 12
        elif parts[2] == ".":
            day_first = True
        elif day_first is None:
            one, other = (datetime(2000, *pair) for pair in ((first, second), (second, first)))
            raise DateError(f"could be {second} {one:%B} or {first} {other:%B}. {EXAMPLE}")
        return (year, second, first) if day_first else (year, first, second)
    if parts := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        return int(parts[1]), int(parts[2]), int(parts[3])
    numbers, words = re.findall(r"\d+", text), re.findall(r"[^\W\d]+", text)
    if len(words) > 1 or not set(words) <= _MONTH.keys():
        raise ValueError
    if len(numbers) + len(words) == 2 and all(len(each) <= 2 for each in numbers):
        raise DateError(f"has no year. {EXAMPLE}")
    if words:
        day, year = map(int, sorted(numbers, key=lambda each: len(each) == 4))
        if re.fullmatch(r"\d\d\W*[a-z]+\W*\d\d\W*", text):
            _refuse_year_at_either_end(day, _MONTH[words[0]], year, hyphens=False)
        return year, _MONTH[words[0]], day
    year, month, day = map(int, numbers)
    if len(numbers[0]) != 4:
        raise ValueError
    return year, month, day


def _refuse_year_at_either_end(first: int, month: int, last: int, *, hyphens: bool) -> None:
    """Raise `DateError` if a two-digit year could as well be the first number as the last.

    Spreadsheets write `25/03/26` and `25-Mar-26` with the year last, so those are in doubt only
    if that year is long past. Three numbers with hyphens are common in both orders.
    """
    if first < _RECENT or first == last or (last >= _RECENT and not hyphens):
        return
    try:
        readings = [datetime(2000 + first, month, last), datetime(2000 + last, month, first)]
    except ValueError:
        return
    either = " or ".join(f"{each.day} {each:%B %Y}" for each in readings)
    raise DateError(f"could be {either}. {EXAMPLE}")
