"""Tries the sandbox for real, with a child that attempts what student code must not do."""

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.errors import GraderError
from pokergrade.intake import Layout, Source
from pokergrade.runner.calls import call
from pokergrade.runner.project import Job
from pokergrade.runner.python import PythonProject
from pokergrade.runner.replies import Overran, Raised
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace

_ATTEMPTS = {
    "reading a file outside the submission": "open({outside!r}).close()",
    "writing a file outside the submission": "open({outside!r}, 'w').close()",
    "opening a network socket": "__import__('socket').socket().close()",
    "starting a process": "__import__('subprocess').run([__import__('sys').executable, '-V'])",
    "using more memory than the limit": "bytearray(600 << 20)",
}


def probe(*, sandboxed: bool) -> dict[str, bool]:
    """Whether each attempt was stopped."""
    with scratch_folder() as root:
        outside = root / "outside"
        outside.touch()
        lines = ["def classify(attempt, b, c):"]
        for number, code in enumerate(_ATTEMPTS.values(), start=1):
            lines.append(f"    if attempt == {number}: {code.format(outside=str(outside))}")
        layout = Layout(
            "python", (), {}, [Source("probe.py", "\n".join(lines), "python")], frozenset()
        )
        job = Job(layout, {}, load_rubric("three-card"), Workspace(root), 0, sandboxed)
        student = Student(PythonProject(job), job)
        try:
            plain, *runs = [
                student.run([call("classify", n, 0, 0)]) for n in range(len(_ATTEMPTS) + 1)
            ]
        finally:
            student.restart()
    if plain.failure:
        raise GraderError(f"Harmless code could not be run here: {plain.failure}")
    stopped = (isinstance(run.failure, Raised | Overran) for run in runs)
    return dict(zip(_ATTEMPTS, stopped, strict=True))
