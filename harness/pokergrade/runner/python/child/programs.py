"""Runs a whole program on one case. See `runner/program.py`."""

import atexit
import builtins
import contextlib
import gc
import io
import json
import os
import sys
from typing import Any

from determinism import Determinism
from loader import Loader
from operations import failure_of
from overlay import Draws, Hooks, event

_SECONDS_TO_TYPE = 3
_SECONDS_TO_WATCH = 10
_exit = os._exit


class Programs:
    """A program, ready to be run once in this process or in each fork of it."""

    def __init__(
        self, plan: dict[str, Any], loader: Loader, hooks: Hooks, determinism: Determinism
    ) -> None:
        self._plan, self._loader, self._hooks, self._determinism = plan, loader, hooks, determinism
        self.lines: list[bytes] = []
        self._testing: Any = __import__("testing") if plan["tests"] else None
        self._stand_ins = loader.stand_ins
        loader.prepare(plan["program"], self._testing and self._testing.soften)

    def warm_up(self) -> None:
        """Import slow libraries once, before any fork."""
        for name in self._plan["preload"]:
            with contextlib.suppress(Exception):
                if self._stand_ins.module(name) is None:
                    __import__(name)
        if self._testing:
            self._testing.calm_hypothesis()
        gc.freeze()

    def run_own_case(self, case: str, started: int) -> None:
        """Run the one case that this process was started for. See `Spawner` in `session.py`."""
        flags = os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0)
        status = 1
        try:
            self.warm_up()
            self.prepare(case.split(" "), os.open(f"{os.environ['POKERGRADE_LANE']}.out", flags))
            os.write(started, b"\n")
            status = self.run_main()
        finally:
            _exit(status)

    def read_line(self) -> bytes:
        self._stand_ins.wait(_SECONDS_TO_TYPE if self.lines else _SECONDS_TO_WATCH)
        if not self.lines:
            event("wants")
            _exit(0)
        event(f"typed {self.lines[0].decode()[:-1]}")
        self._determinism.pause(_SECONDS_TO_TYPE)
        return self.lines.pop(0)

    def prepare(self, fields: list[str], transcript: int) -> None:
        seed, _, _, op, kind = map(int, fields[:5])
        draws, self._hooks.deals = ([int(n) for n in each.split(",") if n] for each in fields[5:7])
        self.lines = bytes.fromhex(fields[7]).splitlines(keepends=True)
        self._hooks.fault = (self._plan["ops"][op] if op >= 0 else "", kind)
        muted = int(fields[9])
        self._hooks.muted = {name for n, name in enumerate(self._plan["ops"]) if muted >> n & 1}
        os.dup2(transcript, 1)
        os.dup2(transcript, 2)
        for name in ("stdout", "stderr"):
            raw = io.FileIO(1, "w", closefd=False)
            stream = io.TextIOWrapper(raw, "utf-8", "surrogateescape", "\n", write_through=True)
            vars(sys).update({name: stream, f"__{name}__": stream})
        self._determinism.reseed(seed)
        self._determinism.use_real_clock(fields[8] == "1")
        Draws(draws).take_over()

    def _run_tests(self, path: str) -> None:
        testing, by_pytest = self._testing, self._plan["tests"] == "pytest"
        vars(builtins)[testing.FAILED] = testing.failed
        self._hooks.tests_file = os.path.abspath(path)
        if by_pytest:
            self._loader.run_main(path, "tests", lambda names: None)
            testing.run_pytest(self._loader.main[path])
            return
        uncalled = testing.Uncalled()
        try:
            self._loader.run_main(path, "__main__", uncalled.watch)
        except SystemExit as leaving:
            event(f"test exit {leaving.code}")
        uncalled.run(self._loader.main[path])

    def _run_file(self) -> int:
        try:
            if self._testing:
                self._run_tests(self._plan["program"])
            else:
                self._loader.run_main(self._plan["program"], "__main__", lambda names: None)
        except SystemExit as leaving:
            if not isinstance(leaving.code, int | None):
                os.write(1, f"{leaving.code}\n".encode(errors="replace"))
            return int(bool(leaving.code))
        return 0

    def run_main(self) -> int:
        try:
            status = self._run_file()
            self._stand_ins.finish()
            atexit._run_exitfuncs()
        except BaseException as error:
            failure = failure_of(error, self._loader)
            if "blocked" in failure:
                event(f"unloaded {json.dumps(self._loader.causes[failure['blocked']])}")
            else:
                event(f"raised {json.dumps(failure)}")
            return 1
        finally:
            with contextlib.suppress(Exception):
                sys.stdout.flush()
        return status
