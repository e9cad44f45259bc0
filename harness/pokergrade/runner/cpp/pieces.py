"""Reads a C++ binding as pieces: what each one defines, and which names it takes from elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from pokergrade.runner.cpp.outline import declared_in, functions, line_of, parse, text_of, walk

_DECLARATIONS = (
    *("declaration", "type_definition", "alias_declaration", "template_declaration"),
    *("class_specifier", "struct_specifier", "enum_specifier"),
)
_WRAPPERS = ("qualified_identifier", "template_function", "template_type", "template_method")
_NAMES = ("identifier", "type_identifier", "field_identifier", "namespace_identifier")
_CASTS = ("static_cast", "const_cast", "reinterpret_cast", "dynamic_cast")


class Use(NamedTuple):
    """A name in a piece, which is not the piece's own and is not written after `std::`."""

    name: str
    node: Node
    call: Node | None
    """The call of it, if it is called."""
    qualified: bool

    @property
    def is_member(self) -> bool:
        """Whether it comes after `.` or `->`."""
        return self.node.type == "field_identifier"


@dataclass(frozen=True, eq=False)
class Piece:
    """A function, type or variable at the top level."""

    file: str
    node: Node
    names: frozenset[str]
    is_function: bool

    def holds(self, file: str, line: int) -> bool:
        """Whether a line is one of its own."""
        return file == self.file and line_of(self.node) <= line <= self.node.end_point[0] + 1

    @cached_property
    def uses(self) -> list[Use]:
        """In the order in which they are written."""
        own = declared_in(self.node, inner=True)
        found = (_use(node) for node in walk(self.node) if node.type in _NAMES)
        return [
            use
            for use in found
            if use and (use.call or use.qualified or use.is_member or use.name not in own)
        ]


def pieces_of(file: str, text: str) -> Iterator[Piece]:
    """Whatever is in no piece, such as a `using` line, belongs to every build."""
    for node in parse(text).children:
        has_body = any(each.type == "function_definition" for each in node.children)
        if node.type in _DECLARATIONS and not has_body and (names := declared_in(node)):
            yield Piece(file, node, frozenset(names), is_function=False)
    for function in functions(text):
        node, outer = function.node, function.node.parent
        if outer and outer.type == "template_declaration":
            node, outer = outer, outer.parent
        in_class = outer and outer.type in ("field_declaration_list", "friend_declaration")
        if not (in_class or function.name.startswith("operator")):
            name = function.owner or function.name
            yield Piece(file, node, frozenset([name]), is_function=not function.owner)


def _use(node: Node) -> Use | None:
    whole, qualified = node, False
    while (outer := whole.parent) and outer.type in _WRAPPERS:
        if outer.type == "qualified_identifier":
            if text_of(outer).lstrip(":").startswith("std::"):
                return None
            qualified = True
        whole = outer
    if node.type == "field_identifier" and outer:
        whole, outer = outer, outer.parent
    called = (
        outer is not None
        and outer.type == "call_expression"
        and outer.children[0] == whole
        and node.type != "namespace_identifier"
    )
    name = text_of(node)
    return None if name in _CASTS else Use(name, node, outer if called else None, qualified)
