"""Compiles and links as much of a submission as can be built, with stubs for the rest."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.result import Finding, Kind, Output, Sentence
from pokergrade.runner.cpp.cache import STANDARD, Cache
from pokergrade.runner.cpp.compiler import Toolchain, ToolRun, our_sources
from pokergrade.runner.cpp.diagnostics import (
    Diagnostic,
    Repair,
    compiler_said,
    error_finding,
    falls_off_end,
    read_diagnostics,
    repairs_for,
    warning_notes,
)
from pokergrade.runner.cpp.outline import CppFunction, functions
from pokergrade.runner.cpp.rewriting import with_bounds_checks
from pokergrade.runner.cpp.sources import CppFile, Sources, Unit
from pokergrade.runner.project import BuildFailed, cause_number
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.system import EXECUTABLE, LINKER_FLAGS, portable

_GLUES = ("", "overlay_", "makers_", "extras_")
OUR_FILES = ("binding.cpp", "own_binding.cpp", *(f"{each}glue.cpp" for each in _GLUES))
_MOST_REPAIRS = 4
_MOST_OVERRUNS = 2
_EXHAUSTED = re.compile("out of memory|memory exhausted|File size limit|File too large|bad_alloc")
_MACHINE = re.compile(
    r"No space left|quota exceeded|Read-only file system|Input/output error"
    r"|\b(?:Killed|Terminated)\b|cannot execute|Resource temporarily unavailable"
    r"|(?:can't|cannot|unable to) (?:create|open output)"
)
_UNPLACED = re.compile("Assembler messages|inline asm|internal compiler error|Stack dump")
"""What the student's code can cause, with no error at a line."""
_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: )(.*?)'?$|\"(.*)\", referenced", re.M
)
_DUPLICATE = re.compile(r"multiple definition of [`'](.*?)'|duplicate symbol: (.*)")
_ALLOW_DUPLICATES = "-Wl,--allow-multiple-definition"
_MOST_ROUNDS = 4
_VARIABLE = re.compile(r"^[0-9a-f]+ ([0-9a-f]+) [bBCdDuV] (.*)", re.M)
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
        self.toolchain = replace(toolchain, also_read=self.cache.folders)
        self._compiled: dict[str, Compiled] = {}
        self._overruns = 0
        write_files(toolchain.folder, our_sources())

    @property
    def errors(self) -> list[Diagnostic]:
        """Those of every unit so far."""
        return [error for each in self._compiled.values() for error in each.errors]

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
            self._compiled[name] = self._compile(unit, name, opening, texts)
        return self._compiled[name]

    def _compile(self, unit: Unit, name: str, opening: str, texts: Mapping[str, str]) -> Compiled:
        """Errors are those of the code as it is. Should our checks break it, it does without."""
        repairs: dict[Repair, Diagnostic] = {}
        spared: set[tuple[str, int]] = set()

        def attempt(
            output: str, *flags: str | Path, checks: bool = False
        ) -> tuple[ToolRun, list[Diagnostic]]:
            if self._overruns >= _MOST_OVERRUNS and unit.files:
                return ToolRun(None, ""), []
            files = dict(texts)
            for rewrite in (each.rewrite for each in repairs):
                files = {n: rewrite(text) for n, text in files.items()} if rewrite else files
            for n, text in files.items() if checks else ():
                files[n] = with_bounds_checks(text, frozenset(at for it, at in spared if it == n))
            files[f"{name}.cpp"] = '#include "bounds.h"\n' * checks + opening
            write_files(
                self.toolchain.folder, {n: t.encode(errors="replace") for n, t in files.items()}
            )
            flags += tuple(flag for repair in repairs for flag in repair.flags)
            outcome = self.toolchain.compile(
                STANDARD, *self.flags, *flags, "-c", f"{name}.cpp", "-o", output
            )
            if outcome.status != 0 and _EXHAUSTED.search(outcome.output):
                outcome = ToolRun(None, "")
            self._overruns += outcome.status is None
            return outcome, read_diagnostics(outcome.output, {*self.sources.by_name, *OUR_FILES})

        standard = {header for file in unit.reach for header in file.standard}
        precompiled = self.cache.headers({*standard, *(["string"] if unit.after else [])})
        quick = ("-include", precompiled) if precompiled else ()
        # A sanitizer build has checks of its own.
        checks = not self.flags and any(with_bounds_checks(text) != text for text in texts.values())
        outcome, said = attempt(built := f"{name}.o", *quick, checks=checks)
        # What a function gives back with no `return` is luck, which our checks would change.
        spared |= {(it.file, it.line) for it in said if falls_off_end(it, self.sources)}
        if checks and spared and outcome.status == 0:
            outcome, said = attempt(built, *quick, checks=True)
        retried = (quick or checks) and outcome.status not in (0, None)
        if retried:
            outcome, said = attempt(built)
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
            outcome, said = attempt(built)
            errors = [each for each in said if each.kind == "error"]
            fewest = min(errors or fewest, fewest, key=len)
        if outcome.status == 0:
            if retried and checks and attempt(f"checked-{built}", checks=True)[0].status == 0:
                built = f"checked-{built}"
            notes = [
                self._note(repair.note, why)
                for repair, why in repairs.items()
                if repair.note
                and repair.header not in self.sources.assumed_headers
                and why.file not in OUR_FILES
                and self.sources.by_name.get(why.file) not in self.sources.unnoted
            ]
            return Compiled(unit, built, notes=[*notes, *warning_notes(said, self.sources)])
        return Compiled(unit, None, fewest, self._cause(unit, outcome, fewest))

    def _note(self, message: Sentence | str, error: Diagnostic) -> Finding:
        file = self.sources.by_name.get(error.file)
        return Finding(
            message=message, kind=Kind.ADVICE, frames=(file.at(error.line),) if file else ()
        )

    def _cause(self, unit: Unit, outcome: ToolRun, errors: Sequence[Diagnostic]) -> Finding:
        unexplained = (
            outcome.status is not None and not errors and not _UNPLACED.search(outcome.output)
        )
        ours = not unit.files and not any(each.file in OUR_FILES for each in errors)
        if ours or unexplained or _machine_failed(outcome):
            raise self.toolchain.fault(outcome)
        path = unit.files[0].source.path if unit.files else "The code"
        if outcome.status is None:
            message = Sentence("`{file}` passed the compiler's limit of time or memory.", file=path)
            return Finding(message=message, kind=Kind.UNBUILT)
        if errors:
            return error_finding(errors[0], self.sources, path)
        said = re.sub(r"unit-\w+|cc\w{6}\.", "", self.sources.named_in(outcome.output[:500]))
        message = Sentence("`{file}` does not compile.", file=path)
        return Finding(message=message, kind=Kind.UNBUILT, output=compiler_said(said))


