"""Statements that run when they should not, or do not run when they should."""

import re
from itertools import pairwise, takewhile

from pokergrade.causes.changes import (
    Change,
    Spot,
    Spots,
    at_top,
    beside,
    insert,
    move,
    put,
    remove,
    rewrite,
    unindented,
)
from pokergrade.causes.tree import Node

_ANSWERING = ("pop", "popleft", "all", "any", "len", "sorted", "join", "all_of", "any_of", "size")


def stray_semicolon(nothing: Node) -> Spots:
    block = nothing.parent
    if block.kind == "block" and block.text == ";":
        yield rewrite(nothing, "")


def missing_braces(block: Node) -> Spots:
    head = whole = block.parent
    if block.text.startswith(("{", ";")) or block.following:
        return
    inner, depth = block.parts[0], len(head.margin.expandtabs(4))
    if inner.kind == "if" and block.place == 2:
        return
    if inner.kind == head.kind == "if" and len(inner.parts) == 3:
        yield Spot(head, [insert(inner.start, "{ "), insert(inner.parts[1].end, " }")], 2)
    while whole.parent.kind == "block" and whole.parent.start == whole.start:
        whole = whole.parent.parent

    def seems_inside(statement: Node) -> bool:
        is_beside = head.begins_line and not statement.begins_line
        return is_beside or len(statement.margin.expandtabs(4)) > depth

    meant = list(takewhile(seems_inside, whole.following))
    plain = takewhile(lambda each: each.kind == "statement" and not each.type, whole.following[:2])
    for last in meant[::-1][:3] or ([] if inner.jumps else list(plain)):
        braces = [insert(block.start, "{ "), insert(last.end, " }")]
        yield Spot(head, braces, None if meant else 1)


def missing_else(block: Node) -> Spots:
    """Each missing `else` alone, and all those of a run of `if`s that do the same kind of thing."""
    runs: list[list[tuple[Node, Change]]] = [[]]
    for first, second in pairwise(block.parts):
        branches = _branches(first) if first.kind == "if" else []
        is_open = branches and branches[-1].place == 1 and not all(it.jumps for it in branches)
        is_alike = is_open and _effects(first) & _effects(second) - {"swap", "temp"}
        if second.kind == "if":
            joint = insert(second.start, "else " if block.file.is_cpp else "el")
        else:
            lines = f"else:\n{unindented(second)}".replace("\n", f"\n{second.margin}    ")
            joint = put(second, f"else {second.text}" if block.file.is_cpp else lines)
        if (is_alike and not second.type) or (is_open and second.kind == "block"):
            runs[-1].append((second, joint))
            continue
        runs.append([])
        if is_open and second.kind == "if":
            yield Spot(second, [joint], 1)
    for run in filter(None, runs):
        for at, joint in run:
            yield Spot(at, [joint], None if len(run) < 3 and at.kind == "if" else 2)
        for part in (each for each in (run, run[:-1], run[1:]) if len(each) > 1):
            yield Spot(part[0][0], [joint for _, joint in part])


def _branches(statement: Node) -> list[Node]:
    """The blocks of an `if` and of each `else` after it."""
    _, then, *otherwise = statement.parts
    if otherwise and [each.kind for each in otherwise[0].parts] == ["if"]:
        return [then, *_branches(otherwise[0].parts[0])]
    return [then, *otherwise]


def _effects(statement: Node) -> set[str]:
    """What it sets or calls."""
    done = [each.core for each in statement.find("statement") if each.core.operator != "+="]
    names = {it.parts[0].plain for it in done if it.kind in ("assign", "step", "call")}
    return names | ({"print"} if statement.prints else set())


