"""What mending gives, in every language."""

from typing import NamedTuple

from pokergrade.result import Edit, Slip


class Mend(NamedTuple):
    """Every line keeps its number, so that what is found in the copy holds for the original."""

    edits: tuple[Edit, ...]
    slips: tuple[Slip, ...]
