"""Reads what AddressSanitizer and UndefinedBehaviorSanitizer say about one run."""

import re
from pathlib import Path

from pokergrade.result import Location, Sentence
from pokergrade.runner.cpp.building import Builder
from pokergrade.runner.cpp.outline import functions
from pokergrade.runner.cpp.sources import CppFile
from pokergrade.runner.project import Inspection

FLAGS = (
    *("-g", "-gdwarf-4", "-fsanitize=address,undefined", "-fno-sanitize=vptr,return,enum,bool"),
    *("-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS", "-DPOKERGRADE_INSPECTING"),
)
ENVIRONMENT = {
    "ASAN_OPTIONS": "symbolize=0:detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"
    ":malloc_fill_byte=254:quarantine_size_mb=16:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "symbolize=0:print_stacktrace=1",
}
UNSET = ("-16843010", "-1431655766")
"""What an `int` holds before it is given a value, under g++ and under clang++."""
_OUTSIDE = "It reads or writes outside an array."
_MEANINGS = {
    "|".join((*UNSET, "0xfefefe", "0xaaaaaa")): "It uses a variable that was never given a value.",
    r"index (?P<index>-?\d+) out of bounds for type '.*\[(?P<size>\d+)\]'": (
        "It uses index {index} of an array of {size}."
    ),
    r"buffer-(?:over|under)flow|__n < this->size|__pos <= size|!this->empty": _OUTSIDE,
    r"stack-overflow": "It calls itself without end.",
    r"division by zero|FPE": "It divides by zero.",
    r"null pointer|zero page": "It follows a null pointer.",
    r"use-after|double-free|bad-free": "It uses memory that has been given back.",
    r"signed integer overflow": "A number grows too large for its type.",
}
_FRAME = re.compile(r"#\d+ 0x[0-9a-f]+ +\((\S+?)\+(0x[0-9a-f]+)\)")
_REPORT = re.compile(r"^.*(runtime error: |ERROR: AddressSanitizer|Assertion '.*' failed)", re.M)


def read_report(output: str, executable: Path, builder: Builder) -> Inspection | None:
    """What went wrong and at which of the student's lines, if a report says so."""
    if not (start := _REPORT.search(output)):
        return None
    report = output[start.start() :].partition("\n\n")[0]
    offsets = [at for module, at in _FRAME.findall(report) if module.endswith(executable.name)]
    if "stack-overflow" in report:
        offsets = offsets[20:]  # Where the stack happened to run out says nothing.
    lines = builder.toolchain.tool(
        "addr2line", "-e", executable.name, *dict.fromkeys(offsets[:60]), "0"
    )
    places = re.findall(
        r"([^/\s:]+):(\d{1,7})\b", f"{start[0] if 'runtime' in start[1] else ''}\n{lines}"
    )
    files = builder.sources.by_name
    stack = [(files[name], int(line)) for name, line in places if name in files and int(line)]
    found = ((re.search(sign, report), template) for sign, template in _MEANINGS.items())
    match, template = next((each for each in found if each[0]), (None, ""))
    meaning = Sentence(template, **match.groupdict()) if match else ""
    if template is _OUTSIDE:
        # In `cards[5].getRank()` the getter does the reading, but the index is at fault.
        indexing = (depth for depth, place in enumerate(stack) if _has_index(*place))
        stack = stack[next(indexing, 0) :]
    frames = [place_in(*each) for each in stack]
    return Inspection(meaning, tuple(dict.fromkeys(frames))[:10][::-1]) if frames else None


def _has_index(file: CppFile, line: int) -> bool:
    return any("[" in text for text in file.text.split("\n")[line - 1 : line])


def place_in(file: CppFile, line: int) -> Location:
    """A line, with the function that it is in."""
    around = (
        each for each in functions(file.text) if each.line <= line <= each.node.end_point[0] + 1
    )
    return file.at(line, next((each.name for each in around), None))
