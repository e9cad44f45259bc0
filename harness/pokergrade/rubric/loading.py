"""Reads a rubric's file, with everything that it refers to."""

import os
from pathlib import Path
from typing import Any

from pokergrade.rubric.document import Document
from pokergrade.rubric.hands import HandFile
from pokergrade.rubric.hints import hint_under
from pokergrade.rubric.model import Criterion, Rubric
from pokergrade.rubric.options import KnownChecks, PytestOptions, all_checks


def read_rubric(path: Path, checks: KnownChecks) -> Rubric:
    """The rubric with the hands of its `hand_files`. Any mistake raises `UsageError`."""
    document = Document(path)
    loaded = document.parse(Rubric, checks)
    hands = loaded.hands
    for index, name in enumerate(loaded.hand_files):
        place = ("hand_files", index)
        if not os.path.isfile(path.parent / name):
            raise document.error_at(place, f"`{name}` is not a file. Put it beside the rubric.")
        more = Document(path.parent / name).parse(HandFile, loaded.rules)
        if more.assignment is not loaded.assignment:
            raise document.error_at(place, f"`{name}` is for {more.assignment.value}. Remove it.")
        hands += more.hands
    criteria = tuple(
        each.model_copy(update={"hint": hint_under(each.hint, loaded.rules)}) if each.hint else each
        for each in loaded.criteria
    )
    loaded = loaded.model_copy(update={"hands": hands, "criteria": criteria})
    return loaded.model_copy(update=_own_files(loaded, path, document))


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


def rubric_schema(checks: KnownChecks) -> dict[str, Any]:
    """A JSON Schema of the rubric format, for an editor to check and complete with."""
    schema, by_name = Rubric.model_json_schema(), all_checks(checks)
    kinds = {kind.__name__: kind for kind in by_name.values()}
    for name, kind in kinds.items():
        options = kind.model_json_schema()
        schema["$defs"] |= options.pop("$defs", {}) | {name: options}
    keys = schema["$defs"]["Criterion"]["properties"]
    keys["check"] = dict(sorted({**keys["check"], "enum": list(by_name)}.items()))
    keys["options"] = {"anyOf": [{"$ref": f"#/$defs/{name}"} for name in sorted(kinds)]}
    schema["$defs"] = dict(sorted(schema["$defs"].items()))
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
