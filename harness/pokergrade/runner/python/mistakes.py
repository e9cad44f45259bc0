"""Finds what is wrong with a Python binding whatever a student writes."""

import ast
import builtins
import symtable
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from pokergrade.runner.python.outline import parse
from pokergrade.runner.python.targets import OWN_NAMES

Mistake = tuple[int, str]
"""A line, and what is wrong with it."""
_THROUGH_STUDENT = "Write `import student`, and reach the student's code as `student.{name}`."


@lru_cache(maxsize=64)
def first_mistake(text: str, packages: tuple[str, ...]) -> Mistake | None:
    """The first that can be seen without running it."""
    try:
        compile(text, "binding", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error.lineno or 1, f"{error.msg}. Mend the binding."
    if (tree := parse(text)) is None:
        return None
    found = [*_imports(tree, packages), *_undefined(tree, text)]
    return min(found, default=None)


def _imports(tree: ast.Module, packages: tuple[str, ...]) -> Iterator[Mistake]:
    """A package's module may have any name, so with `packages` only loading can tell."""
    known = {"student", "binding", *sys.stdlib_module_names}
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = (getattr(node, "module", None) or alias.name).partition(".")[0]
                if module not in known and not packages:
                    name = alias.name if isinstance(node, ast.ImportFrom) else "Name"
                    cure = _THROUGH_STUDENT.format(name=name.replace("*", "Name"))
                    yield node.lineno, f"a binding cannot import `{module}`. {cure}"


def _undefined(tree: ast.Module, text: str) -> Iterator[Mistake]:
    starred = {
        node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*"
    }
    if starred - {"student"}:
        return
    tables = [top := symtable.symtable(text, "binding", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = [s for table in tables for s in table.get_symbols() if table is top or s.is_global()]
    defined = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    defined |= {*dir(builtins), *(OWN_NAMES if starred else ())}
    undefined = {each.get_name() for each in symbols} - defined
    for node in _names_read(tree):
        if node.id in undefined:
            yield node.lineno, f"`{node.id}` is not defined. {_cure(node.id, defined)}"


def _names_read(node: ast.AST) -> Iterator[ast.Name]:
    """Annotations are passed over, as they are never worked out."""
    if isinstance(node, ast.Name):
        yield node
    notes = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in notes:
            yield from _names_read(child)


def _cure(name: str, defined: set[str]) -> str:
    if name == "student" or name in sys.stdlib_module_names:
        return f"Add `import {name}`."
    if near := get_close_matches(name, sorted(defined - {name.lower()}), n=1, cutoff=0.8):
        return f"Did you mean `{near[0]}`?"
    return f"If it is the student's, write `student.{name}`."
