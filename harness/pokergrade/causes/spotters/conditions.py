"""Conditions that do not mean what they seem to say."""

import re
from itertools import combinations

from pokergrade.causes.changes import Spot, Spots, insert, put, rewrite
from pokergrade.causes.tree import Node


def chained(compare: Node) -> Spots:
    if middles := compare.operands[1:-1]:
        links = [insert(each.outer[1], f" && {each.operand}") for each in middles]
        yield Spot(compare, links)
        if compare.operator == "!=":
            ends = f" && {compare.parts[0].operand} != {compare.parts[-1].operand}"
            yield Spot(compare, [*links, insert(compare.end, ends)])


def bare_alternative(logic: Node) -> Spots:
    """As `x == 1 or 2`, `a and b == c` and `x == (1 or 2)`."""
    bare = [each for each in logic.operands if not each.is_truth]
    if logic.parent.kind == "compare" and len(logic.parent.parts) == 3 and bare:
        whole, sign = logic.parent, logic.parent.parts[1].text
        other = whole.parts[2 - logic.place].operand
        sides = [(other, it.operand) if logic.place else (it.operand, other) for it in bare]
        for word in (logic.operator, "and" if logic.operator == "or" else "or"):
            tests = f" {logic.file.spell(word)} ".join(f"{a} {sign} {b}" for a, b in sides)
            yield rewrite(whole, f"({tests})")
    compares = [each for each in logic.operands if each.kind == "compare"]
    if not (bare and compares):
        return
    for side in (0, -1):
        changes, is_alike = [], False
        for each in bare:
            before = [it for it in compares if it.start < each.start]
            model = before[-1] if before else compares[0]
            kept, sign = model.parts[side if before else -1 - side], model.parts[1].text
            pair = (kept.operand, each.operand) if before else (each.operand, kept.operand)
            changes.append(put(each, f" {sign} ".join(pair)))
            is_alike |= each.kind in ("number", "string") or _shape(each) in map(
                _shape, model.parts
            )
        yield Spot(logic, changes, None if is_alike else 1)
        if is_alike and compares[0].operator == "!=" and logic.operator == "or":
            yield Spot(logic, changes + [put(it, it.file.spell("and")) for it in logic.parts[1::2]])


def _shape(node: Node) -> str:
    return re.sub(r"\d+|\b\w\b|\b[A-Z_]+\b", "#", node.plain)


def assignment_as_test(assign: Node) -> Spots:
    parent = assign.parent
    is_test = parent.kind == "loop" and assign.place == (parent.name == "for")
    is_value = parent.kind in ("if", "logic", "not", "return", "assign") or "?" in parent.text
    if assign.operator == "=" and (is_test or is_value) and parent.kind != "statement":
        is_chain = parent.kind == "assign" and not parent.parts[0].is_truth
        yield Spot(assign, [put(assign.parts[1], "==")], 1 if is_chain else None)


def test_as_assignment(compare: Node) -> Spots:
    parent = compare.parent
    is_alone = parent.kind == "statement" or (parent.name == "for" and compare.place == 0)
    if (
        is_alone
        and compare.operator == "=="
        and compare.parts[0].kind in ("name", "member", "index")
    ):
        yield Spot(compare, [put(compare.parts[1], "=")])


def mixed_logic(logic: Node) -> Spots:
    runs = [
        each.operands if each.operator == "and" and not each.bracketed else [each]
        for each in (logic.operands if logic.operator == "or" else ())
    ]
    terms = [(term, run) for run in runs for term in run][:16]
    spans = [
        (first, last)
        for (first, left), (last, right) in combinations(terms, 2)
        if left is not right and (first is not left[0] or last is not right[-1])
    ]
    spans.sort(key=lambda span: span[0].start - span[1].end)
    is_regular = len({len(run) for run in runs}) == 1
    for first, last in spans[:6]:
        brackets = [insert(first.outer[0], "("), insert(last.outer[1], ")")]
        yield Spot(logic, brackets, 1 if is_regular else None)


def missing_brackets(node: Node) -> Spots:
    """As `!a == b`, `not a and b`, `rand() % n - i` and `a + 1 % 13`."""
    first, last = node.parts[0], node.parts[-1]
    if first.kind == "not" and not first.bracketed:
        brackets = [insert(first.parts[0].outer[0], "("), insert(node.end, ")")]
        yield Spot(node, brackets, 3 if node.kind == "compare" else 1)
    if node.operator in ("+", "-"):
        if first.operator in ("+", "-") and not first.bracketed:
            first = first.parts[2]
        if first.operator == "%" and not first.bracketed:
            brackets = [insert(first.parts[2].outer[0], "("), insert(node.end, ")")]
            yield Spot(node, brackets, 1 if first.parts[2].number == 13 else None)
        if last.operator in ("%", "/", "//") and not last.bracketed:
            yield Spot(node, [insert(node.start, "("), insert(last.parts[0].outer[1], ")")], 1)


def and_for_or(logic: Node) -> Spots:
    signs, terms = logic.parts[1::2], logic.operands
    other = logic.file.spell("and" if logic.operator == "or" else "or")
    is_mixed = any(each.kind == "logic" and not each.bracketed for each in terms)
    tested = [it.parts[0].plain for it in terms if it.kind == "compare" and it.parts[2].number]
    sign = "==" if logic.operator == "and" else "!="
    is_futile = len(set(tested)) < len(tested) and all(it.operator == sign for it in terms)
    suspicion = 3 if is_futile else 2 if is_mixed else None
    yield Spot(logic, [put(each, other) for each in signs], suspicion)
    for each in signs if is_mixed or len(signs) < 3 else ():
        yield Spot(logic, [put(each, other)], suspicion)


def identity(operator: Node) -> Spots:
    sides = {each.text for each in operator.parent.operands}
    if operator.name in ("is", "is not") and "None" not in sides:
        yield Spot(operator.parent, [put(operator, "==" if operator.name == "is" else "!=")])


def negated(node: Node) -> Spots:
    if node.kind == "not":
        yield Spot(node, [(node.start, node.parts[0].outer[0], "")])
    elif node.parent.kind in ("if", "logic", "return") and node.is_truth and not node.is_called:
        yield rewrite(node, node.file.spell("not ") + node.text)


def answers_exchanged(function: Node) -> Spots:
    answers = [each for each in function.find("truth") if each.parent.kind == "return"]
    if len({each.name for each in answers}) == 2:
        flipped = [put(it, it.file.spell(str(it.name == "False"))) for it in answers]
        yield Spot(answers[0].parent, flipped)


def not_called(node: Node) -> Spots:
    if _is_uncalled(node):
        for within in (node, node.line_of_code, node.scope):
            all_of_them = [each for each in within.find("name", "member") if _is_uncalled(each)]
            if all_of_them[0] is node:
                calls = [insert(each.end, "()") for each in all_of_them]
                yield Spot(node, calls, 1 if node.parent.kind == "list" else None)


def _is_uncalled(node: Node) -> bool:
    if node.is_called or node.is_defined or node.parent.text.startswith("key"):
        return False
    if not (function := node.file.functions.get(node.name)):
        is_builtin = node.name in ("sort", "pop", "reverse", "copy", "values", "keys", "clear")
        return node.kind == "member" and is_builtin and not node.member
    is_method = bool(function.owner)
    return (
        (node.kind == "member") == is_method
        and not (is_method and node.file.is_cpp)
        and len(function.parts) == 1 + is_method
        and not re.search("property|setter", function.type)
        and not any(each.is_defined for each in node.scope.uses[node.plain])
        and node.scope.kind == "function"
    )
