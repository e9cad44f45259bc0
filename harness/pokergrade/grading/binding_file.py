"""Reads a binding without running it, and refuses whatever would be ignored or cannot work."""

import ast
import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import PurePath

from pokergrade.errors import UsageError
from pokergrade.intake import Language
from pokergrade.intake.litter import KIT_FOLDER
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.rubric import Rubric
from pokergrade.runner.binding import UNSOLVED, BoundFunction, OwnBinding
from pokergrade.runner.calls import INTERFACES, OPERANDS

_QUESTIONS = tuple(question.id for question in QUESTIONS)
_FORMS: dict[str, tuple[tuple[str, ...], ...]] = {
    **{op: (tuple(kind for kind in kinds if kind != "result"),) for op, kinds in OPERANDS.items()},
    "card": (("rank", "suit"),),
    "equal": (("card", "other"),),
    "deck": ((),),
    "hand": ((), ("cards",), ("deck",)),
    "classify": (("card1", "card2", "card3"),),
}
"""The parameters that each operation may be written with."""


@dataclass(frozen=True)
class _Definition:
    """A function at the top level of a binding."""

    name: str
    line: int
    last_line: int
    parameters: tuple[str, ...]
    least: int
    most: float
    """How many arguments it takes."""

    @property
    def takes_its_operands(self) -> bool:
        return any(self.least <= len(form) <= self.most for form in _FORMS.get(self.name, ()))


def parse_binding(path: str, text: str, language: Language) -> OwnBinding:
    """A binding as it is written. Only its syntax is checked."""
    return _bound(path, text, _definitions(path, text, language))


def confirmed_binding(
    path: str, text: str, language: Language, rubric: Rubric, tested: Collection[str]
) -> OwnBinding:
    """A binding that this rubric can use, or `UsageError`. The tests call the `tested` names."""
    found = _definitions(path, text, language)
    if lines := list(_unsolved(path, text, found)):
        raise UsageError(
            "\n".join([*lines, f"Write each one, and remove its `{UNSOLVED}` comment."])
        )
    if _category_serves_questions(text, found):
        found = [each for each in found if each.name != "category"]
    extras = (each.name for each in found if each.name in tested and each.name not in _FORMS)
    binding = replace(_bound(path, text, found), extras=tuple(dict.fromkeys(extras)))
    function = INTERFACES[rubric.assignment].function
    operations = [function] if function else [op for op in _FORMS if op != "classify"]
    for each in found:
        if each.name in operations:
            problem = _fault_of_operation(each.name, found, binding)
        else:
            problem = _fault_of_other(each.name, binding, rubric, operations)
        if problem:
            raise binding.mistake(each.line, problem)
    return binding


def _bound(path: str, text: str, found: Sequence[_Definition]) -> OwnBinding:
    """Of several overloads, the one that is the operation is kept."""
    functions = {}
    for each in sorted(found, key=lambda each: each.takes_its_operands):
        empty_hand = each.name == "hand" and not each.least
        functions[each.name] = BoundFunction(each.line, () if empty_hand else each.parameters)
    return OwnBinding(path, text, functions)


def _unsolved(path: str, text: str, found: Sequence[_Definition]) -> Iterator[str]:
    """Each mark that `rubric new` left, with the function that it stands in or over."""
    for number, line in enumerate(text.split("\n"), start=1):
        if UNSOLVED in line:
            what = next((f"`{each.name}`" for each in found if each.last_line >= number), "this")
            yield f"`{path}`, line {number}: {what} is still to be written."


def _category_serves_questions(text: str, found: Sequence[_Definition]) -> bool:
    """Then it is a helper, and not the operation."""
    assigned = re.search(rf"^({'|'.join(_QUESTIONS)})\s*[=,]", text, re.M)
    asks = assigned or any(each.name in _QUESTIONS for each in found)
    return bool(asks) and len(re.findall(r"(?<![\w.>:`])category\s*[(,)]", text)) > 1


