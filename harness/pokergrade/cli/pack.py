"""`pokergrade pack`."""

from pathlib import Path
from typing import Annotated

import typer

from pokergrade.cli.check import KitRubric, locate


def pack(
    path: Annotated[
        Path | None, typer.Argument(help="A folder. By default the kit, or the current folder.")
    ] = None,
    rubric: KitRubric = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="By default, submission.zip in that folder."),
    ] = None,
) -> None:
    """Make the archive to hand in. Exits with 1 if a file is missing or misnamed."""
    from pokergrade.authoring.kit.packing import pack_work
    from pokergrade.result import visible

    packed = pack_work(*locate(path, rubric), out)
    print(visible("\n".join(packed.lines())))
    raise typer.Exit(1 if packed.faults else 0)
