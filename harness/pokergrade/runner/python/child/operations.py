"""Performs the calls of a request on the student's code, through the binding."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import partial
from mmap import mmap
from operator import attrgetter, methodcaller
from types import FrameType, FunctionType
from typing import Any

import binding as default
import student
from bindings import Binding, behind
from determinism import Determinism
from hands import Hands, Unclear, finished
from loader import Loader, describe
from printing import answer_of, with_output

_ZERO = ord("0")
_FROM_ZERO = bytes((byte - _ZERO) % 256 for byte in range(256))
_RAISED, _BUILT, _UNBUILT = b"!.?"
_WORDS = {None: b"null\n", True: b"true\n", False: b"false\n"}
_TRACED_LINES = 20_000
_encode = json.JSONEncoder().encode
_exit = os._exit
QUESTIONS = (
    *("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight"),
    *("three_of_a_kind", "two_pair", "one_pair"),
)
YES, NO = b"yn"


def plain(value: Any) -> Any:
    """A value as JSON can hold it. A number stays one, and anything else becomes its text."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float) and abs(value) < 2**31 and value == int(value):
        return int(value)
    return str(value)[:2000]


def _line_of(value: Any) -> bytes:
    """The encoder is slow to set up, and most replies are small."""
    if value is None or type(value) is bool:
        return _WORDS[value]
    return b"%d\n" % value if type(value) is int else _encode(value).encode() + b"\n"


def _name(value: Any) -> Any:
    """A result's name, also when it is held in an enum or beside other values."""
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name
    if isinstance(value, tuple | list):
        return " ".join(str(_name(part)) for part in value[:10])[:2000]
    return plain(value)


def _category(value: Any) -> str:
    return value.name if isinstance(value, Enum) else str(_name(value))


def text_of(binding: Binding, card: Any) -> str:
    """A card's text. The assignment's own methods must return it, and a binding may print it."""
    text = binding["text"]
    return str(text(card) if text is default.text else answer_of(text, card))


def _call_in(line: str) -> tuple[str, tuple[int, ...]]:
    op, *operands = line.split()
    return op, tuple(map(int, operands))


def failure_of(error: BaseException, loader: Loader) -> dict[str, Any]:
    """The reply for an exception."""
    if isinstance(error, Unclear):
        return {"unclear": ""}
    if not (frames := loader.frames(error.__traceback__)):
        error = behind(error, loader.is_students)
        frames = loader.frames(error.__traceback__)
    if (cause := loader.earlier_cause(error, frames)) is not None:
        return {"blocked": cause}
    if isinstance(error, student.Absent):
        return {"missing": str(error)}
    return {"raised": type(error).__name__, "text": describe(error), "frames": frames}


