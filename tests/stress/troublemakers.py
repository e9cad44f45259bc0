"""Kinds of three-card submission, as edits to the reference, with what each should lose."""

from dataclasses import dataclass

from grader import append, copy_of

FLUSH, CLASSIFY = 'return "Flush"', "def classify("


@dataclass(frozen=True)
class Kind:
    name: str
    changes: tuple[tuple[str, str], ...] = ()
    loses: frozenset[str] = frozenset()
    language: str = "python"

    def hand_in(self, folder):
        """A comment makes it unlike any other, so that it is really run."""
        file, mark = ("project2.cpp", "//") if self.language == "cpp" else ("project2.py", "#")
        edits = [(file, *change) for change in self.changes]
        copy_of("three_card", folder, *edits, language=self.language)
        append(folder / file, f"{mark} {folder.name}")


ORDINARY = [
    Kind("right"),
    Kind("no-flush", ((FLUSH, 'return "High Card"'),), frozenset({"flush"})),
    Kind("low-ace", (("run or queen_to_ace", "run"),), frozenset({"straight"})),
]

_PYTHON = {
    "hang": "while True: pass",
    "flood": "while True: print('x' * 1000)",
    "memory": "hoard = [bytearray(b'x' * 2**20) for _ in range(10**6)]",
    "crash": "import ctypes; ctypes.string_at(0)",
    "disk": "for n in range(10**9): open(f'f{n}', 'wb').write(b'x' * 2**22)",
    "exit": "import os; os._exit(0)",
    "threads": "while True: __import__('threading').Thread(target=eval, args=[SPIN]).start()",
    # `time.sleep` returns at once in the driver, so this waits for what never comes.
    "sleep": "import threading; threading.Event().wait()",
}
_SPIN = repr("any(False for _ in iter(int, 1))")
_CPP = {
    "hang": "for (volatile int n = 0;;) { n = 1; }",
    "crash": "*(volatile int*)nullptr = 1;",
    "memory": "for (;;) { static char* volatile hoard; hoard = new char[1 << 20](); }",
    "flood": 'for (;;) { std::cout << "again and again\\n"; }',
    "exit": "std::_Exit(0);",
}
_IN_A_METHOD = [
    Kind(f"{name}-in-method", ((FLUSH, code.replace("SPIN", _SPIN)),), frozenset({"flush"}))
    for name, code in _PYTHON.items()
]
# A top-level statement that goes wrong is skipped, and costs nothing.
_AT_LOAD = [
    Kind(f"{name}-at-load", ((CLASSIFY, f"{code.replace('SPIN', _SPIN)}\n{CLASSIFY}"),))
    for name, code in _PYTHON.items()
]
_IN_CPP = [
    Kind(
        f"{name}-in-cpp",
        ((f"{FLUSH};", code),),
        frozenset({"flush"}),
        "cpp",
    )
    for name, code in _CPP.items()
]
TROUBLE = [*_IN_A_METHOD, *_AT_LOAD, *_IN_CPP]
