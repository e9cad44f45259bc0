"""Recognises a person's name in a line of a comment."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pokergrade.checks.style.vocabulary import ALSO_NAMES, COURSE, ORDINARY, PARTICLES

_LABELS = (
    r"authors?(?:\(s\))?|(?:(?:author|student|my|full|your|first|last)(?:'?s)? )?names?(?:\(s\))?"
    r"|students?|programmers?|developers?|coder|creator|owner|auteur|autora?|nombre|nome?"
    r"|автор|имя|作者|姓名|名前|이름|작성자"
)
_SIGNED = (
    r"(?:(?:written|created|made|coded|programmed|submitted|completed|developed|authored) )?by"
    r"|my name is|copyright|©"
)
_PLACEHOLDER = re.compile(
    r"\b(?:(?:put|insert|enter|write|type|add) )?(?:your|student|my|full)[ _]?(?:full )?name"
    r"(?:[ _]goes)?(?:[ _]?here)?\b|\b(?:first ?(?:name)? last ?(?:name)?|name here|x{3,}|n/a"
    r"|fisher\W+yates(?: \w+)?|monte carlo|(?:todo|fixme)\b(?:.*name.*|\W*(?-i:[a-z]).*)?"
    r"|tbd|unknown|anonymous|none|nobody|someone|me|fill (?:this )?in)(?!\w)",
    re.I,
)
_SOMEONE_ELSE = re.compile(
    r"\W*(?:instructor|prof|professor|teacher|lecturer|dr|ta|course|class|school|title|program"
    r"|project|assignment|description|purpose)\s*[:.]|\W*prof(?:essor)?\b",
    re.I,
)
_BREAK = re.compile(r"[,;|()<>\[\]]|\s[-–—/]+\s|\s\s+|\t|(?<=\w{3})\.\s")
_FILE = re.compile(r"\b\w+\.(?:py|cpp|cc|h|hpp)\b", re.I)
_EMAIL = re.compile(r"\w@\w+\.\w")
_WORD = re.compile(r"[^\W\d_][^\s\d_,.;:()<>\[\]|/\"]*")
_LONGEST = 300


def phrases(text: str) -> list[str]:
    """The parts of a line such as `Ada Quill, CS 101 - 3 May`, without any file's name."""
    return [part.strip() for part in _BREAK.split(_FILE.sub("", text[:_LONGEST])) if part.strip()]


def credits_someone(text: str, labels: Sequence[str] = ()) -> bool:
    """Whether a line gives its author's name, with a label or without."""
    label = "|".join([_LABELS, *(re.escape(each.rstrip(": ")) for each in labels if each)])
    text = text[:_LONGEST]
    labelled = re.search(rf"(?:^|[,;|(.@\d-]\s*|\s\s)(?:{label})\s*[:：=–—-]+(.*)", text, re.I)
    labelled = labelled or re.search(r"(?:^|[@\s](?=author:))authors?\b:?(.*)", text, re.I)
    labelled = labelled or re.search(r"[@\\]authors?\b(.*)", text, re.I)
    if labelled and _could_be_a_name(labelled[1]):
        return True
    if signed := re.search(rf"(?<!\w)(?:{_SIGNED})(?!\w):?(.*)", text, re.I):
        rest = signed[1].strip()
        alone = signed[0][:2].lower() != "by" or (not signed.start() and len(rest.split()) <= 3)
        if (alone or rest[:1].isupper()) and _could_be_a_name(" ".join(rest.split()[:3])):
            return True
    parts = phrases(_PLACEHOLDER.sub("", text))
    others = [part for part in parts if _SOMEONE_ELSE.match(part)]
    own = [half for part in parts if part not in others for half in _halves(part)]
    # "Quill, Ada" is one name, though it is two phrases.
    whole = not others and len(parts) == 2 and _is_bare_name(" ".join(parts), False)
    return whole or any(_is_bare_name(part, len(parts) == 1 or part == parts[0]) for part in own)


def _halves(phrase: str) -> tuple[str, str]:
    return phrase, phrase.partition(": ")[0]


def _could_be_a_name(text: str) -> bool:
    first = next(iter(phrases(_PLACEHOLDER.sub("?", text))), "")
    first = re.sub(r"\w+:.*", "", first)
    return any(word in ALSO_NAMES or word.lower() not in ORDINARY for word in _WORD.findall(first))


def _is_bare_name(phrase: str, leads: bool) -> bool:
    if _EMAIL.search(phrase):
        return True
    words = [word for word in _WORD.findall(phrase) if word not in PARTICLES | COURSE]
    unusual = [not ORDINARY.intersection(word.lower().split("-")) for word in words]
    if not 0 < len(words) <= 8:
        return False
    if all(word.lower() == word.upper() for word in words):  # A script without capitals.
        return len(words[0]) in (2, 3, 4) if len(words) == 1 else len(words) <= 4
    if all(word[0].isupper() for word in words):
        doubtful = len(words) == 2 and any(unusual) and {"A", *ALSO_NAMES} & set(words)
        return bool(doubtful) or any(one and other for one, other in pairwise(unusual))
    plain = re.fullmatch(r"[^\W\d_]+(?:[ '-][^\W\d_]+)+", phrase) and phrase.islower()
    return bool(leads and plain and len(words) in (2, 3) and all(unusual))
