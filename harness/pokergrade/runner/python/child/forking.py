"""Runs a whole program once for each case, in a forked process, on Linux."""

import ctypes
import os
import resource
import signal
import struct
from mmap import mmap

from programs import Programs

_exit, _stat = os._exit, os.lstat
_SET_PDEATHSIG, _SET_SECCOMP = 1, 22


class ForkServer:
    """No student code runs in it, so every case starts from the same state.

    One limit holds for the size of every file. The transcript starts just short of it, after a hole
    that takes no space, so that output has a small limit and other files a large one.
    """

    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self._transcript = os.open("../transcript", os.O_RDWR | os.O_APPEND)
        with open("../tools/filter", "rb") as file:
            self._filter = ctypes.create_string_buffer(
                instructions := file.read(), len(instructions)
            )
        with open("../tools/listing", "rb") as file:
            self._handed_in = file.read().split(b"\0")[:-1]
            self._dated = os.fstat(file.fileno()).st_mtime
        self._largest_file = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
        self._libc = ctypes.CDLL(None)

    def run(self, cases: list[str], exchange: mmap, private: tuple[int, ...]) -> None:
        """Stop after a case that passes a limit, or leaves the folder for the grader to restore."""
        for case in cases:
            fields = case.split(" ")
            room = int(fields[2])
            start = max(self._largest_file - room, 0)
            os.ftruncate(self._transcript, 0)
            os.ftruncate(self._transcript, start)
            if (child := os.fork()) == 0:
                status = 1
                try:
                    exchange.close()
                    self._prepare(fields, private)
                    status = self._programs.run_main()
                finally:
                    _exit(status)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            size = os.fstat(self._transcript).st_size
            start *= size >= start  # Opening /dev/stdout for writing empties the file.
            printed = os.pread(self._transcript, min(size - start, room), start)
            exchange.write(b"%d %s\n" % (status, printed.hex().encode()))
            if -status in (signal.SIGPROF, signal.SIGXFSZ) or self._folder_changed():
                return

    def _folder_changed(self) -> bool:
        try:
            return any(_stat(path).st_mtime != self._dated for path in self._handed_in)
        except OSError:
            return True

    def _prepare(self, fields: list[str], private: tuple[int, ...]) -> None:
        for descriptor in private:
            os.close(descriptor)
        self._programs.prepare(fields, self._transcript)
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, int(fields[1]) / 1e6)
        self._forbid_processes()

    def _forbid_processes(self) -> None:
        """The server may start processes. The student's program may not."""
        if len(self._filter):
            whole = struct.pack("HP", len(self._filter) // 8, ctypes.addressof(self._filter))
            self._libc.prctl(_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)
            if self._libc.prctl(_SET_SECCOMP, ctypes.c_ulong(2), whole, 0, 0):
                _exit(1)
