"""Cuts code into tokens, however broken it is. A quote that is never closed is a token."""

import re
from functools import lru_cache
from typing import NamedTuple

from pokergrade.intake.submission import Language

OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
QUOTES = ('"', "'")
_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_LONG = r"""\"{3}(?:\\.|[^\\])*?(?:"{3}|\Z)|'{3}(?:\\.|[^\\])*?(?:'{3}|\Z)"""
_REST = r"\d[\w.]*|\w+|[-+*/%<>=!&|^]+|::|:=|\S"
_PATTERNS = {
    "python": re.compile(rf"#[^\n]*|((?i:[rbfu]{{0,2}})(?:{_LONG}|{_QUOTED})|{_REST})", re.S),
    "cpp": re.compile(rf"//[^\n]*|/\*.*?(?:\*/|\Z)|({_QUOTED}|{_REST})", re.S),
}


class Token(NamedTuple):
    """A name, a literal, an operator or a mark."""

    text: str
    start: int
    end: int
    line: int

    @property
    def is_string(self) -> bool:
        """Whether it is quoted."""
        return len(self.text) > 1 and self.text[-1] in QUOTES

    @property
    def depth(self) -> int:
        """How many brackets it opens."""
        return (self.text in OPENERS) - (self.text in CLOSERS)


@lru_cache(maxsize=64)
def tokens_of(text: str, language: Language) -> tuple[Token, ...]:
    """Comments are left out."""
    found, line, last = [], 1, 0
    for match in _PATTERNS[language].finditer(text):
        line, last = line + text.count("\n", last, match.start()), match.start()
        if match[1]:
            found.append(Token(match[1], last, match.end(), line))
    return tuple(found)


def words_of(text: str, language: Language) -> list[Token]:
    """The names and keywords, with those in the fields of an f-string."""
    found = []
    for token in tokens_of(text, language):
        if token.text.isidentifier():
            found.append(token)
        elif re.match(r"(?i)r?fr?['\"]", token.text):
            for field in re.finditer(r"\{[^{}]*\}", token.text):
                at = token.start + field.start()
                inner = words_of(field[0], language)
                found += (Token(w.text, at + w.start, at + w.end, token.line) for w in inner)
    return found


def start_of_line(text: str, offset: int) -> int:
    """Where the line that holds this offset begins."""
    return text.rfind("\n", 0, offset) + 1


def margin_of(text: str, offset: int) -> str:
    """The indentation of the line that holds this offset."""
    line = text[start_of_line(text, offset) : offset + 1]
    return line.removesuffix(line.lstrip())
