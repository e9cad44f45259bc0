"""Asks the compiler what is wrong with an edited copy, without building anything."""

from dataclasses import replace

from pokergrade.runner.cpp.cache import STANDARD, Cache
from pokergrade.runner.cpp.compiler import Toolchain, find_compiler, our_sources
from pokergrade.runner.cpp.diagnostics import Diagnostic, Repair, read_diagnostics, repairs_for
from pokergrade.runner.cpp.sources import Sources, Unit, closure, context_of
from pokergrade.runner.project import Job
from pokergrade.runner.workspace import write_files
from pokergrade.sandbox.system import portable
from pokergrade.slips.mend import Files

_MOST_RUNS = 30
_UNKNOWN = Diagnostic("error", "", 0, "")
"""In place of an answer, when the compiler gave none or was not asked."""


class SyntaxCheck:
    """Runs the compiler a bounded number of times, and never twice on the same code."""

    def __init__(self, job: Job) -> None:
        self._layout = job.layout
        toolchain = Toolchain(
            find_compiler(job.rubric.compiler),
            job.workspace.root / "slips",
            job.rubric.limits.build_seconds,
            job.sandboxed,
            timed_out=job.workspace.note_timeout,
        )
        self._cache = Cache(toolchain, (), job.workspace.root)
        self._toolchain = replace(toolchain, also_read=self._cache.folders)
        self._said: dict[object, list[Diagnostic]] = {}
        self._repairs: dict[str, dict[Repair, None]] = {}
        self._runs_left = _MOST_RUNS
        write_files(toolchain.folder, our_sources())

    def unit(self, files: Files, path: str) -> Unit:
        """What is compiled to try one file. A header is seen as a file that includes it sees it."""
        edited = [
            replace(each, text=files.get(each.path, each.text)) for each in self._layout.sources
        ]
        sources = Sources(replace(self._layout, sources=edited))
        file = next(each for each in sources.files if each.source.path == path)
        users = (each for each in sources.files if not each.is_header and file in closure([each]))
        if file.is_header:
            return Unit([next(users, file)])
        context = context_of(sources)
        return Unit([context, file] if context and file in closure([context]) else [file])

    def errors(self, files: Files, path: str) -> list[Diagnostic]:
        """Those that the grader's usual repairs leave, under the student's own paths."""
        unit = self.unit(files, path)
        if (key := tuple((each.name, each.text) for each in unit.reach)) not in self._said:
            repairs = self._repairs.setdefault(path, {})
            errors = self._compile(unit, repairs)
            while new := {each: None for each, _ in repairs_for(errors) if each not in repairs}:
                repairs |= new
                errors = self._compile(unit, repairs)
            self._said[key] = errors
        return self._said[key]

    def _compile(self, unit: Unit, repairs: dict[Repair, None]) -> list[Diagnostic]:
        if self._runs_left <= 0:
            return [_UNKNOWN]
        self._runs_left -= 1
        texts = {each.name: f"{each.text}\n\n#pragma once\n" for each in unit.reach}
        for rewrite in (each.rewrite for each in repairs if each.rewrite):
            texts = {name: rewrite(text) for name, text in texts.items()}
        texts["unit.cpp"] = '#include "portable.h"\n' * portable() + unit.text(None)
        write_files(
            self._toolchain.folder, {n: t.encode(errors="replace") for n, t in texts.items()}
        )
        flags = [flag for each in repairs for flag in each.flags]
        # Precompiled headers serve only the flags that they were built with.
        if all(each.header for each in repairs):
            quick = self._cache.headers({name for each in unit.reach for name in each.standard})
            flags[:0] = ["-include", str(quick)] if quick else []
        run = self._toolchain.compile(STANDARD, *flags, "-fsyntax-only", "unit.cpp")
        if run.status is None:
            self._runs_left = 0
        paths = {each.name: each.source.path for each in unit.reach}
        errors = (each for each in read_diagnostics(run.output, paths) if each.kind == "error")
        found = [replace(each, file=paths.get(each.file, "")) for each in errors]
        return [] if run.status == 0 else found or [_UNKNOWN]
