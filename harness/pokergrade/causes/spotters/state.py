"""Variables that are hidden, shared, or not set when they should be."""

import builtins
import re

from pokergrade.causes.changes import Spot, Spots, at_top, beside, insert, move, put, remove
from pokergrade.causes.tree import Node

_SIMPLE = re.compile(r"((unsigned|int|bool|long|short|(std::)?size_t|double)\s*)+|.*array<.*")
_COLLECTION = re.compile(r"[\[{]|(list|dict|set|Counter|defaultdict|deque)\(")


def redeclared(name: Node) -> Spots:
    statement, function = name.line_of_code, name.scope
    if function.kind != "function" or any(name.around("parameter")):
        return
    if not (name.type and statement.type and statement.parent.kind == "block"):
        return
    outer = [function, *statement.parent.around("block")]
    earlier = (each for each in function.uses[name.plain] if each.type and each.end < name.start)
    if name.member or any(next(each.around("block", "function")) in outer for each in earlier):
        kept = ", ".join(it.text for it in statement.parts if it.operator and it.parts[1].text)
        is_array = name.parent.kind == "index"
        change = put(statement, f"{kept};") if kept and not is_array else remove(statement)
        yield Spot(name, [change], 1 if name.member and function.is_question else None)


def forgotten_self(name: Node) -> Spots:
    function, mentions = name.scope, name.scope.uses[name.plain]
    if not (function.owner and name.line_of_code.parent.kind != "function"):
        return
    if not (member := _as_member(name)):
        return
    if any(mentions[0].around("parameter")):
        if name.value:
            yield Spot(name, [put(name, member)], None if name.value.plain == name.plain else 2)
            idle = [
                it for it in function.parts[-1].nodes if it.value and it.value.plain == it.plain
            ]
            if name in idle[:1]:
                yield Spot(name, [put(each, _as_member(each) or each.text) for each in idle])
    elif name is mentions[0] and not name.file.is_cpp:
        everywhere = [put(each, member) for each in mentions]
        is_global = hasattr(builtins, name.name) or ("", name.name) in name.file.members
        if name.value:
            is_lost = all(each.is_defined for each in mentions)
            suspicion = None if is_lost else 1 if "self" in name.value.uses else 2
            yield Spot(name, [put(name, member)], suspicion)
            yield Spot(name, everywhere, suspicion)
        elif not (is_global or any(each.is_defined for each in mentions)):
            yield Spot(name, everywhere)


def _as_member(name: Node) -> str | None:
    file, owner = name.file, name.scope.owner
    spellings = (name.name, f"_{name.name}", f"__{name.name}")
    known = [each for each in spellings if (owner, each) in file.members]
    is_method = name.is_called and file.functions.get(name.name, name).owner == owner
    if known or is_method or (name.scope.name == "__init__" and name.value):
        return ("this->" if file.is_cpp else "self.") + (known or spellings)[0]
    return None


def backwards_assignment(assign: Node) -> Spots:
    target, _, value = assign.parts
    first = assign.scope.uses.get(target.plain, [target])[0]
    if target.value and first is not target and any(first.around("parameter")) and value.member:
        yield Spot(assign, [put(target, value.text), put(value, target.text)])


def shared_by_class(assign: Node) -> Spots:
    target, _, value = assign.parts
    home = assign.parent.parent
    owner = assign.scope.owner or home.name
    mentions = assign.file.root.uses.get(f"{owner}.{target.name}", ())
    through_self = [put(each.parts[0], "self") for each in mentions if "self" in each.scope.uses]
    if home.kind == "class" and not target.name.isupper():
        if through_self or _COLLECTION.match(value.text):
            line = f"self.{target.name} = {value.operand}"
            added = beside(assign.parent, f"def __init__(self):\n    {line}")
            for maker in (each for each in home.parts if each.name == "__init__"):
                added = at_top(maker.parts[-1], line)
            yield Spot(target, [*added, *through_self], 2 if value.find("string") else None)
    elif assign.scope.name == "__init__" and target.kind == "member" and target.value:
        shared = assign.file.members.get(("", value.plain))
        if target in mentions:
            yield Spot(target, through_self)
        elif shared and shared.value and _COLLECTION.match(shared.value.text):
            yield Spot(value, [insert(value.end, ".copy()")])


def mutable_default(name: Node) -> Spots:
    if name.value and name.parent.parent.kind == "parameter" and _COLLECTION.match(name.value.text):
        yield Spot(name, at_top(name.scope.parts[-1], f"{name.text} = {name.text}.copy()"))


