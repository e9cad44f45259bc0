"""The binding in use: the default one, with the rubric's own over it."""

import __future__

import sys
from collections.abc import Callable
from types import ModuleType, TracebackType
from typing import Any, NoReturn

import binding as default
import student
from loader import Statement, describe, statements_of

FILE = "<binding>"
_LOST, _CALLED = "__lost__", "__called__"


class Binding(dict[str, Any]):
    """Each operation's function. The rubric's file is loaded when the first one is wanted.

    Its top level may use the student's names, so it has to wait until they are defined. A
    statement that fails on them costs only the operations that need it.
    """

    def __init__(self, plan: dict[str, Any]) -> None:
        self.hand_from: str = plan["hand_from"]
        self.extras: list[str] = plan["extras"]
        self._called: list[str] = plan["called"]
        self._functions: list[str] = plan["functions"]
        lazy = __future__.annotations.compiler_flag
        self._statements = statements_of(plan["text"], FILE, None, lazy)

    def __missing__(self, name: str) -> Any:
        if self:
            raise KeyError(name)
        names = self._namespace()
        for statement in self._statements:
            if error := _run(statement, names):
                for lost in statement.code.co_names:
                    names[_LOST].setdefault(lost, error)
        lacking = names[_LOST].keys() & self._functions - names.keys()
        self.update(vars(default) | names | {op: _raising(names[_LOST][op]) for op in lacking})
        return self[name]

    def mistake(self) -> list[Any] | None:
        """The line and the error of a statement that fails before any of the student's is used."""
        names, asked, find = self._namespace(), [], student.find

        def refuse(name: str) -> NoReturn:
            asked.append(name)
            raise student.Absent(name)

        vars(student)["find"] = refuse
        try:
            for statement in self._statements:
                error = _run(statement, names)
                if asked:
                    break
                if error:
                    line = _innermost(error, FILE).tb_lineno
                    return [line, f"{type(error).__name__}: {describe(error)}"]
        finally:
            vars(student)["find"] = find
        return None

    def _namespace(self) -> dict[str, Any]:
        return {"__name__": "own_binding", _LOST: {}, _CALLED: self._called}


def behind(error: BaseException, is_students: Callable[[type], bool]) -> BaseException:
    """What an error that did not come from the student's code stands for."""
    place = _innermost(error, FILE).tb_frame if error.__traceback__ else None
    if place is None or place.f_code.co_filename != FILE:
        return error
    if type(error) is NameError and (earlier := place.f_globals[_LOST].get(error.name)):
        return behind(earlier, is_students)
    if isinstance(error, AttributeError) and error.name:
        kind = error.obj if isinstance(error.obj, type) else type(error.obj)
        if is_students(kind):
            brackets = "()" * (error.name in place.f_globals[_CALLED])
            return student.Absent(f"{kind.__name__}.{error.name}{brackets}")
    return error


def _run(statement: Statement, names: dict[str, Any]) -> Exception | None:
    """Our modules can be imported only meanwhile, as the student may have files of their names."""
    ours = {"student": student, "binding": default, "own_binding": ModuleType("own_binding")}
    theirs = {name: sys.modules[name] for name in ours if name in sys.modules}
    sys.modules.update(ours)
    try:
        statement.run(names)
    except Exception as error:
        return error
    finally:
        for name in ours:
            sys.modules.pop(name, None)
        sys.modules.update(theirs)
    return None


def _raising(error: Exception) -> Callable[..., NoReturn]:
    def fail(*arguments: Any) -> NoReturn:
        raise error

    return fail


def _innermost(error: BaseException, file: str) -> TracebackType:
    """The last step of its traceback in this file, or else the first of all."""
    step = found = error.__traceback__
    while step:
        found = step if step.tb_frame.f_code.co_filename == file else found
        step = step.tb_next
    assert found
    return found
