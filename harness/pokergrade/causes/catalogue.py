"""Reads `catalogue.yaml`, whose opening comment explains each field."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import yaml


@dataclass(frozen=True, kw_only=True)
class Cause:
    """One classic error."""

    title: str
    idea: str
    suspicion: int
    looks_at: list[str]
    languages: list[str] = field(default_factory=lambda: ["python", "cpp"])
    same_as: list[str] = field(default_factory=list)
    spotter: str | None = None
    replace: dict[str, list[str]] = field(default_factory=dict)


@cache
def catalogue() -> dict[str, Cause]:
    """By id, in the order in which those that are equally suspicious are tried."""
    text = Path(__file__).with_suffix(".yaml").read_bytes()
    entries = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {name: Cause(**entry) for name, entry in entries.items()}


def title(cause: str) -> str:
    """What heads an error in the class report."""
    return catalogue()[cause].title
