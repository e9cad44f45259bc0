"""Compiles each unit of a submission, with the repairs that it needs, or tells why it cannot."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.result import Finding, Kind, Sentence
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
from pokergrade.runner.cpp.rewriting import with_bounds_checks
from pokergrade.runner.cpp.sources import CppFile, Sources, Unit
from pokergrade.runner.object_files import ObjectFiles
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.system import portable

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
_OF_STARTERS = ObjectFiles()
"""Units with nothing of a student's in them, such as our glue over supplied headers."""


@dataclass(frozen=True)
class Compiled:
    """What came of one unit."""

    unit: Unit
    object_file: str | None
    errors: Sequence[Diagnostic] = ()
    cause: Finding | None = None
    notes: Sequence[Finding] = ()
    overran: bool = False
    """Whether the compiler passed a limit, which a second try would only pass again."""


class Builder:
    """Builds under one set of flags. A unit whose text is unchanged is not compiled again."""

    def __init__(
        self,
        toolchain: Toolchain,
        sources: Sources,
        flags: Sequence[str] = (),
        object_files: ObjectFiles | None = None,
    ) -> None:
        self.sources = sources
        self._object_files = object_files or ObjectFiles()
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
            flags += tuple(flag for repair in repairs for flag in repair.flags)
            outcome = self._made(unit, output, files, [*flags, "-c", f"{name}.cpp"])
            if outcome.status != 0 and _EXHAUSTED.search(outcome.output):
                outcome = ToolRun(None, "")
            self._overruns += outcome.status is None
            return outcome, read_diagnostics(outcome.output, {*self.sources.by_name, *OUR_FILES})

        standard = {header for file in unit.reach for header in file.standard}
        precompiled = self.cache.headers({*standard, *(["string"] if unit.after else [])})
        quick = ("-include", precompiled) if precompiled else ()
        # A sanitizer build has checks of its own.
        checks = not self.flags and any(
            with_bounds_checks(it, frozenset()) != it for it in texts.values()
        )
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
        cause = self._cause(unit, outcome, fewest)
        return Compiled(unit, None, fewest, cause, overran=outcome.status is None)

    def _made(
        self, unit: Unit, output: str, files: Mapping[str, str], arguments: Sequence[str | Path]
    ) -> ToolRun:
        """Run the compiler, unless it has made an object file of the very same input before."""
        folder, stores = self.toolchain.folder, [self._object_files]
        if unit.reach and all(map(self.sources.is_the_starters, unit.reach)):
            stores.append(_OF_STARTERS)
        key = hashlib.sha256(ascii((self.cache.identity, files, arguments)).encode()).hexdigest()
        if earlier := next(filter(None, (each.get(key) for each in stores)), None):
            (folder / output).write_bytes(earlier.content)
            outcome = ToolRun(0, earlier.warnings)
        else:
            write_files(folder, {n: text.encode(errors="replace") for n, text in files.items()})
            outcome = self.toolchain.compile(STANDARD, *self.flags, *arguments, "-o", output)
        for each in stores if outcome.status == 0 else ():
            each.keep(key, outcome.output, folder / output)
        return outcome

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
        if ours or unexplained or machine_failed(outcome):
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


def machine_failed(outcome: ToolRun) -> bool:
    """Lines that quote the student's code are passed over."""
    said = re.sub(r"(?m)^\s.*|.*\b(?:warning|note): .*|.*:\d+: error: .*", "", outcome.output)
    return (outcome.status or 0) < 0 or bool(_MACHINE.search(said))
