"""Splits lines of code into the few kinds of text that a page colours."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from pokergrade.intake.submission import Language

Span = tuple[str, str]
"""A CSS class, empty for plain text, and the text that has it."""

_MOST_SPANS = 40
_CLASSES = (
    (Comment.Preproc, "k"),
    (Comment.PreprocFile, "s"),
    (Comment, "c"),
    (String.Doc, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Function, "f"),
    (Name.Class, "f"),
)


def highlight(lines: Sequence[str], language: Language) -> list[list[Span]]:
    """The spans of each of these consecutive lines."""
    lexer = get_lexer_by_name(language)
    # The unprocessed tokens add up to the text exactly, so no line can slip out of place.
    tokens = (
        (_class_of(kind), text)
        for _, kind, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n")
    )
    spans: list[list[Span]] = [[]]
    for name, run in groupby(tokens, key=lambda token: token[0]):
        for index, piece in enumerate("".join(text for _, text in run).split("\n")):
            if index:
                spans.append([])
            if piece:
                spans[-1].append((name, piece))
    # A line of data, such as a long list of numbers, would be mostly markup.
    return [
        coloured if len(coloured) <= _MOST_SPANS else [("", line)]
        for line, coloured in zip(lines, spans, strict=False)
    ]


@cache
def _class_of(kind: tuple[str, ...]) -> str:
    """A kind of token is a path, such as `("Name", "Function", "Magic")`."""
    return next((name for parent, name in _CLASSES if kind[: len(parent)] == parent), "")
