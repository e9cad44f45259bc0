"""Puts many edits of some C++ into one text, since a build costs far more than a run.

Each edited piece stands beside the student's own, and `pokergrade::variant()` chooses among them.
"""

import re
from collections.abc import Collection, Sequence

from pokergrade.causes.candidate import Candidate, Piece
from pokergrade.causes.changes import Change, changed
from pokergrade.causes.tree import Node

_DECLARATION = "namespace pokergrade { int variant(); }\n"
_MARK = "/* pokergrade variant {} */"
_MARKS = re.compile(r"/\* pokergrade variant (\d+) \*/")
_RESHAPES = re.compile(r"[;{}]|\b(else|return)\b")
_FORMS = {
    "statement": ("{{ {edits} {own} }}", "if ({chosen}) {{ {text} }} else"),
    "condition": ("({edits} bool({own}))", "{chosen} ? bool({text}) :"),
    "value": ("({edits} ({own}))", "{chosen} ? ({text}) :"),
}


def piece_around(root: Node, changes: Collection[Change]) -> Piece | None:
    """An edit that adds or moves statements needs its whole block, and any other far less."""
    first, last = min(each[0] for each in changes), max(each[1] for each in changes)
    reshapes = any(_RESHAPES.search(root.file.text[a:b] + new) for a, b, new in changes)
    found, node = None, root
    while inner := next((it for it in node.parts if it.start <= first and last <= it.end), None):
        node = inner
        if node.kind == "block" and node.text.startswith("{"):
            has_labels = any(each.kind == "case" for each in node.parts)
            form = "statement" * (node.start < first and last < node.end and not has_labels)
        else:
            form = "" if reshapes or not found else _form(node)
        found = Piece(node.start, node.end, form) if form else found
    return found


def _form(node: Node) -> str:
    parent = node.parent
    if parent.kind == "if" and node.place == 0:
        return "condition" * (node.kind != "statement")
    if parent.kind in ("block", "case"):
        return "statement" * (node.kind in ("statement", "return", "loop") and not node.type)
    is_first_value = parent.kind == "assign" and node.place == 2 and parent.parts[1].text == "="
    is_plain = parent.parent.type in ("int", "bool") and parent.parts[0].kind == "name"
    return "value" * (is_first_value and is_plain and node.kind != "list")


def switching(text: str, numbered: Sequence[tuple[int, Candidate]]) -> str:
    """The text with these edits of it, each of which has a piece."""
    edits: dict[Piece, list[str]] = {}
    for number, each in numbered:
        piece = each.piece
        assert piece
        own = changed(text[piece.start : piece.end], each.changes, piece.start)
        edit = _FORMS[piece.form][1].format(chosen=f"pokergrade::variant() == {number}", text=own)
        edits.setdefault(piece, []).append(f"\n{_MARK.format(number)} {edit}")
    waiting = sorted(edits, key=lambda piece: (-piece.start, piece.end))

    def written(start: int, end: int) -> str:
        parts = []
        while waiting and waiting[-1].start < end:
            piece = waiting.pop()
            others = "".join(edits[piece]) + f"\n{_MARK.format(0)}"
            own = written(piece.start, piece.end)
            parts += [
                text[start : piece.start],
                _FORMS[piece.form][0].format(edits=others, own=own),
            ]
            start = piece.end
        return "".join(parts) + text[start:end]

    return _DECLARATION + written(0, len(text))


def variant_at(text: str, line: int) -> int:
    """The number of the edit on a line of a switching text, or 0 for the student's own code."""
    numbers = _MARKS.findall("\n".join(text.split("\n")[:line]))
    return int(numbers[-1]) if numbers else 0
