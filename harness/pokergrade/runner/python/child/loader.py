"""Loads the student's modules one top-level statement at a time."""

import __future__

import _ast
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, ModuleType, TracebackType
from typing import Any

from importing import Imports, plain_name
from stand_ins import StandIns

IMPORTS = (_ast.Import, _ast.ImportFrom)
_DEFINING = (_ast.FunctionDef, _ast.ClassDef)
DEFINITIONS = (*_DEFINING, _ast.Assign, _ast.AnnAssign, *IMPORTS)
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_SURE_TO_COMPILE = 40_000


class Statement:
    """One statement, compiled."""

    def __init__(self, node: Any, file: str, flags: int) -> None:
        self.node, self._file = node, file
        self.place = (node.lineno, node.col_offset)
        self.code = self._compile(node, flags)

    def run(self, names: dict[str, Any]) -> None:
        try:
            exec(self.code, names)
        except (NameError, TypeError):
            # From Python 3.14 on, an annotation may name a class that is not yet defined.
            if not isinstance(self.node, (*_DEFINING, _ast.AnnAssign)):
                raise
            exec(self._compile(self.node, _LAZY_ANNOTATIONS), names)

    def run_guarded_definitions(self, names: dict[str, Any]) -> None:
        """Add the definitions and library imports that stand under a main guard."""
        if not (isinstance(self.node, _ast.If) and "__main__" in self.code.co_consts):
            return
        for node in filter(_is_harmless, self.node.body):
            defined: dict[str, Any] = {}
            with suppress(Exception):
                exec(self._compile(node, _LAZY_ANNOTATIONS), names, defined)
            names.update(defined | names)

    def _compile(self, node: Any, flags: int) -> CodeType:
        module: Any = _ast.Module([node], [])
        code: CodeType = compile(module, self._file, "exec", flags, True)
        return code


def statements_of(
    text: str, file: str, rewrite: Callable[[list[Any]], None] | None, flags: int = 0
) -> list[Statement]:
    """The statements of a file, which `rewrite` may first change in place."""
    tree: Any = compile(text, file, "exec", _ast.PyCF_ONLY_AST, True)
    if rewrite:
        rewrite(tree.body)
    future = (node for node in tree.body if getattr(node, "module", None) == "__future__")
    lazy = any(alias.name == "annotations" for node in future for alias in node.names)
    # Compiled alone, a later string would become the module's docstring.
    kept = [*tree.body[:1], *(node for node in tree.body[1:] if not _is_remark(node))]
    return [Statement(node, file, flags | _LAZY_ANNOTATIONS * lazy) for node in kept]


def _is_remark(node: Any) -> bool:
    return isinstance(node, _ast.Expr) and isinstance(node.value, _ast.Constant)


def _is_harmless(node: Any) -> bool:
    if isinstance(node, IMPORTS):
        modules = [getattr(node, "module", None) or alias.name for alias in node.names]
        return all(name.partition(".")[0] in sys.stdlib_module_names for name in modules)
    return isinstance(node, _DEFINING) or (isinstance(node, _ast.Assign) and not _calls(node))


def _calls(node: Any) -> bool:
    if isinstance(node, list):
        return any(map(_calls, node))
    fields = (getattr(node, name, None) for name in getattr(node, "_fields", ()))
    return isinstance(node, _ast.Call) or any(map(_calls, fields))


class Unloadable(ImportError):
    """Raised where a file is needed that has a syntax error."""

    def __init__(self, cause: int) -> None:
        super().__init__("the file has a syntax error")
        self.cause = cause


class Prompted(BaseException):
    """Raised where a top-level statement waits for input."""


