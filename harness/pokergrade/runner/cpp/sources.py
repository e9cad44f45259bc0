"""The student's C++ files as they are built: their names, their includes, and which go together."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from posixpath import basename, dirname

from pokergrade.intake import Layout, Source, plain_name
from pokergrade.intake.formats import is_header, role_of
from pokergrade.result import Finding, Kind, Location, Sentence
from pokergrade.runner.cpp.outline import classes, declared, functions, text_of, words
from pokergrade.sandbox.system import portable

# What stands in for each header of Windows.
_SHIMS = {
    "conio.h": "conio.h",
    **dict.fromkeys(("windows.h", "wincon.h", "synchapi.h"), "windows.h"),
    **dict.fromkeys(("io.h", "tchar.h", "direct.h", "process.h", "dos.h"), "msvc.h"),
    **dict.fromkeys(("stdafx.h", "pch.h", "targetver.h", "sdkddkver.h", "crtdbg.h"), ""),
}
_NOT_CODE = r"""(?P<kept>/\*.*?(?:\*/|\Z)|//[^\n]*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])')"""
# What builds or runs only on some computers, what it is built as, and what the student is told.
_DIALECT = (
    (
        r"\bvoid(\s+(?:_t|w)?main\s*\()",
        r"int \1",
        "`main` must return `int`. It was built as if it did.",
    ),
    (r"\b(?:_t|w)main\s*\([^)\n]*\)", "main(int argc, char* argv[])", None),
    (
        r"\bfor[ \t]+each[ \t]*\(([^;\n]{1,200}?)[ \t]in[ \t]",
        r"for (\1 : ",
        "`for each` exists only in Visual C++. It was built as `for (item : items)`.",
    ),
    (
        r"\b(throw\s+(?:new\s+)?(?:std::)?)exception(?=\s*\(\s*[^)\s])",
        r"\1pokergrade_exception",
        None,
    ),
    # Under Visual C++, such a member needs no definition outside its class.
    (r"\bstatic const(?= int \w+ ?= ?\d+;)", "static constexpr const", None),
    (r'\b(locale(?:[ \t]+\w+)?[ \t]*\()"[\w.-]+"', r'\1"C"', None),
)
_INCLUDE = re.compile(
    r'/\*.*?(?:\*/|\Z)|//[^\n]*|^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]', re.M | re.S
)
_C_INPUT = re.compile(r"(?:\bstd)?(?:::)?\b(getchar|f?getc|fgets|f?scanf)(?=\s*\()")
_DEVICE = re.compile(r"\brandom_device\b")
MOST_UNITS = 24
_CONTEXT = re.compile(r"^[ \t]*(?:#(?:.*\\\n)*.*|using\s+namespace\s+\w+\s*;)", re.M)
_THREADS = re.compile(r"\b(?:j?thread[ \t]+\w+[ \t]*[({]|(?:thread|async|pthread_create)\()")
_HURRIED = "This starts a thread. The grader shortens sleeps, which may change the order of events."


@dataclass(eq=False)
class CppFile:
    """One file of the scratch copy. Its lines are where the student's are."""

    source: Source
    name: str
    text: str = ""
    includes: list["CppFile"] = field(default_factory=list)
    standard: set[str] = field(default_factory=set)
    """The standard headers that it includes."""

    @property
    def is_header(self) -> bool:
        """Whether it is only ever included."""
        return is_header(self.source.path)

    @property
    def has_main(self) -> bool:
        """Whether it is a program, even one with errors."""
        text = self.text
        return "main" in text and (
            any(each.name == "main" and not each.owner for each in functions(text))
            or bool(re.search(r"^int\s+main\s*\(", text, re.M) and "/*" not in text)
        )

    @property
    def members(self) -> set[tuple[str, str]]:
        """The class and name of each method that it defines."""
        return {(each.owner, each.name) for each in functions(self.text) if each.owner}

    def at(self, line: int, function: str | None = None) -> Location:
        """A place in the file, under the name that the student knows."""
        return Location(file=self.source.path, line=line, function=function)


def closure(files: Iterable[CppFile]) -> list[CppFile]:
    """Some files, and all that they include."""
    found = list(dict.fromkeys(files))
    for file in found:
        found += [each for each in dict.fromkeys(file.includes) if each not in found]
    return found


def _watched(call: re.Match[str]) -> str:
    """See `portable.h`. The `::` after the name of a student's class stays."""
    return f"{'::' * call[0].startswith('::')}pokergrade_{call[1]}"


class Sources:
    """Every file, the student's own work first. A header that is missing is supplied."""

    def __init__(self, layout: Layout, assumed_headers: Collection[str] = ()) -> None:
        self.assumed_headers = assumed_headers
        """Standard headers that need no `#include`."""
        absent = [each for each in layout.starter if not layout.matches[each.path]]
        supplied = [each for each in absent if is_header(each.path)]
        self._unwritten = {basename(each.path) for each in absent if each not in supplied}
        self.asked_classes = {
            name for each in layout.starter if is_header(each.path) for name in classes(each.text)
        }
        """The classes of the starter."""
        own_first = sorted(layout.sources, key=lambda source: source.path in layout.untouched)
        self.files = [
            CppFile(source, f"{number}-{re.sub(r'[^A-Za-z0-9.]', '_', basename(source.path))[:60]}")
            for number, source in enumerate([*own_first, *supplied])
        ]
        self.by_name = {file.name: file for file in self.files}
        self._starter = {
            match.source.path: each.text
            for each in layout.starter
            if (match := layout.matches[each.path])
        }
        self.scratch = {file for file in self.files if file.source.path in layout.scratch}
        """Little extra programs, which are no part of the classes."""
        self.unnoted = {*self.scratch, *self.files[len(own_first) :]}
        """Those, and the headers that were not handed in. The student hears nothing of them."""
        self.notes: dict[tuple[str, ...], Finding] = {}
        """By what each says, so that it is told once, at its first place."""
        for file in self.files:
            self._prepare(file)
            if threads := _THREADS.search(file.source.text):
                self._note(file, threads, _HURRIED, Kind.ENVIRONMENT)

    def home_of(self, name: str, near: Sequence[CppFile] = ()) -> CppFile | None:
        """The file that defines a class, as the file with most of its methods sees it."""
        writers = [each for each in self.files if any(owner == name for owner, _ in each.members)]
        named = [each for each in writers if plain_name(each.source.path) == plain_name(name)]
        own = [each for each in named if len(each.members) > 1] or writers
        candidates = [*closure(near), *closure(own[:1]), *self.files]
        opening = re.compile(rf"^[ \t]*(class|struct)\s+{name}\b[^;]{{0,200}}\{{", re.M)
        defining = (
            each for each in candidates if name in classes(each.text) or opening.search(each.text)
        )
        return next(defining, None)

    def declarer_of(self, name: str, near: Sequence[CppFile] = ()) -> CppFile | None:
        """The file that declares a class or any other name, and a header if one does."""
        handed_in = [each for each in self.files if each not in self.unnoted]
        candidates = sorted(handed_in, key=lambda each: (not each.is_header, each.has_main))
        declaring = (each for each in [*closure(near), *candidates] if name in declared(each.text))
        home, other = self.home_of(name, near), next(declaring, None)
        return other if not home or (other and home in self.unnoted) else home

    def only_beside_main(self, name: str, near: Sequence[CppFile] = ()) -> list[CppFile]:
        """The program that holds a function's body, if it would not be built otherwise."""
        writers = [
            file
            for file in dict.fromkeys([*near, *self.files])
            if any(each.name == name and not each.owner for each in functions(file.text))
        ]
        return writers[:1] if all(file.has_main for file in writers) else []

    def home_of_operator(self, name: str, operand: str, seen: Sequence[CppFile]) -> list[CppFile]:
        """The file that defines an operator on a class, unless one of `seen` declares it."""
        writers = (
            file
            for file in self.files
            for each in functions(file.text)
            if each.name == name
            and re.search(rf"\b{operand}\b", text_of(each.node).partition("{")[0])
        )
        known = any(name in words(each.text) for each in seen)
        return [file for file in [*writers][:1] if file.has_main or not known]

    def is_the_starters(self, file: CppFile) -> bool:
        """Whether it was handed in exactly as it was handed out."""
        return self._starter.get(file.source.path) == file.source.text

    def supplied_as(self, file: CppFile) -> str:
        """The starter's text for a file, if the student began with that and changed it."""
        text = self._starter.get(file.source.path, "")
        began = 2 * len(words(text) & words(file.text)) > len(words(text))
        return text if began and text != file.source.text else ""

    def named_in(self, text: str) -> str:
        """A tool's message, with the names that the student knows."""
        for file in self.files[::-1]:
            text = text.replace(file.name, basename(file.source.path))
        return text.replace("pokergrade_random_device", "random_device")

    def _prepare(self, file: CppFile) -> None:
        text = _INCLUDE.sub(lambda match: self._include(file, match), file.source.text)
        for pattern, standard, note in _DIALECT:
            if re.search(pattern, text):
                respell = partial(self._respell, file, standard, note)
                text = re.sub(f"{pattern}|{_NOT_CODE}", respell, text, flags=re.S)
        if portable():
            text = _DEVICE.sub("pokergrade_random_device", _C_INPUT.sub(_watched, text))
        file.text = text

    def _respell(self, file: CppFile, standard: str, note: str | None, match: re.Match[str]) -> str:
        if note and not match["kept"]:
            self._note(file, match, note)
        return match["kept"] or match.expand(standard)

    def _include(self, file: CppFile, match: re.Match[str]) -> str:
        if match[2] is None:
            return match[0]
        written = match[2].strip().replace("\\", "/")
        name = basename(written)
        exact_only = match[1] == "<"
        if found := next(self._candidates(file, name, exact_only), None):
            file.includes.append(found)
            if (actual := basename(found.source.path)) != name:
                self._note(
                    file,
                    match,
                    "`{name}` was taken to mean `{actual}`. Not every computer would find it.",
                    name=name,
                    actual=actual,
                )
            return f'#include "{found.name}"'
        if name in self._unwritten:
            # Its methods then count as never written, as they would without this line.
            return self._include_header_of(file, name)
        if (shim := _SHIMS.get(name.lower())) is not None and not written.startswith("sys/"):
            self._note(
                file,
                match,
                "`{name}` exists only on Windows. A stand-in was used. Leave it out.",
                name=name,
            )
            return f'#include "shims/{shim}"' if shim else ""
        file.standard.add(written)
        if written == "bits/stdc++.h" and portable():
            return '#include "shims/everything.h"'
        return match[0]

    def _include_header_of(self, file: CppFile, name: str) -> str:
        headers = list(self._candidates(file, f"{name.rpartition('.')[0]}.h", False))[:1]
        file.includes += headers
        return "".join(f'#include "{header.name}"' for header in headers)

    def _candidates(self, includer: CppFile, name: str, exact_only: bool) -> Iterator[CppFile]:
        def nearness(file: CppFile) -> bool:
            return dirname(file.source.path) != dirname(includer.source.path)

        others = sorted((each for each in self.files if each is not includer), key=nearness)
        yield from (each for each in others if basename(each.source.path) == name)
        for each in () if exact_only else others:
            if (plain_name(each.source.path), role_of(each.source.path)) == (
                plain_name(name),
                role_of(name),
            ):
                yield each

    def _note(
        self,
        file: CppFile,
        match: re.Match[str],
        template: str,
        kind: Kind = Kind.ADVICE,
        **names: str,
    ) -> None:
        if file not in self.unnoted and (about := (template, *names.values())) not in self.notes:
            at = file.at(match.string.count("\n", 0, match.start()) + 1)
            message = Sentence(template, **names)
            self.notes[about] = Finding(message=message, kind=kind, frames=(at,))


@dataclass(eq=False)
class Unit:
    """One run of the compiler."""

    files: list[CppFile]
    before: str = ""
    after: str = ""
    reach: list[CppFile] = field(init=False)

    def __post_init__(self) -> None:
        self.reach = closure(self.files)

    def text(self, program: CppFile | None) -> str:
        """Only `program` keeps its `main`. Any other is renamed."""
        lines = [self.before]
        for file in sorted(self.files, key=lambda file: file is not program):
            unused = f"#define main pokergrade_unused_{file.name.partition('-')[0]}"
            lines += ["" if file is program else unused, f'#include "{file.name}"', "#undef main"]
        return "\n".join([*lines, self.after, ""])


def units_of(sources: Sources, first: Sequence[CppFile], glue: Unit | None) -> list[Unit]:
    """`first`, then each file that adds something to it. Files that include a `.cpp` are joined."""
    chosen = [file for file in first if not file.is_header]
    for file in (each for each in sources.files if each not in sources.scratch):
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


def context_of(sources: Sources) -> CppFile | None:
    """The opening lines of a program that includes `.cpp` files, which may need their order."""
    for file in (each for each in sources.files if each not in sources.scratch):
        if file.has_main and not file.members and any(not each.is_header for each in file.includes):
            text = "\n".join(_CONTEXT.findall(file.text))
            return CppFile(file.source, f"context-{file.name}", text, file.includes, file.standard)
    return None


def _code(unit: Unit) -> set[CppFile]:
    return {file for file in unit.reach if not file.is_header}
