"""Parses a notebook's cells into top-level statements, with the names that each sets and reads."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from pokergrade.intake.matching import is_test, stripped_code, top_level_names
from pokergrade.intake.notebooks.magics import prose_of, python_of
from pokergrade.intake.submission import Cell, CellLine, Line, Source

DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_MUTATORS = {"append", "extend", "insert", "update", "add", "setdefault"}
_LONGEST_CHAIN = 20_000

_STUB = re.compile(r"raiseNotImplementedError(\(\))?")


@dataclass(frozen=True, eq=False)
class CellStatement:
    """A top-level statement, or several that share a line."""

    node: ast.stmt
    lines: tuple[Line, ...]
    value: ast.Expr | None
    """What Jupyter shows of it, when it ends a cell."""
    calls_or_asserts: bool
    """As it is run, and not later in a function that it defines."""
    sets: frozenset[str]
    alters: frozenset[str]
    """Names whose values it surely changes, as in `Card.show = show` or `RANKS.append(1)`."""
    may_alter: frozenset[str]
    """Names whose values it may change by a call, as in `deck.shuffle()`."""
    reads: frozenset[str]
    reads_later: frozenset[str]
    """What its functions read once they are called."""
    calls: frozenset[str]
    """The names that it calls, now or later, or hands to be called, as in `key=rank`."""

    @cached_property
    def text(self) -> str:
        return "\n".join(line for line, _ in self.lines)

    @cached_property
    def cell(self) -> tuple[str, int]:
        """Its notebook, and the number of its cell."""
        return self.lines[0][1][:2]

    @cached_property
    def defines(self) -> bool:
        return isinstance(self.node, DEFINING)

    @property
    def imports_from(self) -> str:
        """The module of a `from` import, or nothing."""
        return self.node.module or "" if isinstance(self.node, ast.ImportFrom) else ""

    @property
    def imports_jupyter(self) -> bool:
        if isinstance(self.node, ast.Import):
            return all(each.name.partition(".")[0] == "IPython" for each in self.node.names)
        return self.imports_from.partition(".")[0] == "IPython"

    @property
    def affects_all(self) -> bool:
        node = self.node
        return isinstance(node, ast.ImportFrom) and (
            node.module == "__future__" or node.names[0].name == "*"
        )

    @property
    def acts(self) -> bool:
        """Whether it does more than give a name to something."""
        return self.calls_or_asserts or self.value is not None

    @cached_property
    def is_block(self) -> bool:
        return hasattr(self.node, "body") and not self.defines

    @property
    def is_test(self) -> bool:
        """Whether it defines a test, or asserts something outside any function but `main`."""
        if self.defines and "main" not in self.sets:
            return any(map(is_test, self.sets)) or "TestCase" in self.lines[0][0]
        return "assert" in self.text and any(isinstance(n, ast.Assert) for n in ast.walk(self.node))


@dataclass(frozen=True, eq=False)
class ParsedCell:
    """One cell, as Python. Prose has become comments."""

    notebook: str
    cell: Cell
    lines: tuple[Line, ...]
    statements: tuple[CellStatement, ...] = ()
    error: SyntaxError | None = None
    own: bool = False
    """Whether it holds code that the student wrote."""

    @cached_property
    def names(self) -> set[str]:
        """What it defines, or would but for a syntax error."""
        if self.error:
            return top_level_names("\n".join(line for line, _ in self.lines))
        return names_set_by(stmt for stmt in self.statements if not isinstance(stmt.node, IMPORTS))

    @property
    def is_test_file(self) -> bool:
        """Whether it was released as the place for the student's tests."""
        return self.cell.label.startswith("_") and is_test(self.cell.label)

    @cached_property
    def is_test(self) -> bool:
        """Whether it is plainly a test, and does not merely print something."""
        return self.is_test_file or any(stmt.is_test for stmt in self.statements)


def names_set_by(statements: Iterable[CellStatement]) -> set[str]:
    """Every name that one of them sets."""
    return {name for stmt in statements for name in stmt.sets}


def label_of(path: str) -> str:
    """The nbgrader id of the cell that stands for a file of the starter.

    No criterion's id can begin with `_`, so the two never clash.
    """
    return "_" + re.sub(r"[^A-Za-z0-9_-]", "_", basename(path))


def parse_cells(notebook: Source, starter: Sequence[Source]) -> list[ParsedCell]:
    """Every cell of a notebook."""
    supplied = {"", *(_without_stubs(each.text) for each in starter)}
    return [_parse_cell(notebook.path, cell, supplied) for cell in notebook.cells or ()]


def _parse_cell(notebook: str, cell: Cell, supplied: set[str]) -> ParsedCell:
    if not cell.is_code:
        return ParsedCell(notebook, cell, prose_of(notebook, cell))
    texts = python_of(cell.text)
    lines = tuple(
        (text, CellLine(notebook, cell.number, n)) for n, text in enumerate(texts, start=1)
    )
    own = not cell.supplied and _without_stubs("\n".join(texts)) not in supplied
    try:
        statements = tuple(_parse_statements(texts, notebook, cell.number))
    except SyntaxError as error:
        return ParsedCell(notebook, cell, lines, error=error, own=own)
    return ParsedCell(notebook, cell, lines, statements, own=own)


