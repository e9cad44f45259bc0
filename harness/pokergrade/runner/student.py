"""The student's code as an object that answers questions, in any language."""

import re
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from pokergrade.result import Output, Sentence, joined
from pokergrade.runner.calls import OPERANDS, Call, line_of
from pokergrade.runner.project import Inspection, Job, Project
from pokergrade.runner.replies import (
    GARBLED,
    Answered,
    Crashed,
    Failure,
    Overran,
    Reply,
    Value,
    parse_line,
    read_reply,
)
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.session import Driver, Exchange, Pace
from pokergrade.runner.workspace import Workspace

_MOST_INSPECTED = 40
_CALLS_IN_A_SCRIPT = 10
"""A whole script may take as long as this many calls at their limit."""
_MARK = re.compile(r"\x1emark (\d+ \d)\x1f")
Item = TypeVar("Item")
Product = TypeVar("Product")


@dataclass(frozen=True)
class Run:
    """What came of some calls, made in order until one failed."""

    calls: Sequence[Call]
    """Those that were made. When there is a failure, it came from the last."""
    values: list[Value]
    failure: Failure | None
    output: Output | None


class CallFailed(Exception):
    """A call that a check relied on has failed."""

    def __init__(self, run: Run) -> None:
        self.run = run


class Student:
    """Starts a driver whenever one is needed, and masks what varies from run to run."""

    def __init__(self, project: Project, job: Job) -> None:
        self.project = project
        self.job = job
        self.limits = job.rubric.limits
        self.seed = job.seed
        self._mask = job.workspace.mask
        self._program: str | None = None
        self._session: Driver | None = None
        self._inspected: dict[tuple[Call, ...], Inspection | None] = {}
        self._set_aside: dict[str, Run] = {}

    def restart(self) -> None:
        """End the driver, so that the next call finds the code freshly loaded."""
        if self._session:
            self._session.close()

    def reload(self) -> None:
        """Load the classes afresh. It is cheaper than `restart`, but keeps their process."""
        driver = self._session if self._program is None else None
        if not (driver and driver.alive and self.project.take_over(driver, program=False)):
            self.restart()

    def session(self, program: str | None = None, *, tests: bool = False) -> Driver:
        """The driver of a program, or else of the classes. Only one runs at a time."""
        self.job.workspace.budget.spend()
        if not (self._session and self._session.alive and self._program == program):
            self.restart()
            self._session = (
                self.project.start_program(program, tests=tests)
                if program
                else self.project.start()
            )
            self._program = program
        return self._session

    def exchange(self, request: bytes, pace: Pace | None = None) -> Exchange:
        """Send a request as it is."""
        return self.session().exchange(request, self.limits.call_seconds, pace)

    def inspect(self, calls: Sequence[Call]) -> Inspection | None:
        """Repeat calls under closer watch, for the line of a crash or of undefined behaviour.

        A fault of an earlier question is no part of the last call's, so that question is left out.
        One in making an object is told under the name of the function that has it.
        """
        seen = self._inspect(calls)
        if not seen or seen.answered >= len(calls) - 1:
            return seen
        if OPERANDS[calls[seen.answered].op] == ("hand",) and calls[seen.answered].op != "hand":
            return self.inspect([*calls[: seen.answered], *calls[seen.answered + 1 :]])
        if not (seen.meaning and (name := seen.frames[0].function)):
            return None
        before = Sentence("The fault may be in `{name}()`, which ran before.", name=name)
        return replace(seen, meaning=joined(before, seen.meaning))

    def _inspect(self, calls: Sequence[Call]) -> Inspection | None:
        if (key := tuple(calls)) not in self._inspected and len(self._inspected) < _MOST_INSPECTED:
            self.job.workspace.budget.spend()
            self.restart()
            self._inspected[key] = self.project.inspect(_request("run", calls))
        return self._inspected.get(key)

    def text(self, printed: bytes) -> str:
        """What was printed, masked."""
        return self._mask(printed).decode(errors="surrogateescape").replace("\r\n", "\n")

    def ask(self, calls: Sequence[Call]) -> list[Value]:
        """The value of each call. One that fails raises `CallFailed`."""
        run = self.run(calls)
        if run.failure:
            raise CallFailed(run)
        return run.values

    def run(self, calls: Sequence[Call]) -> Run:
        """Make calls until one fails. An operation that has passed a limit is not tried again."""
        for index, each in enumerate(calls if self._set_aside else ()):
            if earlier := self._set_aside.get(each.op):
                before = self.run(calls[:index])
                return before if before.failure else replace(earlier, values=before.values)
        most = self.limits.call_seconds * _CALLS_IN_A_SCRIPT
        run = self._run("run", calls, lambda _, seconds: seconds < most)
        if isinstance(run.failure, Overran):
            run = self._set_aside[run.calls[-1].op] = replace(
                self.trace(run.calls), values=run.values
            )
        return run

    def trace(self, calls: Sequence[Call]) -> Run:
        """Repeat calls whose last is known to pass a limit, to see where it is stuck."""
        self.restart()
        run = self._run("trace", calls, lambda _, seconds: seconds < self.limits.call_seconds / 2)
        if isinstance(run.failure, Overran) and len(run.calls) == len(calls):
            # Unless it was stopped at a fixed step, how much it printed depends on the machine.
            steady = run.failure.frames or (run.output and run.output.cut)
            # One call that fills the folder by itself is taken for a loop that does not end.
            failure = Overran(run.failure.frames)
            return replace(run, failure=failure, output=run.output if steady else None)
        if not run.failure and self.job.workspace.filled:
            # Many calls filled it, and which of them was the last depends on the machine.
            self.job.workspace.note_timeout()
            return Run(calls, [], Overran(space="files"), None)
        return Run(calls, [], Overran(), None)

    def each(self, calls: Sequence[Call], pace: Pace) -> tuple[list[Reply], Exchange]:
        """Make calls that do not depend on one another, carrying on past exceptions."""
        exchange = self.exchange(_request("each", calls), pace)
        return self._replies(exchange, len(calls)), exchange

    def marks(self, calls: Sequence[Call]) -> list[str]:
        """What a marked copy reports during the last of some calls, or nothing if one fails."""
        if self.run(calls[:-1]).failure:
            return []
        exchange = self.exchange(_request("run", calls[-1:]))
        answered = any(isinstance(each, Answered) for each in self._replies(exchange, 1))
        return _MARK.findall(self.text(exchange.output)) if answered else []

    def output(self, text: str, label: str = "Your code printed") -> Output | None:
        """As much of some output as a report shows."""
        most = self.limits.output_characters
        return Output(text=text[:most], cut=len(text) > most, label=label) if text.strip() else None

    def _run(self, mode: str, calls: Sequence[Call], pace: Pace) -> Run:
        if not calls:
            return Run(calls, [], None, None)
        exchange = self.exchange(_request(mode, calls), pace)
        values: list[Value] = []
        failure: Failure | None = None
        for reply in self._replies(exchange, len(calls)):
            if not isinstance(reply, Answered):
                failure = reply
                break
            values.append(reply.value)
        if failure is None and len(values) < len(calls):
            failure = exchange.ended or GARBLED
        made, printed = calls[: len(values) + 1], self.text(exchange.output)
        if isinstance(failure, Crashed | Overran):
            self.restart()
        if isinstance(failure, Crashed):
            failure, printed = self.project.explain(failure, printed)
        return Run(made, values, failure, self.output(printed))

    def _replies(self, exchange: Exchange, most: int) -> list[Reply]:
        lines = self._mask(exchange.replies).split(b"\n", most)[:-1]
        read = {line: read_reply(parse_line(line), self.project.causes) for line in set(lines)}
        return [read[line] for line in lines]


