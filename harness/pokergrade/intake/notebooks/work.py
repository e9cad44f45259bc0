"""Makes ordinary Python files of the work in a notebook: its classes, programs and tests."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from posixpath import basename

from pokergrade.intake.formats import split_ending
from pokergrade.intake.limits import MAX_NOTEBOOK_LINES, MAX_SOURCE_BYTES
from pokergrade.intake.matching import is_test, top_level_names
from pokergrade.intake.notebooks.parsing import IMPORTS, ParsedCell, label_of, parse_cells
from pokergrade.intake.notebooks.roles import CellRoles
from pokergrade.intake.notebooks.slicing import Slicer
from pokergrade.intake.starter import program_of
from pokergrade.intake.submission import MADE_PREFIX, Line, Source, source_of
from pokergrade.result import Finding, Kind, Location, Sentence

_MOST_NOTES = 5
_MOST_NOTEBOOKS = 10
_COPY_NAME = re.compile(r"copy|untitled|scratch|backup|\bold|draft|\(\d", re.I)


@dataclass(frozen=True)
class NotebookWork:
    """What notebooks add to the files of a submission."""

    sources: tuple[Source, ...] = ()
    """All that may be run."""
    programs: tuple[str, ...] = ()
    styled: tuple[Source, ...] = ()
    """What style is judged on: the work as one file, then any tests as another."""
    stands_for: frozenset[str] = frozenset()
    """The files of the starter that need not be handed in."""
    notes: tuple[Finding, ...] = ()


def notebook_work(
    notebooks: Sequence[Source],
    starter: Sequence[Source],
    files: Sequence[Source],
    lacking: Collection[str],
) -> NotebookWork:
    """A notebook supplies only what is `lacking` from the student's own `files`."""
    in_files = {name for each in files for name in top_level_names(each.text)}
    asked = {name for each in starter for name in top_level_names(each.text)} - {"main"}
    wanted = {n for each in starter if each.path in lacking for n in top_level_names(each.text)}
    wanted = (wanted & asked) - in_files
    cells, notes = _choose_notebooks(notebooks, starter, wanted)
    is_the_work = not files or bool(_own_names(cells) & wanted)
    program = program_of(starter) or Source("", "", "python")
    modules = {split_ending(name)[0] for name in lacking}
    # Code that is pasted from files still imports them.
    statements = (stmt for each in cells for stmt in each.statements)
    slicer = Slicer([stmt for stmt in statements if stmt.imports_from not in modules], asked)
    roles = _find_roles(cells, slicer, label_of(program.path))

    # Beside proper files, a notebook can still be the program that uses them, or their tests.
    may_play = (program.path in lacking or not program.path) and (
        is_the_work or not top_level_names(program.text) & asked
    )
    programs = [
        slicer.script(f"{MADE_PREFIX}program-{number}.py", roles.statements(run))
        for number, run in enumerate(roles.programs if may_play else ())
    ]
    test_files = {path for path in lacking if is_test(path)}
    tests = [
        slicer.script(f"{MADE_PREFIX}tests-{number}.py", roles.statements(run), tests=True)
        for number, run in enumerate(roles.suites() if test_files else ())
    ]
    if not any(each.own for each in cells) or not (is_the_work or programs or tests):
        return NotebookWork(notes=tuple(map(_not_graded, notebooks)) if files else ())

    broken = _broken_definitions(cells, wanted | {"main"}) if is_the_work else []
    unloadable = {
        each: source_of(f"{MADE_PREFIX}cell-{n}.py", each.lines) for n, each in enumerate(broken)
    }
    if needed := next((each for each in broken if each.names & wanted), None):
        # Nothing can run, and the broken cell is the reason to give.
        programs, tests = [], [source_of(each.path, needed.lines) for each in tests[:1]]
    in_tests = {stmt for each in cells if each.is_test for stmt in each.statements}
    stands_for = {*(test_files if tests else ()), *([program.path] if programs else ())}
    return NotebookWork(
        sources=(
            *unloadable.values(),
            slicer.module(f"{MADE_PREFIX}code.py", in_tests),
            *programs,
            *tests,
        ),
        programs=tuple(each.path for each in (*unloadable.values(), *programs) if may_play),
        styled=_style_files(cells, slicer, {*roles.game, *broken}, roles) if is_the_work else (),
        stands_for=frozenset(lacking if is_the_work else stands_for),
        notes=(*notes, *list(_syntax_notes(cells, broken))[:_MOST_NOTES]),
    )


def _find_roles(cells: Sequence[ParsedCell], slicer: Slicer, label: str) -> CellRoles:
    """Only once the game is found can the scratch below it be told from the work."""
    roles, core = CellRoles(cells, slicer, label), slicer.core
    if played := roles.last_played():
        slicer.freeze_data(played)
    return roles if slicer.core == core else CellRoles(cells, slicer, label)


def _own_names(cells: Sequence[ParsedCell]) -> set[str]:
    return {name for each in cells if each.own for name in each.names}


