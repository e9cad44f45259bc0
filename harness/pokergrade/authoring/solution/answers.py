"""Sets a solution's answers beside the oracle's: what they mean, and which rules they follow."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from pokergrade.assignments.three_card.reading import said_in
from pokergrade.authoring.solution.probe import RAISED, Outcome
from pokergrade.checks.wording import Vocabulary, five_card_named
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import Category, Oracle
from pokergrade.poker.rules import ACE_LOW_RUN, Rules, ace_high_run, ranks_of_run

_SHAPES = {5: ("4 1", "3 2", "3 1 1", "2 2 1", "2 1 1 1"), 3: ("3", "2 1")}
_DIVISORS = sorted({base**power for base in (10, 13, 14, 15, 16) for power in range(2, 13)})
_ACES: tuple[Literal["both", "high", "low"], ...] = ("both", "high", "low")
_WHEEL = re.compile(r"wheel|ace_?low|low_?ace", re.I)
_WORDS = Vocabulary({})
Answers = Sequence[bool]
"""For each hand of the sample, whether it was said to be of some category."""


@dataclass(frozen=True)
class Naming:
    """What a classifier's answers mean."""

    given: Sequence[Category | None]
    learnt: Mapping[str, Category] = field(default_factory=dict)
    """The answers that are no usual name."""
    divisor: int = 1
    """Of a score that also breaks ties."""


class Sample:
    """A few hands of each category, and every run of ranks."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.size = assignment, assignment.hand_size
        self.categories = assignment.game.categories
        self.royal = next(each for each in self.categories if "royal" in each.id)
        self.hands = _hands(self.size)
        self.rows = tuple(
            tuple(n for card in hand for n in (card % 13 + 1, card // 13)) for hand in self.hands
        )
        self.right = cache(self._right)
        self.named = cache(self._named)

    def skill(self, category: Category, answers: Answers, ace: str = "") -> float:
        """From 0 to 1: how well it tells a category from each lower one, under the best rules."""
        best = 0.0
        for each in (ace,) if ace else _ACES:
            asked, yes = Counter[Category](), Counter[Category]()
            for right, answer in zip(self.right(each), answers, strict=False):
                asked[right] += 1
                yes[right] += answer
            lower = [yes[other] / asked[other] for other in asked if other > category]
            best = max(best, yes[category] / (asked[category] or 1) - max(lower, default=0))
        return best

    def naming(self, outcome: Outcome) -> Naming | None:
        """None unless these are the answers of a classifier."""
        most = len(self.categories) + 2
        if len(set(outcome)) < 4:
            return None
        if len(set(outcome)) > most and all(each[:2] in ("i:", RAISED) for each in outcome):
            for divisor in _DIVISORS:
                scaled = [f"i:{int(v[2:]) // divisor}" if v != RAISED else v for v in outcome]
                found = self.naming(scaled) if len(set(scaled)) < most - 1 else None
                if found and len(found.learnt) >= len(self.categories) - 2:
                    return Naming(found.given, found.learnt, divisor)
            return None
        met: defaultdict[str, Counter[Category]] = defaultdict(Counter)
        for answer, right in zip(outcome, self.right("both"), strict=True):
            if answer[0] not in "!*" and self.named(answer) is None:
                met[answer][right] += 1
        learnt = {name: self._meant(met[name]) for name in met if len(met) <= most}
        given = [learnt.get(each, self.named(each)) for each in outcome]
        return (
            Naming(given, learnt) if len(set(given) - {None}) > len(self.categories) / 2 else None
        )

    def rules(self, answers: Mapping[Category, Answers], code: str, *, royal: bool) -> Rules:
        """A run counts as left out only if it always is, and no name in the code says otherwise."""

        def counted(ace: str) -> bool:
            hands = enumerate(zip(self.right("both"), self.right(ace), strict=True))
            moved = [at for at, (right, other) in hands if right != other]
            runs = [each for each in answers if "straight" in each.id or each == self.royal]
            return not runs or any(answers[each][at] for at in moved for each in runs)

        low, high = counted("high") or bool(_WHEEL.search(code)), counted("low") or royal
        return Rules(ace="both" if low == high else "low" if low else "high", royal=royal)

    def _meant(self, met: Counter[Category]) -> Category:
        """One that is usual for several categories means the lowest: the others were missed."""
        sizes = Counter(self.right("both"))
        usual = [each for each in met if 2 * met[each] >= sizes[each]]
        return max(usual) if usual else max(met, key=lambda each: met[each] / sizes[each])

    def _right(self, ace: Literal["both", "high", "low"]) -> list[Category]:
        return list(map(Oracle(self.assignment.game, Rules(ace=ace)).category_of, self.hands))

    def _named(self, answer: str) -> Category | None:
        if answer[:2] not in ("s:", "e:"):
            return None
        if self.size == 5:
            return five_card_named(answer[2:], _WORDS)
        result = said_in(answer[2:].splitlines(), _WORDS).result
        return next((each for each in self.categories if each == result), None)


def mentioned(code: str, categories: Iterable[Category]) -> set[Category]:
    """The categories that some name or string in the code stands for."""
    pieces = set(re.findall(r"\"[^\"\n]*\"|'[^'\n]*'|\w+", code))
    claimed = {name for piece in pieces for name in _WORDS.claims(piece)}
    return {each for each in categories if _WORDS.claims(each.label)[0] in claimed}


def category_in(word: str) -> Category | None:
    """The category that a routine is named after."""
    return five_card_named(word, _WORDS) if _WORDS.claims(word) else None


def _hands(size: int) -> list[Hand]:
    chance = random.Random(size)

    def of(ranks: Sequence[int], *, suited: bool = False) -> Hand:
        first = chance.randrange(4)
        cards = [rank + 13 * ((first + at * (not suited)) % 4) for at, rank in enumerate(ranks)]
        return tuple(chance.sample(cards, size))

    hands = []
    for _ in range(4):
        for shape in _SHAPES[size]:
            counts = zip(chance.sample(range(13), size), map(int, shape.split()), strict=False)
            hands.append(of([rank for rank, count in counts for _ in range(count)]))
        apart = chance.sample(range(chance.randrange(2), 12, 2), size)
        hands += [of(apart), of(apart, suited=True)]
    for lowest in (*range(13), ACE_LOW_RUN, ace_high_run(size)):
        hands += [of(ranks_of_run(lowest, size), suited=each) for each in (False, True)]
    return hands + [(5, 5, 20), (30, 9, 9), (44, 2, 44), (7, 7, 7)] * (size == 3)
