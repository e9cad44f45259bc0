"""One of several like things that stands for another, or is left out."""

import re
from collections import Counter
from functools import lru_cache

from pokergrade.causes.changes import Spot, Spots, changed, insert, put
from pokergrade.causes.tree import Node

_ORDINAL = re.compile(
    r"\d+|^[a-z]$|(?<=[a-z])[A-E]$|_[a-e]$|(?<=^[rsc])[a-e]$|^lo$|^hi$|(?i:(low|high|small)(est)?"
    r"|mid(dle)?|med(ian)?|min|max|large(st)?|big(gest)?|first|second|third|one|two|three)"
)
_HALVES = {"rank": "suit", "Rank": "Suit", "suit": "rank", "Suit": "Rank"}
_MOST_ALIKE = 6
_LARGEST_LINE = 200


def family(name: Node) -> list[Node]:
    """Where it and each variable like it are defined, if they can be used here."""
    known = {each.plain: each for each in _definitions(name.scope) if _reaches(each, name)}
    stem = _stem(known[name.plain]) if name.plain in known else None
    return [each for each in known.values() if _stem(each) == stem][:_MOST_ALIKE]


@lru_cache(maxsize=8)
def _definitions(scope: Node) -> list[Node]:
    names = (each for each in scope.find("name") if each.is_defined and each.scope is scope)
    return [it for it in names if it.type or it.parent.name == "each" or not it.file.is_cpp][:80]


def _reaches(defined: Node, use: Node) -> bool:
    home = next(defined.around("block", "loop", "function", "file"))
    is_local = defined.file.is_cpp or defined.parent.kind == "loop"
    is_set = (defined.parent if defined.value else defined).end <= use.start
    return is_set and (use.end <= home.end or not is_local)


@lru_cache(maxsize=256)
def _stem(defined: Node) -> tuple[object, ...]:
    """What like variables have in common."""
    if (loop := defined.line_of_code.parent).kind == "loop":
        return "counter", loop.name == "for" or loop.parts[1].name == "range"
    if defined.is_truth:
        return ("truth",)
    is_indexed = any(each.parent.root is each for each in defined.scope.uses[defined.plain])
    return _ORDINAL.sub("#", defined.name), defined.type, is_indexed


def _alternatives(node: Node) -> list[str]:
    """What else might stand in the place of a variable or of a fixed index."""
    if len(node.line_of_code.nodes) > _LARGEST_LINE or node.type or node.is_called:
        return []
    if node.kind == "name":
        is_counter = node.parent.name == "each" and node.place == 0
        return [each.text for each in family(node) if each.text != node.text and not is_counter]
    if not _is_fixed_index(node):
        return []
    size = 5 if node.scope.owner or re.search(r"\w\[[45]\]|\[3\] *==", node.scope.text) else 3
    places = sorted(range(size), key=lambda place: abs(place - int(node.text)))
    return [str(place) for place in places if str(place) != node.text]


def _is_fixed_index(node: Node) -> bool:
    is_index = node.kind == "number" and node.parent.kind == "index"
    return is_index and not node.parent.root.type and int(node.text) <= 5


def _edited(part: Node, node: Node, other: str) -> str:
    """The plain text of a part, with another in the place of a node that may lie in it."""
    is_inside = part.start <= node.start and node.end <= part.end
    return "".join(changed(part.text, [put(node, other)] * is_inside, part.start).split())


def _repeats(node: Node, other: str) -> int:
    """How many tests on the line would be of a thing with itself, or the same as one beside."""

    def sides(term: Node) -> tuple[str, ...]:
        parts = term.parts if term.kind == "compare" else [term]
        return tuple(sorted(_edited(each, node, other) for each in parts))

    whole = node.line_of_code
    rows = [[_edited(it, node, other) for it in each.operands] for each in whole.find("compare")]
    terms = [[sides(it) for it in each.operands] for each in whole.find("logic")]
    return sum(len(row) - len(set(row)) for row in rows) + sum(len(t) - len(set(t)) for t in terms)


def _gaps(node: Node, other: str) -> int:
    """How many different distances there would be between the places that a line compares."""
    tests = (_edited(each, node, other) for each in node.line_of_code.find("compare"))
    places = (re.findall(r"(?<=[\[a-z])\d\b", each) for each in tests)
    return len({abs(int(each[0]) - int(each[1])) for each in places if len(each) == 2})


def repeated_test(node: Node) -> Spots:
    if any(node.around("compare", "logic")):
        for other in _alternatives(node):
            if _repeats(node, other) < _repeats(node, node.text):
                yield Spot([*node.around("compare", "logic")][-1], [put(node, other)])


