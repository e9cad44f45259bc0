"""Reads the names of categories and cards in a student's own words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from pokergrade.poker.cards import FULL_DECK, SUIT_LETTERS, SUIT_NAMES, Card, suit_of
from pokergrade.poker.five_card import FiveCard
from pokergrade.rubric import Rubric

EITHER_WAY = ("bad_hand", "invalid_hand", "no_valid_hand")
"""Illegal input in some programs, and a hand with nothing in others."""
_SAME_AS = {"royal_flush": "royal", "royal_straight_flush": "royal", "high_card": "nothing"}

_RANK = r"(?:ace|king|queen|jack|ten|nine|eight|seven|six|five|four|three|two|deuce|\d\d?|[akqjt])"
_KIND = (
    r"(?:cards )?(?:of (?:a |the |one )?(?:same )?(?:kind|rank|value)|of the same(?! suit)"
    r"|oak|kind)"
)
_STRAIGHT = r"(?:stra?i?gh?t|strait|straigth|straght)"
_UNLIKE = r"(?:different|distinct|unique)"
_COUNTED = r"(?<!player )(?<!hand )(?<!\d )"
# At each place in a text, the first of these that fits is the one meant.
_NAMES = {
    "bad_hand": r"bad ?hand",
    "invalid_hand": r"invalid (?:poker )?hand",
    "no_valid_hand": r"(?:no|not an?|isnt an?) valid (?:poker )?hand",
    "illegal_input": r"il+egal|invalid|misdeal|error|duplicated? cards?|bad (?:input|deal|cards?)",
    "royal": rf"(?:{_STRAIGHT} )?royale?(?: ?{_STRAIGHT})?(?: ?flush)?(?: {_STRAIGHT})?",
    "straight_flush": rf"{_STRAIGHT} ?(?:and (?:a )?)?flush|flush (?:and (?:a )?)?{_STRAIGHT}"
    r"|suited straight|running flush",
    "four_of_a_kind": rf"(?:four|4) ?{_KIND}|(?:four|4)ofakind|quads?|quadruple",
    "full_house": r"full ?house|full boat",
    "three_of_a_kind": rf"(?:three|3) ?{_KIND}|(?:three|3)ofakind|trips|triplet?s?|trio|prial",
    "two_pair": rf"(?:{_COUNTED}2|(?<!player )(?<!hand )two|double) ?pairs?",
    "one_pair": rf"(?:(?:one|1) ?)?pairs?|(?:two|2) ?{_KIND}",
    "flush": r"flush",
    "straight": _STRAIGHT,
    "nothing": rf"high(?:est)? ?card|{_RANK} high(?! ?card| {_STRAIGHT}| flush)|nothing|none"
    r"|junk|bust"
    r"|(?:no|not an?y?) (?:special |winning |poker |good |ranked )*"
    r"(?:hand|match|result|combination|combo|category|win|luck)\w*",
}
# These count only in a line that names nothing more plainly: they also explain other results.
_HINTS = {
    "illegal_input": rf"duplicat\w*|dupes?|cheat\w*|impossible|must (?:all )?be {_UNLIKE}"
    r"|(?:same|identical|repeated|equal) (?:cards?|numbers?|integers?)"
    r"|cards? (?:\w+ ){0,3}(?:the same|twice|identical|equal)(?! suit| rank| value)"
    rf"|(?:not|isnt|arent) (?:a |all )?(?:valid|legal|allowed|possible|{_UNLIKE})",
    "straight": r"sequence",
}
# These count only as the whole of what a classifier returns.
_SHORT_NAMES = {
    FiveCard.FOUR_OF_A_KIND: rf"(?:four|4(?= ))(?: {_RANK}e?s)?|fours",
    FiveCard.FULL_HOUSE: rf"full|house|boat|{_RANK}e?s full(?: of {_RANK}e?s)?",
    FiveCard.THREE_OF_A_KIND: rf"(?:three|3(?= ))(?: {_RANK}e?s)?|threes|set(?: of {_RANK}e?s)?",
    FiveCard.HIGH_CARD: r"|high|false|null|nil|n a|nada|other|no ?pairs?|nohand|garbage|trash",
}
_DENIED_BEFORE = re.compile(
    r"\b(?:no|not|non|never|neither|nor|without|(?:is|are|was|do|does|did|ca)nt|almost|nearly"
    r"|close to|short of|away from)"
    r"(?: (?:an?|any|be|even|quite|have|has|get|got|contain|hold|make|find|or|nor))* $"
)
_ASKED_BEFORE = re.compile(r"\b(?:check|test|look|try)(?:ing)?(?: (?:for|if|it|is|an?))* $")
_AFTER = r"(?: (?:hand|found|check|test|input|cards?))? ?"
_NO = r"(?:no|false|nope|not found|failed)\b"
_DENIED_AFTER = re.compile(
    rf"{_AFTER}(?:[:=?]+ ?(?:\.+ ?)?(?:{_NO}|(?:0|n)(?=$|[,;]| [a-z]{{3}}))"
    rf"|(?:\.+ ?)?(?:is )?{_NO}(?! ?\w))"
)
_AFFIRMED_AFTER = re.compile(rf"{_AFTER}[:=?. ]*(?:yes|true|y|1|found)\b")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|\x1bc")
_LONGEST_LINE = 1000

_RANK_WORDS = (
    *("ace|a|1|14", "two|deuce|2", "three|3", "four|4", "five|5", "six|6", "seven|7", "eight|8"),
    *("nine|9", "ten|t|10", "jack|j|11", "queen|q|12", "king|k|13"),
)
_SYMBOLS = ("♣♧\x05", "♦♢\x04", "♥♡\x03", "♠♤\x06")
_CARD_WORD = re.compile(
    f"(?:{'|'.join(_RANK_WORDS)})(?:e?s)?|(?:{'|'.join(name[:-1] for name in SUIT_NAMES)})s?"
    r"|[akqjt]?[cdhs]|[cdhs][akqjt]|of"
)


class Mention(NamedTuple):
    """A category that a line names."""

    name: str
    claimed: bool
    """False when it is denied, or only asked about."""
    answered: bool
    """True when a yes or no goes with it, as in "Flush: yes"."""


def claim_for(category_id: str) -> str:
    """The name under which a category of either assignment is claimed."""
    return _SAME_AS.get(category_id, category_id)


CLAIMED_CATEGORY = {claim_for(category.id): category for category in FiveCard}


def without_colours(text: str) -> str:
    """The text as a terminal would show it."""
    return _ESCAPE.sub("", text)


def plain(text: str) -> str:
    """Lower-case words with single spaces, keeping the marks that end a phrase."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", without_colours(text))
    text = re.sub("['’]", "", text.lower()).replace("_", " ")
    return " ".join(re.sub(r"[^\w:=?.,;!]+", " ", text).split())


