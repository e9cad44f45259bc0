"""Writes the assignment's text, the README and the kit's settings from the rubric."""

import ast
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pokergrade.authoring.kit.contents import ASSIGNMENT
from pokergrade.authoring.requirements import requirements
from pokergrade.grading.check import KIT_FOLDER
from pokergrade.grading.supplied import binding, starters
from pokergrade.intake import Language, read_submission
from pokergrade.intake.formats import is_header
from pokergrade.intake.litter import PACKED
from pokergrade.intake.matching import is_test, program_of
from pokergrade.report.wording import counted
from pokergrade.result import points
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.dates import spelt
from pokergrade.rubric.document import read_text
from pokergrade.rubric.options import PytestOptions
from pokergrade.rubric.style_options import STYLE_CHECKS

_TEMPLATES = {
    ASSIGNMENT: "assignment.md",
    "README.md": "readme.md",
    "pytest.ini": "pytest-ini.txt",
    ".gitignore": "gitignore.txt",
}


def papers(rubric: Rubric, language: Language, wheel: str) -> dict[str, str]:
    """Each file's text, by its name. A template is told nothing of a hidden criterion."""
    criteria = [each for each in rubric.criteria if not each.hidden]
    files = starters(rubric)[language]
    own = read_submission(Path(rubric.starter)).sources if rubric.starter else ()
    values = {
        "rubric": rubric.model_copy(update={"criteria": tuple(criteria)}),
        "checks": {each.check for each in criteria},
        "style": [each for each in criteria if each.check in STYLE_CHECKS],
        "extras": [(each.title, task) for each in criteria if (task := _own_task(each))],
        "now": sum(each.points for each in criteria),
        "later": sum((c.points for c in rubric.criteria if c.hidden), rubric.graded_later),
        "due": rubric.late and spelt(rubric.late.due()),
        "python": language == "python",
        "own_starter": any(each.language == language for each in own),
        "bound": bool(binding(rubric, language)),
        "files": [each.path for each in files],
        "headers": [each.path for each in files if is_header(each.path)],
        "program": program_of(files).path,
        "tests": next((each.path for each in files if is_test(each.path)), None),
        "install": [wheel, *requirements(rubric.packages)],
        "kit_folder": KIT_FOLDER,
        "packed": PACKED,
    }
    templates = _templates()
    return {path: templates.get_template(name).render(values) for path, name in _TEMPLATES.items()}


def _own_task(criterion: Criterion) -> str | None:
    """The docstring of the instructor's file of tests says what they ask for."""
    if not isinstance(criterion.options, PytestOptions):
        return None
    return ast.get_docstring(ast.parse(read_text(Path(criterion.options.file))))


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
