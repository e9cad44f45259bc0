"""The C++ that joins the driver to the student's code: the binding, and the overlay's hooks."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from pokergrade.poker.five_card import QUESTIONS
from pokergrade.runner.calls import CLASS_OF, CONSTRUCTORS, MAKERS, OPERANDS
from pokergrade.runner.cpp.compiler import CHILD
from pokergrade.runner.cpp.diagnostics import Diagnostic
from pokergrade.runner.cpp.outline import (
    CppFunction,
    functions,
    line_of,
    parse,
    scopes,
    text_of,
    walk,
)
from pokergrade.runner.cpp.sources import CppFile, Unit, closure

OPS = [op for op in OPERANDS if op != "classify"]
OWN = "own_binding.cpp"
_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]*(.*)", re.M)
# The function of overlay.h that stands around each operation.
_HOOKS = {
    **dict.fromkeys(("equal", "is_empty", *(question.id for question in QUESTIONS)), "answered"),
    **dict.fromkeys(("rank", "suit", "size"), "counted"),
    "text": "written",
    "shuffle": "shuffled",
    "deal": "dealt",
    "add": "added",
}


def needs(op: str) -> set[str]:
    """The makers of the objects that an operation handles."""
    return {CLASS_OF[op], *(["card"] if op in ("deal", "add") else [])}


class Binding:
    """One function for each operation, from the default binding and the rubric's own."""

    def __init__(self, own: str) -> None:
        self._texts = {"binding.cpp": (CHILD / "binding.cpp").read_text(encoding="utf-8"), OWN: own}
        self._functions: dict[str, tuple[str, CppFunction]] = {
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
        if op in CONSTRUCTORS:
            return [self.class_name(op)]
        nodes = list(walk(self._functions[op][1].body))
        compares = op == "equal" and not any(node.type == "field_identifier" for node in nodes)
        found = [text_of(node) for node in nodes if node.type == "field_identifier"]
        return ["operator=="] if compares else found or [op]

    def is_own(self, op: str) -> bool:
        """Whether the rubric's binding does it."""
        return self._functions[op][0] == OWN

    def op_at(self, error: Diagnostic) -> str | None:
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
        self, homes: Mapping[str, CppFile], ops: Collection[str], glue: Path, causes: str = ""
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

    def _suit_scope(self, files: list[CppFile]) -> str:
        for file in closure(files):
            for node in walk(parse(file.text), into_bodies=False) if "CLUBS" in file.text else ():
                if node.type in ("identifier", "field_identifier") and text_of(node) == "CLUBS":
                    return "".join(f"::{scope}" for scope in scopes(node))
        return self.class_name("card")

    def _namespaces(self, files: list[CppFile]) -> list[str]:
        nodes = (node for file in files for node in walk(parse(file.text), into_bodies=False))
        opened = (node for node in nodes if node.type == "namespace_definition")
        names = (text_of(node.child_by_field_name("name")) for node in opened if not scopes(node))
        return sorted(set(filter(None, names)))


def with_hooks(
    files: Iterable[CppFile], binding: Binding, ops: Sequence[str]
) -> dict[CppFile, str]:
    """The new text of each file that defines one of these operations, with a hook atop each.

    Its lines stay where they were.
    """
    bound = {(binding.class_name(op), binding.names(op)[0]): op for op in ops[::-1] if op in _HOOKS}
    overlaid = {}
    for file in files:
        text = original = file.text.encode(errors="replace")
        for function in reversed(functions(file.text)):
            op = bound.get((function.owner or "", function.name))
            if op and (hook := _hook(op, function)):
                at = function.body.start_byte + 1
                text = text[:at] + hook.encode() + text[at:]
        if text != original:
            overlaid[file] = text.decode()
    return overlaid


def with_our_draws(files: Iterable[CppFile]) -> dict[CppFile, str]:
    """The new text of each file that draws through `<random>`, which no linker can intercept."""
    overlaid = {}
    for file in files:
        text = file.text.replace("uniform_int_distribution", "pokergrade_distribution")
        if not re.search("distribution|shuffle|sample", text):
            text = re.sub(
                r"\b(mt19937(_64)?|default_random_engine)\b(?!::)", "pokergrade_engine", text
            )
        if text != file.text:
            overlaid[file] = text
    return overlaid


def with_soft_asserts(text: str) -> str:
    """A file of tests in which a failed `assert` is told, and the run goes on."""
    return re.sub(r"\bassert(?=\s*\()", "POKERGRADE_ASSERT", text)


def _hook(op: str, function: CppFunction) -> str | None:
    names = [name for name in function.parameters if name]
    signature = text_of(function.node)[: function.body.start_byte - function.node.start_byte]
    returns_reference = "&" in signature.partition(function.name[:8])[0]
    unfit = (
        "constexpr" in signature or "friend" in signature or (returns_reference and op != "deal")
    )
    if unfit or function.body.type != "compound_statement" or len(names) < len(function.parameters):
        return None
    if op == "add" and len(names) != 1:
        return None
    number, again = (
        f"pokergrade::op_{op}",
        f"[&] {{ return this->{function.name}({', '.join(names)}); }}",
    )
    more = f", this, &{names[0]}" if op == "add" else ""
    return (
        f" if (pokergrade::intercepts({number})) return pokergrade::{_HOOKS[op]}({number}, "
        f"{again}{more});"
    )
