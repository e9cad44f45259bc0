"""Turns Python's own syntax tree into the shared one."""

import ast
import re

from pokergrade.causes.tree import Node, character_offsets
from pokergrade.runner.python.outline import parse

_OPERATOR = re.compile(r"#.*|(is\s+not|not\s+in|[a-z]+|[-+*/%@&|^<>=!]+)")
_KINDS: dict[type, str] = {
    ast.Return: "return",
    ast.Expr: "statement",
    ast.Subscript: "index",
    ast.JoinedStr: "string",
    ast.Pass: "nothing",
    ast.Compare: "compare",
    ast.BoolOp: "logic",
    ast.BinOp: "arithmetic",
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), "list"),
    **dict.fromkeys((ast.Break, ast.Continue, ast.Raise), "jump"),
}


def read(text: str) -> Node:
    """The tree of a file, which is empty if the file has a syntax error."""
    offsets = character_offsets(text)
    lines = [0, 0, *(each.end() for each in re.finditer(b"\n", text.encode(errors="replace")))]

    def offset(line: int | None, column: int | None) -> int:
        return offsets[min(lines[line or 0] + (column or 0), len(offsets) - 1)]

    def block(body: list[ast.stmt]) -> list[Node]:
        parts = [convert(each) for each in body]
        return [Node("block", parts[0].start, parts[-1].end, parts)] if parts else []

    def inside(tree: ast.AST) -> list[Node]:
        parts = []
        for field, value in ast.iter_fields(tree):
            if field in ("body", "orelse", "finalbody") and isinstance(value, list):
                parts += block(value)
                continue
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, ast.comprehension):
                    clause = inside(each)
                    parts.append(Node("other", clause[0].start, clause[-1].end, clause, "each"))
                elif isinstance(each, ast.AST):
                    parts += [convert(each)] if hasattr(each, "lineno") else inside(each)
        return parts

    def joined(operands: list[Node]) -> list[Node]:
        parts = operands[:1]
        for each in operands[1:]:
            found = (it for it in _OPERATOR.finditer(text, parts[-1].end, each.start) if it[1])
            sign = next(found)
            parts += [Node("operator", *sign.span(), name=" ".join(sign[1].split())), each]
        return parts

    def assignment(target: ast.expr | ast.arg, value: ast.expr) -> Node:
        left, right = convert(target), convert(value)
        sign = re.compile(r"[-+*/%@&|^<>]*=").search(text, left.end)
        assert sign
        operator = Node("operator", *sign.span(), name=sign[0])
        return Node("assign", left.start, right.end, [left, operator, right])

    def convert(tree: ast.AST) -> Node:
        at = vars(tree)
        start, end = (offset(at[f"{it}lineno"], at[f"{it}col_offset"]) for it in ("", "end_"))
        node = Node(_KINDS.get(type(tree), "other"), start, end)
        match tree:
            case ast.Name(id=name) | ast.arg(arg=name):
                node.kind, node.name, node.end = "name", name, start + len(name)
                node.type = "parameter" if isinstance(tree, ast.arg) else ""
            case ast.Constant(value=bool(value)):
                node.kind, node.name = "truth", str(value)
            case ast.Constant(value=value):
                is_number = re.fullmatch(r"\d{1,9}", text[start:end])
                node.kind = (
                    "number" if is_number else "string" if isinstance(value, str) else "other"
                )
            case ast.JoinedStr() | ast.Raise() | ast.Assert() | ast.Import() | ast.ImportFrom():
                pass
            case ast.Compare() | ast.BoolOp() | ast.BinOp():
                node.parts = joined(inside(tree))
            case ast.UnaryOp(op=ast.Not()):
                node.kind, node.parts = "not", inside(tree)
            case ast.Attribute(attr=name):
                node.kind, node.name, node.parts = "member", name, inside(tree)
            case ast.Call():
                node.kind, node.parts = "call", inside(tree)
                node.name = node.parts[0].name
            case ast.Slice(lower=lower, upper=upper):
                node.kind = "slice"
                node.parts = [convert(each) for each in (lower, upper) if each]
            case (
                ast.Assign(targets=[target], value=ast.expr() as given)
                | ast.AugAssign(target=target, value=ast.expr() as given)
                | ast.AnnAssign(target=target, value=ast.expr() as given)
            ):
                node.kind, node.parts = "statement", [assignment(target, given)]
            case ast.If():
                node.kind, node.parts = "if", inside(tree)
            case ast.For(orelse=[]) | ast.While(orelse=[]):
                node.kind, node.parts = "loop", inside(tree)
                node.name = "each" if isinstance(tree, ast.For) else "while"
            case ast.FunctionDef(name=name, args=given_to, body=body):
                bare = len(given_to.args) - len(given_to.defaults)
                listed = [convert(each) for each in given_to.args[: max(bare, 0)]]
                listed += map(
                    assignment, given_to.args[bare:], given_to.defaults if bare >= 0 else []
                )
                node.kind, node.name = "function", name
                node.type = " ".join(map(ast.unparse, tree.decorator_list))
                node.parts = [Node("parameter", each.start, each.end, [each]) for each in listed]
                node.parts += block(body)
            case ast.ClassDef(name=name, body=body):
                node.kind, node.name, node.parts = "class", name, block(body)[0].parts
                for part in node.parts:
                    part.owner = name
            case _:
                node.parts = inside(tree)
        return node

    module = parse(text)
    return Node("file", 0, len(text), block(module.body) if module else [])
