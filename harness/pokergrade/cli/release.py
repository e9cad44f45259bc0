"""`pokergrade release`."""

from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from pokergrade.cli.options import RUBRIC_HELP


class Language(str, Enum):
    PYTHON = "python"
    CPP = "cpp"


class Target(str, Enum):
    KIT = "kit"
    GRADESCOPE = "gradescope"
    CLASSROOM50 = "classroom50"
    NBGRADER = "nbgrader"


_HOMES = {
    Target.KIT: "authoring.kit.release",
    Target.GRADESCOPE: "platforms.hosted.gradescope",
    Target.CLASSROOM50: "platforms.hosted.classroom50",
    Target.NBGRADER: "platforms.nbgrader.release",
}


def release(
    rubric: Annotated[str, typer.Option(metavar="NAME|FILE", help=RUBRIC_HELP)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    language: Annotated[
        Language | None, typer.Option(help="The language that students write in.")
    ] = None,
    to: Annotated[Target, typer.Option(help="Who the files are for.")] = Target.KIT,
) -> None:
    """Write the kit for students, or the files that another system grades with."""
    home = import_module(f"pokergrade.{_HOMES[to]}")
    print(home.release(rubric, language and language.value, out))
