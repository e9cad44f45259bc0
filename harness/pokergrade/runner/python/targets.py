"""Reads which of the student's functions or members each function of a binding stands for."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from pokergrade.runner.python.outline import functions_of, parse

OWN_NAMES = ("Absent", "constant", "find", "first", "has", "method", "read")
"""What the module `student` has of its own."""


class Target(NamedTuple):
    """Something of the student's that a binding uses."""

    name: str
    is_member: bool
    is_called: bool
    owner: str | None = None
    """The class, where the binding names it."""


class BindingText:
    """A binding, read and not run."""

    def __init__(self, text: str) -> None:
        self._tree = parse(text) or ast.Module([], [])
        self._functions = functions_of(text)
        self._modules = {"student"}
        self._imported: dict[str, str] = {}
        for node in ast.walk(self._tree):
            match node:
                case ast.Import(names=names):
                    self._modules |= {n.asname for n in names if n.name == "student" and n.asname}
                case ast.ImportFrom(module="student", names=names):
                    self._imported |= {each.asname or each.name: each.name for each in names}
        for node in self._tree.body:
            match node:
                case ast.Assign(targets=[ast.Name(id=alias)], value=value):
                    self._imported |= {alias: name} if (name := self._students(value)) else {}

    def students_names(self) -> list[str]:
        """The classes, functions and constants that it may ask the module `student` for."""
        nodes = list(ast.walk(self._tree))
        names = [*self._imported.values(), *filter(None, map(self._students, nodes))]
        passed = (each for node in nodes if isinstance(node, ast.Call) for each in node.args)
        by_text = {"find", "constant"} & {*names} or any(
            isinstance(each, ast.Name) and each.id in self._modules for each in passed
        )
        if by_text:
            texts = (node.value for node in nodes if isinstance(node, ast.Constant))
            names += [text for text in texts if isinstance(text, str) and text.isidentifier()]
        return [name for name in dict.fromkeys(names) if name not in OWN_NAMES]

    def called_members(self) -> set[str]:
        """The names that it calls as methods or as the student's functions."""
        called = (node.func for node in ast.walk(self._tree) if isinstance(node, ast.Call))
        return {self._students(each) or getattr(each, "attr", "") for each in called}

    def targets(self, function: str) -> list[Target]:
        """What a function uses. Whatever gives its answer comes first."""
        return list(self._in_function(function, frozenset()))

    def _students(self, node: ast.AST) -> str | None:
        match node:
            case ast.Attribute(value=ast.Name(id=module), attr=name) if module in self._modules:
                return name
            case ast.Name(id=name):
                return self._imported.get(name)
        return None

    def _in_function(self, name: str, within: frozenset[str]) -> Iterator[Target]:
        if name in self._functions and name not in within:
            function = self._functions[name]
            for statement in reversed(function.body):
                yield from self._in(statement, function, within | {name})

    def _in(
        self, node: ast.AST, function: ast.FunctionDef, within: frozenset[str]
    ) -> Iterator[Target]:
        match node:
            case ast.Call(func=called, args=given) if name := self._students(called):
                if name not in OWN_NAMES:
                    yield Target(name, is_member=False, is_called=True)
                elif given[1:] and isinstance(member := getattr(given[1], "value", None), str):
                    yield from [Target(member, True, name == "method")] * (name != "constant")
            case ast.Call(func=ast.Name(id=name)):
                yield from self._in_function(name, within)
            case ast.Call(func=ast.Attribute() as member):
                yield from self._member(member, function, called=True)
            case ast.Attribute():
                yield from self._member(node, function, called=False)
            case ast.Name(id=name) if name not in within and (value := _value(node, function)):
                yield from self._in(value, function, within | {name})
        for child in ast.iter_child_nodes(node):
            yield from self._in(child, function, within)

    def _member(
        self, node: ast.Attribute, function: ast.FunctionDef, *, called: bool
    ) -> Iterator[Target]:
        """A member of a parameter or of a class. In `hand.kind().name` that is only `kind`."""
        if getattr(node.value, "id", None) in [each.arg for each in function.args.args]:
            yield Target(node.attr, True, called)
            return
        holder = _value(node.value, function) or node.value
        made = isinstance(holder, ast.Call)
        owner = self._students(holder.func if isinstance(holder, ast.Call) else holder)
        if owner and owner[0].isupper() and not owner.isupper() and (made or called):
            yield Target(node.attr, True, called, owner)


def _value(variable: ast.AST, function: ast.FunctionDef) -> ast.expr | None:
    """What a function first assigns to a variable of its own."""
    for node in ast.walk(function):
        match node:
            case ast.Assign(targets=[ast.Name(id=name), *_], value=value):
                if name == getattr(variable, "id", None):
                    return value
    return None
