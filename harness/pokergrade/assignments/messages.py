"""Reads what is said about each misconception. A report may import this, as it loads no check."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

_HERE = Path(__file__).parent
_FILE = "misconceptions.yaml"


@dataclass(frozen=True)
class Misconception:
    """One entry of a `misconceptions.yaml`."""

    title: str
    message: str


@cache
def misconceptions(folder: str = "*") -> dict[str, Misconception]:
    """By id, the shared ones and those in an assignment's folder. By default, in every folder."""
    paths = [_HERE / _FILE, *sorted(_HERE.glob(f"{folder}/{_FILE}"))]
    files = (yaml.safe_load(path.read_bytes()) for path in paths)
    return {name: Misconception(**entry) for file in files for name, entry in file.items()}