def wrong_variable(node: Node) -> Spots:
    """An edit is likelier if it makes the line more regular, or uses what is never used."""
    whole, others = node.line_of_code, _alternatives(node)
    if not others:
        return
    like = whole.find("name") if node.kind == "name" else filter(_is_fixed_index, whole.nodes)
    counts = Counter(each.text for each in like if each.text in (node.text, *others))
    target = whole.core.parts[0] if whole.core.operator == "=" else node
    is_paired = len(counts) == 1 and target.kind == "name" and target is not node
    digit = target.text[-1] if is_paired and target.text[-1].isdigit() else None
    if node.text[-1] == digit:
        return
    for other in others:
        if _repeats(node, other) > _repeats(node, node.text):
            continue
        is_unused = node.kind == "name" and all(it.is_defined for it in node.scope.uses[other])
        is_uneven = counts[node.text] - counts[other] > 1
        is_regular = _gaps(node, other) == 1 < _gaps(node, node.text) and not counts[other] > 1
        is_own_counter = whole.parent.name == "for" and any(
            each.value for each in whole.parent.parts[0].uses.get(other, ())
        )
        suspicion = 2 if is_unused or is_uneven or is_regular else None
        if other[-1] == digit or (is_own_counter and whole.place > 0 and not counts[other]):
            suspicion = 3
        yield Spot(node.parent if node.kind == "number" else node, [put(node, other)], suspicion)


def missing_comparison(node: Node) -> Spots:
    yield from _third_pair(node)
    yield from _next_in_row(node)


def _third_pair(node: Node) -> Spots:
    """Two of the three comparisons that tell whether any of three things are alike."""
    if node.kind == "compare":
        if [each.name for each in node.parts[1::2]] == ["!=", "!="]:
            yield Spot(node, [insert(node.end, f" != {node.parts[0].operand}")], 3)
        return
    sign = "==" if node.operator == "or" else "!="
    tests = [each for each in node.operands if each.operator == sign]
    sides = Counter(side.operand for test in tests for side in test.operands if side.find("name"))
    if len(tests) == 2 and sorted(sides.values()) == [1, 1, 2]:
        first, last = (side for side, count in sides.items() if count == 1)
        is_sorted = not first[-1].isdigit() and re.search("sort|swap|min", node.scope.text)
        added = f" {node.parts[1].text} {first} {sign} {last}"
        yield Spot(node, [insert(node.end, added)], 2 if is_sorted else 3)


def _next_in_row(node: Node) -> Spots:
    """A row of like comparisons that stops one short, at either end."""
    if node.kind == "compare" and node.parent.kind == "logic" and node.parent.find("compare")[1:]:
        return
    terms = node.operands if node.kind == "logic" else [node]
    tests = [each for each in terms if each.operator in ("==", "!=")]
    words = [node.operator] if len(tests) > 1 else ["and", "or"]
    for test, by in [(tests[-1], 1), (tests[0], -1)] if tests else ():
        slots = [it for it in test.find("name", "number") if it.text[-1].isdigit()]
        moves = [(it, f"{it.text[:-1]}{int(it.text[-1]) + by}") for it in slots]
        moves = [(it, new) for it, new in moves if new in _alternatives(it)]
        for some in (moves, moves[1:]) if len(moves) == 2 else (moves[1:],):
            added = changed(test.text, [put(*each) for each in some], test.start)
            for word in map(node.file.spell, words if added not in node.text else ()):
                yield Spot(node, [insert(test.start, "("), insert(test.end, f" {word} {added})")])


def rank_for_suit(node: Node) -> Spots:
    if not _other_half(node):
        return
    word = "rank" if "rank" in node.name.lower() else "suit"
    sides = [each.text.lower() for each in next(node.around("compare"), node).operands]
    is_lopsided = {("rank" in it, "suit" in it) for it in sides} == {(True, False), (False, True)}
    asked = node.scope.name.lower().replace("_", "")
    is_odd = is_lopsided or asked in (("isflush", "getsuit") if word == "rank" else ("getrank",))
    for within in (node, next(node.around("compare"), node), node.line_of_code, node.scope):
        names = within.find("name", "member")
        alike = [each for each in names if word in each.name.lower() and _other_half(each)]
        is_half_done = within is node and sum(word in each for each in sides) > 1
        is_too_wide = within is node.scope and node.kind == "name" and not node.is_called
        if alike[0] is node and not (is_half_done or is_too_wide):
            changes = [(it.end - len(it.name), it.end, _other_half(it)) for it in alike]
            yield Spot(node, changes, 3 if is_odd else None)


def _other_half(node: Node) -> str:
    """Its name with rank for suit or suit for rank, if there is such a thing."""
    other = re.sub("|".join(_HALVES), lambda word: _HALVES[word[0]], node.name)
    if other == node.name or node.is_defined or node.name[0].isupper():
        return ""
    if node.kind == "member" or node.is_called or (node.scope.owner, other) in node.file.members:
        return other if other in node.file.names or other in node.file.functions else ""
    is_known = any(it.name == other and _reaches(it, node) for it in _definitions(node.scope))
    return other if is_known else ""
