"""Reads the names of categories in a student's own words."""

import re
from collections.abc import Iterator
from functools import lru_cache

BAD_HAND = "bad_hand"
"""Illegal input in some programs, and a hand with nothing in others."""

_RANK = r"(?:ace|king|queen|jack|ten|nine|eight|seven|six|five|four|three|two|deuce|\d\d?|[akqjt])"
_SAME = r"(?:of (?:a |the |one )?(?:same )?(?:kind|rank)|of the same|oak|kind)"
_UNLIKE = r"(?:different|distinct|unique)"
# At each place in a text, the first of these that fits is the one meant.
_NAMES = {
    "illegal_input": rf"il+egal|invalid|duplicat\w*|dupes?|misdeal|cheat\w*|impossible|error"
    rf"|(?:same|identical|repeated|equal) cards?"
    rf"|cards? (?:\w+ ){{0,3}}(?:the same|twice)(?! suit| rank)"
    rf"|bad (?:input|deal|cards?)"
    rf"|(?:not|isnt|arent) (?:a |all )?(?:valid|legal|allowed|possible|{_UNLIKE})"
    rf"|must (?:all )?be {_UNLIKE}",
    BAD_HAND: r"bad ?hand",
    "royal": r"(?:straight )?royale?(?: ?straight)?(?: ?flush)?(?: straight)?",
    "straight_flush": r"stra?i?gh?t ?(?:and (?:a )?)?flush|flush (?:and (?:a )?)?straight"
    r"|suited straight|running flush",
    "four_of_a_kind": rf"(?:four|4) ?{_SAME}|fourofakind|quads?|quadruple",
    "full_house": r"full ?house|full boat",
    "three_of_a_kind": rf"(?:three|3) ?{_SAME}|(?:three|3)ofakind|trips|triplet?s?|trio|prial",
    "two_pair": r"(?:two|2|double) ?pairs?",
    "one_pair": rf"(?:(?:one|1) ?)?pairs?|(?:two|2) ?{_SAME}",
    "flush": r"flush",
    "straight": r"straight|strai?gh?t|straigth|sequence",
    "nothing": rf"high(?:est)? ?card|{_RANK} high|nothing|none|junk|bust|nada|no luck"
    r"|(?:no|not an?y?) (?:special |winning |valid |poker |good |ranked )*"
    r"(?:hand|match|result|combination|combo|category|win)\w*",
}
_NAMED = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _NAMES.items()))
_DENIED_BEFORE = re.compile(
    r"\b(?:no|not|non|never|neither|nor|without|isnt|arent|wasnt|dont|doesnt|didnt|almost|nearly)"
    r"(?: (?:an?|any|even|quite|have|has|get|got|contain|hold|make|find|or|nor))* $"
)
_DENIED_AFTER = re.compile(
    r"(?: (?:hand|found|check|test|input|cards?))? ?(?:[:=?.]+ ?)*(?:is )?"
    r"(?:no|false|nope|n|0|not found|failed)\b(?! ?[a-z0-9])"
)
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|\x1bc")


def plain(text: str) -> str:
    """Lower-case words with single spaces, keeping the marks that end a phrase."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", _ESCAPE.sub("", text))
    return " ".join(re.sub(r"[^a-z0-9:=?.,;!]+", " ", re.sub("['’]", "", text.lower())).split())


@lru_cache(maxsize=4096)
def claims(line: str) -> tuple[str, ...]:
    """The categories that a line claims, in order. A denial claims nothing."""
    return tuple(name for name, denied in mentions(line) if not denied)


def mentions(line: str) -> Iterator[tuple[str, bool]]:
    """Each category that a line names, and whether it is denied."""
    text, end, denied = plain(line[:500]), 0, False
    for match in _NAMED.finditer(text):
        between = text[end : match.start()]
        # A denial runs on through a list: "no pair, flush or straight".
        listed = denied and bool(re.fullmatch(r",? (?:n?or )?(?:an? )?", between))
        listed = listed and bool(re.match(r"[a-z ,]*?\bn?or\b", text[end:]))
        end = match.end()
        denied = listed or bool(_DENIED_BEFORE.search(between) or _DENIED_AFTER.match(text, end))
        yield str(match.lastgroup), denied
