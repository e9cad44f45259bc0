"""Reads the public declarations of C++ files."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tree_sitter import Node

from pokergrade.authoring.solution.declarations import Constants, Declarations, Parameter, Routine
from pokergrade.runner.calls import OPERANDS
from pokergrade.runner.cpp.outline import parse, text_of, walk

_NOISE = re.compile(r"\b(const|constexpr|volatile|struct|class|enum|typename)\b|\bstd::|&")
_NAME = re.compile(r"(?:::)?[A-Za-z_]\w*(?:::\w+)*")
_STANDARD = re.compile(
    r"string(_view)?|vector|array|(initializer_)?list|deque|(multi)?set|pair|tuple|optional"
)
_NAMES = ("identifier", "field_identifier", "type_identifier", "operator_name")
_HIDDEN = {*OPERANDS, "cards", "other", "value", "ranks", "suits"}
"""A binding's own names, which hide those of the solution."""
Scope = tuple[str, ...]


def read_declarations(texts: Iterable[str]) -> Declarations:
    """Types are written in full and without `const` or `&`, and an array as a pointer."""
    reader = _Reader()
    for _ in range(2):  # The first reading learns the names of the types.
        reader.found = Declarations()
        for text in texts:
            reader.block(parse(text), ())
    return reader.finished()


def _spelt(scope: Scope) -> str:
    return "::" * (scope[0] in _HIDDEN) + "::".join(scope) if scope else ""


def _field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def _declared_name(declarator: Node | None) -> str:
    nodes = walk(declarator) if declarator else ()
    return text_of(next((each for each in nodes if each.type in _NAMES), None))


