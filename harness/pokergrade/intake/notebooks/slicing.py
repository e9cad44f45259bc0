"""Cuts from a notebook just the statements that some of its cells or names depend on.

Scratch cells are never run, so they cannot hang, crash or talk over a program.
"""

import ast
import builtins
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.resources import files

from pokergrade.intake.notebooks.parsing import DEFINING, IMPORTS, CellStatement, names_set_by
from pokergrade.intake.submission import Line, Source, source_of

_Visited = set[tuple[str, int, bool]]
_INSPECTS = re.compile(r"\b(print|display|assert)\b")
_CODE_MAKERS = {
    "namedtuple",
    "NamedTuple",
    "Enum",
    "IntEnum",
    "partial",
    "attrgetter",
    "itemgetter",
}
_MOST_CHANGES = 100_000
"""How many changes are followed into the functions that make them."""

_FROM_JUPYTER = frozenset({"display", "clear_output", "Markdown", "HTML", "Latex"})
"""The names that have a stand-in, whether or not they are imported."""


class Slicer:
    """Which statements of a notebook need which. `asked` are the names that are graded."""

    def __init__(self, statements: Sequence[CellStatement], asked: Collection[str]) -> None:
        # The stand-ins are there without a `*`.
        self.statements = [
            stmt for stmt in statements if not (stmt.imports_jupyter and stmt.affects_all)
        ]
        self.work = 0
        """How many statements and names have been followed so far."""
        self._asked = asked
        self._at = {stmt: index for index, stmt in enumerate(self.statements)}
        self._cell_end = {stmt.cell: index + 1 for stmt, index in self._at.items()}
        self._names = _NameIndex(self.statements)
        self._end = self._frozen_at = len(self.statements)
        self.core: set[CellStatement] = set()
        """The last version of each graded name, with all that it needs."""
        self.core = self._core()

    def freeze_data(self, played: CellStatement) -> None:
        """Pass over changes to the graded code's data that follow both it and this statement."""
        graded = (
            stmt
            for name in self._asked
            if name in self._names.functions
            for stmt in self._names.definitions_of(name, self._end, set(), code=True)
        )
        self._frozen_at = max(self._cell_end[stmt.cell] for stmt in (played, *graded))
        self.core = self._core()

    def module(self, path: str, tests: Collection[CellStatement]) -> Source:
        """A module of the notebook's functions, classes and constants, apart from its tests."""
        defined = [stmt for stmt in self.statements if stmt.defines and stmt not in tests]
        chosen = self._closure(defined, self._end, frozen=True) | self.core
        constants = [
            stmt
            for stmt in self._harmless(chosen)
            if stmt.sets and not (stmt.acts or stmt in tests or isinstance(stmt.node, IMPORTS))
        ]
        chosen |= self._closure(constants, self._end, frozen=True)
        return _as_file(path, sorted(chosen, key=self._at.__getitem__))

    def needed_by(self, wanted: Sequence[CellStatement]) -> set[CellStatement]:
        """These statements and all that they need."""
        return self._closure(wanted, self._at[wanted[-1]] + 1)

    def script(self, path: str, wanted: Sequence[CellStatement], *, tests: bool = False) -> Source:
        """A program that runs these statements, on the last version of each graded name."""
        chosen = self.needed_by(wanted) | self.core
        late = [stmt for stmt in chosen if self._at[stmt] > self._at[wanted[-1]]]
        first: set[CellStatement] = set()
        if late:
            final = names_set_by(self.core)
            first = {*self.core, *late, *(s for s in chosen if s.defines and s.sets & final)}
            # Data that an earlier version used must not be set again over its replacement.
            renewed = names_set_by(late)
            renewed &= {name for stmt in self.core for name in stmt.reads_later}
            first |= {s for s in chosen if s.sets & renewed and "input" not in s.reads}
            first |= self._closure(first, self._end) & chosen
        ordered = sorted(chosen, key=lambda stmt: (stmt not in first, self._at[stmt]))
        # In Jupyter a cell still runs after an earlier one fails. A test's failure must show.
        strict = {stmt for stmt in wanted if tests or stmt.cell == wanted[-1].cell}
        return _as_file(path, ordered, {*wanted}, chosen - strict)

    def _core(self) -> set[CellStatement]:
        last: list[CellStatement] = []
        for name in self._asked:
            code = name in self._names.functions or self._names.is_code(name, self._frozen_at)
            last += self._names.definitions_of(
                name, self._end if code else self._frozen_at, set(), code
            )
        return self._closure(last, self._end, frozen=True)

    def _harmless(self, chosen: set[CellStatement]) -> Iterator[CellStatement]:
        """Other statements that replace nothing chosen, and rest on no loop, input or trial."""
        taken = names_set_by(chosen)
        sound, functions = set(chosen), self._names.functions.keys()
        for at, stmt in enumerate(self.statements):
            if stmt in chosen or stmt.is_block or not taken.isdisjoint(stmt.sets | stmt.alters):
                continue
            if "input" in stmt.reads or not functions.isdisjoint(stmt.calls):
                continue
            nearest = (
                next(self._names.definitions_of(name, at, set()), None) for name in stmt.reads
            )
            if sound.issuperset(filter(None, nearest)) and not _hides_builtin(stmt):
                sound.add(stmt)
                yield stmt

    def _closure(
        self, wanted: Iterable[CellStatement], horizon: int, frozen: bool = False
    ) -> set[CellStatement]:
        found = {*wanted, *self._names.star_imports}
        waiting = sorted(found, key=self._at.__getitem__)
        visited: _Visited = set()
        while waiting:
            stmt = waiting.pop()
            self.work += 1 + len(stmt.reads) + len(stmt.reads_later)
            for name, before, code in self._needs(stmt, horizon, frozen or stmt in self.core):
                needed = self._names.definitions_of(name, before, visited, code)
                fresh = [each for each in needed if each not in found]
                found.update(fresh)
                waiting += fresh
        return found

    def _needs(
        self, stmt: CellStatement, horizon: int, frozen: bool
    ) -> Iterator[tuple[str, int, bool]]:
        """Each name that it reads, at what point, and whether as code."""
        for name in sorted(stmt.reads):
            yield name, self._at[stmt], name in stmt.calls
        if stmt.reads_later:
            last = max(self._frozen_at, self._cell_end[stmt.cell]) if frozen else horizon
            last = min(last, horizon)
            for name in sorted(stmt.reads_later):
                code = name in stmt.calls or self._names.is_code(name, last)
                code = code or (name in self._asked and name in self._names.functions)
                yield name, horizon if code else last, code


