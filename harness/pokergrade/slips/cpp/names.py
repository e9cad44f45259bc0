"""Guesses at a C++ name that lacks its class, its `const`, its `std::` or its right spelling."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from posixpath import basename

from tree_sitter import Node

from pokergrade.intake.formats import is_header
from pokergrade.runner.cpp.diagnostics import HEADER_OF, Diagnostic
from pokergrade.runner.cpp.outline import (
    CppFunction,
    declared,
    declared_in,
    functions,
    parse,
    text_of,
    walk,
)
from pokergrade.slips.cpp.syntax import code_tokens
from pokergrade.slips.mend import Change, Files, together
from pokergrade.slips.spelling import at_definition, near, respelt
from pokergrade.slips.tokens import Token, start_of_line, words_of

_KEYWORD_LIST = (
    "auto bool break case catch char class const constexpr continue default define do double else "
    "endif enum false float for friend if ifndef include int long namespace nullptr operator "
    "private public return static static_cast std struct switch this throw true try typedef "
    "unsigned using void while"
)
_KEYWORDS = frozenset(_KEYWORD_LIST.split())
_MEMBERS = "at back begin clear empty end erase front insert length pop_back push_back size substr"
_LANGUAGE = frozenset({*_KEYWORDS, *HEADER_OF, *HEADER_OF.values(), *_MEMBERS.split()})
_MISMATCH = re.compile("no declaration matches|not match any|return type of out-of-line")
_UNKNOWN = re.compile(
    "declared|not name a|member named|not a member|unknown type|no (type|template) named|No such f"
    "|not found|no declaration matches|not match any|invalid preprocessing|namespace.name"
)


def name_guesses(
    error: Diagnostic, files: Files, reach: Files, supplied: Collection[str]
) -> Iterator[list[Change]]:
    """Lists of equally likely guesses. `reach` is the files that are compiled together."""
    path, text = error.file, files[error.file]
    words = words_of(text, "cpp")
    # A missing `;` or a misspelt keyword may be noticed only on the next line.
    above = max((each.line for each in words if each.line < error.line), default=0)
    nearby = [each for each in words if each.line in (above, error.line)]
    named = set(re.findall(r"\w+", re.split("; did you mean", error.text)[0]))
    unknown = [each for each in nearby if each.text in named and _UNKNOWN.search(error.text)]
    unknown = [e for e in unknown if e.line == error.line and e.text not in _KEYWORDS]
    yield scope_guesses(path, error.line, files, reach)
    yield from _with_const(error, files, reach)
    for guesses in _qualified(unknown, path, files, reach):
        yield [each._replace(path=path) for each in guesses]
    counts = Counter(word.text for code in reach.values() for word in words_of(code, "cpp"))
    given = {*supplied, *_LANGUAGE}
    own = {each: code for each, code in reach.items() if each in files}
    for name in dict.fromkeys(each.text for each in (*unknown, *nearby)):
        meant = near(name, {*counts, *_LANGUAGE})
        yield [c for each in meant for c in at_definition(each, name, own, given, "cpp")]
        is_unknown = any(each.text == name for each in unknown)
        if name in _LANGUAGE or _declarers(name, reach) or not (is_unknown or counts[name] == 1):
            continue
        meant += near(name, _KEYWORDS, shortest=2) + ["else if"] * (name in ("elif", "elseif"))
        # Other functions may have a variable that is rightly spelt so.
        is_own = any(name in declared_in(parse(code), inner=True) for code in reach.values())
        where = _in_function(text, words, error.line) if is_own and counts[name] > 1 else words
        found = (c for each in dict.fromkeys(meant) for c in respelt(text, where, name, each))
        yield [each._replace(path=path) for each in found]


def main_mends(files: Files) -> Iterator[Change]:
    """A program whose `main` is misspelt compiles, and fails only to link."""
    for path, text in files.items():
        names = re.findall(r"(?m)^int (\w+) ?\(", text)
        for name in near("main", names) if "main" not in names else ():
            yield from at_definition(name, "main", {path: text}, ["main"], "cpp")


def _function_at(text: str, line: int) -> CppFunction | None:
    return next((e for e in functions(text) if e.line <= line <= e.node.end_point[0] + 1), None)


def _in_function(text: str, words: list[Token], line: int) -> list[Token]:
    function = _function_at(text, line)
    first, last = (function.line, function.node.end_point[0] + 1) if function else (line, line)
    return [each for each in words if first <= each.line <= last]


def _classes(reach: Files) -> Iterator[tuple[str, Node]]:
    for text in reach.values():
        for node in walk(parse(text), into_bodies=False):
            name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
            if name and body and body.type == "field_declaration_list":
                yield text_of(name), body


def _declarers(method: str, reach: Files) -> list[str]:
    """The classes that declare a method of this name."""
    return [
        owner
        for owner, body in _classes(reach)
        if any(
            each.type == "function_declarator" and "".join(text_of(each.child(0)).split()) == method
            for each in walk(body, into_bodies=False)
        )
    ]


def scope_guesses(path: str, line: int, files: Files, reach: Files) -> list[Change]:
    """A function is a class's method if the class declares it, and it has no other body."""
    text = files[path]
    function = _function_at(text, line)
    name = function.name if function and not function.owner else ""
    written = {(e.owner, e.name) for code in files.values() for e in functions(code)}
    lines = text.split("\n")[function.line - 1 if function else 0 :]
    start = len(text) - len("\n".join(lines))
    head = re.compile(rf"(?<![\w:]){re.escape(name).replace('operator', 'operator ?')}\s*\(")
    if not (name and (found := head.search(text, start))):
        return []
    owners = [e for e in _declarers(name, reach) if (e, name) not in written or e == name]
    said = "`{name}` is a method of `{owner}`, so the missing `{owner}::` was added before it."
    at = found.start()
    return [Change(at, at, f"{e}::", said.format(name=name, owner=e), path) for e in owners]


