"""`release --to nbgrader`: the assignment as an nbgrader source notebook."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.bundle import bundle_rubric
from pokergrade.authoring.kit.contents import ASSIGNMENT
from pokergrade.authoring.kit.course import only_language
from pokergrade.authoring.kit.documents import kit_documents
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Language, Source
from pokergrade.intake.formats import is_header, split_ending
from pokergrade.intake.matching import is_test
from pokergrade.intake.notebooks.parsing import label_of
from pokergrade.intake.starter import is_supplied, program_name, program_of
from pokergrade.platforms.nbgrader.course import PENALTIES
from pokergrade.report.wording import counted
from pokergrade.rubric import Rubric
from pokergrade.user_files import save_new

Cell = dict[str, Any]

_HOW: dict[Language, str] = {
    "python": "Write your work in the cells below, and hand in this notebook. It takes the place "
    "of every file that the task names, so your classes need no importing, and your name goes "
    "once, in the first cell of code. Add scratch cells as you like: they cost nothing.",
    "cpp": "Write your work in the cells below, and hand in this notebook. Each cell saves one "
    "file when you run it, so keep its first line.",
}
_REGION = ("### BEGIN SOLUTION", "raise NotImplementedError()", "### END SOLUTION")
_DOCSTRING = re.compile(r'\A\s*""".*?"""\s*', re.S)
# A stub, or the last line of a reminder inside a function.
_BLANK = re.compile(
    r"^(?P<stub>[ \t]+)raise NotImplementedError(\(\))?$"
    r"|^(?P<todo>[ \t]+)# TODO.*(\n[ \t]+#.*)*(?=\n\n|\s*\Z)",
    re.M,
)


def release(rubric: str, language: Language | None, out: Path) -> str:
    """Write the notebook into `out`, a course's `source/<assignment>`. Returns what to print."""
    loaded = load_rubric(rubric)
    language = language or only_language(loaded) or "python"
    bundle_rubric(rubric, hidden=False)  # Refuses a starter that is a solution.
    starter = starters(loaded)[language]
    task = kit_documents(loaded, language, None)[ASSIGNMENT]
    cells = [
        _cell("markdown", task, "_task", locked=True),
        _cell("markdown", f"## Your work\n\n{_HOW[language]}", "_work", locked=True),
        *(_python_cells(starter) if language == "python" else _cpp_cells(starter)),
        _cell("markdown", "## Marks\n\nLeave these cells as they are.", "_marks", locked=True),
        *_marks(loaded),
    ]
    notebook = {
        "cells": [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(cells, start=1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    path = out / f"{split_ending(program_name(starter))[0] or 'poker'}.ipynb"
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    refusal = "`{path}` exists, and may hold your own edits. Move or delete it first."
    save_new(out, {path.name: text.encode()}, refusal=refusal)
    worth = counted(float(sum(each.points for each in loaded.criteria)), "point")
    if out.resolve().parent.name == "source":
        then = f"In the course's folder, run `nbgrader generate_assignment {out.resolve().name}`."
    else:
        then = "Move it to `source/<assignment>/` in your course, and generate the assignment."
    return f"Wrote {path}, worth {worth}.\n{then}"


def _cell(kind: str, text: str, name: str | None = None, **marks: Any) -> Cell:
    flags = {"grade": False, "solution": False, "locked": False, "task": False}
    nbgrader = {"schema_version": 3, "grade_id": name, **flags, **marks}
    return {
        "cell_type": kind,
        "metadata": {"nbgrader": nbgrader} if name else {},
        "source": text.strip().splitlines(keepends=True),
        **({"execution_count": None, "outputs": []} if kind == "code" else {}),
    }


def _in_order(starter: Sequence[Source]) -> list[Source]:
    program = program_of(starter)
    return sorted(starter, key=lambda f: (is_test(f.path), f == program, not is_header(f.path)))


def _python_cells(starter: Sequence[Source]) -> Iterator[Cell]:
    """One cell to sign, then one for each file."""
    program = program_of(starter)
    if opening := program and _DOCSTRING.match(program.text):
        yield _cell("code", opening[0])
    modules = "|".join(re.escape(split_ending(each.path)[0]) for each in starter)
    for file in _in_order(starter):
        code = _DOCSTRING.sub("", file.text) if opening else file.text
        code = re.sub(rf"^from ({modules}) import [\w, *]+\n", "", code, flags=re.M)
        code = re.sub(r"(?<=# TODO: )import your classes(, then| and) ", "", code)
        code, blanks = _BLANK.subn(_solution_region, code)
        if not is_supplied(file):
            code, blanks = "\n".join([f"# In place of {file.path}", *_REGION]), 1
        # nbgrader empties a solution cell that has no region.
        yield _cell("code", code, label_of(file.path) if blanks else None, solution=True)


def _solution_region(blank: re.Match[str]) -> str:
    indent = blank["stub"] or blank["todo"]
    kept = [blank[0]] if blank["todo"] else []
    return "\n".join([*kept, *(indent + line for line in _REGION)])


def _cpp_cells(starter: Sequence[Source]) -> Iterator[Cell]:
    for file in _in_order(starter):
        text = file.text if is_supplied(file) else "// TODO: write this file."
        yield _cell("code", f"%%writefile {file.path}\n{text}")


def _marks(rubric: Rubric) -> Iterator[Cell]:
    """Task cells, as only they take both a score and a comment without holding an answer."""
    for each in rubric.criteria:
        title = re.sub(r"([\\<*_\[$])", r"\\\1", " ".join(each.title.split()))
        text = f"**{title}**: {counted(float(each.points), 'point')}"
        yield _cell("markdown", text, each.id, locked=True, task=True, points=float(each.points))
    if rubric.penalties or rubric.late:
        yield _cell("markdown", "**Penalties**", PENALTIES, locked=True, task=True, points=0)
