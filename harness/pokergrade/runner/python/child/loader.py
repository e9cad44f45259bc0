"""Loads the student's modules one top-level statement at a time."""

import __future__

import _ast
import builtins
import os
import sys
from collections.abc import Callable
from types import CodeType, ModuleType, TracebackType
from typing import Any

_FLAGS = __future__.annotations.compiler_flag
_IMPORTS = (_ast.Import, _ast.ImportFrom)
_DEFINITIONS = (_ast.FunctionDef, _ast.ClassDef, _ast.Assign, _ast.AnnAssign, *_IMPORTS)
_real_import = builtins.__import__


class Unloadable(ImportError):
    """Raised where a file is needed that has a syntax error."""

    def __init__(self, cause: int) -> None:
        super().__init__("the file has a syntax error")
        self.cause = cause


class Prompted(BaseException):
    """Raised where a top-level statement waits for input."""


class Loader:
    """The student's modules. `report` is told of each statement begun and each that fails."""

    def __init__(self, plan: dict[str, Any], report: Callable[[Any], None]) -> None:
        self._plan = plan
        self._report = report
        self.files = {os.path.abspath(path): path for path in plan["files"]}
        self._modules: dict[str, ModuleType] = {}
        self._unloadable: dict[str, int] = {}
        self._casualties: dict[tuple[str, str], int] = {}
        self._failed_imports: list[tuple[CodeType, ModuleType, int]] = []
        self._causes = 0
        self.running: list[list[Any]] = []
        """The statements under way, the innermost last."""
        builtins.__import__ = self._import

    def load(self, path: str) -> ModuleType:
        """The module in this file, loaded if it is not yet."""
        if path not in self._modules and path not in self._unloadable:
            self._load(path)
        if path in self._unloadable:
            raise Unloadable(self._unloadable[path])
        return self._modules[path]

    def retry_imports(self) -> None:
        """Files that import each other may load in the student's order and not in ours."""
        for code, module, cause in list(self._failed_imports):
            try:
                exec(code, vars(module))
                self._report({"mended": cause})
            except Exception:
                pass

    def cause_of(self, path: str, name: str) -> int | None:
        """The failed statement that would have defined this name in this file, if there is one."""
        return self._casualties.get((path, name), self._casualties.get((path, "*")))

    def frames(self, traceback: TracebackType | None) -> list[list[Any]]:
        """The student's own frames, the innermost last. A recursion shows each line once."""
        frames: list[list[Any]] = []
        while traceback:
            code = traceback.tb_frame.f_code
            frame = [self.files.get(code.co_filename), traceback.tb_lineno, code.co_name]
            if frame[0] and frame not in frames:
                frames.append(frame)
            traceback = traceback.tb_next
        return frames[-10:]

    def _load(self, path: str) -> None:
        whole = next(whole for whole, relative in self.files.items() if relative == path)
        try:
            with open(whole, encoding="utf-8") as file:
                tree: Any = compile(file.read(), whole, "exec", _ast.PyCF_ONLY_AST, True)
            codes = [
                compile(_ast.Module([statement], []), whole, "exec", _FLAGS, True)
                for statement in tree.body
            ]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            text, line = getattr(error, "msg", None) or str(error), getattr(error, "lineno", 1)
            self._unloadable[path] = self._cause({"syntax": text, "at": [path, line or 1, 0]})
            return
        name = self._plan["files"][path]["name"]
        name = f"_student_{name}" if name in sys.modules or self._installed(name) else name
        module = sys.modules[name] = self._modules[path] = ModuleType(name)
        module.__file__ = whole
        if os.path.basename(path) == "__init__.py":
            vars(module)["__getattr__"] = lambda name: self._member(name, path)
        for statement, code in zip(tree.body, codes, strict=True):
            self._run(statement, code, module, path)

    def _run(self, statement: Any, code: CodeType, module: ModuleType, path: str) -> None:
        at = [path, statement.lineno, statement.col_offset]
        if at in self._plan["skip"]:
            self._lose(code, path, self._cause({"skipped": True, "at": at}))
            return
        if self._plan["definitions_only"] and not isinstance(statement, _DEFINITIONS):
            return
        self.running.append(at)
        self._report({"running": at})
        try:
            exec(code, vars(module))
        except Unloadable as error:
            self._lose(code, path, error.cause)
        except BaseException as error:
            frames = self.frames(error.__traceback__)
            cause = self.earlier_cause(error, frames)
            if cause is None:
                kind, text = type(error).__name__, describe(error)
                cause = self._cause({"raised": kind, "text": text, "frames": frames, "at": at})
            self._lose(code, path, cause)
            if isinstance(statement, _IMPORTS):
                self._failed_imports.append((code, module, cause))
        self.running.pop()
        self._report({"running": self.running[-1] if self.running else None})

    def earlier_cause(self, error: BaseException, frames: list[list[Any]]) -> int | None:
        """The failed statement that this error only follows from, if there is one."""
        if isinstance(error, Unloadable):
            return error.cause
        if type(error) is NameError and frames:
            return self.cause_of(frames[-1][0], getattr(error, "name", ""))
        return None

    def _cause(self, event: dict[str, Any]) -> int:
        self._report(event)
        self._causes += 1
        return self._causes - 1

    def _lose(self, code: CodeType, path: str, cause: int) -> None:
        star = ("*",) in code.co_consts
        for name in ("*",) if star else code.co_names:
            self._casualties.setdefault((path, name), cause)

    def _installed(self, name: str) -> bool:
        return name in sys.stdlib_module_names or name in self._plan["packages"]

    def _find(self, name: str, importer: str) -> str | None:
        """The file that `import name` means: best the exact name, beside the importer."""
        plain = "".join(filter(str.isalnum, name.lower()))
        ranked = [
            (names["name"] != name, os.path.dirname(path) != os.path.dirname(importer), rank, path)
            for rank, (path, names) in enumerate(self._plan["files"].items())
            if names["name"] == name or names["plain"] == plain
        ]
        return min(ranked)[-1] if ranked else None

    def _member(self, name: str, importer: str) -> Any:
        if path := None if name.startswith("__") else self._find(name, importer):
            return self.load(path)
        raise AttributeError(name)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Student code finds its own files under any spelling or package that it had at home."""
        importer = self.files.get(globals.get("__file__", "")) if globals else None
        if importer is None:
            return _real_import(name, globals, locals, fromlist, level)
        first, last = name.partition(".")[0], name.rpartition(".")[2]
        path = self._find(last, importer) if last else None
        if level == 0 and self._installed(first):
            return self._import_installed(name, fromlist, None if path == importer else path)
        if path and (fromlist or first == name):
            return self.load(path)
        if path or (fromlist and all(self._find(each, importer) for each in fromlist)):
            return _Folder(lambda inner: self._member(inner, importer))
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


def describe(error: BaseException) -> str:
    """An exception's text. Its class may be the student's, and fail."""
    try:
        return str(error)[:500]
    except BaseException:
        return ""
