"""Finds the C++ compiler, and runs it and its tools in the sandbox."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pokergrade.errors import GraderError, MissingCompiler
from pokergrade.sandbox import Confinement, Process, Watcher
from pokergrade.sandbox.account import revoke_writing
from pokergrade.sandbox.system import least_environment, portable

CHILD = Path(__file__).with_name("child")
MEMORY_MB = 2048
_OUTPUT_BYTES = 1 << 20
_GOLD = Path("/usr/bin/ld.gold")
_SYSTEM_LIBRARIES = tuple(map(Path, ("/lib", "/lib64", "/usr/lib", "/usr/lib64")))
_WRAPPERS = ("ccache", "sccache", "distcc")
_CURE = (
    "Install g++ or clang++ (on Windows, from MSYS2: Visual C++ will not do), or name a compiler "
    "in `CXX` or in the rubric's `compiler`."
)
_FLAGS = ("-O0", "-pipe", "-fno-stack-protector", "-fdiagnostics-color=never")
_KEEP_RANDOM_SHUFFLE = "-D_LIBCPP_ENABLE_CXX17_REMOVED_RANDOM_SHUFFLE"
_WARNINGS = ("-Wreturn-type", "-Wuninitialized", "-Warray-bounds")
# Each is used where the compiler accepts it. The last two keep a missing `return` from trapping.
_OPTIONAL_FLAGS = (
    "-ftrivial-auto-var-init=pattern",
    "-fno-strict-return",
    "-fno-unreachable-traps",
)


@dataclass(frozen=True)
class Compiler:
    """A compiler that is known to work."""

    command: tuple[str, ...]
    name: str
    """Such as "g++ 12.2.0"."""
    flags: tuple[str, ...]
    files: tuple[Path, ...]
    """All that it needs to read."""
    path: str
    """Where it finds its assembler and linker."""
    quick_linker: tuple[str, ...]
    """Flags for a quicker linker, if there is one. Only the usual one's errors are read."""

    @property
    def libraries(self) -> list[Path]:
        """Its own shared libraries, which what it builds may need."""
        return [it for it in self.files if ".so" in it.name and it.parent not in _SYSTEM_LIBRARIES]


@dataclass(frozen=True)
class ToolRun:
    """What came of running a tool."""

    status: int | None
    """None when it passed a limit."""
    output: str


@dataclass(frozen=True)
class Toolchain:
    """The compiler and its companions, confined to one folder."""

    compiler: Compiler
    folder: Path
    seconds: float
    sandboxed: bool
    also_read: tuple[Path, ...] = ()
    timed_out: Callable[[], None] = field(default=lambda: None, compare=False)

    def compile(self, *arguments: str | Path) -> ToolRun:
        """Run the compiler."""
        return self.run([*self.compiler.command, *self.compiler.flags, *map(str, arguments)])

    def fault(self, failed: ToolRun) -> GraderError:
        """The error for a failure that no student's code has caused."""
        return GraderError(
            f"{self.compiler.name} failed, through no fault of the submission. Check that the "
            "temporary folder has room, that memory is free and that the compiler works, with "
            f"`pokergrade doctor`. It said: {failed.output.strip()[-500:] or 'nothing'}"
        )

    def tool(self, name: str, *arguments: str) -> str:
        """What a companion of the compiler prints, or nothing if it is not installed."""
        found = shutil.which(name, path=self.compiler.path)
        return self.run([found, *arguments]).output if found else ""

    def run(self, command: Sequence[str]) -> ToolRun:
        """Run a command to its end, or to its limit."""
        confinement = Confinement(
            read=(*self.compiler.files, *self.also_read),
            write=(self.folder,),
            # gold lists each folder in which it looks for a library.
            listed=_SYSTEM_LIBRARIES if self.compiler.quick_linker else (),
            memory_mb=MEMORY_MB,
            processes=True,
            sandboxed=self.sandboxed,
        )
        env = {"PATH": self.compiler.path, "LC_ALL": "C", "TMPDIR": "."}
        watcher = Watcher(MEMORY_MB, _OUTPUT_BYTES, self.timed_out)
        try:
            with closing(Process(command, self.folder, env, confinement)) as process:
                watched = watcher.wait(process, self.seconds)
        finally:
            revoke_writing(self.folder)
        output = b"" if watched.status is None else watched.output
        return ToolRun(watched.status, output.decode(errors="replace").replace("\r\n", "\n"))