def _without_stubs(text: str) -> str:
    return _STUB.sub("", stripped_code(Source("", text, "python")))


def _parse_statements(lines: Sequence[str], notebook: str, cell: int) -> list[CellStatement]:
    """The statements of a cell. One that cannot be compiled raises `SyntaxError`."""
    text = "\n".join(lines)
    # Python 3.10 overflows its own stack on a long enough chain such as `1 + 1 + ...`.
    if len(re.findall(r"[-+*/%@&|^.(\[<>]", text)) > _LONGEST_CHAIN:
        raise SyntaxError("the cell is too long")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "cell", "exec", dont_inherit=True)
            groups = _by_line(ast.parse(text).body)
            return [
                _statement(
                    group,
                    tuple((lines[n - 1], CellLine(notebook, cell, n)) for n in _span(group)),
                    group is groups[-1],
                )
                for group in groups
            ]
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error)) from error


def _by_line(body: Sequence[ast.stmt]) -> list[list[ast.stmt]]:
    groups: list[list[ast.stmt]] = []
    for node in body:
        if groups and node.lineno == groups[-1][-1].end_lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _span(group: Sequence[ast.stmt]) -> range:
    first = min(each.lineno for each in (group[0], *getattr(group[0], "decorator_list", ())))
    return range(first, (group[-1].end_lineno or first) + 1)


def _statement(group: list[ast.stmt], lines: tuple[Line, ...], last: bool) -> CellStatement:
    table = symtable.symtable("\n".join(line for line, _ in lines), "cell", "exec")
    nodes = [node for each in group for node in ast.walk(each)]
    sets = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    inner = [
        (symbol, scope.get_type() == "function")
        for scope in _scopes(table)
        for symbol in scope.get_symbols()
        # A class reads a global before it sets an attribute of the same name.
        if symbol.is_global() or (scope.get_type() == "class" and symbol.is_referenced())
    ]
    defines = isinstance(group[0], DEFINING)
    waits = defines or any(isinstance(each, ast.Lambda) for each in nodes)
    later = {symbol.get_name() for symbol, in_function in inner if in_function and waits}
    reads = {symbol.get_name() for symbol, in_function in inner if not (in_function and waits)}
    named = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    # Bases, decorators and defaults are read before a definition takes its name.
    reads |= named if defines else (named - sets) | (sets & _read_first(nodes))
    declared = {symbol.get_name() for symbol, _ in inner if symbol.is_declared_global()}
    outer = reads | later | sets
    return CellStatement(
        node=group[0] if len(group) == 1 else ast.If(ast.Constant(True), group, []),
        lines=lines,
        value=_value_of(group[-1]) if last else None,
        calls_or_asserts=not defines
        and any(isinstance(each, ast.Call | ast.Assert) for each in nodes),
        sets=frozenset(sets),
        alters=frozenset(outer.intersection(_altered(nodes)) | declared),
        may_alter=frozenset(outer.intersection(_maybe_altered(nodes))),
        reads=frozenset(reads),
        reads_later=frozenset(later),
        calls=frozenset(outer.intersection(_called(nodes))),
    )


def _value_of(node: ast.stmt) -> ast.Expr | None:
    """A constant on its own is a comment."""
    return node if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant) else None


def _called(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Call(func=ast.Name(id="map" | "filter" as name), args=[ast.Name(id=used), *_]):
                yield from (name, used)
            case ast.Call(func=ast.Name(id=name)) | ast.keyword(arg="key", value=ast.Name(id=name)):
                yield name


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _scopes(child)


def _read_first(nodes: Sequence[ast.AST]) -> set[str]:
    """The names that are read before they are set, as `total` is in `total = total + 1`."""
    uses = []
    for node in nodes:
        if isinstance(node, ast.Name):
            # On one line, the right-hand side is worked out first.
            uses.append((node.lineno, isinstance(node.ctx, ast.Store), node.id))
        elif isinstance(node, ast.AugAssign):
            uses.append((node.lineno, False, _root(node.target)))
    first = {name: stored for _, stored, name in sorted(uses, reverse=True)}
    return {name for name, stored in first.items() if not stored}


def _altered(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                yield _root(node)
            case ast.Call(func=ast.Name(id="setattr"), args=[owner, *_]):
                yield _root(owner)
            case ast.Call(func=ast.Attribute(attr=name, value=owner)) if name in _MUTATORS:
                yield _root(owner)


def _maybe_altered(nodes: Sequence[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Call(func=ast.Name(id=name)) if hasattr(builtins, name):
                pass
            case ast.Call(func=called, args=arguments):
                yield from (each.id for each in arguments if isinstance(each, ast.Name))
                yield _root(called) if isinstance(called, ast.Attribute) else ""


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