def needless_else(statement: Node) -> Spots:
    before = statement.parent.parent
    if statement.parent.place == 2 and before.kind == "if" and not before.parts[1].jumps:
        gap = statement.file.text[before.parts[1].end : statement.start]
        if statement.text.startswith("elif"):
            yield Spot(statement, [(statement.start, statement.start + 2, "")])
        elif statement.file.is_cpp and (word := re.search(r"else\s+$", gap)):
            yield Spot(statement, [(statement.start - len(word[0]), statement.start, "")])


def missing_break(node: Node) -> Spots:
    if node.kind == "case":
        open_cases = [it for it in node.parent.parts[:-1] if len(it.parts) > 1 and not it.jumps]
        if node in open_cases:
            yield Spot(node, [insert(node.end, " break;")], at_end=True)
        if node in open_cases[:1]:
            yield Spot(node, [insert(each.end, " break;") for each in open_cases], at_end=True)
    elif next(node.around("loop"), None):
        for block in node.parts[1:]:
            if block.parts and not block.jumps and block.parts[-1].kind == "statement":
                leave = beside(block.parts[-1], node.file.statement("break"))
                yield Spot(block.parts[-1], leave, 1)


def falls_off_end(function: Node) -> Spots:
    file, body = function.file, function.parts[-1]
    given = [each.parts[0] for each in function.find("return") if each.parts]
    if body.jumps or not body.parts or not _gives_value(function):
        return
    last = body.parts[-1]
    is_truth = "bool" in function.type or function.is_question or any(it.is_truth for it in given)
    known = [
        name
        for name, (first, *_) in reversed(function.uses.items())
        if first.kind == "name" and first.is_defined and first.line_of_code.parent is body
        if not file.is_cpp or function.type.split("::")[-1] in first.type
    ]
    answers = known[:3]
    if is_truth:
        answers = [*(["false"] if file.is_cpp else []), file.spell("True"), *answers]
    elif any(each.kind == "string" for each in given):
        answers.append('"High Card"')
    elif function.type == "int":
        answers.append("0")
    is_sure = file.is_cpp or not given or all(each.name == "False" for each in given)
    for answer in answers:
        added = beside(last, file.statement(f"return {answer}"))
        yield Spot(function, added, None if is_sure else 1, at_end=True)


def _gives_value(function: Node) -> bool:
    if function.file.is_cpp:
        return function.type not in ("", "void") and function.name != "main"
    is_named_so = re.match(r"get|deal|classify|__(str|repr|len|eq)", function.name)
    return bool(
        function.is_question or is_named_so or any(r.parts for r in function.find("return"))
    )


def value_not_returned(statement: Node) -> Spots:
    value, function, is_cpp = statement.core, statement.scope, statement.file.is_cpp
    is_last = statement.parent.kind == "block" and not statement.following
    if function.kind != "function" or not is_last or statement.type:
        return
    if value.name == "print" and len(value.parts) == 2 and _gives_value(function):
        calls = (each.core for each in function.find("statement"))
        prints = [each for each in calls if each.name == "print" and len(each.parts) == 2]
        for some in ([value], prints) if value is prints[0] else ([value],):
            yield Spot(value, [put(it, f"return {it.parts[1].text}") for it in some], 2)
    if value.kind in ("assign", "step", "statement") or value.operator == ">>" or value.prints:
        return
    callee = statement.file.functions.get(value.name)
    gives = _gives_value(callee) if callee else value.name in _ANSWERING
    if value.kind != "call" or gives:
        if (_gives_value(function) or not is_cpp) and not value.text.startswith('"""'):
            yield Spot(value, [insert(statement.start, "return ")])
    elif _gives_value(function) and not is_cpp:
        yield Spot(value, [insert(statement.start, "return ")], 1)


