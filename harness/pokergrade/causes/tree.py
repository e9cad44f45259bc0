"""One syntax tree for both languages, so that most errors need only one spotter.

| Kind | Parts |
|---|---|
| `compare`, `logic`, `arithmetic`, `assign` | Operands, with an `operator` between each two |
| `not`, `step`, `return`, `statement`, `parameter` | What it holds |
| `call`, `index`, `member` | What is called, indexed or asked, then any arguments |
| `if` | The condition, a `block`, and perhaps the block of its `else` |
| `loop`, `function` | Those of its heading, then a `block` |
| `file`, `class`, `block`, `case`, `list`, `slice`, `other` | What it holds |
| `name`, `number`, `truth`, `string`, `operator`, `jump`, `nothing` | None |
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

_OPERATIONS = ("compare", "logic", "arithmetic")
_QUESTION = re.compile(r"_*(is|has|check|same|all)", re.IGNORECASE)


@dataclass(eq=False)
class Node:
    """A piece of a file. Brackets around an expression are no part of it."""

    kind: str
    start: int
    end: int
    parts: list["Node"] = field(default_factory=list)
    name: str = ""
    """Of what is named or defined, a loop's keyword, or an operator as Python spells it."""
    type: str = ""
    """In C++, what stands before the names in a declaration. The names have it too."""
    owner: str = ""
    """The class of a method."""
    parent: "Node" = field(init=False, repr=False)
    file: "File" = field(init=False, repr=False)
    place: int = 0
    """Among the parts of its parent."""
    _found: dict[tuple[str, ...], list["Node"]] = field(default_factory=dict)

    @cached_property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @cached_property
    def plain(self) -> str:
        """The text without its spaces, by which two pieces are compared."""
        return "".join(self.text.split())

    @cached_property
    def outer(self) -> tuple[int, int]:
        """Where it starts and ends, with the brackets around it if it is an operand."""
        start, end, text = self.start, self.end, self.file.text
        while self.parent.kind in (*_OPERATIONS, "not"):
            before = text[self.parent.start : start].rstrip()
            after = text[end : self.parent.end].lstrip()
            if not (before.endswith("(") and after.startswith(")")):
                break
            start, end = self.parent.start + len(before) - 1, self.parent.end - len(after) + 1
        return start, end

    @property
    def bracketed(self) -> bool:
        return self.outer != (self.start, self.end)

    @property
    def operand(self) -> str:
        """The text, in a form that may stand beside any operator."""
        return f"({self.text})" if self.kind in (*_OPERATIONS, "not", "other") else self.text

    @property
    def margin(self) -> str:
        """The indentation of the line on which it starts."""
        line = self.file.text[self.file.text.rfind("\n", 0, self.start) + 1 : self.start]
        return line[: len(line) - len(line.lstrip())]

    @property
    def begins_line(self) -> bool:
        before = self.start - len(self.margin)
        return not before or self.file.text[before - 1] == "\n"

    @property
    def operands(self) -> list["Node"]:
        return self.parts[::2]

    @property
    def operator(self) -> str:
        """The first, if it has one."""
        return self.parts[1].name if self.kind in (*_OPERATIONS, "assign") else ""

    @property
    def following(self) -> list["Node"]:
        return self.parent.parts[self.place + 1 :]

    @property
    def core(self) -> "Node":
        """The expression that makes up a statement, or else the node itself."""
        return self.parts[0] if self.kind == "statement" and len(self.parts) == 1 else self

    @property
    def root(self) -> "Node":
        """What is indexed, as `counts` in `counts[rank]`, or else the node itself."""
        return self.parts[0].root if self.kind == "index" else self

    @cached_property
    def nodes(self) -> list["Node"]:
        """Itself and all below it, in order."""
        return [self, *(node for part in self.parts for node in part.nodes)]

    def find(self, *kinds: str) -> list["Node"]:
        if kinds not in self._found:
            self._found[kinds] = [node for node in self.nodes if node.kind in kinds]
        return self._found[kinds]

    def around(self, *kinds: str) -> Iterator["Node"]:
        """What it lies in, from the inside out."""
        node = self
        while node.kind != "file":
            if (node := node.parent).kind in kinds:
                yield node

    @cached_property
    def scope(self) -> "Node":
        """The function that it lies in, or else the file."""
        return next(self.around("function", "file"), self)

    @cached_property
    def line_of_code(self) -> "Node":
        """The whole of the statement, or of the condition, that it lies in."""
        whole = self.parent.kind in ("block", "case", "class", "file", "function", "if", "loop")
        return self if whole else self.parent.line_of_code

    @cached_property
    def uses(self) -> dict[str, list["Node"]]:
        """Each mention in it of each variable or member, by its text."""
        found = defaultdict(list)
        for node in self.find("name", "member"):
            found[node.plain].append(node)
        return dict(found)

    @property
    def value(self) -> "Node | None":
        """What a plain `=` gives it here."""
        is_target = self.parent.operator == "=" and self.place == 0
        return self.parent.parts[2] if is_target else None

    @property
    def is_defined(self) -> bool:
        """Whether this mention of a name declares it or gives it a value."""
        if self.parent.kind == "list":
            return self.parent.is_defined
        is_counter = self.parent.name == "each" and self.parent.kind != "call" and not self.place
        return bool(self.type or self.value or is_counter or self.parent.kind == "parameter")

    @property
    def is_called(self) -> bool:
        return self.parent.kind == "call" and self.place == 0

    @property
    def is_truth(self) -> bool:
        """Whether it seems to be a yes or a no."""
        if self.kind == "name" and (first := self.scope.uses.get(self.plain, [self])[0]).is_defined:
            value = first.value
            return "bool" in first.type or bool(value and value.kind != "name" and value.is_truth)
        return self.kind in ("compare", "logic", "not", "truth") or self.is_question

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION.match(self.name))

    @cached_property
    def jumps(self) -> bool:
        """Whether the statement after it is never reached."""
        if self.kind == "if":
            return len(self.parts) == 3 and self.parts[1].jumps and self.parts[2].jumps
        if self.kind in ("block", "case"):
            return any(part.jumps for part in self.parts)
        return self.kind in ("return", "jump") or self.core.name in ("exit", "quit")

    @cached_property
    def prints(self) -> bool:
        return any(node.name in ("print", "printf", "puts", "cout", "cerr") for node in self.nodes)

    @property
    def member(self) -> "Node | None":
        """Where the attribute or the global of this name is first defined."""
        members = self.file.members
        return members.get((self.scope.owner, self.name)) or members.get(("", self.name))

    @property
    def number(self) -> int | None:
        """Its value, if it is a whole number or the name of one."""
        if self.kind == "number":
            return int(self.text)
        return self.file.constants.get(self.name) if self.kind in ("name", "member") else None


