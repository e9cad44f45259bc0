"""Reads and copies the files that a rubric names: its starter, bindings and tests."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import get_args

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.checks import instructor
from pokergrade.errors import UsageError
from pokergrade.grading.binding_file import confirmed_binding
from pokergrade.intake import Language, Source, read_submission
from pokergrade.intake.starter import starter_in
from pokergrade.rubric import Criterion, Rubric
from pokergrade.rubric.document import read_text
from pokergrade.rubric.options import PytestOptions
from pokergrade.runner.binding import OwnBinding

_ENDINGS: dict[Language, str] = {"python": ".py", "cpp": ".cpp"}
_STUDENTS_NAME = r"""\bstudent(?:\.|, *["'])(\w+)"""


def starters(rubric: Rubric) -> dict[Language, Sequence[Source]]:
    """The rubric's own starter in each language that it has files in, and otherwise ours.

    A file that is to be handed in, and is not supplied, stands in it as an empty one.
    """
    own = read_submission(Path(rubric.starter)).sources if rubric.starter else ()
    if rubric.starter and not own:
        raise UsageError(
            f"The starter `{rubric.starter}` holds no code. Put the files to hand out there."
        )
    spec = ASSIGNMENTS[rubric.assignment]
    return {
        language: starter_in(language, own, rubric, spec.starter(language))
        for language in get_args(Language)
    }


def binding(rubric: Rubric, language: Language) -> OwnBinding:
    """The rubric's binding for a language, which may be empty."""
    path = next((name for name in rubric.binding if name.endswith(_ENDINGS[language])), None)
    if path is None:
        return OwnBinding()
    text = read_text(Path(path)).replace("\r\n", "\n")
    tests = "".join(map(read_text, filter(None, map(pytest_file, rubric.criteria))))
    tested = {*re.findall(r"\.\s*(\w+)\s*\(", tests), *re.findall(_STUDENTS_NAME, tests)}
    return confirmed_binding(path, text, language, rubric, tested)


def names_in_tests(criteria: Sequence[Criterion]) -> list[str]:
    """The student's classes and functions that the instructor's tests name."""
    texts = map(read_text, filter(None, map(pytest_file, criteria)))
    return sorted({name for text in texts for name in re.findall(_STUDENTS_NAME, text)})


def confirm_tests(rubric: Rubric) -> None:
    """Refuse a file of the instructor's tests that cannot be run."""
    for each in rubric.criteria:
        if isinstance(each.options, PytestOptions):
            instructor.confirm_tests(each.options)


def pytest_file(criterion: Criterion) -> Path | None:
    """The file of the instructor's tests that decide a criterion, if any do."""
    return Path(criterion.options.file) if isinstance(criterion.options, PytestOptions) else None


def named_paths(rubric: Rubric, file: Path) -> list[Path]:
    """Every file and folder that the rubric in `file` names."""
    names = [*rubric.hand_files, *rubric.binding, rubric.starter]
    names.append(rubric.late.extensions if rubric.late else None)
    tests = filter(None, map(pytest_file, rubric.criteria))
    return [*(file.parent / name for name in names if name), *tests]


def with_copies(rubric: Rubric) -> tuple[Rubric, dict[str, bytes]]:
    """Copies of the tests, bindings and starter by relative path, and a rubric that names them."""
    files: dict[str, bytes] = {}

    def copy(folder: str, path: Path) -> str:
        if folder != "starter":
            return add_file(files, folder, path.name, path.read_bytes())
        starter = read_submission(path)
        files.update({f"starter/{each.path}": each.text.encode() for each in starter.sources})
        files.update({f"starter/{name}": content for name, content in starter.data.items()})
        return folder

    return with_paths(rubric, copy), files


def with_paths(rubric: Rubric, moved: Callable[[str, Path], str]) -> Rubric:
    """`moved` is told `tests`, `binding` or `starter`, and a path, and gives the new path."""

    def with_tests(criterion: Criterion) -> Criterion:
        if (file := pytest_file(criterion)) is None:
            return criterion
        options = criterion.options.model_copy(update={"file": moved("tests", file)})
        return criterion.model_copy(update={"options": options})

    return rubric.model_copy(
        update={
            "criteria": tuple(map(with_tests, rubric.criteria)),
            "binding": tuple(moved("binding", Path(name)) for name in rubric.binding),
            "starter": rubric.starter and moved("starter", Path(rubric.starter)),
        }
    )


def add_file(files: dict[str, bytes], folder: str, name: str, content: bytes) -> str:
    """A file keeps its name. One that would meet another of that name goes a folder down."""
    taken = {path.lower() for path in files}
    paths = (f"{folder}/{name}" if n == 1 else f"{folder}/{n}/{name}" for n in count(1))
    path = next(path for path in paths if path.lower() not in taken or files.get(path) == content)
    files[path] = content
    return path