def carries_on(statement: Node) -> Spots:
    """A branch that reports its result, and does not then leave as those beside it do."""
    then = statement.parts[1]
    if then.jumps or statement.scope.kind != "function":
        return
    others = [it.parts[1] for it in statement.parent.parts[:30] if it.kind == "if"]
    exits = [each.parts[-1].text for each in others if each.parts and each.parts[-1].jumps]
    if all(each.kind == "nothing" for each in then.parts) and then.text != ";":
        for answer in ("True", "False") if _gives_value(statement.scope) else ():
            leave = statement.file.statement(f"return {statement.file.spell(answer)}")
            yield Spot(statement, at_top(then, leave))
    elif then.prints and statement.following:
        plain = {"int": ["return 0;"], "void": ["return;"]}.get(statement.scope.type, [])
        for leave in exits[:1] or (plain if statement.file.is_cpp else ["return"]):
            suspicion = 1 if not exits else None if len(exits) * 2 >= len(others) > 2 else 2
            yield Spot(then.parts[-1], beside(then.parts[-1], leave), suspicion)


def return_in_loop(loop: Node) -> Spots:
    file, body = loop.file, loop.parts[-1]
    if not body.jumps:
        return
    last = next(each for each in body.parts if each.jumps)
    ends = [it.parts[-1] for it in reversed(_branches(last))] if last.kind == "if" else [last]
    for end in (each for each in ends if each.kind == "return" or each.text.startswith("break")):
        if end.kind == "return":
            for outer in (loop, *loop.around("loop")):
                yield Spot(end, move(end, outer))
        yield Spot(end, [remove(end)])
    if last.kind == "if" and len(body.parts) > 1:
        yield Spot(last, move(last, loop))
    elif last.parts and last.parts[0].kind in ("compare", "logic", "not", "call"):
        test = last.parts[0].operand
        for early, late in (("True", "False"), ("False", "True")):
            sign = "" if early == "True" else file.spell("not ")
            head = f"if ({sign}{test})" + ("" if file.is_cpp else ":")
            leave, after = (file.statement(f"return {file.spell(it)}") for it in (early, late))
            yield Spot(last, [put(last, f"{head} {leave}"), *beside(loop, after)])


def wrong_block(block: Node) -> Spots:
    """The last statement belongs after the block, or the one after it belongs inside."""
    head = block.parent
    if head.kind not in ("if", "loop") or not block.parts:
        return
    last = block.parts[-1]
    if len(block.parts) > 1 and not last.type and not last.find("jump"):
        is_dead = any(each.jumps for each in block.parts[:-1])
        is_only_exit = last.kind == "return" and not last.scope.parts[-1].jumps
        for outer in [head, *head.around("if", "loop")][: 4 if is_dead or is_only_exit else 1]:
            if not outer.text.startswith("elif"):
                yield Spot(last, move(last, outer), 3 if is_dead else 2 if is_only_exit else None)
    for after in head.following[:1] if not (block.following or block.jumps) else ():
        if after.kind in ("statement", "if") and not block.file.is_cpp:
            is_stray = head.name == "each" and head.parts[0].plain in after.uses
            yield Spot(after, move(after, last), 2 if is_stray else None)


def answer_overwritten(assign: Node) -> Spots:
    """Each pass of a loop sets the answer afresh, so only the last pass counts."""
    target, sign, value = assign.parts
    loop, statement = next(assign.around("loop"), None), assign.parent
    if not loop or sign.name != "=" or statement.kind != "statement" or statement.type:
        return
    if target.plain in value.uses or target.plain not in assign.scope.uses:
        return
    if assign.scope.uses[target.plain][0].start > loop.start:
        return
    if value.kind == "truth":
        others = [it.value.name for it in loop.uses[target.plain] if it.value]
        if {"True", "False"} <= set(others):
            yield Spot(assign, [remove(statement)], 3)
            yield Spot(assign, beside(statement, assign.file.statement("break")), 3)
    elif value.is_truth:
        for word in map(assign.file.spell, ("and", "or")):
            yield Spot(assign, [put(value, f"{target.text} {word} {value.operand}")])
    elif value.text == "1" or value.find("string") or value.name in ("str", "toString"):
        yield Spot(assign, [put(sign, "+=")])
