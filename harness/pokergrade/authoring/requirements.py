"""Names what pip must install on another machine for a rubric's `packages`."""

from collections.abc import Sequence
from importlib.metadata import packages_distributions


def requirements(packages: Sequence[str]) -> list[str]:
    """A rubric lists names to import, which pip may know by others: `yaml` is `PyYAML`."""
    installed = packages_distributions() if packages else {}
    return sorted({each for name in packages for each in installed.get(name, [name])})
