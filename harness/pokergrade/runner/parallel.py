"""Spreads work over the cores, with a driver and a workspace of its own for each piece."""

import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from pokergrade.runner.project import Job, Project
from pokergrade.runner.session import Exchange, Pace
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace, scratch_folder

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class _Twin(Student):
    """Counts as too slow once its outcome is no longer wanted."""

    def __init__(self, project: Project, job: Job, unwanted: threading.Event) -> None:
        super().__init__(project, job)
        self._unwanted = unwanted

    def exchange(self, request: bytes, pace: Pace | None = None) -> Exchange:
        def goes_on(replies: bytes, seconds: float) -> bool:
            return not self._unwanted.is_set() and (pace is None or pace(replies, seconds))

        return super().exchange(request, goes_on)


def in_parallel(
    student: Student, work: Callable[[Student, Item], Outcome], items: Iterable[Item], cores: int
) -> Generator[Outcome, None, None]:
    """The outcome for each item, in order. Work that is not taken leaves no trace.

    The student's driver must have been started before, so that its code is built.
    """
    job, unwanted = student.job, threading.Event()

    def apart(item: Item) -> tuple[Outcome, bool]:
        with scratch_folder(job.workspace.root) as root:
            own = replace(job, workspace=Workspace(root))
            twin = _Twin(student.project.twin(own), own, unwanted)
            try:
                return work(twin, item), own.workspace.timed_out
            finally:
                twin.restart()  # On Linux a driver dies with the thread that started it.

    threads = ThreadPoolExecutor(cores)
    try:
        for outcome, timed_out in threads.map(apart, items):
            if timed_out:
                job.workspace.note_timeout()
            yield outcome
    finally:
        unwanted.set()
        threads.shutdown(cancel_futures=True)
