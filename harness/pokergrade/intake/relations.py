"""How files of code stand to the assignment and to each other, as their text and names show."""

import re
from collections.abc import Iterable, Mapping
from posixpath import basename, dirname, join

from pokergrade.intake.formats import role_of, split_ending
from pokergrade.intake.matching import is_set_aside, plain_name, spellings, uncommented
from pokergrade.intake.submission import Source

_SUBJECT = re.compile(
    r"(?i:poker|straight(?!forward)|(?<![a-z])(card|deck|suit)s?(?![a-z]))|Card\b|% ?13\b"
)
_IMPORTED = re.compile(
    r"""\b(?:from|import|import_module|__import__)(?:[ \t]|\(["'])([\w., \t]+)"""
)
_QUOTED_FILE = re.compile(r"""["'<]([^"'<>\n]{1,200}\.\w{1,8})(?=["'>])""")
_CLASS = re.compile(
    r"\b(?:class|struct)\s+(\w{1,80})\s*[:({]"
    r"|\b(\w{1,80})::\w+\s*\([^;{}()]*\)[\s\w]{0,40}\{"
)
_VERSION = re.compile(
    r"(?<=.)[-_ .(]{0,3}(fix(ed)?|final|new|latest|updated?|correct(ed)?|revised|v\d+)\d{0,2}\)?\Z",
    re.IGNORECASE,
)


def is_about_cards(source: Source) -> bool:
    """Tells work on the assignment from a library, an editor's template or another exercise.

    Comments do not count, as an editor writes the project's name in them.
    """
    return bool(_SUBJECT.search(uncommented(source)))


def names_used(sources: Iterable[Source]) -> set[str]:
    """The `spelling` of each file that these import, include or open."""
    found: set[str] = set()
    for code in map(uncommented, sources):
        found.update(*(re.findall(r"\w+", line) for line in _IMPORTED.findall(code)))
        found.update(name.replace("\\", "/") for name in _QUOTED_FILE.findall(code))
    return {spelling(name[-200:]) for name in found}


def moved_into(later: Iterable[Source], earlier: Iterable[str]) -> bool:
    """Whether the class of an earlier file now stands in a later one, and must not come back."""
    moved = {name for each in later for name in classes_in(each) - {plain_name(each.path)}}
    return not moved.isdisjoint(map(plain_name, earlier))


def classes_in(source: Source) -> set[str]:
    """The plain names of the classes that it defines, or defines methods of."""
    return {plain_name(one or other) for one, other in _CLASS.findall(uncommented(source))}


def spelling(path: str) -> str:
    """The letters and digits of a file's name, less its ending if it is code."""
    return spellings(path)[0]


def replacements(later: Iterable[str], earlier: Iterable[str]) -> dict[str, str]:
    """For each earlier path, the last of the later ones that is a version of that file."""
    versions = {
        (role_of(path), name): path
        for path in later
        for name in ([spelling(path)] if is_set_aside(basename(path)) else _originals(path))
    }
    return {
        old: versions[key] for old in earlier if (key := (role_of(old), spelling(old))) in versions
    }


def _originals(path: str) -> list[str]:
    """`deck_fixed (1).py` may be a version of `deck_fixed.py` or of `deck.py`."""
    stem, ending = split_ending(basename(path))
    bare = re.sub(r" ?\(\d+\)\Z", "", stem)
    return [*spellings(path), *spellings(_VERSION.sub("", _VERSION.sub("", bare)) + ending)]


def place_of(new: str, old: str) -> str:
    """Where a file goes that replaces another. `deck (1).py` takes the name that is imported."""
    return join(dirname(old), basename(new)) if spelling(new) == spelling(old) else old


def is_correction(replaced: Mapping[str, str], count: int) -> bool:
    """Whether later files mend some of so many, and are not a whole attempt in themselves."""
    return 3 * len(replaced) <= 2 * count
