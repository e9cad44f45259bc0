"""Variables that are hidden, shared, never set or overwritten."""

import builtins
import re

from pokergrade.causes.changes import (
    Spot,
    Spots,
    at_top,
    beside,
    insert,
    move,
    put,
    remove,
    rewrite,
)
from pokergrade.causes.tree import Node

_SIMPLE = re.compile(r"((unsigned|int|bool|long|short|(std::)?size_t|double)\s*)+")
_COLLECTION = re.compile(r"[\[{]|(list|dict|set|Counter|defaultdict|deque)\(")


def redeclared(statement: Node) -> Spots:
    function, members = statement.scope, statement.file.members
    if not (statement.type and function.kind == "function" and statement.parent.kind == "block"):
        return
    names = [(it.parts[0] if it.kind == "assign" else it).root for it in statement.parts]
    name = names[0]
    blocks = [function, *statement.parent.around("block")]
    earlier = [it for it in function.uses.get(name.plain, ()) if it.type and it.start < name.start]
    is_member = (function.owner, name.name) in members or ("", name.name) in members
    if not (is_member or any(next(it.around("block", "function")) in blocks for it in earlier)):
        return
    is_query = function.owner and function.is_question and not earlier
    kept = [it.text for it in statement.parts if it.kind == "assign" and it.parts[1].text]
    if name.parent.kind == "index" or not kept:
        yield Spot(name, [remove(statement)], 1 if is_query else None)
    elif not is_query:
        yield Spot(name, [put(statement, f"{', '.join(kept)};")])


def forgotten_self(name: Node) -> Spots:
    function = name.scope
    mentions = function.uses[name.plain]
    if not function.owner or not (member := _member_for(name)):
        return
    is_parameter = mentions[0].line_of_code is function or any(mentions[0].around("parameter"))
    if name.file.is_cpp and not is_parameter:
        return
    if is_parameter and (name.value or name.parent.kind == "assign") and name.place == 0:
        if name.parent.parent.kind == "statement" and name.parent.parent.parent is not function:
            is_sure = name.value is not None and name.value.plain == name.plain
            yield rewrite(name, member, None if is_sure else 2)
            alike = [it for it in function.find("name") if it.value and it.value.plain == it.plain]
            alike = [it for it in alike if it.parent.parent.parent is not function]
            if name in alike[:1]:
                yield Spot(name, [put(it, _member_for(it) or it.text) for it in alike])
    elif name is mentions[0] and not is_parameter:
        is_read = any(not each.is_defined for each in mentions)
        is_copy = name.value is not None and "self" in name.value.uses
        if not name.is_defined:
            is_known = ("", name.name) in name.file.members or name.name in dir(builtins)
            function_of = name.file.functions.get(name.name)
            if not (is_known or (function_of and not function_of.owner)):
                yield Spot(name, [put(each, member) for each in mentions])
        elif name.value and (name.file.members.get((function.owner, member[5:]))):
            suspicion = 3 if function.name == "__init__" or not is_read else 1 if is_copy else 2
            yield Spot(name, [put(name, member)], suspicion)
            yield Spot(name, [put(each, member) for each in mentions], suspicion)


def _member_for(name: Node) -> str | None:
    file, owner = name.file, name.scope.owner
    for spelling in (name.name, f"_{name.name}", f"__{name.name}"):
        if (owner, spelling) in file.members or (
            name.name in ("rank", "suit")
            and not file.is_cpp
            and name.scope.name == "__init__"
            and spelling == f"__{name.name}"
        ):
            spelling = spelling if (owner, spelling) in file.members else name.name
            return ("this->" if file.is_cpp else "self.") + spelling
    method = file.functions.get(name.name)
    return f"self.{name.name}" if method and method.owner == owner and name.is_called else None


