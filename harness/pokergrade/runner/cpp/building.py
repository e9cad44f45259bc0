"""Compiles and links as much of a submission as can be built, with stubs for the rest."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.errors import GraderError
from pokergrade.result import Finding, Kind, Output, Sentence
from pokergrade.runner.cpp.cache import STANDARD, Cache
from pokergrade.runner.cpp.compiler import Toolchain, ToolRun, our_sources
from pokergrade.runner.cpp.diagnostics import (
    Diagnostic,
    Repair,
    compiler_said,
    error_finding,
    read_diagnostics,
    repairs_for,
    warning_notes,
)
from pokergrade.runner.cpp.outline import functions
from pokergrade.runner.cpp.sources import CppFile, Sources, Unit
from pokergrade.runner.project import BuildFailed, cause_number
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.system import EXECUTABLE, LINKER_FLAGS, portable

OUR_FILES = ("binding.cpp", "own_binding.cpp", "glue.cpp", "overlay_glue.cpp")
_MOST_REPAIRS = 4
_MOST_OVERRUNS = 2
_EXHAUSTED = re.compile("out of memory|memory exhausted|File size limit|File too large|bad_alloc")
_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: )(.*?)'?$|\"(.*)\", referenced", re.M
)
_DUPLICATE = re.compile(r"multiple definition of [`'](.*?)'|duplicate symbol: (.*)")
_ALLOW_DUPLICATES = "-Wl,--allow-multiple-definition"
_MOST_ROUNDS = 4
_TAGS = re.compile(r"\[abi:\w+\]")


@dataclass(frozen=True)
class Compiled:
    """What came of one unit."""

    unit: Unit
    object_file: str | None
    errors: Sequence[Diagnostic] = ()
    cause: Finding | None = None
    notes: Sequence[Finding] = ()


class Builder:
    """Builds under one set of flags. A unit whose text is unchanged is not compiled again."""

    def __init__(self, toolchain: Toolchain, sources: Sources, flags: Sequence[str] = ()) -> None:
        self.sources = sources
        self.flags = tuple(flags)
        self.cache = Cache(toolchain, flags, toolchain.folder.parent)
        self.toolchain = replace(toolchain, also_read=(self.cache.folder,))
        self._compiled: dict[str, Compiled] = {}
        self._overruns = 0
        write_files(toolchain.folder, our_sources())

    def compile(
        self, unit: Unit, program: CppFile | None, overlaid: Mapping[CppFile, str]
    ) -> Compiled:
        """`overlaid` holds other text for some files."""
        # A file without guards may be reached twice here, where it was not in the student's build.
        texts = {
            file.name: f"{overlaid.get(file, file.text)}\n\n#pragma once\n" for file in unit.reach
        }
        hooked = any(file in overlaid for file in unit.reach)
        opening = ('#include "overlay.h"\n' if hooked else "") + unit.text(program)
        opening = ('#include "portable.h"\n' if portable() else "") + opening
        name = "unit-" + hashlib.sha256(repr((opening, texts)).encode()).hexdigest()[:12]
        if name not in self._compiled:
            texts[f"{name}.cpp"] = opening
            write_files(
                self.toolchain.folder, {n: t.encode(errors="replace") for n, t in texts.items()}
            )
            self._compiled[name] = self._compile(unit, name)
        return self._compiled[name]

    def _compile(self, unit: Unit, name: str) -> Compiled:
        def attempt(*flags: str | Path) -> tuple[ToolRun, list[Diagnostic]]:
            if self._overruns >= _MOST_OVERRUNS and unit.files:
                return ToolRun(None, ""), []
            outcome = self.toolchain.compile(STANDARD, *self.flags, *flags, "-c", f"{name}.cpp")
            if outcome.status != 0 and _EXHAUSTED.search(outcome.output):
                outcome = ToolRun(None, "")
            self._overruns += outcome.status is None
            return outcome, read_diagnostics(outcome.output, {*self.sources.by_name, *OUR_FILES})

        standard = {header for file in unit.reach for header in file.standard}
        precompiled = self.cache.headers({*standard, *(["string"] if unit.after else [])})
        outcome, said = attempt("-include", precompiled) if precompiled else attempt()
        if precompiled and outcome.status not in (0, None):
            outcome, said = attempt()
        repairs: dict[Repair, Diagnostic] = {}
        fewest = errors = [each for each in said if each.kind == "error"]
        for _ in range(_MOST_REPAIRS):
            new = {
                repair: why
                for repair, why in reversed(list(repairs_for(errors)))
                if repair not in repairs
            }
            if outcome.status in (0, None) or not new:
                break
            repairs |= new
            outcome, said = attempt(*(flag for repair in repairs for flag in repair.flags))
            errors = [each for each in said if each.kind == "error"]
            fewest = min(errors or fewest, fewest, key=len)
        if outcome.status == 0:
            notes = [
                self._note(repair.note, why)
                for repair, why in repairs.items()
                if repair.note and repair.header not in self.sources.assumed_headers
            ]
            return Compiled(unit, f"{name}.o", notes=[*notes, *warning_notes(said, self.sources)])
        return Compiled(unit, None, fewest, self._cause(unit, outcome, fewest))

    def _note(self, message: Sentence | str, error: Diagnostic) -> Finding:
        file = self.sources.by_name.get(error.file)
        return Finding(
            message=message, kind=Kind.ADVICE, frames=(file.at(error.line),) if file else ()
        )

    def _cause(self, unit: Unit, outcome: ToolRun, errors: Sequence[Diagnostic]) -> Finding:
        if not unit.files or "No space left" in outcome.output:
            raise GraderError(
                f"The compiler failed on the grader's own code: {outcome.output[-500:]}"
            )
        path = unit.files[0].source.path
        if outcome.status is None:
            message = Sentence("`{file}` passed the compiler's limit of time or memory.", file=path)
            return Finding(message=message, kind=Kind.UNBUILT)
        if errors:
            return error_finding(errors[0], self.sources, path)
        said = re.sub(r"unit-\w+|cc\w{6}\.", "", self.sources.named_in(outcome.output[:500]))
        message = Sentence("`{file}` does not compile.", file=path)
        return Finding(message=message, kind=Kind.UNBUILT, output=compiler_said(said))


def link(
    builder: Builder,
    name: str,
    parts: Sequence[Compiled],
    causes: list[Finding],
    notes: list[Finding],
) -> Path:
    """The executable. A call to a stub is blocked, by a cause that is added to `causes`."""
    objects = [part.object_file for part in parts if part.object_file]
    driver, executable = builder.cache.driver(), builder.toolchain.folder / f"{name}{EXECUTABLE}"
    # Where the first definition wins, the student's must come before the driver's.
    inputs = [*objects, str(driver)] if LINKER_FLAGS else [str(driver), *objects]
    arguments = [*builder.flags, *inputs, *LINKER_FLAGS, "-pthread", "-o", executable.name]
    outcome = builder.toolchain.compile(*arguments)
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
            message = Sentence(
                "`{name}` is defined in two files. The first was used.", name=repeated
            )
            notes.append(Finding(message=message, kind=Kind.ADVICE))
        wanted |= more
        stubs = ['#include "driver.h"']
        for number, (symbol, function) in enumerate(_symbols(builder, objects, wanted).items()):
            cause = cause_number(causes, _why_absent(function, parts, builder.sources))
            stubs.append(f'void stub_{number}() __asm__("{symbol}");')
            stubs.append(f"void stub_{number}() {{ pokergrade::blocked({cause}); }}")
        (builder.toolchain.folder / f"{name}-stubs.cpp").write_text("\n".join(stubs))
        outcome = builder.toolchain.compile(*arguments, f"{name}-stubs.cpp")
    if outcome.status != 0:
        raise BuildFailed(
            next((part.cause for part in parts if part.cause), None) or _link_error(outcome.output)
        )
    executable.chmod(0o755)  # The sandboxed linker may not.
    return executable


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
                message = Sentence(
                    "`{name}()` is written outside its class. Name it `{whole}()`.",
                    name=name,
                    whole=whole,
                )
                return Finding(message=message, kind=Kind.UNBUILT, frames=(file.at(each.line),))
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
    said = re.sub(r"\S*(unit|driver)-\w+\.o", "", output[:500])
    return Finding(
        message="The files cannot be linked.",
        kind=Kind.UNBUILT,
        output=Output(text=said, label="The linker said"),
    )
