"""Finds what was handed in, may hold the student's work, and is not graded."""

import re
from collections.abc import Iterator, Mapping, Sequence
from posixpath import basename
from typing import TYPE_CHECKING

from pokergrade.intake.formats import is_header, role_of, split_ending
from pokergrade.intake.matching import is_test, plain_name, stripped_code
from pokergrade.intake.relations import classes_in, is_about_cards, names_used, spelling
from pokergrade.intake.starter import program_name
from pokergrade.intake.submission import Language, Source, Submission

if TYPE_CHECKING:
    from pokergrade.intake.layout import Layout

_DOCUMENT = re.compile(
    r"\.(rtfd?|docx?|odt|pages|pdf|txt|text|md|png|jpe?g|heic|gif|webp|url|webloc|lnk|gdoc"
    r"|c|java|js|cs|pyw|bak)\Z",
    re.IGNORECASE,
)
_NOT_THE_WORK = re.compile(
    r"read.?me|report|write.?up|reflection|output|assignment\.md|licen[cs]e|requirements|cmakelists",
    re.IGNORECASE,
)
_MAIN = re.compile(r"\b_?t?main\s*\(")
_LONGEST_LAUNCHER = 100
"""Without its comments and spaces: enough to import the real program and call it."""
_MOST_CELLS = 500


def passed_over(
    submission: Submission, layout: "Layout", starters: Mapping[Language, Sequence[Source]]
) -> tuple[str, ...]:
    """The paths of unread files, other versions, other programs, and documents in code's place."""
    graded, missing = _graded(layout)
    paths = {place.notebook for each in graded for place in each.places}
    paths |= {each.path for each in graded} | layout.untouched | layout.scratch
    others = [each for each in submission.sources if each.path not in paths]
    known = [*graded, *(each for starter in starters.values() for each in starter)]
    known += [each for each in submission.sources if each.cells is not None and each.path in paths]
    copies = {path for match in layout.matches.values() if match for path in match.passed_over}
    code = [each.path for each in others if _is_other_work(each, known, each.path in copies)]
    return (*submission.passed_over, *code, *_documents(submission, layout, graded, missing))


def _graded(layout: "Layout") -> tuple[list[Source], list[str]]:
    """The sources that the checks reach, and the expected files for which nothing stands."""
    own = layout.own_files
    found = {name: m.source for name, m in layout.matches.items() if m and m.source in own}
    graded = [*found.values(), *layout.notebook.sources]
    taken = {(role_of(each.path), spelling(each.path)) for each in graded}
    rest = [each for each in own if (role_of(each.path), spelling(each.path)) not in taken]
    rest = [each for each in rest if each not in graded]
    expected = set(map(plain_name, layout.matches))

    def take(sources: Sequence[Source]) -> None:
        while sources:
            graded.extend(sources)
            rest[:] = [each for each in rest if each not in sources]
            used = names_used(sources) if rest else set()
            sources = [each for each in rest if spelling(each.path) in used]

    first, graded = graded, []
    take([*first, *(each for each in rest if is_test(each.path) or _is_linked(each, expected))])
    program = program_name(layout.starter)
    lacking = [name for name in layout.matches if name not in found and not is_header(name)]
    missing = []
    for name in sorted(lacking, key=lambda name: name != program):
        if is_test(name) and name != program:
            stand_ins = [each for each in graded if is_test(each.path)]
        elif name == program:
            used = names_used(rest)
            stand_ins = [each for each in rest if each.language == "python" or _has_main(each)]
            stand_ins.sort(key=lambda each: spelling(each.path) in used)
        else:
            stand_ins = [each for each in (*graded, *rest) if plain_name(name) in classes_in(each)]
            stand_ins = [each for each in stand_ins if each in graded or not is_header(each.path)]
        take([each for each in stand_ins[:1] if each in rest])
        missing += [] if stand_ins else [name]
    return graded, missing


def _has_main(source: Source) -> bool:
    return bool(_MAIN.search(source.text))


def _is_linked(source: Source, expected: set[str]) -> bool:
    """A C++ file of helpers is built with the rest, though nothing includes it."""
    return role_of(source.path) == "unit" and not (
        _has_main(source) or classes_in(source) & expected
    )


def _is_other_work(source: Source, known: Sequence[Source], is_copy: bool) -> bool:
    if source.cells is not None:
        return _has_other_cells(source, known)
    code = stripped_code(source)
    if not code or any(code == stripped_code(each) for each in known):
        return False
    return is_copy or (len(code) > _LONGEST_LAUNCHER and is_about_cards(source))


def _has_other_cells(notebook: Source, known: Sequence[Source]) -> bool:
    """A notebook is often handed in beside the file that was exported from it."""
    typed = (cell.text for cell in notebook.cells or () if cell.is_code and not cell.supplied)
    cells = [Source("", re.sub(r"(?m)^[%!].*", "", text), "python") for text in typed]
    cells = list(filter(is_about_cards, cells))
    if len(cells) > _MOST_CELLS:
        return True
    whole = "".join(map(stripped_code, known))
    return any(stripped_code(cell) not in whole for cell in cells)


def _documents(
    submission: Submission, layout: "Layout", graded: Sequence[Source], missing: Sequence[str]
) -> Iterator[str]:
    """`deck.py.rtf` always counts. `project2.pdf` is a report, unless some code is missing."""
    listed = {*(each.path for each in submission.sources), *submission.passed_over}
    others = [path for path in submission.found if path not in listed]
    expected = set(map(plain_name, layout.matches))
    opened = names_used(graded) if others and missing else set()
    for path in others:
        stem, ending = split_ending(basename(path))
        if not _DOCUMENT.search(path):
            is_work = not ending and plain_name(stem) in map(plain_name, missing)
        elif role_of(stem) and plain_name(stem) in expected:
            is_work = True
        else:
            is_work = bool(missing) and not (
                _NOT_THE_WORK.search(stem + ending) or spelling(path) in opened
            )
        if is_work:
            yield path
