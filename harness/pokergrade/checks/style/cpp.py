"""Reads the facts of style from a C++ file."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from pokergrade.checks.style.facts import (
    ASSIGNMENTS,
    COMPARISONS,
    Block,
    CommentIndex,
    CommentLine,
    Declaration,
    FileFacts,
    Function,
    Indented,
    Name,
    NameKind,
    Operator,
    Statement,
    TokenKind,
    comment_lines,
    indent_of,
    statement,
)
from pokergrade.runner.cpp.outline import line_of, parse, text_of, walk

_PREAMBLE = ("#", "using ")
_OPERATING = ("binary_expression", "assignment_expression", "init_declarator")
_NOT_FUNCTIONS = ("if", "for", "while", "switch", "catch", "else")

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

_DECLARING: dict[str, NameKind] = {
    "declaration": "variable",
    "parameter_declaration": "variable",
    "optional_parameter_declaration": "variable",
    "field_declaration": "member",
    "for_range_loop": "counter",
    "function_definition": "function",
}
_TOKEN_KINDS: dict[str, TokenKind] = {"identifier": "name", "string_content": "text"}
_CLASSES = ("class_specifier", "struct_specifier")
_SCOPES = ("compound_statement", "function_definition", "lambda_expression", "declaration")


def read(text: str) -> FileFacts:
    """A file with a syntax error is read as far as the parser recovers."""
    root, lines = parse(text), text.split("\n")
    nodes = list(walk(root))
    written = [node for node in nodes if node.type == "comment"]
    comments = [each for node in written for each in comment_lines(text_of(node), line_of(node))]
    tokens = [node for node in nodes[1:] if not node.child_count and node.type != "comment"]
    tokens = [node for node in tokens if text_of(node).strip()]
    in_heads = _in_loop_heads(nodes)
    statements = dict.fromkeys(map(line_of, tokens), 0)
    for token in tokens:
        statements[line_of(token)] += token.type == ";" and token.start_byte not in in_heads
    code = (line for line in statements if not lines[line - 1].lstrip().startswith(_PREAMBLE))
    begins = next(code, len(lines))
    marks = Counter(token.type for token in tokens)
    outline = list(_outline(root, CommentIndex(comments, statements)))
    written_out = [each for each in tokens if not lines[line_of(each) - 1].lstrip().startswith("#")]
    return FileFacts(
        parses=not root.has_error,
        opening=tuple(comment for comment in comments if comment.line <= begins),
        comments=tuple(comments),
        functions=tuple(each for each in outline if isinstance(each, Function)),
        declarations=tuple(each for each in outline if isinstance(each, Declaration)),
        names=tuple(_names(root, nodes)),
        # With a brace missing, no one can tell which block a line was meant for.
        blocks=tuple(_blocks(root, lines)) if marks["{"] == marks["}"] else (),
        operators=tuple(_operators(nodes, text.encode(errors="replace"), in_heads)),
        statements=statements,
        code=tuple(_code(nodes, written_out, in_heads)),
    )


def _code(nodes: Sequence[Node], tokens: Sequence[Node], in_heads: set[int]) -> Iterator[Statement]:
    """The tokens, cut at each semicolon, around each block and before each body."""
    blocks = [node for node in nodes if node.type in _BRACED]
    braces = {at for block in blocks for at in (block.start_byte, block.end_byte - 1)}
    bodies = (_body(node) for node in nodes if node.type in _CONTROLS)
    starts = braces | {body.start_byte for body in bodies if body}
    starts |= {
        after.start_byte
        for token, after in pairwise(tokens)
        if token.type == ";" and token.start_byte not in in_heads
    }
    pieces: list[list[Node]] = [[]]
    for token in tokens:
        if token.start_byte in starts:
            pieces.append([])
        if token.start_byte not in braces:
            pieces[-1].append(token)
    for piece in filter(None, pieces):
        kinds = [(text_of(token), _TOKEN_KINDS.get(token.type, "other")) for token in piece]
        yield from statement(line_of(piece[0]), kinds)


def _body(control: Node) -> Node | None:
    return control.child_by_field_name("consequence") or control.child_by_field_name("body")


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


def _outline(root: Node, by_line: CommentIndex) -> Iterator[Function | Declaration]:
    """Classes and functions, but for those inside a function, which are a part of it."""
    waiting = [(root, 1, "")]
    while waiting:
        node, top, owner = waiting.pop()
        body, end = node.child_by_field_name("body"), node.end_point[0] + 1
        if node.type in _CLASSES and body:
            owner = text_of(node.child_by_field_name("name"))
            yield Declaration((owner, ""), _comments_on(body, top, by_line))
        if node.type in ("function_definition", "declaration", "field_declaration") and (
            name := _function_name(node)
        ):
            *owners, short = name.split("::")
            owner = owners[-1] if owners else owner
            if body:
                yield Function(name, line_of(node), _comments_on(body, top, by_line), owner, end)
            else:
                yield Declaration((owner, short), (*by_line.above(top), *by_line.between(top, end)))
        elif node.type not in ("function_definition", "compound_statement"):
            wraps = node.type in ("template_declaration", "friend_declaration")
            owner = "" if node.type == "friend_declaration" else owner
            inner = reversed(node.named_children)
            waiting += [(each, top if wraps else line_of(each), owner) for each in inner]


def _comments_on(body: Node, top: int, by_line: CommentIndex) -> tuple[CommentLine, ...]:
    """Those above a definition, beside it and at the top of its body."""
    first = next((each for each in body.named_children if each.type != "comment"), None)
    last = line_of(first) if first else body.end_point[0] + 1
    return (*by_line.above(top), *by_line.between(top, last))


def _function_name(function: Node) -> str:
    declarator = function.child_by_field_name("declarator")
    inner = walk(declarator) if declarator else ()
    signature = next((each for each in inner if each.type == "function_declarator"), None)
    name = "".join(text_of(signature and signature.child_by_field_name("declarator")).split())
    return "" if name in _NOT_FUNCTIONS else name


def _blocks(root: Node, lines: Sequence[str]) -> Iterator[Block]:
    """All that have no syntax error, with the margins that each brace style measures from."""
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
            body = _body(node)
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


def _names(root: Node, nodes: Sequence[Node]) -> Iterator[Name]:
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