class Vocabulary:
    """The usual names of the categories, and any that a rubric adds."""

    def __init__(self, wordings: Mapping[str, Sequence[str]]) -> None:
        own = [(claim_for(name), plain(each)) for name, words in wordings.items() for each in words]
        own.sort(key=lambda pair: -len(pair[1]))
        self._own = [(name, re.escape(words)) for name, words in own if words]
        self._names = [*self._own, *_NAMES.items(), *_HINTS.items()]
        self._pattern = re.compile("|".join(rf"(?<!\w)({words})(?!\w)" for _, words in self._names))
        self.mentions = lru_cache(maxsize=4096)(self._mentions)

    def claims(self, line: str) -> tuple[str, ...]:
        """The categories that a line claims, in order. A denial claims nothing."""
        return tuple(mention.name for mention in self.mentions(line) if mention.claimed)

    def without_names(self, line: str) -> str:
        """The plain words that stand around the categories that a line names."""
        return self._pattern.sub(" ", plain(line[:_LONGEST_LINE]))

    def _mentions(self, line: str) -> tuple[Mention, ...]:
        found = list(self._scan(plain(line[:_LONGEST_LINE])))
        plainly = any(each.claimed and not hint and each.name != "nothing" for each, hint in found)
        return tuple(each for each, hint in found if not (hint and plainly))

    def _scan(self, text: str) -> Iterator[tuple[Mention, bool]]:
        end, denied = 0, False
        while match := self._pattern.search(text, end):
            between, index = text[end : match.start()], (match.lastindex or 1) - 1
            # A denial runs on through a list: "no pair, flush or straight".
            listed = denied and re.fullmatch(r",? (?:n?or )?(?:an? )?", between)
            listed = listed and re.match(r"[a-z ,]*?\bn?or\b", text[end:])
            no, yes = (
                _DENIED_AFTER.match(text, match.end()),
                _AFFIRMED_AFTER.match(text, match.end()),
            )
            denied = bool(no or listed or _DENIED_BEFORE.search(between))
            asked = not yes and bool(_ASKED_BEFORE.search(between))
            end = (no or match).end()
            mention = Mention(self._names[index][0], not (denied or asked), bool(denied or yes))
            yield mention, index >= len(self._names) - len(_HINTS)


