"""Copies a rubric with every file that it names, so that it holds on another machine."""

from dataclasses import replace
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any

import yaml

from pokergrade.assignments.rubrics import BUILT_IN, built_in_path, load_rubric, rubric_as_written
from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.authoring.kit.hidden_extras import without_extras
from pokergrade.errors import MissingCompiler, UsageError
from pokergrade.grading import Settings, assess, prepare
from pokergrade.grading.assess import criteria_of
from pokergrade.grading.rubric_files import add_file, binding, pytest_file, starters, with_copies
from pokergrade.grading.starter_fit import confirm_bindings
from pokergrade.intake import Submission, read_submission
from pokergrade.intake.formats import is_header, language_of
from pokergrade.poker.cards import codes
from pokergrade.result import Status
from pokergrade.result.scoring import score
from pokergrade.rubric import Criterion, NamedHand, Rubric
from pokergrade.rubric.document import Document
from pokergrade.rubric.hands import HandFile
from pokergrade.rubric.section import Section
from pokergrade.runner.calls import OPERANDS
from pokergrade.sandbox import sandbox_available

RUBRIC = "rubric.yaml"
_IDLE_STATEMENT = {"python": "\npass\n", "cpp": "\n;\n"}


def bundle_rubric(rubric: str, *, hidden: bool) -> dict[str, bytes]:
    """`rubric.yaml` and the files that it names, by their paths relative to it.

    The YAML is written afresh from its values, so no comment or anchor is carried over. Without
    `hidden`, all that remains of the hidden criteria is the sum of their points. The extensions,
    which name students, are always left out.
    """
    loaded = load_rubric(rubric)
    prepare(loaded, Settings())
    confirm_bindings(loaded, Settings(sandboxed=sandbox_available()))
    path = built_in_path(rubric) if rubric in BUILT_IN else Path(rubric)
    left_out = [] if hidden else criteria_of(loaded, hidden=True)
    kept = [each for each in loaded.criteria if each not in left_out]
    _confirm_apart(path, loaded, kept, left_out)

    later = sum((each.points for each in left_out), loaded.graded_later)
    bundled = loaded.model_copy(update={"criteria": tuple(kept), "graded_later": later})
    copied, files = with_copies(bundled)
    values = _plain(rubric_as_written(path))
    values["criteria"] = _plain(copied.criteria)
    if loaded.late:
        _confirm_private(path, loaded)
        values["late"].pop("extensions", None)
    if left_out:
        values["graded_later"] = _plain(later)
        # The rules follow from the criteria, and must still count those that are left out.
        values["rules"] = loaded.stated_rules.model_dump(mode="json")
    if loaded.hand_files:
        named = [path.parent / name for name in loaded.hand_files]
        texts = [_yaml(_plain(Document(file).parse(HandFile, loaded.rules))) for file in named]
        values["hand_files"] = [
            add_file(files, "hands", file.name, text)
            for file, text in zip(named, texts, strict=True)
        ]
    if loaded.binding:
        values["binding"] = list(copied.binding)
        for name in copied.binding:
            files[name] = _visible_binding(name, loaded, bundled) or files[name]
    if loaded.starter:
        _confirm_unsolved(path, loaded, read_submission(Path(loaded.starter)))
        values["starter"] = copied.starter
    return {RUBRIC: _yaml({"schema": 1, **values}), **files}


def _visible_binding(name: str, whole: Rubric, bundled: Rubric) -> bytes | None:
    """The binding without the extras of the tests that are left out, if they have any."""
    language = language_of(name)
    assert language
    full, visible = binding(whole, language), binding(bundled, language)
    if full.extras == visible.extras:
        return None
    return without_extras(full.text, language, {*OPERANDS, *visible.extras}).encode()


def _plain(value: Any) -> Any:
    """A part of a rubric as an instructor would write it."""
    match value:
        case Section():
            given = {
                field.alias or name: _plain(getattr(value, name))
                for name, field in type(value).model_fields.items()
                if name in value.model_fields_set
            }
            if isinstance(value, NamedHand):
                given["cards"] = " ".join(codes(value.cards))
            return given
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case tuple():
            return [_plain(each) for each in value]
        case Decimal():
            return int(value) if value == int(value) else float(value)
        case Enum():
            return value.value
    return value


def _yaml(values: Any) -> bytes:
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True, width=1000).encode()


def _test_file(criterion: Criterion) -> Path | None:
    file = pytest_file(criterion)
    return file and file.resolve()


def _confirm_apart(
    path: Path, rubric: Rubric, kept: list[Criterion], left_out: list[Criterion]
) -> None:
    """Refuse a rubric whose hidden criteria cannot be cut away."""
    if not kept:
        raise UsageError(
            f"`{path}` hides every criterion, which leaves students nothing to check. "
            "Remove `hidden` from at least one."
        )
    for secret in left_out:
        if (file := _test_file(secret)) is None:
            continue
        if shown := next((each for each in kept if _test_file(each) == file), None):
            raise UsageError(
                f"`{path}`: `{file.name}` holds the tests of the hidden criterion `{secret.id}` "
                f"and of the visible `{shown.id}`, and students get the whole file. Move the "
                "hidden tests to a file of their own."
            )
        if rubric.starter and file.is_relative_to(Path(rubric.starter).resolve()):
            raise UsageError(
                f"`{path}`: `{file.name}` holds the tests of the hidden criterion `{secret.id}`, "
                "and lies in the starter, which students get. Move it out of that folder."
            )


def _confirm_private(path: Path, rubric: Rubric) -> None:
    if not (rubric.starter and rubric.late and rubric.late.extensions):
        return
    file = Path(rubric.late.extensions)
    if any(each.is_relative_to(Path(rubric.starter).resolve()) for each in (file, file.resolve())):
        raise UsageError(
            f"`{path}`: the extensions, `{file.name}`, lie in the starter, which students get. "
            "Move them out of that folder."
        )


def _confirm_unsolved(path: Path, rubric: Rubric, starter: Submission) -> None:
    """An untouched starter is never run, so each file is given one statement that does nothing."""
    checks = ASSIGNMENTS[rubric.assignment].checks
    criteria = tuple(
        each
        for each in rubric.criteria
        if checks[each.check].runs_code and each.check != "own_tests"
    )
    behaviour = rubric.model_copy(update={"criteria": criteria, "penalties": ()})
    settings = Settings(sandboxed=sandbox_available(), hidden=True)
    for language, files in starters(rubric).items():
        if not (criteria and any(each.language == language for each in starter.sources)):
            continue
        idle = _IDLE_STATEMENT[language]
        sources = tuple(f if is_header(f.path) else replace(f, text=f.text + idle) for f in files)
        try:
            assessment = assess(replace(starter, sources=sources), behaviour, settings)
        except MissingCompiler:
            continue  # There is no compiler here, and releasing needs none.
        if all(each.status is Status.PASSED for each in score(assessment, behaviour).criteria):
            raise UsageError(
                f"`{path}`: the starter `{rubric.starter}` already earns every point for "
                "behaviour, so it is a solution. Name a folder of skeletons as `starter`."
            )
