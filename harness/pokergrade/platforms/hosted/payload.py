"""What an autograder carries to its platform: the harness and the rubric."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pokergrade.authoring.bundle import rubric_files
from pokergrade.authoring.wheel import build_wheel
from pokergrade.errors import UsageError


@dataclass(frozen=True)
class Payload:
    """Files by their relative paths. The rubric is `rubric/rubric.yaml`."""

    files: dict[str, bytes]
    wheel: str


def payload(rubric: str, *, hidden: bool) -> Payload:
    """The wheel, and the rubric with or without its hidden criteria."""
    files = {f"rubric/{name}": data for name, data in rubric_files(rubric, hidden=hidden).items()}
    wheel, content = build_wheel()
    return Payload({**files, wheel: content}, wheel)


def write_new(out: Path, files: Mapping[str, bytes]) -> None:
    """Write every file, or none if one would replace something else."""
    try:
        for name, content in files.items():
            path = out / name
            if os.path.lexists(path) and not (path.is_file() and path.read_bytes() == content):
                raise UsageError(
                    f"`{path}` is already there, and differs from the new one. "
                    "Delete the earlier release, or give another `--out`."
                )
        for name, content in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(content)
    except OSError as error:
        raise UsageError(
            f"`{error.filename or out}` cannot be written: {error.strerror}. Give another `--out`."
        ) from None
