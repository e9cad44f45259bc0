"""Digests of all that decides what is found, so that equal digests mean equal findings."""

import hashlib
import json
import platform
import sys
from collections.abc import Sequence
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


def tool_versions(rubric: Rubric) -> dict[str, str]:
    """The version of each thing that asks the questions, but the C++ compiler."""
    packages = sorted(name for name in package_files(rubric.packages) if name.endswith("-info"))
    return {
        "pokergrade": f"{metadata.version('pokergrade')} ({tool_digest()[:12]})",
        "Python": f"{platform.python_implementation()} {platform.python_version()}",
        "the system": f"{sys.platform} {platform.machine()}",
        **{name: metadata.version(name) for name in _LIBRARIES},
        "the rubric's packages": ", ".join(packages),
    }


def compiler_version(rubric: Rubric) -> str | None:
    """The name and version of the C++ compiler, if there is one."""
    from pokergrade.runner.cpp.compiler import find_compiler

    try:
        return find_compiler(rubric.compiler).name
    except MissingCompiler:
        return None


def asked_digest(rubric: Rubric, settings: Settings) -> str:
    """Of the questions, and of all that asks them but the C++ compiler."""
    supplied = starters(rubric)
    return digest(
        rubric.model_dump(mode="json", exclude=_ONLY_SCORED | _BY_CONTENT),
        [_asked_by(each) for each in rubric.criteria],
        [(work_digest(files), binding(rubric, language)) for language, files in supplied.items()],
        asdict(replace(settings, scratch=None)),
        tool_versions(rubric),
    )


def work_digest(sources: Sequence[Source]) -> str:
    """Of some files' names and contents."""
    return digest(*map(asdict, sources))


def assessment_key(submission: Submission, rubric: Rubric, asked: str) -> str:
    """Whose work it is makes no difference."""
    has_cpp = any(source.language == "cpp" for source in submission.sources)
    compiler = compiler_version(rubric) if has_cpp else None
    return digest(asked, compiler, asdict(replace(submission, student="")))


def _asked_by(criterion: Criterion) -> object:
    options = criterion.options.model_dump(mode="json")
    if isinstance(criterion.options, PytestOptions):
        path = Path(criterion.options.file)
        options["file"] = [path.name, read_text(path)]
    return criterion.model_dump(mode="json", exclude=_ONLY_SHOWN | {"options"}), options
