"""The student's code as an object that answers questions, in any language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pokergrade.result import Output
from pokergrade.runner.calls import Call, line_of
from pokergrade.runner.project import Inspection, Job, Project
from pokergrade.runner.replies import (
    GARBLED,
    Answered,
    Crashed,
    Overran,
    Reply,
    Trouble,
    Value,
    parse_line,
    read_reply,
)
from pokergrade.runner.session import Driver, Exchange, Pace

_MOST_INSPECTED = 40
_CALLS_IN_A_SCRIPT = 10
"""A whole script may take as long as this many calls at their limit."""


@dataclass(frozen=True)
class Run:
    """What came of some calls, made in order until one failed."""

    calls: Sequence[Call]
    """Those that were made. When there is trouble, it came from the last."""
    values: list[Value]
    trouble: Trouble | None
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

    def session(self, program: str | None = None, *, tests: bool = False) -> Driver:
        """The driver of a program, or else of the classes. Only one runs at a time."""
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
        """Repeat calls under closer watch, for the line of a crash or of undefined behaviour."""
        if (key := tuple(calls)) not in self._inspected and len(self._inspected) < _MOST_INSPECTED:
            self.restart()
            self._inspected[key] = self.project.inspect(_request("run", calls))
        return self._inspected.get(key)

    def text(self, printed: bytes) -> str:
        """What was printed, masked."""
        return self._mask(printed).decode(errors="surrogateescape").replace("\r\n", "\n")

    def ask(self, calls: Sequence[Call]) -> list[Value]:
        """The value of each call. One that fails raises `CallFailed`."""
        run = self.run(calls)
        if run.trouble:
            raise CallFailed(run)
        return run.values

    def run(self, calls: Sequence[Call]) -> Run:
        """Make calls until one fails. An operation that has passed a limit is not tried again."""
        for index, each in enumerate(calls if self._set_aside else ()):
            if earlier := self._set_aside.get(each.op):
                before = self.run(calls[:index])
                return before if before.trouble else replace(earlier, values=before.values)
        most = self.limits.call_seconds * _CALLS_IN_A_SCRIPT
        run = self._run("run", calls, lambda _, seconds: seconds < most)
        if isinstance(run.trouble, Overran):
            run = self._set_aside[run.calls[-1].op] = replace(
                self.trace(run.calls), values=run.values
            )
        return run

    def trace(self, calls: Sequence[Call]) -> Run:
        """Repeat calls whose last is known to pass a limit, to see where it is stuck."""
        self.restart()
        run = self._run("trace", calls, lambda _, seconds: seconds < self.limits.call_seconds / 2)
        if isinstance(run.trouble, Overran) and len(run.calls) == len(calls):
            # Unless it was stopped at a fixed step, how much it printed depends on the machine.
            steady = run.trouble.frames or (run.output and run.output.cut)
            return run if steady else replace(run, output=None)
        return Run(calls, [], Overran(), None)

    def each(self, calls: Sequence[Call], pace: Pace) -> tuple[list[Reply], Exchange]:
        """Make calls that do not depend on one another, carrying on past exceptions."""
        exchange = self.exchange(_request("each", calls), pace)
        return self._replies(exchange, len(calls)), exchange

    def output(self, text: str, label: str = "Your code printed") -> Output | None:
        """As much of some output as a report shows."""
        most = self.limits.output_characters
        return Output(text=text[:most], cut=len(text) > most, label=label) if text.strip() else None

    def _run(self, manner: str, calls: Sequence[Call], pace: Pace) -> Run:
        if not calls:
            return Run(calls, [], None, None)
        exchange = self.exchange(_request(manner, calls), pace)
        values: list[Value] = []
        trouble: Trouble | None = None
        for reply in self._replies(exchange, len(calls)):
            if not isinstance(reply, Answered):
                trouble = reply
                break
            values.append(reply.value)
        if trouble is None and len(values) < len(calls):
            trouble = exchange.ended or GARBLED
        made, printed = calls[: len(values) + 1], self.text(exchange.output)
        if isinstance(trouble, Crashed | Overran):
            self.restart()
        if isinstance(trouble, Crashed):
            trouble, printed = self.project.explain(trouble, printed)
        return Run(made, values, trouble, self.output(printed))

    def _replies(self, exchange: Exchange, most: int) -> list[Reply]:
        lines = self._mask(exchange.replies).split(b"\n", most)[:-1]
        read = {line: read_reply(parse_line(line), self.project.causes) for line in set(lines)}
        return [read[line] for line in lines]


def _request(manner: str, calls: Sequence[Call]) -> bytes:
    return "\n".join([manner, *map(line_of, calls)]).encode()
