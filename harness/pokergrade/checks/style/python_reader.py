"""Reads the style of a Python file."""

import tokenize
from collections.abc import Iterator, Sequence
from itertools import takewhile

from pokergrade.checks.style.python_names import names_in_tokens, names_in_tree
from pokergrade.checks.style.python_tokens import Token, split
from pokergrade.checks.style.reading import (
    ASSIGNMENTS,
    COMPARISONS,
    Block,
    Function,
    Indented,
    Operator,
    Reading,
    Remark,
    indent_of,
)
from pokergrade.checks.style.remarks import Margin, remarks_in
from pokergrade.runner.python.outline import parse

Line = Sequence[Token]
_CREDITS = ("__author__", "__authors__", "AUTHOR", "author")


def read(text: str) -> Reading:
    """A file with a syntax error is read as far as its tokens allow."""
    lines, tree = text.split("\n"), parse(text)
    comments, logical = split(text)
    code = [line for line in logical if not _is_text(line)]
    statements = {token.line: 0 for line in code for token in line}
    for token in (token for line in code for token in line):
        statements[token.line] += token.text == ";"
    for line in code:
        statements[line[-1].line] += line[-1].text != ";"
    written = [remark for each in comments for remark in remarks_in(each.text, each.line)]
    quoted = [remark for line in logical if _is_text(line) for remark in _quoted(line)]
    remarks = sorted([*written, *quoted], key=lambda remark: remark.line)
    begins = next((line[0].line for line in code if not _is_preamble(line)), len(lines) + 1)
    opening = [remark for remark in remarks if remark.line < begins]
    opening += [
        Remark(line[0].line, "Author: " + " ".join(remark.text for remark in _quoted(line)))
        for line in code
        if line[0].text in _CREDITS
    ]
    return Reading(
        intact=tree is not None,
        opening=tuple(opening),
        remarks=tuple(remarks),
        functions=tuple(_functions(logical, lines, Margin(written, statements))),
        names=tuple(names_in_tree(tree) if tree else names_in_tokens(code)),
        blocks=_blocks(logical, lines),
        operators=tuple(
            Operator(token.line, token.text, *token.spaced)
            for line in code
            for token in line
            if token.text in COMPARISONS or (token.text in ASSIGNMENTS and not token.depth)
        ),
        statements=statements,
    )


def _is_text(line: Line) -> bool:
    return all(token.kind == tokenize.STRING for token in line)


def _is_preamble(line: Line) -> bool:
    return line[0].text in ("import", "from", *_CREDITS) or line[0].text.startswith("__")


def _quoted(line: Line) -> Iterator[Remark]:
    for token in line:
        if token.kind == tokenize.STRING:
            yield from remarks_in(token.text.lstrip("rRuUbBfF").strip("\"'"), token.line)


def _functions(logical: Sequence[Line], lines: Sequence[str], margin: Margin) -> Iterator[Function]:
    """All but those inside another function, which are a part of it."""
    inside: int | None = None
    for index, line in enumerate(logical):
        indent = _width(line, lines)
        if inside is not None and indent > inside:
            continue
        words = [token.text for token in line[:3] if token.text != "async"]
        inside = indent if len(words) > 1 and words[0] == "def" else None
        if inside is None:
            continue
        top = index
        while top and logical[top - 1][0].text == "@":
            top -= 1
        if any(each[-1].text in ("setter", "deleter") for each in logical[top:index]):
            continue
        remarks = margin.above(logical[top][0].line) + _string_above(logical, top, lines)
        body = [each for each in logical[index + 1 : index + 2] if _width(each, lines) > indent]
        remarks += margin.between(logical[top][0].line, (body or [line[-1:]])[0][0].line)
        after = takewhile(lambda token: token.text != ":", reversed(line))
        for each in (list(after), *body):
            remarks += _quoted(each) if _is_text(each) else ()
        yield Function(words[1], line[0].line, tuple(remarks))


def _string_above(logical: Sequence[Line], index: int, lines: Sequence[str]) -> list[Remark]:
    """A string used as a comment, unless it is the docstring of the class or the file."""
    if index < 2 or not _is_text(text := logical[index - 1]):
        return []
    level = _width(text, lines) == _width(logical[index], lines)
    return list(_quoted(text)) if level and logical[index - 2][-1].text != ":" else []


def _width(line: Line, lines: Sequence[str]) -> int:
    return len(indent_of(lines[line[0].line - 1]).expandtabs())


def _blocks(logical: Sequence[Line], lines: Sequence[str]) -> tuple[Block, ...]:
    """None at all where the indentation is itself a syntax error."""
    blocks: list[Block] = []
    levels, opener = [""], 0
    for line in logical:
        indent = indent_of(lines[line[0].line - 1])
        if bool(opener) != (indent != levels[-1] and indent.startswith(levels[-1])):
            return ()
        if opener:
            blocks.append(Block(opener, (levels[-1],), (Indented(line[0].line, indent),)))
            levels.append(indent)
        if indent not in levels:
            return ()
        del levels[levels.index(indent) + 1 :]
        opener = line[0].line if line[-1].text == ":" else 0
    return tuple(blocks)
