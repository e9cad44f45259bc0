"""The student's objects, as an instructor's test uses them.

A request is an action with its operands, such as `get`, an object and a name. Plain values
travel as JSON. A container is `{"list": [...]}`, and any other object stays in the sandbox behind
`{"held": number}`.
"""

from collections.abc import Sequence
from typing import Any, Protocol

from pokergrade.intake import Layout
from pokergrade.result import Location
from pokergrade.runner.objects.bound import BoundObjects
from pokergrade.runner.objects.outcomes import Failure, OutOfReach
from pokergrade.runner.objects.python import PythonObjects
from pokergrade.runner.student import Student

__all__ = ["Failure", "Objects", "OutOfReach", "objects_of"]


class Objects(Protocol):
    """The objects of one submission, in one language."""

    def perform(self, action: str, operands: Sequence[Any]) -> dict[str, Any]:
        """The `value`, what was `printed`, and perhaps a call's arguments `after` it.

        It may raise `Failure` or `OutOfReach`.
        """

    def definition(self, name: str) -> Location | None:
        """Where the student wrote the method, class or function that a test calls so."""


def objects_of(student: Student, layout: Layout) -> Objects:
    """Python's can be asked anything. Those of C++ have only the bound operations."""
    return PythonObjects(student, layout) if layout.language == "python" else BoundObjects(student)
