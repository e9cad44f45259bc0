"""Runs a student's tests so that one failure hides none of the rest."""

import ast
import os
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from overlay import event

FAILED = "__pokergrade_failed__"
_SIMPLE = (ast.Assert, ast.Expr, ast.Assign, ast.AugAssign)
_GUARD = f"try: pass\nexcept AssertionError: {FAILED}()"
_WIDE_GUARD = f"try: pass\nexcept Exception: {FAILED}()"


def soften(body: list[Any], guard: str = _WIDE_GUARD) -> None:
    """Let the statement after a failed one run. Code that may expect the failure is left alone."""
    for at, node in enumerate(body):
        if isinstance(node, _SIMPLE) and not isinstance(getattr(node, "value", None), ast.Constant):
            guarded: Any = ast.parse(guard).body[0]
            for inner in ast.walk(guarded):
                ast.copy_location(inner, node)
            guarded.body, body[at] = [node], guarded
        elif isinstance(node, ast.FunctionDef):
            # A helper's caller may be waiting for its exception.
            leads = node.name == "main" or "test" in node.name.lower()
            soften(node.body, _WIDE_GUARD if leads else _GUARD)
        elif isinstance(node, ast.ClassDef | ast.If | ast.For | ast.While):
            inner_guard = _GUARD if isinstance(node, ast.While) else guard
            soften(node.body, inner_guard)
            soften(getattr(node, "orelse", []), inner_guard)


def failed() -> None:
    """Called where a softened statement has raised."""
    kind, _, traceback = sys.exc_info()
    event(f"test failed {traceback and traceback.tb_lineno} {getattr(kind, '__name__', '')}")


class Uncalled:
    """The tests that a file defines and never runs itself, as it counts on a test runner."""

    def __init__(self) -> None:
        self._called: set[Any] = set()

    def watch(self, namespace: dict[str, Any]) -> None:
        """Note from now on which test functions are called."""
        for name, value in list(namespace.items()):
            if (
                name.startswith("test")
                and isinstance(value, FunctionType)
                and not hasattr(value, "__wrapped__")
            ):
                namespace[name] = self._watched(value)

    def _watched(self, function: Any) -> Any:
        def watched(*arguments: Any, **named: Any) -> Any:
            self._called.add(function)
            return function(*arguments, **named)

        vars(watched)["__wrapped__"] = function
        watched.__name__, watched.__doc__ = function.__name__, function.__doc__
        return watched

    def run(self, module: ModuleType) -> None:
        for name, value in list(vars(module).items()):
            original = (
                getattr(value, "__wrapped__", None) if isinstance(value, FunctionType) else None
            )
            if name.startswith("test") and original and original not in self._called:
                _attempt(name, value)
            elif isinstance(value, type) and value.__module__ == module.__name__:
                _run_class(value)


def _run_class(kind: Any) -> None:
    unittest = sys.modules.get("unittest")
    if unittest and issubclass(kind, unittest.TestCase):
        result = unittest.defaultTestLoader.loadTestsFromTestCase(kind).run(unittest.TestResult())
        event(f"test {[str(test) for test, _ in result.failures + result.errors]}")
    elif kind.__name__.startswith("Test"):
        for name in (each for each in vars(kind) if each.startswith("test")):
            _attempt(name, lambda name=name: _run_method(kind(), name))  # type: ignore[misc]


def _run_method(tests: Any, name: str) -> None:
    if setup := getattr(tests, "setup_method", None):
        setup(*[name][: setup.__code__.co_argcount - 1])
    getattr(tests, name)()


def _attempt(name: str, test: Callable[[], Any]) -> None:
    try:
        event(f"test {name} {test() is False}")
    except Exception as error:
        event(f"test {name} {type(error).__name__}")


class _Outcomes:
    def pytest_runtest_logreport(self, report: Any) -> None:
        event(f"test {report.when} {report.outcome}")


def run_pytest(module: ModuleType) -> None:
    """pytest takes the module as it is already loaded, under the name of its file."""
    pytest: Any = __import__("pytest")
    file = str(module.__file__)
    sys.modules[os.path.basename(file).removesuffix(".py")] = module
    off = [f"-pno:{name}" for name in ("terminal", "cacheprovider", "faulthandler", "logging")]
    here = os.path.dirname(file)
    where = ["-c", os.devnull, f"--rootdir={here}", f"--confcutdir={here}"]
    pytest.main([*off, *where, "--capture=no", "--assert=plain", file], plugins=[_Outcomes()])


def calm_hypothesis() -> None:
    """Our clock jumps, which Hypothesis would take for slowness."""
    if hypothesis := sys.modules.get("hypothesis"):
        checks = list(hypothesis.HealthCheck)
        hypothesis.settings.register_profile(
            "graded",
            deadline=None,
            database=None,
            derandomize=True,
            suppress_health_check=checks,
            phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate],
        )
        hypothesis.settings.load_profile("graded")
