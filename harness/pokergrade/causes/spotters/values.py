"""Numbers and operators that are nearly right."""

import re

from pokergrade.causes.changes import Spot, Spots, nudge, put, rewrite
from pokergrade.causes.spotters.variables import family
from pokergrade.causes.tree import Node

_SIZES = (3, 5, 13, 14, 52)
_RUNS = [
    *([0, 11, 12], [1, 12, 13], [12, 13, 14], [11, 12, 13], [0, 1, 12], [2, 3, 14]),
    *([1, 10, 11, 12, 13], [10, 11, 12, 13, 14], [0, 9, 10, 11, 12], [2, 3, 4, 5, 14]),
]
"""The ranks of the straights with an ace, however ranks are numbered."""


def loop_bound(node: Node) -> Spots:
    """An edit is likelier if it makes the loop reach exactly the ends of a hand or a deck."""
    first: Node | None
    if node.name == "range" and node.kind == "call" and len(node.parts) > 1:
        first, limit = (None, node.parts[1]) if len(node.parts) == 2 else node.parts[1:3]
        loop, past, is_down = node.parent, 1, len(node.parts) > 3
        counter = node.parent.parts[max(node.place - 1, 0)].plain
    elif node.kind == "loop" and node.name in ("for", "while"):
        loop, test = node, node.parts[node.name == "for"]
        if test.operator not in ("<", "<=", ">", ">=", "!=") or test.parts[0].kind == "call":
            return
        starts = node.parts[0].find("assign")
        first, limit = starts[0].parts[2] if starts else None, test.parts[2]
        counter, past, is_down = test.parts[0].plain, test.operator != "<=", ">" in test.operator
    else:
        return
    indexes = [it.parts[-1] for it in loop.find("index")]
    offsets = [offset for base, offset in map(_split, indexes) if base == counter]
    base, top = _split(first if is_down and first else limit)
    top += max(offsets, default=0) + (1 if is_down else 1 - past)
    for by in (-1, 1):
        fits, fitted = (not n if base else n in _SIZES for n in (top, top + by))
        is_likely = fitted and not fits and (bool(offsets) or not base)
        yield Spot(
            node if node.kind == "call" else node.parts[node.name == "for"],
            [nudge(first if is_down and first else limit, by)],
            2 if is_likely else None,
        )
    low = limit if is_down else first
    if low is None:
        if node.kind == "call":
            yield Spot(
                node, [put(limit, f"1, {limit.text}")], 2 if min(offsets, default=0) < 0 else None
            )
        return
    base, bottom = _split(low)
    bottom += min(offsets, default=0)
    skips_first = bottom == 1 and any(each.text == "0" for each in indexes)
    for by in (-1, 1):
        if is_down or base or _split(low)[1] + by >= 0:
            is_likely = bottom + by == 1 if base else bottom + by == 0 and not skips_first
            is_likely |= not base and bottom == 2 and by < 0
            quoted = node if node.kind == "call" else low.line_of_code
            yield Spot(
                quoted, [nudge(low, by)], 2 if is_likely and offsets and not is_down else None
            )


def _split(node: Node) -> tuple[str, int]:
    """An expression as something unknown, or nothing, plus a number."""
    if node.number is not None:
        return "", node.number
    if node.operator in ("+", "-") and (added := node.parts[2].number) is not None:
        base, number = _split(node.parts[0])
        return base, number + (added if node.operator == "+" else -added)
    return node.plain, 0


def size_or_slice(node: Node) -> Spots:
    bounds: list[Node] = []
    if node.kind == "slice":
        bounds = node.parts
    elif node.kind == "index" and node.root.type:
        bounds = node.parts[1:]
    elif node.operator == "*" and node.parts[0].kind == "list":
        bounds = node.parts[2:]
    elif node.name in ("randint", "randrange"):
        bounds = node.parts[1:]
    elif node.operator == "%" and node.parts[0].name == "rand":
        bounds = node.parts[2:]
    elif node.kind == "call" and node.file.is_cpp:
        starts = {each.plain for each in node.parts[1:]}
        bounds = [
            it
            for it in node.parts
            if it.operator in ("+", "-") and it.nodes[1].nodes[0].plain.split("+")[0] in starts
        ]
    for bound in bounds:
        for by in (1, -1):
            is_likely = (_split(bound), by) in ((("", 13), 1), (("", 4), 1), (("", 51), 1))
            is_likely |= (
                node.name == "randint" and by < 0 and (bound.name == "len" or bound.number == 52)
            )
            quoted = node.parent if node.kind == "slice" else node
            if bound.text != "0" or by > 0:
                yield Spot(quoted, [nudge(bound, by)], 2 if is_likely else None)


