"""Tells a misspelling from another name."""

import re
from collections.abc import Collection, Iterable

from pokergrade.intake.submission import Language
from pokergrade.slips.mend import Change, Files, together
from pokergrade.slips.tokens import Token, words_of

# What tells like things apart: the 1 of `card1`, or the A of `suitA` and `suit_a`.
_LABEL = re.compile(r"\d+|(?<=[a-z])[A-Z]$|(?<=[a-zA-Z]_)[a-zA-Z]$")


def near(word: str, known: Iterable[str], *, shortest: int = 4) -> list[str]:
    """Those that differ in case or underscores alone, or else by one key that was mistyped.

    The longer of the two must have `shortest` letters, unless two were only swapped.
    """
    plain, others = _plain(word), sorted({each for each in known if each != word})
    alike = [each for each in others if _LABEL.findall(each) == _LABEL.findall(word)]
    return (
        [each for each in others if _plain(each) == plain and len(plain) > 1]
        or [each for each in alike if _one_key_apart(word, each, shortest)]
        or [each for each in alike if _one_key_apart(plain, _plain(each), shortest + 2)]
    )


def _plain(word: str) -> str:
    return word.lower().replace("_", "")


def _one_key_apart(one: str, other: str, shortest: int) -> bool:
    length = max(len(one), len(other))
    same = next((n for n in range(length) if one[n : n + 1] != other[n : n + 1]), length)
    a, b = one[same:], other[same:]
    swapped = a[:2] == b[1::-1] and a[2:] == b[2:] and length >= shortest - 1
    return swapped or (length >= shortest and (a[1:] in (b, b[1:]) or a == b[1:]))


def respelt(text: str, words: Iterable[Token], old: str, new: str) -> list[Change]:
    """One slip, however many of these words it shows in."""
    return together(text, [Change(w.start, w.end, new) for w in words if w.text == old])


def at_definition(
    defined: str, used: str, files: Files, given: Collection[str], language: Language
) -> list[Change]:
    """The slip is in the definition if nothing uses that, and its spelling is the rarer.

    Comments count, and a name that is `given` by the starter or the language is spelt rightly.
    """
    places = [(p, w) for p in files for w in words_of(files[p], language) if w.text == defined]
    whole = "\n".join(files.values())
    one, other = (len(re.findall(rf"\b{each}\b", whole)) for each in (defined, used))
    if len(places) > 1 or defined in given or not (used in given or one < other):
        return []
    return [Change(word.start, word.end, used, path=path) for path, word in places]