def backwards_assignment(assign: Node) -> Spots:
    target, _, value = assign.parts
    first = assign.scope.uses.get(target.plain, [target])[0]
    is_member = (assign.scope.owner, value.name) in assign.file.members
    if target.value and first is not target and any(first.around("parameter")) and is_member:
        yield rewrite(assign, f"{value.text} = {target.text}")


def shared_by_class(assign: Node) -> Spots:
    target, _, value = assign.parts
    owner = assign.parent.parent
    through_class = [
        put(each.parts[0], "self")
        for each in assign.file.root.uses.get(
            f"{assign.scope.owner or owner.name}.{target.name}", ()
        )
        if "self" in each.scope.uses
    ]
    if owner.kind == "class" and not target.name.isupper():
        if not (_COLLECTION.match(value.text) or through_class):
            return
        line = f"self.{target.name} = {value.operand}"
        if makers := [each for each in owner.parts if each.name == "__init__"]:
            added = at_top(makers[0].parts[-1], line)
        else:
            added = beside(assign.parent, f"def __init__(self):\n    {line}")
        yield Spot(target, [*added, *through_class], 2 if value.find("string") else None)
    elif assign.scope.name == "__init__" and target.kind == "member" and target.value:
        shared = assign.file.members.get(("", value.name)) if value.kind == "name" else None
        if target.parts[0].name == assign.scope.owner and through_class:
            yield Spot(target, through_class)
        elif shared and shared.value and _COLLECTION.match(shared.value.text):
            yield Spot(value, [insert(value.end, ".copy()")])


def mutable_default(parameter: Node) -> Spots:
    default = parameter.parts[0]
    if default.kind == "assign" and _COLLECTION.match(default.parts[2].text):
        name = default.parts[0]
        yield Spot(name, at_top(parameter.parent.parts[-1], f"{name.text} = {name.text}.copy()"))


def static_local(statement: Node) -> Spots:
    words = statement.type.split()
    if (
        words[:1] == ["static"]
        and "const" not in statement.type
        and statement.parent.kind == "block"
    ):
        unsaid = statement.start, statement.start + len("static "), ""
        is_random = re.search("rand|mt19937|seed", statement.text)
        yield Spot(statement, [unsaid], 1 if is_random else None)
        if bare := [each for each in statement.parts if each.kind in ("name", "index")]:
            yield Spot(statement, [unsaid, *(insert(each.end, "{}") for each in bare)], 2)


def uninitialised(statement: Node) -> Spots:
    is_simple = _SIMPLE.fullmatch(statement.type) or re.match(r"(std::)?array<", statement.type)
    if not is_simple or statement.scope.kind != "function":
        return
    bare = [each for each in statement.parts if each.kind in ("name", "index")]
    for each in bare:
        name = each.root
        later = [it for it in name.scope.uses.get(name.plain, ()) if it.start > name.start]
        use = (
            later[0].parent
            if later and later[0].parent.root is later[0]
            else next(iter(later), None)
        )
        if (
            not use
            or use.parent.operator == ">>"
            or (use.value and use.parent.parent.parent is statement.parent)
        ):
            continue
        is_filled = use.parent.kind == "call" or (
            use.value and each.kind == "index" and use.value.kind != "truth"
        )
        is_scalar = each.kind == "name" and "<" not in statement.type
        values = ("false", "true") if statement.type == "bool" else ("0", "1")
        for value in values if is_scalar else ("{}",):
            yield Spot(name, [insert(each.end, f" = {value}")], 1 if is_filled else None)
        if not is_filled and len(bare) > 1:
            yield Spot(name, [insert(it.end, "{}") for it in bare])


def member_not_set(function: Node) -> Spots:
    if function.name != function.owner:
        return
    for (owner, name), member in function.file.members.items():
        if owner == function.owner and _SIMPLE.fullmatch(member.type) and not member.value:
            mentions = function.uses.get(name, []) + function.uses.get(f"this->{name}", [])
            if not any(each.value or each.parent.value for each in mentions):
                for line in _resets(member):
                    yield Spot(function, at_top(function.parts[-1], line))