def _hides_builtin(stmt: CellStatement) -> bool:
    """As `list = [1, 2]` does, to the harm of any function that calls `list`."""
    return not isinstance(stmt.node, IMPORTS) and any(hasattr(builtins, name) for name in stmt.sets)


class _NameIndex:
    """Which statements give each name its value, or change it. A position is an index in them."""

    def __init__(self, statements: Sequence[CellStatement]) -> None:
        self._statements = statements
        self.star_imports = [stmt for stmt in statements if stmt.affects_all]
        self.functions = {name: s for s in statements if s.defines for name in s.sets}
        self._declared = names_set_by(filter(_declares, statements))
        self._first_set = {
            n: at for at in reversed(range(len(statements))) for n in statements[at].sets
        }
        self._inspecting = {stmt for stmt in statements if _INSPECTS.search(stmt.text)}
        self._changes_left = _MOST_CHANGES
        self._touching: dict[str, list[int]] = defaultdict(list)
        """For each name, the positions that set it or change its value."""
        self._code: dict[str, list[int]] = defaultdict(list)
        """The same, less the variables that take the name of a function, class or module."""
        self._as_code: set[tuple[str, int]] = set()
        self._index()

    def definitions_of(
        self, name: str, before: int, visited: _Visited, code: bool = False
    ) -> Iterator[CellStatement]:
        """What gives a name its value at this point, short of what has been `visited` already.

        For a name that is used as `code`, a variable that has since taken it is passed over.
        """
        touching = (self._code if code else self._touching).get(name, [])
        # Cells are often run out of order, so a name may be set only further down.
        is_later = self._first_set.get(name, 0) >= before and not hasattr(builtins, name)
        block_cell = None
        for at in reversed(range(len(touching) if is_later else bisect_left(touching, before))):
            stmt = self._statements[touching[at]]
            if block_cell not in (None, stmt.cell) or (name, at, code) in visited:
                return
            visited.add((name, at, code))
            yield stmt
            if name in stmt.sets:
                if not stmt.is_block:
                    return
                # A block may not set the name, so earlier statements of its cell count too.
                block_cell = stmt.cell

    def is_code(self, name: str, before: int) -> bool:
        """Whether the name holds a function, class or module at this point, or else first does."""
        touching = self._touching.get(name)
        if not touching:
            return False
        return (name, touching[max(bisect_left(touching, before) - 1, 0)]) in self._as_code

    def _index(self) -> None:
        called = {name for stmt in self._statements for name in stmt.calls}
        holds_code: dict[str, bool] = {}
        for at, stmt in enumerate(self._statements):
            fails, code = self._must_fail(stmt), _code_set_by(stmt, self._declared)
            for name in stmt.sets | self._changed_by(stmt):
                # Passed over: `len = 5` where `len` is called, and what would raise `NameError`.
                if name in stmt.sets and hasattr(builtins, name) and not _declares(stmt):
                    if name in called:
                        continue
                elif fails and self._first_set.get(name) != at:
                    continue
                if name in code or (name in stmt.sets and name in holds_code):
                    holds_code[name] = name in code
                self._touching[name].append(at)
                if holds_code.get(name, True):
                    self._code[name].append(at)
                if holds_code.get(name):
                    self._as_code.add((name, at))

    def _must_fail(self, stmt: CellStatement) -> bool:
        if stmt.defines or self.star_imports:
            return False
        unset = (each for each in stmt.reads if each not in self._first_set)
        return not all(hasattr(builtins, each) or each in _FROM_JUPYTER for each in unset)

    def _changed_by(self, stmt: CellStatement) -> set[str]:
        """A call changes what its function does, unless that is a whole game."""
        if stmt.defines or "input" in stmt.reads:
            return set()
        called = [self.functions[name] for name in stmt.reads if name in self.functions]
        if any("input" in each.reads_later for each in called):
            return set()
        inner = [
            each
            for each in called
            if isinstance(each.node, ast.FunctionDef) and each.node.name != "main"
        ]
        self._changes_left -= sum(len(each.alters) + len(each.may_alter) for each in inner)
        makers = [stmt, *(inner if self._changes_left >= 0 else ())]
        altered = {name for each in makers for name in each.alters}
        # What prints or asserts is looking at its values, and not preparing them.
        looks = not self._inspecting.isdisjoint((stmt, *inner)) or "main" in stmt.reads
        maybe_altered = {name for each in makers for name in each.may_alter} - self._declared
        return altered if looks else altered | maybe_altered


