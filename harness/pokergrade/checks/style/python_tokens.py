"""Splits Python into comments and logical lines, carrying on past syntax errors."""

import tokenize
import warnings
from collections.abc import Iterator
from tokenize import TokenInfo
from typing import NamedTuple

_MOST_RESTARTS = 20
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# These cannot be inside brackets, so they end a statement whose bracket was never closed.
_NEVER_NESTED = frozenset({"def", "class", "return", "while", "elif", "import"})


class Token(NamedTuple):
    """A word, string or mark."""

    kind: int
    text: str
    line: int
    last: int
    depth: int
    """How many brackets are open around it."""
    spaced: tuple[bool, bool]
    """Whether white space comes before it, and after it."""


def split(text: str) -> tuple[list[Token], list[list[Token]]]:
    """The comments, and the tokens of each logical line."""
    comments: list[Token] = []
    logical: list[list[Token]] = [[]]
    depth = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = list(_tokens(text.split("\n")))
    for skipped, (kind, word, start, end, source) in found:
        ends = kind in (tokenize.NEWLINE, tokenize.NL) and depth == 0
        if ends or (depth and word in _NEVER_NESTED):
            logical.append([])
            depth = 0
        spaced = (not source[start[1] - 1 : start[1]].strip(), not source[end[1] :][:1].strip())
        token = Token(kind, word, skipped + start[0], skipped + end[0], depth, spaced)
        if kind == tokenize.COMMENT:
            comments.append(token)
        elif word.strip():
            logical[-1].append(token)
            depth = max(0, depth + _NESTING.get(word, 0))
    return comments, [tokens for tokens in logical if tokens]


def _tokens(lines: list[str]) -> Iterator[tuple[int, TokenInfo]]:
    """Each token, after the number of lines to add to its own."""
    # With no indentation to see, the tokenizer cannot object to any.
    flat = [line.lstrip().replace("\0", " ") + "\n" for line in lines]
    skipped = 0
    for _ in range(_MOST_RESTARTS):
        reached, formatted = 0, 0
        try:
            for token in tokenize.generate_tokens(iter(flat[skipped:]).__next__):
                reached = token.end[0] + (token.type in (tokenize.NEWLINE, tokenize.NL))
                # From Python 3.12, an f-string comes in pieces.
                name = tokenize.tok_name[token.type]
                formatted += name.endswith("STRING_START") - name.endswith("STRING_END")
                if not formatted:
                    yield skipped, token
        except (tokenize.TokenError, SyntaxError, ValueError):
            skipped += max(reached, 1)
            yield skipped, TokenInfo(tokenize.NEWLINE, "", (0, 0), (0, 0), "")
        else:
            return
