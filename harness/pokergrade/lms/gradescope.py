"""Reads Gradescope's export: a folder for each submission, and a list of who made it."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml

from pokergrade.course.class_list import Receipt
from pokergrade.errors import UsageError
from pokergrade.intake.limits import MB
from pokergrade.lms.attempt import Attempt
from pokergrade.lms.download import Download, composed

METADATA = "submission_metadata.yml"
_MOST_BYTES = 2000 * MB
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def attempts(download: Download, asked: Sequence[str]) -> list[Attempt]:
    """One for each submitter of each submission."""
    if METADATA not in download.top.files:
        return []
    try:
        events = yaml.parse(download.text(METADATA, _MOST_BYTES), _LOADER)
        start = next(each for each in events if isinstance(each, yaml.MappingStartEvent))
        submissions = _value(start, events, {})
        return [each for item in submissions.items() for each in _attempts(download, *item)]
    except (yaml.YAMLError, StopIteration, AttributeError, TypeError, ValueError, RecursionError):
        raise UsageError(
            f"`{METADATA}` is damaged, and only it says whose each submission is. Export the "
            "submissions from Gradescope again."
        ) from None


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """Every scalar stays text, as `007` must. An autograder's long results are not kept."""
    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(str(event.anchor), "")
    if isinstance(event, yaml.ScalarEvent):
        binary = str(event.tag).endswith("binary")  # How Ruby writes some names with accents.
        value = base64.b64decode(event.value).decode(errors="replace") if binary else event.value
    else:
        items: list[Any] = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            item = _value(inner, events, anchors)
            items.append("" if items[-1:] == [":results"] else item)
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        value = dict(zip(items[::2], items[1::2], strict=True)) if is_mapping else items
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _attempts(download: Download, folder: str, about: dict[str, Any]) -> Iterator[Attempt]:
    people = [
        [_text(each.get(key)) for key in (":name", ":sid", ":email")]
        for each in about.get(":submitters") or []
    ]
    there = folder in download.top.folders or folder in download.top.files
    earlier = len(about.get(":history") or [])
    for name, sid, email in people:
        receipt = Receipt(
            student=sid or email or name or folder,
            name=name,
            aliases=tuple(filter(None, [sid, email])),
            submitted=_time(about.get(":created_at")),
            attempt=f"Gradescope's active submission, of {earlier + 1}." if earlier else "",
            group=", ".join(each[0] for each in people) if people[1:] else "",
            origin={"submission": folder},
            doubts=() if there else (f"The export lists `{folder}`, but does not hold it.",),
        )
        yield Attempt(receipt, {folder: ""} if there else {})


def _text(value: Any) -> str:
    return "" if value in (None, "~", "null") else composed(value.strip())


def _time(value: Any) -> datetime | None:
    from dateutil.parser import parse

    with suppress(ValueError, OverflowError, TypeError):
        return parse(value.get("utc", "") if isinstance(value, dict) else value)
    return None
