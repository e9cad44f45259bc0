"""Turns a notebook's cell into plain code, line for line, undoing Jupyter's magics and Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from pokergrade.intake.formats import language_of, split_ending
from pokergrade.intake.matching import plain_name
from pokergrade.intake.names import safe_name
from pokergrade.intake.submission import Cell, CellLine, Line, Source, source_of

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
_AROUND_PYTHON = {"time", "capture", "prun", "ipytest", "run_pytest"}
_ESCAPED = re.compile(r"(?P<target>[\w.,*()\[\] ]+=\s*)?(?P<command>(?:%+[A-Za-z]|!(?!=)).*)")
_HELP = re.compile(r"\?.*|[\w.*\[\]]+\?\??\s*")
_TIMED = re.compile(r"%(?:time|prun)\s+(?!-)(\S.*)")
_RUN = re.compile(r"%run\s+(?:-\w\s+)*[\"']?(?:\./)?([A-Za-z_]\w*)\.py\b.*")
_MARK = re.compile(r"\\.?|\"\"\"|'''|[\"'#()\[\]{}]")


@dataclass(frozen=True)
class WrittenFile:
    """The file that a `%%writefile` cell makes."""

    name: str
    appends: bool
    first_line: int
    """The line of the cell that the file's text begins on."""


def written_by(text: str) -> WrittenFile | None:
    """The file that this cell writes, if it writes one."""
    magic = _CELL_MAGIC.match(text)
    if not magic or magic[1] not in ("writefile", "file"):
        return None
    words = magic[2].split()
    name = " ".join(word for word in words if word not in ("-a", "--append")).strip("\"'")
    appends = bool({"-a", "--append"} & {*words})
    return WrittenFile(re.split(r"[/\\]", name)[-1], appends, magic[0].count("\n") + 2)


def python_of(text: str) -> list[str]:
    """A line of Python for each line of the cell, or none if the cell is in another language."""
    lines = text.split("\n")
    if magic := _CELL_MAGIC.match(text):
        if magic[1] not in _AROUND_PYTHON:
            return []
        lines[magic[0].count("\n")] = ""
    # Jupyter forgives a cell that is indented as a whole.
    first = next((line for line in lines if line.strip()), "")
    margin = first.removesuffix(first.lstrip())
    start, in_command, plain = _LineStart(), False, []
    for line in (each.removeprefix(margin) for each in lines):
        if in_command:
            plain.append("")
        elif start.at_statement:
            plain.append(_unwrapped(line))
        else:
            plain.append(line)
        in_command = line.endswith("\\") and not plain[-1].endswith("\\") and plain[-1] != line
        start.follow(plain[-1])
    return plain


def written_files(notebook: Source, asked: Sequence[Source]) -> list[Source]:
    """Those that are asked for, or that the notebook goes on to use.

    Each opens with the notebook's own opening prose, where a student signs and describes it.
    """
    cells = notebook.cells or ()
    bodies: dict[str, list[Line]] = {}
    for cell in cells:
        if cell.is_code and (written := written_by(cell.text)):
            name = safe_name(written.name)
            lines = list(enumerate(cell.text.split("\n"), start=1))[written.first_line - 1 :]
            earlier = bodies.get(name, []) if written.appends else []
            bodies[name] = earlier + [
                (x, CellLine(notebook.path, cell.number, n)) for n, x in lines
            ]
    names = {plain_name(each.path) for each in asked}
    preface = list(takewhile(lambda cell: not cell.is_code, cells))
    found = []
    for name, body in bodies.items():
        mentions = re.findall(rf"\b{re.escape(split_ending(name)[0])}\b", notebook.text)
        if (language := language_of(name)) and (plain_name(name) in names or mentions[1:]):
            mark = "#" if language == "python" else "//"
            whole = [line for cell in preface for line in prose_of(notebook.path, cell, mark)]
            whole += [*(("", place) for _, place in whole[-1:]), *body]
            found.append(source_of(name, whole, language))
    return found


def prose_of(notebook: str, cell: Cell, mark: str = "#") -> tuple[Line, ...]:
    """A cell of prose as comments, less Markdown's own marks."""
    plain = (re.sub(r"<[^<>]*>|[*`\\\x00-\x1f]|^[#> ]+", "", x) for x in cell.text.split("\n"))
    return tuple(
        (f"{mark} {line.strip()}", CellLine(notebook, cell.number, number))
        for number, line in enumerate(plain, start=1)
        if line.strip()
    )


def _unwrapped(line: str) -> str:
    """A line that begins a statement. `pass` keeps a block from becoming empty."""
    code = line.lstrip()
    indent = line.removesuffix(code)
    nothing = f"{indent}pass" if indent else ""
    if _HELP.fullmatch(code):
        return nothing
    if not (escaped := _ESCAPED.fullmatch(code)):
        return line
    target, command = escaped["target"] or "", escaped["command"]
    if timed := _TIMED.fullmatch(command):
        return f"{indent}{target}{timed[1]}"
    if not indent and (run := _RUN.fullmatch(command)):
        return f"from {run[1]} import *"
    return f"{indent}{target}[]" if target else nothing


@dataclass
class _LineStart:
    """Whether a line begins inside a string, inside brackets or after a backslash.

    `tokenize` cannot say, as it gives up at the first shell line with a stray quote.
    """

    quote: str = ""
    depth: int = 0
    joined: bool = False

    @property
    def at_statement(self) -> bool:
        return not (self.quote or self.depth or self.joined)

    def follow(self, line: str) -> None:
        self.joined = False
        for mark in _MARK.findall(line):
            if mark == "\\":
                self.joined = True
            elif self.quote:
                self.quote = "" if mark.startswith(self.quote) else self.quote
            elif mark == "#":
                break
            elif mark[0] in "\"'":
                self.quote = mark
            elif mark in "([{)]}":
                self.depth = max(0, self.depth + (1 if mark in "([{" else -1))
        if len(self.quote) == 1 and not self.joined:
            self.quote = ""
