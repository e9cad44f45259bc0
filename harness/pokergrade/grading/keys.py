"""Digests of all that decides what is found, so that equal digests mean equal findings."""

import hashlib
import json
import platform
import sys
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from functools import cache
from importlib import metadata, resources
from pathlib import Path

from pokergrade.errors import MissingCompiler
from pokergrade.grading.assess import Settings
from pokergrade.grading.rubric_files import binding, pytest_file, starters
from pokergrade.intake import Source, Submission
from pokergrade.intake.litter import is_built, is_litter
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.document import read_text
from pokergrade.runner.python.interpreter import package_files

# Whatever a rubric gains is taken to matter, until it is listed here.
_ONLY_SCORED = {"title", "penalties", "feedback", "graded_later", "late"}
_ONLY_SHOWN = {"points", "title", "group", "hint", "reveal", "levels"}
_BY_CONTENT = {"criteria", "starter", "binding", "hand_files", "compiler"}
_LIBRARIES = ("hypothesis", "numpy", "pytest", "tree-sitter", "tree-sitter-cpp")


def digest(*values: object) -> str:
    """A short name for some plain values."""
    text = json.dumps(values, sort_keys=True, default=lambda it: it.hex())
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@cache
def harness_digest() -> str:
    """Of every file of the harness, since many commits bear one version number."""
    whole = hashlib.sha256()
    for name, content in package_contents("pokergrade", ["**/*"]).items():
        whole.update(name.encode() + hashlib.sha256(content).digest())
    return whole.hexdigest()


def package_contents(package: str, patterns: Sequence[str]) -> dict[str, bytes]:
    """The files of one of our packages that match, by their paths in the wheel."""
    root, files = Path(str(resources.files(package))), {}
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        parts = path.relative_to(root).parts
        if not (any(map(is_litter, parts)) or is_built(path.name)) and path.is_file():
            files["/".join([package, *parts])] = path.read_bytes()
    return dict(sorted(files.items()))


def tool_versions(rubric: Rubric) -> dict[str, str]:
    """The version of each thing that asks the questions, but the C++ compiler."""
    packages = sorted(name for name in package_files(rubric.packages) if name.endswith("-info"))
    return {
        "pokergrade": f"{metadata.version('pokergrade')} ({harness_digest()[:12]})",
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
    starter = starters(rubric)
    return digest(
        rubric.model_dump(mode="json", exclude=_ONLY_SCORED | _BY_CONTENT),
        [_asked_by(each) for each in rubric.criteria],
        [(work_digest(starter[language]), binding(rubric, language).text) for language in starter],
        {it.name: getattr(settings, it.name) for it in fields(settings) if it.compare},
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
    if path := pytest_file(criterion):
        options["file"] = [path.name, read_text(path)]
    return criterion.model_dump(mode="json", exclude=_ONLY_SHOWN | {"options"}), options
