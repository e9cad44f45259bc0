"""Cuts Python into statements, so that a broken one can be found and tried by itself."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from pokergrade.runner.python.outline import parse
from pokergrade.slips.tokens import CLOSERS, QUOTES, Token, margin_of, tokens_of

Statement = Sequence[Token]
"""A simple statement, or the line that opens a block."""
_LONGEST = 80
_GOES_ON = re.compile(r"[-+*/%<>=!&|^,(\[{\\]+|and|or")
_NEEDS_ABOVE = {
    **dict.fromkeys(("elif", "else"), "if 1: pass\n"),
    **dict.fromkeys(("except", "finally"), "try: pass\n"),
    "case": "match 1:\n ",
}
_NEEDS_BELOW = {"try": "\nfinally: pass", "@": "\ndef f(): pass"}


def statements_of(text: str) -> Iterator[Statement]:
    """Where brackets or quotes do not pair up, the layout tells where a statement ends."""
    lines: list[list[Token]] = []
    for token in tokens_of(text, "python"):
        if not lines or "\n" in text[lines[-1][-1].end : token.start]:
            lines.append([])
        lines[-1].append(token)
    while lines:
        depths = accumulate(sum(each.depth for each in line) for line in lines[:_LONGEST])
        closed = (n for n, depth in enumerate(depths) if depth <= 0 and lines[n][-1].text != "\\")
        count = next(closed, 0) + 1
        whole = [each for line in lines[:count] for each in line]
        if whole[-1].text == "," or not tree_of(text[whole[0].start : whole[-1].end]):
            if sum(each.depth for each in whole) or any(each.text in QUOTES for each in whole):
                count = 1
            while count < len(lines[:_LONGEST]) and _continues(text, lines, count):
                count += 1
        yield [each for line in lines[:count] for each in line]
        del lines[:count]


def _continues(text: str, lines: list[list[Token]], at: int) -> bool:
    last, following = lines[at - 1][-1].text, lines[at]
    deeper = len(margin_of(text, following[0].start)) > len(margin_of(text, lines[0][0].start))
    is_open = sum(each.depth for line in lines[:at] for each in line) > 0
    hangs = is_open and last != ":" and not tree_of(text[following[0].start : following[-1].end])
    hangs = hangs or (following[0].is_string and is_open and last != ":")
    return following[0].text in CLOSERS or (deeper and bool(hangs or _GOES_ON.fullmatch(last)))


def tree_of(statement: str) -> ast.Module | None:
    """Its tree, once it is given whatever it needs around it."""
    first = "".join(re.findall(r"^(?:@|\w+)", statement))
    opens = statement.endswith(":")
    body = {"match": "\n case 1: pass"}.get(first, " pass") if opens else ""
    above = _NEEDS_ABOVE.get(first, "") if opens or first != "case" else ""
    return parse(f"{above}{statement}{body}{_NEEDS_BELOW.get(first, '')}\n")
