"""Packs the running harness as a wheel, with no network and no build tools."""

import hashlib
from base64 import urlsafe_b64encode
from importlib import metadata, resources
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.bundle import RUBRIC, rubric_files
from pokergrade.authoring.zipping import zipped
from pokergrade.errors import UsageError
from pokergrade.intake.litter import is_built, is_litter
from pokergrade.rubric import BUILT_IN

_TAG = "py3-none-any"
_WHEEL = f"Wheel-Version: 1.0\nGenerator: pokergrade\nRoot-Is-Purelib: true\nTag: {_TAG}\n"
_NAMED = ("__init__.py", *(f"{name}.yaml" for name in BUILT_IN))
# In a checkout, an instructor's own rubrics and hands may lie beside the built-in ones.
_PATTERNS = {
    "pokergrade": ("**/*",),
    "pokergrade_hands": _NAMED,
    "pokergrade_rubrics": _NAMED,
    "pokergrade_starter": ("__init__.py", "*_card/python/*.*", "*_card/cpp/*.*"),
}


def build_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. The same harness always gives the same bytes."""
    installed = _distribution()
    stem = f"pokergrade-{installed.version}"
    info = f"{stem}.dist-info"
    files = _packages()
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = text.encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    record = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return f"{stem}-{_TAG}.whl", zipped(files)


def fingerprint() -> str:
    """Tells harnesses apart by their code, since many commits share one version number."""
    whole = hashlib.sha256()
    for name, content in _package("pokergrade").items():
        whole.update(name.encode() + hashlib.sha256(content).digest())
    return whole.hexdigest()


def _packages() -> dict[str, bytes]:
    files = {name: content for each in _PATTERNS for name, content in _package(each).items()}
    # A built-in rubric can be edited in place.
    for name in BUILT_IN:
        if any(criterion.hidden for criterion in load_rubric(name).criteria):
            files[f"pokergrade_rubrics/{name}.yaml"] = rubric_files(name, hidden=False)[RUBRIC]
    return files


def _package(package: str) -> dict[str, bytes]:
    root, files = Path(str(resources.files(package))), {}
    for path in (path for pattern in _PATTERNS[package] for path in root.glob(pattern)):
        parts = path.relative_to(root).parts
        if not (any(map(is_litter, parts)) or is_built(path.name)) and path.is_file():
            files["/".join([package, *parts])] = path.read_bytes()
    return dict(sorted(files.items()))


def _distribution() -> metadata.Distribution:
    """The installed one, and not the `egg-info` that a build leaves in a checkout."""
    for each in metadata.distributions(name="pokergrade"):
        if each.read_text("METADATA"):
            return each
    raise UsageError(
        "pokergrade is running without being installed, so it cannot pack itself. "
        "Run `pip install .` in its folder first."
    )


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