def vocabulary(rubric: Rubric) -> Vocabulary:
    """The vocabulary of a rubric."""
    return _vocabulary(tuple(rubric.wordings.items()))


@cache
def _vocabulary(wordings: tuple[tuple[str, tuple[str, ...]], ...]) -> Vocabulary:
    return Vocabulary(dict(wordings))


def five_card_named(name: str, words: Vocabulary) -> FiveCard | None:
    """The category that a classifier means by a name, or None if it cannot be read.

    A name may go on to explain itself, as in "Full house: three kings and a pair".
    """
    text = re.sub(r"^hand (?=two|2)", "", plain(name))
    claims = ["nothing" if each in EITHER_WAY else each for each in words.claims(text)]
    if named := [CLAIMED_CATEGORY[each] for each in claims if each in CLAIMED_CATEGORY]:
        return min(named)
    if name.strip() and not re.search(r"\w", text):
        return None
    last = text.rstrip(".!").rpartition(".")[2]
    return next((each for each, short in _SHORT_NAMES.items() if re.fullmatch(short, last)), None)


@cache
def _spellings(card: Card) -> re.Pattern[str]:
    number = suit_of(card)
    rank = f"(?:{_RANK_WORDS[card % 13]})"
    suit = f"(?:{SUIT_NAMES[number][:-1]}s?|{SUIT_LETTERS[number]}|[{_SYMBOLS[number]}])"
    between = r"(?: of |[ \-_:/,]{0,2})"
    either = rf"{rank}{between}{suit}|{suit}[\-_:]?{rank}"
    return re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])", re.I)


def place_of(card: Card, text: str, own: str | None = None) -> int | None:
    """Where a card first appears, in the student's own text for it or in a usual spelling."""
    if own and own.strip() and (places := places_of(card, text, own)):
        return places[0]
    return match.start() if (match := _spellings(card).search(text)) else None


def places_of(card: Card, text: str, own: str = "") -> list[int]:
    """Everywhere that a card appears as `own`, or without that in a usual spelling."""
    pattern = _spellings(card)
    if own := own.strip():
        edges = (r"(?<!\d)" * own[0].isdigit(), r"(?!\d)" * own[-1].isdigit())
        pattern = re.compile(edges[0] + re.escape(own) + edges[1])
    return [match.start() for match in pattern.finditer(text)]


def shows(cards: Sequence[Card], text: str) -> bool:
    """Whether all these cards appear, by name or as their numbers."""
    numbers = set(re.findall(r"\d+", text))
    named = (card in FULL_DECK and place_of(card, text) is not None for card in cards)
    return all(str(card) in numbers for card in cards) or all(named)


def cards_named(text: str) -> list[Card]:
    """Each card that a text names."""
    return [card for card in FULL_DECK if place_of(card, text) is not None]


def ranks_named(text: str) -> list[int]:
    """The rank of each card that a text names."""
    return [card % 13 for card in cards_named(text)]


def other_words(text: str) -> frozenset[str]:
    """The words of a text that are no part of a card's name."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    return frozenset(word for word in words if not _CARD_WORD.fullmatch(word))
