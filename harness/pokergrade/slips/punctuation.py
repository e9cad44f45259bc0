"""Guesses at a slip of punctuation. Each language keeps the guesses that make sense in it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from pokergrade.intake.submission import Language
from pokergrade.slips.mend import Change, together
from pokergrade.slips.tokens import CLOSERS, OPENERS, QUOTES, Token, start_of_line, tokens_of

_CURLY = str.maketrans("\u201c\u201d\u201e\u2018\u2019", '"""\'\'')
_MISTAKEN_FOR = {";": ":,", ":": ";,", ",": ";:", ".": ",;"}
_WORD = r"(?:if|else|in|for|and|or|return|case|not)"
# A string takes in every space but the one that goes with an operator.
_MAY_CLOSE = re.compile(
    rf"(?<! )(?=\[)|(?=[,)\]}}:;.]|$| [-+*%<=!?:|&]+(?: |$)| {_WORD} )"
    r"|(?<![+*%<=])(?=[+*%<=]+[\w(\"'])"
)
_MAY_OPEN = re.compile(
    rf"[(\[{{]|[,:] ?| [-+*%<=!?]+ |(?<=\S)[+<=](?![<= ])|\b{_WORD} |^\s*|\bf(?=[^\"']*\{{)"
)


def straightened(text: str, language: Language) -> list[Change]:
    """A word processor curls every quote, so all of them are one slip."""
    curled = [each for each in tokens_of(text, language) if ord(each.text[0]) in _CURLY]
    changes: list[Change] = []
    for each in curled:
        # An apostrophe between curly double quotes is part of the string.
        within = sum(c.new == '"' for c in changes if c.start >= start_of_line(text, each.start))
        if (straight := each.text.translate(_CURLY)) == '"' or within % 2 == 0:
            changes.append(Change(each.start, each.end, straight))
    return together(text, changes, "Curly quotes were changed to straight ones.")


def quote_guesses(text: str, lone: Token, language: Language) -> list[Change]:
    """Ways to pair up the quotes of a line. Those that leave the least within quotes are first."""
    start = start_of_line(text, lone.start)
    line = text[start:].partition("\n")[0].rstrip()
    places = sorted({m.end() for each in (_MAY_CLOSE, _MAY_OPEN) for m in each.finditer(line)})
    guesses = [Change(at, at, quote) for at in places for quote in QUOTES if quote in line]
    for found in re.finditer("[\"']", line):
        guesses.append(Change(*found.span(), "'" if found[0] == '"' else '"'))
    ranked = []
    for guess in guesses:
        tokens = tokens_of(guess.made_in(line), language)
        quoted = [each for each in tokens if each.is_string]
        closes = any(each.end == guess.start + 1 for each in quoted)
        opens = any(each.start + each.text.index(each.text[-1]) == guess.start for each in quoted)
        fits = _MAY_CLOSE.match(line, guess.end) if closes else opens
        if fits and not any(each.text in QUOTES for each in tokens):
            # An empty string is unlikely, and two side by side are more so.
            size = sum(len(each.text.lstrip("f")) + 3 * (len(each.text) == 2) for each in quoted)
            size += 10 * sum(a.is_string and b.is_string for a, b in pairwise(tokens))
            formats = sum(each.text[0] == "f" and "{" in each.text for each in quoted)
            placed = guess._replace(start=start + guess.start, end=start + guess.end)
            ranked.append((-formats, size, placed))
    return [guess for *_, guess in sorted(ranked)]


def bracket_guesses(tokens: Sequence[Token], known: Collection[str]) -> Iterator[Change]:
    """Ways to even out the brackets. A lost `(` may have joined two names into one."""
    brackets = [each for each in tokens if each.depth]
    for opener, closer in zip(OPENERS, CLOSERS, strict=True):
        surplus = sum(each.depth for each in brackets if each.text in (opener, closer))
        if not surplus:
            continue
        extra, kind = (opener, OPENERS) if surplus > 0 else (closer, CLOSERS)
        own = [each for each in brackets if each.text == extra]
        if surplus > 0:
            yield from (Change(each.end, each.end, closer * surplus) for each in reversed(tokens))
        yield from (Change(each.start, each.end, "") for each in reversed(own))
        yield from (Change(e.start, e.end, other) for e in own for other in kind if other != extra)
        for each, following in (
            zip(tokens, [*tokens[1:], None], strict=False) if surplus < 0 else ()
        ):
            word = each.text[:60] if each.text.isidentifier() else ""
            cuts = [n for n in range(1, len(word)) if word[:n] in known or word[n:] in known]
            ends_line = not following or following.line > each.line
            for at in (0, *cuts, *[len(each.text)] * ends_line):
                yield Change(each.start + at, each.start + at, opener)


def is_drastic(guess: Change, text: str) -> bool:
    """Whether it removes a bracket that was not typed twice, which is the less likely slip."""
    old = text[guess.start : guess.end]
    around = text[max(guess.start - 1, 0) : guess.end + 1]
    return not guess.new and old in (*OPENERS, *CLOSERS) and old * 2 not in around


def mark_guesses(tokens: Sequence[Token], marks: str) -> Iterator[Change]:
    """Each of these marks added after each token, and each that is there changed or removed."""
    for each, following in zip(tokens, [*tokens[1:], None], strict=False):
        # A `:` before `=` would make another operator.
        if not (following and following.text.startswith("=")):
            yield from (Change(each.end, each.end, mark) for mark in marks)
            yield from (Change(each.start, each.end, m) for m in _MISTAKEN_FOR.get(each.text, ""))
        if each.text in (",", ":", ";"):
            yield Change(each.start, each.end, "")
