"""Performs the calls of a request on the student's code, through the binding."""

import json
import os
import sys
from collections.abc import Callable
from enum import Enum
from mmap import mmap
from types import FrameType
from typing import Any

import shortcuts
from loader import Loader, describe
from shortcuts import NO, QUESTIONS, YES
from student import Absent
from world import World

_ZERO = ord("0")
_FROM_ZERO = bytes((byte - _ZERO) % 256 for byte in range(256))
_RAISED, _BUILT, _UNBUILT = b"!.?"
_WORDS = {None: b"null\n", True: b"true\n", False: b"false\n"}
_TRACED_LINES = 20_000
_encode = json.JSONEncoder().encode
_exit = os._exit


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


def _call_in(line: str) -> tuple[str, tuple[int, ...]]:
    op, *operands = line.split()
    return op, tuple(map(int, operands))


def trouble_of(error: BaseException, loader: Loader) -> dict[str, Any]:
    """The reply for an exception."""
    frames = loader.frames(error.__traceback__)
    if (cause := loader.earlier_cause(error, frames)) is not None:
        return {"blocked": cause}
    if isinstance(error, Absent):
        return {"missing": str(error)}
    return {"raised": type(error).__name__, "text": describe(error), "frames": frames}


class Operations:
    """The slots that hold the student's objects, and what can be done with them."""

    def __init__(self, sheet: mmap, loader: Loader, binding: dict[str, Any]) -> None:
        self._sheet = sheet
        self._loader = loader
        self._binding = binding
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

        self._table: dict[str, Callable[..., Any]] = {
            "card": card,
            "default_card": lambda at: cards.__setitem__(at, do["default_card"]()),
            "rank": lambda at: plain(do["rank"](cards[at])),
            "suit": lambda at: plain(do["suit"](cards[at])),
            "text": lambda at: str(do["text"](cards[at]))[:2000],
            "equal": lambda at, other: bool(do["equal"](cards[at], cards[other])),
            "deck": lambda at: decks.__setitem__(at, do["deck"]()),
            "shuffle": lambda at: do["shuffle"](decks[at]),
            "deal": deal,
            "size": lambda at: plain(do["size"](decks[at])),
            "is_empty": lambda at: bool(do["is_empty"](decks[at])),
            "hand": lambda at: hands.__setitem__(at, do["hand"]()),
            "add": lambda at, card: do["add"](hands[at], cards[card]),
            "classify": lambda *numbers: _name(do["classify"](*numbers)),
        }
        for name in QUESTIONS:
            self._table[name] = lambda at, ask=do[name]: bool(ask(hands[at]))

    def reply(self, value: Any) -> None:
        self._sheet.write(_line_of(value))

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
                self.reply(trouble_of(error, self._loader))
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
        new_hand, adding_to = shortcuts.hand_maker(self._binding), shortcuts.adder(self._binding)
        new_card, faces = shortcuts.card_maker(self._binding)
        ops = [(n, op) for n, op in enumerate(QUESTIONS) if asked >> n & 1]
        questions = [(n, shortcuts.question(self._binding, op)) for n, op in ops]
        down_to = [[ask for n, ask in questions if n < depth] for depth in range(10)]
        ask_at_once = shortcuts.interview(self._binding) if len(ops) == len(QUESTIONS) else None
        sheet, put = self._sheet, self._sheet.write_byte
        numbers = hands.translate(_FROM_ZERO)
        dealt = zip(*([faces[card] for card in numbers[at::6]] for at in range(5)), strict=True)
        for cards, depth in zip(dealt, numbers[5::6], strict=True):
            try:
                hand = new_hand()
                add = adding_to(hand)
                for rank, suit in cards:
                    add(new_card(rank, suit))
            except (MemoryError, RecursionError):
                return
            except BaseException:
                sheet.write(bytes([_UNBUILT]) * (1 + len(down_to[depth])))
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
                    answered = sheet.tell() - sheet.rfind(bytes([_BUILT]), 0, sheet.tell())
                    put(_RAISED)
            for ask in down_to[depth][answered:]:
                try:
                    put(YES if ask(hand) else NO)
                except (MemoryError, RecursionError):
                    return
                except BaseException:
                    put(_RAISED)

    def shuffle_decks(self, count: int, size: int, by_text: bool, world: World) -> None:
        """Reply with a line for each deck, and then how often the clock was read.

        A line has a byte for each card, which gives its place in a deck that is not shuffled.
        """
        new_deck, shuffle = self._binding["deck"], self._binding["shuffle"]
        readings = world.clock_readings
        try:
            dealer = shortcuts.dealer(self._binding)
            deal = dealer(new_deck())
            face = shortcuts.face_reader(self._binding, [deal() for _ in range(size)], by_text)
            deal = dealer(new_deck())
            places = {face(deal()): _ZERO + place for place in range(size)}
            for _ in range(count):
                shuffle(deck := new_deck())
                deal = dealer(deck)
                order = [places.get(face(deal()), 255) for _ in range(size)]
                self._sheet.write(bytes(order) + b"\n")
        except BaseException as error:
            self.reply(trouble_of(error, self._loader))
        else:
            self.reply(world.clock_readings - readings)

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
