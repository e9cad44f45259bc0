"""Runs a program's cases without `fork`: each in a new process, and several at once.

It takes the place of a forking driver, with the same requests and replies. The child finds its
case in `POKERGRADE_CASE`, and writes one byte to its standard output when the student's code is
about to run. From then on its time counts.
"""

import os
import shutil
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

from pokergrade.errors import GraderError
from pokergrade.runner.session import START_SECONDS, Exchange, Pace
from pokergrade.runner.workspace import Workspace, overflowing, remove_tree
from pokergrade.sandbox import Confinement, Process
from pokergrade.sandbox.system import OUT_OF_SPACE, OUT_OF_TIME
from pokergrade.sandbox.watch import TICK, Watch

_MOST_AT_ONCE = 8


class Relay:
    """Each lane has its own copy of the submission, as a program may write files."""

    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        workspace: Workspace,
        confinement: Confinement,
        memory_mb: int,
    ) -> None:
        self._command, self._env, self._confinement = command, env, confinement
        self._work, self._memory_mb = workspace.work, memory_mb
        self._timed_out = workspace.note_timeout
        count = min(os.cpu_count() or 1, _MOST_AT_ONCE)
        self._lanes = [workspace.root / f"lane{number}" for number in range(count)]
        for lane in self._lanes:
            remove_tree(lane)
            shutil.copytree(workspace.work, lane)
        self.alive = True

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        """Run cases, up to the first that runs out of time. Each names its own limit."""
        cases = request.decode().split("\n")[1:]
        free: SimpleQueue[Path] = SimpleQueue()
        for lane in self._lanes:
            free.put(lane)
        unwanted = threading.Event()

        def run(case: str) -> tuple[int, bytes, float]:
            lane = free.get()
            try:
                return self._run(case, lane, unwanted)
            finally:
                free.put(lane)

        replies, spent, too_slow = b"", 0.0, False
        with ThreadPoolExecutor(len(self._lanes)) as threads:
            try:
                for status, printed, used in threads.map(run, cases):
                    replies += b"%d %s\n" % (status, printed.hex().encode())
                    spent += used
                    too_slow = bool(used and pace and not pace(replies, spent))
                    if too_slow or status == OUT_OF_TIME:
                        break
            finally:
                unwanted.set()
                threads.shutdown(cancel_futures=True)
        return Exchange(replies, b"", None, too_slow, spent)

    def close(self) -> None:
        """No process outlasts an exchange."""
        self.alive = False

    def _run(self, case: str, lane: Path, unwanted: threading.Event) -> tuple[int, bytes, float]:
        """The status, the transcript, and roughly the CPU seconds."""
        fields = case.split(" ")
        seconds, most_bytes = int(fields[1]) / 1e6, int(fields[2])
        transcript, typed = lane.with_suffix(".out"), lane.with_suffix(".in")
        transcript.write_bytes(b"")
        typed.write_bytes(bytes.fromhex(fields[7]))
        env = {**self._env, "POKERGRADE_CASE": case, "POKERGRADE_LANE": f"../{lane.name}"}
        confinement = replace(self._confinement, write=(lane, transcript, typed))
        process = Process(self._command, lane, env, confinement)
        watch, started, said = Watch(START_SECONDS, self._timed_out), False, b""
        try:
            while not unwanted.is_set():
                status = process.status()
                signalled, printed = process.hear(TICK if status is None else 0)
                said = (said + printed)[-500:]
                if signalled and not started:
                    watch, started = Watch(seconds, self._timed_out), True
                if status is not None:
                    break
                if watch.due():
                    usage = process.usage()
                    full = usage.memory_mb > self._memory_mb or overflowing(lane)
                    if watch.overran(usage) or full or transcript.stat().st_size > most_bytes:
                        status = OUT_OF_TIME
                        break
            else:
                return OUT_OF_TIME, b"", 0
        finally:
            process.end()
        if not started:
            text = said.decode(errors="replace").strip()
            raise GraderError(f"The driver did not start. Run `pokergrade doctor`. It said: {text}")
        with transcript.open("rb") as file:
            printed = file.read(most_bytes)
            status = OUT_OF_SPACE if file.read(1) else status
        return status, printed.replace(os.fsencode(lane), os.fsencode(self._work)), watch.spent
