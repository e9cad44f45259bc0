"""Writes an export, replacing or removing only what an earlier one wrote and nobody changed."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from pokergrade.errors import UsageError
from pokergrade.result.record import Record
from pokergrade.user_files import save

_LEDGER = "export/.written.json"


class _Ledger(Record):
    format: Literal[1] = 1
    exports: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For each export and its place, the digest of each file that it wrote there."""


def deliver(results: Path, export: str, folder: Path, files: Mapping[str, bytes]) -> None:
    """Make `files` all that this export has in the folder. Nothing is written if one is taken."""
    ledger, place, top = _read(results / _LEDGER), folder.resolve(), results.resolve()
    key = f"{export} in {place.relative_to(top) if place.is_relative_to(top) else place}"
    before = ledger.exports.get(key, {})
    now = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    found = {name: _digest(folder / name) for name in {**before, **now}}
    for name in now:
        if os.path.lexists(folder / name) and found[name] not in (now[name], before.get(name)):
            raise UsageError(
                f"`{folder / name}` is not as an export left it, so it was not replaced. Move it "
                "away, or give another `--out`."
            )
    for name, content in files.items():
        if found[name] != now[name]:
            save(folder / name, content)
    for name in before.keys() - now.keys():
        if found[name] == before[name]:
            _remove(folder, Path(name))
    save(results / _LEDGER, _Ledger(exports={**ledger.exports, key: now}).model_dump_json())


def _read(path: Path) -> _Ledger:
    """Without a ledger, no file counts as ours."""
    try:
        return _Ledger.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return _Ledger()


def _digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return hashlib.sha256(path.read_bytes()).hexdigest()
    return ""


def _remove(folder: Path, file: Path) -> None:
    """The file, and each folder that this leaves empty."""
    with suppress(OSError):
        (folder / file).unlink()
        for parent in file.parents[:-1]:
            (folder / parent).rmdir()
