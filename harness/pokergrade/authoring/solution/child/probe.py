"""The Python probe: a binding whose `classify` runs trials. `probe.py` describes their steps."""

import contextlib
import enum
import inspect
import io
import json
import re
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import student

PLAN: dict[str, Any] = {}
_rigged: list[tuple[type, str, Any]] = []


def classify(trial: int, piece: int, _: int) -> str:
    return _outcome(trial)[2000 * piece : 2000 * (piece + 1)]


@lru_cache(maxsize=1)
def _outcome(trial: int) -> str:
    before, steps, rows = PLAN["trials"][trial]
    if steps == ["survey"]:
        return json.dumps(_survey()).encode().hex()
    shown: list[str] = []
    kept: list[Any] = []
    with contextlib.suppress(BaseException):
        _perform(before, [], kept)
        for row in PLAN["rows"][rows]:
            try:
                shown.append(_perform(steps, row, kept[:])[:160])
            except BaseException:
                shown.append("!")
            if shown == ["!"] * 4:
                break
    return "\x1f".join(shown).encode(errors="replace").hex()


def _perform(steps: list[str], row: list[int], stack: list[Any]) -> str:
    printed = io.StringIO()
    screen, sys.stdout = sys.stdout, printed
    try:
        for step in steps:
            number = int(step[1:] or 0)
            if step[0] == "$":
                stack.append(row[number])
            elif step[0] == "[":
                stack[-number:] = [stack[-number:]]
            elif step[0] == "@":
                stack.append(stack[number])
            elif step[0] == "x":
                stack.pop()
            else:
                function = _function(number)
                start = len(stack) - function.__code__.co_argcount
                sys.stdout = printed = io.StringIO()
                stack[start:] = [function(*stack[start:])]
    finally:
        sys.stdout = screen
        while _rigged:
            setattr(*_rigged.pop())
    return _shown(stack[-1], printed.getvalue()) if stack else ""


@cache
def _function(number: int) -> Any:
    names = {"student": student, "rigged": rigged}
    exec(PLAN["functions"][number], names)
    return list(names.values())[-1]


def rigged(deck: Any, deal: str, cards: list[Any]) -> Any:
    """The deck, whose method of this name now deals these cards."""
    _rigged.append((type(deck), deal, getattr(type(deck), deal)))
    setattr(type(deck), deal, lambda _: cards.pop(0))
    return deck


def _shown(value: Any, printed: str) -> str:
    if value is None:
        return f"s:{printed.strip()}" if printed.strip() else "b:0"
    if isinstance(value, enum.Enum):
        return f"e:{value.name}"
    if isinstance(value, int):
        return f"{'b' if isinstance(value, bool) else 'i'}:{int(value)}"
    if isinstance(value, str):
        return f"s:{value}"
    if not value:
        return "b:0"
    if isinstance(value, tuple | list):
        return "*:[0] [1]"
    if isinstance(value, dict):
        return "*:" + " ".join(f"[{json.dumps(key)}]" for key in value if isinstance(key, str))
    return "*:" + " ".join(f".{name}" for name in dir(value) if not name.startswith("_"))


def _survey() -> dict[str, list[Any]]:
    """The routines and constants of the solution, as `declarations.py` has them."""
    found: dict[str, Any] = {}
    for name in PLAN["names"]:
        with contextlib.suppress(Exception):
            found[name] = getattr(student, name)
    routines: list[Any] = []
    constants = list(_constants("student", found))
    for name, value in found.items():
        spelt = f"student.{name}"
        if not inspect.isclass(value):
            if inspect.isfunction(inspect.unwrap(value)):
                routines.append(["function", spelt, "", _parameters(value)])
        elif not issubclass(value, BaseException):
            members = {n: inspect.getattr_static(value, n) for n in dir(value) if n[0] != "_"}
            is_enum = issubclass(value, enum.Enum)
            constants += [] if is_enum else _constants(spelt, members)
            routines += [] if is_enum else _routines(spelt, value)
    return {"routines": [each for each in routines if each[3] is not None], "constants": constants}


def _parameters(function: Any) -> list[Any] | None:
    try:
        if "input" in getattr(getattr(function, "__code__", None), "co_names", ()):
            return None
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return [["cards", "", True]]
    found: list[Any] = []
    for each in listed:
        if each.kind is each.VAR_POSITIONAL:
            found += [[each.name, "", True]] * 5
        elif each.kind < each.VAR_POSITIONAL:
            found.append([each.name, "", each.default is not each.empty])
    return found


def _routines(owner: str, kind: type) -> Iterator[list[Any]]:
    yield ["new", owner, owner, _parameters(kind)]
    fields = [*getattr(kind, "_fields", ()), *getattr(kind, "__dataclass_fields__", ())]
    members: dict[str, Any] = {}
    for base in kind.__mro__[::-1]:
        if base is list:
            members |= {"append": lambda self, card: 0, "pop": lambda self: 0}
        elif base.__name__ in PLAN["names"]:
            members |= vars(base)
            fields += PLAN["fields"].get(base.__name__, [])
    for name, member in members.items():
        if name.startswith("_") and not re.fullmatch("__(str|repr|eq|lt|len)__", name):
            continue
        if name == "__repr__" and name not in PLAN["words"]:
            continue  # A dataclass has made it.
        if isinstance(member, staticmethod | classmethod):
            yield ["function", f"{owner}.{name}", owner, _parameters(getattr(kind, name))]
        elif inspect.isfunction(member):
            listed = _parameters(member)
            yield ["method", name, owner, listed and listed[1:]]
        elif hasattr(member, "__get__"):
            fields.append(name)
    if issubclass(kind, tuple):
        yield ["method", "__eq__", owner, [["other", "", False]]]
    yield from (["field", name, owner, []] for name in dict.fromkeys(fields) if name[0] != "_")


def _constants(holder: str, members: dict[str, Any]) -> Iterator[list[Any]]:
    yield [[name for name, each in members.items() if isinstance(each, int | str)], holder, False]
    for name, value in members.items():
        if isinstance(value, enum.EnumMeta):
            yield [list(value.__members__), f"{holder}.{name}", True]
        elif inspect.isclass(value) and holder != "student":
            yield [[each for each in vars(value) if each[0] != "_"], f"{holder}.{name}", False]
        elif isinstance(value, str | list | tuple | dict) and 4 <= len(value) <= 15:
            for table in (value, value.values()) if isinstance(value, dict) else (value,):
                plain = [each for each in table if type(each) in (int, str)]
                if not isinstance(value, str) or not (value.isalpha() and value[1:].islower()):
                    yield [plain, None, False]
