"""How this operating system differs from Linux."""

import os
import signal
import sys
from pathlib import Path

OUT_OF_TIME, OUT_OF_SPACE = -27, -25
"""The statuses of a process that passed a limit: minus Linux's SIGPROF and SIGXFSZ."""
EXECUTABLE = ".exe" if sys.platform == "win32" else ""
STACK_BYTES = 8 << 20
LINKER_FLAGS = (
    # Windows has no dependable weak symbols, so the first definition is made to win.
    ("-static", "-Wl,--allow-multiple-definition", f"-Wl,--stack,{STACK_BYTES}")
    if sys.platform == "win32"
    else ()
)
_NEEDED = {"win32": ("SYSTEMROOT",), "darwin": ("DEVELOPER_DIR", "SDKROOT")}
_WINDOWS_FAULTS = {
    0xC0000005: signal.SIGSEGV,  # An access violation.
    0xC00000FD: signal.SIGSEGV,  # A stack overflow.
    0xC0000094: signal.SIGFPE,
    0xC0000095: signal.SIGFPE,
    0xC000001D: signal.SIGILL,
    0xC0000374: signal.SIGABRT,  # A damaged heap.
    0xC0000409: signal.SIGABRT,
    0x40000015: signal.SIGABRT,
}


def portable() -> bool:
    """Whether to do without all that is Linux's own. `POKERGRADE_PORTABLE=1` has Linux do so."""
    return sys.platform != "linux" or os.environ.get("POKERGRADE_PORTABLE") == "1"


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def least_environment(temporary: Path) -> dict[str, str]:
    """The variables without which nothing runs here."""
    kept = {name: os.environ[name] for name in _NEEDED.get(sys.platform, ()) if name in os.environ}
    if folders := module_libraries():
        kept["LD_LIBRARY_PATH"] = os.pathsep.join(map(str, folders))
    return kept | dict.fromkeys(("TEMP", "TMP") if EXECUTABLE else (), str(temporary))


def module_libraries() -> list[Path]:
    """Where a Python or a compiler that was loaded as an environment module has its libraries.

    A relative entry would be looked for among the student's files, so it is left out.
    """
    entries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    return [Path(each) for each in entries if os.path.isabs(each)]


def status_of(code: int) -> int:
    """An exit code as POSIX would give it: one byte, or minus the signal for a crash."""
    return code if code < 0 else -_WINDOWS_FAULTS.get(code, 0) or code & 0xFF


def silence_crashes() -> None:
    """Keep Windows from holding a crashed child open behind a dialog. Children inherit this."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetErrorMode(0x8003)
