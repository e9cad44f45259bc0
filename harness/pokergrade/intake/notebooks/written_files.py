"""Finds the files of code that a notebook's `%%writefile` cells make."""

import re
from collections.abc import Sequence
from itertools import takewhile

from pokergrade.intake.formats import language_of, split_ending
from pokergrade.intake.matching import plain_name
from pokergrade.intake.names import safe_name
from pokergrade.intake.notebooks.magics import written_by
from pokergrade.intake.notebooks.passages import prose_of
from pokergrade.intake.submission import Place, Source


def written_files(notebook: Source, asked: Sequence[Source]) -> list[Source]:
    """Those that are asked for, or that the notebook goes on to use.

    Each opens with the notebook's own opening prose, where a student signs and describes it.
    """
    cells = notebook.cells or ()
    bodies: dict[str, list[tuple[str, Place]]] = {}
    for cell in cells:
        if cell.is_code and (written := written_by(cell.text)):
            name = safe_name(written.name)
            lines = list(enumerate(cell.text.split("\n"), start=1))[written.first_line - 1 :]
            earlier = bodies.get(name, []) if written.appends else []
            bodies[name] = earlier + [(x, Place(notebook.path, cell.number, n)) for n, x in lines]
    names = {plain_name(each.path) for each in asked}
    preface = list(takewhile(lambda cell: not cell.is_code, cells))
    found = []
    for name, body in bodies.items():
        mentions = re.findall(rf"\b{re.escape(split_ending(name)[0])}\b", notebook.text)
        if (language := language_of(name)) and (plain_name(name) in names or mentions[1:]):
            mark = "#" if language == "python" else "//"
            whole = [line for cell in preface for line in prose_of(notebook.path, cell, mark)]
            whole += [*(("", place) for _, place in whole[-1:]), *body]
            text = "".join(f"{line}\n" for line, _ in whole)
            found.append(Source(name, text, language, places=tuple(at for _, at in whole)))
    return found
