"""Reads the facts of style from a Python file, carrying on past syntax errors."""

import ast
import re
import tokenize
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile
from keyword import iskeyword
from sys import maxsize
from tokenize import TokenInfo
from typing import NamedTuple

from pokergrade.checks.style.facts import (
    ASSIGNMENTS,
    COMPARISONS,
    Block,
    CommentIndex,
    CommentLine,
    Declaration,
    FileFacts,
    Function,
    Indented,
    Name,
    NameKind,
    Operator,
    TokenKind,
    comment_lines,
    indent_of,
    statement,
)
from pokergrade.runner.python.outline import parse

_CREDITS = ("__author__", "__authors__", "AUTHOR", "author")

_FORMATTED = re.compile(r"r?f", re.I)
_MOST_RESTARTS = 20
_NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# These cannot be inside brackets, so they end a statement whose bracket was never closed.
_NEVER_NESTED = frozenset({"def", "class", "return", "while", "elif", "import"})

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_INTRODUCED: dict[str, NameKind] = {"def": "function", "class": "class", "for": "counter"}


class _Token(NamedTuple):
    """A word, string or mark."""

    kind: int
    text: str
    line: int
    depth: int
    """How many brackets are open around it."""
    spaced: tuple[bool, bool]
    """Whether white space comes before it, and after it."""


_LogicalLine = Sequence[_Token]


def read(text: str) -> FileFacts:
    """A file with a syntax error is read as far as its tokens allow."""
    lines, tree = text.split("\n"), parse(text)
    comment_tokens, logical = _split(text)
    code = [line for line in logical if not _is_text(line)]
    statements = {token.line: 0 for line in code for token in line}
    for token in (token for line in code for token in line):
        statements[token.line] += token.text == ";"
    for line in code:
        statements[line[-1].line] += line[-1].text != ";"
    written = [
        comment for each in comment_tokens for comment in comment_lines(each.text, each.line)
    ]
    quoted = [comment for line in logical if _is_text(line) for comment in _quoted(line)]
    comments = sorted([*written, *quoted], key=lambda comment: comment.line)
    begins = next((line[0].line for line in code if not _is_preamble(line)), len(lines) + 1)
    opening = [comment for comment in comments if comment.line < begins]
    opening += [
        CommentLine(line[0].line, "Author: " + " ".join(comment.text for comment in _quoted(line)))
        for line in code
        if line[0].text in _CREDITS
    ]
    outline = list(_outline(logical, lines, CommentIndex(written, statements)))
    return FileFacts(
        parses=tree is not None,
        opening=tuple(opening),
        comments=tuple(comments),
        functions=tuple(each for each in outline if isinstance(each, Function)),
        declarations=tuple(each for each in outline if isinstance(each, Declaration)),
        names=tuple(_names_in_tree(tree) if tree else _names_in_tokens(code)),
        blocks=_blocks(logical, lines),
        operators=tuple(
            Operator(token.line, token.text, *token.spaced)
            for line in code
            for token in line
            if token.text in COMPARISONS or (token.text in ASSIGNMENTS and not token.depth)
        ),
        statements=statements,
        code=tuple(
            each for line in code for each in statement(line[0].line, list(map(_classed, line)))
        ),
    )


def _classed(token: _Token) -> tuple[str, TokenKind]:
    if token.kind == tokenize.NAME and not iskeyword(token.text):
        return token.text, "name"
    # From Python 3.12 only the closing quote of an f-string is kept, so none has a text.
    if token.text[-1] in "\"'":
        plain = token.kind == tokenize.STRING and not _FORMATTED.match(token.text)
        return token.text if plain else "", "text"
    return token.text, "other"


def _is_text(line: _LogicalLine) -> bool:
    return all(token.kind == tokenize.STRING for token in line)


def _is_preamble(line: _LogicalLine) -> bool:
    return line[0].text in ("import", "from", *_CREDITS) or line[0].text.startswith("__")


def _quoted(line: _LogicalLine) -> Iterator[CommentLine]:
    for token in line:
        if token.kind == tokenize.STRING:
            yield from comment_lines(token.text.lstrip("rRuUbBfF").strip("\"'"), token.line)


