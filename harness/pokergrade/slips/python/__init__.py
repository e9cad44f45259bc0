"""Mends slips in Python. Each cell of a notebook is mended like a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from pokergrade.intake import Source, Submission
from pokergrade.intake.notebooks.magics import python_of
from pokergrade.intake.submission import MADE_PREFIX, CellLine, is_cut_from_cells, source_of
from pokergrade.result import Finding, Kind
from pokergrade.runner.project import Job
from pokergrade.runner.python.outline import without_magics
from pokergrade.slips.mend import MOST_CHARACTERS, MOST_RIVALS, Draft, distinct, search
from pokergrade.slips.python.names import name_mends, special_method_mends
from pokergrade.slips.python.syntax import syntax_step
from pokergrade.slips.python.trees import first_error
from pokergrade.slips.tokens import words_of

_MOST_PLACES = 8
_FAILURES = (Kind.UNBUILT, Kind.RAISED, Kind.ENVIRONMENT)


def drafts(
    submission: Submission, job: Job, findings: Sequence[Finding], most: int
) -> tuple[Mapping[str, Source], Sequence[Draft]]:
    """The files and cells, and the rival ways to mend them."""
    if not any(each.kind in (*_FAILURES, Kind.NOT_DONE) for each in findings):
        return {}, []
    sources = {each.path: each for each in _files_and_cells(submission, job)}
    failures = distinct(_failures(findings, job, sources), lambda each: (each[0], each[2].given))
    del failures[_MOST_PLACES:]
    foreign = {path for path, _, finding in failures if finding.kind is Kind.ENVIRONMENT}
    # A broken cell is skipped, so what fails is whatever needed it.
    suspects = [*(path for path, _, _ in failures), *filter(is_cut_from_cells, sources)]
    broken = [path for path in dict.fromkeys(suspects) if first_error(sources[path].text)]
    found: Sequence[Draft] = [Draft({path: each.text for path, each in sources.items()})]
    for path in [each for each in broken if each not in foreign][:_MOST_PLACES]:
        found = search(found, partial(syntax_step, path), most)
    found = [_with_special_methods(each, most) for each in found]
    supplied = {word.text for each in job.layout.starter for word in words_of(each.text, "python")}
    for path, line, finding in failures:
        further = [
            draft.after(change)
            for draft in found
            for change in name_mends(path, line, finding.given or "", draft.files, supplied)
            if len(draft.made) < most
        ]
        found = further if 0 < len(further) <= MOST_RIVALS else found
    return sources, found


def _with_special_methods(draft: Draft, most: int) -> Draft:
    for change in islice(special_method_mends(draft.files), most - len(draft.made)):
        draft = draft.after(change)
    return draft


def _files_and_cells(submission: Submission, job: Job) -> Iterator[Source]:
    for source in job.layout.sources:
        if not is_cut_from_cells(source.path) and len(source.text) <= MOST_CHARACTERS:
            yield replace(source, text=without_magics(source.text))
    graded = {place.notebook for each in job.layout.notebook.sources for place in each.places}
    for notebook in (each for each in submission.sources if each.path in graded):
        for cell in notebook.cells or ():
            if cell.is_code and len(cell.text) <= MOST_CHARACTERS:
                lines = enumerate(python_of(cell.text), start=1)
                placed = [(text, CellLine(notebook.path, cell.number, n)) for n, text in lines]
                yield source_of(_path_of(notebook.path, cell.number), placed)


def _path_of(notebook: str, cell: int) -> str:
    return f"{MADE_PREFIX}{cell}-{notebook}"


def _failures(
    findings: Sequence[Finding], job: Job, sources: Mapping[str, Source]
) -> Iterator[tuple[str, int, Finding]]:
    """The file or cell, and the line, at which the code was stopped."""
    cut = {each.path: each.places for each in job.layout.notebook.sources}
    for finding in (each for each in findings if each.frames and each.kind in _FAILURES):
        path, line = finding.frames[-1].file, finding.frames[-1].line
        if places := cut.get(path):
            place = places[min(line, len(places)) - 1]
            path, line = _path_of(place.notebook, place.cell), place.line
        if path in sources:
            yield path, line, finding
