"""An edited copy of a submission."""

import pytest

from pokergrade.intake import Source, Submission
from pokergrade.intake.edits import diff_between, edited, edits_for
from pokergrade.intake.submission import Cell, CellLine, source_of

CELLS = (Cell(1, "%time x = 0\na = 1", True), Cell(3, "b = 2\nc = 3", True))
NOTEBOOK = Source("work.ipynb", "".join(f"{each.text}\n" for each in CELLS), "python", CELLS)
WORK = Submission("ada", (NOTEBOOK, Source("deck.py", "d = 4\n", "python")))
PLACES = {"a = 1": (1, 2), "b = 2": (3, 1), "c = 3": (3, 2)}
CUT = source_of("cut.py", [(line, CellLine("work.ipynb", *at)) for line, at in PLACES.items()])


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("a = 9\nb = 2\nc = 9\n", "a = 9", "b = 2\nc = 9"),
        ("a = 1\nb = 2\nnew\nc = 3\n", "a = 1", "b = 2\nnew\nc = 3"),
        ("new\na = 1\nb = 2\nc = 3\n", "new\na = 1", "b = 2\nc = 3"),
        ("a = 1\nb = 8\nb = 9\nc = 3\n", "a = 1", "b = 8\nb = 9\nc = 3"),
        ("a = 1\nc = 3\n", "a = 1", "\nc = 3"),
    ],
)
def test_an_edit_to_a_file_cut_from_cells_goes_to_the_cells(text, first, second):
    notebook = edited(WORK, edits_for(WORK, CUT, text)).sources[0]
    assert [each.text for each in notebook.cells] == [f"%time x = 0\n{first}", second]
    assert notebook.text == f"%time x = 0\n{first}\n{second}\n"


def test_a_diff_names_only_the_files_and_cells_that_changed():
    edits = edits_for(WORK, CUT, "a = 1\nb = 2\nc = 9\n") + edits_for(WORK, WORK.sources[1], "d\n")
    headings = [x for x in diff_between(WORK, edited(WORK, edits)).split("\n") if x[:3] == "+++"]
    assert headings == ["+++ work.ipynb, cell 3 (graded)", "+++ deck.py (graded)"]