def _fault_of_operation(name: str, found: Sequence[_Definition], binding: OwnBinding) -> str:
    namesakes = [each for each in found if each.name == name]
    if len(re.findall(rf"(?<![\w.>:`]){name}\(", binding.text)) > len(namesakes):
        return ""  # Another function calls it.
    if not any(each.takes_its_operands for each in namesakes):
        forms = " or ".join(f"`{name}({', '.join(form)})`" for form in _FORMS[name])
        return f"`{name}` has the wrong number of parameters. Write it as {forms}."
    if name in _QUESTIONS and binding.has_classifier:
        return (
            f"`{name}` would never be used, as `category` on line "
            f"{binding.functions['category'].line} names every hand. Keep either `category` or "
            "the questions."
        )
    if name == "add" and binding.hand_from != "add":
        return (
            f"`add` would never be used, as `hand({binding.hand_from})` on line "
            f"{binding.functions['hand'].line} makes the whole hand. Remove `add`, or write "
            "`hand()` with no parameter."
        )
    return ""


def _fault_of_other(
    name: str, binding: OwnBinding, rubric: Rubric, operations: Sequence[str]
) -> str:
    """A function that is no operation must be an extra, or serve another function."""
    choice = ", ".join(operations)
    if name in _FORMS:
        if binding.functions.keys() & operations:
            return ""  # One file may serve both assignments.
        return (
            f"`{name}` is not an operation of {rubric.assignment.value}, so this binding would "
            f"never be used. Define {choice}, or change the rubric's `assignment`."
        )
    # A kit has none of the hidden tests, which may call it.
    in_kit = rubric.graded_later or KIT_FOLDER in PurePath(binding.path).parts
    mentions = re.findall(rf"(?<![\w.]){re.escape(name)}(?!\w)", binding.text)
    if in_kit or name in binding.extras or len(mentions) > 1:
        return ""
    extra = "call it from a test of a `pytest` criterion"
    unbound = [op for op in operations if op not in binding.functions]
    if near := get_close_matches(name.lower(), unbound, n=1):
        return (
            f"`{name}` is not an operation. Did you mean `{near[0]}`? If it is an extra, {extra}."
        )
    return (
        f"`{name}` is not an operation, and no test calls it yet. To use it as an extra, {extra}. "
        f"Otherwise remove it, or rename it to one of {choice}."
    )


def _definitions(path: str, text: str, language: Language) -> list[_Definition]:
    read = _python_definitions if language == "python" else _cpp_definitions
    return list(read(OwnBinding(path, text)))


def _python_definitions(binding: OwnBinding) -> Iterator[_Definition]:
    try:
        tree = ast.parse(binding.text)
    except (SyntaxError, ValueError) as error:
        line, said = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise binding.mistake(line, f"{said}. Mend the binding.") from None
    for node in tree.body:
        match node:
            case ast.FunctionDef(name=name, args=taken, decorator_list=decorators):
                pass
            case ast.Assign([ast.Name(name)], ast.Lambda(taken)) if name in _FORMS:
                decorators = []
            case _:
                continue
        names = tuple(each.arg for each in (*taken.posonlyargs, *taken.args))
        least = 0 if decorators and name != "hand" else len(names) - len(taken.defaults)
        most = math.inf if taken.vararg or decorators else len(names)
        yield _Definition(name, node.lineno, node.end_lineno or node.lineno, names, least, most)


def _cpp_definitions(binding: OwnBinding) -> Iterator[_Definition]:
    from pokergrade.runner.cpp.outline import functions, line_of, parse, text_of, walk

    for node in walk(parse(binding.text)):
        if node.is_error or node.is_missing:
            raise binding.mistake(line_of(node), "this is not valid C++. Mend the binding.")
    for function in functions(binding.text):
        if function.owner or function.name.startswith("operator"):
            continue
        signature = walk(function.node.child_by_field_name("declarator") or function.node)
        listed = next(node for node in signature if node.type == "parameter_list").named_children
        taken = [node for node in listed if node.type != "comment" and text_of(node) != "void"]
        yield _Definition(
            function.name,
            function.line,
            function.node.end_point[0] + 1,
            tuple(map(text_of, taken)),
            least=sum(node.type == "parameter_declaration" for node in taken),
            most=len(taken),
        )
