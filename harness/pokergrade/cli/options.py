"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

RUBRIC_HELP = "five-card, three-card, or a YAML file."
Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Try every possible hand, which takes minutes.")
]
Results = Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `grade`.")]
Seed = Annotated[
    int, typer.Option(min=0, max=2**31 - 1, metavar="N", help="Decides every random choice.")
]
