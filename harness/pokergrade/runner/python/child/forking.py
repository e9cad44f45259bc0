"""Runs a whole program once for each case, in a forked process, on Linux."""

import ctypes
import os
import resource
import signal
import struct
from mmap import mmap

from programs import Programs

_exit = os._exit
_SET_PDEATHSIG, _SET_SECCOMP = 1, 22


class ForkServer:
    """No student code runs in it, so every case starts from the same state."""

    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._transcript = os.open("../transcript", os.O_RDWR | os.O_APPEND)
        with open("../tools/filter", "rb") as file:
            self._filter = ctypes.create_string_buffer(
                instructions := file.read(), len(instructions)
            )
        self._libc = ctypes.CDLL(None)

    def run(self, cases: list[str], exchange: mmap, private: tuple[int, ...]) -> None:
        for case in cases:
            os.ftruncate(self._transcript, 0)
            if (child := os.fork()) == 0:
                status = 1
                try:
                    exchange.close()
                    self._prepare(case.split(" "), private)
                    status = self._programs.run_main()
                finally:
                    _exit(status)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            printed = os.pread(self._transcript, os.fstat(self._transcript).st_size, 0)
            exchange.write(b"%d %s\n" % (status, printed.hex().encode()))
            if status == -signal.SIGPROF:
                return

    def _prepare(self, fields: list[str], private: tuple[int, ...]) -> None:
        microseconds, most_bytes = map(int, fields[1:3])
        for descriptor in private:
            os.close(descriptor)
        self._programs.prepare(fields, self._transcript)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
        signal.setitimer(signal.ITIMER_PROF, microseconds / 1e6)
        self._forbid_processes()

    def _forbid_processes(self) -> None:
        """The server may start processes. The student's program may not."""
        if len(self._filter):
            whole = struct.pack("HP", len(self._filter) // 8, ctypes.addressof(self._filter))
            self._libc.prctl(_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)
            if self._libc.prctl(_SET_SECCOMP, ctypes.c_ulong(2), whole, 0, 0):
                _exit(1)
