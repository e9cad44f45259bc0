"""Builds a hand of chosen cards, in whichever way the binding makes one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import student
from bindings import Binding
from loader import Loader

_ABSENT = object()


class Unclear(BaseException):
    """The hand cannot be given the cards that were chosen, which is no fault of the student's."""


class Unfinished:
    """A hand that is made all at once, and does not yet have its five cards."""

    def __init__(self) -> None:
        self.cards: list[Any] = []


class Hands:
    """`new` and `add` behave alike for every binding."""

    def __init__(self, binding: Binding, loader: Loader, plan: dict[str, Any]) -> None:
        self._binding = binding
        self._rigged = _RiggedDeck(binding, loader, plan)

    def forget(self) -> None:
        """Let go of what was made from the student's classes."""
        self._rigged.forget()

    def new(self) -> Any:
        return self._binding["hand"]() if self._binding.hand_from == "add" else Unfinished()

    def add(self, hand: Any, card: Any) -> Any:
        """The hand as it is with this card."""
        if self._binding.hand_from == "add":
            self._binding["add"](hand, card)
            return hand
        if not isinstance(hand, Unfinished):
            raise Unclear
        hand.cards.append(card)
        return self.of(hand.cards) if len(hand.cards) == 5 else hand

    def of(self, cards: Sequence[Any]) -> Any:
        """A hand of five of the student's cards."""
        if self._binding.hand_from == "cards":
            return self._binding["hand"](list(cards))
        if self._binding.hand_from == "deck":
            return self._rigged.hand(cards)
        hand = self.new()
        for card in cards:
            self.add(hand, card)
        return hand

    def numbered(self, numbers: Sequence[int]) -> Any:
        """A hand of new cards, which are given as numbers from 0 to 51."""
        return self.of([self._binding["card"](n % 13 + 1, n // 13) for n in numbers])


def finished(hand: Any) -> Any:
    """The hand, if it can be asked."""
    if isinstance(hand, Unfinished):
        raise Unclear
    return hand


class Pile(list[Any]):
    """A deck that is a plain list. Its `pop` can be replaced, as that of a list cannot."""


class _RiggedDeck:
    """Gives chosen cards to a hand that deals itself.

    The student's own deal and shuffle are not run, so a fault in them costs the hand nothing,
    and one deck serves every hand.
    """

    def __init__(self, binding: Binding, loader: Loader, plan: dict[str, Any]) -> None:
        self._binding, self._loader = binding, loader
        self._class: str | None = plan["deck_class"]
        self._hooks: dict[str, dict[str, str]] = plan["hooks"]
        self._deck: Any = _ABSENT
        self._places: list[tuple[Any, str, Any]] = []
        self._left: list[Any] = []
        self._one_in_a_list = False

    def forget(self) -> None:
        self._deck = _ABSENT

    def hand(self, cards: Sequence[Any]) -> Any:
        if self._deck is _ABSENT:
            self._prepare(cards[0])
        self._left = list(cards)
        deck, self._deck = self._deck, _ABSENT
        with self._rigging():
            hand = self._binding["hand"](deck)
        if self._left:
            raise Unclear
        self._deck = deck
        return hand

    def _prepare(self, card: Any) -> None:
        try:
            deck = self._binding["deck"]()
        except Exception:
            kind = self._class and student.find(self._class)
            if not isinstance(kind, type):
                raise
            deck = object.__new__(kind)
        self._deck = Pile(deck) if type(deck) is list else deck
        self._places = list(self._places_of(type(self._deck)))
        # `deal(1)` may give a card, or a list of one. The binding knows which.
        self._left, self._one_in_a_list = [card], True
        with self._rigging(), suppress(Exception, Unclear):
            self._one_in_a_list = self._binding["deal"](self._deck) is card

    def _places_of(self, kind: type) -> Iterator[tuple[Any, str, Any]]:
        """Each class or module that has the deal or the shuffle, with its name and stand-in."""
        stand_ins = {"deal": self._deal, "shuffle": lambda deck=None, *rest, **named: deck}
        if kind is Pile:
            yield Pile, "pop", lambda pile, at=-1: self._deal()
        for owner, members in self._hooks.items():
            for name, op in members.items():
                if op not in stand_ins:
                    continue
                if not owner:
                    for holder in (student, *self._loader.modules):
                        if callable(vars(holder).get(name)) or holder is student:
                            yield holder, name, stand_ins[op]
                elif self._loader.is_students(kind) and callable(getattr(kind, name, None)):
                    yield kind, name, _as_method(stand_ins[op])

    @contextmanager
    def _rigging(self) -> Iterator[None]:
        with ExitStack() as undoing:
            for holder, name, stand_in in self._places:
                if (before := vars(holder).get(name, _ABSENT)) is _ABSENT:
                    undoing.callback(delattr, holder, name)
                else:
                    undoing.callback(setattr, holder, name, before)
                setattr(holder, name, stand_in)
            yield

    def _deal(self, *arguments: Any, **named: Any) -> Any:
        count = next((each for each in (*arguments, *named.values()) if type(each) is int), None)
        if len(self._left) < (count or 1):
            raise Unclear
        if count is None or count <= 0 or (count == 1 and not self._one_in_a_list):
            return self._left.pop(0)
        return [self._left.pop(0) for _ in range(count)]


def _as_method(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments, **named: function(*arguments, **named)
