"""Cuts from a binding the functions that only hidden tests call."""

import ast
import re
from collections.abc import Collection, Iterator

from pokergrade.intake import Language, Source
from pokergrade.intake.matching import uncommented

Span = tuple[str, int, int]
"""A function's name, and where it begins and ends in the file's bytes."""


def without_extras(text: str, language: Language, kept: Collection[str]) -> str:
    """Only the functions in `kept` remain, and those that the rest uses. No line changes number."""
    code = text.encode()
    spans = list(_python_spans(text) if language == "python" else _cpp_spans(text))
    for name in dict.fromkeys(name for name, _, _ in spans if name not in kept):
        rest = code
        for _, start, end in reversed([each for each in spans if each[0] == name]):
            rest = rest[:start] + b"\n" * rest.count(b"\n", start, end) + rest[end:]
        left = uncommented(Source("", rest.decode(), language))
        if not re.search(rf"(?<![\w.])(?<!->){re.escape(name)}(?!\w)", left):
            return without_extras(rest.decode(), language, kept)
    return text


def _python_spans(text: str) -> Iterator[Span]:
    """Each function, with the comment above it."""
    lines = text.encode().split(b"\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
            while first and lines[first - 1].startswith(b"#"):
                first -= 1
            start = sum(len(line) + 1 for line in lines[:first])
            yield node.name, start, len(b"\n".join(lines[: node.end_lineno]))


def _cpp_spans(text: str) -> Iterator[Span]:
    """Each free function, with the comment above it."""
    from pokergrade.runner.cpp.outline import functions

    for each in functions(text):
        if each.owner or each.name.startswith("operator"):
            continue
        first, outer = each.node, each.node.parent
        if outer and outer.type == "template_declaration":
            first = outer
        while (above := first.prev_sibling) and above.type == "comment":
            if above.end_point[0] + 1 < first.start_point[0]:
                break
            first = above
        yield each.name, first.start_byte, each.node.end_byte
