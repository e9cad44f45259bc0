"""Reads the style of a C++ file."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from pokergrade.checks.style.cpp_blocks import blocks
from pokergrade.checks.style.cpp_names import names
from pokergrade.checks.style.reading import ASSIGNMENTS, COMPARISONS, Function, Operator, Reading
from pokergrade.checks.style.remarks import Margin, remarks_in
from pokergrade.runner.cpp.outline import line_of, parse, text_of, walk

_PREAMBLE = ("#", "using ")
_OPERATING = ("binary_expression", "assignment_expression", "init_declarator")
_NOT_FUNCTIONS = ("if", "for", "while", "switch", "catch", "else")


def read(text: str) -> Reading:
    """A file with a syntax error is read as far as the parser recovers."""
    root, lines = parse(text), text.split("\n")
    nodes = list(walk(root))
    comments = [node for node in nodes if node.type == "comment"]
    remarks = [each for node in comments for each in remarks_in(text_of(node), line_of(node))]
    tokens = [node for node in nodes[1:] if not node.child_count and node.type != "comment"]
    tokens = [node for node in tokens if text_of(node).strip()]
    in_heads = _in_loop_heads(nodes)
    statements = dict.fromkeys(map(line_of, tokens), 0)
    for token in tokens:
        statements[line_of(token)] += token.type == ";" and token.start_byte not in in_heads
    code = (line for line in statements if not lines[line - 1].lstrip().startswith(_PREAMBLE))
    begins = next(code, len(lines))
    marks = Counter(token.type for token in tokens)
    return Reading(
        intact=not root.has_error,
        opening=tuple(remark for remark in remarks if remark.line <= begins),
        remarks=tuple(remarks),
        functions=tuple(_functions(root, Margin(remarks, statements))),
        names=tuple(names(root, nodes)),
        # With a brace missing, no one can tell which block a line was meant for.
        blocks=tuple(blocks(root, lines)) if marks["{"] == marks["}"] else (),
        operators=tuple(_operators(nodes, text.encode(errors="replace"), in_heads)),
        statements=statements,
    )


def _in_loop_heads(nodes: Sequence[Node]) -> set[int]:
    """Where each token between the brackets of a `for` begins."""
    inside: set[int] = set()
    end = 0
    for node in nodes:
        if node.type == "for_statement" and (body := node.child_by_field_name("body")):
            end = max(end, body.start_byte)
        if node.start_byte < end:
            inside.add(node.start_byte)
    return inside


def _operators(nodes: Sequence[Node], source: bytes, in_heads: set[int]) -> Iterator[Operator]:
    for node in nodes:
        for mark in node.children if node.type in _OPERATING and not node.has_error else ():
            start, end = mark.start_byte, mark.end_byte
            if (mark.type in ASSIGNMENTS or mark.type in COMPARISONS) and start not in in_heads:
                before, after = source[start - 1 : start], source[end : end + 1]
                yield Operator(line_of(mark), mark.type, before.isspace(), after.isspace())


def _functions(root: Node, margin: Margin) -> Iterator[Function]:
    """All but those inside another function, which are a part of it."""
    waiting = [(root, 1)]
    while waiting:
        node, top = waiting.pop()
        if node.type != "function_definition":
            wraps = node.type in ("template_declaration", "friend_declaration")
            inner = () if node.type == "compound_statement" else reversed(node.named_children)
            waiting += [(each, top if wraps else line_of(each)) for each in inner]
        elif (body := node.child_by_field_name("body")) and (name := _name(node)):
            first = next((each for each in body.named_children if each.type != "comment"), None)
            last = line_of(first) if first else body.end_point[0] + 1
            remarks = (*margin.above(top), *margin.between(top, last))
            yield Function(name, line_of(node), remarks)


def _name(function: Node) -> str:
    declarator = function.child_by_field_name("declarator")
    inner = walk(declarator) if declarator else ()
    signature = next((each for each in inner if each.type == "function_declarator"), None)
    name = "".join(text_of(signature and signature.child_by_field_name("declarator")).split())
    return "" if name in _NOT_FUNCTIONS else name
