"""Compiles and links as much of a submission as can be built."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.errors import GraderError
from pokergrade.result import Finding, Output
from pokergrade.runner.cpp.cache import STANDARD, Cache
from pokergrade.runner.cpp.compiler import Bench, Outcome, our_sources
from pokergrade.runner.cpp.diagnostics import Message, error_finding, messages, warning_notes
from pokergrade.runner.cpp.repairs import Repair, repairs_for
from pokergrade.runner.cpp.sources import File, Sources
from pokergrade.runner.cpp.units import Unit
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.system import portable

OUR_FILES = ("binding.cpp", "own_binding.cpp", "glue.cpp", "overlay_glue.cpp")
_MOST_REPAIRS = 4
_MOST_OVERRUNS = 2
_EXHAUSTED = re.compile("out of memory|memory exhausted|File size limit|File too large|bad_alloc")


@dataclass(frozen=True)
class Compiled:
    """What came of one unit."""

    unit: Unit
    object_file: str | None
    errors: Sequence[Message] = ()
    cause: Finding | None = None
    notes: Sequence[Finding] = ()


class Builder:
    """Builds under one set of flags. A unit whose text is unchanged is not compiled again."""

    def __init__(self, bench: Bench, sources: Sources, flags: Sequence[str] = ()) -> None:
        self.sources = sources
        self.flags = tuple(flags)
        self.cache = Cache(bench, flags, bench.folder.parent)
        self.bench = replace(bench, also_read=(self.cache.folder,))
        self._compiled: dict[str, Compiled] = {}
        self._overruns = 0
        write_files(bench.folder, our_sources())

    def compile(self, unit: Unit, program: File | None, overlaid: Mapping[File, str]) -> Compiled:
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
                self.bench.folder, {n: t.encode(errors="replace") for n, t in texts.items()}
            )
            self._compiled[name] = self._compile(unit, name)
        return self._compiled[name]

    def _compile(self, unit: Unit, name: str) -> Compiled:
        def attempt(*flags: str | Path) -> tuple[Outcome, list[Message]]:
            if self._overruns >= _MOST_OVERRUNS and unit.files:
                return Outcome(None, ""), []
            outcome = self.bench.compile(STANDARD, *self.flags, *flags, "-c", f"{name}.cpp")
            if outcome.status != 0 and _EXHAUSTED.search(outcome.output):
                outcome = Outcome(None, "")
            self._overruns += outcome.status is None
            return outcome, messages(outcome.output, {*self.sources.by_name, *OUR_FILES})

        standard = {header for file in unit.reach for header in file.standard}
        precompiled = self.cache.headers({*standard, *(["string"] if unit.after else [])})
        outcome, said = attempt("-include", precompiled) if precompiled else attempt()
        if precompiled and outcome.status not in (0, None):
            outcome, said = attempt()
        repairs: dict[Repair, Message] = {}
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
            notes = [self._note(repair.note, why) for repair, why in repairs.items() if repair.note]
            return Compiled(unit, f"{name}.o", notes=[*notes, *warning_notes(said, self.sources)])
        return Compiled(unit, None, fewest, self._cause(unit, outcome, fewest))

    def _note(self, message: str, error: Message) -> Finding:
        file = self.sources.by_name.get(error.file)
        return Finding(message=message, frames=(file.at(error.line),) if file else ())

    def _cause(self, unit: Unit, outcome: Outcome, errors: Sequence[Message]) -> Finding:
        if not unit.files or "No space left" in outcome.output:
            raise GraderError(
                f"The compiler failed on the grader's own code: {outcome.output[-500:]}"
            )
        path = unit.files[0].source.path
        if outcome.status is None:
            return Finding(message=f"`{path}` passed the compiler's limit of time or memory.")
        if errors:
            return error_finding(errors[0], self.sources, path)
        said = re.sub(r"unit-\w+|cc\w{6}\.", "", self.sources.named_in(outcome.output[:500]))
        return Finding(
            message=f"`{path}` does not compile.",
            output=Output(text=said, label="The compiler said"),
        )
