"""Names say what they stand for, and are spelled alike."""

import re
from collections.abc import Iterator, Sequence

from pokergrade.checks.style.marking import Fault, Tally, counted, mark, quoted, unreadable
from pokergrade.checks.style.own_work import OwnFile, names_a_test
from pokergrade.checks.style.reading import Name
from pokergrade.result import Verdict
from pokergrade.rubric.style_options import NameOptions

# Counters, and the usual letters for a suit or a court card.
_CUSTOMARY = frozenset("_ijknNCDHSTJQKA")
_MEANINGLESS = re.compile(
    r"(?:foo|baz|foobar|qux|asdf\w*|qwerty?|blah|lol|idk|whatever|(?:do_?|my_?)?(?:stuff|thingy?)"
    r"|(?:my_?)?(?:var|variable|func|function)(?=_?\d)|([b-ilmnopr-z])\1\1+)_?\d*",
    re.I,
)
_CASES = {
    "snake_case": re.compile(r"[a-z]{2,}\d*(?:_[a-z][a-z\d]*)+"),
    "camelCase": re.compile(r"[a-z]{2,}\d*(?:[A-Z][a-z\d]*)+"),
}
_DICTATED = ("getrank", "getsuit", "tostring", "setup", "teardown", "setupclass", "teardownclass")
_STRAYS = 2
"""So many names in the other case, or a fifth of all, are not yet a mixture."""


def check_names(files: Sequence[OwnFile], options: NameOptions) -> Verdict:
    """Each name is counted once in a file, however often it is declared."""
    if not any(file.reading.names for file in files) and (verdict := unreadable(files, "names")):
        return verdict
    unclear: list[Fault] = []
    mixed: list[Fault] = []
    tried = 0
    for file in files:
        names = _chosen(file, options)
        tried += len({name.text for name in names})
        faults: dict[str, Fault] = {}
        for name in names:
            if advice := _advice(name, file, options):
                faults.setdefault(name.text, Fault(file.path, name.line, advice))
        unclear += faults.values()
        if options.consistent_case:
            mixed += _mixed(file, [name for name in names if name.kind == "function"], "function")
            mixed += _mixed(file, [name for name in names if name.kind == "variable"], "variable")
    return mark(counted(tried, "name"), Tally(unclear, tried), Tally(mixed, tried))


def _chosen(file: OwnFile, options: NameOptions) -> list[Name]:
    """Those that were up to the student. The interface may be spelled in either case."""
    dictated = {*_DICTATED, *map(_letters, file.supplied.names)}
    return sorted(
        (
            name
            for name in file.reading.names
            if name.text not in (*options.allowed, "self") and _letters(name.text) not in dictated
        ),
        key=lambda name: (name.line, name.text),
    )


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _advice(name: Name, file: OwnFile, options: NameOptions) -> str | None:
    shown = quoted(name.text)
    role = {"function": "does", "class": "stands for"}.get(name.kind, "holds")
    if options.meaningless and _MEANINGLESS.fullmatch(name.text):
        return f"The name {shown} tells a reader nothing. Name it after what it {role}."
    if options.capital_classes and name.kind == "class" and name.text[:1].islower():
        return f"Begin the name of the class {shown} with a capital, to tell it from a variable."
    one_letter = len(name.text) == 1 and name.text.isascii() and name.text not in _CUSTOMARY
    if not (options.short_scope and one_letter) or file.is_test or name.kind == "counter":
        return None
    if name.kind != "variable":
        return f"One letter is too little for {shown}. Name it after what it {role}."
    if name.reach > options.short_scope:
        return (
            f"{shown} is used over {name.reach} lines, too far to remember what one letter means. "
            "Name it after what it holds."
        )
    return None


def _mixed(file: OwnFile, names: Sequence[Name], kind: str) -> Iterator[Fault]:
    first = {name.text: name for name in reversed(names) if not names_a_test(name.text)}
    spelled = {
        case: sorted((name.line, text) for text, name in first.items() if shape.fullmatch(text))
        for case, shape in _CASES.items()
    }
    rare, usual = sorted(spelled, key=lambda case: len(spelled[case]))
    if len(spelled[rare]) > max(_STRAYS, len(spelled[usual]) // 4):
        for line, text in spelled[rare]:
            message = (
                f"{quoted(text)} is in {rare}, but other {kind}s in this file, such as "
                f"{quoted(spelled[usual][0][1])}, are in {usual}. Choose one way and keep to it."
            )
            yield Fault(file.path, line, message)
