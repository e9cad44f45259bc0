"""Mends the first statement that Python cannot read. No guess rests on the wording of an error."""

import ast
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from pokergrade.slips.mend import Change, Files, distinct, least, together
from pokergrade.slips.punctuation import (
    bracket_guesses,
    is_drastic,
    mark_guesses,
    quote_guesses,
    straightened,
)
from pokergrade.slips.python.indentation import indentation_mends
from pokergrade.slips.python.statements import Statement, statements_of, tree_of
from pokergrade.slips.python.trees import Vocabulary, first_error, meaning, nonsense, vocabulary
from pokergrade.slips.spelling import near
from pokergrade.slips.tokens import QUOTES, Token, tokens_of

_MOST_TOKENS = 400
_MOST_LONG_QUOTES = 100
_ACTS = (ast.Call, ast.Constant)
_LISTS = re.compile(r"(case|for|from|import|return)\b")
_NEEDLESS = re.compile(r"""(?<![\w)\]])\((\w+|"[^"]*"|'[^']*')\)""")
_OLD_PRINT = re.compile(r"print(?:[ \t]+|(?=['\"]))(?![=(>])(.*[^,])", re.S)
# Where a docstring may lack some of its quotes: at a run of one or two, or at an end of its line.
_LONG_QUOTES = re.compile(
    r'(?m)^ *(?P<few>""?)(?!")|(?<!")(?P<last>""?)$|^ *""".*[^"\n](?P<end>)$|^ *(?P<start>)\w.*"""$'
)


def syntax_step(path: str, files: Files) -> list[Change] | None:
    """The equally likely mends of the first slip in a file, or None if it has no syntax error."""
    if not (line := first_error(text := files[path])):
        return None
    found = straightened(text, "python") or _long_quotes(text)
    statements = list(statements_of(text))
    broken = [each for each in statements if not tree_of(_code(text, each))]
    if broken and not found:
        found = _old_prints(text, broken) or _mends(text, broken[0], files)
    elif not found:
        found = indentation_mends(text, statements, line)
    return [each._replace(path=path) for each in found]


def _code(text: str, statement: Statement) -> str:
    return text[statement[0].start : statement[-1].end]


def _long_quotes(text: str) -> list[Change]:
    """One lost quote turns the rest of the file inside out, so only the whole file can tell."""
    if text.count('"""') % 2 == 0:
        return []
    spans = [found.span(found.lastgroup or 0) for found in _LONG_QUOTES.finditer(text)]
    guesses = [Change(*span, '"""') for span in spans[:_MOST_LONG_QUOTES]]

    def cost(guess: Change) -> tuple[int, int] | None:
        mended = guess.made_in(text)
        broken = sum(not tree_of(_code(mended, each)) for each in statements_of(mended))
        quoted = sum(len(each.text) for each in tokens_of(mended, "python") if each.is_string)
        return (broken, quoted) if broken < 3 else None

    return least(guesses, cost)


def _old_prints(text: str, broken: list[Statement]) -> list[Change]:
    """Code that was written for Python 2 has one slip, however often it prints."""
    changes = []
    for statement in broken:
        inline = (b for a, b in pairwise(statement) if (a.text, b.text) == (":", "print"))
        start, end = next(inline, statement[0]).start, statement[-1].end
        if (old := _OLD_PRINT.fullmatch(text, start, end)) and tree_of(f"({old[1]})"):
            changes.append(Change(start, end, f"print({old[1]})"))
    return together(text, changes, "Python 2's `print` was given the brackets that Python 3 needs.")


def _mends(text: str, statement: Statement, files: Files) -> list[Change]:
    if len(statement) > _MOST_TOKENS:
        return []
    start, code = statement[0].start, _code(text, statement)
    names = vocabulary(files, {each.text for each in statement})
    lone = next((each for each in statement if each.text in QUOTES), None)

    def mended(guess: Change) -> str:
        moved = guess._replace(start=guess.start - start, end=guess.end - start)
        return moved.made_in(code).strip() if 0 <= moved.start <= len(code) else ""

    def cost(guess: Change) -> tuple[int, int] | None:
        """A name that is used once may be a library's, so some nonsense is let pass."""
        tokens, last = tokens_of(mended(guess), "python"), trees[guess].body[-1:]
        idle = any(isinstance(e, ast.Expr) and not isinstance(e.value, _ACTS) for e in last)
        loose = _loose_commas(tokens)
        makes_tuple = loose and not _loose_commas(statement) and guess.new == ","
        if idle or not last or (makes_tuple and not _LISTS.match(code)):
            return None
        if lone:
            used = Counter(e.id for e in ast.walk(trees[guess]) if isinstance(e, ast.Name))
            strange = sum(used[name] == 1 and name not in names.known for name in used)
            return len(tokens) == 1, strange
        odd = nonsense(trees[guess], names) + len(_NEEDLESS.findall(mended(guess)))
        return odd + is_drastic(guess, text), loose

    guesses = quote_guesses(text, lone, "python") if lone else _guesses(statement, names)
    trees = {guess: tree for guess in guesses if (tree := tree_of(mended(guess)))}
    sound = least(trees, cost)
    meanings = [meaning(trees[each]) for each in (sound[:1] if lone else sound)]
    # Of guesses that mean the same, the one that leaves the least code is shown.
    alike = (each for each in trees if meaning(trees[each]) in meanings)
    shortest = sorted(alike, key=lambda each: each.new != "")
    return distinct(shortest, lambda guess: meaning(trees[guess]))


def _loose_commas(tokens: Sequence[Token]) -> int:
    """How many stand outside any brackets."""
    depths = accumulate(each.depth for each in tokens)
    return sum(each.text == "," and not depth for each, depth in zip(tokens, depths, strict=True))


def _guesses(statement: Statement, names: Vocabulary) -> Iterator[Change]:
    first = statement[0]
    for word in (each for each in statement if each.text.isidentifier()):
        if word is first or not keyword.iskeyword(word.text):
            meant = near(word.text, keyword.kwlist, shortest=2) + ["elif"] * (word.text == "elseif")
            yield from (Change(word.start, word.end, each) for each in meant)
    match [each.text for each in statement[:3]]:
        case ["else", "if", *_]:
            yield Change(first.start, statement[1].end, "elif")
        case ["def", _, ":"]:
            yield Change(statement[1].end, statement[1].end, "()")
    yield from bracket_guesses(statement, names.known)
    # Elsewhere, a `:` would make an annotation or a slice.
    takes_colon = keyword.iskeyword(first.text) or first.text in ("match", "case")
    takes_colon = takes_colon or any(each.text in ("{", "lambda") for each in statement)
    last_bracket = max((each.end for each in statement if each.text == ")"), default=0)
    for guess in mark_guesses(statement, ":,"):
        annotates = not takes_colon or (first.text == "def" and guess.start < last_bracket)
        if guess.new != ";" and not (guess.new == ":" and annotates):
            yield guess
