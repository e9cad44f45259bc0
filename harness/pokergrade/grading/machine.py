"""Finds the faults of this machine, which must never become a student's grade."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.errors import GraderError, UsageError
from pokergrade.intake import Layout, Source
from pokergrade.intake.submission import Language
from pokergrade.runner.languages import project_for
from pokergrade.runner.program import Case, Program
from pokergrade.runner.project import BuildFailed, Job
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.session import DriverCannotStart
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace

LEAST_FREE_MB = 64
_TRIALS = {
    "python": Source("trial.py", 'print("ready")\n', "python"),
    "cpp": Source("trial.cpp", '#include <cstdio>\nint main() { std::puts("ready"); }\n', "cpp"),
}
_CURES = {
    "python": "Install Python and pokergrade again",
    "cpp": "Install the compiler again or name another in `CXX`, delete pokergrade's cache",
}


@contextmanager
def with_room(scratch: Path | None) -> Iterator[Path]:
    """A scratch folder. On a full disk a compiler fails as it does on bad code."""
    with scratch_folder(scratch) as root:
        _confirm_room(root)
        try:
            yield root
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                raise
            raise UsageError(
                f"`{error.filename2 or error.filename or root}` cannot be written: "
                f"{error.strerror}. Free some space, or set TMPDIR and XDG_CACHE_HOME to other "
                "folders, and try again."
            ) from None
        except GraderError:
            _confirm_room(root)
            raise
        _confirm_room(root)


def _confirm_room(folder: Path) -> None:
    if shutil.disk_usage(folder).free < LEAST_FREE_MB << 20:
        raise UsageError(
            f"`{tempfile.gettempdir()}` has less than {LEAST_FREE_MB} MB free. Free some space, "
            "or set TMPDIR to another folder, and try again. What was graded is kept."
        )


@cache
def confirm_language(language: Language, compiler: str | None, *, sandboxed: bool) -> None:
    """Build and run a tiny program as a student's is, and raise `UsageError` if that fails."""
    source = _TRIALS[language]
    layout = Layout(language, (), {}, [source], frozenset())
    rubric = load_rubric("three-card").model_copy(update={"compiler": compiler})
    try:
        with with_room(None) as root:
            job = Job(layout, {}, rubric, Workspace(root), 0, sandboxed)
            student = Student(project_for(job), job)
            try:
                [run] = Program(student, source.path).run([Case()])
            finally:
                student.restart()
        if run.screen() == "ready\n":
            return
        said = run.screen() or str(run.failure)
    except BuildFailed as unbuilt:
        said = unbuilt.cause.output.text if unbuilt.cause.output else unbuilt.cause.message
    except DriverCannotStart as error:
        said = error.said
    except GraderError as error:
        said = str(error)
    raise UsageError(
        f"Not even a tiny {'C++' if language == 'cpp' else 'Python'} program can be run here, so "
        f"nothing is held against the student. {_CURES[language]}, and see that this machine has "
        f"memory and processes to spare. The trial said: {said.strip()[-500:] or 'nothing'}"
    )
