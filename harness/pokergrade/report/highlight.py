"""Splits lines of code into the few kinds of text that a page colours."""

import keyword
import re
from collections.abc import Sequence
from functools import cache

from pokergrade.intake.submission import Language

Span = tuple[str, str]
"""A CSS class, empty for plain text, and the text that has it."""

_MOST_SPANS = 40
_CPP_KEYWORDS = (
    "alignas alignof and auto bool break case catch char class const const_cast constexpr continue "
    "decltype default delete do double dynamic_cast else enum explicit extern false final float "
    "for friend goto if inline int long mutable namespace new noexcept not nullptr operator or "
    "override private protected public reinterpret_cast return short signed sizeof static "
    "static_assert static_cast struct switch template this throw true try typedef typename union "
    "unsigned using virtual void volatile while"
)
# A string or comment that is never closed ends with its line or with the text. So no pattern can
# fail far from where it began, and broken code takes no longer than any other.
_QUOTED = r""""(?:[^"\\\n]|\\.?)*"?|'(?:[^'\\\n]|\\.?)*'?"""
_TRIPLE = r'''(?s:"""(?:\\.|.)*?(?:"""|\Z)|\'\'\'(?:\\.|.)*?(?:\'\'\'|\Z))'''
_PREFIX = r"(?:\b[bBfFrRuU]{1,2})?"
_RULES: dict[Language, tuple[tuple[str, str], ...]] = {
    "python": (
        ("c", rf"#.*|^[ \t]*{_PREFIX}{_TRIPLE}"),
        ("s", rf"{_PREFIX}(?:{_TRIPLE}|{_QUOTED})"),
        ("n", r"\b\d[\w.]*"),
        ("k", rf"\b(?:{'|'.join(keyword.kwlist)})\b"),
        ("f", r"(?:(?<=\bdef )|(?<=\bclass ))\w+"),
    ),
    "cpp": (
        ("c", r"//.*|(?s:/\*.*?(?:\*/|\Z))"),
        ("s", rf'\bR"(?P<mark>\w*)\((?s:.*?)(?:\)(?P=mark)"|\Z)|{_QUOTED}|(?<=include )<.*?>'),
        ("n", r"\b\d(?:[\w.]|'\d)*"),
        ("k", rf"#[ \t]*\w+|\b(?:{_CPP_KEYWORDS.replace(' ', '|')})\b"),
        ("f", r"(?:(?<=\bclass )|(?<=\bstruct ))\w+|\b\w+(?=\([^()\n]*\)(?: const)?\s{0,9}\{)"),
    ),
}


def highlight(lines: Sequence[str], language: Language) -> list[list[Span]]:
    """The spans of each of these consecutive lines."""
    text, end = "\n".join(lines), 0
    runs: list[Span] = []
    for match in _pattern(language).finditer(text):
        runs += ("", text[end : match.start()]), (match.lastgroup or "", match[0])
        end = match.end()
    spans: list[list[Span]] = [[]]
    for name, run in (*runs, ("", text[end:])):
        for index, piece in enumerate(run.split("\n")):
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
def _pattern(language: Language) -> re.Pattern[str]:
    rules = "|".join(f"(?P<{name}>{rule})" for name, rule in _RULES[language])
    # Most places can start nothing, and saying so first spares trying each rule there.
    return re.compile(rf"""(?:^|\b(?=\w)|(?=[#/<"']))(?:{rules})""", re.MULTILINE)