def static_local(statement: Node) -> Spots:
    if re.match(r"static\s(?!const)", statement.type) and statement.parent.kind == "block":
        zeroed = [insert(each.end, "{}") for each in _unset(statement)]
        is_random = re.search("rand|mt19937|seed", statement.text)
        unsaid = statement.start, statement.start + len("static "), ""
        yield Spot(statement, [unsaid, *zeroed], 1 if is_random else None)


def _unset(declaration: Node) -> list[Node]:
    return [each for each in declaration.parts if each.kind in ("name", "index")]


def uninitialised(statement: Node) -> Spots:
    home = statement.parent
    is_unmade = home.kind == "class" and home.name not in statement.file.functions
    if not (_SIMPLE.fullmatch(statement.type) and (is_unmade or home.kind in ("block", "loop"))):
        return
    for each in _unset(statement):
        name = each.root
        later = [it for it in name.scope.uses.get(name.plain, ()) if it.start > name.start]
        use = next(iter(later), name)
        use = use.parent if use.parent.root is use else use
        if use.parent.operator == ">>" or (use.value and use.line_of_code.parent is home):
            continue
        is_filled = use.parent.kind in ("call", "other") or (use.value and not use.value.is_truth)
        values = ("false", "true") if statement.type == "bool" else ("0", "1")
        for value in values if each is name and "<" not in statement.type else ("{}",):
            yield Spot(name, [insert(each.end, f" = {value}")], 1 if is_filled else None)
        if not is_filled and len(_unset(statement)) > 1:
            yield Spot(name, [insert(it.end, "{}") for it in _unset(statement)])


def member_not_set(function: Node) -> Spots:
    if function.name == function.owner:
        given = {it.root.name for it in function.nodes if it.value or it.parent.value}
        for (owner, name), member in function.file.members.items():
            is_unset = not (member.value or member.parent.value or name in given)
            if owner == function.owner and _SIMPLE.fullmatch(member.type) and is_unset:
                yield Spot(function, at_top(function.parts[-1], _emptied(member)))


def _emptied(member: Node) -> str:
    if member.parent.kind == "index" or "array<" in member.type:
        return f"for (auto& each : {member.name}) each = {{}};"
    return f"{member.name} = {{}};"


def not_reset(node: Node) -> Spots:
    """A count goes on from one pass of an outer loop, or from one call, to the next."""
    if not (count := _gathered_in(node)) or count.plain not in node.scope.uses:
        return
    function, loops = node.scope, list(node.around("loop"))
    earlier = [each for each in function.uses[count.plain] if each.end < node.start]
    start = next((each for each in reversed(earlier) if each.is_defined), None)
    if start and start.value and start.kind == "name" and not start.value.find("name")[1:]:
        line = node.file.statement(f"{start.text} = {start.value.text}")
        for loop in (each for each in loops[1:] if each.start > start.start):
            yield Spot(start, at_top(loop.parts[-1], line))
        if loops and start.end < earlier[-1].start < loops[-1].start:
            yield Spot(count, beside(loops[-1], line, before=True))
        branch = node.parent.parent.parent
        if loops and branch.kind == "if" and len(branch.parts) == 2:
            otherwise = f" else {line}" if node.file.is_cpp else f"\n{branch.margin}else: {line}"
            yield Spot(start, [insert(branch.end, otherwise)], 1)
    elif start and start.value is None and start.parent.value and node.file.is_cpp:
        for loop in (each for each in loops[1:] if each.start > start.start):
            yield Spot(start, at_top(loop.parts[-1], _emptied(start)))
    elif not start and loops and (member := count.member) and member.scope is not function:
        if node.file.is_cpp and function.name != function.owner:
            yield Spot(count, at_top(function.parts[-1], _emptied(member)))
        elif member.value and not node.file.is_cpp:
            yield Spot(count, at_top(function.parts[-1], f"{count.text} = {member.value.text}"))


def _gathered_in(node: Node) -> Node | None:
    """The variable that a statement such as `count += 1` or `seen.append(rank)` adds to."""
    if node.parent.kind != "statement" or not node.parts:
        return None
    target = node.parts[0]
    if node.name in ("append", "add", "push_back", "insert") and target.parts:
        return target.parts[0].root
    is_sum = node.operator == "=" and node.parts[2].plain.startswith(f"{target.plain}+")
    return target.root if node.kind == "step" or node.operator == "+=" or is_sum else None


def reset_in_loop(statement: Node) -> Spots:
    assign, loop = statement.core, statement.parent.parent
    if loop.kind == "loop" and statement.parent.kind == "block" and assign.operator == "=":
        target, _, value = assign.parts
        later = [it for it in loop.uses.get(target.root.plain, ()) if it.start > statement.end]
        if later and not value.find("name") and (target.kind != "index" or statement.type):
            is_nested = any(next(each.around("loop")) is not loop for each in later)
            yield Spot(target.root, move(statement, loop, before=True), 1 if is_nested else None)
