"""Splits a cell into top-level statements, each with the names that it sets and reads."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pokergrade.intake.submission import Place

DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_FILLERS = {"append", "extend", "insert", "update", "add", "setdefault"}
_LONGEST_CHAIN = 20_000


@dataclass(frozen=True, eq=False)
class Step:
    """A top-level statement, or several that share a line."""

    node: ast.stmt
    lines: tuple[tuple[str, Place], ...]
    value: ast.Expr | None
    """What Jupyter shows of it, when it ends a cell."""
    works: bool
    """Whether it calls or asserts something as it is run."""
    sets: frozenset[str]
    alters: frozenset[str]
    """Names whose values it surely changes, as in `Card.show = show` or `RANKS.append(1)`."""
    handles: frozenset[str]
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
        return self.works or self.value is not None

    @cached_property
    def is_block(self) -> bool:
        return hasattr(self.node, "body") and not self.defines


def steps_of(lines: Sequence[str], notebook: str, cell: int) -> list[Step]:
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
                _step(
                    group,
                    tuple((lines[n - 1], Place(notebook, cell, n)) for n in _span(group)),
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


def _step(group: list[ast.stmt], lines: tuple[tuple[str, Place], ...], last: bool) -> Step:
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
    return Step(
        node=group[0] if len(group) == 1 else ast.If(ast.Constant(True), group, []),
        lines=lines,
        value=_value_of(group[-1]) if last else None,
        works=not defines and any(isinstance(each, ast.Call | ast.Assert) for each in nodes),
        sets=frozenset(sets),
        alters=frozenset(outer.intersection(_altered(nodes)) | declared),
        handles=frozenset(outer.intersection(_handled(nodes))),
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
            case ast.Call(func=ast.Attribute(attr=name, value=owner)) if name in _FILLERS:
                yield _root(owner)


def _handled(nodes: Sequence[ast.AST]) -> Iterator[str]:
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
