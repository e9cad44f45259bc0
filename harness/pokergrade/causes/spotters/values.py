"""Numbers and arithmetic that are nearly right."""

import re

from pokergrade.causes.changes import Spot, Spots, nudge, put, rewrite
from pokergrade.causes.spotters.variables import family
from pokergrade.causes.tree import Node

_RUNS = [
    *([0, 11, 12], [1, 12, 13], [12, 13, 14], [11, 12, 13], [2, 3, 14]),
    *([1, 10, 11, 12, 13], [10, 11, 12, 13, 14], [0, 9, 10, 11, 12], [2, 3, 4, 5, 14]),
]
"""The ranks of the straights with an ace, however ranks are numbered."""


def division(node: Node) -> Spots:
    """One `/` or `%`, then all that are like it, then all of both."""
    if not _divides(node) or (node.operator == "%" and node.parts[0].name == "rand"):
        return
    alike = _by_same_number(node)
    same = [each for each in alike if (each.operator == "%") == (node.operator == "%")]
    target = next((it.parts[0].text for it in node.around("assign")), node.scope.name).lower()
    right, wrong = ("rank", "suit") if node.operator == "%" else ("suit", "rank")
    if node.parts[2].number == 13 and right in target and wrong not in target:
        return
    is_misnamed = node.parts[2].number == 13 and wrong in target and right not in target
    suspicion = 3 if is_misnamed else 2 if len(same) * 2 > len(alike) else None
    in_line = [each for each in same if each.line_of_code is node.line_of_code]
    in_kind = [each for each in same if _shape(each) == _shape(node)]
    for some in ([node], in_line, in_kind, alike):
        if some[:1] == [node]:
            signs = [(it.parts[1], "//" if it.operator == "%" else "%") for it in some]
            yield Spot(node, [put(sign, node.file.spell(new)) for sign, new in signs], suspicion)


def _divides(node: Node) -> bool:
    return node.operator in ("/", "//", "%") and node.parts[0].kind != "string"


def _by_same_number(node: Node) -> list[Node]:
    every = node.scope.find("arithmetic")
    return [it for it in every if _divides(it) and it.parts[2].plain == node.parts[2].plain][:40]


def _shape(node: Node) -> str:
    return re.sub(r"\d", "", node.line_of_code.plain)


def true_division(node: Node) -> Spots:
    if node.operator == "/" and node.parent.name != "int":
        every = [each for each in _by_same_number(node) if each.operator == "/"]
        for some in ([node], every) if node in every[:1] else ([node],):
            yield Spot(node, [put(each.parts[1], "//") for each in some])


def wrong_divisor(node: Node) -> Spots:
    if _divides(node) and node.parts[2].number in (4, 12, 14) and node.parts[0].name != "rand":
        every = _by_same_number(node)
        for some in ([node], every) if node in every[:1] else ([node],):
            yield Spot(node, [put(each.parts[2], "13") for each in some])


def wrong_ranks(node: Node) -> Spots:
    """A list of ranks, or a test of each in turn, that is nearly a straight with an ace."""
    places = _ranks_in(node)
    ranks = [each.number or 0 for each in places]
    runs = [it for run in _RUNS for it in (run, run[::-1]) if len(it) == len(ranks)]
    runs = [each for each in runs if len({*each} - {*ranks}) <= 1]
    if ranks in runs or (len(ranks) == 3 and max(ranks) < 9):
        return
    is_set = node.text.startswith("{") and not node.file.is_cpp
    runs.sort(key=lambda run: sum(a != b for a, b in zip(run, ranks, strict=True)))
    for run in runs[:4]:
        changes = [put(it, str(n)) for it, n in zip(places, run, strict=True) if it.number != n]
        is_likely = max(ranks) >= 9 and not (is_set and sorted(ranks) in _RUNS)
        yield Spot(node, changes, None if is_likely else 1)


def _ranks_in(node: Node) -> list[Node]:
    if node.kind == "list":
        return node.parts if all(each.number is not None for each in node.parts) else []
    tests = [each for each in node.operands if each.operator == "==" and node.operator == "and"]
    return [each.parts[2] for each in tests if each.parts[2].number is not None]


def wrong_royal(compare: Node) -> Spots:
    """One rank is tested, where the name of a result or a variable says that it is for a royal."""
    whole, tested = compare.line_of_code, compare.parts[0]
    named = whole.parent.parts[1] if whole.parent.kind == "if" else whole
    if (compare.parts[2].number or 0) < 9 or "royal" not in named.text.lower():
        return
    if sum(each.parts[2].number is not None for each in whole.find("compare")) > 1:
        return
    for name, (first, *_) in compare.scope.uses.items():
        is_about_ranks = first.value and any((it.number or 0) > 10 for it in first.value.nodes)
        if is_about_ranks and first.is_truth and first.end < whole.start and name not in whole.uses:
            yield rewrite(compare, name)
    in_order = [each.text for each in family(tested)]
    if tested.kind == "index":
        in_order = [f"{tested.parts[0].text}[{place}]" for place in range(3)]
    if len(in_order) == 3:
        low, middle, _ = in_order
        yield rewrite(compare, f"({low} == 0 {compare.file.spell('and')} {middle} == 11)")


def wrong_number(node: Node) -> Spots:
    parent, number = node.parent, node.number
    if number is None or node.is_defined or parent.kind == "index" or parent.name == "range":
        return
    if node.line_of_code.parent.name == "for" or (_divides(parent) and number in (13, 52)):
        return
    if parent.kind == "return" and node.scope.name == "main":
        return
    if parent.kind == "list" and len(parent.parts) > 13:
        return
    # `KING = 13` and `DECK_SIZE = 52` are right, whatever a change to them would hide.
    is_constant = parent.kind == "assign" and parent.parts[0].name.isupper()
    for by in {13: (-1,), 52: ()}.get(number * is_constant, (1, -1)) if number else (1,):
        is_whole = parent.kind in ("case", "if", "loop")
        yield Spot(node if is_whole else parent, [nudge(node, by)])
