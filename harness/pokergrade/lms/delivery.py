"""Writes an export, replacing or removing only what an earlier one wrote and nobody changed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from pokergrade.result.record import Record
from pokergrade.user_files import save, save_new, sha256, unchanged

_LEDGER = "export/.written.json"


class _Ledger(Record):
    format: Literal[1] = 1
    exports: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For each export and its place, the digest of each file that it wrote there."""


def deliver(results: Path, export: str, folder: Path, files: Mapping[str, bytes]) -> None:
    """Make `files` all that this export has in the folder. Nothing is written if one is taken."""
    ledger, place, top = _read(results / _LEDGER), folder.resolve(), results.resolve()
    key = f"{export} in {place.relative_to(top) if place.is_relative_to(top) else place}"
    save_new(
        folder,
        files,
        ours=unchanged(folder, ledger.exports.get(key, {})),
        refusal="`{path}` is not as an export left it, so it was not replaced. Move it away, or "
        "give another `--out`.",
    )
    now = {name: sha256(content) for name, content in files.items()}
    save(results / _LEDGER, _Ledger(exports={**ledger.exports, key: now}).model_dump_json())


def _read(path: Path) -> _Ledger:
    """Without a ledger, no file counts as ours."""
    try:
        return _Ledger.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return _Ledger()