def _outline(
    logical: Sequence[_LogicalLine], lines: Sequence[str], by_line: CommentIndex
) -> Iterator[Function | Declaration]:
    """Classes and functions, but for those inside a function, which are a part of it."""
    classes: list[tuple[int, str]] = []
    past = 0
    for index, line in enumerate(logical):
        if index < past:
            continue
        indent = _width(line, lines)
        classes = [each for each in classes if each[0] < indent]
        words = [token.text for token in line[:3] if token.text != "async"]
        if len(words) < 2 or words[0] not in ("def", "class"):
            continue
        past = index + 1
        while words[0] == "def" and past < len(logical) and _width(logical[past], lines) > indent:
            past += 1
        top = index
        while top and logical[top - 1][0].text == "@":
            top -= 1
        if any(each[-1].text in ("setter", "deleter") for each in logical[top:index]):
            continue
        comments = by_line.above(logical[top][0].line) + _string_above(logical, top, lines)
        body = [each for each in logical[index + 1 : index + 2] if _width(each, lines) > indent]
        comments += by_line.between(logical[top][0].line, (body or [line[-1:]])[0][0].line)
        after = takewhile(lambda token: token.text != ":", reversed(line))
        for each in (list(after), *body):
            comments += _quoted(each) if _is_text(each) else ()
        if words[0] == "class":
            classes.append((indent, words[1]))
            yield Declaration((words[1], ""), tuple(comments))
        else:
            owner, end = classes[-1][1] if classes else "", logical[past - 1][-1].line
            yield Function(words[1], line[0].line, tuple(comments), owner, end)


def _string_above(
    logical: Sequence[_LogicalLine], index: int, lines: Sequence[str]
) -> list[CommentLine]:
    """A string used as a comment, unless it is the docstring of the class or the file."""
    if index < 2 or not _is_text(text := logical[index - 1]):
        return []
    level = _width(text, lines) == _width(logical[index], lines)
    return list(_quoted(text)) if level and logical[index - 2][-1].text != ":" else []


def _width(line: _LogicalLine, lines: Sequence[str]) -> int:
    return len(indent_of(lines[line[0].line - 1]).expandtabs())


def _blocks(logical: Sequence[_LogicalLine], lines: Sequence[str]) -> tuple[Block, ...]:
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


def _split(text: str) -> tuple[list[_Token], list[list[_Token]]]:
    """The comments, and the tokens of each logical line."""
    comment_tokens: list[_Token] = []
    logical: list[list[_Token]] = [[]]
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
        token = _Token(kind, word, skipped + start[0], depth, spaced)
        if kind == tokenize.COMMENT:
            comment_tokens.append(token)
        elif word.strip():
            logical[-1].append(token)
            depth = max(0, depth + _NESTING.get(word, 0))
    return comment_tokens, [tokens for tokens in logical if tokens]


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


def _names_in_tree(tree: ast.Module) -> Iterator[Name]:
    """Each name, once for each scope that declares it."""
    scopes: list[ast.AST] = [tree]
    while scopes:
        scope = scopes.pop()
        nodes = list(_own_nodes(scope))
        scopes += [node for node in nodes if isinstance(node, _SCOPES)]
        read = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))
        uses = sorted((node.id, node.lineno) for node in read)
        loops = (node for node in nodes if isinstance(node, ast.For | ast.comprehension))
        counters = {id(each) for loop in loops for each in ast.walk(loop.target)}
        declared = sorted(each for node in nodes if (each := _declared(node, id(node) in counters)))
        # A name that is set again and again reaches only as far as each value is used.
        again: dict[str, int] = {}
        for name in reversed(declared):
            before = bisect_right(uses, (name.text, again.get(name.text, maxsize)))
            text, line = uses[before - 1] if before else (name.text, name.line)
            again[name.text] = name.line
            yield name._replace(reach=line - name.line + 1 if text == name.text else 1)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)


def _declared(node: ast.AST, counts: bool) -> Name | None:
    match node:
        case ast.ClassDef():
            return Name(node.name, node.lineno, "class")
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return Name(node.name, node.lineno, "function")
        case ast.arg():
            return Name(node.arg, node.lineno, "variable")
        case ast.Name(ctx=ast.Store()):
            return Name(node.id, node.lineno, "counter" if counts else "variable")
        case ast.Attribute(ctx=ast.Store(), value=ast.Name(id="self")):
            return Name(node.attr, node.lineno, "member")
    return None


def _names_in_tokens(logical: Sequence[Sequence[_Token]]) -> Iterator[Name]:
    """Those that can be told without a syntax tree."""
    for first, second, *_ in (tokens for tokens in logical if len(tokens) > 1):
        if first.text in _INTRODUCED and second.text.isidentifier():
            yield Name(second.text, second.line, _INTRODUCED[first.text])
        elif second.text == "=" and first.text.isidentifier() and not iskeyword(first.text):
            yield Name(first.text, first.line, "variable")
