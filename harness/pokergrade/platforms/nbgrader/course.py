"""Opens an nbgrader course as nbgrader's own commands would."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pokergrade.errors import UsageError

PENALTIES = "penalties"
"""A cell worth nothing, whose score is negative. A rubric may give no criterion this id."""
_CONFIG = "nbgrader_config.py"


@dataclass(frozen=True)
class NbgraderCourse:
    """Where a course keeps things. `settings` is nbgrader's `CourseDirectory`."""

    root: Path
    settings: Any

    @property
    def submitted(self) -> Path:
        return self.root / str(self.settings.submitted_directory)

    def folder(self, step: str, student: str, assignment: str) -> Path:
        """A student's folder at one step, such as `feedback`."""
        name = getattr(self.settings, f"{step}_directory")
        return Path(self.settings.format_path(name, student, assignment))

    @contextmanager
    def gradebook(self) -> Iterator[Any]:
        """nbgrader's `Gradebook`, made if there is none yet."""
        from nbgrader.api import Gradebook  # type: ignore[import-untyped]
        from sqlalchemy.exc import SQLAlchemyError

        course_id = self.settings.course_id or "default_course"
        try:
            with _inside(self.root), Gradebook(self.settings.db_url, course_id) as book:
                yield book
        except SQLAlchemyError as error:
            raise UsageError(
                f"The gradebook of `{self.root}` cannot be used: {getattr(error, 'orig', error)}. "
                "Close whatever else has it open, or run `nbgrader db upgrade`, and export again."
            ) from None


def open_course(folder: Path) -> NbgraderCourse:
    """The course in this folder, with the settings of its `nbgrader_config.py`."""
    if find_spec("nbgrader") is None:
        raise UsageError(
            "nbgrader is not installed beside pokergrade. Install it with `pip install nbgrader`, "
            "or install pokergrade with its `nbgrader` extra."
        )
    from nbgrader.coursedir import CourseDirectory  # type: ignore[import-untyped]
    from traitlets.config.loader import Config, PyFileConfigLoader

    root = folder.resolve()
    if not any((root / name).exists() for name in (_CONFIG, "gradebook.db", "submitted")):
        raise UsageError(
            f"`{folder}` is not an nbgrader course. Give `--course` the folder that holds "
            f"`{_CONFIG}` or `submitted`."
        )
    with _inside(root):
        try:
            loader = PyFileConfigLoader(_CONFIG, str(root))
            config = loader.load_config() if (root / _CONFIG).exists() else Config()
            config.CourseDirectory.root = str(root)
            return NbgraderCourse(root, CourseDirectory(config=config))
        except Exception as error:  # The file is a program, so it can raise anything.
            raise UsageError(f"`{folder / _CONFIG}` cannot be loaded: {error}. Mend it.") from None


@contextmanager
def _inside(root: Path) -> Iterator[None]:
    """Settings may hold relative paths, and a new gradebook runs `alembic` from the PATH."""
    here, path = os.getcwd(), os.environ.get("PATH", os.defpath)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), path])
    os.chdir(root)
    try:
        yield
    finally:
        os.chdir(here)
        os.environ["PATH"] = path
