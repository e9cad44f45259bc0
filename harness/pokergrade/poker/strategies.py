"""Hypothesis strategies for hands and decks, drawn once for a seed and shrunk on demand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from pokergrade.poker.cards import DeckStep, Hand, Pair

T = TypeVar("T")
Search = Callable[[Callable[[T], None], int, settings], None]
"""Gives each example that it draws under a seed to a test."""

# Ranks to add to a first one, which between them make every category likely.
_SHAPES = (
    *((0, 2, 4, 6, 9), (0, 0, 2, 5, 9), (0, 0, 3, 3, 7), (0, 0, 0, 4, 8), (0, 1, 2, 3, 4)),
    *((0, 0, 0, 5, 5), (0, 0, 0, 0, 6), (9, 10, 11, 12, 0)),
)


@st.composite
def hands(draw: st.DrawFn) -> Hand:
    """A hand of any category, with its suits renamed and its cards in any order."""
    shape, first = draw(st.sampled_from(_SHAPES)), draw(st.integers(0, 12))
    suits = draw(st.permutations(range(4)))
    suited = len(set(shape)) == 5 and draw(st.booleans())
    cards = [
        (first + step) % 13 + 13 * suits[0 if suited else at % 4] for at, step in enumerate(shape)
    ]
    return tuple(draw(st.permutations(cards)))


def pairs_of_hands(test: Callable[[Pair], None], number: int, how: settings) -> None:
    """A `Search` over two hands."""

    @seed(number)
    @how
    @given(st.tuples(hands(), hands()))
    def search(pair: Pair) -> None:
        test(pair)

    search()


def games_with_decks(test: Callable[[list[DeckStep]], None], number: int, how: settings) -> None:
    """A `Search` over what can be done with two decks, as a state machine."""

    class Decks(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.left: dict[int, int] = {}
            self.steps: list[DeckStep] = []

        @rule(deck=st.integers(0, 1))
        def new(self, deck: int) -> None:
            self.left[deck] = 52
            self.steps.append(("new", deck, 0))

        @rule(deck=st.integers(0, 1), count=st.integers(1, 52))
        def deal(self, deck: int, count: int) -> None:
            if not self.left.get(deck):
                self.new(deck)
            count = min(count, self.left[deck])
            self.left[deck] -= count
            self.steps.append(("deal", deck, count))

        def teardown(self) -> None:
            test(self.steps)

    run_state_machine_as_test(seed(number)(Decks), settings=how)


def drawn(search: Search[T], number: int, count: int) -> list[T]:
    """The examples for a seed. They depend on nothing else, so a class can share them."""
    examples: list[T] = []
    with _without_own_constants():
        search(examples.append, number, _settings(count, Phase.generate))
    return examples


class _Counterexample(Exception):
    pass


def shrunk(search: Search[T], number: int, count: int, fails: Callable[[T], bool]) -> T | None:
    """The smallest failing example that can be found, starting from those of `drawn`."""
    failures: list[T] = []
    outcomes: dict[str, bool] = {}

    def test(example: T) -> None:
        if (key := repr(example)) not in outcomes:
            outcomes[key] = len(outcomes) < 150 and fails(example)
        if outcomes[key]:
            failures.append(example)
            raise _Counterexample

    with suppress(_Counterexample), _without_own_constants():
        search(test, number, _settings(count, Phase.generate, Phase.shrink))
    return failures[-1] if failures else None


@contextmanager
def _without_own_constants() -> Iterator[None]:
    """Hypothesis parses every module outside `site-packages` for numbers to draw.

    That is slow, and makes the examples depend on what is imported. It has no setting for this.
    """
    names = vars(providers)
    if not {"_get_local_constants", "Constants", "CONSTANTS_CACHE"} <= names.keys():
        yield
        return
    usual, names["_get_local_constants"] = names["_get_local_constants"], names["Constants"]
    names["CONSTANTS_CACHE"].cache.clear()
    try:
        yield
    finally:
        names["_get_local_constants"] = usual


def _settings(count: int, *phases: Phase) -> Any:
    # Hypothesis would otherwise leave a folder of caches wherever the grader is run.
    # No system can make one inside a file.
    configuration.set_hypothesis_home_dir(__file__)
    return settings(
        settings.get_profile("default"),
        max_examples=count,
        stateful_step_count=6,
        phases=phases,
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
