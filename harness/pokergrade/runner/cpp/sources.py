"""The student's C++ files as they are built: under plain names, with their includes resolved."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from posixpath import basename, dirname

from pokergrade.intake import Layout, Source, plain_name
from pokergrade.intake.formats import is_header, role_of
from pokergrade.result import Finding, Location
from pokergrade.runner.cpp.outline import classes, functions
from pokergrade.sandbox.system import portable

SHIMS = ("conio.h", "windows.h")
_EMPTY = ("stdafx.h", "pch.h", "targetver.h", "tchar.h")
_INCLUDE = re.compile(
    r'/\*.*?(?:\*/|\Z)|//[^\n]*|^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)[>"]', re.M | re.S
)
_VOID_MAIN = re.compile(r"\bvoid(\s+main\s*\()")
_C_INPUT = re.compile(r"(?:\bstd)?(?:::)?\b(getchar|f?getc|fgets|f?scanf)(?=\s*\()")
_WINDOWS_MAIN = re.compile(r"\b_tmain\s*\([^)\n]*\)")


@dataclass(eq=False)
class File:
    """One file of the scratch copy. Its lines are where the student's are."""

    source: Source
    name: str
    text: str = ""
    includes: list["File"] = field(default_factory=list)
    standard: set[str] = field(default_factory=set)
    """The standard headers that it includes."""

    @property
    def is_header(self) -> bool:
        """Whether it is only ever included."""
        return is_header(self.source.path)

    @property
    def has_main(self) -> bool:
        """Whether it is a program, even one with errors."""
        defined = any(each.name == "main" and not each.owner for each in functions(self.text))
        return defined or bool(
            re.search(r"^int\s+main\s*\(", self.text, re.M) and "/*" not in self.text
        )

    @property
    def members(self) -> set[tuple[str, str]]:
        """The class and name of each method that it defines."""
        return {(each.owner, each.name) for each in functions(self.text) if each.owner}

    def at(self, line: int, function: str | None = None) -> Location:
        """A place in the file, under the name that the student knows."""
        return Location(file=self.source.path, line=line, function=function)


def closure(files: Iterable[File]) -> list[File]:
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

    def __init__(self, layout: Layout) -> None:
        absent = [each for each in layout.starter if not layout.matches[each.path]]
        supplied = [each for each in absent if is_header(each.path)]
        own_first = sorted(layout.sources, key=lambda source: source.path in layout.untouched)
        self.files = [
            File(source, f"{number}-{re.sub(r'[^A-Za-z0-9.]', '_', basename(source.path))[:60]}")
            for number, source in enumerate([*own_first, *supplied])
        ]
        self.by_name = {file.name: file for file in self.files}
        self.notes: list[Finding] = []
        for file in self.files:
            self._prepare(file)

    def home_of(self, name: str, near: Sequence[File] = ()) -> File | None:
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

    def named_in(self, text: str) -> str:
        """A tool's message, with the names that the student knows."""
        for file in self.files[::-1]:
            text = text.replace(file.name, basename(file.source.path))
        return text

    def _prepare(self, file: File) -> None:
        text = _INCLUDE.sub(lambda match: self._include(file, match), file.source.text)
        if match := _VOID_MAIN.search(text):
            self._note(file, match, "`main` must return `int`. It was built as if it did.")
        text = _WINDOWS_MAIN.sub("main(int argc, char* argv[])", _VOID_MAIN.sub(r"int \1", text))
        file.text = _C_INPUT.sub(_watched, text) if portable() else text

    def _include(self, file: File, match: re.Match[str]) -> str:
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
                    f"`{name}` was taken to mean `{actual}`. Not every computer would find it.",
                )
            return f'#include "{found.name}"'
        if name.lower() in (*SHIMS, *_EMPTY):
            self._note(
                file, match, f"`{name}` exists only on Windows. A stand-in was used. Leave it out."
            )
            return f'#include "shims/{name.lower()}"' if name.lower() in SHIMS else ""
        file.standard.add(written)
        if written == "bits/stdc++.h" and portable():
            return '#include "shims/everything.h"'
        return match[0]

    def _candidates(self, includer: File, name: str, exact_only: bool) -> Iterator[File]:
        def nearness(file: File) -> bool:
            return dirname(file.source.path) != dirname(includer.source.path)

        others = sorted((each for each in self.files if each is not includer), key=nearness)
        yield from (each for each in others if basename(each.source.path) == name)
        for each in () if exact_only else others:
            if (plain_name(each.source.path), role_of(each.source.path)) == (
                plain_name(name),
                role_of(name),
            ):
                yield each

    def _note(self, file: File, match: re.Match[str], message: str) -> None:
        if all(note.message != message for note in self.notes):
            line = match.string.count("\n", 0, match.start()) + 1
            self.notes.append(Finding(message=message, frames=(file.at(line),)))
