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
    for file in files:
        names = _chosen(file, options)
        tried += len({name.text for name in names})
        findings: dict[str, Finding] = {}
        for name in names:
            if advice := _advice(name, file, options):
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


def _advice(name: Name, file: OwnFile, options: NameOptions) -> Sentence | None:
    role = {"function": "does", "class": "stands for"}.get(name.kind, "holds")
    one_letter = len(name.text) == 1 and name.text.isascii() and name.text not in _CUSTOMARY
    if options.meaningless and _MEANINGLESS.fullmatch(name.text):
        template = "The name {name} tells a reader nothing. Name it after what it {role}."
    elif options.capital_classes and name.kind == "class" and name.text[:1].islower():
        template = "Begin the name of the class {name} with a capital, to tell it from a variable."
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
