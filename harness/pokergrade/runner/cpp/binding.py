"""Puts together the C++ binding, from the default and a rubric's own."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from pokergrade.runner.calls import CLASS_OF, OPERANDS
from pokergrade.runner.cpp.compiler import CHILD
from pokergrade.runner.cpp.diagnostics import Message
from pokergrade.runner.cpp.outline import Function, functions, line_of, parse, scopes, text_of, walk
from pokergrade.runner.cpp.sources import File, closure
from pokergrade.runner.cpp.units import Unit

OPS = [op for op in OPERANDS if op != "classify"]
MAKERS = ("card", "deck", "hand")
OWN = "own_binding.cpp"
_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]*(.*)", re.M)


def needs(op: str) -> set[str]:
    """The makers of the objects that an operation handles."""
    return {CLASS_OF[op], *(["card"] if op in ("deal", "add") else [])}


class Binding:
    """One function for each operation."""

    def __init__(self, own: str) -> None:
        self._texts = {"binding.cpp": (CHILD / "binding.cpp").read_text(encoding="utf-8"), OWN: own}
        self._functions: dict[str, tuple[str, Function]] = {
            function.name: (file, function)
            for file, text in self._texts.items()
            for function in functions(text)
            if function.name in OPS
        }

    def class_name(self, op: str) -> str:
        """The student's class that an operation belongs to."""
        made = self._functions[CLASS_OF[op]][1].node.child_by_field_name("type")
        return text_of(made).rpartition("::")[2]

    def names(self, op: str) -> list[str]:
        """The methods that an operation may call."""
        if op in (*MAKERS, "default_card"):
            return [self.class_name(op)]
        nodes = list(walk(self._functions[op][1].body))
        compares = op == "equal" and not any(node.type == "field_identifier" for node in nodes)
        found = [text_of(node) for node in nodes if node.type == "field_identifier"]
        return ["operator=="] if compares else found or [op]

    def is_own(self, op: str) -> bool:
        """Whether the rubric's binding does it."""
        return self._functions[op][0] == OWN

    def op_at(self, error: Message) -> str | None:
        """The operation in whose function or glue an error lies."""
        if error.file in ("glue.cpp", "overlay_glue.cpp"):
            before = (CHILD / error.file).read_text(encoding="utf-8").splitlines()[: error.line]
            return next(reversed(re.findall(r"#ifdef HAS_(\w+)", "\n".join(before))), None)
        for op, (file, function) in self._functions.items():
            if (
                file == error.file
                and line_of(function.node) <= error.line <= function.node.end_point[0] + 1
            ):
                return op
        return None

    def unit(
        self, homes: Mapping[str, File], ops: Collection[str], glue: Path, causes: str = ""
    ) -> Unit:
        """The student's classes, the functions for `ops`, and the glue that calls them."""
        files = list(dict.fromkeys(homes[maker] for maker in MAKERS if maker in ops))
        standard = [name for name in _INCLUDE.findall(self._texts[OWN]) if name.startswith("<")]
        lines = [f"#include {name}" for name in ("<string>", '"driver.h"', *standard)]
        lines += [f"#define HAS_{op}" for op in OPS if op in ops]
        lines += [f"#define CAUSES {causes}", f"#define SUIT(name) {self._suit_scope(files)}::name"]
        lines += [f"using namespace {name};" for name in self._namespaces(files)]
        lines.append("namespace pokergrade { namespace binding {")
        for file in self._texts:
            lines += [f'#line 1 "{file}"', self._only(file, ops) if files else ""]
        return Unit(files, after="\n".join([*lines, "}}", f'#include "{glue.name}"']))

    def _only(self, file: str, ops: Collection[str]) -> str:
        """A file of the binding with every other operation blanked, and its lines kept."""
        text = self._texts[file].encode()
        for function in reversed(functions(self._texts[file])):
            if function.name in OPS and (
                function.name not in ops or self._functions[function.name][0] != file
            ):
                start, end = function.node.byte_range
                text = text[:start] + b"\n" * text.count(b"\n", start, end) + text[end:]
        return _INCLUDE.sub("", text.decode())

    def _suit_scope(self, files: list[File]) -> str:
        for file in closure(files):
            for node in walk(parse(file.text), into_bodies=False) if "CLUBS" in file.text else ():
                if node.type in ("identifier", "field_identifier") and text_of(node) == "CLUBS":
                    return "".join(f"::{scope}" for scope in scopes(node))
        return self.class_name("card")

    def _namespaces(self, files: list[File]) -> list[str]:
        nodes = (node for file in files for node in walk(parse(file.text), into_bodies=False))
        opened = (node for node in nodes if node.type == "namespace_definition")
        names = (text_of(node.child_by_field_name("name")) for node in opened if not scopes(node))
        return sorted(set(filter(None, names)))
