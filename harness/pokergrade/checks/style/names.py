"""The rules on names: they say what they stand for, and are spelled alike."""

import re
from collections.abc import Iterator, Sequence

from pokergrade.checks.style.facts import Name
from pokergrade.checks.style.marking import RuleFindings, blocked_by_syntax, counted, mark, quoted
from pokergrade.checks.style.options import NameOptions
from pokergrade.checks.style.own_files import OwnFile
from pokergrade.intake.matching import is_test
from pokergrade.result import Finding, Sentence, Verdict

# Counters, and the usual letters for a suit or a court card.
_CUSTOMARY = frozenset("_ijknNCDHSTJQKA")
_MEANINGLESS = re.compile(
    r"(?:foo|baz|foobar|qux|asdf\w*|qwerty?|blah|lol|idk|whatever|(?:do_?|my_?)?(?:stuff|thingy?)"
    r"|(?:my_?)?(?:var|variable|func|function)(?=_?\d)|([b-ilmnopr-z])\1\1+)_?\d*",
    re.I,
)
_ARBITRARY = re.compile(
    r"(?:qwer?t?|asd|sdf|dfg|zxcv?|h?jkl|abcd?e?|xyz|[qwxz]{2,}|([a-z])\1\1+"
    r"|do_?(?:it|this|that|something|things?|work)|something|(?:other|some|the|a)_?(?:stuff|thing)"
    r"|things|my_?(?:var|variable|func|function|method)|var|variable|(?:helper|method|fn)(?=_?\d)"
    r"|bla|meh|lmao|yolo|bruh|wtf|oof|(?:ha){2,}|derp|dunno|crap|poop"
    r"|bananas?|apples?|potato|tomato|pickles?|pizza|taco|cheese|waffles?|monkey|chicken|dog"
    r")_?\d*",
    re.I,
)
# Not `ii`, a counter, `ss`, a string stream, or `AA`, a pair of aces.
_DOUBLED = re.compile(r"([a-hl-rt-z])\1_?\d*")
_NUMBERED_LETTER = re.compile(r"[A-Za-z]_?\d+")
# A numbered letter is left out if it may be an initial, as in `c1`, `r1` and `s1`.
_ALGEBRAIC = re.compile(r"[a-hlmo-z]|[abxyz]\d+")
_HABIT = 7
"""So many unclear names, if they are over half of all, make a habit of single letters.

Six are no habit, as three cards and their three ranks may be `x`, `y`, `z`, `p`, `q` and `r`.
"""

_CASES = {
    "snake_case": re.compile(r"[a-z]{2,}\d*(?:_[a-z][a-z\d]*)+"),
    "camelCase": re.compile(r"[a-z]{2,}\d*(?:[A-Z][a-z\d]*)+"),
}
_DICTATED = ("getrank", "getsuit", "tostring", "setup", "teardown", "setupclass", "teardownclass")
_STRAYS = 2
"""So many names in the other case, or a fifth of all, are not yet a mixture."""


def check_names(files: Sequence[OwnFile], options: NameOptions) -> Verdict:
    """Each name is counted once in a file, however often it is declared."""
    if not any(file.facts.names for file in files) and (
        verdict := blocked_by_syntax(files, "names")
    ):
        return verdict
    unclear: list[Finding] = []
    mixed: list[Finding] = []
    tried = 0
    terse = options.informative and _is_terse(files, options)
    for file in files:
        names = _chosen(file, options)
        tried += len({name.text for name in names})
        findings: dict[str, Finding] = {}
        for name in names:
            if advice := _advice(name, file, options, terse):
                findings.setdefault(name.text, file.finding(name.line, advice))
        unclear += findings.values()
        if options.consistent_case:
            mixed += _mixed(file, [name for name in names if name.kind == "function"], "function")
            mixed += _mixed(file, [name for name in names if name.kind == "variable"], "variable")
    return mark(counted(tried, "name"), RuleFindings(unclear, tried), RuleFindings(mixed, tried))


def _chosen(file: OwnFile, options: NameOptions) -> list[Name]:
    """Those that were up to the student. The interface may be spelled in either case."""
    dictated = {*_DICTATED, *map(_letters, file.starter.names)}
    return sorted(
        (
            name
            for name in file.facts.names
            if name.text not in (*options.allowed, "self") and _letters(name.text) not in dictated
        ),
        key=lambda name: (name.line, name.text),
    )


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _is_terse(files: Sequence[OwnFile], options: NameOptions) -> bool:
    """Whether most names, outside loops and tests, are letters or mean nothing."""
    unclear = {
        name.text: _is_letter(name, file) or _means_nothing(name, file, options)
        for file in files
        for name in _chosen(file, options)
        if name.kind != "counter" and not file.is_test
    }
    return sum(unclear.values()) >= max(_HABIT, len(unclear) // 2 + 1)


def _is_letter(name: Name, file: OwnFile) -> bool:
    return bool(_ALGEBRAIC.fullmatch(name.text)) and name.kind != "counter" and not file.is_test


def _means_nothing(name: Name, file: OwnFile, options: NameOptions) -> bool:
    if options.meaningless and _MEANINGLESS.fullmatch(name.text):
        return True
    if not options.informative or name.kind == "counter" or file.is_test:
        return False
    numbered = name.kind == "function" and _NUMBERED_LETTER.fullmatch(name.text)
    return bool(numbered or _DOUBLED.fullmatch(name.text) or _ARBITRARY.fullmatch(name.text))


def _advice(name: Name, file: OwnFile, options: NameOptions, terse: bool) -> Sentence | None:
    role = {"function": "does", "class": "stands for"}.get(name.kind, "holds")
    one_letter = len(name.text) == 1 and name.text.isascii() and name.text not in _CUSTOMARY
    if _means_nothing(name, file, options):
        template = "The name {name} tells a reader nothing. Name it after what it {role}."
    elif options.capital_classes and name.kind == "class" and name.text[:1].islower():
        template = "Begin the name of the class {name} with a capital, to tell it from a variable."
    elif terse and _is_letter(name, file):
        template = (
            "Most of your names are as short as {name}, so a reader has to work out each one. "
            "Name it after what it {role}."
        )
    elif not (options.short_scope and one_letter) or file.is_test or name.kind == "counter":
        return None
    elif name.kind != "variable":
        template = "One letter is too little for {name}. Name it after what it {role}."
    elif name.reach > options.short_scope:
        template = (
            "{name} is used over {reach} lines, too far to remember what one letter means. "
            "Name it after what it holds."
        )
    else:
        return None
    return Sentence(template, name=quoted(name.text), role=role, reach=name.reach)


def _mixed(file: OwnFile, names: Sequence[Name], kind: str) -> Iterator[Finding]:
    first = {name.text: name for name in reversed(names) if not is_test(name.text)}
    spelled = {
        case: sorted((name.line, text) for text, name in first.items() if shape.fullmatch(text))
        for case, shape in _CASES.items()
    }
    rare, usual = sorted(spelled, key=lambda case: len(spelled[case]))
    if len(spelled[rare]) > max(_STRAYS, len(spelled[usual]) // 4):
        for line, text in spelled[rare]:
            message = Sentence(
                "{name} is in {rare}, but other {kind}s in this file, such as {example}, are in "
                "{usual}. Choose one way and keep to it.",
                name=quoted(text),
                rare=rare,
                kind=kind,
                example=quoted(spelled[usual][0][1]),
                usual=usual,
            )
            yield file.finding(line, message)
