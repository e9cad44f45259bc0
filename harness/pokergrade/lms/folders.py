"""Each student's code as it was handed in, for a program that looks for copying."""

from collections.abc import Iterator, Sequence

from pokergrade.course.gradebook import Gradebook
from pokergrade.intake import Source
from pokergrade.intake.names import FreePaths
from pokergrade.intake.notebooks.magics import python_of, written_by
from pokergrade.lms.marks import Caveats


def source_folders(book: Gradebook, caveats: Caveats) -> dict[str, bytes]:
    """The content of each `<student>/<path>`."""
    files: dict[str, bytes] = {}
    for enrolment in book.enrolments():
        sources = book.sources(enrolment.handed_in)
        files |= {f"{enrolment.student}/{path}": text.encode() for path, text in _code(sources)}
        if not (sources or enrolment.receipt.missing):
            caveats.name(enrolment.receipt, "Left out, having handed in no code")
        elif enrolment.receipt.group and enrolment.receipt.row is not None:
            caveats.name(enrolment.receipt, "In a group, whose members' folders will match")
    return files


def _code(sources: Sequence[Source]) -> Iterator[tuple[str, str]]:
    free = FreePaths()
    for source in sorted(sources, key=lambda each: each.cells is not None):
        path, text = source.path, source.text
        if source.cells is not None:
            path = path[: path.lower().rindex(".ipynb")] + ".py"
            text = "\n\n".join(_cell(each.text) for each in source.cells if each.is_code) + "\n"
        yield free.place(tuple(path.split("/"))), text


def _cell(text: str) -> str:
    written = written_by(text)
    return "\n".join(text.split("\n")[written.first_line - 1 :] if written else python_of(text))
