"""Makes a program's random draws come out as chosen cards."""

import os
import random
from typing import Any

from hooks import event

_exit = os._exit


class Draws:
    """The numbers to hand out. After them, the seeded generator goes on."""

    def __init__(self, numbers: list[int]) -> None:
        self._numbers = numbers
        self._drawn: list[int] = []
        self._done = False
        self._bound = 0

    def take_over(self) -> None:
        for kind in (random.Random, random.SystemRandom):
            self._patch(kind)
        for name in ("random", "shuffle"):
            vars(random)[name] = getattr(vars(random)["_inst"], name)

    def _next(self, *, distinct: bool = False, bound: int = 52) -> int | None:
        if self._done:
            return None
        card = self._numbers.pop(0) if self._numbers else -2
        if distinct and card in self._drawn:
            card = -1
        event("more" if card < 0 else f"draw {bound}")
        if card == -1:
            _exit(0)
        self._done = card < 0
        self._drawn.append(card)
        return None if card < 0 else card

    def _patch(self, kind: Any) -> None:
        below, fraction, shuffle = kind._randbelow, kind.random, random.Random.shuffle

        def randbelow(generator: Any, bound: int) -> Any:
            # Cards may be taken out of a list that is one shorter each time.
            shrunk = bound < 52 and bound == 52 - len(self._drawn) == self._bound - 1
            self._bound = bound
            if (card := self._next(distinct=shrunk, bound=bound)) is None:
                return below(generator, bound)
            return (card - shrunk * sum(other < card for other in self._drawn)) % bound

        def random_(generator: Any) -> Any:
            return fraction(generator) if (card := self._next()) is None else (card + 0.5) / 52

        def shuffle_(generator: Any, deck: Any) -> None:
            if len(deck) != 52 or len(self._numbers) < 3:
                return shuffle(generator, deck)
            chosen = [deck[self._next(distinct=True) or 0] for _ in range(3)]
            deck[:3], deck[-3:] = chosen, chosen[::-1]  # Either end may be dealt.
            return None

        kind._randbelow, kind.random, kind.shuffle = randbelow, random_, shuffle_
