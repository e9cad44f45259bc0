"""The student's code as an object that answers questions, in any language."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pokergrade.result import Output
from pokergrade.runner.calls import Call
from pokergrade.runner.project import Job, Project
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
from pokergrade.runner.session import Exchange, Pace, Session

_ADDRESS = re.compile(rb"0x[0-9a-fA-F]{6,16}")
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


class Stumble(Exception):
    """A call that a check relied on has failed."""

    def __init__(self, run: Run) -> None:
        self.run = run


class Student:
    """Starts a driver whenever one is needed, and masks what varies from run to run."""

    def __init__(self, project: Project, job: Job) -> None:
        self.project = project
        self.limits = job.rubric.limits
        root = job.workspace.root
        paths = (f"{job.workspace.work}/", str(job.workspace.work), str(root))
        self._paths = [form.encode() for path in paths for form in (path, json.dumps(path)[1:-1])]
        self._session: Session | None = None
        self._set_aside: dict[str, Run] = {}

    def restart(self) -> None:
        """End the driver, so that the next call finds the code freshly loaded."""
        if self._session:
            self._session.close()

    def exchange(self, request: bytes, pace: Pace | None = None) -> Exchange:
        """Send a request as it is."""
        if not (self._session and self._session.alive):
            self._session = self.project.start()
        return self._session.exchange(request, self.limits.call_seconds, pace)

    def ask(self, calls: Sequence[Call]) -> list[Value]:
        """The value of each call. One that fails raises `Stumble`."""
        run = self.run(calls)
        if run.trouble:
            raise Stumble(run)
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

    def output(self, printed: bytes) -> Output | None:
        """What was printed, masked and capped."""
        text = self._mask(printed).decode(errors="surrogateescape").replace("\r\n", "\n")
        most = self.limits.output_characters
        return Output(text=text[:most], cut=len(text) > most) if text.strip() else None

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
        made, printed = calls[: len(values) + 1], exchange.output
        if isinstance(trouble, Crashed | Overran):
            self.restart()
        if isinstance(trouble, Crashed):
            text = self._mask(printed).decode(errors="surrogateescape")
            trouble, text = self.project.explain(trouble, made, text)
            printed = text.encode(errors="surrogateescape")
        return Run(made, values, trouble, self.output(printed))

    def _replies(self, exchange: Exchange, most: int) -> list[Reply]:
        lines = self._mask(exchange.replies).split(b"\n", most)[:-1]
        read = {line: read_reply(parse_line(line), self.project.causes) for line in set(lines)}
        return [read[line] for line in lines]

    def _mask(self, text: bytes) -> bytes:
        for path in self._paths:
            text = text.replace(path, b"")
        return _ADDRESS.sub(b"0x...", text)


def _request(manner: str, calls: Sequence[Call]) -> bytes:
    return "\n".join([manner, *(each.line() for each in calls)]).encode()