@cache
def our_sources() -> dict[str, bytes]:
    """The driver and its headers, to be copied to where the compiler may read them."""
    files = sorted(path for path in CHILD.rglob("*") if path.is_file())
    return {path.relative_to(CHILD).as_posix(): path.read_bytes() for path in files}


def find_compiler(named: str | None) -> Compiler:
    """The one that the rubric names, or else `CXX`, or else the first that is installed."""
    found = _find(named or os.environ.get("CXX", ""), os.environ.get("PATH", os.defpath))
    return replace(found, flags=(*found.flags, "-DPOKERGRADE_PORTABLE")) if portable() else found


@cache
def _find(named: str, path: str) -> Compiler:
    folders = [each for each in path.split(os.pathsep) if Path(each).name not in _WRAPPERS]
    words = [named] if os.path.isfile(named) else shlex.split(named, posix=os.name == "posix")
    words = [word for word in words if Path(word).name not in _WRAPPERS]
    for name in words[:1] or ("g++", "clang++", "c++"):
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return _examine((os.path.abspath(found), *words[1:]))
    wanted = f"The C++ compiler `{named}`" if words else "A C++ compiler"
    raise MissingCompiler(f"{wanted} is needed, and was not found. {_CURE}")


def _examine(command: tuple[str, ...]) -> Compiler:
    path = os.pathsep.join([os.path.dirname(command[0]), "/usr/bin", "/bin"])

    def ask(*arguments: str, source: str = "") -> subprocess.CompletedProcess[str]:
        env = {"PATH": path, "LC_ALL": "C", **least_environment(Path(tempfile.gettempdir()))}
        return subprocess.run(
            [*command, *arguments], input=source, env=env, capture_output=True, errors="replace"
        )

    preprocess = ("-E", "-x", "c++", "-")
    try:
        trial = ask("-v", "-dM", "-std=gnu++17", *preprocess, source="#include <cstddef>\n")
    except OSError as error:
        raise MissingCompiler(f"`{command[0]}` cannot be run: {error.strerror}. {_CURE}") from None
    if trial.returncode or "__cplusplus" not in trial.stdout:
        raise MissingCompiler(f"`{command[0]}` cannot build C++17. {_CURE}")
    brand = "clang++" if "__clang__" in trial.stdout else "g++"
    version = ask("-dumpfullversion", "-dumpversion").stdout.strip()
    optional = [
        flag for flag in _OPTIONAL_FLAGS if ask(flag, "-Werror", *preprocess).returncode == 0
    ]
    limit = "-ferror-limit=30" if brand == "clang++" else "-fmax-errors=30"
    queries = (
        "-print-prog-name=cc1plus",
        "-print-libgcc-file-name",
        "-print-file-name=libstdc++.so",
    )
    parts = [Path(ask(query).stdout.strip()).parent for query in queries]
    parts += [
        Path(ask(query).stdout.strip()) for query in ("-print-sysroot", "-print-resource-dir")
    ]
    parts += map(Path, re.findall(r"^ (/\S+)$", trial.stderr, re.M))
    files = _files(Path(command[0]).resolve(), parts, path)
    is_the_systems = len(command) == 1 and Path(command[0]).parent.resolve() == _GOLD.parent
    return Compiler(
        command,
        f"{brand} {version}",
        (*_FLAGS, _KEEP_RANDOM_SHUFFLE, *_WARNINGS, *optional, limit),
        files,
        path,
        ("-fuse-ld=gold",) if is_the_systems and _GOLD.exists() else (),
    )


def _files(executable: Path, parts: list[Path], path: str) -> tuple[Path, ...]:
    """Never a whole `lib`, where the grader itself may be installed: `#include` reads any file."""
    prefix = executable.parent.parent
    found = [executable.parent, *map(Path, path.split(os.pathsep)), Path("/usr/lib/gcc")]
    found += [*prefix.glob("lib*/gcc"), *prefix.glob("*-linux-*")]
    libraries = [prefix / "lib", Path("/usr/lib"), Path("/usr/lib64")]
    for part in (each.resolve() for each in parts if each.is_absolute()):
        (libraries if part.name in ("lib", "lib64") else found).append(part)
    for folder in libraries:
        found += [file for pattern in ("*.so*", "*.a", "*.o") for file in folder.glob(pattern)]
    return tuple(each for each in dict.fromkeys(found) if each.parent != each)
