"""Finds a rubric by name or path, with everything that it refers to."""

import os
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from pokergrade.errors import UsageError
from pokergrade.poker.assignments import Assignment
from pokergrade.rubric.document import Document
from pokergrade.rubric.hands import HandFile, NamedHand
from pokergrade.rubric.model import Criterion, Rubric
from pokergrade.rubric.options import ALL_CHECKS, PytestOptions
from pokergrade.rubric.section import suggest

BUILT_IN = tuple(assignment.value for assignment in Assignment)


def built_in_path(name: str) -> Path:
    """The file of the built-in rubric with this name."""
    if name not in BUILT_IN:
        raise UsageError(f"There is no built-in rubric `{name}`. {suggest(name, BUILT_IN)}")
    return _packaged("pokergrade_rubrics") / f"{name}.yaml"


def load_rubric(rubric: str | os.PathLike[str]) -> Rubric:
    """Load `five-card`, `three-card` or a YAML file. Any mistake raises `UsageError`."""
    path = built_in_path(rubric) if isinstance(rubric, str) and rubric in BUILT_IN else Path(rubric)
    if not os.path.isfile(path):
        raise UsageError(
            f"`{path}` is neither a rubric file nor a built-in rubric. "
            f"Check the path, or name a built-in one. {suggest(path.stem, BUILT_IN)}"
        )
    document = Document(path)
    loaded = document.parse(Rubric)
    hands = _built_in_hands(loaded.assignment) + loaded.hands
    for index, name in enumerate(loaded.hand_files):
        place = ("hand_files", index)
        if not os.path.isfile(path.parent / name):
            raise document.error_at(place, f"`{name}` is not a file. Put it beside the rubric.")
        more = Document(path.parent / name).parse(HandFile)
        if more.assignment is not loaded.assignment:
            raise document.error_at(place, f"`{name}` is for {more.assignment.value}. Remove it.")
        hands += more.hands
    return loaded.model_copy(update={"hands": hands, **_own_files(loaded, path, document)})


def _own_files(rubric: Rubric, path: Path, document: Document) -> dict[str, Any]:
    """The starter, bindings, tests and extensions, under paths that hold from any folder."""
    starter = rubric.starter and os.path.abspath(path.parent / rubric.starter)
    if starter and not os.path.isdir(starter):
        message = f"`{rubric.starter}` is not a folder. Put it beside the rubric."
        raise document.error_at(("starter",), message)
    bindings = [os.path.abspath(path.parent / name) for name in rubric.binding]
    endings = [Path(name).suffix for name in bindings]
    for name, whole, ending in zip(rubric.binding, bindings, endings, strict=True):
        if not os.path.isfile(whole):
            raise document.error_at(
                ("binding",), f"`{name}` is not a file. Put it beside the rubric."
            )
        if ending not in (".py", ".cpp") or endings.count(ending) > 1:
            message = (
                f"`{name}` cannot be used. List one `.py` file, one `.cpp` file, or one of each."
            )
            raise document.error_at(("binding",), message)
    criteria = [_with_tests(*each, path, document) for each in enumerate(rubric.criteria)]
    # Only `grade` reads the extensions, so the rest need not have a file of students' names.
    if (late := rubric.late) and late.extensions:
        whole = os.path.abspath(path.parent / late.extensions)
        late = late.model_copy(update={"extensions": whole})
    return {
        "starter": starter,
        "binding": tuple(bindings),
        "criteria": tuple(criteria),
        "late": late,
    }


def _with_tests(index: int, criterion: Criterion, path: Path, document: Document) -> Criterion:
    if not isinstance(options := criterion.options, PytestOptions):
        return criterion
    whole = os.path.abspath(path.parent / options.file)
    if not (os.path.isfile(whole) and whole.endswith(".py")):
        message = f"`{options.file}` is not a `.py` file. Put the tests beside the rubric."
        raise document.error_at(("criteria", index, "options", "file"), message)
    return criterion.model_copy(update={"options": options.model_copy(update={"file": whole})})


def starter_folder(rubric: Rubric, language: str) -> Path:
    """The built-in files that students start from. Their names are the names to hand in."""
    return _packaged("pokergrade_starter") / rubric.assignment.name.lower() / language


def json_schema() -> dict[str, Any]:
    """A JSON Schema of the rubric format, for an editor to check and complete with."""
    schema = Rubric.model_json_schema()
    for kind in set(ALL_CHECKS.values()):
        options = kind.model_json_schema()
        schema["$defs"] |= options.pop("$defs", {}) | {kind.__name__: options}
    kinds = sorted({kind.__name__ for kind in ALL_CHECKS.values()})
    choices = [{"$ref": f"#/$defs/{kind}"} for kind in kinds]
    schema["$defs"]["Criterion"]["properties"]["options"] = {"anyOf": choices}
    schema["$defs"] = dict(sorted(schema["$defs"].items()))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


@cache
def _built_in_hands(assignment: Assignment) -> tuple[NamedHand, ...]:
    path = _packaged("pokergrade_hands") / f"{assignment.value}.yaml"
    return Document(path).parse(HandFile).hands


def _packaged(package: str) -> Path:
    return Path(str(resources.files(package)))
