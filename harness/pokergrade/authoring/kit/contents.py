"""The record that a kit keeps of what it was released with."""

import hashlib
import shlex
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from pokergrade.authoring.wheel import fingerprint
from pokergrade.grading.check import KIT_FOLDER
from pokergrade.result.record import Record

CONTENTS = f"{KIT_FOLDER}/kit.json"
ASSIGNMENT = "ASSIGNMENT.md"


class Contents(Record):
    """What `kit.json` holds."""

    schema_version: Literal[1] = Field(1, alias="schema")
    harness: str = ""
    """The fingerprint of the harness that made the kit."""
    wheel: str = ""
    files: dict[str, str] = Field(default_factory=dict)
    """The digest of each file, by its path."""

    def untouched(self, kit: Path, name: str) -> bool:
        """Whether a file is still as it was released."""
        path = kit / name
        if name not in self.files or path.is_symlink() or not path.is_file():
            return False
        return digest(path.read_bytes()) == self.files[name]

    def is_paper(self, kit: Path, name: str) -> bool:
        """Whether a file is the kit's and not the student's, who may have written in the README."""
        is_readme = name == "README.md"
        return name in (ASSIGNMENT, "pytest.ini") or (is_readme and self.untouched(kit, name))


def digest(content: bytes) -> str:
    """Line ends aside, since Git changes them on Windows."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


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
    if contents is None or contents.harness == fingerprint():
        return None
    return (
        "This kit was made with another version of pokergrade than the one that is running, so "
        "scores may differ. To install the kit's own, run in its folder: "
        f"pip install --force-reinstall {shlex.quote(contents.wheel)}"
    )
