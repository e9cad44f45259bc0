"""Links object files with the driver, with stubs for the functions that are not there."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pokergrade.result import Finding, Kind, Output, Sentence
from pokergrade.runner.cpp.building import Builder, Compiled, machine_failed
from pokergrade.runner.cpp.compiler import ToolRun
from pokergrade.runner.cpp.outline import CppFunction, functions
from pokergrade.runner.cpp.sources import CppFile, Sources
from pokergrade.runner.project import BuildFailed, cause_number
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.system import EXECUTABLE, LINKER_FLAGS

_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: )(.*?)'?$|\"(.*)\", referenced", re.M
)
_DUPLICATE = re.compile(
    r"(?:multiple definition of|duplicate symbol) [`'](.*?)'|duplicate symbol: (.*)"
)
_ALLOW_DUPLICATES = "-Wl,--allow-multiple-definition"
_MOST_ROUNDS = 4
_VARIABLE = re.compile(r"^[0-9a-f]+ ([0-9a-f]+) [bBCdDuV] (.*)", re.M)
_TAGS = re.compile(r"\[abi:\w+\]")
_DRIVER = "driver.o"


class DefinedTwice(BuildFailed):
    """Two units define one name, and this linker cannot be told to take the first."""


def link(
    builder: Builder,
    name: str,
    parts: Sequence[Compiled],
    causes: list[Finding],
    notes: list[Finding],
    ops: Mapping[str, str],
) -> Path:
    """The executable. A call to a stub is blocked, by a cause that is added to `causes`.

    `ops` has the operation of each bound function, such as `Deck::shuffle`, which a run may mute.
    """
    objects = [part.object_file for part in parts if part.object_file]
    executable = builder.toolchain.folder / f"{name}{EXECUTABLE}"
    # MinGW's linker cannot open a path with an accent in it, so it is given only plain names.
    shutil.copyfile(builder.cache.driver(), executable.with_name(_DRIVER))
    # Where the first definition wins, the student's must come before the driver's.
    inputs = [*objects, _DRIVER] if LINKER_FLAGS else [_DRIVER, *objects]
    arguments = [*builder.flags, *inputs, *LINKER_FLAGS, "-pthread", "-o", executable.name]
    quick = builder.toolchain.compiler.quick_linker
    outcome = builder.toolchain.compile(*quick, *arguments)
    if quick and outcome.status != 0:
        outcome = builder.toolchain.compile(*arguments)
    wanted: set[str] = set()
    repeated = ""
    # A linker may stop after some of its complaints, so each round can bring new ones.
    for _ in range(_MOST_ROUNDS):
        if outcome.status == 0:
            break
        twice = None if _ALLOW_DUPLICATES in arguments else _DUPLICATE.search(outcome.output)
        more = {first or second for first, second in _UNDEFINED.findall(outcome.output)} - wanted
        if not (twice or more):
            break
        if twice:
            arguments.append(_ALLOW_DUPLICATES)
            repeated = _TAGS.sub("", twice[1] or twice[2])[:200]
        wanted |= more
        stubs = ['#include "driver.h"']
        for number, (symbol, function) in enumerate(_symbols(builder, objects, wanted).items()):
            cause = cause_number(causes, _why_absent(function, parts, builder.sources, notes))
            # Making a card is never muted, so it serves for any other function.
            *scopes, last = function.partition("(")[0].split("::")
            op = ops.get("::".join([*scopes[-1:], last])) or ops.get(last, "card")
            body = f"return pokergrade::absent(pokergrade::op_{op}, {cause});"
            stubs.append(f'bool stub_{number}() __asm__("{symbol}");')
            stubs.append(f"bool stub_{number}() {{ {body} }}")
        stubbed = _object_of(builder, f"{name}-stubs", "\n".join(stubs))
        outcome = builder.toolchain.compile(*arguments, stubbed)
    if repeated and outcome.status != 0 and "allow-multiple-definition" in outcome.output:
        message = Sentence(
            "`{name}` is defined in two files, so they cannot be linked. Keep its body in one "
            "`.cpp` file.",
            name=repeated,
        )
        raise DefinedTwice(Finding(message=message, kind=Kind.UNBUILT))
    if repeated:
        message = Sentence("`{name}` is defined in two files. The first was used.", name=repeated)
        notes.append(Finding(message=message, kind=Kind.ADVICE))
    if outcome.status != 0:
        if huge := huge_variable(builder, *objects):
            raise BuildFailed(huge)
        _confirm_linker(builder, outcome)
        raise BuildFailed(
            next((part.cause for part in parts if part.cause), None) or _link_error(outcome.output)
        )
    executable.chmod(0o755)  # The sandboxed linker may not.
    return executable


def _object_of(builder: Builder, name: str, text: str) -> str:
    """The object file of some code of our own."""
    write_files(builder.toolchain.folder, {f"{name}.cpp": text.encode()})
    outcome = builder.toolchain.compile(*builder.flags, "-c", f"{name}.cpp", "-o", f"{name}.o")
    if outcome.status != 0:
        raise builder.toolchain.fault(outcome)
    return f"{name}.o"


def _confirm_linker(builder: Builder, failed: ToolRun) -> None:
    """A failure to link is the student's only if the driver links without their code."""
    if machine_failed(failed):
        raise builder.toolchain.fault(failed)
    empty = _object_of(builder, "empty", "int main() {}")
    arguments = (empty, _DRIVER, *LINKER_FLAGS, "-pthread", "-o", "empty")
    if (outcome := builder.toolchain.compile(*builder.flags, *arguments)).status != 0:
        raise builder.toolchain.fault(outcome)


