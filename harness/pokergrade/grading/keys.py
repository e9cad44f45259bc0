"""Digests of all that decides what is found, so that equal digests mean equal findings."""

import hashlib
import json
import platform
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from pokergrade.errors import MissingCompiler
from pokergrade.grading.assess import Settings
from pokergrade.grading.supplied import binding, starters
from pokergrade.intake import Source, Submission
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.document import read_text
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.python.interpreter import package_files

# Whatever a rubric gains is taken to matter, until it is listed here.
_ONLY_SCORED = {"title", "penalties", "feedback", "graded_later", "late"}
_ONLY_SHOWN = {"points", "title", "group", "hint", "reveal"}
_BY_CONTENT = {"criteria", "starter", "binding", "hand_files", "compiler"}
_LIBRARIES = ("hypothesis", "numpy", "pytest", "tree-sitter", "tree-sitter-cpp")


def digest(*values: object) -> str:
    """A short name for some plain values."""
    text = json.dumps(values, sort_keys=True, default=lambda it: it.hex())
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@cache
def tool_digest() -> str:
    """Of the harness's own code, since two commits may bear one version."""
    root = Path(str(resources.files("pokergrade")))
    kinds = (".py", ".cpp", ".h")
    paths = sorted(path for path in root.rglob("*") if path.suffix in kinds)
    return digest(*(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths))


def asked_digest(rubric: Rubric, settings: Settings) -> str:
    """Of the questions, and of all that asks them but the C++ compiler."""
    supplied = starters(rubric)
    packages = package_files(rubric.packages)
    return digest(
        rubric.model_dump(mode="json", exclude=_ONLY_SCORED | _BY_CONTENT),
        [_asked_by(each) for each in rubric.criteria],
        [(work_digest(files), binding(rubric, language)) for language, files in supplied.items()],
        asdict(replace(settings, scratch=None)),
        [tool_digest(), sys.version, sys.platform, platform.machine()],
        [metadata.version(name) for name in _LIBRARIES],
        sorted(name for name in packages if name.endswith("-info")),
    )


def work_digest(sources: Sequence[Source]) -> str:
    """Of some files' names and contents."""
    return digest(*map(asdict, sources))


def assessment_key(submission: Submission, rubric: Rubric, asked: str) -> str:
    """Whose work it is makes no difference."""
    compiler = None
    if any(source.language == "cpp" for source in submission.sources):
        from pokergrade.runner.cpp.compiler import find_compiler

        with suppress(MissingCompiler):
            compiler = find_compiler(rubric.compiler).name
    return digest(asked, compiler, asdict(replace(submission, student="")))


def _asked_by(criterion: Criterion) -> object:
    options = criterion.options.model_dump(mode="json")
    if isinstance(criterion.options, PytestOptions):
        path = Path(criterion.options.file)
        options["file"] = [path.name, read_text(path)]
    return criterion.model_dump(mode="json", exclude=_ONLY_SHOWN | {"options"}), options
