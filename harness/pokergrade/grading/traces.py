"""Runs some hands on a marked copy of the code, which tells how each of its tests came out.

A mark wraps an expression in a call to the driver, which prints an event. It needs no debugger or
compiler's option, so it is the same in both languages and on every system.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from pokergrade.causes.tree import File, Node
from pokergrade.checks.code import Code
from pokergrade.checks.exam import Exam
from pokergrade.runner.languages import project_for
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace

_DECLARATION = "namespace pokergrade { bool marked(int, bool); }\n"
_TRUTHS = ("compare", "logic", "not", "truth")


class Step(NamedTuple):
    """An expression, once it has been worked out. What it is made of comes before it."""

    node: Node
    held: bool | None
    """None for a value that is no yes or no."""


Trace = Sequence[Step]


class MarkedCopy:
    """It is built when it is first asked."""

    def __init__(self, student: Student, nodes: Sequence[Node]) -> None:
        self.student = student
        self._steps = {
            f"{number} {code}": Step(node, held)
            for number, node in enumerate(nodes)
            for code, held in enumerate((False, True, None))
        }

    def trace(self, marks: Sequence[str]) -> Trace:
        """What the events of one run stand for."""
        return [self._steps[each] for each in marks if each in self._steps]


@contextmanager
def marked_copy(exam: Exam) -> Iterator[MarkedCopy]:
    """A copy with a workspace of its own, so that nothing of it shows in the result."""
    code, job = exam.once(Code), exam.student.job
    marks = dict(_marks(code))
    texts = {source.path: _marked(file, marks) for file, source in code.files.items()}
    sources = [replace(each, text=texts.get(each.path, each.text)) for each in job.layout.sources]
    exam.student.restart()
    with scratch_folder(job.workspace.root) as root:
        own = replace(job, layout=replace(job.layout, sources=sources), workspace=Workspace(root))
        student = Student(project_for(own), own)
        try:
            yield MarkedCopy(student, list(marks))
        finally:
            student.restart()
            if own.workspace.timed_out:
                job.workspace.note_timeout()


def _marks(code: Code) -> Iterator[tuple[Node, bool]]:
    """Each expression to mark, and whether only its truth matters where it stands."""
    tests = [each for each in code.tests() if each.kind != "statement" and ";" not in each.text]
    returned = [each.parts[0] for each in code.find("return") if len(each.parts) == 1]
    assigned = [each.parts[2] for each in code.find("assign") if each.operator == "="]
    for whole in (*tests, *returned, *assigned):
        is_tested = whole in tests
        if not whole.file.is_cpp:
            yield from _with_operands(whole, is_tested)
        elif _runs_in_a_function(whole) and (is_tested or _is_bool(whole)):
            yield from _with_operands(whole, True)


def _with_operands(node: Node, is_tested: bool) -> Iterator[tuple[Node, bool]]:
    if not node.text.startswith(("*", "yield", "{")):
        yield node, is_tested
    for each in node.operands if node.kind in ("logic", "not") else ():
        yield from _with_operands(each, is_tested or node.kind == "not")


def _runs_in_a_function(node: Node) -> bool:
    """A constant must be known as the code is compiled, and a lambda has a type of its own."""
    scope = node.scope
    heading = node.file.text[scope.start : scope.parts[-1].start]
    in_lambda = any(each.text.startswith("[") for each in node.around("other"))
    return scope.kind == "function" and "constexpr" not in heading and not in_lambda


def _is_bool(value: Node) -> bool:
    if value.kind in _TRUTHS:
        return True
    if value.parent.kind == "return":
        return value.scope.type == "bool"
    target = value.parent.parts[0]
    return target.kind == "name" and value.scope.uses[target.plain][0].type.endswith("bool")


def _marked(file: File, marks: dict[Node, bool]) -> str:
    inserted: dict[int, str] = defaultdict(str)
    numbered = ((number, node) for number, node in enumerate(marks) if node.file is file)
    for number, node in sorted(numbered, key=lambda each: each[1].start - each[1].end):
        if file.is_cpp:
            inserted[node.start] += f" ::pokergrade::marked({number}, !!("
        else:
            inserted[node.start] += f" __marked__({number}, {'not not ' * marks[node]}("
        inserted[node.end] += ")) "
    places = sorted(inserted)
    parts = (file.text[a:b] for a, b in zip([0, *places], [*places, None], strict=True))
    text = "".join(part + inserted[at] for part, at in zip(parts, [*places, -1], strict=True))
    return _DECLARATION * (file.is_cpp and bool(places)) + text
