"""Sets a submission beside the starter: its language, its files, and what is the student's own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from posixpath import basename, dirname

from pokergrade.intake.formats import role_of
from pokergrade.intake.matching import (
    Match,
    is_set_aside,
    is_test,
    match_file,
    plain_name,
    stripped_code,
    top_level_names,
)
from pokergrade.intake.notebooks.magics import written_files
from pokergrade.intake.notebooks.work import NotebookWork, notebook_work
from pokergrade.intake.passed_over import passed_over
from pokergrade.intake.relations import is_about_cards, names_used, spelling
from pokergrade.intake.scratch import scratch_files
from pokergrade.intake.submission import Language, Source, Submission

_GREETING = re.compile(r"hello|PyCharm", re.IGNORECASE)
_LONGEST_TEMPLATE = 300
"""Without its comments and spaces."""


@dataclass(frozen=True)
class Layout:
    """The code of a submission that is graded."""

    language: Language
    starter: Sequence[Source]
    matches: Mapping[str, Match | None]
    """For each file of the starter, by its name."""
    sources: Sequence[Source]
    """Those that stand for a file of the starter come first. Old copies are left out."""
    untouched: frozenset[str]
    """The paths of empty files, editors' templates, and the starter's but for comments."""
    notebook: NotebookWork = field(default_factory=NotebookWork)
    """Its sources are among `sources`, and the files that it stands for are not in `matches`."""
    passed_over: tuple[str, ...] = ()
    """The paths of whatever else may hold the student's work, and was not graded or not read."""
    scratch: frozenset[str] = frozenset()
    """The paths of small extra programs, which cost nothing.

    Those that may earn points as tests come last in `sources`, and the others are not in it.
    """

    @property
    def own_files(self) -> list[Source]:
        """The files that the student wrote or changed, scratch aside."""
        others = {*self.untouched, *self.scratch, *(each.path for each in self.notebook.sources)}
        return [source for source in self.sources if source.path not in others]


def lay_out(submission: Submission, starters: Mapping[Language, Sequence[Source]]) -> Layout:
    """Choose the language in which the student wrote most of the files asked for."""
    layout = _chosen_layout(submission, starters)
    return replace(layout, passed_over=passed_over(submission, layout, starters))


def _chosen_layout(submission: Submission, starters: Mapping[Language, Sequence[Source]]) -> Layout:
    notebooks = [source for source in submission.sources if source.cells is not None]
    files = [source for source in submission.sources if source.cells is None]
    layout = _likeliest_layout(replace(submission, sources=tuple(files)), starters)
    if not notebooks:
        return layout
    asked = layout.starter if layout.own_files else [f for each in starters.values() for f in each]
    for written in (file for each in notebooks for file in written_files(each, asked)):
        if _fills_a_gap(written, layout):
            files = [*(each for each in files if each.path != written.path), written]
    submission = replace(submission, sources=tuple(files))
    layout = _likeliest_layout(submission, starters)
    if "python" not in starters or (layout.language != "python" and layout.own_files):
        return layout
    return _with_notebooks(_layout_in(submission, "python", starters["python"]), notebooks)


def fits_starter(submission: Submission, starter: Sequence[Source]) -> bool:
    """Whether it seems to be for this starter: it has one of its files, classes or functions."""
    asked = {name for each in starter for name in top_level_names(each.text)} - {"main"}
    return any(match_file(submission, each.path) for each in starter) or any(
        asked & top_level_names(each.text) for each in submission.sources
    )


def _likeliest_layout(
    submission: Submission, starters: Mapping[Language, Sequence[Source]]
) -> Layout:
    layouts = [_layout_in(submission, language, starter) for language, starter in starters.items()]
    return max(layouts, key=_own_work)


def _lacking(layout: Layout) -> list[str]:
    own = layout.own_files
    return [name for name, match in layout.matches.items() if not match or match.source not in own]


def _fills_a_gap(written: Source, layout: Layout) -> bool:
    """A file that a cell writes never displaces one that was handed in."""
    return not layout.own_files or any(
        (plain_name(name), role_of(name)) == (plain_name(written.path), role_of(written.path))
        for name in _lacking(layout)
    )


def _with_notebooks(layout: Layout, notebooks: Sequence[Source]) -> Layout:
    work = notebook_work(notebooks, layout.starter, layout.own_files, _lacking(layout))
    if any(each.places for each in layout.own_files) and not work.sources:
        work = NotebookWork()  # The notebook wrote the files, so it was graded after all.
    matches = {name: each for name, each in layout.matches.items() if name not in work.stands_for}
    return replace(layout, matches=matches, sources=[*layout.sources, *work.sources], notebook=work)


def _own_work(layout: Layout) -> tuple[int, int, int]:
    own = [source for source in layout.sources if source.path not in layout.untouched]
    asked_for = [match for match in layout.matches.values() if match and match.source in own]
    return len(asked_for), sum(len(source.text) for source in own), len(layout.sources)


def _layout_in(submission: Submission, language: Language, starter: Sequence[Source]) -> Layout:
    sources = [source for source in submission.sources if source.language == language]
    supplied = {"", *map(stripped_code, starter)}
    untouched = frozenset(source.path for source in sources if stripped_code(source) in supplied)
    untouched |= _templates([each for each in sources if each.path not in untouched], starter)
    own = replace(submission, sources=tuple(s for s in sources if s.path not in untouched))
    matches = {
        file.path: match_file(own, file.path) or match_file(submission, file.path)
        for file in starter
    }
    if submission.renamed and len(starter) == len(sources) == 1:
        matches = {starter[0].path: Match(sources[0], exact=True, passed_over=())}
    found = [match for match in matches.values() if match]
    first = [match.source for match in found]
    copies = {path for match in found for path in match.passed_over if _is_copy(path, match)}
    rest = [source for source in sources if source not in first and source.path not in copies]
    rest.sort(key=lambda source: (not is_about_cards(source), is_set_aside(source.path)))
    written = {name: m.source for name, m in matches.items() if m and m.source in own.sources}
    work = [source for source in (*first, *rest) if source.path not in untouched]
    scratch = scratch_files(work, written, starter)
    tests = [each for each in rest if each.path in scratch and is_test(each.path) and starter[1:]]
    rest = [source for source in rest if source.path not in scratch]
    return Layout(language, starter, matches, [*first, *rest, *tests], untouched, scratch=scratch)


def _templates(own: Sequence[Source], starter: Sequence[Source]) -> set[str]:
    """The short programs that an editor puts in a new project, where the work lies beside them."""
    expected = {plain_name(each.path) for each in starter}
    short = [
        each
        for each in own
        if len(stripped_code(each)) <= _LONGEST_TEMPLATE
        and (each.language == "python" or "main(" in stripped_code(each))
        and (plain_name(each.path) not in expected or _GREETING.search(each.text))
        and not (is_test(each.path) or is_about_cards(each))
    ]
    if not (short and any(map(is_about_cards, own))):
        return set()
    used, names = names_used(own), {spelling(each.path) for each in own}
    return {
        each.path
        for each in short
        if spelling(each.path) not in used and not names_used([each]) & names
    }


def _is_copy(path: str, match: Match) -> bool:
    """`card_2.py` beside `card.py` may be a module that it imports."""
    elsewhere = dirname(path) != dirname(match.source.path)
    return elsewhere or not basename(path).partition(".")[0].isidentifier()
