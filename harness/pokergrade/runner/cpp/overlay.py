"""Other text for the student's files: hooks atop their functions, our draws, and soft asserts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pokergrade.poker.five_card import QUESTIONS
from pokergrade.runner.calls import MAKERS
from pokergrade.runner.cpp.binding import Binding
from pokergrade.runner.cpp.outline import CppFunction, functions, text_of, walk
from pokergrade.runner.cpp.sources import CppFile

_QUESTIONS = [question.id for question in QUESTIONS]
# The function of overlay.h that stands around each operation.
_HOOKS = {
    **dict.fromkeys(("equal", "is_empty", *_QUESTIONS), "answered"),
    **dict.fromkeys(("rank", "suit", "size", "text"), "spoilt"),
    "shuffle": "shuffled",
    "deal": "dealt",
    "add": "added",
    "category": "classified",
}


def bodies(
    files: Iterable[CppFile], binding: Binding, op: str
) -> Iterator[tuple[CppFile, CppFunction]]:
    """Where the student wrote the function that the binding calls for an operation."""
    callee, owner, name = binding.callee(op), binding.class_name(op), binding.name(op)
    found = [(file, each) for file in files for each in functions(file.text) if each.name == name]
    others = {binding.class_name(maker) for maker in MAKERS} - {owner}
    found = [(file, each) for file, each in found if each.owner not in others]
    if name.startswith("operator"):
        about = re.compile(rf"\b{re.escape(owner)}\b")
        yield from (
            each for each in found if each[1].owner == owner or about.search(_head(each[1]))
        )
        return
    is_member = name == owner or (callee and callee.is_member)
    found = [each for each in found if each[1].owner or not is_member]
    found = [each for each in found if each[1].owner == (owner if is_member else None)] or found
    count = callee.arguments if callee and name != owner else None
    yield from [each for each in found if len(each[1].parameters) == count] or found


def hooked_ops(binding: Binding, ops: Sequence[str]) -> list[str]:
    """Those that have a function of their own. Questions may well share one."""
    shared = Counter(binding.callee(op) for op in ops if op in (*_QUESTIONS, "category"))
    return [
        op
        for op in ops
        if op in _HOOKS
        and (callee := binding.callee(op))
        and callee.arguments is not None
        and (shared[callee] < 2 or op == "category")
        and (op != "add" or binding.own.hand_from == "add")
    ]


def with_hooks(
    files: Sequence[CppFile], binding: Binding, ops: Sequence[str]
) -> dict[CppFile, str]:
    """The new text of each file that defines one of these operations, with a hook atop each.

    Its lines stay where they were.
    """
    hooks: dict[CppFile, dict[int, str]] = {}
    for op in hooked_ops(binding, ops):
        for file, function in bodies(files, binding, op):
            if hook := _hook(op, function):
                hooks.setdefault(file, {}).setdefault(function.body.start_byte + 1, hook)
    overlaid = {}
    for file, places in hooks.items():
        text = file.text.encode(errors="replace")
        for at in sorted(places, reverse=True):
            text = text[:at] + places[at].encode() + text[at:]
        overlaid[file] = text.decode()
    return overlaid


def lending_arrays(files: Sequence[CppFile], binding: Binding, ops: Sequence[str]) -> set[CppFile]:
    """The files in which a hooked function passes on an array of its own.

    No bounds check follows it there, and a hook would change what an overrun of it hits.
    """

    def lends(function: CppFunction) -> bool:
        declarators = (it for it in walk(function.body) if it.type == "array_declarator")
        names = {
            text_of(it.children[0]) for it in declarators if it.children[0].type == "identifier"
        }
        text = text_of(function.body)
        return any(
            re.search(rf"\b{it}\b(?!\s*\[)|(?<!&)&\s*{it}\b", text) for it in map(re.escape, names)
        )

    found = (each for op in hooked_ops(binding, ops) for each in bodies(files, binding, op))
    return {file for file, function in found if lends(function)}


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


def _head(function: CppFunction) -> str:
    return text_of(function.node)[: function.body.start_byte - function.node.start_byte]


def _hook(op: str, function: CppFunction) -> str | None:
    names, head = [name for name in function.parameters if name], _head(function)
    # A function cannot call itself before its type is deduced.
    deduced = text_of(function.node.child_by_field_name("type")) == "auto" and "->" not in head
    if deduced or "constexpr" in head or function.body.type != "compound_statement":
        return None
    if len(names) < len(function.parameters):
        return None
    hook, more = _HOOKS[op], []
    has_this = function.owner and "static" not in head
    if op == "add":
        more = ["this"] * bool(has_this) + names
        if len(more) != 2:
            return None
    elif op == "text":
        more = re.findall(r"ostream\s*&\s*(\w+)", head.partition("(")[2])[:1]
        hook = "streamed" if more else hook
    elif op == "deal":
        listed = head.partition("(")[2].split(",")
        outs = (re.search(r"&\s*(\w+)", each) for each in listed if "const " not in each)
        more = [out[1] for out in outs if out][-1:]
    # A friend that is defined inside its class is found only through its operands.
    sign = function.name.removeprefix("operator")
    infix = sign in ("==", "<<") and len(names) == 2
    again = f" {sign} ".join(names) if infix else f"{function.name}({', '.join(names)})"
    number = f"pokergrade::op_{op}"
    arguments = ", ".join([number, f"[&]() -> decltype(auto) {{ return {again}; }}", *more])
    return f" if (pokergrade::intercepts({number})) return pokergrade::{hook}({arguments});"
