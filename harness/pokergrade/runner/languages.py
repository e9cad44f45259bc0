"""Chooses the adapter for a submission's language."""

from pokergrade.runner.project import Job, Project
from pokergrade.runner.python import PythonProject


def project_for(job: Job) -> Project:
    """That of C++ is imported only when it is needed."""
    if job.layout.language == "python":
        return PythonProject(job)
    from pokergrade.runner.cpp.project import CppProject

    return CppProject(job)
