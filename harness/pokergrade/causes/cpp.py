"""Turns tree-sitter's syntax tree of C++ into the shared one."""

import re

import tree_sitter

from pokergrade.causes.tree import Node, character_offsets
from pokergrade.runner.cpp.outline import functions, parse, text_of

_KINDS = {
    "translation_unit": "file",
    "compound_statement": "block",
    "case_statement": "case",
    "return_statement": "return",
    "expression_statement": "statement",
    "initializer_list": "list",
    "update_expression": "step",
    "subscript_expression": "index",
    "call_expression": "call",
    "array_declarator": "index",
    **dict.fromkeys(("class_specifier", "struct_specifier"), "class"),
    **dict.fromkeys(("true", "false"), "truth"),
    **dict.fromkeys(("identifier", "field_identifier", "qualified_identifier", "this"), "name"),
    **dict.fromkeys(("string_literal", "char_literal", "concatenated_string"), "string"),
    **dict.fromkeys(("break_statement", "continue_statement", "throw_statement"), "jump"),
}
_LOOPS = {
    "for_statement": ("for", "initializer", "condition", "update"),
    "for_range_loop": ("each", "declarator", "right"),
    "while_statement": ("while", "condition"),
    "do_statement": ("do", "condition"),
}
_WRAPPERS = ("parenthesized_expression", "condition_clause", "else_clause")
_POINTERS = ("reference_declarator", "pointer_declarator")
_LISTS = ("argument_list", "subscript_argument_list", "field_declaration_list")
_UNREAD = ("comment", "ERROR", "template_argument_list", "type_descriptor", "enum_specifier")
_LOGIC = {"&&": "and", "||": "or", "and": "and", "or": "or"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def read(text: str) -> Node:
    """The tree of a file, less what cannot be parsed."""
    offsets = character_offsets(text)
    defined = {each.node.id: each for each in functions(text)}

    def inside(tree: tree_sitter.Node | None) -> list[Node]:
        parts = []
        for each in tree.named_children if tree else ():
            if each.type not in _UNREAD:
                parts += inside(each) if each.type in _LISTS else [convert(each)]
        return parts

    def block(tree: tree_sitter.Node) -> Node:
        body = convert(tree)
        return body if body.kind == "block" else Node("block", body.start, body.end, [body])

    def declare(declarator: Node, type: str) -> Node:
        (declarator.parts[0] if declarator.kind == "assign" else declarator).root.type = type
        return declarator

    def convert(tree: tree_sitter.Node) -> Node:
        start, end = offsets[tree.start_byte], offsets[tree.end_byte]
        node, field = Node(_KINDS.get(tree.type, "other"), start, end), tree.child_by_field_name
        sign = field("operator") or next((it for it in tree.children if it.type == "="), None)
        if tree.type in (*_WRAPPERS, *_POINTERS) and len(parts := inside(tree)) == 1:
            return parts[0]
        if node.kind in ("name", "truth", "string", "jump"):
            word = text[start:end].split("::")[-1]
            node.name = {"name": word, "truth": word.title()}.get(node.kind, "")
        elif tree.type == "number_literal" and re.fullmatch(r"0|[1-9]\d{0,8}", text[start:end]):
            node.kind = "number"
        elif text[start:end] == ";":
            node.kind = "nothing"
        elif tree.type in _LOOPS and (body := field("body")):
            node.kind, (node.name, *heading) = "loop", _LOOPS[tree.type]
            found = map(field, heading)
            node.parts = [convert(it) if it else Node("nothing", start, start) for it in found]
            node.parts.append(block(body))
        elif tree.type == "if_statement" and (test := field("condition")):
            branches = filter(None, (field("consequence"), field("alternative")))
            node.kind, node.parts = "if", [convert(test), *map(block, branches)]
        elif function := defined.get(tree.id):
            node.kind, node.name, node.owner = "function", function.name, function.owner or ""
            node.type = text_of(field("type"))
            heading_parts = (each for part in inside(tree)[:-1] for each in part.nodes)
            node.parts = [each for each in heading_parts if each.kind in ("parameter", "statement")]
            node.parts.append(block(function.body))
        elif tree.type.endswith("declaration") and (first := field("declarator")):
            node.kind = "parameter" if "parameter" in tree.type else "statement"
            node.type = text[start : offsets[first.start_byte]].strip()
            for place, each in enumerate(tree.children):
                if (role := tree.field_name_for_child(place)) == "declarator":
                    node.parts.append(declare(convert(each), node.type))
                elif role == "default_value" and node.parts:
                    node.parts.append(_assignment(node.parts.pop(), convert(each)))
        elif tree.type in ("init_declarator", "field_initializer") and not sign:
            target, value = convert(tree.children[0]), convert(tree.children[-1])
            node = _assignment(target, value)
            if tree.type == "field_initializer":
                node = Node("statement", start, end, [node])
        elif tree.type == "field_expression":
            node.kind, node.name, node.parts = "member", text_of(field("field")), inside(tree)[:1]
        else:
            node.parts = inside(tree)
            if node.kind in ("call", "index") and not node.parts:
                node.kind = "other"
            elif node.kind in ("call", "class"):
                node.name = node.parts[0].name if node.kind == "call" else text_of(field("name"))
            elif text_of(sign) in ("!", "not") and node.parts:
                node.kind = "not"
            elif sign and len(node.parts) == 2:
                span = offsets[sign.start_byte], offsets[sign.end_byte]
                _operation(node, Node("operator", *span, name=_LOGIC.get(sign.type, sign.type)))
        return node

    return convert(parse(text))


def _assignment(target: Node, value: Node) -> Node:
    operator = Node("operator", target.end, target.end, name="=")
    return Node("assign", target.start, value.end, [target, operator, value])


def _operation(node: Node, operator: Node) -> None:
    """Chains such as `a == b == c` and `a && b && c` are made flat, as in Python."""
    left, right = node.parts
    if operator.name in _COMPARISONS:
        node.kind = "compare"
    elif operator.name in _LOGIC:
        node.kind = "logic"
    else:
        node.kind = "assign" if operator.name.endswith("=") else "arithmetic"
    alike = node.kind == "compare" or (node.kind == "logic" and left.operator == operator.name)
    chained = alike and left.kind == node.kind and left.start == node.start
    node.parts = [*(left.parts if chained else [left]), operator, right]
