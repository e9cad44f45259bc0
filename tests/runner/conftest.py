"""A `Student` on a folder of code, with no grading around it."""

from contextlib import ExitStack

import pytest

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.grading.binding_file import parse_binding
from pokergrade.intake import Layout, Source
from pokergrade.runner.cpp.project import CppProject
from pokergrade.runner.project import Job
from pokergrade.runner.python import PythonProject
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace
from pokergrade.sandbox import sandbox_available


@pytest.fixture
def student_of():
    with ExitStack() as stack:

        def start(folder, assignment="five-card", packages=(), binding="", **limits):
            language = "python" if any(folder.glob("*.py")) else "cpp"
            files = sorted(
                path for path in folder.iterdir() if path.suffix in (".py", ".h", ".cpp")
            )
            sources = [Source(path.name, path.read_text("utf-8"), language) for path in files]
            layout = Layout(language, (), {}, sources, frozenset())
            rubric = load_rubric(assignment)
            limited = rubric.limits.model_copy(update=limits)
            rubric = rubric.model_copy(update={"limits": limited, "packages": packages})
            workspace = Workspace(stack.enter_context(scratch_folder()))
            own = parse_binding("binding", binding, language)
            job = Job(layout, {}, rubric, workspace, 0, sandbox_available(), own)
            student = Student((PythonProject if language == "python" else CppProject)(job), job)
            stack.callback(student.restart)
            return student

        yield start
