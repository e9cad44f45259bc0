"""The Python adapter. `child/` runs in the sandbox, and imports nothing from the package."""

from pokergrade.runner.python.project import PythonProject

__all__ = ["PythonProject"]
