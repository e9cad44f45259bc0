"""Builds a submission's executables: one that answers for its classes, and its programs."""

from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.result import Finding, Kind, Sentence
from pokergrade.runner.calls import MAKERS
from pokergrade.runner.cpp.binding import (
    OPS,
    OWN,
    Binding,
    needs,
    with_hooks,
    with_our_draws,
    with_soft_asserts,
)
from pokergrade.runner.cpp.building import Builder, Compiled, link
from pokergrade.runner.cpp.compiler import CHILD
from pokergrade.runner.cpp.diagnostics import compiler_said
from pokergrade.runner.cpp.sources import CppFile, closure, context_of, units_of
from pokergrade.runner.project import BuildFailed, cause_number


class Executables:
    """`causes` gains the reason for each part that is left out, and `notes` each remark."""

    def __init__(self, builder: Builder, binding: Binding | None, causes: list[Finding]) -> None:
        self.builder = builder
        self._sources = builder.sources
        self._binding = binding
        self._causes = causes
        self.notes: list[Finding] = []
        self._absent: dict[str, Finding] = {}
        self._built: dict[CppFile | None, Path | Finding] = {}

    def get(self, program: CppFile | None, *, tests: bool = False) -> Path:
        """A program, or for None the classes. One that cannot be built raises `BuildFailed`."""
        if program not in self._built:
            try:
                self._built[program] = self._program(program, tests) if program else self._classes()
            except BuildFailed as failed:
                self._built[program] = failed.cause
        if isinstance(built := self._built[program], Finding):
            raise BuildFailed(built)
        return built

    def refuse(self, program: CppFile | None, cause: Finding) -> None:
        """Give up an executable that cannot start. The classes then block every call."""
        if program:
            self._built[program] = cause
        else:
            self._absent = dict.fromkeys(OPS, cause)
            del self._built[None]

    def _homes(self, binding: Binding, near: list[CppFile]) -> dict[str, CppFile]:
        homes = {op: self._sources.home_of(binding.class_name(op), near) for op in MAKERS}
        return {op: home for op, home in homes.items() if home}

    def _classes(self) -> Path:
        """Each operation that does not compile against the student's headers is left out."""
        binding = self._binding
        assert binding
        homes = self._homes(binding, [])
        for maker in (each for each in MAKERS if each not in homes):
            message = Sentence("The class `{name}` was not found.", name=binding.class_name(maker))
            self._leave_out(maker, Finding(message=message, kind=Kind.NOT_DONE))
        context = [each for each in [context_of(self._sources)] if each]
        while True:
            ops = [op for op in OPS if op not in self._absent]
            causes = [
                cause_number(self._causes, self._absent[op]) if op in self._absent else 0
                for op in OPS
            ]
            glue = binding.unit(homes, ops, CHILD / "glue.cpp", ", ".join(map(str, causes)))
            *others, joined = (
                units_of(self._sources, [*context, *glue.files], glue) if ops else [glue]
            )
            compiled = self.builder.compile(joined, None, {})
            if not compiled.cause:
                break
            self._blame(binding, compiled, homes)
        parts = [*(self.builder.compile(unit, None, {}) for unit in others), compiled]
        try:
            return self._link("classes", parts)
        except BuildFailed as failed:
            if not ops:
                raise
            self._absent = dict.fromkeys(OPS, failed.cause)
            return self._classes()

    def _blame(self, binding: Binding, failed: Compiled, homes: dict[str, CppFile]) -> None:
        assert failed.cause
        before = len(self._absent)
        if failed.errors and (broken := self._sources.by_name.get(failed.errors[0].file)):
            for maker in (each for each, home in homes.items() if broken in closure([home])):
                self._leave_out(maker, failed.cause)
        else:
            for error in failed.errors:
                if (op := binding.op_at(error)) and op not in self._absent:
                    self._leave_out(op, self._mismatch(binding, op, error.text))
                elif error.file == OWN and not op:
                    where = f"The rubric's C++ binding, line {error.line},"
                    raise UsageError(f"{where} does not compile: {error.text}. Mend the binding.")
        if len(self._absent) == before:
            self._absent = dict.fromkeys(OPS, failed.cause) | self._absent

    def _mismatch(self, binding: Binding, op: str, said: str) -> Finding:
        if binding.is_own(op):
            message = Sentence(
                "`{op}` in the rubric's C++ binding does not compile against these headers. "
                "Either a header was changed, or the binding has a mistake.",
                op=op,
            )
        else:
            message = Sentence(
                "`{owner}::{name}()` is not declared as the assignment asks, so it cannot be "
                "called. Use the header that was supplied.",
                owner=binding.class_name(op),
                name=binding.names(op)[0],
            )
        return Finding(message=message, kind=Kind.UNBUILT, method=op, output=compiler_said(said))

    def _leave_out(self, failed: str, cause: Finding) -> None:
        for op in OPS:
            if op == failed or failed in needs(op):
                self._absent.setdefault(op, cause)

    def _program(self, program: CppFile, tests: bool) -> Path:
        """Should the overlay itself break the build, the program is built without it."""
        name = f"program-{program.name.partition('-')[0]}"
        glue, overlaid = None, with_our_draws(self._sources.files)
        if binding := self._binding:
            self.get(None)
            homes = self._homes(binding, [program])
            ops = [op for op in OPS if op not in self._absent and needs(op) <= homes.keys()]
            written = {member for file in self._sources.files for member in file.members}
            reading = [
                op
                for op in ("rank", "suit")
                if (binding.class_name(op), binding.names(op)[0]) in written
            ]
            glue = binding.unit(homes, {"card", *reading} & set(ops), CHILD / "overlay_glue.cpp")
            overlaid = with_hooks(self._sources.files, binding, ops)
        if tests:
            overlaid[program] = with_soft_asserts(overlaid.get(program, program.text))
        parts = [
            self.builder.compile(unit, program, overlaid)
            for unit in units_of(self._sources, [program], glue)
        ]
        if any(part.cause for part in parts) and (overlaid or glue):
            plain = [
                self.builder.compile(unit, program, {})
                for unit in units_of(self._sources, [program], None)
            ]
            if {part.cause for part in parts} - {None} != {part.cause for part in plain} - {None}:
                parts = plain
        for part in parts:
            if part.cause and program in part.unit.reach:
                raise BuildFailed(part.cause)
        return self._link(name, parts)

    def _link(self, name: str, parts: list[Compiled]) -> Path:
        self.notes += [note for part in parts for note in part.notes]
        bound = self._binding
        ops = {f"{bound.class_name(op)}::{bound.names(op)[0]}": op for op in OPS} if bound else {}
        return link(self.builder, name, parts, self._causes, self.notes, ops)
