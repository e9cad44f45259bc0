"""The record that a kit keeps of what it was released with."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from pokergrade.grading.keys import harness_digest
from pokergrade.intake.litter import KIT_FOLDER
from pokergrade.result.record import Record
from pokergrade.user_files import sha256, unchanged

CONTENTS = f"{KIT_FOLDER}/kit.json"
ASSIGNMENT = "ASSIGNMENT.md"


class Contents(Record):
    """What `kit.json` holds."""

    schema_version: Literal[1] = Field(1, alias="schema")
    harness: str = ""
    """The digest of the harness that made the kit."""
    wheel: str = ""
    files: dict[str, str] = Field(default_factory=dict)
    """The digest of each file, by its path."""

    def untouched(self, kit: Path, names: Iterable[str]) -> set[str]:
        """Those of these files that are still as they were released."""
        released = {name: self.files[name] for name in names if name in self.files}
        return unchanged(kit, released, digest)

    def documents(self, kit: Path) -> set[str]:
        """What is the kit's and not the student's, who may have written in the README."""
        return {ASSIGNMENT, "pytest.ini", *self.untouched(kit, ["README.md"])}


def digest(content: bytes) -> str:
    """Line ends aside, since Git changes them on Windows."""
    return sha256(content.replace(b"\r\n", b"\n"))


def read_contents(kit: Path) -> Contents | None:
    """The folder's record, if it has one that this version can read."""
    path = kit / CONTENTS
    try:
        return Contents.model_validate_json(path.read_bytes()) if path.is_file() else None
    except (OSError, ValidationError):
        return None


def other_version(kit: Path) -> str | None:
    """A warning, if the running harness is not the one that made the kit."""
    contents = read_contents(kit)
    if contents is None or contents.harness == harness_digest():
        return None
    return (
        "This kit was made with another version of pokergrade than the one that is running, so "
        "scores may differ. To install the kit's own, run in its folder: "
        f"pip install --force-reinstall {shlex.quote(contents.wheel)}"
    )
