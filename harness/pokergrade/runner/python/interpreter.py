"""The Python that runs student code, and the files that it needs."""

import importlib.metadata
import importlib.util
import re
import sys
import sysconfig
from functools import cache
from pathlib import Path

from pokergrade.errors import UsageError

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    **dict.fromkeys(("USER", "USERNAME", "LOGNAME"), "student"),
    **dict.fromkeys(("HOME", "USERPROFILE"), "."),
}
_THIRD_PARTY = ("site-packages", "dist-packages")


def command() -> list[str]:
    """The real interpreter, outside any virtual environment, without `site`."""
    executable = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    return [str(executable), "-s", "-S", "-B", "-X", "utf8"]


@cache
def library_folders() -> tuple[Path, ...]:
    """Where the standard library is."""
    base = {"installed_base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    folders = {Path(sysconfig.get_path(name, vars=base)) for name in ("stdlib", "platstdlib")}
    return tuple(folder for folder in folders if folder.is_dir())


@cache
def runtime_files() -> tuple[Path, ...]:
    """The interpreter and its standard library, entry by entry, as packages may lie inside it."""
    entries = [entry for folder in library_folders() for entry in folder.iterdir()]
    shared = [*Path(sys.base_prefix, "lib").glob("*.so*")]
    return (Path(command()[0]), *shared, *(e for e in entries if e.name not in _THIRD_PARTY))


@cache
def package_files(names: tuple[str, ...]) -> dict[str, Path]:
    """Each top-level file and folder of these installed packages and of all they require."""
    found: dict[str, Path] = {}
    for name in names:
        spec = None if name.startswith("pokergrade") else importlib.util.find_spec(name)
        if spec is None or spec.origin is None:
            raise UsageError(
                f"The rubric lists the package `{name}`, which student code cannot be given here. "
                "Install it beside pokergrade, or remove it from `packages`."
            )
        for distribution in _distributions(name):
            _add_distribution(distribution, found, set())
    return found


def _distributions(name: str) -> list[str]:
    """Most packages are installed under their own name, which is far quicker to find."""
    try:
        return [importlib.metadata.distribution(name).name]
    except importlib.metadata.PackageNotFoundError:
        return list(importlib.metadata.packages_distributions().get(name, []))


def _add_distribution(name: str, found: dict[str, Path], seen: set[str]) -> None:
    try:
        distribution = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        return
    seen.add(name)
    for top in {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}:
        found[top] = Path(str(distribution.locate_file(top)))
    for requirement in distribution.requires or ():
        needed = re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
        if "extra" not in requirement.partition(";")[2] and needed not in seen:
            _add_distribution(needed, found, seen)
