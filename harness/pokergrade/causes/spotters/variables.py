"""One of several like things that stands for another, or is left out."""

import re
from collections import Counter

from pokergrade.causes.changes import Change, Spot, Spots, changed, insert, put
from pokergrade.causes.tree import Node

_ORDINAL = re.compile(
    r"\d+|^[a-z]$|(?<=[a-z])[A-E]$|_[a-e]$|(?i:low(est)?|mid(dle)?|med(ian)?|high(est)?|min|max"
    r"|small(est)?|large(st)?|big(gest)?|first|second|third|fourth|fifth|one|two|three|^lo$|^hi$)"
)
_WORDS = {"rank": "suit", "Rank": "Suit", "suit": "rank", "Suit": "Rank"}
_MOST_ALIKE = 6


def family(name: Node, *, itself: bool = False) -> list[Node]:
    """Where each variable like this one is defined, if it can be used here."""
    known = {}
    for mentions in list(name.scope.uses.values())[:100]:
        for each in mentions[:20]:
            if each.kind == "name" and each.is_defined and _reaches(each, name):
                known[each.plain] = each
    if not (own := known.get(name.plain)):
        return []
    return [it for it in known.values() if _stem(it) == _stem(own) and (itself or it is not own)][
        :_MOST_ALIKE
    ]


def _reaches(defined: Node, use: Node) -> bool:
    if defined.file.is_cpp and not defined.type and defined.parent.name != "each":
        return False
    home = next(defined.around("block", "loop", "function", "file"))
    is_local = defined.file.is_cpp or defined.parent.kind == "loop"
    is_set = defined.parent.end <= use.start or defined.parent.kind in ("loop", "statement")
    return defined.start < use.start and is_set and (use.end <= home.end or not is_local)


def _stem(defined: Node) -> tuple[str, ...]:
    """What like variables have in common."""
    if defined.line_of_code.parent.kind == "loop":
        return "counter", str(
            defined.parent.kind == "loop" and defined.following[0].name != "range"
        )
    if defined.is_truth:
        return ("truth",)
    is_many = defined.parent.kind == "index" or any(
        it.parent.root is it for it in defined.scope.uses[defined.plain]
    )
    return _ORDINAL.sub("#", defined.name), defined.type, str(is_many)


def _alternatives(node: Node) -> list[str]:
    """What else might stand in the place of a variable or of a fixed index."""
    if node.kind == "name":
        is_plain = not (node.type or node.is_called or node.parent.kind in ("loop", "parameter"))
        is_new = node.is_defined and node.scope.uses[node.plain][0] is node
        return [each.text for each in family(node)] if is_plain and not is_new else []
    if node.parent.kind != "index" or node.parent.root.type or int(node.text) > 4:
        return []
    used = [
        int(it.text)
        for it in node.scope.find("number")
        if it.parent.kind == "index" and not it.parent.root.type
    ]
    size = 5 if node.scope.owner or max(used) > 2 else 3
    return [str(n) for n in sorted(range(size), key=lambda n: abs(n - int(node.text)))[1:]]


def _repeats(whole: Node, change: Change | None = None) -> int:
    """How many comparisons in it are of a thing with itself, or the same as another."""

    def side(node: Node) -> str:
        inside = change and node.start <= change[0] and change[1] <= node.end
        return (
            "".join(changed(node.text, [change], node.start).split())
            if change and inside
            else node.plain
        )

    tests = [
        (it.operator, *sorted(map(side, it.operands)))
        for it in whole.find("compare")
        if not it.parent.bracketed or it.parent is whole
    ]
    alone = sum(len(set(test)) < len(test) for test in tests)
    terms = [
        [side(it) for it in each.operands if it.kind != "compare"] for each in whole.find("logic")
    ]
    return alone + len(tests) - len(set(tests)) + sum(len(it) - len(set(it)) for it in terms)


def repeated_test(node: Node) -> Spots:
    whole = node.line_of_code
    if len(whole.nodes) < 200 and (repeats := _repeats(whole)):
        for other in _alternatives(node):
            if _repeats(whole, put(node, other)) < repeats:
                yield Spot(whole, [put(node, other)])