class _Reader:
    def __init__(self) -> None:
        self.found = Declarations()
        self._types: dict[Scope, str] = {}
        self._bases: dict[str, list[str]] = {}
        self._closed: set[str] = set()
        """The classes that are no aggregates."""
        self._constructed: set[str] = set()

    def finished(self) -> Declarations:
        routines = list(dict.fromkeys(self.found.routines))
        for owner, bases in self._bases.items():
            inherited = [each for each in routines if each.owner in bases and each.kind != "new"]
            routines += [replace(each, owner=owner) for each in inherited]
            if owner not in self._constructed:
                fields = [each for each in routines if (each.kind, each.owner) == ("field", owner)]
                taken = tuple(Parameter(each.name, each.returns) for each in fields)
                if taken and owner not in self._closed:
                    routines.append(Routine("new", owner, owner, taken, owner, braces=True))
                routines.append(Routine("new", owner, owner, (), owner, braces=True))
        groups: dict[Constants, tuple[int | str, ...]] = {}
        for each in self.found.constants:
            key = replace(each, members=())
            groups[key] = tuple(dict.fromkeys((*groups.get(key, ()), *each.members)))
        return Declarations(routines, [replace(key, members=each) for key, each in groups.items()])

    def block(self, node: Node, scope: Scope, owner: str = "", *, public: bool = True) -> None:
        for child in node.named_children:
            if child.type == "access_specifier":
                public = text_of(child).startswith("public")
            elif child.type.startswith("preproc_if") or child.type in ("preproc_else", "ERROR"):
                self.block(child, scope, owner, public=public)
            elif child.type == "namespace_definition" and (body := _field(child, "body")):
                self.block(body, (*scope, *re.findall(r"\w+", text_of(_field(child, "name")))))
            elif child.type == "friend_declaration":
                self.block(child, scope[:-1])
            else:
                self._declaration(child, scope, owner, public)

    def _declaration(self, node: Node, scope: Scope, owner: str, public: bool) -> None:
        kind = node if node.type.endswith("_specifier") else _field(node, "type")
        declarators = node.children_by_field_name("declarator")
        alias = _declared_name(declarators[0]) if node.type == "type_definition" else ""
        if kind and _field(kind, "body"):
            if public:
                self._definition(kind, scope, text_of(_field(kind, "name")) or alias, alias)
        elif node.type == "alias_declaration":
            self._types[(*scope, text_of(_field(node, "name")))] = self._type(kind, None, scope)
        elif alias:
            self._types[(*scope, alias)] = self._type(kind, declarators[0], scope)
        elif node.type in ("declaration", "field_declaration", "function_definition"):
            for declarator in declarators:
                self._member(node, declarator, scope, owner, public)

    def _definition(self, node: Node, scope: Scope, name: str, alias: str) -> None:
        inner, body = (*scope, name) if name else scope, _field(node, "body")
        assert body
        spelt = _spelt(inner) if name else "int"
        self._types |= {(*scope, each): spelt for each in (name, alias) if each}
        if node.type == "enum_specifier":
            names = [text_of(_field(each, "name")) for each in body.named_children]
            scoped = any(each.type in ("class", "struct") for each in node.children)
            holder = _spelt(inner if scoped else scope)
            members = tuple(filter(None, names))
            self.found.constants.append(Constants(members, holder and f"{holder}::", spelt, scoped))
        elif name:
            clauses = (each for each in node.children if each.type == "base_class_clause")
            bases = re.findall(r"public\s+([\w:]+)", "".join(map(text_of, clauses)))
            self._bases[spelt] = [self._resolved(each, scope) for each in bases]
            self.block(body, inner, spelt, public=node.type != "class_specifier")

    def _member(self, node: Node, declarator: Node, scope: Scope, owner: str, public: bool) -> None:
        signature = next((n for n in walk(declarator) if n.type == "function_declarator"), None)
        head = text_of(node)[: declarator.start_byte - node.start_byte]
        static = not owner or bool(re.search(r"\bstatic\b", head))
        name, kind = _declared_name(declarator).replace(" ", ""), _field(node, "type")
        if not signature:
            returns = self._type(kind, declarator, scope)
            if not (static or public):
                self._closed.add(owner)
            elif not static:
                self.found.routines.append(Routine("field", name, owner, (), returns))
            elif public:
                holder = _spelt(scope) and f"{_spelt(scope)}::"
                self.found.constants.append(Constants((name,), holder, returns))
            return
        if re.search(r"::|~", text_of(_field(signature, "declarator"))):
            return
        if owner and not kind:
            self._constructed.add(owner)
        body = text_of(_field(node, "body"))
        if not public or re.search(r"=\s*delete\s*;|\b(cin|scanf)\b", body or text_of(node)):
            return
        listed = _field(signature, "parameters")
        parameters = tuple(
            Parameter(
                _declared_name(_field(each, "declarator")),
                self._type(_field(each, "type"), _field(each, "declarator"), scope),
                each.type == "optional_parameter_declaration",
            )
            for each in (listed.named_children if listed else ())
            if each.type != "comment" and text_of(each) != "void"
        )
        trailing = [each for each in signature.children if each.type == "trailing_return_type"]
        returns = self._type(trailing[0].named_children[0] if trailing else kind, None, scope)
        returns += "*" * (declarator.type == "pointer_declarator")
        if owner and not kind:
            routine = Routine("new", owner, owner, parameters, owner)
        elif static:
            routine = Routine("function", _spelt((*scope, name)), owner, parameters, returns)
        else:
            routine = Routine("method", name, owner, parameters, returns)
        self.found.routines.append(routine)

    def _type(self, kind: Node | None, declarator: Node | None, scope: Scope) -> str:
        text = re.sub(r"\s*([<>,*])\s*", r"\1", _NOISE.sub("", text_of(kind)).strip())
        text = _NAME.sub(lambda match: self._resolved(match[0], scope), text)
        text = re.sub(r"(std::array<.*),[^,<>]*>$", r"\1,#>", text)
        if size := re.search(r"array\s*<.*,\s*([^,<>]*?)\s*>", text_of(kind)):
            text = text.replace("#", size[1] if size[1].isdigit() else "#")
        marks = text_of(declarator).partition("=")[0]
        if re.search(r"\(\s*&", marks):
            return f"{text}[]"
        return text + "*" * (marks.count("*") + marks.count("["))

    def _resolved(self, name: str, scope: Scope) -> str:
        parts = tuple(filter(None, name.split("::")))
        nearest = (self._types.get((*scope[:n], *parts)) for n in range(len(scope), -1, -1))
        anywhere = (each for key, each in self._types.items() if key[-len(parts) :] == parts)
        standard = f"std::{name}" if _STANDARD.fullmatch(name) else name
        return next(filter(None, nearest), None) or next(anywhere, standard)
