"""The system calls that a confined Linux process may make, as a seccomp filter."""

import errno
import os
import signal
import struct
import tempfile
from functools import cache
from typing import Any

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek _llseek close
    close_range dup dup2 dup3 pipe pipe2 creat sendfile copy_file_range fadvise64 flock fsync
    fdatasync ftruncate stat lstat fstat newfstatat fstatat64 fstat64 statx statfs fstatfs access
    faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir
    mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap mmap2 mprotect munmap mremap madvise msync mincore membarrier
    futex futex_waitv set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    time times gettimeofday clock_gettime clock_getres getrandom getrusage getrlimit setrlimit
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    uname sysinfo getcpu execve wait4 waitid exit exit_group seccomp
"""
# Any other call fails as if the kernel were too old for it, so that libraries fall back.
_REFUSED = """
    socket socketpair connect bind ptrace process_vm_readv process_vm_writev setsid setpgid
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat truncate
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    link linkat symlink symlinkat mknod mknodat
"""
_FCNTL = (0, 1, 2, 3, 4, 1030)  # Duplicate a descriptor, and get or set its flags.
_IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # Is it a terminal; the same flags.
_PRCTL = (15, 16, 22, 38)  # Get or set a thread's name; add a filter; no new privileges.
_CLONE_THREAD, _CLONE_PARENT, _CLONE_NAMESPACES = 0x10000, 0x8000, 0x7E020000
_OWN_PID = 0x5EED5EED


@cache
def program(*, processes: bool) -> bytes:
    """The filter, compiled. Without libseccomp this raises `ImportError` or `RuntimeError`."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def add(action: int, name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    def allow_if(name: str, *pairs: tuple[int, int], mask: int = 0xFFFFFFFF) -> None:
        conditions = [seccomp.Arg(at, seccomp.MASKED_EQ, mask, value) for at, value in pairs]
        add(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED.split():
        add(seccomp.ALLOW, name)
    for name in _REFUSED.split():
        add(seccomp.ERRNO(errno.EPERM), name)
    for name, at, values in (("fcntl", 1, _FCNTL), ("ioctl", 1, _IOCTL), ("prctl", 0, _PRCTL)):
        for value in values:
            allow_if(name, (at, value))
    allow_if("prctl", (0, 1), (1, signal.SIGKILL))  # Die with the parent.
    allow_if("prlimit64", (0, 0))
    for name in ("kill", "tgkill"):
        allow_if(name, (0, _OWN_PID))
    # Landlock before version 3 lets a file that may only be read be emptied as it is opened.
    for name, at in (("open", 1), ("openat", 2)):
        allow_if(name, (at, 0), mask=os.O_TRUNC)
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow_if(name, (at, os.O_TRUNC | mode), mask=os.O_TRUNC | os.O_ACCMODE)
    if processes:
        allow_if("clone", (0, 0), mask=_CLONE_NAMESPACES | _CLONE_PARENT)
        add(seccomp.ALLOW, "fork")
        add(seccomp.ALLOW, "vfork")
    else:
        allow_if("clone", (0, _CLONE_THREAD), mask=_CLONE_NAMESPACES | _CLONE_THREAD)
    return _compiled(rules)


@cache
def no_processes() -> bytes:
    """A second filter, which takes back the right to start processes or to signal the first."""
    import pyseccomp as seccomp

    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    for name in ("fork", "vfork", "kill", "tgkill"):
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(refuse, name)
    rules.add_rule(refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    return _compiled(rules)


def _compiled(rules: Any) -> bytes:
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def for_this_process(compiled: bytes) -> bytes:
    """The filter with this process as the only one that may be signalled."""
    return compiled.replace(struct.pack("=I", _OWN_PID), struct.pack("=I", os.getpid()))
