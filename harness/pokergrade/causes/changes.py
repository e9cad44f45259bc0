"""What a spotter gives back, and the changes to the text that it is made of."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pokergrade.causes.tree import Node

Change = tuple[int, int, str]
"""Where the old text starts and ends, and the new."""


@dataclass(frozen=True)
class Spot:
    """One way to put one place right."""

    at: Node
    """What the student is sent to, and what `{code}` quotes."""
    changes: Sequence[Change]
    suspicion: int | None = None
    """In place of the catalogue's, where the code around makes it likelier or less likely."""
    at_end: bool = False
    """Whether the student is sent to its last line."""


Spots = Iterator[Spot]


def put(node: Node, text: str) -> Change:
    return node.start, node.end, text


def insert(place: int, text: str) -> Change:
    return place, place, text


def rewrite(node: Node, text: str, suspicion: int | None = None) -> Spot:
    return Spot(node, [put(node, text)], suspicion)


def changed(text: str, changes: Iterable[Change], start: int = 0) -> str:
    """The text, which begins at `start` in its file, with changes that do not overlap."""
    pieces, done = [], 0
    for first, last, new in sorted(changes, key=lambda change: change[:2]):
        pieces += [text[done : first - start], new]
        done = last - start
    return "".join(pieces) + text[done:]


def beside(statement: Node, text: str, *, before: bool = False) -> list[Change]:
    """Add a statement after another, or before it, in the same block."""
    block, gap = statement.parent, f"\n{statement.margin}"
    text = text.replace("\n", gap)
    added = insert(statement.start, text + gap) if before else insert(statement.end, gap + text)
    if statement.file.is_cpp and block.kind == "block" and block.start == statement.start:
        return [insert(block.start, "{ "), added, insert(block.end, " }")]
    if not (statement.file.is_cpp or statement.begins_line):
        return [(added[0], added[1], f"{text}; " if before else f"; {text}")]
    return [added]


def at_top(block: Node, text: str) -> list[Change]:
    """Add a first statement to a block."""
    if block.parts:
        return beside(block.parts[0], text, before=True)
    return [insert(block.start + 1, f" {text} ")]


def unindented(statement: Node) -> str:
    return statement.text.replace(f"\n{statement.margin}", "\n")


def remove(statement: Node) -> Change:
    if len(statement.parent.parts) > 1 and statement.begins_line:
        return max(statement.start - len(statement.margin) - 1, 0), statement.end, ""
    return put(statement, "{}" if statement.file.is_cpp else "pass")


def move(statement: Node, anchor: Node, *, before: bool = False) -> list[Change]:
    return [remove(statement), *beside(anchor, unindented(statement), before=before)]


def nudge(node: Node, by: int) -> Change:
    """Make an expression larger or smaller by a little."""
    if node.kind == "number":
        return put(node, str(int(node.text) + by))
    if node.operator in ("+", "-") and node.parts[2].kind == "number":
        total = int(node.operator + node.parts[2].text) + by
        return node.parts[0].outer[1], node.end, _added(total) if total else ""
    text = (node.text if node.operator in ("+", "-") else node.operand) + _added(by)
    return put(node, f"({text})" if node.parent.kind == "arithmetic" else text)


def _added(number: int) -> str:
    return f" + {number}" if number > 0 else f" - {-number}"
