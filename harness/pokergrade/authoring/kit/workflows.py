"""The files that make GitHub and GitLab check a kit on every push."""

import shlex
from collections.abc import Sequence

from pokergrade.authoring.filling import filled
from pokergrade.authoring.requirements import requirements

# Only the larger image has a compiler.
_IMAGES = {"python": "python:3.12-slim", "cpp": "python:3.12"}


def workflow_files(
    rubric_path: str, wheel_path: str, language: str, packages: Sequence[str] = ()
) -> dict[str, str]:
    """Each file by its path. All paths are relative to the kit, and `packages` is the rubric's."""
    blanks = {
        "install": shlex.join([f"./{wheel_path}", *requirements(packages)]),
        "rubric": shlex.quote(rubric_path),
        "image": _IMAGES[language],
    }
    return {
        ".github/workflows/check.yml": filled("pokergrade.authoring.kit", "github.yml", **blanks),
        ".gitlab-ci.yml": filled("pokergrade.authoring.kit", "gitlab.yml", **blanks),
    }
