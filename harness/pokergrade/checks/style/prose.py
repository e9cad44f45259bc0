"""Counts the words of a comment that explain something."""

import re
from collections.abc import Iterable

from pokergrade.checks.style.credits import credits_someone, phrases
from pokergrade.checks.style.reading import Remark
from pokergrade.checks.style.vocabulary import COURSE

_CODE = re.compile(
    r"#?include\s*[<\"]|using namespace \w+;|import [\w.]+$|from [\w.]+ import "
    r"|(?:def|class) \w+[(:].*:$|(?:if|elif|while|for)\b.*(?:[=<>(\[.]| in ).*:$"
    r"|(?:else|try|except\b.*):$|pass$|raise [A-Z]\w+|return (?:True|False|None|-?\d+)$"
    r"|return .*(?:[=<>\[]|\w\()|return \w+\.\w|(?:if|for|while|switch)\s*\("
    r"|[A-Za-z_][\w.\[\]]*\s*[-+*/%]?=[^=]|[\w.:]+\(.*\)$"
    r"|(?:std::)?(?:cout|cin)\s*[<>]|.*[{};]$"
)
_STRING = re.compile(r"\"[^\"]*\"|(?<!\w)'[^']*'")
_KEYWORD = re.compile(
    r"\b(?:if|else|elif|for|in|not|and|or|is|return|const|int|bool|void|static|unsigned|using"
    r"|import|from|as|while|new|def|class|raise|except|namespace|lambda)\b"
)
_SENTENCE = re.compile(r"(?<![\w.])[^\W\d_]+,? [^\W\d_]+,? [^\W\d_]+(?![\w(\[])")
_PHRASE = re.compile(r"[^\W\d_] [^\W\d_]")
_ARTICLE = re.compile(r"\b(?:an?|the|of) [a-z]{2}")
_REMINDER = re.compile(
    r"(?:todo|to do(?=:)|fixme|xxx|tbd)\b\W*(?:(?:\S+\s*){0,1}$|(?:\S+\s+){1,2}\S+$"
    r"|(?:describe|write|add|implement|fix|finish|explain|put|fill|remove|comment|document)\b)"
    r"|\W*(?:(?:put|add|insert|write) )?(?:(?:your|a|the) )?(?:description|comment|code|name)s?"
    r"(?: goes)? here\W*$|\W*(?:description|purpose|summary)\W*$",
    re.I,
)
_FOR_TOOLS = re.compile(
    r"usr/bin|bin/|(?:en)?coding[:=]|vim?:|noqa|type: ?ignore|pylint:|pragma\b|fmt:|NOLINT|%%"
    r"|In ?\[|end(?: of)? \w+$|namespace$"
)
_DETAIL = re.compile(
    r"@?(?:author|name|student(?: \w+)?|(?:due )?date|due|course|section|instructor|professor"
    r"|teacher|e-?mail|id|version|created(?: on)?|(?:last )?(?:modified|updated))\s*:",
    re.I,
)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|[^\W\d_][^\s\d/-]*")
_LONGEST = 300


def words_in(remarks: Iterable[Remark]) -> int:
    """Code, reminders, signatures and directions to tools have none."""
    return sum(len(_WORD.findall(text)) for text in _explanations(remarks))


def describing_words(remarks: Iterable[Remark]) -> int:
    """The same for an opening comment, where the name, course and date have none either."""
    parts = (part for text in _explanations(remarks, signed=True) for part in phrases(text))
    said = (part for part in parts if not (_DETAIL.match(part) or _is_signature(part)))
    return sum(word.lower().strip(":.") not in COURSE for w in said for word in _WORD.findall(w))


def _is_signature(phrase: str) -> bool:
    return len(phrase.split()) <= 6 and credits_someone(phrase)


def _explanations(remarks: Iterable[Remark], *, signed: bool = False) -> Iterable[str]:
    for text in (remark.text[:_LONGEST] for remark in remarks):
        empty = _REMINDER.match(text) or _FOR_TOOLS.match(text) or _is_code(text)
        if not empty and (signed or not _DETAIL.match(text)):
            yield text


def _is_code(text: str) -> bool:
    """Shaped like a statement, and without a run of plain words."""
    if not _CODE.match(text):
        return False
    plain = _KEYWORD.sub("?", _STRING.sub("?", text))
    # A C++ declaration puts two words side by side, which no other code does.
    run = _SENTENCE if text[-1] in ";{}" else _PHRASE
    return not (run.search(plain) or _ARTICLE.search(plain))
