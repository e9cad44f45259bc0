"""Writes the kit's documents from the rubric: the assignment, README, settings and workflows."""

import ast
import re
import shlex
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template

from jinja2 import Environment, PackageLoader, StrictUndefined

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.authoring.kit.contents import ASSIGNMENT
from pokergrade.authoring.kit.course import course_of
from pokergrade.authoring.wheel import requirements
from pokergrade.checks.style import STYLE_CHECKS
from pokergrade.grading.assess import criteria_of
from pokergrade.grading.rubric_files import pytest_file
from pokergrade.intake import Language
from pokergrade.intake.litter import KIT_FOLDER, PACKED
from pokergrade.report.wording import counted
from pokergrade.result import points
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.dates import format_date
from pokergrade.rubric.document import read_text

_TEMPLATES = {
    ASSIGNMENT: "assignment.md",
    "README.md": "readme.md",
    "pytest.ini": "pytest-ini.txt",
    ".gitignore": "gitignore.txt",
}
# Only the larger image has a compiler.
_IMAGES = {"python": "python:3.12-slim", "cpp": "python:3.12"}


def kit_documents(rubric: Rubric, language: Language, wheel: str | None) -> dict[str, str]:
    """Each file's text, by its name. A template is told nothing of a hidden criterion.

    Without a wheel there is no kit, so the assignment says nothing of the README or of handing in.
    """
    criteria = criteria_of(rubric, hidden=False)
    course = course_of(rubric, language)
    values = {
        "rubric": rubric.model_copy(update={"criteria": tuple(criteria)}),
        "checks": {each.check for each in criteria},
        "demands": {
            name: each.demand for name, each in ASSIGNMENTS[rubric.assignment].checks.items()
        },
        "style": [each for each in criteria if each.check in STYLE_CHECKS],
        "extras": [(each.title, task) for each in criteria if (task := _own_task(each))],
        "now": sum(each.points for each in criteria),
        "later": sum((c.points for c in rubric.criteria if c.hidden), rubric.graded_later),
        "due": rubric.late and format_date(rubric.late.due()),
        "python": language == "python",
        "course": course,
        "bound": bool(course.binding.text),
        "binding_file": f"{KIT_FOLDER}/binding/{Path(course.binding.path).name}",
        "in_kit": wheel is not None,
        "install": [wheel or "", *requirements(rubric.packages)],
        "kit_folder": KIT_FOLDER,
        "packed": PACKED,
    }
    templates = _templates()
    return {path: templates.get_template(name).render(values) for path, name in _TEMPLATES.items()}


def _own_task(criterion: Criterion) -> str | None:
    """The docstring of the instructor's file of tests says what they ask for."""
    file = pytest_file(criterion)
    return ast.get_docstring(ast.parse(read_text(file))) if file else None


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("pokergrade.authoring.kit"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        points=lambda amount: points(float(amount)),
        counted=lambda amount, noun: counted(float(amount), noun),
        listed=_listed,
        text=lambda text: re.sub(r"([\\|<*\[])", r"\\\1", " ".join(text.split())),
        camel=lambda name: re.sub(r"_(.)", lambda match: match[1].upper(), name),
    )
    return templates


def _listed(names: list[str], word: str = "and") -> str:
    quoted = [f"`{name}`" for name in names]
    return f" {word} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def workflow_files(
    rubric_path: str, wheel_path: str, language: str, packages: Sequence[str] = ()
) -> dict[str, str]:
    """Each file by its path. All paths are relative to the kit, and `packages` is the rubric's."""
    blanks = {
        "install": shlex.join([f"./{wheel_path}", *requirements(packages)]),
        "rubric": shlex.quote(rubric_path),
        "image": _IMAGES[language],
    }
    return {
        ".github/workflows/check.yml": filled("pokergrade.authoring.kit", "github.yml", **blanks),
        ".gitlab-ci.yml": filled("pokergrade.authoring.kit", "gitlab.yml", **blanks),
    }


class _Blanks(Template):
    # Shell scripts and workflows have their own use for `$`.
    delimiter = "@"


def filled(package: str, name: str, **values: str) -> str:
    """The text of a template, with each `@{blank}` replaced."""
    text = (resources.files(package) / "templates" / name).read_text(encoding="utf-8")
    return _Blanks(text).safe_substitute(values)
