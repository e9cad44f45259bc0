"""Wraps expressions of the student's code in calls to ours. Every line stays where it was."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tree_sitter import Node

from pokergrade.runner.cpp.outline import functions, parse, text_of, walk

_LINKS = ("subscript_expression", "field_expression", "call_expression")
_ATOMS = (
    "identifier",
    "qualified_identifier",
    "this",
    "string_literal",
    "parenthesized_expression",
)
_TEMPORARIES = ("call_expression", "compound_literal_expression")
_ADDRESS_OF = re.compile(rb"(?<!&)&[\s(]*\Z")
_MACRO = re.compile(r"[A-Z_]{2,}\d*|assert")

Wrapping = tuple[Node, str, str]
"""An expression, and the text to put before and after it."""


@lru_cache(maxsize=64)
def with_bounds_checks(text: str, spared: frozenset[int] = frozenset()) -> str:
    """The text with each index checked, but for those whose address is taken. See `bounds.h`.

    A function that holds one of the `spared` lines is left as it is.
    """
    if "[" not in text:
        return text
    spans = [
        range(each.node.start_byte, each.node.end_byte)
        for each in (functions(text) if spared else ())
        if each.name != "main"
        and not spared.isdisjoint(range(each.line, each.node.end_point[0] + 2))
    ]
    checked = (it for it in _indexed(text) if not any(it[0].start_byte in span for span in spans))
    return _wrapped(text, checked)


@lru_cache(maxsize=64)
def with_temporaries_named(text: str) -> str:
    """The text with each temporary fit for any reference. See `shims/temporaries.h`."""
    return _wrapped(text, _temporaries(text))


def _indexed(text: str) -> Iterator[Wrapping]:
    source, skip_to = text.encode(errors="replace"), 0
    for node in walk(parse(text)):
        if node.type == "call_expression" and _is_macro(node):
            skip_to = max(skip_to, node.end_byte)  # It may print its argument as it is written.
        elif node.type == "subscript_expression" and (start := node.start_byte) >= skip_to:
            address = _ADDRESS_OF.search(source, max(start - 40, 0), start)
            if not address and _is_postfix(items := node.children[0]):
                yield items, " pokergrade::checked(", ", __LINE__, __FILE__)"


def _is_macro(call: Node) -> bool:
    return bool(_MACRO.fullmatch(text_of(call.children[0])))


def _is_postfix(node: Node) -> bool:
    """Whether parentheses around it surely change nothing, even if the parser erred."""
    while node.type in _LINKS:
        node = node.children[0]
    return node.type in _ATOMS


def _temporaries(text: str) -> Iterator[Wrapping]:
    for node in walk(parse(text)):
        if node.type not in _TEMPORARIES or not (outer := node.parent):
            continue
        if outer.type == "init_declarator" and re.match(r"&[^&]", text_of(outer)):
            yield node, " pokergrade::held(", ")"
        elif outer.type in ("binary_expression", "assignment_expression") or (
            outer.type == "argument_list" and outer.parent and not _is_macro(outer.parent)
        ):
            yield node, " pokergrade::passed(", ")"


def _wrapped(text: str, wrappings: Iterable[Wrapping]) -> str:
    """`wrappings` come with the outer before the inner."""
    inserted: dict[int, str] = {}
    for node, before, after in wrappings:
        inserted[node.start_byte] = inserted.get(node.start_byte, "") + before
        inserted[node.end_byte] = after + inserted.get(node.end_byte, "")
    source, places = text.encode(errors="replace"), sorted(inserted)
    parts = (source[a:b].decode() for a, b in zip([0, *places], [*places, None], strict=True))
    return "".join(
        part + inserted.get(at, "") for part, at in zip(parts, [*places, -1], strict=True)
    )
