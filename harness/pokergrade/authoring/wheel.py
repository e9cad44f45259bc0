"""Packs the running harness as a wheel, with no network and no build tools."""

import hashlib
import io
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Container, Mapping, Sequence
from importlib import metadata

from pokergrade.assignments.rubrics import BUILT_IN, load_rubric
from pokergrade.authoring.bundle import RUBRIC, bundle_rubric
from pokergrade.errors import UsageError
from pokergrade.grading.keys import package_contents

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


def _packages() -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for package, patterns in _PATTERNS.items():
        files |= package_contents(package, patterns)
    # A built-in rubric can be edited in place.
    for name in BUILT_IN:
        if any(criterion.hidden for criterion in load_rubric(name).criteria):
            files[f"pokergrade_rubrics/{name}.yaml"] = bundle_rubric(name, hidden=False)[RUBRIC]
    return files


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


def requirements(packages: Sequence[str]) -> list[str]:
    """What pip must install for a rubric's `packages`, which it may know by other names."""
    installed = metadata.packages_distributions() if packages else {}
    return sorted({each for name in packages for each in installed.get(name, [name])})


def zipped(files: Mapping[str, bytes], *, executable: Container[str] = ()) -> bytes:
    """The files in the order given, with no dates, and the same modes on every system."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose modes `unzip` honours.
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