class Operations:
    """The slots that hold the student's objects, and what can be done with them."""

    def __init__(self, exchange: mmap, loader: Loader, binding: Binding, maker: Hands) -> None:
        self._exchange = exchange
        self._loader = loader
        self._binding = binding
        self._maker = maker
        self._lines = 0
        cards: dict[int, Any] = {}
        decks: dict[int, Any] = {}
        hands: dict[int, Any] = {}
        do = binding

        def card(slot: int, rank_plus_one: int = 0) -> None:
            rank = rank_plus_one - 1 if rank_plus_one else slot % 13 + 1
            cards[slot] = do["card"](rank, slot % 52 // 13)

        def deal(deck: int, slot: int) -> bool:
            cards[slot] = do["deal"](decks[deck])
            return cards[slot] is not None

        def classify(*numbers: int) -> Any:
            ask = do["classify"]
            return _name(ask(*numbers) if ask is default.classify else answer_of(ask, *numbers))

        self._table: dict[str, Callable[..., Any]] = {
            "card": card,
            "default_card": lambda at: cards.__setitem__(at, do["default_card"]()),
            "rank": lambda at: plain(do["rank"](cards[at])),
            "suit": lambda at: plain(do["suit"](cards[at])),
            "text": lambda at: text_of(do, cards[at])[:2000],
            "equal": lambda at, other: bool(do["equal"](cards[at], cards[other])),
            "deck": lambda at: decks.__setitem__(at, do["deck"]()),
            "shuffle": lambda at: do["shuffle"](decks[at]),
            "deal": deal,
            "size": lambda at: plain(do["size"](decks[at])),
            "is_empty": lambda at: bool(do["is_empty"](decks[at])),
            "hand": lambda at: hands.__setitem__(at, maker.new()),
            "add": lambda at, card: hands.__setitem__(at, maker.add(hands[at], cards[card])),
            "category": lambda at: _category(answer_of(do["category"], finished(hands[at]))),
            "classify": classify,
        }
        for name in QUESTIONS:
            self._table[name] = lambda at, name=name: bool(do[name](finished(hands[at])))

    def reply(self, value: Any) -> None:
        self._exchange.write(_line_of(value))

    def perform(self, lines: list[str], *, carry_on: bool = False) -> None:
        """Reply to each call with a line of JSON. Stop at one that fails, unless told not to."""
        calls = {line: _call_in(line) for line in set(lines)}
        for line in lines:
            op, operands = calls[line]
            try:
                value = self._table[op](*operands)
            except MemoryError:
                self._give_up([])
            except BaseException as error:
                self.reply(failure_of(error, self._loader))
                if not carry_on or isinstance(error, RecursionError):
                    return
            else:
                self.reply(value if op not in ("shuffle", "add") else None)

    def trace(self, lines: list[str]) -> None:
        """Perform calls, and stop the last after a fixed number of lines, to see where it loops."""
        self.perform(lines[:-1])
        self._lines = 0
        sys.settrace(self._count)
        self.perform(lines[-1:])
        sys.settrace(None)

    def ask_about(self, asked: int, hands: bytes) -> None:
        """Build each hand and ask its questions, with one byte of reply for each step.

        A hand is five cards and the number of its questions. `asked` has a bit for each question.
        """
        new_hand, adding_to = _hand_maker(self._binding), _adder(self._binding)
        new_card, faces = _card_maker(self._binding)
        at_once = self._binding.hand_from != "add" and self._maker.of
        ops = [(n, op) for n, op in enumerate(QUESTIONS) if asked >> n & 1]
        questions = [(n, _asker(self._binding, op)) for n, op in ops]
        down_to = [[ask for n, ask in questions if n < depth] for depth in range(10)]
        ask_at_once = _questions_at_once(self._binding) if len(ops) == len(QUESTIONS) else None
        exchange, put = self._exchange, self._exchange.write_byte
        numbers = hands.translate(_FROM_ZERO)
        dealt = zip(*([faces[card] for card in numbers[at::6]] for at in range(5)), strict=True)
        for cards, depth in zip(dealt, numbers[5::6], strict=True):
            try:
                if at_once:
                    hand = at_once([new_card(rank, suit) for rank, suit in cards])
                else:
                    hand = new_hand()
                    add = adding_to(hand)
                    for rank, suit in cards:
                        add(new_card(rank, suit))
            except (MemoryError, RecursionError):
                return
            except BaseException:
                exchange.write(bytes([_UNBUILT]) * (1 + len(down_to[depth])))
                continue
            put(_BUILT)
            answered = 0
            if ask_at_once:
                try:
                    ask_at_once(hand, depth, put)
                    continue
                except (MemoryError, RecursionError):
                    return
                except BaseException:
                    answered = exchange.tell() - exchange.rfind(bytes([_BUILT]), 0, exchange.tell())
                    put(_RAISED)
            for ask in down_to[depth][answered:]:
                try:
                    put(YES if ask(hand) else NO)
                except (MemoryError, RecursionError):
                    return
                except BaseException:
                    put(_RAISED)

    def classify_all(self, hands: bytes) -> None:
        """Reply with a line for each hand of five cards: its category, or null if that raised."""
        new_card, faces = _card_maker(self._binding)
        build, classify = self._maker.of, self._binding["category"]
        dealt = [faces[card] for card in hands.translate(_FROM_ZERO)]
        lines: dict[str, bytes] = {}
        for at in range(0, len(dealt), 5):
            try:
                hand = build([new_card(rank, suit) for rank, suit in dealt[at : at + 5]])
                value, printed = with_output(classify, hand)
                name = _category(printed.strip() or None if value is None else value)
            except (MemoryError, RecursionError):
                return
            except BaseException:
                self.reply(None)
            else:
                self._exchange.write(lines.get(name) or lines.setdefault(name, _line_of(name)))

    def shuffle_decks(self, count: int, size: int, by: str, determinism: Determinism) -> None:
        """Reply with a line for each deck, and then how often the clock was read.

        A line has a byte for each card, which gives its place in a deck that is not shuffled.
        Each deck is made and shuffled under a real clock, long after the one before.
        """
        new_deck, shuffle = self._binding["deck"], self._binding["shuffle"]
        readings = determinism.clock_readings
        try:
            dealing_from = _dealer(self._binding)
            deal = dealing_from(new_deck())
            face = _face_reader(self._binding, [deal() for _ in range(size)], by)
            deal = dealing_from(new_deck())
            places = {face(deal()): _ZERO + place for place in range(size)}
            determinism.use_real_clock(True)
            for _ in range(count):
                determinism.pause()
                shuffle(deck := new_deck())
                deal = dealing_from(deck)
                order = [places.get(face(deal()), 255) for _ in range(size)]
                self._exchange.write(bytes(order) + b"\n")
        except BaseException as error:
            self.reply(failure_of(error, self._loader))
        else:
            self.reply(determinism.clock_readings - readings)
        finally:
            determinism.use_real_clock(False)

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code.co_filename not in self._loader.files:
            return None
        self._lines += 1
        if self._lines > _TRACED_LINES:
            frames, outer = [], frame
            while outer.f_back:
                if path := self._loader.files.get(outer.f_code.co_filename):
                    frames.append([path, outer.f_lineno, outer.f_code.co_name])
                outer = outer.f_back
            self._give_up(frames[::-1][:10])
        return self._count

    def _give_up(self, frames: list[list[Any]]) -> None:
        try:
            self.reply({"overran": frames})
            sys.stdout.flush()
        finally:
            _exit(0)


# What follows does as the default binding does, without its look-ups, for the long loops.


def _card_maker(binding: Binding) -> tuple[Callable[[int, Any], Any], list[Any]]:
    """The function that makes a card, and its two arguments for each of the 52."""
    make, suits = binding["card"], [0, 1, 2, 3]
    if make is default.card:
        with suppress(Exception):
            make, suits = student.Card, [student.constant("Card", name) for name in default.SUITS]
    return make, [(card % 13 + 1, suits[card // 13]) for card in range(52)]


def _hand_maker(binding: Binding) -> Any:
    """The function that makes an empty hand."""
    if binding["hand"] is default.hand:
        with suppress(Exception):
            return student.PokerHand
    return binding["hand"]


def _adder(binding: Binding) -> Callable[[Any], Callable[[Any], Any]]:
    """Given a hand, returns the function that adds a card to it."""
    name = _method_name(binding, "add", "add_card", "PokerHand")
    return attrgetter(name) if name else lambda hand: partial(binding["add"], hand)


def _asker(binding: Binding, op: str) -> Any:
    """The function that asks a hand one question."""
    name = _method_name(binding, op, f"is_{op}", "PokerHand")
    return methodcaller(name) if name else binding[op]


def _questions_at_once(binding: Binding) -> Callable[..., None] | None:
    """`_ask_in_turn` with the student's spellings, if every question is a method."""
    names = {f"is_{op}": _method_name(binding, op, f"is_{op}", "PokerHand") for op in QUESTIONS}
    if not all(names.values()):
        return None
    code = _ask_in_turn.__code__
    spelt = tuple(names.get(name) or name for name in code.co_names)
    return FunctionType(code.replace(co_names=spelt), globals())


def _ask_in_turn(hand: Any, depth: int, put: Callable[[int], None]) -> None:
    """Ask the first `depth` questions. Python speeds up a call only where it is written out."""
    put(YES if hand.is_royal_flush() else NO)
    if depth > 1:
        put(YES if hand.is_straight_flush() else NO)
    if depth > 2:
        put(YES if hand.is_four_of_a_kind() else NO)
    if depth > 3:
        put(YES if hand.is_full_house() else NO)
    if depth > 4:
        put(YES if hand.is_flush() else NO)
    if depth > 5:
        put(YES if hand.is_straight() else NO)
    if depth > 6:
        put(YES if hand.is_three_of_a_kind() else NO)
    if depth > 7:
        put(YES if hand.is_two_pair() else NO)
    if depth > 8:
        put(YES if hand.is_one_pair() else NO)


def _dealer(binding: Binding) -> Callable[[Any], Callable[[], Any]]:
    """Given a deck, returns the function that deals from it."""
    name = _method_name(binding, "deal", "deal_card", "Deck")
    return attrgetter(name) if name else lambda deck: partial(binding["deal"], deck)


def _face_reader(binding: Binding, cards: list[Any], by: str) -> Callable[[Any], Any]:
    """The quickest way to tell these cards, and others like them, apart."""
    plain = attrgetter("rank", "suit")
    with suppress(Exception):
        faces = set(map(plain, cards))
        if len(faces) == len(cards) and not any(callable(part) for face in faces for part in face):
            return plain
    if by == "text":
        return partial(text_of, binding)
    if by == "equal":
        equal = binding["equal"]
        return lambda card: next((at for at, each in enumerate(cards) if equal(card, each)), None)
    return lambda card: (str(binding["rank"](card)), str(binding["suit"](card)))


def _method_name(binding: Binding, op: str, name: str, owner: str) -> str | None:
    if binding[op] is getattr(default, op):
        first, *rest = name.split("_")
        with suppress(Exception):
            spellings = (name, first + "".join(map(str.title, rest)))
            return next(each for each in spellings if hasattr(getattr(student, owner), each))
    return None
