"""Decides which three-card result each of a submission's answers means."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pokergrade.checks.wording import BAD_HAND
from pokergrade.poker.categories import Three

UNCLEAR = len(Three)
"""An answer that may well name a result, in words that we do not know."""

_RESULTS = {result.id: result for result in Three} | {"royal": Three.ROYAL_STRAIGHT_FLUSH}


def result_of(claims: Sequence[str], bad_hand: Three) -> int | None:
    """The one result that some claims come to, or None if they name none."""
    named = {_RESULTS[claim] for claim in claims if claim in _RESULTS}
    if named == {Three.NOTHING, Three.ILLEGAL_INPUT} or not named - {Three.NOTHING}:
        # "Illegal input: no hand" is illegal, and "Bad hand: nothing" is nothing.
        return min(named) if named else bad_hand if BAD_HAND in claims else None
    named.discard(Three.NOTHING)  # As in "Flush, king high".
    if named == {Three.FLUSH, Three.STRAIGHT}:
        return Three.STRAIGHT_FLUSH
    return min(named)


def meaning_of_bad_hand(uses: Iterable[tuple[Sequence[str], int]]) -> Three:
    """Whichever of its two meanings it is used for more, given claims and right results."""
    said: Counter[int] = Counter()
    asked: Counter[int] = Counter()
    for claims, right in uses:
        asked[right] += 1
        said[right] += set(claims) == {BAD_HAND}
    return max((Three.ILLEGAL_INPUT, Three.NOTHING), key=lambda r: said[r] / (asked[r] or 1))


def read_answers(
    claims: Mapping[int, Sequence[str]], counts: Mapping[tuple[int, int], int]
) -> dict[int, int]:
    """What each distinct answer means, given how often it was the answer to each right result."""
    uses = ((claims[answer], right) for (answer, right), n in counts.items() for _ in range(n))
    bad_hand = meaning_of_bad_hand(uses)
    given_for: dict[int, set[int]] = defaultdict(set)
    for answer, right in counts:
        given_for[answer].add(right)
    meanings = {}
    for answer, rights in given_for.items():
        result = result_of(claims[answer], bad_hand)
        # Words of the student's own that never stand for a hand with nothing may be a name.
        meanings[answer] = (
            result if result is not None else Three.NOTHING if Three.NOTHING in rights else UNCLEAR
        )
    return meanings
