"""Splits lines of code into the few kinds of text that a page colours."""

from collections.abc import Sequence
from itertools import groupby

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from pokergrade.intake.submission import Language

Span = tuple[str, str]
"""A CSS class, empty for plain text, and the text that has it."""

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
        (next((name for parent, name in _CLASSES if is_token_subtype(kind, parent)), ""), text)
        for _, kind, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n")
    )
    spans: list[list[Span]] = [[]]
    for name, run in groupby(tokens, key=lambda token: token[0]):
        for index, piece in enumerate("".join(text for _, text in run).split("\n")):
            if index:
                spans.append([])
            if piece:
                spans[-1].append((name, piece))
    return spans[: len(lines)]
