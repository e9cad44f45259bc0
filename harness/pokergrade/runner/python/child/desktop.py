"""Stands in for the console, for Windows and for Colab."""

import io
import itertools
import sys
from types import SimpleNamespace
from typing import Any

_CONSOLE_COMMANDS = {
    *("", "cls", "clear", "reset", "pause", "color", "title", "mode", "chcp", "tput", "stty"),
    *("sleep", "timeout"),
}
_HOST = "computer"
_POLLS = 20


class _Idle:
    """Has every member. Each can be called, and does nothing."""

    def __init__(self, **members: Any) -> None:
        vars(self).update(members)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return 0 if name.isupper() and "_" in name else _Idle()

    def __call__(self, *arguments: Any, **named: Any) -> int:
        return 1


class _Finished:
    """A command for the console, in place of its `Popen`."""

    returncode, stdin, stderr = 0, None, None

    def __init__(self, args: Any, printed: str, *, text: bool) -> None:
        self.args = args
        self.stdout = io.StringIO(printed) if text else io.BytesIO(printed.encode())

    def communicate(self, input: Any = None, timeout: Any = None) -> tuple[Any, Any]:
        return self.stdout.read(), self.stdout.read()

    def wait(self, timeout: Any = None) -> int:
        return 0

    poll = wait

    def __enter__(self) -> "_Finished":
        return self

    def __exit__(self, *raised: object) -> None:
        pass


def _new_process(kind: type, args: Any, *others: Any, **named: Any) -> Any:
    line = " ".join(map(str, args)) if isinstance(args, list | tuple) else str(args)
    words = [word for word in line.lower().split() if word not in ("cmd", "cmd.exe", "/c")]
    if "".join(words[:1]).rpartition("/")[2] not in _CONSOLE_COMMANDS:
        return object.__new__(kind)
    printed = {"size": "24 80\n", "cols": "80\n", "lines": "24\n"}.get("".join(words[1:]), "")
    text = any(map(named.get, ("text", "universal_newlines", "encoding")))
    return _Finished(args, printed, text=text)


def _msvcrt() -> Any:
    """A key is the first of a typed line. One is pressed only for code that keeps asking."""
    polls = itertools.count(1)

    def key() -> str:
        return input()[:1] or "\r"

    return SimpleNamespace(
        **dict.fromkeys(("getch", "getche"), lambda: key().encode()),
        **dict.fromkeys(("getwch", "getwche"), key),
        kbhit=lambda: next(polls) % _POLLS == 0,
        putch=lambda byte: print(byte.decode(), end=""),
        putwch=lambda character: print(character, end=""),
        setmode=_Idle(),
    )


def take_over(name: str) -> Any:
    """Change the module of this name, or return what stands in for the whole of it."""
    match name:
        case "msvcrt":
            return _msvcrt()
        case "winsound":
            return _Idle()
        case "google.colab":
            return _Idle(colab=_Idle())
        case "IPython":
            display = _Idle(display=print, **dict.fromkeys(("HTML", "Markdown"), str))
            return _Idle(display=display, get_ipython=lambda: None)
    __import__(name)
    module: Any = sys.modules[name]
    match name:
        case "subprocess":
            module.Popen.__new__ = staticmethod(_new_process)
        case "ctypes":
            module.windll, module.WinDLL = _Idle(), lambda *arguments, **named: _Idle()
        case "getpass":
            module.getpass = lambda prompt="Password: ", stream=None: input(prompt)
        case "platform":
            module.node = lambda: _HOST
        case "socket":
            module.gethostname = lambda: _HOST
    return None
