"""Decides which three-card result each of a submission's answers means."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pokergrade.checks.wording import (
    EITHER_WAY,
    Vocabulary,
    claim_for,
    other_words,
    without_colours,
)
from pokergrade.poker.three_card import ThreeCard
from pokergrade.runner.replies import Raised

UNCLEAR, MISNAMED, SILENT = range(ThreeCard.NOTHING + 1, ThreeCard.NOTHING + 4)
"""Beside the results: an answer for a person to read, a five-card name, and no answer."""

_RESULTS = {claim_for(result.id): result for result in ThreeCard}
_ALSO_TRUE = {
    ThreeCard.THREE_OF_A_KIND: {ThreeCard.ONE_PAIR},
    ThreeCard.ROYAL_STRAIGHT_FLUSH: {ThreeCard.STRAIGHT_FLUSH, ThreeCard.FLUSH, ThreeCard.STRAIGHT},
    ThreeCard.STRAIGHT_FLUSH: {ThreeCard.FLUSH, ThreeCard.STRAIGHT},
}
_MOST_LINES = 200


@dataclass(frozen=True)
class Said:
    """What one answer holds, before it is compared with the others."""

    result: int | None = None
    """What it plainly names."""
    either_way: str | None = None
    """A name such as "Bad Hand", when there is no plainer one."""
    words: frozenset[str] = frozenset()
    """When it names nothing at all, its words."""

    @property
    def names_something(self) -> bool:
        """Whether it holds any name that we know."""
        return self.result is not None or self.either_way is not None


def said_in(lines: Sequence[str], vocabulary: Vocabulary) -> Said:
    """Read one answer."""
    mentions = [vocabulary.mentions(line) for line in lines[:_MOST_LINES]]
    claims = [[each.name for each in line if each.claimed] for line in mentions]
    results = [_of_line(line) for line in claims]
    named = {result for result in results if result is not None}
    if ThreeCard.NOTHING in named and len(named) > 1:
        # "High card: King" under a result adds a fact. A bare "High card" contradicts it.
        bare = (
            line
            for line, result in zip(lines, results, strict=False)
            if result == ThreeCard.NOTHING
        )
        if ThreeCard.ILLEGAL_INPUT in named or all(map(_names_a_card, bare)):
            named.discard(ThreeCard.NOTHING)
    if len(named) == 1:
        return Said(named.pop())
    if named:
        line_for_each_test = any(each.answered for line in mentions for each in line)
        return Said(min(named) if line_for_each_test and _agree(named) else UNCLEAR)
    if either := [name for line in claims for name in line if name in EITHER_WAY]:
        return Said(either_way=either[0])
    if any(mentions):
        return Said(ThreeCard.NOTHING)  # Denials and no more: "no pair, no flush".
    return Said(words=other_words(without_colours("\n".join(lines))))


def refusal_in(raised: Raised, vocabulary: Vocabulary) -> Said | None:
    """An exception that calls the cards illegal is an answer. Its being an error is not."""
    text = raised.text.replace("invalid literal", "")
    said = said_in([f"{re.sub('Error|Exception', '', raised.kind)} {text}"], vocabulary)
    return said if said.result == ThreeCard.ILLEGAL_INPUT or said.either_way else None


def _of_line(claims: Sequence[str]) -> int | None:
    """The first name in a line is its result. What follows explains it."""
    named = [_RESULTS.get(claim, MISNAMED) for claim in claims if claim not in EITHER_WAY]
    found = [each for each in named if each != ThreeCard.NOTHING] or named
    if set(found) == {ThreeCard.FLUSH, ThreeCard.STRAIGHT}:
        return ThreeCard.STRAIGHT_FLUSH
    return (min(found) if _agree(set(found)) else found[0]) if found else None


def _agree(named: set[int]) -> bool:
    best = min(named)
    lesser = _ALSO_TRUE.get(ThreeCard(best), set()) if best < UNCLEAR else set()
    return best == ThreeCard.ILLEGAL_INPUT or named - {best} <= lesser


def _names_a_card(line: str) -> bool:
    return any(map(str.isdigit, line)) or len(other_words(line)) < len(
        set(line.split()) - {"-", ":", "="}
    )


def meanings_of(said: Sequence[Said], counts: Mapping[tuple[int, int], int]) -> list[int]:
    """What each answer means, given how often each was given for each right result."""
    asked: Counter[int] = Counter()
    uses: Counter[tuple[str | None, int]] = Counter()
    ordinary: set[str] = set()
    for (answer, right), count in counts.items():
        asked[right] += count
        uses[said[answer].either_way, right] += count
        if right == ThreeCard.NOTHING:
            ordinary |= said[answer].words

    def meaning(each: Said) -> int:
        if each.result is not None:
            return each.result
        if each.either_way:
            both = (ThreeCard.ILLEGAL_INPUT, ThreeCard.NOTHING)
            return max(both, key=lambda right: uses[each.either_way, right] / (asked[right] or 1))
        # Words that never go with a hand with nothing may well be a name of the student's own.
        return UNCLEAR if each.words - ordinary else ThreeCard.NOTHING

    return [meaning(each) for each in said]