def index_off_by_one(index: Node) -> Spots:
    place = index.parts[-1]
    if (
        len(index.parts) == 2
        and place.kind not in ("number", "slice", "string")
        and not index.root.type
    ):
        if place.kind == "step":
            sign, name = place.plain.replace(place.parts[0].plain, ""), place.parts[0].text
            yield Spot(
                index, [put(place, name + sign if place.text.startswith(sign) else sign + name)]
            )
            return
        twins = [it for it in index.parent.parts if it.plain == index.plain]
        is_twin = len(twins) > 1 and index.parent.kind == "compare"
        for by in (1, -1):
            is_needed = place.operator in ("+", "-") or is_twin or not any(index.around("loop"))
            if is_needed or (
                any(index.around("compare"))
                and place.kind == "name"
                and len(index.line_of_code.uses[place.plain]) > 1
            ):
                yield Spot(index, [nudge(place, by)], 3 if is_twin else None)


def division(node: Node) -> Spots:
    """One `/` or `%`, then all that are like it, then all of both."""
    if not _divides(node):
        return
    target = next((it.parts[0].text for it in node.around("assign")), node.scope.name).lower()
    alike = [
        it
        for it in node.scope.find("arithmetic")
        if _divides(it) and it.parts[2].plain == node.parts[2].plain
    ][:40]
    same = [each for each in alike if (each.operator == "%") == (node.operator == "%")]
    is_misnamed = node.parts[2].number == 13 and bool(
        re.match("suit" if node.operator == "%" else "rank", target)
    )
    suspicion = 3 if is_misnamed else 2 if len(same) * 2 > len(alike) > 1 else None
    in_line = [each for each in same if each.line_of_code is node.line_of_code]
    shape = re.sub(r"\d", "", node.line_of_code.plain)
    in_kind = [it for it in same if re.sub(r"\d", "", it.line_of_code.plain) == shape]
    for some in ([node], in_line, in_kind, alike):
        if some[:1] == [node]:
            signs = [
                put(it.parts[1], it.file.spell("//") if it.operator == "%" else "%") for it in some
            ]
            yield Spot(node, signs, suspicion)


def _divides(node: Node) -> bool:
    return node.operator in ("/", "//", "%") and node.parts[0].kind != "string"


def true_division(node: Node) -> Spots:
    if node.operator == "/" and node.parent.name != "int":
        yield Spot(node, [put(node.parts[1], "//")])
        every = [each for each in node.scope.find("arithmetic") if each.operator == "/"]
        if every[0] is node:
            yield Spot(node, [put(each.parts[1], "//") for each in every])


def wrong_divisor(node: Node) -> Spots:
    if _divides(node) and node.parts[2].number in (4, 12, 14) and node.parts[0].name != "rand":
        alike = [
            it
            for it in node.scope.find("arithmetic")
            if it.operator == node.operator and it.parts[2].plain == node.parts[2].plain
        ]
        for some in ([node], alike) if alike[0] is node else ([node],):
            yield Spot(node, [put(each.parts[2], "13") for each in some])


def wrong_ranks(node: Node) -> Spots:
    """A list of ranks, or a test of each in turn, that is nearly a straight with an ace."""
    if node.kind == "list":
        places = node.parts
    else:
        tests = [it for it in node.operands if it.operator == "==" and node.operator == "and"]
        places = [each.parts[2] for each in tests if each.parts[2].number is not None]
    ranks = [each.number for each in places]
    runs = [it for run in _RUNS for it in (run, run[::-1]) if len(it) == len(ranks)]
    if None in ranks or ranks in runs:
        return
    runs.sort(key=lambda run: sum(a != b for a, b in zip(run, ranks, strict=True)))
    for run in [each for each in runs if len({*each} - {*ranks}) <= 1][:4]:
        yield Spot(
            node, [put(it, str(n)) for it, n in zip(places, run, strict=True) if it.number != n]
        )


def wrong_royal(compare: Node) -> Spots:
    """One rank is tested, where the name of a result or a variable says that it is for a royal."""
    whole, tested = compare.line_of_code, compare.parts[0]
    named = whole.parent.parts[1] if whole.parent.kind == "if" else whole
    if (compare.parts[2].number or 0) < 9 or "royal" not in named.text.lower():
        return
    if sum(each.parts[2].number is not None for each in whole.find("compare")) > 1:
        return
    for name, (first, *_) in compare.scope.uses.items():
        if first.value and first.is_truth and first.end < whole.start and name not in whole.uses:
            if any((each.number or 0) > 10 for each in first.value.nodes):
                yield rewrite(compare, name)
    lowest = [[f"{tested.parts[0].text}[{n}]" for n in (0, 1)]] if tested.kind == "index" else []
    for low, middle in lowest or [[it.text for it in family(tested, itself=True)[:2]]] * (
        len(family(tested)) == 2
    ):
        yield rewrite(compare, f"({low} == 0 {compare.file.spell('and')} {middle} == 11)")


def wrong_number(node: Node) -> Spots:
    parent = node.parent
    if node.number is None or node.is_defined or (parent.kind == "list" and len(parent.parts) > 5):
        return
    if parent.kind == "index" or (parent.kind == "return" and node.scope.name == "main"):
        return
    if node.line_of_code.parent.name == "for" or any(
        it.name == "range" for it in node.around("call")
    ):
        return
    for by in (1, -1):
        if node.number + by >= 0:
            yield Spot(parent if parent.kind != "case" else node, [nudge(node, by)])
