"""Mends a brace that is missing or extra, in the one way that agrees with the indentation."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from pokergrade.slips.cpp.syntax import best_parsed, code_tokens
from pokergrade.slips.mend import Change, least
from pokergrade.slips.tokens import Token, margin_of

_FREELY_PLACED = ("case", "default", "public", "private", "protected", "else", "{", ";")
_MOST_MARKS = 800


class _Mark(NamedTuple):
    """A brace, or the start of a statement that begins a line."""

    offset: int
    text: str
    indent: int | None
    """That of the statement, or of a `}` that begins its line."""


def brace_mends(text: str) -> list[Change]:
    """There are none if the braces pair up."""
    tokens = code_tokens(text)
    surplus = sum(each.depth for each in tokens if each.text in ("{", "}"))
    if not surplus or len(marks := list(_marks(text, tokens))) > _MOST_MARKS:
        return []
    lacking, extra = ("}", "{") if surplus > 0 else ("{", "}")
    offsets, indents = [each.offset for each in marks], _indents(text, tokens)

    @cache
    def misfits(at: int, added: str, removed: int, indent: int) -> int:
        new = [_Mark(0, added, indent if added == "{" else None)] if added else []
        return _misfits([*marks[:at], *new, *marks[at + removed :]])

    costs = {}
    for each, indent in zip(tokens, indents, strict=True):
        for new in ("}", "};") if lacking == "}" else (" {",):
            at = bisect_left(offsets, each.end)
            costs[Change(each.end, each.end, new)] = misfits(at, lacking, 0, indent)
    for each in (each for each in tokens if each.text == extra):
        costs[Change(each.start, each.end, "")] = misfits(
            bisect_left(offsets, each.start), "", 1, 0
        )
    best = least(costs, costs.get)
    if abs(surplus) == 1 and costs[best[0]] > len(marks) // 5:
        return []
    # The `;` belongs only after a class, which a parser can tell and the fewest changes do.
    found = best_parsed(text, sorted(best, key=lambda each: each.new == "};"))
    return [_on_its_own_line(text, each) for each in found]


def _on_its_own_line(text: str, change: Change) -> Change:
    """Where the next line is blank, that is where the brace was left out."""
    rest, blank, *_ = [*text[change.end :].split("\n", 2), "x"]
    if change.new and not blank.strip() and not rest.partition("//")[0].strip():
        at = change.end + len(rest) + 1 + len(blank)
        return Change(at, at, change.new.strip())
    return change


def _indents(text: str, tokens: Sequence[Token]) -> list[int]:
    """For each token, that of the line on which its outermost round bracket opens."""
    found: list[int] = []
    depth = 0
    for each in tokens:
        inside = found and (depth > 0 or (each.text == "{" and text[each.start - 2] == ")"))
        found.append(found[-1] if inside else len(margin_of(text, each.start).expandtabs(4)))
        depth = 0 if each.text in ("{", "}") else max(depth + each.depth, 0)
    return found


def _marks(text: str, tokens: Sequence[Token]) -> Iterator[_Mark]:
    pairs = pairwise([Token(";", 0, 0, 0), *tokens])
    for (last, each), indent in zip(pairs, _indents(text, tokens), strict=True):
        leads = each.line > last.line
        if each.text in ("{", "}"):
            yield _Mark(each.start, each.text, indent if leads or each.text == "{" else None)
        elif leads and each.text not in _FREELY_PLACED:
            yield _Mark(each.start, "start" if last.text in (";", "{", "}") else "", indent)


def _misfits(marks: Sequence[_Mark]) -> int:
    """How many lines are not indented as the braces around them would have it."""
    count, blocks = 0, [[-1, 0]]
    for _, text, indent in marks:
        opener, body = blocks[-1]
        if text == "{":
            blocks.append([indent or 0, -1])
        elif text == "}":
            count += indent not in (None, opener)
            count += len(blocks) == 1
            del blocks[max(len(blocks) - 1, 1) :]
        elif indent is not None and body < 0:
            blocks[-1][1] = indent
            count += indent <= opener
        elif text:
            count += indent != body
    return count