def _choose_notebooks(
    notebooks: Sequence[Source], starter: Sequence[Source], wanted: set[str]
) -> tuple[list[ParsedCell], list[Finding]]:
    """The notebook with most of the work, and any that adds to it or runs it. Copies lose."""
    read = {each: parse_cells(each, starter) for each in _within_budget(notebooks, wanted)}

    def distance(notebook: Source) -> tuple[int, ...]:
        is_copy = _COPY_NAME.search(notebook.path)
        own = [each for each in read[notebook] if each.own]
        found = len(_own_names(own) & wanted)
        return not own, -found, bool(is_copy), notebook.path.count("/"), -len(own)

    taken: list[Source] = []
    for notebook in sorted(read, key=distance):
        so_far = _own_names([each for other in taken for each in read[other]])
        runs = any(
            f"%run {basename(each.path)}" in notebook.text.replace("./", "") for each in taken
        )
        if not taken or runs or (_own_names(read[notebook]) & wanted) - so_far:
            taken.append(notebook)
    others = ", ".join(f"`{each.path}`" for each in notebooks if each not in taken)
    which = Sentence("`{file}` was graded, and not {others}.", file=taken[0].path, others=others)
    notes = [Finding(message=which, kind=Kind.FILES)] if others else []
    cells = [each for notebook in taken for each in read[notebook]]
    # A released cell that was left as it was must not undo the student's own version.
    written = _own_names(cells) & wanted
    return [each for each in cells if each.own or not each.names & written], notes


def _within_budget(notebooks: Sequence[Source], wanted: set[str]) -> list[Source]:
    """The likeliest notebooks, with no more code in all than one may hold."""

    def distance(notebook: Source) -> tuple[int, bool]:
        return -len(top_level_names(notebook.text) & wanted), bool(_COPY_NAME.search(notebook.path))

    kept: list[Source] = []
    lines = size = 0
    for notebook in sorted(notebooks, key=distance)[:_MOST_NOTEBOOKS]:
        code = "\n".join(cell.text for cell in notebook.cells or () if cell.is_code)
        more = lines + code.count("\n"), size + len(code)
        if not kept or (more[0] <= MAX_NOTEBOOK_LINES and more[1] <= MAX_SOURCE_BYTES):
            kept.append(notebook)
            lines, size = more
    return [each for each in notebooks if each in kept]


def _not_graded(notebook: Source) -> Finding:
    message = Sentence("Your files were graded, and not the notebook `{file}`.", file=notebook.path)
    return Finding(message=message, kind=Kind.FILES)


def _broken_definitions(cells: Sequence[ParsedCell], wanted: set[str]) -> list[ParsedCell]:
    """The last broken cell for each name that no sound cell defines."""
    sound = _own_names([each for each in cells if not (each.error or each.is_test)])
    last = {name: each for each in cells if each.error for name in (each.names & wanted) - sound}
    return [each for each in cells if each in last.values()]


def _syntax_notes(
    cells: Sequence[ParsedCell], reported: Collection[ParsedCell]
) -> Iterator[Finding]:
    for each in cells:
        if each.error and each not in reported:
            line = min(each.error.lineno or 1, len(each.lines))
            at = Location(file=each.notebook, cell=each.cell.number, line=line)
            message = Sentence(
                "{at}, has a syntax error ({error}), so that cell was skipped.",
                at=at,
                error=each.error.msg,
            )
            yield Finding(message=message, kind=Kind.UNBUILT, frames=(at,))


def _style_files(
    cells: Sequence[ParsedCell], slicer: Slicer, played: Collection[ParsedCell], roles: CellRoles
) -> tuple[Source, ...]:
    """Scratch cells are left out, but for their opening comments. Prose counts as comments."""
    running = roles.statements(roles.game)
    used = slicer.core | (slicer.needed_by(running) if running else set())
    work: list[Line] = []
    tests: list[Line] = []
    used.update([stmt for stmt in slicer.statements if stmt.defines and "main" in stmt.sets][-1:])
    for each in cells:
        needed = any(s in used and not isinstance(s.node, IMPORTS) for s in each.statements)
        is_core = any(stmt in slicer.core and stmt.defines for stmt in each.statements)
        if each.own and each.is_test and not (is_core or each in played):
            tests += [*each.lines, ("", each.lines[-1][1])]
        elif each.own and (needed or each in played):
            work += [*each.lines, ("", each.lines[-1][1])]
        elif not each.cell.supplied:
            work += _opening(each)
    # With nothing but scratch cells there is no style to judge.
    has_code = any(
        each.own and (each in played or used.intersection(each.statements)) for each in cells
    )
    files = ((f"{MADE_PREFIX}style.py", work), (f"{MADE_PREFIX}style-tests.py", tests))
    return tuple(source_of(path, lines) for path, lines in files if lines and has_code)


def _opening(parsed: ParsedCell) -> list[Line]:
    """The comments and the docstring that a cell begins with."""
    if parsed.statements and parsed.statements[0].text.startswith(('"""', "'''")):
        return list(parsed.lines[: parsed.statements[0].lines[-1][1].line])
    return list(takewhile(lambda line: line[0][:1] in ("", "#"), parsed.lines))