def _resets(member: Node) -> list[str]:
    """The statements that might give a member or a global its first value."""
    if not member.file.is_cpp:
        return [f"{member.text} = {member.value.text}"] if member.value else []
    if member.parent.kind == "index":
        return [f"for (auto& each : {member.name}) each = {{}};"]
    return [f"{member.name} = {{}};"]


def not_reset(node: Node) -> Spots:
    """A count goes on from one pass of an outer loop, or from one call, to the next."""
    if node.kind != "step" and node.operator != "+=" and node.name not in ("append", "push_back"):
        if not (node.operator == "=" and node.parts[0].plain in node.parts[2].uses):
            return
    target = (
        node.parts[0].parts[0] if node.kind == "call" and node.parts[0].parts else node.parts[0]
    )
    count, function, loops = target.root, node.scope, list(node.around("loop"))
    if node.parent.kind != "statement" or count.plain not in function.uses:
        return
    starts = [it for it in function.uses[count.plain] if it.is_defined and it.end < node.start]
    if starts and (start := starts[-1]).value and start.value.kind in ("number", "list"):
        line = node.file.statement(f"{start.text} = {start.value.text}")
        for loop in loops[1:]:
            if loop.start > start.start:
                yield Spot(start, at_top(loop.parts[-1], line))
        for loop in [it for it in count.around("loop") if start.start < it.start][-1:]:
            if any(
                it.end < loop.start
                for it in function.uses[count.plain]
                if it.parent.kind == "compare" and it.start > start.start
            ):
                yield Spot(count, beside(loop, line, before=True))
        branch = node.parent.parent.parent
        if (
            loops
            and branch.kind == "if"
            and len(branch.parts) == 2
            and branch.parent.kind == "block"
        ):
            otherwise = f" else {line}" if node.file.is_cpp else f"\n{branch.margin}else: {line}"
            yield Spot(start, [insert(branch.end, otherwise)], 1)
    elif not starts and loops and function.kind == "function":
        members = node.file.members
        member = members.get((function.owner, count.name)) or members.get(("", count.name))
        for line in _resets(member) if member else ():
            if function.name not in ("__init__", function.owner):
                line = (
                    line
                    if node.file.is_cpp or "." in line.split()[0]
                    else line.replace(" =", "[:] =" if "[" in line else " =", 1)
                )
                yield Spot(count, at_top(function.parts[-1], line))


def reset_in_loop(statement: Node) -> Spots:
    assign, loop = statement.core, statement.parent.parent
    if loop.kind == "loop" and statement.parent.kind == "block" and assign.operator == "=":
        target, _, value = assign.parts
        later = [it for it in loop.uses.get(target.root.plain, ()) if it.start > statement.end]
        if later and not value.find("name") and (target.kind != "index" or statement.type):
            is_nested = any(next(each.around("loop")) is not loop for each in later)
            yield Spot(target.root, move(statement, loop, before=True), 1 if is_nested else None)


