"""Passes requests about objects to the Python driver, whose `objects.py` performs them."""

import json
from collections.abc import Sequence
from typing import Any

from pokergrade.intake import Layout, plain_name
from pokergrade.result import Location
from pokergrade.runner.objects.outcomes import GONE, Failure, OutOfReach
from pokergrade.runner.python.outline import definitions
from pokergrade.runner.replies import GARBLED, Answered, Crashed, Overran, parse_line, read_reply
from pokergrade.runner.session import REQUEST_BYTES, Driver
from pokergrade.runner.student import Student

_NUMBERS_IN_A_DRIVER = 10**9


class PythonObjects:
    """Each new driver numbers its objects apart from the last, so none is taken for another."""

    def __init__(self, student: Student, layout: Layout) -> None:
        self._student = student
        self._layout = layout
        self._session: Driver | None = None
        self._first = 0

    def perform(self, action: str, operands: Sequence[Any]) -> dict[str, Any]:
        """The reply to a request."""
        student = self._student
        if student.session() is not self._session:
            self._session, self._first = student.session(), self._first + _NUMBERS_IN_A_DRIVER
        request = f"objects\n{json.dumps([self._first, action, *operands])}".encode()
        if len(request) >= REQUEST_BYTES:
            raise OutOfReach("an argument of more than a megabyte")
        exchange = student.exchange(request)
        printed = student.text(exchange.output)
        match reply := parse_line(student.text(exchange.replies).encode(errors="replace")):
            case {"value": value}:
                return {"value": value, "after": reply.get("after"), "printed": printed}
            case {"gone": True}:
                raise Failure(GONE)
        trouble = read_reply(reply, student.project.causes)
        if isinstance(trouble, Answered) or trouble == GARBLED:
            trouble = exchange.ended or GARBLED
        if isinstance(trouble, Crashed):
            trouble, printed = student.project.explain(trouble, printed)
        if isinstance(trouble, Crashed | Overran):
            student.restart()
            # How much an endless loop printed depends on the machine.
            raise Failure(trouble, student.output(printed if isinstance(trouble, Crashed) else ""))
        raise Failure(trouble, student.output(printed), str(reply.get("lineage"))[:500])

    def definition(self, name: str) -> Location | None:
        """The first definition of this name, in either of its spellings."""
        for source in self._layout.sources:
            for each in definitions(source):
                if plain_name(each.node.name) == plain_name(name):
                    return Location(file=each.file, line=each.node.lineno, function=each.node.name)
        return None