def _request(mode: str, calls: Sequence[Call]) -> bytes:
    return "\n".join([mode, *map(line_of, calls)]).encode()


class _Cancellable(Student):
    """Counts as too slow once its outcome is no longer wanted."""

    def __init__(self, project: Project, job: Job, unwanted: threading.Event) -> None:
        super().__init__(project, job)
        self._unwanted = unwanted

    def exchange(self, request: bytes, pace: Pace | None = None) -> Exchange:
        def goes_on(replies: bytes, seconds: float) -> bool:
            return not self._unwanted.is_set() and (pace is None or pace(replies, seconds))

        return super().exchange(request, goes_on)


def in_parallel(
    student: Student, work: Callable[[Student, Item], Product], items: Iterable[Item], cores: int
) -> Generator[Product, None, None]:
    """The outcome for each item, in order. Work that is not taken leaves no trace.

    Each item has a driver and a workspace of its own. The student's driver must have been started
    before, so that its code is built.
    """
    job, unwanted = student.job, threading.Event()

    def on_a_clone(item: Item) -> tuple[Product, Workspace]:
        with scratch_folder(job.workspace.root) as root:
            own = replace(job, workspace=Workspace(root))
            clone = _Cancellable(student.project.clone(own), own, unwanted)
            try:
                return work(clone, item), own.workspace
            finally:
                clone.restart()  # On Linux a driver dies with the thread that started it.

    threads = ThreadPoolExecutor(cores)
    try:
        for outcome, used in threads.map(on_a_clone, items):
            job.workspace.filled |= used.filled
            if used.timed_out:
                job.workspace.note_timeout()
            yield outcome
    finally:
        unwanted.set()
        threads.shutdown(cancel_futures=True)