def _with_const(error: Diagnostic, files: Files, reach: Files) -> Iterator[list[Change]]:
    """A method's two heads may differ by a `const`: at the end, on a parameter or on the result."""
    function = _function_at(text := files[error.file], error.line)
    if not (function and _MISMATCH.search(error.text) and _declarers(function.name, reach)):
        return
    start = len(text) - len(text.split("\n", function.line - 1)[-1])
    head = text[start:].partition("{")[0]
    name = re.escape(function.name).replace("operator", "operator ?")
    for path in (each for each in reach if each in files and re.search(r"\)\s*const", head)):
        for found in re.finditer(rf"(?m)^[\w:&*<> \t]+ &?{name} ?\([^()]*\)(?= *;)", files[path]):
            if is_header(path) or "return" not in found[0]:
                yield [Change(found.end(), found.end(), " const", path=path)]
    for found in reversed(list(re.finditer(r"\)(?!\s*const)|(?:[(,] *|^)(?!const| |\))", head))):
        new, at = " const" if found[0] == ")" else "const ", start + found.end()
        yield [Change(at, at, new, path=error.file)]


def _qualified(
    unknown: list[Token], path: str, files: Files, reach: Files
) -> Iterator[list[Change]]:
    """A name that is declared elsewhere: in a header, in `std` or in a class."""
    text = files[path]
    for name, start, _, _ in unknown:
        for home in (each for each in files if is_header(each) and each not in reach):
            if name in declared(files[home]):
                yield _with_line(text, f'#include "{basename(home)}"')
        pairs = pairwise(code_tokens(text))
        bare = [b for a, b in pairs if b.text == name and a.text not in ("::", ".", "->")]
        if name in HEADER_OF:
            each_use = together(text, [Change(each.start, each.start, "std::") for each in bare])
            using = _with_line(text, "using namespace std;")
            yield from (each_use, using) if "std::" in text else (using, each_use)
        for owner, body in _classes(reach):
            statics = (e for e in body.children if re.match(r"enum|static", text_of(e)))
            if any(name in declared_in(each, inner=True) for each in statics):
                yield [Change(start, start, f"{owner}::")]


def _with_line(text: str, line: str) -> list[Change]:
    """It takes a blank line or a comment's above the code, so that every line keeps its number."""
    code = (
        each for each in code_tokens(text) if each.text not in ("using", "namespace", "std", ";")
    )
    first = start_of_line(text, next((each.start for each in code), 0))
    includes = [each.end() for each in re.finditer(r"(?m)^#\s*(include|define)", text[:first])]
    lead = re.compile(r"/\*.*?\*/|^[ \t]*(?=(//)|$)", re.M | re.S).finditer(text, 0, first)
    rooms = [each for each in lead if not each[0].strip() and each.end() < first]
    rooms.sort(key=lambda each: (bool(each[1]), each.start() < max(includes, default=0)))
    at = rooms[0].start() if rooms else first
    return [Change(at, at, f"{line} " if text[at] != "\n" else line)] * bool(rooms or ";" in line)
