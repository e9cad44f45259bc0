"""Builds a submission's executables: one that answers for its classes, and its programs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pokergrade.result import Finding, Kind, Sentence
from pokergrade.runner.calls import MAKERS
from pokergrade.runner.cpp import blame
from pokergrade.runner.cpp.binding import OWN, Binding
from pokergrade.runner.cpp.building import Builder, Compiled
from pokergrade.runner.cpp.diagnostics import Diagnostic
from pokergrade.runner.cpp.linking import DefinedTwice, link
from pokergrade.runner.cpp.overlay import (
    bodies,
    hooked_ops,
    lending_arrays,
    with_hooks,
    with_our_draws,
    with_soft_asserts,
)
from pokergrade.runner.cpp.sources import CppFile, Unit, closure, context_of, units_of
from pokergrade.runner.project import BuildFailed, cause_number

_UNASKED = Finding(
    message="This needs an operation that the course does not have.", kind=Kind.UNCLEAR
)


class Executables:
    """`causes` gains the reason for each part that is left out, and `notes` each remark."""

    def __init__(self, builder: Builder, binding: Binding, causes: list[Finding]) -> None:
        self.builder = builder
        self._sources = builder.sources
        self._binding = binding
        self._causes = causes
        self.notes: list[Finding] = []
        self._absent: dict[str, Finding] = {}
        self._mismatched: dict[str, Diagnostic] = {}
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
            self._absent = dict.fromkeys(self._binding.ops, cause)
            del self._built[None]

    def confirm(self) -> None:
        """Raise the binding's mistake, if it has one against these files, which are the starter."""
        self._glued({})
        blame.confirm(self._binding, self._mismatched, self._absent)

    def _classes(self) -> Path:
        binding = self._binding
        dealing = binding.own.hand_from == "deck"
        overlaid = with_hooks(self._sources.files, binding, ["deal"]) if dealing else {}
        others, compiled = self._glued(overlaid)
        shared = self._as_in_programs(others)
        parts = [shared.get(unit) or self._compile(unit, overlaid) for unit in others]
        try:
            return self._link("classes", [*parts, compiled], None, overlaid)
        except BuildFailed as failed:
            if not self._left():
                raise
            self._absent = dict.fromkeys(binding.ops, failed.cause)
            return self._classes()

    def _left(self) -> list[str]:
        return [op for op in self._binding.ops if op not in self._absent]

    def _as_in_programs(self, units: Sequence[Unit]) -> dict[Unit, Compiled]:
        """Units with all their hooks, which act only in a program, so that one compile serves.

        One that the compiler has anything to say of is left out, as a hook changes its messages.
        """
        if self.builder.flags:
            return {}
        how = self._sources.files, self._binding, self._left()
        hooked, unsafe = with_hooks(*how), lending_arrays(*how)
        unsafe |= {file for file in self._sources.files if file.has_main}
        safe = (unit for unit in units if unsafe.isdisjoint(unit.reach))
        compiled = {unit: self.builder.compile(unit, None, hooked) for unit in safe}
        return {
            unit: each
            for unit, each in compiled.items()
            if each.overran or not (each.cause or each.notes)
        }

    def _compile(self, unit: Unit, overlaid: Mapping[CppFile, str]) -> Compiled:
        hooked = self.builder.compile(unit, None, overlaid)
        return self.builder.compile(unit, None, {}) if hooked.cause else hooked

    def _glued(self, overlaid: Mapping[CppFile, str]) -> tuple[list[Unit], Compiled]:
        """The other units, and the glue. Each operation that does not compile is left out of it."""
        binding = self._binding
        for maker in (each for each in MAKERS if each in binding.ops):
            if (name := binding.class_name(maker)) and not self._sources.declarer_of(name):
                message = Sentence("The class `{name}` was not found.", name=name)
                self._leave_out(maker, Finding(message=message, kind=Kind.NOT_DONE))
        for op in self._left():
            if blame.cannot_compile(binding, self._sources, op):
                self._leave_out(op, blame.mismatch(binding, self._sources, op))
        context = [each for each in [context_of(self._sources)] if each]
        while True:
            ops = self._left()
            causes = [
                0 if op in ops else cause_number(self._causes, self._absent.get(op, _UNASKED))
                for op in binding.numbered
            ]
            homes = (home for op in ops for home in binding.homes(op))
            glue = binding.unit(ops, homes, "glue.cpp", ", ".join(map(str, causes)))
            *others, joined = (
                units_of(self._sources, [*context, *glue.files], glue) if ops else [glue]
            )
            compiled = self._compile(joined, overlaid)
            if not compiled.cause:
                return others, compiled
            if not ops:
                raise BuildFailed(compiled.cause)
            self._blame(compiled, ops)

    def _blame(self, failed: Compiled, ops: list[str]) -> None:
        assert failed.cause
        binding, errors = self._binding, failed.errors
        if errors and (broken := self._sources.by_name.get(errors[0].file)):
            for op in (each for each in ops if broken in closure(binding.homes(each))):
                self._leave_out(op, failed.cause)
            errors = []
        # Errors in the glue may only follow from those in the binding.
        for error in [each for each in errors if "glue" not in each.file] or errors:
            blamed = binding.ops_at(error, ops)
            # An error after the first may only follow from it.
            stray = error.file == OWN and not blamed and error is errors[0]
            if stray or blame.is_bad_syntax(binding, error):
                raise blame.mistake(binding, error.line, error.text)
            for op in (each for each in blamed if each not in self._absent):
                self._mismatched[op] = error
                self._leave_out(op, blame.mismatch(binding, self._sources, op, error.text))
        if self._left() == ops:
            self._absent = dict.fromkeys(ops, failed.cause) | self._absent

    def _leave_out(self, failed: str, cause: Finding) -> None:
        if failed == "add" and self._binding.own.hand_from != "add":
            failed = "hand"
        for op in self._binding.ops:
            if op == failed or failed in self._binding.needs(op):
                self._absent.setdefault(op, cause)

    def _overlay(self, program: CppFile, tests: bool) -> tuple[Unit, dict[CppFile, str]]:
        """The hooks, and their glue, which takes nothing from another program."""
        self.get(None)
        binding, files = self._binding, self._sources.files
        foreign = {file for file in files if file.has_main} - {*closure([program])}
        ops = [op for op in self._left() if foreign.isdisjoint(binding.homes(op, [program]))]
        wanted = ["card"]
        for op in ("rank", "suit"):
            callee = binding.callee(op)
            if not callee or callee.arguments is None or any(bodies(files, binding, op)):
                wanted.append(op)
        sampling = [*binding.needs("category"), "card", "add", "category"]
        if tests and set(sampling) <= set(ops):
            wanted += sampling
        wanted = [op for op in ops if op in wanted and "card" in ops]
        homes = (home for op in wanted for home in binding.homes(op, [program]))
        return binding.unit(wanted, homes, "overlay_glue.cpp"), with_hooks(files, binding, ops)

    def _program(self, program: CppFile, tests: bool) -> Path:
        """Should the overlay itself break the build, the program is built without it."""
        name = f"program-{program.name.partition('-')[0]}"
        glue, overlaid = None, with_our_draws(self._sources.files)
        if "card" in self._binding.ops:
            glue, overlaid = self._overlay(program, tests)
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
                parts, overlaid = plain, {}
        for part in parts:
            if part.cause and program in part.unit.reach:
                raise BuildFailed(part.cause)
        return self._link(name, parts, program, overlaid)

    def _link(
        self,
        name: str,
        parts: list[Compiled],
        program: CppFile | None,
        overlaid: Mapping[CppFile, str],
    ) -> Path:
        """Bodies in a header are defined again by our glue, unless all is built as one unit."""
        self.notes += [note for part in parts for note in part.notes]
        binding, ops = self._binding, {}
        for op in hooked_ops(binding, binding.ops):
            if callee := binding.callee(op):
                ops[f"{binding.class_name(op)}::" * callee.is_member + callee.name] = op
        try:
            return link(self.builder, name, parts, self._causes, self.notes, ops)
        except DefinedTwice:
            units = [part.unit for part in parts if not part.cause]
            files = list(dict.fromkeys(file for unit in units for file in unit.files))
            whole = Unit(files, after="".join(unit.after for unit in units))
            if (joined := self.builder.compile(whole, program, overlaid)).cause:
                raise
        unbuilt = [part for part in parts if part.cause]
        return link(self.builder, name, [*unbuilt, joined], self._causes, self.notes, ops)
