"""A `Student` that answers for one edit of the code after another."""

from dataclasses import dataclass

from pokergrade.runner.project import Job, Project, Variant
from pokergrade.runner.replies import Overran
from pokergrade.runner.session import Driver, Exchange, Pace
from pokergrade.runner.student import Student
from pokergrade.sandbox.system import OUT_OF_TIME


class Hung(Exception):
    """The edited code has passed a limit, so no more is asked of it."""


class VaryingStudent(Student):
    """It waits for only one hang of each variant."""

    def __init__(self, project: Project, job: Job) -> None:
        super().__init__(project, job)
        self._unedited = project

    def vary(self, variant: Variant) -> None:
        """Answer for this edit from now on, with nothing left of earlier calls."""
        self.project, driver = self._unedited.varied(variant), self._session
        self._set_aside.clear()
        is_program = self._program is not None
        if driver and driver.alive and not self.project.take_over(driver, program=is_program):
            self.restart()

    def session(self, program: str | None = None, *, tests: bool = False) -> Driver:
        """A driver that raises `Hung`."""
        return _Impatient(super().session(program, tests=tests), runs_cases=program is not None)


@dataclass
class _Impatient:
    driver: Driver
    runs_cases: bool
    alive: bool = True

    def exchange(self, request: bytes, seconds: float, pace: Pace | None = None) -> Exchange:
        exchange = self.driver.exchange(request, seconds, pace)
        self.alive = self.driver.alive
        timed_out = self.runs_cases and b"\n%d " % OUT_OF_TIME in b"\n" + exchange.replies
        if timed_out or isinstance(exchange.ended, Overran):
            raise Hung
        return exchange

    def close(self) -> None:
        self.driver.close()
