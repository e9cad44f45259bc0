"""Stands between a program and what it uses: the student's bound code, and random numbers."""

import functools
import io
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bindings import Binding
from hands import Hands, Pile
from miscalling import Miscalling

_write = os.write
_exit = os._exit


def event(text: str) -> None:
    """Put a mark in the program's output. See `runner/program.py`."""
    if sys.stdout is not sys.__stdout__ and type(sys.stdout) is io.TextIOWrapper:
        with suppress(OSError, ValueError):
            sys.stdout.flush()  # The program's own wrapper would hold text back past the mark.
    _write(2, b"\x1e%s\x1f" % text.encode(errors="replace"))


class Hooks:
    """Wraps the bound methods and functions, to watch them, rig the deck or plant a fault.

    Calls that one wrapped method makes to another are left alone.
    """

    def __init__(self, binding: Binding, hands: Hands, methods: dict[str, dict[str, str]]) -> None:
        self._binding = binding
        self._methods = methods
        self._miscalling = Miscalling(binding, hands)
        self._wrapped: dict[type, list[int]] = {}
        self._hooks: dict[int, Any] = {}
        self._told: set[str] = set()
        self._lengths: dict[bool, int] = {}
        self.depth = 0
        self.deals: list[int] = []
        self.fault = ("", 0)
        """Set only while tests are run."""
        self.tests_file = ""
        self.muted: set[str] = set()

    def wrap(self, namespace: dict[str, Any]) -> None:
        """Wrap each bound method, whether written, inherited, generated or attached later."""
        for name, methods in self._methods.items():
            kind = namespace.get(name)
            if isinstance(kind, type) and self._wrapped.get(kind) != _members(kind):
                self._wrap(kind, methods)
                self._wrapped[kind] = _members(kind)
        for name, op in self._methods.get("", {}).items():
            found = namespace.get(name)
            defined_here = getattr(found, "__module__", None) == namespace.get("__name__")
            if callable(found) and defined_here and id(found) not in self._hooks:
                namespace[name] = self._hook(op, _say_no if op in self.muted else found)

    def _wrap(self, kind: type, methods: dict[str, str]) -> None:
        for method, op in methods.items():
            found = next((vars(k)[method] for k in kind.__mro__ if method in vars(k)), None)
            if isinstance(found, functools.partialmethod | functools.singledispatchmethod):
                found = _as_function(found)
            if op in self.muted:
                found = _say_no
            form = type(found) if isinstance(found, staticmethod | classmethod) else None
            found = getattr(found, "__func__", found) if form and op != "add" else found
            hookable = callable(found) and not isinstance(found, staticmethod)
            if hookable and id(found) not in self._hooks:
                hook = self._hook(op, found)
                setattr(kind, method, form(hook) if form else hook)
        # Tests are watched as they read a category, also when it is not the faulty one.
        watched = {"rank", "suit"} & {self.fault[0]} | {"category"} if self.fault[0] else ()
        names = {name: op for name, op in methods.items() if op in watched}
        if names and kind not in self._wrapped:
            self._spoil_attributes(kind, names)

    def _hook(self, op: str, function: Any) -> Any:
        hook = self._piling(function) if op == "deck" else self._hooked(op, function)
        self._hooks[id(hook)] = hook
        return hook

    def _piling(self, make: Any) -> Any:
        """A deck that is a plain list deals by `pop`, which only a subclass lets us rig."""
        Pile.pop = self._hooked("deal", list.pop)  # type: ignore[method-assign]

        @functools.wraps(make)
        def piling(*arguments: Any, **named: Any) -> Any:
            deck = make(*arguments, **named)
            return Pile(deck) if type(deck) is list else deck

        return piling

    def inside(self, op: str, work: Callable[[], Any]) -> Any:
        # Tests may make millions of calls, so only the first of each kind is told.
        tell = not self.fault[0] or op == "import" or op not in self._told
        self._told.add(op)
        if tell:
            event(f"enter {op}")
        self.depth += 1
        how = "threw"
        try:
            result = work()
            how = "leave"
            return result
        finally:
            self.depth -= 1
            if tell:
                event(how)

    def _hooked(self, op: str, method: Any) -> Any:
        @functools.wraps(method)
        def hooked(*arguments: Any, **named: Any) -> Any:
            if not self.depth:
                return self.inside(op, lambda: self._around(op, method, arguments, named))
            if op == "category" and self._miscalling.asking:
                return self._miscalling.overheard(lambda: method(*arguments, **named))
            if op == "shuffle" and not self.fault[0]:
                event("shuffled")
            return method(*arguments, **named)

        return hooked

    def _spoil_attributes(self, kind: Any, names: dict[str, str]) -> None:
        """As the tests read them, and not as the classes do."""
        read = kind.__getattribute__

        def spoilt(thing: Any, asked: str) -> Any:
            value = read(thing, asked)
            if asked not in names or callable(value):
                return value
            if names[asked] == "category" and self._miscalling.asking:
                return self._miscalling.overheard(lambda: value)
            if not sys._getframe(1).f_code.co_filename.startswith((self.tests_file, "<doctest")):
                return value
            if names[asked] == "category":
                return self._hooked("category", lambda: value)()
            return _spoilt(value)

        kind.__getattribute__ = spoilt

    def _around(self, op: str, method: Any, arguments: Any, named: dict[str, Any]) -> Any:
        kind = self.fault[1] if self.fault[0] == op else 0
        if op == "add" and not self.fault[0]:
            card = [*arguments[1:], *named.values(), None][0]
            event(f"added {id(arguments[0])} {self._read('rank', card)} {self._read('suit', card)}")
        if op == "shuffle" and kind:
            return None
        if op == "deal" and kind:
            return self._binding["card"](8, 1)  # Always one card, and none is taken from the deck.
        if op == "category" and kind:
            return self._miscalling.answer(kind, lambda: method(*arguments, **named))
        before = _printed() if kind else 0
        result = method(*arguments, **named)
        if op == "deal" and result is not None and self.deals:
            return self._rigged(result)
        if not kind:
            return result
        if op == "text" and result is None:
            print("?")
        if op in ("text", "rank", "suit", "size"):
            return _spoilt(result)
        # An answer that is already as the fault would have it keeps its own form.
        answer = not result if kind == 3 else kind == 2
        # A method that prints its answer would print the wrong one.
        self._lengths.setdefault(bool(result), _printed() - before)
        if len(set(self._lengths.values())) > 1:
            event("test printed")
        return result if answer == bool(result) else answer

    def _rigged(self, dealt: Any) -> Any:
        """The next chosen card, or as many of them as were dealt at once."""
        card = self._next_card()
        if type(dealt) not in (list, tuple) or {*map(type, dealt)} != {type(card)}:
            return card
        cards = [card]
        for own in dealt[1:]:
            event("leave")
            event("enter deal")
            cards.append(self._next_card() if self.deals else own)
        return type(dealt)(cards)

    def _next_card(self) -> Any:
        card = self.deals.pop(0)
        return self._binding["card"](card % 13 + 1, card // 13)

    def _read(self, op: str, card: Any) -> int:
        try:
            return int(self._binding[op](card))
        except Exception:
            return -1


def _say_no(*arguments: Any, **named: Any) -> bool:
    return False


def _as_function(method: Any) -> Callable[..., Any]:
    """Some methods can be called only once they are bound."""
    return lambda it, *arguments, **named: method.__get__(it, type(it))(*arguments, **named)


def _members(kind: type) -> list[int]:
    return list(map(id, vars(kind).values()))


def _printed() -> int:
    """How much has been printed, also into a stream that a test has put in place."""
    captured = sys.stdout.tell() if isinstance(sys.stdout, io.StringIO) else 0
    return os.fstat(1).st_size + captured


def _spoilt(value: Any) -> Any:
    return value ^ 1 if isinstance(value, int) else "?"


class Draws:
    """Makes random draws come out as chosen cards. After them, the seeded generator goes on."""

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
