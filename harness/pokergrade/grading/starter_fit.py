"""Confirms that the grader can call the code which a rubric's starter asks students to write."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from shlex import quote
from typing import get_args

from pokergrade.errors import MissingCompiler, UsageError
from pokergrade.grading.exams import Settings
from pokergrade.grading.machine import with_room
from pokergrade.grading.rubric_files import binding, starters
from pokergrade.intake import Language, Source, Submission, lay_out
from pokergrade.intake.formats import is_header
from pokergrade.intake.matching import is_test, uncommented
from pokergrade.intake.starter import is_finished
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.result import Assessment, Kind
from pokergrade.rubric import Rubric
from pokergrade.runner.languages import project_for
from pokergrade.runner.project import Job
from pokergrade.runner.workspace import Workspace

_QUESTIONS = {question.id for question in QUESTIONS}
_DECLARED = re.compile(r"\b(?:def|bool|int)\s+(\w+)\s*\(")
_PREFIX = re.compile(r"^(is|has|check|contains)")
_confirmed: set[tuple[str, str, tuple[Source, ...]]] = set()
"""Forked workers inherit it, so a class's binding is built against its starter once."""


def confirm_bindings(rubric: Rubric, settings: Settings) -> list[Language]:
    """Try each binding on the starter. Returns the languages that this machine cannot build."""
    untried = []
    for language in get_args(Language):
        if rubric.binding and not binding(rubric, language).path:
            continue  # The course may take work in the other language only.
        try:
            _confirm_binding(rubric, language, settings)
        except MissingCompiler:
            untried.append(language)
    return untried


def confirm_binding_after(found: Assessment, rubric: Rubric, settings: Settings) -> None:
    """Before a student is charged for a failure that may be the binding's, see that it is not."""
    kinds = {each.kind for verdict in found.verdicts.values() for each in verdict.findings}
    if found.language and kinds & {Kind.NOT_DONE, Kind.UNBUILT, Kind.RAISED}:
        _confirm_binding(rubric, found.language, settings)


def _confirm_binding(rubric: Rubric, language: Language, settings: Settings) -> None:
    """Raise `UsageError` if the binding is lacking, or does not build or load with the starter."""
    own, starter = binding(rubric, language), tuple(starters(rubric)[language])
    if not own.path:
        confirm_default_names(rubric, language, starter)
    elif (key := (rubric.model_dump_json(), own.text, starter)) not in _confirmed:
        layout = lay_out(Submission("starter", starter), {language: starter})
        with with_room(settings.scratch) as root:
            job = Job(layout, {}, rubric, Workspace(root), 0, settings.sandboxed, own)
            project_for(job).confirm_binding()
        _confirmed.add(key)


def confirm_default_names(rubric: Rubric, language: Language, starter: Sequence[Source]) -> None:
    """Refuse a starter that has no binding, if work that follows it cannot be called."""
    if not rubric.starter or rubric.assignment is not Assignment.FIVE_CARD:
        return
    if difference := next(_differences(rubric, language, starter), None):
        folder = Path(rubric.starter)
        shown = os.path.relpath(folder) if folder.is_relative_to(Path.cwd()) else str(folder)
        raise UsageError(
            f"The starter in `{shown}` needs a binding, and the rubric has none for "
            f"{'C++' if language == 'cpp' else 'Python'}: {difference}. Right work would lose its "
            "points. This writes a rubric with a binding, from your own solution:\n"
            f"  pokergrade rubric new new-rubric.yaml --solution YOUR-SOLUTION "
            f"--starter {quote(shown)}"
        )


def _differences(rubric: Rubric, language: Language, starter: Sequence[Source]) -> Iterator[str]:
    """A name that is only missing proves nothing, as students may be meant to add it."""
    code = {file: uncommented(file) for file in starter if not is_test(file.path)}
    words = set(re.findall(r"\w+", " ".join(code.values())))
    declared = {name: file for file in code for name in _DECLARED.findall(code[file])}
    checks = [each.check for each in rubric.criteria]
    for question in (check for check in checks if check in _QUESTIONS):
        names = [f"is{question.title().replace('_', '')}"]
        names += [f"is_{question}"] * (language == "python")
        alike = [
            f"`{file.path}` has `{name}`"
            for name, file in declared.items()
            if _bare(name) == _bare(question)
        ]
        if alike and words.isdisjoint(names):
            yield f"{alike[0]}, and the grader calls `{names[-1]}`"
        elif alike and "PokerHand" not in words:
            yield f"{alike[0]}, but in no class named `PokerHand`"
    if "files" not in checks:
        return
    # A student who adds to a finished header loses the points for the files.
    for file in (each for each in code if is_header(each.path) and is_finished(each)):
        for owner, name in _methods_called(rubric):
            if re.search(rf"\b(class|struct)\s+{owner}\s*\{{", code[file]) and name not in words:
                yield f"`{file.path}` has no `{owner}::{name}`, which the grader calls"


def _bare(name: str) -> str:
    return _PREFIX.sub("", name.lower().replace("_", ""))


def _methods_called(rubric: Rubric) -> Iterator[tuple[str, str]]:
    """By the default binding of C++, for this rubric's criteria."""
    for check in (each.check for each in rubric.criteria):
        if check in _QUESTIONS:
            yield "PokerHand", "addCard"
            yield "PokerHand", f"is{check.title().replace('_', '')}"
        elif check in ("deck", "shuffle"):
            yield "Deck", "dealCard"
        elif check == "card" and {"rank", "suit"}.isdisjoint(rubric.omit):
            yield from (("Card", "getRank"), ("Card", "getSuit"))