def wrong_variable(node: Node) -> Spots:
    """An edit is likelier if it evens out how often each of the like things is used."""
    whole = node.line_of_code
    if len(whole.nodes) > 200 or not (others := _alternatives(node)):
        return
    counts = Counter(
        it.text for it in whole.find(node.kind) if node.kind == "name" or it.parent.kind == "index"
    )
    digits = re.findall(r"\d\b", whole.core.parts[0].text) if whole.core.operator == "=" else []
    is_single = len(counts.keys() & {node.text, *others}) == 1
    for other in others:
        if _repeats(whole, put(node, other)) > _repeats(whole):
            continue
        is_unused = node.kind == "name" and all(it.is_defined for it in node.scope.uses[other])
        is_matching = (
            is_single and digits == re.findall(r"\d$", other) != [] and node.kind == "name"
        )
        is_uneven = (counts[node.text] - counts[other] > 1 and whole.core.operator != "=") or (
            counts[node.text] > 1 and not counts[other]
        )
        is_stray = (
            whole.parent.name == "for"
            and other == whole.parent.parts[0].plain.split("=")[0][-len(other) :]
            and whole.place > 0
        )
        suspicion = 3 if is_matching or is_stray else 2 if is_unused or is_uneven else None
        yield Spot(node.parent if node.kind == "number" else node, [put(node, other)], suspicion)


def missing_comparison(node: Node) -> Spots:
    """The third pair of three things, or the next in a row of like comparisons."""
    if (
        node.kind == "compare"
        and node.parent.kind == "logic"
        and len(node.parent.find("compare")) > 1
    ):
        return
    terms = node.operands if node.kind == "logic" else [node]
    tests = [it for it in terms if it.operator in ("==", "!=")][:12]
    words = [node.operator] if node.kind == "logic" else ["and", "or"]
    pairs = {frozenset(side.plain for side in test.operands) for test in tests}
    sides = Counter(side.operand for test in tests for side in test.operands)
    if len(tests) == 1 and len(node.parts) == 5 and node.operator == "!=":
        yield Spot(node, [insert(node.end, f" != {node.parts[0].operand}")], 3)
    elif len(sides) == 3 and len(pairs) == 2 and (tests[0].operator == "==") == (words == ["or"]):
        ends = [side for side, count in sides.items() if count == 1]
        is_sorted = re.search("sort|min|low", node.scope.text) and not re.search(
            r"\d$", "".join(ends)
        )
        added = f" {node.file.spell(words[0])} {f' {tests[0].operator} '.join(ends)}"
        if len(ends) == 2 and node.kind == "logic" and not any(side.isdigit() for side in sides):
            yield Spot(node, [insert(node.end, added)], 2 if is_sorted else 3)
    for test, by in [(tests[-1], 1), (tests[0], -1)] if tests else ():
        slots = [it for it in test.find("name", "number") if re.search(r"\d$", it.text)]
        moved = {
            it: re.sub(r"\d$", lambda n, by=by: str(int(n[0]) + by), it.text)
            for it in slots
            if _alternatives(it)
        }
        if len(moved) > 1 and all(text in _alternatives(it) for it, text in moved.items()):
            added = changed(test.text, [put(*each) for each in moved.items()], test.start)
            if added not in node.text:
                for word in map(node.file.spell, words):
                    yield Spot(
                        node, [insert(node.start, "("), insert(node.end, f" {word} {added})")]
                    )


def rank_for_suit(node: Node) -> Spots:
    if not _exchanged(node):
        return
    word = "rank" if "rank" in node.name.lower() else "suit"
    compared = next(node.around("compare"), node).text.lower()
    is_odd = ("rank" in compared and "suit" in compared) or (
        word == "rank" and node.scope.name.lower().replace("_", "") == "isflush"
    )
    is_odd |= node.scope.name.lower().replace("_", "") == (
        "getsuit" if word == "rank" else "getrank"
    )
    for within in (node, node.line_of_code, node.scope):
        alike = [
            it for it in within.find("name", "member") if word in it.name.lower() and _exchanged(it)
        ]
        if alike[0] is node and (within is not node.scope or node.kind == "member"):
            changes = [(it.end - len(it.name), it.end, _exchanged(it)) for it in alike]
            is_half = within is node and compared.count(word) > 1
            if not is_half:
                yield Spot(node, changes, 3 if is_odd else None)


def _exchanged(node: Node) -> str:
    """Its name with rank for suit or suit for rank, if there is such a thing."""
    other = re.sub("|".join(_WORDS), lambda word: _WORDS[word[0]], node.name)
    if other == node.name or node.is_defined:
        return ""
    if node.kind == "member" or node.is_called or (node.scope.owner, other) in node.file.members:
        return other if other in node.file.names or other in node.file.functions else ""
    return (
        other
        if any(it.is_defined and _reaches(it, node) for it in node.scope.uses.get(other, ()))
        else ""
    )


def arguments_exchanged(call: Node) -> Spots:
    if len(call.parts) == 3 and (call.name == "Card" or call.name in call.file.functions):
        _, first, second = call.parts
        if "=" not in first.text + second.text and not call.file.is_cpp:
            is_likely = "suit" in first.text.lower() and "rank" in second.text.lower()
            yield Spot(
                call, [put(first, second.text), put(second, first.text)], 2 if is_likely else None
            )
