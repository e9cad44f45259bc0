"""Values that are worked out or copied, and then do not end up where they were meant to."""

import re

from pokergrade.causes.changes import Spot, Spots, beside, insert, put, rewrite
from pokergrade.causes.tree import Node

_PLACES = ("name", "index", "member")


def lost_in_swap(statement: Node) -> Spots:
    """A swap with no third variable, with a step astray, or with a step missing."""
    if not (first := _copied(statement)):
        return
    (a, b), after, file = first, statement.following, statement.file
    second, third = (_copied(after[n]) if n < len(after) else None for n in (0, 1))
    before = _copied(statement.parent.parts[statement.place - 1]) if statement.place else None
    target, _, value = statement.core.parts
    if target.kind == value.kind == "list" and len(target.parts) == len(value.parts) == 2:
        if {each.plain for each in value.parts} <= {each.plain for each in target.parts}:
            x, y = target.parts
            yield Spot(statement, [put(value.parts[0], y.text), put(value.parts[1], x.text)])
    elif second == (b, a) or (target.kind == "index" and target.root.plain == value.root.plain):
        swap = f"{a}, {b} = {b}, {a}"
        swap = f"{{ auto held = {a}; {a} = {b}; {b} = held; }}" if file.is_cpp else swap
        is_held = before is not None and before[1] == a
        if second == (b, a) and before and is_held:
            yield Spot(after[0], [put(after[0].core.parts[2], before[0])])
        elif second == (b, a) and not statement.type:
            yield Spot(statement, [(statement.start, after[0].end, swap)])
        elif not (second or before):
            yield rewrite(statement, swap, 2)
    elif target.kind == "name" and second:
        others = {*second, *(third or ())} - {a, b}
        if len(others) == 1 and b in (*second, *(third or ())):
            other = others.pop()
            steps = [(b, other), (other, a)]
            lines = [file.statement(" = ".join(each)) for each in steps]
            if third and (wrong := [n for n in (0, 1) if (second, third)[n] != steps[n]]):
                yield Spot(after[wrong[0]], [put(after[n], lines[n]) for n in wrong])
            elif not third and second == steps[0]:
                yield Spot(after[0], beside(after[0], lines[1]), 2)


def _copied(statement: Node) -> tuple[str, str] | None:
    """Both sides of a statement that copies one place to another."""
    assign = statement.core
    if assign.operator == "=" and assign.parts[2].kind in (*_PLACES, "list"):
        return assign.parts[0].plain, assign.parts[2].plain
    return None


def passed_by_value(function: Node) -> Spots:
    names = [
        name
        for each in function.parts[:-1]
        if each.kind == "parameter" and not re.search(r"[&*\[]|const", each.text)
        for name in each.find("name")[:1]
        if any(map(_is_changed, function.uses[name.plain]))
    ]
    if names and function.type == "void" and not function.owner:
        heading = function.file.text[function.start : function.parts[-1].start].strip()
        starts = {function.start, function.file.text.find(f"{heading};")} - {-1}
        places = [start + each.start - function.start for start in starts for each in names]
        yield Spot(names[0], [insert(place, "&") for place in places])


def _is_changed(name: Node) -> bool:
    changers = ("swap", "begin", "push_back", "addCard", "dealCard")
    whole = name.parent
    return bool(name.value or whole.value or whole.name in changers or whole.operator == ">>")


def result_dropped(statement: Node) -> Spots:
    value = statement.core
    if value.kind == "call" and value.name == "sorted" and len(value.parts) > 1:
        if value.parts[1].kind in _PLACES:
            yield Spot(value, [insert(statement.start, f"{value.parts[1].text} = ")])
    elif value.operator in ("+", "-", "%") and value.parts[0].kind in _PLACES:
        yield Spot(value, [insert(value.parts[1].end, "=")])


def result_is_none(call: Node) -> Spots:
    callee = call.parts[0]
    is_own = call.name in call.file.functions and callee.plain != "random.shuffle"
    if is_own or call.parent.kind not in ("assign", "return", "compare"):
        return
    if call.name == "sort" and callee.kind == "member":
        given = ", ".join(each.text for each in (callee.parts[0], *call.parts[1:]))
        yield rewrite(call, f"sorted({given})")
    elif call.name in ("shuffle", "append", "reverse") and call.parent.kind == "assign":
        yield Spot(call, [put(call.parent, call.text)])


def mistyped_increase(assign: Node) -> Spots:
    """As `count =+ 1` and `count = count++`."""
    target, sign, value = assign.parts
    typed = assign.file.text[sign.start : sign.end + 1]
    if value.kind == "step":
        if value.parts[0].plain == target.plain:
            yield rewrite(assign, value.text)
    elif typed in ("=+", "=-") and not target.type:
        yield Spot(assign, [(sign.start, sign.end + 1, typed[::-1])])


def not_sorted(assign: Node) -> Spots:
    """A new list of ranks, in a function that sorts nothing."""
    target, value = assign.parts[0], assign.parts[-1]
    is_list = value.text.startswith(("[", "list(")) and value.text != "[]"
    if is_list and "rank" in assign.text.lower() and "sort" not in assign.scope.text:
        yield Spot(target, [put(value, f"sorted({value.text})")])
