"""Splits lines of code into the few kinds of text that a page colours."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, include, inherit
from pygments.lexers.c_cpp import CppLexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String

from pokergrade.intake.submission import Language

_MOST_SPANS = 40
# The first that fits is taken.
_CSS_CLASSES = {
    Comment.Preproc: "k",
    Comment.PreprocFile: "s",
    Comment: "c",
    String.Doc: "c",
    String: "s",
    Number: "n",
    Keyword: "k",
    Operator.Word: "k",
    Name.Function: "f",
    Name.Class: "f",
}


class _LinearCppLexer(CppLexer):
    """Pygments' lexer, less the rules that broken code can keep busy for hours.

    Its search for a function's heading is exponential in a run of comments that end with a
    backslash. It also scans to the end of the text anew for each raw string or `#include <` that
    is not closed.
    """

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            include("whitespace"),
            include("keywords"),
            (r"(?:true|false|nullptr)\b", Keyword),
            (r"\w+(?=\([^()\n]*\)(?: const)?\s{0,9}\{)", Name.Function),
            include("statements"),
            (r"[{};]", Punctuation),
        ],
        "statements": [
            (r'(?:[LuU]|u8)?R"([^\\()\s]{,16})\((?s:.*?)(?:\)\1"|\Z)', String),
            inherit,
        ],
        "macro": [
            (r"[ \t]*include[ \t]*", Comment.Preproc),
            (r"<.*?>", Comment.PreprocFile, "#pop"),
            (r"[ \t]*\w*", Comment.Preproc, "#pop"),
        ],
    }


def highlight(lines: Sequence[str], language: Language) -> list[list[tuple[str, str]]]:
    """Each of these consecutive lines, as pairs of a CSS class (or nothing) and its text."""
    # `get_tokens` would drop a byte order mark, and blank lines at either end.
    tokens = _lexer(language).get_tokens_unprocessed("\n".join(lines) + "\n")
    spans: list[list[tuple[str, str]]] = [[]]
    for css_class, run in groupby(tokens, key=lambda token: _css_class(token[1])):
        for index, piece in enumerate("".join(text for _, _, text in run).split("\n")):
            if index:
                spans.append([])
            if piece:
                spans[-1].append((css_class, piece))
    # A line of data, such as a long list of numbers, would be mostly markup.
    return [
        coloured if len(coloured) <= _MOST_SPANS else [("", line)]
        for line, coloured in zip(lines, spans, strict=False)
    ]


@cache
def _lexer(language: Language) -> RegexLexer:
    return PythonLexer() if language == "python" else _LinearCppLexer()  # type: ignore[no-untyped-call]


@cache
def _css_class(token_type: Any) -> str:
    return next((name for kind, name in _CSS_CLASSES.items() if token_type in kind), "")
