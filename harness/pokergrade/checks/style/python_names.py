"""Finds the names that Python code declares."""

import ast
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from keyword import iskeyword
from sys import maxsize

from pokergrade.checks.style.python_tokens import Token
from pokergrade.checks.style.reading import Name, NameKind

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_INTRODUCED: dict[str, NameKind] = {"def": "function", "class": "class", "for": "counter"}


def names_in_tree(tree: ast.Module) -> Iterator[Name]:
    """Each name, once for each scope that declares it."""
    scopes: list[ast.AST] = [tree]
    while scopes:
        scope = scopes.pop()
        nodes = list(_own_nodes(scope))
        scopes += [node for node in nodes if isinstance(node, _SCOPES)]
        read = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
        uses = sorted((node.id, node.lineno) for node in read)
        loops = (node for node in nodes if isinstance(node, ast.For | ast.comprehension))
        counters = {id(each) for loop in loops for each in ast.walk(loop.target)}
        declared = sorted(each for node in nodes if (each := _declared(node, id(node) in counters)))
        # A name that is set again and again reaches only as far as each value is used.
        again: dict[str, int] = {}
        for name in reversed(declared):
            before = bisect_right(uses, (name.text, again.get(name.text, maxsize)))
            text, line = uses[before - 1] if before else (name.text, name.line)
            again[name.text] = name.line
            yield name._replace(reach=line - name.line + 1 if text == name.text else 1)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)


def _declared(node: ast.AST, counts: bool) -> Name | None:
    match node:
        case ast.ClassDef():
            return Name(node.name, node.lineno, "class")
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return Name(node.name, node.lineno, "function")
        case ast.arg():
            return Name(node.arg, node.lineno, "variable")
        case ast.Name(ctx=ast.Store()):
            return Name(node.id, node.lineno, "counter" if counts else "variable")
        case ast.Attribute(ctx=ast.Store(), value=ast.Name(id="self")):
            return Name(node.attr, node.lineno, "member")
    return None


def names_in_tokens(logical: Sequence[Sequence[Token]]) -> Iterator[Name]:
    """Those that can be told without a syntax tree."""
    for first, second, *_ in (tokens for tokens in logical if len(tokens) > 1):
        if first.text in _INTRODUCED and second.text.isidentifier():
            yield Name(second.text, second.line, _INTRODUCED[first.text])
        elif second.text == "=" and first.text.isidentifier() and not iskeyword(first.text):
            yield Name(first.text, first.line, "variable")
