"""Compiles a file one top-level statement at a time."""

import __future__

import _ast
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import Any

IMPORTS = (_ast.Import, _ast.ImportFrom)
_DEFINING = (_ast.FunctionDef, _ast.ClassDef)
DEFINITIONS = (*_DEFINING, _ast.Assign, _ast.AnnAssign, *IMPORTS)
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class Statement:
    """One statement, compiled."""

    def __init__(self, node: Any, file: str, flags: int) -> None:
        self.node, self._file = node, file
        self.place = (node.lineno, node.col_offset)
        self.code = self._compile(node, flags)

    def run(self, names: dict[str, Any]) -> None:
        try:
            exec(self.code, names)
        except (NameError, TypeError):
            # From Python 3.14 on, an annotation may name a class that is not yet defined.
            if not isinstance(self.node, (*_DEFINING, _ast.AnnAssign)):
                raise
            exec(self._compile(self.node, _LAZY_ANNOTATIONS), names)

    def run_guarded_definitions(self, names: dict[str, Any]) -> None:
        """Add the constants, functions and library imports that stand under a main guard."""
        if not (isinstance(self.node, _ast.If) and "__main__" in self.code.co_consts):
            return
        for node in filter(_is_harmless, self.node.body):
            defined: dict[str, Any] = {}
            with suppress(Exception):
                exec(self._compile(node, _LAZY_ANNOTATIONS), names, defined)
            names.update(defined | names)

    def _compile(self, node: Any, flags: int) -> CodeType:
        module: Any = _ast.Module([node], [])
        code: CodeType = compile(module, self._file, "exec", flags, True)
        return code


def statements_of(file: str, rewrite: Callable[[list[Any]], None] | None) -> list[Statement]:
    """The statements of a file, which `rewrite` may first change in place."""
    with open(file, encoding="utf-8") as opened:
        tree: Any = compile(opened.read(), file, "exec", _ast.PyCF_ONLY_AST, True)
    if rewrite:
        rewrite(tree.body)
    future = (node for node in tree.body if getattr(node, "module", None) == "__future__")
    lazy = any(alias.name == "annotations" for node in future for alias in node.names)
    # Compiled alone, a later string would become the module's docstring.
    kept = [*tree.body[:1], *(node for node in tree.body[1:] if not _is_remark(node))]
    return [Statement(node, file, _LAZY_ANNOTATIONS * lazy) for node in kept]


def _is_remark(node: Any) -> bool:
    return isinstance(node, _ast.Expr) and isinstance(node.value, _ast.Constant)


def _is_harmless(node: Any) -> bool:
    if isinstance(node, IMPORTS):
        modules = [getattr(node, "module", None) or alias.name for alias in node.names]
        return all(name.partition(".")[0] in sys.stdlib_module_names for name in modules)
    return isinstance(node, _ast.FunctionDef) or (
        isinstance(node, _ast.Assign) and not _calls(node)
    )


def _calls(node: Any) -> bool:
    if isinstance(node, list):
        return any(map(_calls, node))
    fields = (getattr(node, name, None) for name in getattr(node, "_fields", ()))
    return isinstance(node, _ast.Call) or any(map(_calls, fields))
