"""Loops, sizes and indexes that are off by one."""

from pokergrade.causes.changes import Change, Spot, Spots, nudge, put
from pokergrade.causes.tree import Node

_SIZES = (3, 5, 13, 14, 52)
_BY_OPERATOR = {("<", 1): "<=", ("<=", -1): "<", (">", -1): ">=", (">=", 1): ">"}


def loop(node: Node) -> Spots:
    return _range(node) if node.kind == "call" else _counting(node)


def _counting(loop: Node) -> Spots:
    if loop.name not in ("for", "while"):
        return
    test = loop.parts[loop.name == "for"]
    if test.operator in ("<", "<=", ">", ">=", "!=") and test.parts[0].kind != "call":
        first = next((each.parts[2] for each in loop.parts[0].find("assign")), None)
        counter, limit, past = test.parts[0].plain, test.parts[2], "=" not in test.operator[1:]
        if ">" in test.operator:
            yield from _ends(loop, counter, limit, first, past=False)
        else:
            yield from _ends(loop, counter, first, limit, past=past or test.operator == "!=")


def _range(call: Node) -> Spots:
    if call.name != "range" or len(call.parts) < 2:
        return
    loop = call.parent if call.parent.kind == "loop" else call.parent.parent
    counter, (first, *rest) = call.parent.parts[0].plain, call.parts[1:]
    if not rest:
        yield from _ends(loop, counter, None, first, past=True)
        is_before_start = min(_offsets(loop, counter), default=0) < 0
        yield Spot(call, [put(first, f"1, {first.text}")], 2 if is_before_start else None)
    elif rest[-1].text == "-1" and len(rest) == 2:
        yield from _ends(loop, counter, rest[0], first, past=False)
    else:
        yield from _ends(loop, counter, first, rest[0], past=True)


def _ends(loop: Node, counter: str, low: Node | None, high: Node | None, *, past: bool) -> Spots:
    """An edit is likelier if it makes the loop reach exactly the end of a hand or a deck."""
    offsets = _offsets(loop, counter)
    if high:
        base, size = _split(high)
        size += max(offsets, default=0) + (not past)
        for by in (-1, 1):
            fits, would_fit = (n == 0 if base else n in _SIZES for n in (size, size + by))
            is_likely = would_fit and not fits and (offsets or not base)
            yield Spot(high.parent, [_moved(high, by)], 2 if is_likely else None)
    if low:
        base, first = _split(low)
        reached = first + min(offsets, default=0)
        has_first = any(each.parts[-1].text == "0" for each in loop.find("index"))
        wanted = 1 if base or (has_first and reached > 0) else 0
        for by in (-1, 1) if base or first or low.parent.kind == "compare" else (1,):
            is_likely = offsets and reached + by == wanted and (past or not base)
            yield Spot(low.parent, [_moved(low, by)], 2 if is_likely else None)


def _moved(bound: Node, by: int) -> Change:
    """The operator is changed where it can be, since `size() - 1` may wrap around in C++."""
    operator = _BY_OPERATOR.get((bound.parent.operator, by))
    return put(bound.parent.parts[1], operator) if operator else nudge(bound, by)


def _offsets(loop: Node, counter: str) -> list[int]:
    """How far from the counter each index in the loop is."""
    indexes = (_split(each.parts[-1]) for each in loop.find("index"))
    return [offset for base, offset in indexes if base == counter]


def _split(node: Node) -> tuple[str, int]:
    """An expression as something unknown, or nothing, plus a number."""
    if node.number is not None:
        return "", node.number
    if node.operator in ("+", "-") and (added := node.parts[2].number) is not None:
        base, number = _split(node.parts[0])
        return base, number + (added if node.operator == "+" else -added)
    return node.plain, 0


def size(node: Node) -> Spots:
    """That of an array, a slice, a random draw or a range such as `sort(ranks, ranks + 5)`."""
    bounds, is_array = [], node.kind == "index" and bool(node.root.type)
    if node.kind == "slice":
        bounds = node.parts
    elif is_array or node.name in ("randint", "randrange"):
        bounds = node.parts[1:]
    elif node.kind == "arithmetic":
        is_array = node.operator == "*" and node.parts[0].kind == "list"
        is_draw = node.operator == "%" and node.parts[0].name == "rand"
        bounds = node.parts[2:] if is_array or is_draw else []
    elif node.kind == "call" and len(node.parts) > 2 and node.file.is_cpp:
        start, end = node.parts[1:3]
        bounds = [end] if end.plain.startswith(f"{start.plain}+") else []
    for bound in bounds:
        base, number = _split(bound)
        for by in (1, -1):
            # More room for a whole hand or deck would only hide an overrun elsewhere.
            if not base and (number + by < 0 or (is_array and number in (3, 5, 52))):
                continue
            is_likely = not base and (number, by) in ((4, 1), (12, 1), (13, 1), (51, 1), (53, -1))
            if node.name == "randint":
                is_likely = by < 0 and (bound.name == "len" or number == 52)
            quoted = node.parent if node.kind == "slice" else node
            yield Spot(quoted, [nudge(bound, by)], 2 if is_likely else None)


def index(node: Node) -> Spots:
    place = node.parts[-1]
    if len(node.parts) != 2 or node.root.type or place.kind in ("number", "slice", "string"):
        return
    if place.kind == "step":
        name, sign = place.parts[0].text, "++" if "++" in place.text else "--"
        yield Spot(node, [put(place, name + sign if place.text[:2] == sign else sign + name)])
        return
    sides = next(node.around("compare"), node).operands
    twins = [it for side in sides for it in side.find("index") if it.plain == node.plain]
    is_counter = place.kind == "name" and any(node.around("loop"))
    if not is_counter or len(node.line_of_code.uses[place.plain]) > 1:
        is_idle = len(twins) > 1 and len(sides) == 2 and sides[0].plain == sides[1].plain
        for by in (1, -1):
            yield Spot(node, [nudge(place, by)], 3 if is_idle else 2 if twins[1:] else None)
