"""Where each bound operation is in the student's code, and what the student calls it."""

import ast
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pokergrade.poker.cards import SUIT_NAMES, rank_of, show, suit_of
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Location
from pokergrade.runner.calls import CLASS_OF, CONSTRUCTORS, OPERANDS, Call
from pokergrade.runner.project import Job
from pokergrade.runner.python.outline import (
    Definition,
    defines,
    definitions,
    home_of,
    names_used,
)
from pokergrade.runner.python.targets import BindingText, Target

_NOT_METHODS = (*CONSTRUCTORS, "classify")
_SPELLINGS = {"text": "str({0})", "equal": "{0} == {1}", "size": "len({0})"}
_ASKS_FOR_LIST = re.compile(r"\btype\(.*\blist\b")
_USUAL_NAMES = {
    "rank": "rank",
    "suit": "suit",
    "text": "__str__",
    "equal": "__eq__",
    "size": "__len__",
}


@cache
def _default_names() -> dict[str, list[str]]:
    text = (Path(__file__).with_name("child") / "binding.py").read_text(encoding="utf-8")
    return names_used(text) | {"category": []}


class BoundNames:
    """The student's names for the operations, as far as they can be told without running code."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._sources = job.layout.sources
        self._text = BindingText(job.binding.text)
        self._own = job.binding.functions.keys() & OPERANDS.keys()
        self._targets = {op: found for op in self._own if (found := self._target(op))}
        used = names_used(job.binding.text)
        self._names = _default_names() | {op: self._names_of(op, used[op]) for op in self._own}
        more = {name: home.path for name in job.names if (home := home_of(name, job.layout))}
        self.homes = more | self._find_homes()
        """The file to take each of the student's names from."""

    def asked(self) -> dict[str, list[str]]:
        """The names that the binding uses for each operation that the student is to write."""
        unasked = self._replaced() | {*self._job.rubric.omit}
        return {op: [] if op in unasked else names for op, names in self._names.items()}

    def free_functions(self) -> dict[str, str]:
        """The operations that are done by a function outside any class, with its name."""
        return {
            op: target.name
            for op, target in self._targets.items()
            if not target.is_member and not self._is_class(target.name)
        }

    def mentions_function(self) -> bool:
        """Whether the code may have the assignment's one function, or a binding asks for it."""
        if not (op := self._job.interface.function):
            return False
        named = re.compile(rf"\b{self._maker(op)}\b")
        return op in self._own or any(named.search(source.text) for source in self._sources)

    def spell(self, call: Call, operands: Sequence[str]) -> str:
        """The call as the student would write it."""
        op = self._in_place_of(call.op)
        name, target = self._bound_name(op), self._targets.get(op)
        if op == "hand" and self._job.binding.hand_from != "add":
            return f"{name}({self._job.binding.hand_from})"
        if op in _NOT_METHODS or (target and not target.is_member):
            return f"{name}({', '.join(operands)})"
        if name.startswith("__"):
            return _SPELLINGS.get(op, f"{{0}}.{name}()").format(*operands)
        if self._is_attribute(op):
            return f"{operands[0]}.{name}"
        return f"{operands[0]}.{name}({', '.join(operands[1:])})"

    def spell_card(self, card: int) -> str:
        """The expression that makes this card."""
        if "card" in self._own:
            return f"[{show([card])}]"
        return f"Card({rank_of(card)}, Card.{SUIT_NAMES[suit_of(card)].upper()})"

    def name(self, op: str) -> str:
        """The student's name for an operation."""
        name = self._bound_name(op := self._in_place_of(op))
        return name if self._is_attribute(op) else f"{name}()"

    def definition(self, op: str) -> Location | None:
        """Where the student wrote it, or else where its class begins."""
        owner = self._owner(op := self._in_place_of(op))
        found = self._bound(op) or self._defined(owner, [owner or ""])
        if found is None:
            return None
        return Location(file=found.file, line=found.node.lineno, function=found.node.name)

    def plan(self) -> dict[str, Any]:
        """What the driver has to know of the binding."""
        binding = self._job.binding
        return {
            "text": binding.text,
            "functions": list(binding.functions),
            "extras": binding.extras,
            "hand_from": binding.hand_from,
            "called": sorted(self._text.called_members()),
            "deck_class": self._owner("deck"),
            "hooks": self._hooks(),
        }

    def _hooks(self) -> dict[str, dict[str, str]]:
        """For each class, the operation of every name that a bound method may have.

        Functions outside any class stand under the empty name.
        """
        found: dict[str, dict[str, str]] = {}
        free, passed_over = self.free_functions(), {*_NOT_METHODS, *self._replaced()}
        for op in (each for each in OPERANDS if each not in passed_over):
            if (owner := "" if op in free else self._owner(op)) is not None:
                names = self._names[op][:1] if op in free or op == "category" else self._names[op]
                found[owner] = dict.fromkeys(names, op) | found.get(owner, {})
        # The list gets a class of ours, which must not fail a test of its type.
        inspected = any(_ASKS_FOR_LIST.search(source.text) for source in self._sources)
        if "deck" in free and "pop" in self._names["deal"] and not inspected:
            found.setdefault("", {})[free["deck"]] = "deck"
        return found

    def _replaced(self) -> set[str]:
        """The operations that the binding does by way of another."""
        return {op for op in OPERANDS if self._in_place_of(op) != op}

    def _in_place_of(self, op: str) -> str:
        if op == "add" and self._job.binding.hand_from != "add":
            return "hand"
        if self._job.binding.has_classifier and any(op == each.id for each in QUESTIONS):
            return "category"
        return op

    def _target(self, op: str) -> Target | None:
        """A maker's target is its class, whichever of its methods is called."""
        targets = self._text.targets(op)
        if op not in _NOT_METHODS:
            return next(iter(targets), None)
        made = (each.owner or each.name for each in targets if each.owner or not each.is_member)
        return next((Target(name, is_member=False, is_called=True) for name in made), None)

    def _names_of(self, op: str, used: list[str]) -> list[str]:
        if (target := self._targets.get(op)) is None:
            return [] if op in _NOT_METHODS else used
        return list(dict.fromkeys([target.name, *used])) if target.is_member else [target.name]

    def _maker(self, op: str) -> str | None:
        """The class or function that makes what an operation works on. A list has none."""
        return next(iter(self._names[CLASS_OF[op]]), None)

    def _is_class(self, name: str) -> bool:
        """As it is defined, or if it is not, as it is spelt."""
        found = (each for source in self._sources for each in definitions(source))
        kinds = [type(d.node) for d in found if d.node.name == name and not d.owner]
        return ast.ClassDef in kinds if kinds else name[0].isupper()

    def _owner(self, op: str) -> str | None:
        """The class that an operation belongs to."""
        target, maker = self._targets.get(op), self._maker(op)
        if target and target.owner:
            return target.owner
        if CLASS_OF[op] not in self._own or (maker and self._is_class(maker)):
            return maker
        # A function makes the object, so only the name of a class can tell.
        found = (each.node for source in self._sources for each in definitions(source))
        classes = (node.name for node in found if isinstance(node, ast.ClassDef))
        return next((name for name in classes if name.lower().endswith(CLASS_OF[op])), None)

    def _find_homes(self) -> dict[str, str]:
        layout, function = self._job.layout, self._job.interface.function
        ops = [function] if function else self._job.interface.makers
        makers = {op: name for op in ops if (name := self._maker(op))}
        homes = {name: home_of(name, layout) for name in makers.values()}
        if function:
            homes = {name: home or next(iter(self._sources), None) for name, home in homes.items()}
        # A hand may accept only the cards of the class beside it, and a card only its constants.
        card = makers.get("card", "")
        if (beside := homes.get(makers.get("hand", ""))) and defines(beside, card, always=True):
            homes[card] = beside
        beside = homes.get(makers.get(function or "card", ""))
        for name in self._text.students_names():
            is_own = beside and beside.path not in layout.untouched
            near = beside and is_own and defines(beside, name, always=True)
            homes.setdefault(name, beside if near else home_of(name, layout))
        return {name: home.path for name, home in homes.items() if home}

    def _is_attribute(self, op: str) -> bool:
        if target := self._targets.get(op):
            return not target.is_called
        found = self._bound(op)
        return op in ("rank", "suit") and (found is None or bool(found.node.decorator_list))

    def _defined(self, owner: str | None, names: Sequence[str]) -> Definition | None:
        path = self.homes.get(owner or "")
        home = [
            source
            for source in self._sources
            if (source.path == path if path else owner and defines(source, owner))
        ]
        found = [each for source in home for each in definitions(source)]
        for name in names:
            # The last definition is the one that Python keeps. Any class may be a base of ours.
            named = [each for each in reversed(found) if each.node.name == name]
            inherited = [each for each in named if each.owner not in self.homes]
            if best := [each for each in named if each.owner == owner] or inherited:
                return best[0]
        return None

    def _bound(self, op: str) -> Definition | None:
        target = self._targets.get(op)
        if target and not target.is_member:
            names = ["__init__"] * self._is_class(target.name) + [target.name]
            return self._defined(target.name, names)
        made = op in CONSTRUCTORS
        return self._defined(self._owner(op), ["__init__"] if made else self._names[op])

    def _bound_name(self, op: str) -> str:
        target = self._targets.get(op)
        if target and not target.is_member:
            return target.name
        if op in CONSTRUCTORS:
            return self._maker(op) or op
        if found := self._bound(op):
            return found.node.name
        usual = None if op in self._own else _USUAL_NAMES.get(op)
        return usual or next((name for name in self._names[op] if name != "method"), op)
