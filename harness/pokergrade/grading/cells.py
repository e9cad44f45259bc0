"""Traces what was found in the files made from a notebook back to the notebook's cells."""

import re
from typing import Any

from pydantic import BaseModel

from pokergrade.intake import Layout
from pokergrade.intake.submission import CellLine, is_cut_from_cells
from pokergrade.result import Assessment, Location, Sentence


def name_cells(assessment: Assessment, layout: Layout) -> Assessment:
    """The same assessment, with each line of a made file traced to its notebook and cell."""
    made = (*layout.sources, *layout.notebook.styled)
    places = {each.path: each.places for each in made if each.places}
    traced: Assessment = _Tracer(places).trace(assessment) if places else assessment
    return traced


class _Tracer:
    """Changes each `Location`, and each path, whether it is a field or a fact of a sentence."""

    def __init__(self, places: dict[str, tuple[CellLine, ...]]) -> None:
        self._places = places
        paths = "|".join(map(re.escape, places))
        # A path alone, or with its line, as in a traceback that the student's code printed.
        self._mention = re.compile(
            rf'(?<![\w-])({paths})(?!\w)(?:("?)(?:, line |:)(\d{{1,6}})(?::\d+)?)?'
        )

    def trace(self, value: Any) -> Any:
        match value:
            case Location(file=file, line=line) if file in self._places:
                place = self._place(file, line)
                cell = {"file": place.notebook, "cell": place.cell, "line": place.line}
                return value.model_copy(update=cell)
            case Sentence():
                return value.with_facts(self.trace)
            case BaseModel():
                return value.model_copy(update=self.trace(dict(value)))
            case dict():
                return {key: self.trace(each) for key, each in value.items()}
            case tuple():
                return tuple(map(self.trace, value))
            case str():
                return self._mention.sub(self._named, value)
        return value

    def _place(self, file: str, line: int) -> CellLine:
        places = self._places[file]
        return places[min(max(line, 1), len(places)) - 1]

    def _named(self, mention: re.Match[str]) -> str:
        file, quote, line = mention.groups()
        if line:
            place = self._place(file, int(line))
            return f"{place.notebook}{quote}, cell {place.cell}, line {place.line}"
        return self._place(file, 1).notebook if is_cut_from_cells(file) else file
