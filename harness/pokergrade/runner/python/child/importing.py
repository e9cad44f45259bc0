"""Stands in for `__import__` in the student's files."""

import builtins
import os
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

from stand_ins import StandIns

_real_import = builtins.__import__


def plain_name(name: str) -> str:
    """Only its letters and digits, in lower case."""
    return "".join(filter(str.isalnum, name.lower()))


class Imports:
    """Lets student code find its own files under any spelling or package that it had at home.

    It replaces `__import__`. Imports made by any other code are passed through.
    """

    def __init__(
        self,
        plan: dict[str, Any],
        files: dict[str, str],
        load: Callable[[str], ModuleType],
        stand_ins: StandIns,
    ) -> None:
        self._stand_ins = stand_ins
        self._plan = plan
        self.files = files
        self.load = load
        builtins.__import__ = self._import

    def installed(self, name: str) -> bool:
        return name in sys.stdlib_module_names or name in self._plan["packages"]

    def _find(self, name: str, importer: str) -> str | None:
        """The file that `import name` means: best the exact name, beside the importer."""
        plain = plain_name(name)
        ranked = [
            (names["name"] != name, os.path.dirname(path) != os.path.dirname(importer), rank, path)
            for rank, (path, names) in enumerate(self._plan["files"].items())
            if names["name"] == name or names["plain"] == plain
        ]
        return min(ranked)[-1] if ranked else None

    def member(self, name: str, importer: str) -> Any:
        if path := None if name.startswith("__") else self._find(name, importer):
            return self.load(path)
        raise AttributeError(name)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        importer = self.files.get(globals.get("__file__", "")) if globals else None
        if importer is None:
            return _real_import(name, globals, locals, fromlist, level)
        if level == 0 and (stand_in := self._stand_ins.module(name)) is not None:
            inner = name.partition(".")[2]
            return getattr(stand_in, inner, stand_in) if fromlist and inner else stand_in
        first, last = name.partition(".")[0], name.rpartition(".")[2]
        path = self._find(last, importer) if last else None
        if level == 0 and self.installed(first):
            return self._import_installed(name, fromlist, None if path == importer else path)
        if path and (fromlist or first == name):
            return self.load(path)
        if path or (fromlist and all(self._find(each, importer) for each in fromlist)):
            return _Folder(lambda inner: self.member(inner, importer))
        return _real_import(name, None, None, fromlist, 0) if name else _Folder(lambda _: None)

    def _import_installed(self, name: str, fromlist: Any, namesake: str | None) -> Any:
        """The real module wins over a student's file of its name, which supplies only the rest."""
        try:
            module = _real_import(name, None, None, fromlist, 0)
        except ImportError:
            if namesake is None:
                raise
            return self.load(namesake)
        if namesake and self._plan["files"][namesake]["name"] == name:
            if "*" in (fromlist or ()):
                public = getattr(module, "__all__", None) or vars(module)
                both = vars(self.load(namesake)) | {each: getattr(module, each) for each in public}
                return SimpleNamespace(**{k: v for k, v in both.items() if not k.startswith("_")})

            def rest(member: str) -> Any:
                if member.startswith("__"):
                    raise AttributeError(member)
                return getattr(self.load(namesake), member)

            vars(module).setdefault("__getattr__", rest)
        return module


class _Folder:
    """Stands for any package that the student's files were in."""

    def __init__(self, member: Callable[[str], Any]) -> None:
        self._member = member

    def __getattr__(self, name: str) -> Any:
        try:
            return self._member(name)
        except AttributeError:
            return self
