"""Finds what a C++ file defines, without building it. Errors are read past."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

MOST_CHARACTERS = 100_000
"""What comes later in a file is built but not read, as recovering from errors can be quadratic."""
_MOST_UNCLOSED = 50
_CLASSES = ("class_specifier", "struct_specifier")
_TYPES = (*_CLASSES, "enum_specifier", "union_specifier")
_NAMED = ("alias_declaration", "enumerator", "preproc_def", "preproc_function_def")
_INNER = ("compound_statement", "field_declaration_list", "parameter_list")
_NAMES = ("identifier", "operator_name")


@dataclass(frozen=True)
class CppFunction:
    """A function that has a body."""

    owner: str | None
    """The class that it is a member of."""
    name: str
    line: int
    node: Node
    body: Node
    parameters: tuple[str | None, ...]
    """The name of each, where it has one."""


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cpp.language()))


@lru_cache(maxsize=64)
def parse(text: str) -> Node:
    """The root of the syntax tree. Its offsets count the bytes of the text in UTF-8."""
    text = text[:MOST_CHARACTERS]
    # Each comment that is never closed is scanned to the end of the file.
    if text.count("/*", unclosed := text.rfind("*/") + 1) > _MOST_UNCLOSED:
        text = text[: text.index("/*", unclosed)]
    return _parser().parse(text.encode(errors="replace")).root_node


def text_of(node: Node | None) -> str:
    """The source of a node."""
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    """The line on which a node begins, from 1."""
    return node.start_point[0] + 1


def walk(node: Node, *, into_bodies: bool = True) -> Iterator[Node]:
    """A node and all below it, in order."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if into_bodies or node.type != "compound_statement":
            waiting += reversed(node.children)


@lru_cache(maxsize=64)
def functions(text: str) -> tuple[CppFunction, ...]:
    """Each function that a file defines."""
    nodes = walk(parse(text), into_bodies=False)
    found = (_function(node) for node in nodes if node.type == "function_definition")
    return tuple(function for function in found if function)


@lru_cache(maxsize=64)
def classes(text: str) -> dict[str, int]:
    """The line of each class that a file defines."""
    return {
        text_of(node.child_by_field_name("name")): line_of(node)
        for node in walk(parse(text), into_bodies=False)
        if node.type in _CLASSES and node.child_by_field_name("body")
    }


def scopes(node: Node) -> list[str]:
    """The names of the namespaces, classes and enums around a node, the outermost first."""
    names: list[str] = []
    while outer := node.parent:
        node = outer
        if node.type in (*_CLASSES, "enum_specifier", "namespace_definition"):
            names.insert(0, text_of(node.child_by_field_name("name")))
    return [name for name in names if name]


def _function(node: Node) -> CppFunction | None:
    body, declarator = node.child_by_field_name("body"), node.child_by_field_name("declarator")
    inner = walk(declarator) if declarator else iter(())
    signature = next((each for each in inner if each.type == "function_declarator"), None)
    if not (body and signature):
        return None
    *qualifiers, name = "".join(text_of(signature.child_by_field_name("declarator")).split()).split(
        "::"
    )
    in_class = node.parent is not None and node.parent.type == "field_declaration_list"
    owner = next(reversed(qualifiers or (scopes(node) if in_class else [])), None)
    listed = signature.child_by_field_name("parameters")
    declared = [
        each for each in (listed.named_children if listed else ()) if each.type != "comment"
    ]
    parameters = tuple(_parameter_name(each) for each in declared if text_of(each) != "void")
    return CppFunction(owner, name, line_of(signature), node, body, parameters)


def _parameter_name(parameter: Node) -> str | None:
    declarator = parameter.child_by_field_name("declarator")
    names = (each for each in (walk(declarator) if declarator else ()) if each.type == "identifier")
    return text_of(next(names, None)) or None


@lru_cache(maxsize=64)
def words(text: str) -> frozenset[str]:
    """Every name in a file's code, which leaves out its comments and strings."""
    named = (node for node in walk(parse(text)) if node.type.endswith(_NAMES))
    return frozenset("".join(text_of(node).split()) for node in named)


@lru_cache(maxsize=64)
def declared(text: str) -> dict[str, bool]:
    """Each name that a file declares outside its classes and functions, and if it is a type."""
    return declared_in(parse(text))


def declared_in(root: Node, *, inner: bool = False) -> dict[str, bool]:
    """With `inner`, also its members, parameters and locals."""
    found, waiting = {}, [root]
    while waiting:
        node = waiting.pop()
        name = node.child_by_field_name("declarator")
        if node.type in _NAMED or (node.type in _TYPES and node.child_by_field_name("body")):
            name = node.child_by_field_name("name")
        elif node.type == "reference_declarator":
            name = node.children[-1]
        if name and not name.child_count:
            found[text_of(name)] = name.type == "type_identifier"
        waiting += (each for each in node.children if inner or each.type not in _INNER)
    return found
