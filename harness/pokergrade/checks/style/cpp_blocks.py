"""Finds the blocks of a C++ file, and the margins that each brace style measures them from."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pokergrade.checks.style.reading import Block, Indented, indent_of
from pokergrade.runner.cpp.outline import line_of

_BRACED = ("compound_statement", "field_declaration_list", "declaration_list")
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
_CONTROLS = (*_LOOPS, "if_statement", "else_clause")
_PLACED_FREELY = (
    "comment",
    "preproc_",
    "access_specifier",
    "labeled_statement",
    "compound_statement",
)
_ONLY_LINED_UP = ("lambda_expression", "namespace_definition", "linkage_specification")
# What may stand directly under its holder: `else`, then `if`, and loop upon loop.
_STACKED = {("else_clause", "if_statement"), ("for_statement", "for_statement")}


def blocks(root: Node, lines: Sequence[str]) -> Iterator[Block]:
    """All that have no syntax error in them."""
    if not root.has_error:
        yield Block(1, (), _statements(root.named_children, lines))
    waiting = [(child, root) for child in root.named_children]
    while waiting:
        node, holder = waiting.pop()
        if not node.is_error:
            waiting += [(child, node) for child in node.named_children]
        if holder.has_error and (node.has_error or holder != root):
            continue
        if node.type in _BRACED:
            yield from _braced(node, holder, lines)
        elif node.type in _CONTROLS:
            body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
            inner = [body] if body else node.named_children
            inner = [each for each in inner if (node.type, each.type) not in _STACKED]
            yield Block(line_of(node), _margins([node], lines), _statements(inner, lines))


def _braced(node: Node, holder: Node, lines: Sequence[str]) -> Iterator[Block]:
    stands_alone = holder.type in (*_BRACED, "translation_unit") or "preproc_" in holder.type
    head = node if stands_alone else holder
    children = node.named_children
    labels = [each for each in children if each.type == "access_specifier"]
    margins = _margins([head, node, *labels[:1]], lines)
    if holder.type == "switch_statement":
        yield Block(line_of(head), (), _statements(children, lines))
        for case in (each for each in children if each.type == "case_statement"):
            if all(each.type != "compound_statement" for each in case.named_children):
                own = (*_margins([case], lines), *margins)
                yield Block(line_of(case), own, _statements(case.named_children, lines))
    elif holder.type in _ONLY_LINED_UP:
        yield Block(line_of(head), (), _statements(children, lines))
    else:
        closing = _first_on_line(node.children[-1], lines)
        yield Block(line_of(head), margins, _statements(children, lines), closing)


def _margins(nodes: Sequence[Node], lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(indent_of(lines[line_of(node) - 1]) for node in nodes)


def _statements(nodes: Sequence[Node], lines: Sequence[str]) -> tuple[Indented, ...]:
    judged = (node for node in nodes if not node.type.startswith(_PLACED_FREELY))
    return tuple(found for node in judged if (found := _first_on_line(node, lines)))


def _first_on_line(node: Node, lines: Sequence[str]) -> Indented | None:
    indent = indent_of(lines[line_of(node) - 1])
    return Indented(line_of(node), indent) if node.start_point[1] == len(indent) else None
