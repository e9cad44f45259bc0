"""Builds the probe of a C++ solution. A candidate that does not compile is left out."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pokergrade.authoring.solution.cpp_declarations import read_declarations
from pokergrade.authoring.solution.dialects import Code, Cpp, Function
from pokergrade.authoring.solution.probe import CHILD, Probe, Trial, unusable
from pokergrade.result import Finding
from pokergrade.runner.cpp.building import Builder, Compiled
from pokergrade.runner.cpp.cache import STANDARD
from pokergrade.runner.cpp.compiler import Toolchain, find_compiler
from pokergrade.runner.cpp.linking import link
from pokergrade.runner.cpp.outline import classes, functions
from pokergrade.runner.cpp.sources import CppFile, Sources, Unit, closure, context_of, units_of
from pokergrade.runner.project import BuildFailed, Job
from pokergrade.runner.session import Driver
from pokergrade.runner.workspace import write_files

_MOST_ROUNDS = 5
_CANDIDATE = re.compile(r"^(?:.* from )?candidate-(\d+):\d+(?!.*\bnote: )", re.M)
_DEALS = re.compile(r"deal|draw|next|take|pop|card$", re.I)
_ASSUMED = ("string", "iostream", "algorithm", "ctime", "cstdlib")


class CppProbe(Probe):
    """The solution's own files are compiled once, and the candidates whenever there are more."""

    dialect = Cpp()

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        files = Sources(job.layout, job.interface.assumed_headers)
        declaring = self._declaring([each for each in files.files if each.source in self.sources])
        self.declarations = read_declarations([each.text for each in closure(declaring)])
        self._hook_deals(files.files)
        toolchain = Toolchain(
            find_compiler(job.rubric.compiler),
            job.workspace.root / "probe",
            job.rubric.limits.build_seconds,
            job.sandboxed,
        )
        self._builder = Builder(toolchain, files)
        first = [each for each in [context_of(files), *declaring] if each]
        *others, self._unit = units_of(files, first, Unit(declaring))
        self._parts = [self._builder.compile(unit, None, {}) for unit in others]
        for part in self._parts:
            if part.cause and any(each.source in self.sources for each in part.unit.files):
                raise unusable(part.cause)
        self._refused: set[int] = set()
        self._built = -1
        self._executable = Path()
        self._trials = b""

    def rigging(self, deck: str, deal: str, card: str) -> Function:
        code = Code("&deck", ("probe::rig(cards)",))
        return Function("rig", ((deck, "deck"), (self.dialect.list_of(card), "cards")), code)

    def _declaring(self, files: list[CppFile]) -> list[CppFile]:
        """The headers, if they set out the judging. What only a `.cpp` holds is then private."""
        headers = [each for each in files if each.is_header]
        if not re.search(r"flush|eval|classif|categor", "".join(h.text for h in headers), re.I):
            whole = [each for each in files if each.has_main or classes(each.text) or not headers]
            headers += [each for each in whole if not each.is_header]
        included = {each for file in headers if not file.is_header for each in closure([file])[1:]}
        return [each for each in headers if each not in included]

    def _hook_deals(self, files: Sequence[CppFile]) -> None:
        """So that a hand which deals itself can be given the cards that we choose."""
        deals = {
            (each.owner.rpartition("::")[2], each.name): each.returns
            for each in self.declarations.of("method")
            if not each.parameters and _DEALS.search(each.name) and each.returns != "void"
        }
        for file in files:
            text = original = file.text.encode(errors="replace")
            for function in reversed(functions(file.text)):
                kind = deals.get((function.owner or "", function.name))
                if kind and not function.parameters and kind not in ("auto", "bool"):
                    hook = f" if (void* rigged = ::pokergrade_rigged()) return *({kind}*)rigged;"
                    at = function.body.start_byte + 1
                    text = text[:at] + hook.encode() + text[at:]
            if text != original:
                file.text = f"void* pokergrade_rigged();\n#line 1\n{text.decode()}"

    def _plan(self, trials: Sequence[Trial]) -> None:
        if self._built < len(self._numbers):
            self._build()
        tables = list(dict.fromkeys(each.rows for each in trials))
        lines = []
        for each in trials:
            lines += [" ".join(self._words(steps)) for steps in (each.before, each.steps)]
            lines.append(str(3 * len(trials) + tables.index(each.rows)))
        lines += [" ".join(str(n) for row in rows for n in (*row, -1)) for rows in tables]
        self._trials = "\n".join(lines).encode()

    def _build(self) -> None:
        builder, unit = self._builder, self._unit
        toolchain = builder.toolchain
        files = {each.name: f"{each.text}\n\n#pragma once\n".encode() for each in unit.reach}
        files["probe.h"] = (CHILD / "probe.h").read_bytes()
        clang = toolchain.compiler.name.startswith("clang")
        flags: list[str | Path] = ["-ferror-limit=0" if clang else "-fmax-errors=0", "-w"]
        if precompiled := builder.cache.headers(_ASSUMED):
            flags += ["-include", precompiled]
        for _ in range(_MOST_ROUNDS):
            write_files(toolchain.folder, files | {"probe.cpp": self._source().encode()})
            outcome = toolchain.compile(STANDARD, *flags, "-c", "probe.cpp", "-o", "probe.o")
            if outcome.status == 0:
                break
            if not (refused := set(map(int, _CANDIDATE.findall(outcome.output))) - self._refused):
                break
            self._refused |= refused
        if outcome.status != 0:
            said = builder.sources.named_in(next(iter(re.findall(".*error.*", outcome.output)), ""))
            plain = Finding(message=f"It does not build as standard C++17: {said[:300]}.")
            raise unusable(builder.compile(unit, None, {}).cause or plain)
        parts = [*self._parts, Compiled(unit, "probe.o")]
        try:
            self._executable = link(builder, "probe", parts, [], [], {})
        except BuildFailed as failed:
            raise unusable(failed.cause) from None
        self._built = len(self._numbers)

    def _source(self) -> str:
        lines = [f"#include <{name}>" for name in _ASSUMED]
        lines += ['#include "probe.h"', self._unit.text(None), "namespace pokergrade {"]
        for function, number in self._numbers.items():
            if number not in self._refused:
                lines += [
                    f'#line 1 "candidate-{number}"',
                    f"namespace candidate{number} {{ {self.dialect.source(function)}",
                    f"bool entered = probe::enter({number}, {function.op}); }}",
                ]
        return "\n".join([*lines, "}", ""])

    def _start(self) -> Driver:
        job = replace(self._job, data={**self._job.data, "pokergrade-trials": self._trials})
        compiler = self._builder.toolchain.compiler
        driver = job.start(
            [os.path.relpath(self._executable, job.workspace.work)],
            {"POKERGRADE_SEED": str(job.seed), "PATH": compiler.path},
            (self._executable, *compiler.libraries),
        )
        if driver.exchange(b"load", job.rubric.limits.load_seconds).ended:
            raise unusable(Finding(message="It crashes or hangs before `main` begins."))
        return driver

    def _call(self, trial: int, piece: int) -> str:
        return f"text {trial} {piece}"
