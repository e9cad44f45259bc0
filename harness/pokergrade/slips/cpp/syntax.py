"""Guesses at C++ punctuation. A quick parser sifts the guesses, so that few need the compiler."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tree_sitter import Node

from pokergrade.runner.cpp.diagnostics import Diagnostic
from pokergrade.runner.cpp.outline import parse, text_of, walk
from pokergrade.slips.mend import Change, Files, distinct, least
from pokergrade.slips.punctuation import bracket_guesses, mark_guesses, quote_guesses, straightened
from pokergrade.slips.tokens import QUOTES, Token, tokens_of

_MOST_PARSED = 3_000_000
"""Characters, for one list of guesses."""
_MOST_TOKENS = 200
_STRING = r"""([\"']).*?(?<!\\)\1"""
_REWRITES = {
    r"(?m)^[ \t]*()(?=include *[<\"])": "#",
    r"(?m)^#include *<[\w./]+()[ \t]*$": ">",
    r"(?m)^#include *()[\w./]+>": "<",
    r"\b(?:std|[A-Z]\w*)(:|;;|:;|;:)[A-Za-z]": "::",
}
_ELSE_TEST = re.compile(r"\belse\s*\([^;{}]*\)\Z")
"""What is missing there is `if`. A `;` would build, and make the next statement run always."""
_TRUTHS = ("==", "!=", "<", ">", "<=", ">=", "&&", "||", "and", "or")
_ACTS = ("call_expression", "assignment_expression", "update_expression", "delete_expression")


def code_tokens(text: str) -> list[Token]:
    """All but those of the preprocessor's lines."""
    tokens = tokens_of(text, "cpp")
    directives = {each.line for each in tokens if each.text == "#"}
    return [each for each in tokens if each.line not in directives]


def lexical_mends(text: str) -> list[Change]:
    """Those of curly quotes, or of a quote that is never closed."""
    lone = next((each for each in tokens_of(text, "cpp") if each.text in QUOTES), None)
    if (curled := straightened(text, "cpp")) or not lone:
        return curled
    guesses = quote_guesses(text, lone, "cpp")[:_MOST_TOKENS]
    known = {each.text for each in tokens_of(text, "cpp") if each.line != lone.line}

    def cost(guess: Change) -> tuple[int, int]:
        mended = guess.made_in(text)
        code = " ".join(each.text for each in tokens_of(mended, "cpp") if each.line == lone.line)
        variables = re.findall(r"(?<![.:] )\b[a-zA-Z_]\w*\b(?! \()", re.sub(_STRING, "", code))
        strange = sum(each not in {*known, "endl", "true", "false"} for each in variables)
        return _damage(parse(mended)), strange

    return least(guesses, cost)[:1]


def punctuation_guesses(
    error: Diagnostic, files: Files, reach: Files
) -> Iterator[tuple[str, list[Change]]]:
    """Each list of equally likely guesses, with the file that it is for."""
    path, text = error.file, files[error.file]
    for pattern, new in _REWRITES.items():
        found = (m for m in re.finditer(pattern, text) if text.count("\n", 0, m.end()) < error.line)
        yield path, [Change(*each.span(1), new) for each in list(found)[-1:]]
    tokens = _statement_at(code_tokens(text), error.line)
    if fix_it := re.search(r"(?:meant|mean) to use '(->|\.)'", error.text):
        other = "." if fix_it[1] == "->" else "->"
        wrong = (e for e in tokens if e.line == error.line and e.text == other)
        yield path, [Change(each.start, each.end, fix_it[1]) for each in wrong]
    known = {each.text for code in reach.values() for each in tokens_of(code, "cpp")}
    damage, plain = _damage(parse(text)), [e for e in tokens if e.text not in ("{", "}")]
    # With a bracket open, a `;` would pass for part of an `if (init; test)`.
    is_open = sum(each.depth for each in code_tokens(text) if each.text not in ("{", "}"))
    if is_open and (guesses := list(bracket_guesses(plain, known))):
        yield path, best_parsed(text, guesses, damage)
        return
    # The commonest slip by far is tried by itself.
    ends = [a for a, b in pairwise([*tokens, None]) if a and not (b and b.line == a.line)]
    semicolons = [Change(each.end, each.end, ";") for each in ends if each.text not in ";{"]
    for guesses in (semicolons, [*bracket_guesses(plain, known), *mark_guesses(tokens, ";,:")]):
        yield path, best_parsed(text, guesses, damage)
    # The parser lets some slips pass, such as a `;` before a function's body.
    for each, following in pairwise(tokens):
        if each.text == ";" and following.text == "{":
            yield path, [Change(each.start, each.end, "")]
    for guess in reversed(semicolons):
        yield path, best_parsed(text, [guess])


def _statement_at(tokens: list[Token], line: int) -> list[Token]:
    """With the one before, whose end is where the compiler first misses something."""
    ends = [
        n for n, (a, b) in enumerate(pairwise(tokens), 1) if a.text in ";{}" and a.line < b.line
    ]
    first = max((n for n in ends if tokens[n].line < line), default=0)
    last = min((n for n in ends if tokens[n].line > line), default=len(tokens))
    return tokens[first:last][-_MOST_TOKENS:]


def best_parsed(text: str, guesses: Iterable[Change], worst: float = 1e9) -> list[Change]:
    """Those that leave the least damage, if that is less than `worst`, and one of each meaning."""
    tried = [it for it in guesses if not (it.new == ";" and _ELSE_TEST.search(text, 0, it.start))]
    if len(tried) * len(text) > _MOST_PARSED:
        return []
    trees = {guess: parse(guess.made_in(text)) for guess in tried}
    best = least(trees, lambda e: damage if (damage := _damage(trees[e])) < worst else None)
    sensible = least(best, lambda each: sum(map(_is_nonsense, walk(trees[each]))))
    if sensible and _nonsense(trees[sensible[0]]) > _nonsense(parse(text)):
        return []
    return distinct(sensible, lambda each: _meaning(trees[each]))


def _damage(node: Node) -> int:
    """How much of the code the parser had to pass over or make up."""
    if node.is_missing or node.is_error:
        return 10 + len(node.children)
    return sum(_damage(each) for each in node.children if each.has_error or each.is_missing)


def _nonsense(root: Node) -> int:
    return sum(map(_is_nonsense, walk(root)))


def _is_nonsense(node: Node) -> bool:
    """What builds, and yet nobody writes: a statement that does nothing, or `(a && b) == c`."""
    parent = node.parent
    if node.type == "expression_statement" and node.named_child_count:
        inner = node.named_children[0]
        return inner.type not in _ACTS and _operator(inner) not in ("<<", ">>", "?")
    if node.type == "parenthesized_expression" and parent and node.named_child_count:
        is_truth = _operator(node.named_children[0]) in _TRUTHS
        return is_truth and _operator(parent) not in ("", "&&", "||", "and", "or", "<<", "?")
    if node.type in ("argument_list", "subscript_argument_list") and node.named_child_count == 1:
        return node.type != "argument_list" and _operator(node.named_children[0]) in _TRUTHS
    return node.type == "comma_expression" and bool(parent and parent.type != "for_statement")


def _operator(node: Node) -> str:
    is_binary = node.type in ("binary_expression", "conditional_expression")
    return text_of(node.children[1]) if is_binary else ""


def _meaning(root: Node) -> tuple[str, ...]:
    """The same for trees that differ only in brackets, braces or `;` that change nothing."""
    found, waiting = [], [(root, "")]
    while waiting:
        node, within = waiting.pop()
        inner = [e for e in node.children if e.type != "comment" and text_of(e) not in "(){};"]
        wraps = node.type in ("parenthesized_expression", "compound_statement") and len(inner) == 1
        if wraps or (within in ("&&", "||") and _operator(node) == within):
            waiting += ((each, within) for each in inner if text_of(each) != within)
        else:
            operator = _operator(node)
            count = 0 if operator else len(inner)
            found.append(f"{node.type} {operator} {count}" if inner else text_of(node))
            waiting += ((each, operator) for each in inner if text_of(each) != operator)
    return tuple(found)
