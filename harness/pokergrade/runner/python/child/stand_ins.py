"""Does harmlessly what a student's own computer does, and the sandbox would refuse.

The larger stand-ins are read only once the student's code needs them.
"""

import os
from types import ModuleType
from typing import Any

from determinism import Determinism

_HERE = os.path.dirname(os.path.abspath(__file__))
# For each module that a student may import, the file that stands in for some or all of it.
_FILES = {
    **dict.fromkeys(("threading", "queue", "concurrent", "asyncio"), "threads"),
    **dict.fromkeys(("subprocess", "getpass", "platform", "socket", "ctypes"), "desktop"),
    **dict.fromkeys(("msvcrt", "winsound", "google.colab", "IPython"), "desktop"),
}


class StandIns:
    """The stand-ins that are in use."""

    def __init__(self, determinism: Determinism, *, opens_files: bool) -> None:
        self._determinism = determinism
        self._files: dict[str, Any] = {}
        self._modules: dict[str, Any] = {}
        popen = os.popen

        def popen_(*arguments: Any, **named: Any) -> Any:
            self.module("subprocess")
            return popen(*arguments, **named)

        vars(os).update(
            # Without a sandbox, `cls` or `pause` would run, and do there what it does at home.
            system=lambda command: 0,
            startfile=lambda *arguments, **named: None,
            popen=popen_,
            getlogin=lambda: os.environ["USER"],
            get_terminal_size=lambda descriptor=1: os.terminal_size((80, 24)),
        )
        if opens_files:
            self._file("paths").take_over()

    def module(self, name: str) -> Any:
        """Prepare for an import by the student. Returns any stand-in for the whole module.

        That stays out of `sys.modules`, where the standard library would take it for Windows.
        """
        if name not in _FILES and (name := name.partition(".")[0]) not in _FILES:
            return None
        if name not in self._modules:
            self._modules[name] = self._file(_FILES[name]).take_over(name)
            if threads := self._files.get("threads"):
                self._determinism.on_sleep = threads.SCHEDULER.wait
        return self._modules[name]

    def wait(self, seconds: float) -> None:
        """Let the threads and timers run that would in this time."""
        if threads := self._files.get("threads"):
            threads.SCHEDULER.wait(seconds)

    def finish(self) -> None:
        """Run the threads that a program waits for as it ends."""
        if threads := self._files.get("threads"):
            threads.SCHEDULER.finish()

    def _file(self, name: str) -> Any:
        if name not in self._files:
            module = ModuleType(name)
            with open(os.path.join(_HERE, f"{name}.py"), "rb") as file:
                exec(compile(file.read(), name, "exec"), vars(module))
            self._files[name] = module
        return self._files[name]
