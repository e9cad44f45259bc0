"""Turns the text of a notebook's cell into plain Python, line for line."""

import re
from dataclasses import dataclass

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
_AROUND_PYTHON = {"time", "capture", "prun", "ipytest", "run_pytest"}
_ESCAPED = re.compile(r"(?P<target>[\w.,*()\[\] ]+=\s*)?(?P<command>(?:%+[A-Za-z]|!(?!=)).*)")
_HELP = re.compile(r"\?.*|[\w.*\[\]]+\?\??\s*")
_TIMED = re.compile(r"%(?:time|prun)\s+(?!-)(\S.*)")
_RUN = re.compile(r"%run\s+(?:-\w\s+)*[\"']?(?:\./)?([A-Za-z_]\w*)\.py\b.*")
_MARK = re.compile(r"\\.?|\"\"\"|'''|[\"'#()\[\]{}]")


@dataclass(frozen=True)
class Written:
    """The file that a `%%writefile` cell makes."""

    name: str
    appends: bool
    first_line: int
    """The line of the cell that the file's text begins on."""


def written_by(text: str) -> Written | None:
    """The file that this cell writes, if it writes one."""
    magic = _CELL_MAGIC.match(text)
    if not magic or magic[1] not in ("writefile", "file"):
        return None
    words = magic[2].split()
    name = " ".join(word for word in words if word not in ("-a", "--append")).strip("\"'")
    appends = bool({"-a", "--append"} & {*words})
    return Written(re.split(r"[/\\]", name)[-1], appends, magic[0].count("\n") + 2)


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
    position, in_command, plain = _Position(), False, []
    for line in (each.removeprefix(margin) for each in lines):
        if in_command:
            plain.append("")
        elif position.at_statement:
            plain.append(_unwrapped(line))
        else:
            plain.append(line)
        in_command = line.endswith("\\") and not plain[-1].endswith("\\") and plain[-1] != line
        position.follow(plain[-1])
    return plain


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
class _Position:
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