def _declares(stmt: CellStatement) -> bool:
    return isinstance(stmt.node, (*DEFINING, *IMPORTS))


def _code_set_by(stmt: CellStatement, declared: Collection[str]) -> Collection[str]:
    """The names that it gives to a function, a class or a module."""
    if _declares(stmt):
        return stmt.sets
    names = set()
    for node in ast.walk(stmt.node) if stmt.is_block else (stmt.node,):
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=name, asname=other):
                names.add(other or name)
            case ast.Assign(targets=[ast.Name(id=name)]) if _is_code(node.value, name, declared):
                names.add(name)
    return names & stmt.sets


def _is_code(value: ast.expr, name: str, declared: Collection[str]) -> bool:
    """As in `rank = lambda card: ...`, `classify = second_try` or `rank = cache(rank)`."""
    match value:
        case ast.Lambda():
            return True
        case ast.Name(id=other):
            return other in declared
        case ast.Attribute(value=ast.Name(id=owner), attr=member):
            return owner in declared and not member.isupper()
        case ast.Call(func=ast.Name(id=maker) | ast.Attribute(attr=maker)) if maker in _CODE_MAKERS:
            return True
        case ast.Call(func=ast.Name(id=maker)) if hasattr(builtins, maker):
            return False
        case ast.Call(args=[ast.Name(id=wrapped)]):
            return wrapped == name and name in declared
    return False


def _as_file(
    path: str,
    statements: Sequence[CellStatement],
    shown: Collection[CellStatement] = (),
    forgiven: Collection[CellStatement] = (),
) -> Source:
    """The cell's value is printed for those `shown`, and those `forgiven` may fail."""
    lines: list[Line] = []
    for stmt in statements:
        place = stmt.lines[0][1]
        body = _displayed(stmt) if stmt in shown else list(stmt.lines)
        if stmt.imports_jupyter:
            body = [(text, place) for text in _stand_in_imports(stmt.node)]
        elif stmt in forgiven and _may_be_scratch(stmt):
            body = [(f" {text}", at) for text, at in body]
            body = [("try:", place), *body, ("except Exception: pass", place)]
        lines += body
    used = _FROM_JUPYTER & {name for stmt in statements for name in stmt.reads | stmt.reads_later}
    if lines and (used or any(stmt.imports_jupyter for stmt in statements)):
        given = files(__package__).joinpath("jupyter.py").read_text("utf-8").splitlines()
        given += [f"{name} = _jupyter.{name}" for name in sorted(used)]
        at = sum(len(stmt.lines) for stmt in statements if stmt.imports_from == "__future__")
        lines[at:at] = [(text, lines[0][1]) for text in given]
    return source_of(path, lines)


def _stand_in_imports(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Import(names=names):
            yield from (f"{each.asname or 'IPython'} = _jupyter" for each in names)
        case ast.ImportFrom(names=names):
            yield from (f"{each.asname or each.name} = _jupyter.{each.name}" for each in names)


def _may_be_scratch(stmt: CellStatement) -> bool:
    """Whether later statements can do without it, and it can be put in a `try`."""
    can_indent = not any(mark in stmt.text for mark in ('"""', "'''", "\\\n", "\t"))
    return can_indent and stmt.acts and not stmt.sets


def _displayed(stmt: CellStatement) -> list[Line]:
    """Jupyter shows the value that a cell ends with."""
    lines = list(stmt.lines)
    if stmt.value is None:
        return lines
    row, column = stmt.value.lineno - lines[0][1].line, stmt.value.col_offset
    text, place = lines[row][0].encode(), lines[row][1]
    lines[row] = (f"{text[:column].decode()}_value = {text[column:].decode()}", place)
    show = "if _value is not None: print(repr(_value))"
    return [("_value = None", place), *lines, (show, place)]