@dataclass(eq=False)
class File:
    """A file's tree, beside the other files of the submission."""

    text: str
    root: Node
    is_cpp: bool
    project: list["File"]

    def __post_init__(self) -> None:
        self.root.parent = self.root
        for node in self.root.nodes:
            node.file = self
            for place, part in enumerate(node.parts):
                part.parent, part.place = node, place

    def spell(self, word: str) -> str:
        """A word of Python, in this file's language."""
        words = {"and": "&&", "or": "||", "not ": "!", "True": "true", "False": "false", "//": "/"}
        return words.get(word, word) if self.is_cpp else word

    def statement(self, text: str) -> str:
        return f"{text};" if self.is_cpp else text

    @cached_property
    def functions(self) -> dict[str, Node]:
        """Those of the whole submission."""
        return {each.name: each for file in self.project for each in file.root.find("function")}

    @cached_property
    def names(self) -> set[str]:
        """Every name in the submission."""
        return {each.name for file in self.project for each in file.root.find("name", "member")}

    @cached_property
    def members(self) -> dict[tuple[str, str], Node]:
        """By class and name, where each attribute or global is first defined."""
        found: dict[tuple[str, str], Node] = {}
        for file in (self, *self.project):
            for node in file.root.find("name", "member"):
                if node.text.startswith("self.") and node.parts[0].kind == "name":
                    found.setdefault((node.scope.owner, node.name), node)
                elif node.scope.kind == "file" and node.is_defined:
                    found.setdefault((next(node.around("class", "file")).name, node.name), node)
        return found

    @cached_property
    def constants(self) -> dict[str, int]:
        return {
            name: int(node.value.text)
            for (_, name), node in self.members.items()
            if node.value and node.value.kind == "number"
            if name.isupper() or "const" in node.type
        }


def character_offsets(text: str) -> list[int]:
    """For each byte of the text in UTF-8, which both parsers count, the place of its character."""
    places = (n for n, each in enumerate(text) for _ in each.encode(errors="replace"))
    return [*places, len(text)]
