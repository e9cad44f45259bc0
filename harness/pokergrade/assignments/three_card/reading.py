"""Decides which three-card result each of a submission's answers means."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokergrade.checks.wording import (
    EITHER_WAY,
    Vocabulary,
    claim_for,
    other_words,
    plain,
    without_colours,
)
from pokergrade.poker.three_card import ThreeCard
from pokergrade.runner.replies import Raised

UNCLEAR, MISNAMED, SILENT = range(ThreeCard.NOTHING + 1, ThreeCard.NOTHING + 4)
"""Beside the results: an answer for a person to read, a five-card name, and no answer."""

_RESULTS = {claim_for(result.id): result for result in ThreeCard}
_HALVES: set[int] = {ThreeCard.FLUSH, ThreeCard.STRAIGHT}
_ALSO_TRUE: dict[int, set[int]] = {
    ThreeCard.ILLEGAL_INPUT: set(ThreeCard),
    ThreeCard.THREE_OF_A_KIND: {ThreeCard.ONE_PAIR},
    ThreeCard.ROYAL_STRAIGHT_FLUSH: {ThreeCard.STRAIGHT_FLUSH, *_HALVES},
    ThreeCard.STRAIGHT_FLUSH: _HALVES,
}
_MOST_LINES = 200
_MARKS = re.compile(r"[(<>%$:=]| - ")
_NO_CARD = re.compile(r"\ba (?=high card|bust)|\bof\b|['’][sdt]\b")


@dataclass(frozen=True)
class ResultLine:
    """A line that names results without denying them."""

    results: tuple[int, ...]
    words: frozenset[str]
    """Its words and telling marks, but for those of the cards."""
    frame: frozenset[str]
    """Those that stand around the names, such as "you have"."""
    detail: bool
    """True for "High card: King", which may add a fact to any result."""


@dataclass(frozen=True)
class Said:
    """What one answer holds, before it is compared with the others."""

    result: int | None = None
    """What it seems to name when it is read alone."""
    either_way: str | None = None
    """A name such as "Bad Hand", when there is no plainer one."""
    words: frozenset[str] = frozenset()
    """When it names nothing at all, its words."""
    lines: tuple[ResultLine, ...] = ()
    shows_tests: bool = False
    """True when it shows how each test came out, so that several may rightly say yes."""

    @property
    def names_something(self) -> bool:
        """Whether it holds any name that we know."""
        return self.result is not None or self.either_way is not None

    @property
    def named(self) -> set[int]:
        """Every result that it names, if only in a remark."""
        return {result for line in self.lines for result in line.results}

    def holds(self, result: int) -> bool:
        """Whether the words of a result stand in it."""
        return result in _held(self.named)


class Meaning(NamedTuple):
    """What an answer means."""

    result: int
    among_others: bool = False
    """True when it claims later results as well."""


def said_in(lines: Sequence[str], vocabulary: Vocabulary) -> Said:
    """Read one answer."""
    mentions = [each for line in lines[:_MOST_LINES] for each in vocabulary.mentions(line)]
    naming = [each for line in lines[:_MOST_LINES] if (each := _result_line(line, vocabulary))]
    if naming:
        firsts = [next(iter(_but_nothing(each.results)), None) for each in naming]
        heads = [each for each in firsts if each] or [ThreeCard.NOTHING]
        answers = {each.claimed for each in mentions if each.answered}
        return Said(
            heads[0] if len(set(heads)) == 1 else UNCLEAR,
            lines=tuple(dict.fromkeys(naming)),
            shows_tests=len(answers) == 2 or (bool(answers) and heads[-1] == min(heads)),
        )
    if either := [each.name for each in mentions if each.claimed]:
        return Said(either_way=either[0])
    if mentions:
        return Said(ThreeCard.NOTHING)  # Denials and no more: "no pair, no flush".
    return Said(words=other_words(without_colours("\n".join(lines))))


def refusal_in(raised: Raised, vocabulary: Vocabulary) -> Said | None:
    """An exception that calls the cards illegal is an answer. Its being an error is not."""
    text = raised.text.replace("invalid literal", "")
    said = said_in([f"{re.sub('Error|Exception', '', raised.kind)} {text}"], vocabulary)
    return said if said.result == ThreeCard.ILLEGAL_INPUT or said.either_way else None


def _result_line(line: str, vocabulary: Vocabulary) -> ResultLine | None:
    names = [name for name in vocabulary.claims(line) if name not in EITHER_WAY]
    if not names:
        return None
    results = tuple(dict.fromkeys(_RESULTS.get(name, MISNAMED) for name in names))
    marks = frozenset(_MARKS.findall(without_colours(line)))
    return ResultLine(
        results,
        words=other_words(plain(line)) | marks,
        frame=other_words(vocabulary.without_names(line)) | marks,
        detail=not _but_nothing(results) and _names_a_card(line),
    )


def _but_nothing(results: Collection[int]) -> list[int]:
    return [each for each in results if each != ThreeCard.NOTHING]


def _held(results: Collection[int]) -> list[int]:
    """A straight and a flush are the words of a straight flush too."""
    return [*results, *[ThreeCard.STRAIGHT_FLUSH] * (set(results) >= _HALVES)]


def _names_a_card(line: str) -> bool:
    text = _NO_CARD.sub(" ", without_colours(line).lower())
    return bool(set(re.findall(r"\d|[^\W\d_]+", text)) - other_words(text))


class WordUse:
    """How a submission uses its words, from how often each answer met each right result.

    The line with which it opens on the hands of a result announces that result. Any other mention
    is a remark.
    """

    def __init__(self, said: Sequence[Said], counts: Mapping[tuple[int, int], int]) -> None:
        self._asked: Counter[int] = Counter()
        self._either_way: Counter[tuple[str | None, int]] = Counter()
        self._rights: defaultdict[Said, set[int]] = defaultdict(set)
        self._ordinary: set[str] = set()
        self._opened: Counter[tuple[tuple[int, ...], int]] = Counter()
        self._opening: defaultdict[tuple[tuple[int, ...], int], set[str]] = defaultdict(set)
        self._frames: set[frozenset[str]] = set()
        self._familiar: defaultdict[int, set[str]] = defaultdict(set)
        for (answer, right), count in counts.items():
            self._learn(said[answer], right, count)

    def _learn(self, said: Said, right: int, count: int) -> None:
        self._asked[right] += count
        self._either_way[said.either_way, right] += count
        self._rights[said].add(right)
        if right == ThreeCard.NOTHING:
            self._ordinary |= said.words
        for line in said.lines:
            if right in line.results:
                self._familiar[right] |= line.words
        lines = (each for each in said.lines if right in each.results or _but_nothing(each.results))
        if (first := next(lines, None)) and right in _held(first.results):
            self._opened[first.results, right] += count
            self._opening[first.results, right] |= first.words
            if len(first.results) == 1:
                self._frames.add(first.frame)

    def meaning(self, said: Said) -> Meaning:
        """What an answer means, even one that was not among those counted."""
        if len(said.named) < 2:
            return Meaning(self._of_one_name(said) if said.lines else self._of_no_name(said))
        stated = {each for line in said.lines if not line.detail for each in self._announced(line)}
        if stated >= {ThreeCard.ILLEGAL_INPUT, ThreeCard.NOTHING}:
            stated.remove(ThreeCard.NOTHING)  # An illegal hand is worth nothing.
        rights = self._rights[said]
        if len(rights) == 1 and said.holds(right := min(rights)):
            return _beside_rivals(said, right, stated)
        return Meaning(min(stated, default=UNCLEAR), len(stated) > 1 and not said.shows_tests)

    def _of_no_name(self, said: Said) -> int:
        if said.result is not None:
            return said.result
        if name := said.either_way:
            both = (ThreeCard.ILLEGAL_INPUT, ThreeCard.NOTHING)
            return max(both, key=lambda r: self._either_way[name, r] / (self._asked[r] or 1))
        # Words that never go with a hand with nothing may well be a name of the student's own.
        return UNCLEAR if said.words - self._ordinary else ThreeCard.NOTHING

    def _of_one_name(self, said: Said) -> int:
        """In words that never go with that result, it may be a remark: "One more for a flush"."""
        [result] = said.named
        familiar = self._familiar[result]
        usual = any(each.words <= familiar or each.frame in self._frames for each in said.lines)
        return result if usual or not familiar or result == ThreeCard.ILLEGAL_INPUT else UNCLEAR

    def _announced(self, line: ResultLine) -> Sequence[int]:
        """The results that a line gives as the hand's own."""
        results = line.results
        bare = line.frame in self._frames and ThreeCard.NOTHING not in results
        if bare and set(results) != _HALVES:
            return results
        shares = {
            # Of two results that it usually opens, the first that it names is the one meant.
            each: min(self._opened[results, each] / self._asked[each], 0.5)
            for each in _held(results)
            if self._opened[results, each] and line.words <= self._opening[results, each]
        }
        return [max(shares, key=shares.__getitem__)] if shares else []


def _beside_rivals(said: Said, right: int, stated: set[int]) -> Meaning:
    """An answer that holds the words of a result, and is given for that result alone."""
    rivals = stated - {right}
    own = next((line for line in said.lines if right in line.results), None)
    if not rivals:
        return Meaning(right)
    if not rivals <= {*_ALSO_TRUE.get(right, ()), ThreeCard.NOTHING}:
        return Meaning(UNCLEAR)  # A missing `else` lets through only what is true of the hand.
    if said.shows_tests:
        return Meaning(right)
    if not own:
        # "Straight" above "Flush" may be one name or two.
        one_name = [line.words for line in said.lines] == [{"straight"}, {"flush"}]
        halves = Meaning(UNCLEAR) if one_name else Meaning(ThreeCard.FLUSH, True)
        return halves if rivals >= _HALVES else Meaning(right, ThreeCard.NOTHING in rivals)
    royal = right == ThreeCard.ROYAL_STRAIGHT_FLUSH and ThreeCard.NOTHING not in rivals
    if royal and not any("flush" in word for word in own.words):
        return Meaning(right)  # "Straight flush", "and it is royal!"
    if right in stated:
        return Meaning(right, True)
    return Meaning(right if royal else UNCLEAR)
