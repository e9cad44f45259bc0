"""Makes ordinary Python files of the work in a notebook: its classes, programs and tests."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from posixpath import basename

from pokergrade.intake.formats import split_ending
from pokergrade.intake.limits import MAX_NOTEBOOK_LINES, MAX_SOURCE_BYTES
from pokergrade.intake.matching import is_test, program_of
from pokergrade.intake.notebooks.cutting import source_of
from pokergrade.intake.notebooks.passages import Passage, label_of, names_in, passages_of
from pokergrade.intake.notebooks.scripts import Scripts
from pokergrade.intake.notebooks.slicing import Flow
from pokergrade.intake.notebooks.steps import IMPORTS
from pokergrade.intake.submission import PREFIX, Place, Source
from pokergrade.result import Finding, Location

_MOST_NOTES = 5
_MOST_NOTEBOOKS = 10
_SPARE = re.compile(r"copy|untitled|scratch|backup|\bold|draft|\(\d", re.I)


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
    in_files = {name for each in files for name in names_in(each.text)}
    asked = {name for each in starter for name in names_in(each.text)} - {"main"}
    wanted = {n for each in starter if each.path in lacking for n in names_in(each.text)}
    wanted = (wanted & asked) - in_files
    passages, notes = _chosen(notebooks, starter, wanted)
    is_the_work = not files or bool(_own_names(passages) & wanted)
    program = program_of(starter)
    modules = {split_ending(name)[0] for name in lacking}
    # Code that is pasted from files still imports them.
    steps = (step for each in passages for step in each.steps)
    flow = Flow([step for step in steps if step.imports_from not in modules], asked)
    scripts = _settled(passages, flow, label_of(program.path))

    # Beside proper files, a notebook can still be the program that uses them, or their tests.
    may_play = program.path in lacking and (is_the_work or not names_in(program.text) & asked)
    programs = [
        flow.script(f"{PREFIX}program-{number}.py", scripts.steps(cells))
        for number, cells in enumerate(scripts.programs if may_play else ())
    ]
    test_files = {path for path in lacking if is_test(path)}
    tests = [
        flow.script(f"{PREFIX}tests-{number}.py", scripts.steps(cells), tests=True)
        for number, cells in enumerate(scripts.suites() if test_files else ())
    ]
    if not any(each.own for each in passages) or not (is_the_work or programs or tests):
        return NotebookWork(notes=tuple(map(_scratch, notebooks)) if files else ())

    broken = _missed(passages, wanted | {"main"}) if is_the_work else []
    unloadable = {
        each: source_of(f"{PREFIX}cell-{n}.py", each.lines) for n, each in enumerate(broken)
    }
    if needed := next((each for each in broken if each.names & wanted), None):
        # Nothing can run, and the broken cell is the reason to give.
        programs, tests = [], [source_of(each.path, needed.lines) for each in tests[:1]]
    in_tests = {step for each in passages if each.is_test for step in each.steps}
    stands_for = {*(test_files if tests else ()), *([program.path] if programs else ())}
    return NotebookWork(
        sources=(
            *unloadable.values(),
            flow.definitions(f"{PREFIX}code.py", in_tests),
            *programs,
            *tests,
        ),
        programs=tuple(each.path for each in (*unloadable.values(), *programs) if may_play),
        styled=_styled(passages, flow, {*scripts.game, *broken}, scripts) if is_the_work else (),
        stands_for=frozenset(lacking if is_the_work else stands_for),
        notes=(*notes, *list(_skipped(passages, broken))[:_MOST_NOTES]),
    )


def _settled(passages: Sequence[Passage], flow: Flow, label: str) -> Scripts:
    """Only once the game is found can the scratch below it be told from the work."""
    scripts, core = Scripts(passages, flow, label), flow.core
    if played := scripts.last_played():
        flow.settle(played)
    return scripts if flow.core == core else Scripts(passages, flow, label)


def _own_names(passages: Sequence[Passage]) -> set[str]:
    return {name for each in passages if each.own for name in each.names}


def _chosen(
    notebooks: Sequence[Source], starter: Sequence[Source], wanted: set[str]
) -> tuple[list[Passage], list[Finding]]:
    """The notebook with most of the work, and any that adds to it or runs it. Copies lose."""
    read = {each: passages_of(each, starter) for each in _affordable(notebooks, wanted)}

    def distance(notebook: Source) -> tuple[int, ...]:
        spare = _SPARE.search(notebook.path)
        own = [each for each in read[notebook] if each.own]
        found = len(_own_names(own) & wanted)
        return not own, -found, bool(spare), notebook.path.count("/"), -len(own)

    taken: list[Source] = []
    for notebook in sorted(read, key=distance):
        so_far = _own_names([each for other in taken for each in read[other]])
        runs = any(
            f"%run {basename(each.path)}" in notebook.text.replace("./", "") for each in taken
        )
        if not taken or runs or (_own_names(read[notebook]) & wanted) - so_far:
            taken.append(notebook)
    others = ", ".join(f"`{each.path}`" for each in notebooks if each not in taken)
    notes = [Finding(message=f"`{taken[0].path}` was graded, and not {others}.")] if others else []
    passages = [each for notebook in taken for each in read[notebook]]
    # A released cell that was left as it was must not undo the student's own version.
    written = _own_names(passages) & wanted
    return [each for each in passages if each.own or not each.names & written], notes


def _affordable(notebooks: Sequence[Source], wanted: set[str]) -> list[Source]:
    """The likeliest notebooks, with no more code in all than one may hold."""

    def distance(notebook: Source) -> tuple[int, bool]:
        return -len(names_in(notebook.text) & wanted), bool(_SPARE.search(notebook.path))

    kept: list[Source] = []
    lines = size = 0
    for notebook in sorted(notebooks, key=distance)[:_MOST_NOTEBOOKS]:
        code = "\n".join(cell.text for cell in notebook.cells or () if cell.is_code)
        more = lines + code.count("\n"), size + len(code)
        if not kept or (more[0] <= MAX_NOTEBOOK_LINES and more[1] <= MAX_SOURCE_BYTES):
            kept.append(notebook)
            lines, size = more
    return [each for each in notebooks if each in kept]


def _scratch(notebook: Source) -> Finding:
    return Finding(message=f"Your files were graded, and not the notebook `{notebook.path}`.")


def _missed(passages: Sequence[Passage], wanted: set[str]) -> list[Passage]:
    """The last broken cell for each name that no sound cell defines."""
    sound = _own_names([each for each in passages if not (each.error or each.is_test)])
    last = {name: each for each in passages if each.error for name in (each.names & wanted) - sound}
    return [each for each in passages if each in last.values()]


def _skipped(passages: Sequence[Passage], told: Collection[Passage]) -> Iterator[Finding]:
    for each in passages:
        if each.error and each not in told:
            line = min(each.error.lineno or 1, len(each.lines))
            yield Finding(
                message=f"`{each.notebook}`, cell {each.cell.number}, line {line}, has a syntax "
                f"error ({each.error.msg}), so that cell was skipped.",
                frames=(Location(file=each.notebook, cell=each.cell.number, line=line),),
            )


def _styled(
    passages: Sequence[Passage], flow: Flow, played: Collection[Passage], scripts: Scripts
) -> tuple[Source, ...]:
    """Scratch cells are left out, but for their opening comments. Prose counts as comments."""
    running = scripts.steps(scripts.game)
    used = flow.core | (flow.needed_by(running) if running else set())
    work: list[tuple[str, Place]] = []
    tests: list[tuple[str, Place]] = []
    last = {name: step for step in flow.steps if step.defines for name in step.sets}
    used |= {step for name, step in last.items() if name == "main"}
    for each in passages:
        needed = any(s in used and not isinstance(s.node, IMPORTS) for s in each.steps)
        is_core = any(step in flow.core and step.defines for step in each.steps)
        if each.own and each.is_test and not (is_core or each in played):
            tests += [*each.lines, ("", each.lines[-1][1])]
        elif each.own and (needed or each in played):
            work += [*each.lines, ("", each.lines[-1][1])]
        elif not each.cell.supplied:
            work += _opening(each)
    # With nothing but scratch cells there is no style to judge.
    has_code = any(
        each.own and (each in played or used.intersection(each.steps)) for each in passages
    )
    files = ((f"{PREFIX}style.py", work), (f"{PREFIX}style-tests.py", tests))
    return tuple(source_of(path, lines) for path, lines in files if lines and has_code)


def _opening(passage: Passage) -> list[tuple[str, Place]]:
    """The comments and the docstring that a cell begins with."""
    if passage.steps and passage.steps[0].text.startswith(('"""', "'''")):
        return list(passage.lines[: passage.steps[0].lines[-1][1].line])
    return list(takewhile(lambda line: line[0][:1] in ("", "#"), passage.lines))
