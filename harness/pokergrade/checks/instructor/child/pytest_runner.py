"""Runs an instructor's tests under pytest, outside the sandbox, and tells the grader of each."""

import faulthandler
import functools
import inspect
import json
import os
import random
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from proxies import Aborted, Connection, StudentProxy

_MISTAKES = (NameError, ImportError, SyntaxError, pytest.FixtureLookupError)
_FIXTURES = {"student", "new_card", "new_hand", "new_deck"}
_LAST_STEPS = 8


class GraderPlugin:
    """The plugin that supplies the fixtures and reports the outcomes."""

    def __init__(self, connection: Connection, plan: dict[str, Any]) -> None:
        self._connection = connection
        self._plan = plan
        self._failure: dict[str, Any] | None = None
        self._skipped = False

    @pytest.fixture(scope="session")
    def student(self) -> StudentProxy:
        """The student's classes and functions, by name."""
        return StudentProxy(self._connection)

    @pytest.fixture(scope="session")
    def new_card(self) -> Callable[[str | int], Any]:
        """Makes a card of `"AS"`, or of a number from 0 to 51."""
        return lambda card: self._connection.ask(f"new_card({card!r})", "Card", "card", card)

    @pytest.fixture(scope="session")
    def new_hand(self) -> Callable[[str | Iterable[str | int]], Any]:
        """Makes a hand of `"AS KS QS JS 10S"`, or of a list of such cards or numbers."""

        def make(cards: str | Iterable[str | int] = "") -> Any:
            return self._connection.ask(f"new_hand({cards!r})", "PokerHand", "hand", cards)

        return make

    @pytest.fixture(scope="session")
    def new_deck(self) -> Callable[[], Any]:
        """Makes a deck."""
        return lambda: self._connection.ask("deck", "Deck", "make", "deck")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = [
                line[1:].strip() for line in report.longreprtext.split("\n") if line[:1] == "E"
            ]
            self._connection.say(unusable=" ".join(lines) or report.longreprtext)

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        wanted = set(self._plan["tests"])
        names = {item: {item.originalname, item.cls and item.cls.__name__} for item in items}
        if unknown := wanted.difference(*names.values()):
            self._connection.say(unusable=f"It has no test named `{min(unknown)}`.")
        items[:] = [item for item in items if not wanted or names[item] & wanted]
        for test in {item.function for item in items if hasattr(item.function, "hypothesis")}:
            self._adapt(test)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        """Every fixture is made anew for each test function, so one failure costs one test."""
        items: list[Any] = session.items
        for item, following in zip(items, [*items[1:], None], strict=False):
            same = following and following.function == item.function
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following if same else None)
        return True

    def pytest_runtest_logstart(self) -> None:
        self._failure, self._skipped = None, False
        self._connection.steps.clear()
        random.seed(self._plan["seed"])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Function) -> Generator[None, Any, Any]:
        told = (inspect.getdoc(item.function) or "").partition("\n\n")[0]
        name = item.originalname.removeprefix("test").replace("_", " ").strip()
        title = " ".join(told.split()).rstrip(".") or name[:1].upper() + name[1:] or "Test"
        self._connection.say(begin=item.nodeid.partition("[")[0], title=title)
        done = yield
        self._connection.say(skipped=self._skipped and not self._failure, failure=self._failure)
        return done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Function, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        steps = self._connection.steps[-_LAST_STEPS:]
        report: Any = yield
        self._skipped |= report.skipped
        if report.failed and call.excinfo and not self._failure:
            self._failure = _account_of(call.excinfo, self._plan["file"]) | {"steps": steps}
            self._failure["mistake"] |= _FIXTURES.isdisjoint(item.fixturenames)
        return report

    def _adapt(self, test: Any) -> None:
        import hypothesis

        inner = test.hypothesis.inner_test

        @functools.wraps(inner)
        def example(*given: Any, **named: Any) -> Any:
            self._connection.steps.clear()
            return inner(*given, **named)

        test.hypothesis.inner_test = example
        hypothesis.seed(self._plan["seed"])(test)


def _account_of(caught: pytest.ExceptionInfo[BaseException], file: str) -> dict[str, Any]:
    error = caught.value
    while inner := getattr(error, "exceptions", None):
        error = inner[0]
    own = [entry.lineno + 1 for entry in caught.traceback if os.path.basename(entry.path) == file]
    wrong = isinstance(error, AssertionError | pytest.fail.Exception)
    text = str(error) if wrong else f"{type(error).__name__}: {error}"
    if isinstance(error, pytest.FixtureLookupError):
        text = f"there is no fixture `{error.argname}`"
    misused = type(error).__module__.startswith("hypothesis") and isinstance(error, TypeError)
    misused |= not wrong and "StandIn" in text and "unsupported operand" not in text
    return {
        "failure": getattr(error, "failure", None),
        "halted": isinstance(error, Aborted),
        "mistake": (isinstance(error, _MISTAKES) or misused) and not hasattr(error, "failure"),
        "text": text,
        "line": own[-1] if own else None,
    }


def _configure_hypothesis() -> None:
    from hypothesis import HealthCheck, Phase, settings

    settings.register_profile(
        "pokergrade",
        parent=settings.get_profile("default"),
        database=None,
        deadline=None,
        phases=(Phase.explicit, Phase.generate, Phase.target, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("pokergrade")


def _refuse_the_missing() -> None:
    """A method that was never written must not pass for one that raises."""
    raises: Any = pytest.raises

    @contextmanager
    def guarded(expected: Any, named: Any) -> Iterator[Any]:
        with raises(expected, **named) as caught:
            yield caught
        if caught.typename == "Missing" and expected is not AttributeError:
            raise caught.value

    vars(pytest)["raises"] = lambda expected, *call, **named: (
        raises(expected, *call, **named) if call else guarded(expected, named)
    )


def main() -> None:
    plan = json.loads(sys.argv[1])

    def reset_watchdog() -> None:
        faulthandler.dump_traceback_later(plan["patience"], exit=True, file=2)

    reset_watchdog()
    connection = Connection(reset_watchdog)
    if plan["hypothesis"]:
        _configure_hypothesis()
    _refuse_the_missing()
    random.seed(plan["seed"])
    options = ["-s", "--tb=line", "--import-mode=importlib", "-c", "pytest.ini", "--noconftest"]
    for plugin in ("cacheprovider", "faulthandler"):
        options += ["-p", f"no:{plugin}"]
    if plan["dry"]:
        options.append("--setup-plan")
    status = pytest.main(
        [*options, f"tests/{plan['file']}"], plugins=[GraderPlugin(connection, plan)]
    )
    connection.say(finished=int(status))
    os._exit(0)


if __name__ == "__main__":
    main()