class Loader:
    """The student's modules. `report` is told of each statement begun and each that fails."""

    def __init__(
        self, plan: dict[str, Any], report: Callable[[Any], None], stand_ins: StandIns
    ) -> None:
        self.stand_ins = stand_ins
        self._plan = plan
        self._report = report
        self.files = {os.path.abspath(path): path for path in plan["files"]}
        self._whole = {path: whole for whole, path in self.files.items()}
        self._imports = Imports(plan, self.files, self.load, stand_ins)
        self._compiled: dict[str, list[Statement]] = {}
        self._modules: dict[str, ModuleType] = {}
        self._unloadable: dict[str, int] = {}
        self._lost_names: dict[tuple[str, str], int] = {}
        self._failed_imports: list[tuple[Statement, ModuleType, int]] = []
        self.causes: list[dict[str, Any]] = []
        self.running: list[list[Any]] = []
        """The statements under way, the innermost last."""
        self.hooks: Any = None
        """The overlay, when a program is run."""
        self.main: dict[str, ModuleType] = {}

    @property
    def modules(self) -> list[ModuleType]:
        """Those that are loaded so far."""
        return [*self._modules.values(), *self.main.values()]

    def is_students(self, kind: type) -> bool:
        """Whether one of the student's files defines this class."""
        return any(
            kind.__module__ == module.__name__ or vars(module).get(kind.__name__) is kind
            for module in self.modules
            if kind.__module__ != "builtins"
        )

    def load(self, path: str) -> ModuleType:
        """The module in this file, loaded if it is not yet."""
        if path not in self._modules and path not in self._unloadable:
            if self.hooks:
                self.hooks.inside("import", lambda: self._load(path))
            else:
                self._load(path)
        if path in self._unloadable:
            raise Unloadable(self._unloadable[path])
        return self._modules[path]

    def finish(self) -> None:
        """Define what the student's own run would have, and ours has not."""
        # Files that import each other may load in the student's order and not in ours.
        for statement, module, cause in list(self._failed_imports):
            with suppress(Exception):
                statement.run(vars(module))
                self._report({"mended": cause})
        for path, module in self._modules.items():
            for statement in self._compiled[path]:
                statement.run_guarded_definitions(vars(module))

    def forget(self, texts: dict[str, str]) -> None:
        """Be as if nothing had been loaded, with these texts in place of some files."""
        for module in self._modules.values():
            sys.modules.pop(module.__name__, None)
        for path in (*self._plan["texts"], *texts):
            self._compiled.pop(path, None)
        self._plan["texts"] = texts
        for known in (self._modules, self._unloadable, self._lost_names):
            known.clear()
        self._failed_imports, self.causes = [], []

    def cause_of(self, path: str, name: str) -> int | None:
        """The failed statement that would have defined this name in this file, if there is one."""
        return self._lost_names.get((path, name), self._lost_names.get((path, "*")))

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

    def prepare(self, program: str, rewrite: Any) -> None:
        """Compile a program and the files beside it once, before any fork."""
        for path in (program, *list(self._plan["files"])[:20]):
            if os.path.getsize(self._whole[path]) < _SURE_TO_COMPILE:
                self._statements(path, rewrite if path == program else None)

    def run_main(self, path: str, name: str, watch: Callable[[dict[str, Any]], None]) -> None:
        """Run a file whole, as a program. `watch` sees its names after each statement."""
        if (statements := self._statements(path)) is None:
            raise Unloadable(self._unloadable[path])
        module = sys.modules["__main__"] = self.main[path] = self._new_module(name, path)
        for statement in statements:
            try:
                statement.run(vars(module))
            except ModuleNotFoundError as error:
                if not isinstance(statement.node, IMPORTS):
                    raise
                self._failed(statement, path, error)
            self.hooks.wrap(vars(module))
            watch(vars(module))

    def _statements(self, path: str, rewrite: Any = None) -> list[Statement] | None:
        if path not in self._compiled and path not in self._unloadable:
            # Python 3.10 can crash as it compiles, so the whole file counts as a statement.
            self._report({"running": [path, 0, 0]})
            code = self._plan["texts"].get(path, "")
            try:
                if [path, 0, 0] in self._plan["skip"]:
                    raise SyntaxError("an expression is too long")
                with open(self._whole[path], encoding="utf-8") as file:
                    code = code or file.read()
                self._compiled[path] = statements_of(code, self._whole[path], rewrite)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                text, line = getattr(error, "msg", None) or str(error), getattr(error, "lineno", 1)
                at = [path, line := line or 1, 0]
                near = "\n".join(code.split("\n")[max(line - 5, 0) : line + 3])[:1000]
                self._unloadable[path] = self._cause({"syntax": text, "near": near, "at": at})
            self._report({"running": self.running[-1] if self.running else None})
        return self._compiled.get(path)

    def _new_module(self, name: str, path: str) -> ModuleType:
        module = ModuleType(name)
        module.__file__ = self._whole[path]
        if os.path.basename(path) == "__init__.py":
            vars(module)["__getattr__"] = lambda name: self._imports.member(name, path)
        return module

    def _load(self, path: str) -> None:
        if (statements := self._statements(path)) is None:
            return
        name = self._plan["files"][path]["name"]
        name = f"_student_{name}" if name in sys.modules or self._imports.installed(name) else name
        module = sys.modules[name] = self._modules[path] = self._new_module(name, path)
        for statement in statements:
            self._run(statement, module, path)

    def _run(self, statement: Statement, module: ModuleType, path: str) -> None:
        at = [path, *statement.place]
        if at in self._plan["skip"]:
            self._lose(statement, path, self._cause({"skipped": True, "at": at}))
            return
        if self._plan["definitions_only"] and not isinstance(statement.node, DEFINITIONS):
            return
        self.running.append(at)
        self._report({"running": at})
        try:
            statement.run(vars(module))
        except BaseException as error:
            cause = self._failed(statement, path, error)
            if isinstance(statement.node, IMPORTS):
                self._failed_imports.append((statement, module, cause))
        if self.hooks:
            self.hooks.wrap(vars(module))
        self.running.pop()
        self._report({"running": self.running[-1] if self.running else None})

    def _failed(self, statement: Statement, path: str, error: BaseException) -> int:
        frames = self.frames(error.__traceback__)
        if (cause := self.earlier_cause(error, frames)) is None:
            raised = {"raised": type(error).__name__, "text": describe(error), "frames": frames}
            at = [path, *statement.place]
            cause = self._cause(raised | self._lacking(statement, error) | {"at": at})
        self._lose(statement, path, cause)
        return cause

    def _lacking(self, statement: Statement, error: BaseException) -> dict[str, Any]:
        """What the statement did not find: a file yet to be written, a module, or the system."""
        if isinstance(error, ImportError):
            names = [error.name or ""]
            if isinstance(error, ModuleNotFoundError) and isinstance(statement.node, IMPORTS):
                names += statement.code.co_names
            plain = {plain_name(name.rpartition(".")[2]) for name in names}
            if unwritten := [file for name, file in self._plan["unwritten"] if name in plain]:
                return {"unwritten": unwritten[0]}
            return {"module": error.name}
        if type(error) is AttributeError and isinstance(error.obj, ModuleType):
            return {"module": vars(error.obj).get("__name__")}
        return {"system": isinstance(error, OSError)}

    def earlier_cause(self, error: BaseException, frames: list[list[Any]]) -> int | None:
        """The failed statement that this error only follows from, if there is one."""
        if isinstance(error, Unloadable):
            return error.cause
        if type(error) is NameError and frames:
            return self.cause_of(frames[-1][0], getattr(error, "name", ""))
        return None

    def _cause(self, event: dict[str, Any]) -> int:
        self._report(event)
        self.causes.append(event)
        return len(self.causes) - 1

    def _lose(self, statement: Statement, path: str, cause: int) -> None:
        star = ("*",) in statement.code.co_consts
        for name in ("*",) if star else statement.code.co_names:
            self._lost_names.setdefault((path, name), cause)


def describe(error: BaseException) -> str:
    """An exception's text. Its class may be the student's, and fail."""
    try:
        return str(error)[:500]
    except BaseException:
        return ""
