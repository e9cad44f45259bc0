"""Starts the process that runs an instructor's tests, and answers what they ask of the student."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pokergrade.errors import UsageError
from pokergrade.poker.cards import FULL_DECK, Card, parse_card, rank_of, show, suit_of
from pokergrade.rubric.document import read_text
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.objects import Objects, OutOfReach, RequestFailed
from pokergrade.runner.replies import UNDEALT, Missing, Raised
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.workspace import write_files

SILENT_SECONDS = 300
"""How long a test may run without using the student's code."""
_CHILD = Path(__file__).with_name("child")
_UNWANTED_VARIABLES = (
    "PYTEST_",
    "HYPOTHESIS_",
    "PYTHONOPTIMIZE",
    "PYTHONWARNINGS",
    "PYTHONSAFEPATH",
)
Message = dict[str, Any]
CALLS_IN_A_TEST = 60
"""After as long as this many calls at their limit, a test function is left to a person."""
_NEVER_EXPECTED = ("NotImplementedError", "RecursionError")
_ENDS_A_TEST = ("BaseException", "SystemExit", "KeyboardInterrupt", "GeneratorExit")


@contextmanager
def running_tests(
    options: PytestOptions, seed: int, *, dry: bool = False
) -> Iterator[tuple[Iterator[Message], Callable[[Message], None]]]:
    """Its messages, and a way to reply. A `dry` run only finds the tests and their fixtures.

    It has a process and a folder to itself, so that nothing that is installed, configured or
    loaded here changes what Hypothesis draws, and no student's run affects the next.
    """
    name, text = Path(options.file).name, read_text(Path(options.file))
    plan = {
        "file": name,
        "tests": options.tests,
        "seed": seed,
        "dry": dry,
        "hypothesis": "hypothesis" in text,
        "patience": SILENT_SECONDS,
    }
    env = {
        key: value for key, value in os.environ.items() if not key.startswith(_UNWANTED_VARIABLES)
    }
    env |= {"PYTHONHASHSEED": "0", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    with scratch_folder() as folder:
        files = {path.name: path.read_bytes() for path in _CHILD.glob("*.py")}
        write_files(folder, {**files, f"tests/{name}": text.encode(), "pytest.ini": b""})
        command = [sys.executable, "-X", "utf8", "pytest_runner.py", json.dumps(plan)]
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        child = subprocess.Popen(
            command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=quiet
        )
        assert child.stdin and child.stdout
        replies, said = child.stdin, child.stdout

        def reply(message: Message) -> None:
            with suppress(OSError):
                replies.write(json.dumps(message).encode() + b"\n")
                replies.flush()

        try:
            yield _messages(said, options.file, folder), reply
        finally:
            child.kill()
            with suppress(OSError), child:
                pass


def confirm_tests(options: PytestOptions) -> None:
    """Refuse a file whose tests cannot be found or set up."""
    with running_tests(options, 0, dry=True) as (messages, _):
        for message in messages:
            if (failure := message.get("failure")) and failure["mistake"]:
                raise UsageError(
                    f"`{options.file}`: {failure['text']}. The grader's fixtures are `student`, "
                    "`new_card`, `new_hand` and `new_deck`."
                )


def _messages(lines: Iterator[bytes], file: str, folder: Path) -> Iterator[Message]:
    begun = False
    for line in lines:
        message = json.loads(line)
        begun |= "begin" in message
        if "unusable" in message:
            why = message["unusable"].replace(f"{folder / 'tests'}{os.sep}", "")[:1000]
            raise UsageError(
                f"`{file}` cannot be used. {why}\nMend it. It reaches the student's code through "
                "the fixture `student`, and may import only installed packages."
            )
        if "finished" in message and not begun:
            raise UsageError(f"`{file}` holds no tests. Begin the name of each with `test_`.")
        yield message


@dataclass(frozen=True)
class FailedRequest:
    """A request that failed."""

    error: RequestFailed
    said: str
    name: str


class Forwarder:
    """Puts the requests of one test function at a time to the student's code, within a budget."""

    def __init__(self, objects: Objects, call_seconds: float) -> None:
        self._objects = objects
        self._call_seconds = call_seconds
        self._deadline = 0.0
        self.failures: list[FailedRequest] = []
        self.halt: FailedRequest | OutOfReach | TimeoutError | None = None
        """Why the test was stopped. Its later cases are not tried."""

    def begin(self) -> None:
        """Give a new test function its budget."""
        self._deadline = time.monotonic() + CALLS_IN_A_TEST * self._call_seconds
        self.failures, self.halt = [], None

    def answer(self, request: Message) -> Message:
        """The reply to one request."""
        said, name = request["said"], request["name"]
        if time.monotonic() > self._deadline:
            self.halt = self.halt or TimeoutError()
        if self.halt:
            return {}
        try:
            return self._perform(request["ask"], request["operands"])
        except OutOfReach as error:
            self.halt = error
            return {}
        except RequestFailed as error:
            if error.failure == UNDEALT:
                self.halt = OutOfReach("a hand that the grader cannot fill with five cards")
                return {}
            return self._failed(FailedRequest(error, said, name))

    def _failed(self, failed: FailedRequest) -> Message:
        reply: Message = {"failure": len(self.failures), "lineage": failed.error.lineage}
        self.failures.append(failed)
        match failed.error.failure:
            case Missing(name):
                return reply | {"lineage": "Missing AttributeError", "text": name}
            case Raised(kind, text) if not (
                kind in _NEVER_EXPECTED or failed.error.lineage.endswith(_ENDS_A_TEST)
            ):
                return reply | {"text": text}
        self.halt = failed
        return {}

    def _perform(self, action: str, operands: list[Any]) -> Message:
        if action not in ("card", "hand"):
            return self._objects.perform(action, operands)
        try:
            cards = _cards(operands[0])
            if action == "card" and len(cards) != 1:
                raise ValueError("`new_card` takes one card.")
        except ValueError as error:
            return {"mistake": str(error)}
        if action == "card":
            return {"value": self._card(cards[0]), "said": show(cards)}
        hand = self._objects.perform("make", ["hand"])["value"]
        for card in cards:
            self._objects.perform("make", ["add", _passed(hand), _passed(self._card(card))])
        return {"value": hand, "said": f"[{show(cards)}]"}

    def _card(self, card: Card) -> Any:
        return self._objects.perform("make", ["card", rank_of(card), suit_of(card)])["value"]


def _passed(value: Any) -> Any:
    """A value that was returned, as an operand."""
    return {"held": value["held"]} if isinstance(value, dict) and "held" in value else value


def _cards(given: Any) -> list[Card]:
    match given:
        case int() if given in FULL_DECK:
            return [given]
        case str():
            return [parse_card(word) for word in given.replace(",", " ").split()]
        case {"list": items} | {"tuple": items} | {"set": items} | {"frozenset": items}:
            return [card for item in items for card in _cards(item)]
    raise ValueError(f"`{given}` is not a card. Write such as `AS`, or a number from 0 to 51.")
