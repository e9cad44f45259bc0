"""Finds the test at which the hands that fail part from those that pass.

It starts at the test that decided the answer, and follows the operand that was to blame through
variables and calls. It stops at one that is right about every hand, or where the evidence is split.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokergrade.causes.tree import Node
from pokergrade.checks.code import Code, is_test
from pokergrade.grading.traces import Trace
from pokergrade.poker.cards import Hand
from pokergrade.poker.oracle import Oracle, Traits

_LITERALS = ("truth", "number")


@dataclass(frozen=True)
class Parting:
    """The traces of a sample of hands. Steps are given by their place in the first that fails."""

    code: Code
    oracle: Oracle
    traces: Mapping[Hand, Trace]
    answers: Mapping[Hand, int]
    failing: Sequence[Hand]
    """Hands that went wrong in one way, starting with the one that is shown."""
    passing: Sequence[Hand]
    """Hands of the same category that got the right answer."""

    @property
    def steps(self) -> Trace:
        """The trace of the hand that is shown."""
        return self.traces[self.failing[0]]

    def where_they_part(self) -> int | None:
        """The first test of a result that goes one way when hands fail, and mostly the other."""
        for at, (node, held) in enumerate(self.steps):
            if self._picks_a_result(node) and self._is_shared(at):
                others = self._values(node, self.passing)
                if 2 * others.count({not held}) > len(others):
                    return at
        return None

    def last_failed(self, tests: Sequence[Node]) -> int | None:
        """The last of some tests that was tried and did not hold."""
        return self._last(len(self.steps), lambda at, node: node in tests and not self._held(at))

    def last_held(self) -> int | None:
        """The test that chose the result."""
        return self._last(
            len(self.steps), lambda at, node: self._held(at) and self._picks_a_result(node)
        )

    def blamed(self, at: int) -> Node:
        """The expression behind a step whose value was wrong."""
        while not self._is_sound(self.steps[at].node) and (inner := self._behind(at)) is not None:
            at = inner
        return self.steps[at].node

    def _behind(self, at: int) -> int | None:
        node, held = self.steps[at]
        if node.kind in _LITERALS:
            return self._deciding(node, at)
        if node.kind in ("logic", "not"):
            tried = list(self._places(node.operands, at))
            if node.kind == "logic" and held != (node.operator == "or"):
                return self._likeliest(tried)
            reached = len(self._values(node, self.failing))
            always = (
                tried and len(self._values(self.steps[max(tried)].node, self.failing)) == reached
            )
            return max(tried) if always and self._is_shared(max(tried)) else None
        if node.kind in ("name", "member") and (given := self._assigned(node, at)) is not None:
            value = self.steps[given].node
            return self._deciding(value, at) if value.kind in _LITERALS else given
        # A helper that is called with a number, or again and again, is more likely misused.
        if node.kind == "call" and at and not any(it.number is not None for it in node.parts[1:]):
            value = self.steps[at - 1].node
            once = sum(each.node is node for each in self.steps) == 1
            if once and value.parent.kind == "return" and value.scope.name == node.name:
                return at - 1
        return None

    def _assigned(self, variable: Node, before: int) -> int | None:
        def gives_it(at: int, value: Node) -> bool:
            is_local = variable.kind == "name" and not variable.member
            near = value.scope is variable.scope or not is_local
            return near and _target(value) == variable.plain

        return self._last(before, gives_it)

    def _deciding(self, literal: Node, before: int) -> int | None:
        """The test that led to a plain yes or no, or that should have led to the other."""
        own = list(self._places(_tests_around(literal), before))
        if own and literal.parent.line_of_code.parent.place == 1:
            return _or(self._likeliest(own), max(own))
        others = (
            test
            for each in literal.scope.find("truth", "number", "compare", "logic", "call", "name")
            if _target(each) == _target(literal) and each.plain != literal.plain
            for test in _tests_around(each)
        )
        tried = sorted({*own, *self._places(others, before)})
        return _or(self._likeliest(tried), max(tried, default=None))

    def _likeliest(self, places: Sequence[int]) -> int | None:
        """Of steps that could each have changed the answer, the one that stands out."""

        def suspicion(at: int) -> tuple[bool, int]:
            node, held = self.steps[at]
            never_holds = not any(True in each for each in self._seen[node].values())
            return never_holds, sum((not held) in it for it in self._values(node, self.passing))

        ranked = sorted(
            (suspicion(at), at) for at in places if not self._is_sound(self.steps[at].node)
        )
        is_tied = len(ranked) > 1 and ranked[-1][0] == ranked[-2][0]
        return ranked[-1][1] if ranked and any(ranked[-1][0]) and not is_tied else None

    def _picks_a_result(self, node: Node) -> bool:
        """Unlike a test that sorts the cards, or names them."""
        if not is_test(node):
            return False
        answers = {self.answers[hand] for hand, seen in self._seen[node].items() if True in seen}
        return len(answers) == 1 or bool(self.code.names(node))

    def _is_shared(self, at: int) -> bool:
        """Whether the step is the same on every failing hand that reached it."""
        node, held = self.steps[at]
        return all(each == {held} for each in self._values(node, self.failing))

    def _is_sound(self, node: Node) -> bool:
        """Whether it tells exactly one true fact of a hand, such as that it is a flush."""
        seen = self._seen[node]
        if any(len(each) > 1 for each in seen.values()):
            return False
        told = [True in each for each in seen.values()]
        facts = _facts(Traits(np.array(list(seen), np.uint8), self.oracle))
        return len(set(told)) > 1 and told in facts

    @cached_property
    def _seen(self) -> dict[Node, dict[Hand, set[bool | None]]]:
        seen: dict[Node, dict[Hand, set[bool | None]]] = defaultdict(lambda: defaultdict(set))
        for hand, trace in self.traces.items():
            for node, held in trace:
                seen[node][hand].add(held)
        return seen

    def _values(self, node: Node, hands: Sequence[Hand]) -> list[set[bool | None]]:
        return [self._seen[node][hand] for hand in hands if hand in self._seen[node]]

    def _held(self, at: int) -> bool:
        return bool(self.steps[at].held)

    def _places(self, nodes: Iterable[Node], before: int) -> Iterator[int]:
        latest = {node: at for at, (node, _) in enumerate(self.steps[:before])}
        return (latest[node] for node in nodes if node in latest)

    def _last(self, before: int, fits: Callable[[int, Node], bool]) -> int | None:
        return next((at for at in reversed(range(before)) if fits(at, self.steps[at].node)), None)


def _facts(traits: Traits) -> list[list[bool]]:
    pairs, flush = traits.rank_pairs, traits.flush
    runs = (traits.straight, traits.royal_ranks)
    facts = (flush, *runs, *(run & flush for run in runs), pairs > 0, pairs == 1, pairs == 3)
    return [each.tolist() for each in facts]


def _target(value: Node) -> str | None:
    """The variable that is given a value, or `return`."""
    if value.parent.kind == "return":
        return "return"
    return value.parent.parts[0].plain if value.parent.kind == "assign" and value.place else None


def _tests_around(node: Node) -> list[Node]:
    return [each.parts[0] for each in node.around("if") if each.scope is node.scope]


def _or(place: int | None, otherwise: int | None) -> int | None:
    return otherwise if place is None else place
