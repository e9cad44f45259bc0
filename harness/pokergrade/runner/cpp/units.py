"""Decides which files are compiled together, as the student's own build must have done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pokergrade.runner.cpp.sources import File, Sources, closure

MOST_UNITS = 24
_CONTEXT = re.compile(r"^[ \t]*(?:#(?:.*\\\n)*.*|using\s+namespace\s+\w+\s*;)", re.M)


@dataclass(eq=False)
class Unit:
    """One run of the compiler."""

    files: list[File]
    before: str = ""
    after: str = ""
    reach: list[File] = field(init=False)

    def __post_init__(self) -> None:
        self.reach = closure(self.files)

    def text(self, program: File | None) -> str:
        """Only `program` keeps its `main`. Any other is renamed."""
        lines = [self.before]
        for file in sorted(self.files, key=lambda file: file is not program):
            unused = f"#define main pokergrade_unused_{file.name.partition('-')[0]}"
            lines += ["" if file is program else unused, f'#include "{file.name}"', "#undef main"]
        return "\n".join([*lines, self.after, ""])


def units_of(sources: Sources, first: Sequence[File], glue: Unit | None) -> list[Unit]:
    """`first`, then each file that adds something to it. Files that include a `.cpp` are joined."""
    chosen = [file for file in first if not file.is_header]
    for file in sources.files:
        taken = closure([*chosen, *first])
        members = {member for each in taken for member in each.members}
        # An old copy repeats what is already there, and a second program adds nothing.
        repeats = file.members and 2 * len(file.members & members) > len(file.members)
        if not (file.is_header or file in taken or repeats or (file.has_main and not file.members)):
            chosen.append(file)
    units: list[Unit] = []
    for unit in [*(Unit([file]) for file in chosen[:MOST_UNITS]), *([glue] if glue else [])]:
        joined = [each for each in units if _code(each) & _code(unit)]
        files = [file for each in (*joined, unit) for file in each.files]
        units = [each for each in units if each not in joined]
        units.append(Unit(list(dict.fromkeys(files)), unit.before, unit.after))
    return units


def context_of(sources: Sources) -> File | None:
    """The opening lines of a program that includes `.cpp` files, which may need their order."""
    for file in sources.files:
        if file.has_main and not file.members and any(not each.is_header for each in file.includes):
            text = "\n".join(_CONTEXT.findall(file.text))
            return File(file.source, f"context-{file.name}", text, file.includes, file.standard)
    return None


def _code(unit: Unit) -> set[File]:
    return {file for file in unit.reach if not file.is_header}