def huge_variable(builder: Builder, *files: str, megabytes: int = 1024) -> Finding | None:
    """The largest global variable, if together they take more than so much memory."""
    listed = builder.toolchain.tool("nm", "-S", "-C", *files)
    found = [(int(size, 16), name) for size, name in _VARIABLE.findall(listed)]
    if sum(size for size, _ in found) < megabytes << 20:
        return None
    size, name = max(found)
    name = _TAGS.sub("", name).rpartition("::")[2][:100]
    places = (
        file.at(file.text.count("\n", 0, match.start()) + 1)
        for file in builder.sources.files
        if (match := re.search(rf"\b{re.escape(name)}\s*[\[;]", file.text))
    )
    message = Sentence(
        "The array `{name}` takes {size:,} MB of memory, so the code cannot start. Make it "
        "smaller.",
        name=name,
        size=size >> 20,
    )
    return Finding(message=message, kind=Kind.OVERRAN, frames=tuple(places)[:1])


def _symbols(builder: Builder, objects: list[str], wanted: set[str]) -> dict[str, str]:
    """The linker's name for each of these functions. A variable can have no stub."""
    raw, readable = (
        builder.toolchain.tool("nm", "-u", "-p", *more, *objects) for more in ([], ["-C"])
    )
    pairs = zip(raw.splitlines(), readable.splitlines(), strict=False)
    names = {
        one.strip().removeprefix("U "): other.strip().removeprefix("U ") for one, other in pairs
    }
    return {
        symbol: _TAGS.sub("", name)
        for symbol, name in sorted(names.items())
        if name in wanted and "(" in name and re.fullmatch(r"\w+", symbol)
    }


def _counterparts(name: str, owner: str, sources: Sources) -> Iterator[tuple[CppFile, CppFunction]]:
    """Functions of much the same name as a method, in no class or in one of the student's own."""
    for file in sources.files if name != owner else ():
        for each in functions(file.text):
            alike = each.name.lower().replace("_", "") == name.lower().replace("_", "")
            strange = sources.asked_classes and each.owner not in (owner, *sources.asked_classes)
            if alike and (strange or not each.owner):
                yield file, each


def _why_absent(
    function: str, parts: Sequence[Compiled], sources: Sources, notes: list[Finding]
) -> Finding:
    whole = function.partition("(")[0][:200]
    *scopes, name = whole.split("::")
    written = re.compile(
        rf"\b{re.escape(name)}\s*\(" if not scopes else rf"\b{re.escape(scopes[-1])}\s*::"
    )
    for part in parts:
        if part.cause and any(
            written.search(file.text) for file in part.unit.reach if not file.is_header
        ):
            return part.cause
    for file, each in _counterparts(name, scopes[-1], sources) if scopes else ():
        here = (file.at(each.line),)
        doubt = Sentence("`{name}()` may be meant as `{whole}()`.", name=each.name, whole=whole)
        notes.append(Finding(message=doubt, kind=Kind.UNCLEAR, frames=here))
        message = Sentence(
            "`{name}()` is written outside its class. Name it `{whole}()`.",
            name=each.name,
            whole=whole,
        )
        return Finding(message=message, kind=Kind.UNBUILT, frames=here)
    declared = (
        file.at(file.text.count("\n", 0, match.start()) + 1)
        for file in sources.files
        if (not scopes or f"class {scopes[-1]}" in file.text)
        and (
            match := re.search(
                rf"^[^/\n]{{0,200}}\b{re.escape(name)}\s*\(.{{0,200}};", file.text, re.M
            )
        )
    )
    message = Sentence("`{name}()` is declared, but its body was never written.", name=whole)
    return Finding(message=message, kind=Kind.NOT_DONE, frames=tuple(declared)[:1])


def _link_error(output: str) -> Finding:
    if match := _UNDEFINED.search(output):
        name = (match[1] or match[2])[:200]
        message = Sentence("`{name}` is declared, but never defined.", name=name)
        return Finding(message=message, kind=Kind.UNBUILT)
    said = re.sub(r"\S*(unit-\w+|driver)\.o", "", output[:500])
    return Finding(
        message="The files cannot be linked.",
        kind=Kind.UNBUILT,
        output=Output(text=said, label="The linker said"),
    )
