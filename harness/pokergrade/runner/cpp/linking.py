"""Links what was compiled, with a stand-in for each function that was not."""

import re
from collections.abc import Sequence
from pathlib import Path

from pokergrade.result import Finding, Output
from pokergrade.runner.cpp.building import Builder, Compiled
from pokergrade.runner.cpp.outline import functions
from pokergrade.runner.cpp.sources import Sources
from pokergrade.runner.project import Unbuilt, cause_number
from pokergrade.sandbox.system import EXECUTABLE, LINKER_FLAGS

_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: )(.*?)'?$|\"(.*)\", referenced", re.M
)
_DUPLICATE = re.compile(r"multiple definition of [`'](.*?)'|duplicate symbol: (.*)")
_ALLOW_DUPLICATES = "-Wl,--allow-multiple-definition"
_MOST_ROUNDS = 4
_TAGS = re.compile(r"\[abi:\w+\]")


def link(
    builder: Builder,
    name: str,
    parts: Sequence[Compiled],
    causes: list[Finding],
    notes: list[Finding],
) -> Path:
    """The executable. A call to a stand-in is blocked, by a cause that is added to `causes`."""
    objects = [part.object_file for part in parts if part.object_file]
    driver, executable = builder.cache.driver(), builder.bench.folder / f"{name}{EXECUTABLE}"
    # Where the first definition wins, the student's must come before the driver's.
    inputs = [*objects, str(driver)] if LINKER_FLAGS else [str(driver), *objects]
    arguments = [*builder.flags, *inputs, *LINKER_FLAGS, "-pthread", "-o", executable.name]
    outcome = builder.bench.compile(*arguments)
    wanted: set[str] = set()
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
            message = f"`{repeated}` is defined in two files. The first was used."
            notes.append(Finding(message=message))
        wanted |= more
        stand_ins = ['#include "driver.h"']
        for number, (symbol, function) in enumerate(_symbols(builder, objects, wanted).items()):
            cause = cause_number(causes, _why_absent(function, parts, builder.sources))
            stand_ins.append(f'void stand_in_{number}() __asm__("{symbol}");')
            stand_ins.append(f"void stand_in_{number}() {{ pokergrade::blocked({cause}); }}")
        (builder.bench.folder / f"{name}-stand-ins.cpp").write_text("\n".join(stand_ins))
        outcome = builder.bench.compile(*arguments, f"{name}-stand-ins.cpp")
    if outcome.status != 0:
        raise Unbuilt(
            next((part.cause for part in parts if part.cause), None) or _failure(outcome.output)
        )
    executable.chmod(0o755)  # The sandboxed linker may not.
    return executable


def _symbols(builder: Builder, objects: list[str], wanted: set[str]) -> dict[str, str]:
    """The linker's name for each of these functions. A variable can have no stand-in."""
    raw, readable = (builder.bench.tool("nm", "-u", "-p", *more, *objects) for more in ([], ["-C"]))
    pairs = zip(raw.splitlines(), readable.splitlines(), strict=False)
    names = {
        one.strip().removeprefix("U "): other.strip().removeprefix("U ") for one, other in pairs
    }
    return {
        symbol: _TAGS.sub("", name)
        for symbol, name in sorted(names.items())
        if name in wanted and "(" in name and re.fullmatch(r"\w+", symbol)
    }


def _why_absent(function: str, parts: Sequence[Compiled], sources: Sources) -> Finding:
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
    for file in sources.files:
        for each in functions(file.text):
            if scopes and each.name == name and not each.owner:
                message = f"`{name}()` is written outside its class. Name it `{whole}()`."
                return Finding(message=message, frames=(file.at(each.line),))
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
    frames = tuple(declared)[:1]
    return Finding(
        message=f"`{whole}()` is declared, but its body was never written.", frames=frames
    )


def _failure(output: str) -> Finding:
    if match := _UNDEFINED.search(output):
        return Finding(message=f"`{(match[1] or match[2])[:200]}` is declared, but never defined.")
    said = re.sub(r"\S*(unit|driver)-\w+\.o", "", output[:500])
    return Finding(
        message="The files cannot be linked.", output=Output(text=said, label="The linker said")
    )
