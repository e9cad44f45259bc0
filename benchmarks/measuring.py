"""What the benchmarks share: the cost of a command with all that it starts. Needs Linux."""

import compileall
import ctypes
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import yaml

ROOT = Path(__file__).resolve().parent.parent
POKERGRADE = Path(sys.executable).with_name("pokergrade")
_SET_CHILD_SUBREAPER = 36
_ORPHAN_SECONDS = 30
_SAMPLE_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    """What a command took, with all its descendants."""

    cpu_seconds: float
    seconds: float
    peak_megabytes: float
    """0 unless memory was watched."""


def measure(
    command: Sequence[object],
    folder: Path,
    *,
    env: Mapping[str, object] | None = None,
    exits: Collection[int] = (0,),
    watch_memory: bool = False,
) -> Cost:
    """Run a command, and wait also for the processes that it orphans.

    The kernel credits a process's CPU time to whoever waits for it. A Jupyter kernel or a compiler
    that outlives its parent would go uncounted, so this process adopts every orphan.
    """
    if ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0):
        raise RuntimeError("Orphans cannot be adopted here, so CPU time would be undercounted.")
    words = list(map(str, command))
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    before, start, peak = _children_cpu_seconds(), time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            words, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        while watch_memory and process.poll() is None:
            peak = max(peak, _tree_megabytes())
            time.sleep(_SAMPLE_SECONDS)
        status = process.wait()
        seconds = time.perf_counter() - start
        while orphans := psutil.Process().children():
            if running := psutil.wait_procs(orphans, _ORPHAN_SECONDS)[1]:
                raise RuntimeError(f"`{shlex.join(words)}` left these running: {running}")
        if status not in exits:
            log.seek(0)
            said = log.read().decode(errors="replace")[-3000:]
            raise RuntimeError(f"`{shlex.join(words)}` exited with {status}:\n{said}")
    return Cost(_children_cpu_seconds() - before, seconds, peak)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _tree_megabytes() -> float:
    """The proportional set sizes of all descendants, in which a shared page counts once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            try:
                total += process.memory_full_info().pss
            except psutil.AccessDenied:  # A process may hide its maps, but not its resident size.
                total += process.memory_info().rss
    return total / 2**20


def compile_bytecode() -> None:
    """An editable install has none of its own, unlike any installed package."""
    compileall.compile_dir(ROOT / "harness", quiet=1)


def distinct_copy(solution: Path, folder: Path) -> None:
    """Equal submissions are graded once, so each file of a copy gets a comment of its own."""
    shutil.copytree(solution, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for path in folder.iterdir():
        if mark := {".py": "#", ".cpp": "//"}.get(path.suffix):
            path.write_bytes(path.read_bytes() + f"\n{mark} Copy {folder.name}.\n".encode())


def write_rubric(name: str, folder: Path, keep: Callable[[Mapping[str, object]], bool]) -> Path:
    """A built-in rubric, with only the criteria to keep."""
    rubric = yaml.safe_load((ROOT / "rubrics" / f"{name}.yaml").read_text(encoding="utf-8"))
    rubric["criteria"] = list(filter(keep, rubric["criteria"]))
    path = folder / "rubric.yaml"
    path.write_text(yaml.safe_dump(rubric), encoding="utf-8")
    return path


def verdict(met: bool) -> str:
    return "met" if met else "missed"
