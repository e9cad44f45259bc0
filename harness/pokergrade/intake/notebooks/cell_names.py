"""Rewrites what was found in the files made from a notebook, so that it names the cells."""

import re
from typing import Any

from pokergrade.intake.layout import Layout
from pokergrade.intake.notebooks.work import PREFIX
from pokergrade.intake.submission import Place
from pokergrade.result import Assessment

_OTHER_LINE = re.compile(r"(?<=\b(?:from|with) line )\d{1,6}")
_GUARD = ' Code that plays a game belongs under `if __name__ == "__main__":`.'
_FOR_A_NOTEBOOK = {
    "so the file cannot be loaded": "so the cell cannot be loaded",
    "Begin the file with a comment that says": "Begin the notebook with a line that says",
}


def name_cells(assessment: Assessment, layout: Layout) -> Assessment:
    """The same assessment, with each line of a made file traced to its notebook and cell."""
    made = (*layout.sources, *layout.notebook.styled)
    places = {each.path: each.places for each in made if each.places}
    if not places:
        return assessment
    # Cells are meant to run as they stand, so one that was passed over needs no advice.
    notes = tuple(
        note
        for note in assessment.notes
        if not (note.message.startswith(f"`{PREFIX}") and note.message.endswith(_GUARD))
    )
    told = assessment.model_copy(update={"notes": notes})
    return Assessment.model_validate(_Tracer(places).trace(told.model_dump()))


class _Tracer:
    def __init__(self, places: dict[str, tuple[Place, ...]]) -> None:
        self._places = places
        paths = "|".join(map(re.escape, places))
        self._mention = re.compile(
            rf"(?<![\w-])({paths})(?!\w)(?:([`\"]?)(?:, line |:)(\d{{1,6}})(?::\d+)?)?"
        )

    def trace(self, value: Any) -> Any:
        match value:
            case {"file": str(file), "line": int(line)} if file in self._places:
                place = self._place(file, line)
                return {**value, "file": place.notebook, "cell": place.cell, "line": place.line}
            case {"message": str(text), "frames": [*_, {"file": file}]} if file in self._places:
                text = _OTHER_LINE.sub(lambda n: str(self._place(file, int(n[0])).line), text)
                text = text.removesuffix(_GUARD) if text.startswith(f"`{PREFIX}") else text
                for old, new in _FOR_A_NOTEBOOK.items():
                    text = text.replace(old, new)
                return {key: self.trace(each) for key, each in (value | {"message": text}).items()}
            case dict():
                return {key: self.trace(each) for key, each in value.items()}
            case tuple() | list():
                return tuple(map(self.trace, value))
            case str():
                return self._mention.sub(self._named, value)
        return value

    def _place(self, file: str, line: int) -> Place:
        places = self._places[file]
        return places[min(max(line, 1), len(places)) - 1]

    def _named(self, mention: re.Match[str]) -> str:
        file, quote, line = mention.groups()
        if line:
            place = self._place(file, int(line))
            return f"{place.notebook}{quote}, cell {place.cell}, line {place.line}"
        return self._place(file, 1).notebook if file.startswith(PREFIX) else file
