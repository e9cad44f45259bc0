"""Finds the installed packages that a rubric allows, whose shared folder cannot be listed."""

import os
from importlib.machinery import ModuleSpec
from typing import Any


class Packages:
    """An entry of `sys.meta_path` that knows the path of each allowed top-level module."""

    def __init__(self, paths: dict[str, str]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (found := self._paths.get(name)) is None:
            return None
        from importlib.util import spec_from_file_location

        file = os.path.join(found, "__init__.py") if os.path.isdir(found) else found
        return spec_from_file_location(name, file)
