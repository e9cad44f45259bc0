"""Runs a whole program once for each case, in a forked process. See `runner/program.py`."""

import atexit
import builtins
import contextlib
import ctypes
import gc
import io
import json
import os
import resource
import signal
import struct
import sys
from mmap import mmap
from typing import Any

from draws import Draws
from hooks import Hooks, event
from loader import Loader
from operations import trouble_of
from world import World

_exit = os._exit
_SET_PDEATHSIG, _SET_SECCOMP = 1, 22


class Programs:
    """The server. No student code runs in it, so every case starts from the same state."""

    def __init__(self, plan: dict[str, Any], loader: Loader, hooks: Hooks, world: World) -> None:
        self._plan, self._loader, self._hooks, self._world = plan, loader, hooks, world
        self.lines: list[bytes] = []
        self._transcript = os.open("../transcript", os.O_RDWR | os.O_APPEND)
        with open("../tools/filter", "rb") as file:
            self._filter = ctypes.create_string_buffer(
                instructions := file.read(), len(instructions)
            )
        self._libc = ctypes.CDLL(None)
        self._testing: Any = __import__("testing") if plan["tests"] else None
        loader.prepare(plan["program"], self._testing and self._testing.soften)

    def warm_up(self) -> None:
        """Import slow libraries once, before any fork."""
        for name in self._plan["preload"]:
            with contextlib.suppress(Exception):
                __import__(name)
        if self._testing:
            self._testing.calm_hypothesis()
        gc.freeze()

    def run(self, cases: list[str], sheet: mmap, private: tuple[int, ...]) -> None:
        for case in cases:
            os.ftruncate(self._transcript, 0)
            if (child := os.fork()) == 0:
                status = 1
                try:
                    sheet.close()
                    self._prepare(case.split(" "), private)
                    status = self._run_main()
                finally:
                    _exit(status)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            printed = os.pread(self._transcript, os.fstat(self._transcript).st_size, 0)
            sheet.write(b"%d %s\n" % (status, printed.hex().encode()))
            if status == -signal.SIGPROF:
                return

    def read_line(self) -> bytes:
        if not self.lines:
            event("wants")
            _exit(0)
        event(f"typed {self.lines[0].decode()[:-1]}")
        return self.lines.pop(0)

    def _prepare(self, fields: list[str], private: tuple[int, ...]) -> None:
        seed, microseconds, most_bytes, op, kind = map(int, fields[:5])
        draws, self._hooks.deals = ([int(n) for n in each.split(",") if n] for each in fields[5:7])
        self.lines = bytes.fromhex(fields[7]).splitlines(keepends=True)
        self._hooks.fault = (self._plan["ops"][op] if op >= 0 else "", kind)
        for descriptor in private:
            os.close(descriptor)
        os.dup2(self._transcript, 1)
        os.dup2(self._transcript, 2)
        raw = io.FileIO(1, "w", closefd=False)
        sys.stdout = sys.stderr = io.TextIOWrapper(
            raw, "utf-8", "surrogateescape", write_through=True
        )
        vars(sys).update(__stdout__=sys.stdout, __stderr__=sys.stdout)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
        signal.setitimer(signal.ITIMER_PROF, microseconds / 1e6)
        self._world.reseed(seed)
        Draws(draws).take_over()
        self._forbid_processes()

    def _forbid_processes(self) -> None:
        """The server may start processes. The student's program may not."""
        if len(self._filter):
            whole = struct.pack("HP", len(self._filter) // 8, ctypes.addressof(self._filter))
            self._libc.prctl(_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)
            if self._libc.prctl(_SET_SECCOMP, ctypes.c_ulong(2), whole, 0, 0):
                _exit(1)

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

    def _run_main(self) -> int:
        try:
            if self._testing:
                self._run_tests(self._plan["program"])
            else:
                self._loader.run_main(self._plan["program"], "__main__", lambda names: None)
            atexit._run_exitfuncs()
        except SystemExit as leaving:
            if not isinstance(leaving.code, int | None):
                os.write(1, f"{leaving.code}\n".encode(errors="replace"))
            return int(bool(leaving.code))
        except BaseException as error:
            trouble = trouble_of(error, self._loader)
            if "blocked" in trouble:
                event(f"unloaded {json.dumps(self._loader.causes[trouble['blocked']])}")
            else:
                event(f"raised {json.dumps(trouble)}")
            return 1
        finally:
            with contextlib.suppress(Exception):
                sys.stdout.flush()
        return 0
