"""Confines a new Linux process, between its fork and its exec."""

import ctypes
import os
import resource
import signal
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path

from pokergrade.sandbox import landlock, seccomp
from pokergrade.sandbox.protection import Confinement, in_force
from pokergrade.sandbox.system import STACK_BYTES, module_libraries

FILE_MB = 128
OPEN_FILES = 128
_SET_PDEATHSIG, _SET_SECCOMP, _SET_SECUREBITS, _SET_NO_NEW_PRIVS = 1, 22, 28, 38
_ADDR_NO_RANDOMIZE = 0x40000
_ROOT_IS_ORDINARY = 0b11
_READ_BY_SANITIZERS = [Path("/proc/self", name) for name in ("maps", "cmdline", "environ")]
_CAPABILITY_VERSION = 0x20080522
_LIBRARY_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _must(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _prctl(option: int, *arguments: int) -> None:
    _must(_libc.prctl(option, *map(ctypes.c_ulong, (*arguments, 0, 0, 0)[:4])))


@cache
def _system_files() -> tuple[Path, ...]:
    """Shared libraries, without the folders beside them, where Python packages may be."""
    found = [Path("/etc/ld.so.cache"), Path("/dev/urandom"), Path("/dev/random"), Path("/dev/zero")]
    for folder in {Path(name).resolve() for name in _LIBRARY_FOLDERS}:
        found += [*folder.glob("*.so*"), *folder.glob("*-linux-*")]
    for folder in module_libraries():
        found += filter(Path.is_file, (*folder.glob("*.so"), *folder.glob("*.so.*")))
    return tuple(found)


def die_with_parent() -> None:
    """Have this process killed when its parent ends."""
    _prctl(_SET_PDEATHSIG, signal.SIGKILL)


def _fix_addresses() -> None:
    """Where allowed, lay out the next program's memory the same way every time."""
    _libc.personality(ctypes.c_ulong(_ADDR_NO_RANDOMIZE))


@contextmanager
def confiner(confinement: Confinement) -> Iterator[Callable[[], None]]:
    """A function for the child to call. What takes time is done beforehand, in the parent."""
    parts = in_force(sandboxed=confinement.sandboxed)
    compiled = seccomp.program(processes=confinement.processes) if "seccomp" in parts else None
    read, write = (*_system_files(), *confinement.read), (Path(os.devnull), *confinement.write)
    files = landlock.ruleset(read, write, confinement.listed)
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: FILE_MB << 20,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_STACK: STACK_BYTES,
    }
    if confinement.memory_mb:
        limits[resource.RLIMIT_AS] = confinement.memory_mb << 20
    parent_user = os.geteuid()
    with files if "Landlock" in parts else nullcontext() as rules:

        def confine() -> None:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_SETMASK, [])
            # A change of user, which comes before this, would have cleared the request.
            die_with_parent()
            _fix_addresses()
            if parts or os.geteuid() != parent_user:
                _give_up_powers()
            if rules is not None:
                if confinement.memory_mb is None:
                    landlock.allow_reading(rules, _READ_BY_SANITIZERS)
                landlock.enforce(rules)
            if compiled:
                instructions = seccomp.for_this_process(compiled)
                whole = _Filter(len(instructions) // 8, instructions)
                _prctl(_SET_SECCOMP, 2, ctypes.addressof(whole))
            # Last, as the copy of the parent that runs this may already be over the memory limit.
            for which, most in limits.items():
                try:  # noqa: SIM105 (`suppress` is a call, which may need memory for its frame.)
                    resource.setrlimit(which, (most, most))
                except (ValueError, OSError):
                    pass

        yield confine


def _give_up_powers() -> None:
    _prctl(_SET_NO_NEW_PRIVS, 1)
    # Root would otherwise be offered its powers again at exec, which unfixes addresses.
    with suppress(OSError):
        _prctl(_SET_SECUREBITS, _ROOT_IS_ORDINARY)
    header = ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITY_VERSION, 0))
    _must(_libc.capset(header, bytes(24)))
