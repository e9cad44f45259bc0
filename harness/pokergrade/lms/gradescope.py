"""Gradescope, whose export has a folder for each submission, and a list of who made it."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml

from pokergrade.course.class_list import Receipt, RosterRules
from pokergrade.errors import UsageError
from pokergrade.intake.limits import MB
from pokergrade.lms.attempts import Attempt
from pokergrade.lms.download import Download, nfc
from pokergrade.lms.system import System
from pokergrade.rubric.dates import DateError, read_timestamp

_METADATA = "submission_metadata.yml"
_MOST_BYTES = 2000 * MB
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _attempts(download: Download, expected: Sequence[str]) -> list[Attempt]:
    """One for each submitter of each submission."""
    if _METADATA not in download.top.files:
        return []
    try:
        events = yaml.parse(download.text(_METADATA, _MOST_BYTES), _LOADER)
        start = next(each for each in events if isinstance(each, yaml.MappingStartEvent))
        submissions = _load(start, events, {})
        return [each for item in submissions.items() for each in _submitters(download, *item)]
    except (yaml.YAMLError, StopIteration, AttributeError, TypeError, ValueError, RecursionError):
        raise UsageError(
            f"`{_METADATA}` is damaged, and only it says whose each submission is. Export the "
            "submissions from Gradescope again."
        ) from None


def _load(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """The value that starts at this event. Every scalar stays text, as `007` must.

    `yaml.load` would hold every autograder's results at once, at many times their size on disk.
    """
    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(str(event.anchor), "")
    if isinstance(event, yaml.ScalarEvent):
        binary = str(event.tag).endswith("binary")  # How Ruby writes some names with accents.
        value = base64.b64decode(event.value).decode(errors="replace") if binary else event.value
    else:
        items: list[Any] = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            item = _load(inner, events, anchors)
            items.append("" if items[-1:] == [":results"] else item)
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        value = dict(zip(items[::2], items[1::2], strict=True)) if is_mapping else items
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _submitters(download: Download, folder: str, about: dict[str, Any]) -> Iterator[Attempt]:
    people = [
        [_text(each.get(key)) for key in (":name", ":sid", ":email")]
        for each in about.get(":submitters") or []
    ]
    there = folder in download.top.folders or folder in download.top.files
    history = about.get(":history") or []
    earlier = len(history)
    times = [_time(each.get(":created_at")) for each in history if isinstance(each, dict)]
    for name, sid, email in people:
        receipt = Receipt(
            student=sid or email or name or folder,
            name=name,
            aliases=tuple(filter(None, [sid, email])),
            submitted=_time(about.get(":created_at")),
            earlier=tuple(filter(None, times)),
            attempt=f"Gradescope's active submission, of {earlier + 1}." if earlier else "",
            group=", ".join(each[0] for each in people) if people[1:] else "",
            origin={"submission": folder},
            doubts=() if there else (f"The export lists `{folder}`, but does not hold it.",),
        )
        yield Attempt(receipt, {folder: ""} if there else {})


def _text(value: Any) -> str:
    return "" if value in (None, "~", "null") else nfc(value.strip())


def _time(value: Any) -> datetime | None:
    """Rails may write a time as a mapping, with the time itself under `utc`."""
    with suppress(DateError):
        return read_timestamp(str(value.get("utc") if isinstance(value, dict) else value)).clock
    return None


SYSTEM = System(
    attempts=_attempts,
    unmistakable=True,
    own_files={_METADATA: "It is Gradescope's list of who handed in what."},
    roster_rules=RosterRules(number_or_email=True),
)