def lost_in_swap(statement: Node) -> Spots:
    before = statement.parent.parts[max(statement.place - 1, 0)]
    copies = [_copied(each) for each in (statement, *statement.following[:2])] + [None, None]
    first, second, third = copies[:3]
    if not first:
        return
    (a, b), after = first, statement.following
    if a.kind == b.kind == "list" and len(a.parts) == len(b.parts) == 2:
        places = [each.plain for each in a.parts]
        if {it.plain for it in b.parts} <= set(places) and b.parts[0].plain + b.parts[
            1
        ].plain != places[1] + places[0]:
            yield rewrite(b, f"{a.parts[1].text}, {a.parts[0].text}")
    elif a.kind == "name" and second and (second[0].plain, second[1].plain) != (b.plain, a.plain):
        others = [it for it in (*second, *(third or ())) if it.plain not in (a.plain, b.plain)]
        if len({it.plain for it in others}) == 1 and b.plain in (
            second[0].plain,
            second[1].plain,
            third and third[0].plain,
        ):
            right = [(b, others[0]), (others[0], a)]
            lines = [statement.file.statement(f"{to.text} = {it.text}") for to, it in right]
            wrong = [
                n
                for n, pair in enumerate((second, third))
                if not pair or [it.plain for it in pair] != [it.plain for it in right[n]]
            ]
            if third and wrong:
                yield Spot(after[wrong[0]], [put(after[n], lines[n]) for n in wrong])
            elif wrong == [1]:
                yield Spot(after[0], beside(after[0], lines[1]), 2)
    elif not statement.type:
        is_undone = second and (second[0].plain, second[1].plain) == (b.plain, a.plain)
        is_alone = a.kind == "index" and a.root.plain == b.root.plain and not second
        if is_undone or (is_alone and (before is statement or not _copied(before))):
            swap = f"{a.text}, {b.text} = {b.text}, {a.text}"
            if statement.file.is_cpp:
                swap = f"{{ auto held = {a.text}; {statement.text} {b.text} = held; }}"
            end = after[0].end if is_undone else statement.end
            yield Spot(statement, [(statement.start, end, swap)], None if is_undone else 2)


def _copied(statement: Node) -> tuple[Node, Node] | None:
    """Both sides of a statement that copies one place to another."""
    assign = statement.core
    if assign.operator == "=" and assign.parts[2].kind in ("name", "index", "member", "list"):
        return assign.parts[0], assign.parts[2]
    return None


def passed_by_value(function: Node) -> Spots:
    copies = [
        name
        for each in function.parts[:-1]
        if each.kind == "parameter" and not re.search(r"[&*\[]|const", each.text)
        for name in each.find("name")[:1]
        if any(
            it.value
            or it.parent.value
            or it.parent.name in ("push_back", "begin", "addCard")
            or it.parent.name == "swap"
            for it in function.uses[name.plain]
        )
    ]
    if copies and function.type == "void" and not function.owner:
        heading = function.file.text[function.start : function.parts[-1].start].strip()
        changes = [insert(each.start, "&") for each in copies]
        if (declared := function.file.text.find(f"{heading};")) >= 0:
            changes += [insert(each.start - function.start + declared, "&") for each in copies]
        yield Spot(copies[0], changes)


def result_dropped(statement: Node) -> Spots:
    value = statement.core
    if value.name == "sorted" and value.kind == "call" and len(value.parts) > 1:
        if value.parts[1].kind in ("name", "member"):
            yield Spot(value, [insert(statement.start, f"{value.parts[1].text} = ")])
    elif value.operator in ("+", "-", "%") and value.parts[0].kind in ("name", "member", "index"):
        yield Spot(value, [insert(value.parts[1].end, "=")])


def result_is_none(call: Node) -> Spots:
    if call.parent.kind not in ("assign", "return", "compare") or (
        call.name in call.file.functions and call.parts[0].plain != "random.shuffle"
    ):
        return
    if call.name == "sort" and call.parts[0].kind == "member":
        given = [call.parts[0].parts[0], *call.parts[1:]]
        yield Spot(call, [put(call, f"sorted({', '.join(each.text for each in given)})")])
    elif call.name in ("shuffle", "append", "reverse") and call.parent.kind == "assign":
        yield Spot(call, [put(call.parent.parent, call.text)])


def mistyped_increase(assign: Node) -> Spots:
    target, sign, value = assign.parts
    if sign.text == "=" and not target.type and assign.file.text[sign.end] in "+-":
        is_sure = assign.file.text[sign.end] == "+" or value.text[1:2] == " "
        fixed = sign.start, sign.end + 1, f"{assign.file.text[sign.end]}="
        if value.kind != "step":
            yield Spot(assign, [fixed], None if is_sure else 2)
    elif value.kind == "step" and value.parts[0].plain == target.plain:
        yield rewrite(assign, value.text)
