"""The Python driver: the program that runs in the sandbox, beside the student's code."""

import builtins
import faulthandler
import io
import json
import mmap
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

import student
from bindings import Binding
from determinism import Determinism
from hands import Hands
from loader import Loader, Prompted, Unloadable
from objects import HeldObjects
from operations import Operations
from stand_ins import StandIns

REQUEST_BYTES = 1 << 20
HERE = os.path.dirname(os.path.abspath(__file__))
_ABORTED_ON_WINDOWS = 0x40000015
OWN_CASE = os.environ.pop("POKERGRADE_CASE", "")
_read, _write, _exit = os.read, os.write, os._exit


class Keyboard(io.RawIOBase):
    """Standard input. `read_more` is called whenever the student's code waits for some."""

    def __init__(self, read_more: Callable[[], bytes]) -> None:
        self.read_more = read_more

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.read_more()
        buffer[: len(data)] = data
        return len(data)


class Packages:
    """Finds the packages that a rubric allows, whose shared folder cannot be listed."""

    def __init__(self, paths: dict[str, str]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (found := self._paths.get(name)) is None:
            return None
        from importlib.util import spec_from_file_location

        file = os.path.join(found, "__init__.py") if os.path.isdir(found) else found
        return spec_from_file_location(name, file)


class Responder:
    """Answers requests until it is ended."""

    def __init__(self, exchange: mmap.mmap, plan: dict[str, Any], pipes: tuple[int, int]) -> None:
        self._exchange = exchange
        self._plan = plan
        self._loading = False
        self._prompted: list[Any] = []
        self._determinism = Determinism(plan["seed"])
        self._determinism.take_over()
        stand_ins = StandIns(self._determinism, opens_files=plan["opens_files"])
        self._loader = Loader(plan, self._report, stand_ins)
        vars(student)["find"] = self._find
        self._pipes = pipes
        binding = self._binding = Binding(plan["binding"])
        hands = self._hands = Hands(binding, self._loader, plan["binding"])
        self._operations = Operations(exchange, self._loader, binding, hands)
        self._objects = HeldObjects(self._loader, binding, hands)
        self._programs: Any = None
        if plan["program"]:
            from overlay import Hooks
            from programs import Programs

            self._loader.hooks = Hooks(binding, hands, plan["binding"]["hooks"])
            self._programs = Programs(plan, self._loader, self._loader.hooks, self._determinism)
            if not OWN_CASE:
                from forking import ForkServer

                self._server = ForkServer(self._programs)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(Keyboard(self._press_enter)), "utf-8")

    def answer(self, request: bytes) -> None:
        head, *lines = request.decode().split("\n")
        match head.split():
            case ["hello"]:
                if self._programs:
                    self._programs.warm_up()
                self._operations.reply(True)
            case ["binding"]:
                self._operations.reply(self._binding.mistake())
            case ["load"]:
                self._load()
            case ["forget"]:
                self._forget(json.loads(lines[0]))
            case ["run"]:
                self._operations.perform(lines)
            case ["each"]:
                self._operations.perform(lines, carry_on=True)
            case ["trace"]:
                self._operations.trace(lines)
            case ["hands", asked]:
                self._operations.ask_about(int(asked), lines[0].encode())
            case ["categories"]:
                self._operations.classify_all(lines[0].encode())
            case ["shuffles", count, size, by]:
                told_by = ("rank", "text", "equal")[int(by)]
                self._operations.shuffle_decks(int(count), int(size), told_by, self._determinism)
            case ["objects"]:
                self._operations.reply(self._objects.perform(json.loads(lines[0])))
            case ["cases"]:
                self._server.run(lines, self._exchange, self._pipes)

    def run_own_case(self, case: str) -> None:
        self._programs.run_own_case(case, self._pipes[1])

    def _load(self) -> None:
        self._loading = True
        for path in self._plan["homes"].values():
            try:
                self._loader.load(path)
            except Unloadable:
                continue
        self._loader.finish()
        self._loading = False

    def _forget(self, texts: dict[str, str]) -> None:
        self._loader.forget(texts)
        self._binding.clear()
        self._hands.forget()
        student.forget()
        self._determinism.reseed(self._plan["seed"])
        if self._programs:
            self._loader.prepare(self._plan["program"], None)

    def _report(self, event: Any) -> None:
        if self._loading:
            self._operations.reply(event)

    def _press_enter(self) -> bytes:
        if not self._loader.running:
            return self._programs.read_line() if self._programs else b"\n"
        if self._prompted == self._loader.running[-1:]:
            # No exception will do, as this prompt is retried inside a bare `except:`.
            self._report({"input": True})
            _exit(0)
        self._prompted = self._loader.running[-1:]
        raise Prompted

    def _find(self, name: str) -> Any:
        if path := self._plan["homes"].get(name):
            module = self._loader.main.get(path) or self._loader.load(path)
            if name in vars(module):
                return vars(module)[name]
            if (cause := self._loader.cause_of(path, name)) is not None:
                raise Unloadable(cause)
        for module in self._loader.modules if self._plan["binding"]["text"] else ():
            if name in vars(module):  # It was imported, or set in a way that reading cannot tell.
                return vars(module)[name]
        raise student.Absent(name)


def _leave(code: object = None) -> None:
    raise SystemExit(code)


def _leave_at_once(status: int) -> None:
    faulthandler.dump_traceback(2, all_threads=False)
    _exit(status)


def _marked(test: int, value: Any) -> Any:
    """What a marked copy calls with the value of each test. See `grading/traces.py`."""
    _write(2, b"\x1emark %d %d\x1f" % (test, value if type(value) is bool else 2))
    return value


def main() -> None:
    begin, done = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with open(os.path.join(HERE, "plan.json"), encoding="utf-8") as file:
        plan = json.load(file)
    if OWN_CASE:
        exchange = mmap.mmap(-1, 1)  # No request will come.
    else:
        with open(os.path.join(HERE, os.pardir, "exchange"), "r+b") as mapped:
            exchange = mmap.mmap(mapped.fileno(), 0)
    responder = Responder(exchange, plan, (begin, done))
    # The student may have files with the names of ours.
    for name in os.listdir(HERE):
        sys.modules.pop(name.partition(".")[0], None)
    sys.path[:] = [path for path in sys.path if path != HERE] + [os.getcwd()]
    sys.meta_path.insert(0, Packages(plan["packages"]))
    sys.argv[:] = [plan["program"] or "main.py"]
    vars(builtins).update(exit=_leave, quit=_leave, __marked__=_marked)
    vars(os).update(_exit=_leave_at_once)
    if os.name == "nt":  # There `abort` exits with 3, as any program may.
        vars(os).update(abort=lambda: _leave_at_once(_ABORTED_ON_WINDOWS))
    faulthandler.enable(2, all_threads=False)
    output = sys.stderr = sys.stdout
    if OWN_CASE:
        responder.run_own_case(OWN_CASE)
    while _read(begin, 1):
        request = exchange[: exchange.find(b"\0", 0)]
        exchange.seek(REQUEST_BYTES)
        responder.answer(request)
        try:
            output.flush()
        except (ValueError, OSError):
            output = sys.stdout = sys.stderr = open(2, "w", closefd=False)  # noqa: SIM115
        _write(done, b"\n")
    _exit(0)


if __name__ == "__main__":
    main()