def _machine_failed(outcome: ToolRun) -> bool:
    """Lines that quote the student's code are passed over."""
    said = re.sub(r"(?m)^\s.*|.*\b(?:warning|note): .*|.*:\d+: error: .*", "", outcome.output)
    return (outcome.status or 0) < 0 or bool(_MACHINE.search(said))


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
            cause = cause_number(causes, _why_absent(function, parts, builder.sources, notes))
            # Making a card is never muted, so it serves for any other function.
            *scopes, last = function.partition("(")[0].split("::")
            op = ops.get("::".join([*scopes[-1:], last])) or ops.get(last, "card")
            body = f"return pokergrade::absent(pokergrade::op_{op}, {cause});"
            stubs.append(f'bool stub_{number}() __asm__("{symbol}");')
            stubs.append(f"bool stub_{number}() {{ {body} }}")
        (builder.toolchain.folder / f"{name}-stubs.cpp").write_text("\n".join(stubs))
        outcome = builder.toolchain.compile(*arguments, f"{name}-stubs.cpp")
    if outcome.status != 0:
        if huge := huge_variable(builder, *objects):
            raise BuildFailed(huge)
        _confirm_linker(builder, outcome)
        raise BuildFailed(
            next((part.cause for part in parts if part.cause), None) or _link_error(outcome.output)
        )
    executable.chmod(0o755)  # The sandboxed linker may not.
    return executable


def _confirm_linker(builder: Builder, failed: ToolRun) -> None:
    """A failure to link is the student's only if the driver links without their code."""
    if _machine_failed(failed):
        raise builder.toolchain.fault(failed)
    write_files(builder.toolchain.folder, {"empty.cpp": b"int main() {}"})
    arguments = ("empty.cpp", str(builder.cache.driver()), *LINKER_FLAGS, "-pthread", "-o", "empty")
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
    said = re.sub(r"\S*(unit|driver)-\w+\.o", "", output[:500])
    return Finding(
        message="The files cannot be linked.",
        kind=Kind.UNBUILT,
        output=Output(text=said, label="The linker said"),
    )
