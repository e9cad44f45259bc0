"""Writes a rubric and its binding from an instructor's solution, and tries them on it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.authoring.rubric_text import rubric_text
from pokergrade.authoring.solution.discovery import Discovery, discover
from pokergrade.authoring.solution_files import HandIn, files_to_hand_in
from pokergrade.authoring.validation import grade_solution, read_solution
from pokergrade.errors import MissingCompiler, UsageError
from pokergrade.grading import Settings, prepare
from pokergrade.grading.starter_fit import confirm_bindings
from pokergrade.intake import Language, Source, Submission, read_submission
from pokergrade.poker.assignments import Assignment
from pokergrade.result import Result, Status
from pokergrade.rubric.rules import ROYAL_CHECKS
from pokergrade.user_files import confirm_free, save

TAKEN = "`{path}` already exists. Choose another name, or remove it first."
_BINDING_NAMES: dict[Language, str] = {"python": "_binding.py", "cpp": "_binding.cpp"}


@dataclass(frozen=True)
class Draft:
    """What was written, and how the solution fared with it."""

    found: Discovery
    files: HandIn
    written: tuple[Path, ...]
    """The rubric, then any binding."""
    result: Result | None = None
    problem: str = ""
    """Why there is no result."""

    @property
    def ready(self) -> bool:
        """Whether the solution earns every behaviour point, as it is and not once mended."""
        criteria = self.result.criteria if self.result and not self.result.slips else ()
        return {each.status for each in criteria if each.group == "behaviour"} == {Status.PASSED}


def write_rubric(file: Path, solution: Path, starter: Path | None, settings: Settings) -> Draft:
    """Nothing is overwritten, and nothing is left behind if this raises."""
    confirm_free(file, TAKEN)
    supplied = _read_starter(starter, solution, file) if starter else ()
    work = _without_our_files(read_solution(solution), solution, starter)
    for language in {each.language for each in work.sources}:
        confirm_free(_binding_path(file, language), TAKEN)

    found = discover(work, supplied, settings)
    own = [each for each in supplied if each.language == found.language]
    if supplied and not own:
        raise UsageError(
            f"The starter `{starter}` is not in the language of `{solution}`. Give the files that "
            "this solution starts from, or leave out `--starter`."
        )
    files = files_to_hand_in(
        [each for each in work.sources if each.language == found.language],
        own,
        found.binding,
        program="program" in found.criteria or found.assignment is Assignment.THREE_CARD,
        tests="own_tests" in ASSIGNMENTS[found.assignment].checks,
    )
    criteria = {*found.criteria} - {"own_tests"} | ({"own_tests"} if files.has_tests else set())
    criteria -= set() if files.has_program else {"program"}
    binding = _binding_path(file, found.language)
    text = rubric_text(
        found,
        criteria if found.rules.royal else criteria - {*ROYAL_CHECKS},
        files,
        binding=binding.name if found.binding else None,
        starter=_relative(starter, file.parent) if starter else None,
    )
    texts = {file: text, **({binding: found.binding} if found.binding else {})}
    draft = Draft(found, files, tuple(texts))
    with _written(texts):
        try:
            rubric = load_rubric(file)
            prepare(rubric, settings)
            confirm_bindings(rubric, settings)
            return replace(draft, result=grade_solution(work, rubric, settings))
        except MissingCompiler:
            raise
        except UsageError as error:
            return replace(draft, problem=str(error))


def _binding_path(file: Path, language: Language) -> Path:
    return file.with_name(file.stem + _BINDING_NAMES[language])


def _read_starter(starter: Path, solution: Path, file: Path) -> Sequence[Source]:
    if not os.path.isdir(starter):
        raise UsageError(f"`{starter}` is not a folder. Put the files to hand out in one.")
    for path in (solution, file):
        if path.resolve().is_relative_to(starter.resolve()):
            raise UsageError(
                f"`{path}` is in the starter `{starter}`, all of which students are given. Keep "
                "the starter in a folder of its own."
            )
    if not (sources := read_submission(starter).sources):
        raise UsageError(f"The starter `{starter}` holds no code. Put the files to hand out there.")
    return sources


def _without_our_files(work: Submission, solution: Path, starter: Path | None) -> Submission:
    """A solution's folder may also hold its starter, and the binding of an earlier rubric."""
    inside = f"{_relative(starter, solution)}/" if starter else "../"
    sources = tuple(
        each
        for each in work.sources
        if not (each.path.startswith(inside) or each.path.endswith(_BINDING_NAMES[each.language]))
    )
    return replace(work, sources=sources or work.sources)


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:  # On Windows, it is on another drive.
        return path.resolve().as_posix()


@contextmanager
def _written(texts: dict[Path, str]) -> Iterator[None]:
    """The files, and the folders made for them, are removed again on any failure."""
    for path in texts:
        confirm_free(path, TAKEN)
    folders = [each for each in next(iter(texts)).parents if not os.path.lexists(each)]
    try:
        for path, text in texts.items():
            save(path, text)
        yield
    except BaseException:
        for remove in (*(path.unlink for path in texts), *(each.rmdir for each in folders)):
            with suppress(OSError):
                remove()
        raise
