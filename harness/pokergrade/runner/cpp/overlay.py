"""Puts a hook at the top of each bound method, in a copy whose lines stay where they were."""

import re
from collections.abc import Iterable, Sequence

from pokergrade.poker.categories import QUESTIONS
from pokergrade.runner.cpp.binding import Binding
from pokergrade.runner.cpp.outline import Function, functions, text_of
from pokergrade.runner.cpp.sources import File

# The function of overlay.h that stands around each operation.
_HOOKS = {
    **dict.fromkeys(("equal", "is_empty", *(question.id for question in QUESTIONS)), "answered"),
    **dict.fromkeys(("rank", "suit", "size"), "counted"),
    "text": "written",
    "shuffle": "shuffled",
    "deal": "dealt",
    "add": "added",
}


def with_hooks(files: Iterable[File], binding: Binding, ops: Sequence[str]) -> dict[File, str]:
    """The new text of each file that defines one of these operations."""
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


def with_our_draws(files: Iterable[File]) -> dict[File, str]:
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


def _hook(op: str, function: Function) -> str | None:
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
