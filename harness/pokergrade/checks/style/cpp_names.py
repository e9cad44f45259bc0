"""Finds the names that C++ code declares."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pokergrade.checks.style.reading import Name, NameKind
from pokergrade.runner.cpp.outline import line_of, text_of

_DECLARING: dict[str, NameKind] = {
    "declaration": "variable",
    "parameter_declaration": "variable",
    "optional_parameter_declaration": "variable",
    "field_declaration": "member",
    "for_range_loop": "counter",
    "function_definition": "function",
}
_SCOPES = ("compound_statement", "function_definition", "lambda_expression", "declaration")


def names(root: Node, nodes: Sequence[Node]) -> Iterator[Name]:
    """Each name declared below `root`, whose every node is in `nodes`, in order."""
    uses: dict[str, list[tuple[int, int]]] = {}
    for node in nodes:
        if node.type == "identifier":
            uses.setdefault(text_of(node), []).append((node.start_byte, line_of(node)))
    waiting = [(root, root.end_byte, False)]
    while waiting:
        node, end, in_loop_head = waiting.pop()
        inner_end = node.end_byte if node.type in _SCOPES else end
        waiting += [(each, inner_end, node.type == "for_statement") for each in node.named_children]
        if node.type == "class_specifier" and node.child_by_field_name("body"):
            yield Name(text_of(node.child_by_field_name("name")), line_of(node), "class")
        if node.type not in _DECLARING or (node.has_error and node.type != "function_definition"):
            continue
        for declarator in node.children_by_field_name("declarator"):
            if name := _identifier(declarator):
                text, line = text_of(name), line_of(name)
                used = uses.get(text, [])
                before = bisect_left(used, (end, 0))
                last = used[before - 1][1] if before else line
                kind = "counter" if in_loop_head else _DECLARING[node.type]
                if declarator.type == "function_declarator" and kind == "member":
                    kind = "function"
                yield Name(text, line, kind, last - line + 1)


def _identifier(node: Node | None) -> Node | None:
    while node and node.type not in ("identifier", "field_identifier"):
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = node.named_child(0) if node.type == "reference_declarator" else inner
    return node
