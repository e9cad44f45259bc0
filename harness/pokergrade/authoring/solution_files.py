"""Chooses, from all that lies in a solution's folder, the files that students are to hand in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import basename

from pokergrade.intake import Source, Submission, match_file, plain_name
from pokergrade.intake.formats import is_header
from pokergrade.intake.matching import is_set_aside, is_test, stripped_code, uncommented
from pokergrade.intake.relations import classes_in, is_about_cards, names_used, spelling
from pokergrade.intake.scratch import plays
from pokergrade.intake.starter import CLASS_NAME, program_of
from pokergrade.runner.python.outline import does_something

_FILE_NAME = re.compile(r"\w[\w .+()-]{0,90}\.(py|cpp|cc|cxx|h|hpp|hh|hxx)")
_SPARE = re.compile(r"scratch|(?<![a-z])te?mp(?![a-z])|debug|experiment|\(\d+\)", re.I)
_LIKE_A_PROGRAM = re.compile(r"main|game|play|driver|program|^poker$|project")


@dataclass(frozen=True)
class HandIn:
    """The names of files, without their folders."""

    names: tuple[str, ...]
    program: str | None
    has_program: bool
    has_tests: bool
    """Whether students write these. One that the starter supplies whole earns them nothing."""
    left_out: tuple[str, ...]
    """The paths of the solution's other files of code."""


def files_to_hand_in(
    solution: Sequence[Source],
    starter: Sequence[Source],
    binding: str,
    *,
    program: bool,
    tests: bool,
) -> HandIn:
    """The program, the tests, the classes and what these use. Both lists are in one language.

    A file that stands for one of the starter's goes by that one's name.
    """
    by_name: dict[str, Source] = {}
    for each in sorted(solution, key=lambda each: is_set_aside(each.path)):
        if _FILE_NAME.fullmatch(basename(each.path)):
            by_name.setdefault(basename(each.path).lower(), each)
    files = list(by_name.values())
    matches = {each.path: match_file(Submission("", tuple(files)), each.path) for each in starter}
    names = {match.source: basename(path) for path, match in matches.items() if match}
    spare = [each for each in files if each not in names and _is_spare(each)]
    proper = [each for each in files if each not in spare] or files
    code = [each for each in proper if not is_test(each.path)] or proper

    main = _program(code, starter, names) if program else None
    if main and main not in names and (given := program_of(starter)) and not matches[given.path]:
        names[main] = basename(given.path)
    test_files = [
        each for each in proper if tests and each not in code and (each in names or plays(each))
    ]
    kept = {*names, *test_files, *filter(None, [main])}
    kept |= {each for each in code if _is_library(each, binding, has_program=bool(main))}
    kept = kept or set(code)
    while more := {each for each in files if spelling(each.path) in names_used(kept)} - kept:
        kept |= more
    asked = {basename(each.path) for each in starter}
    asked |= {names.get(each, basename(each.path)) for each in kept}
    supplied = set(map(stripped_code, starter))
    return HandIn(
        names=tuple(sorted(filter(_FILE_NAME.fullmatch, asked), key=str.lower)),
        program=names.get(main, basename(main.path)) if main else None,
        has_program=bool(main and stripped_code(main) not in supplied),
        has_tests=any(stripped_code(each) not in supplied for each in test_files),
        left_out=tuple(each.path for each in solution if each not in kept),
    )


def _is_spare(file: Source) -> bool:
    """An old copy, or an experiment."""
    return is_set_aside(file.path) or bool(_SPARE.search(basename(file.path)))


def _runs(file: Source) -> bool:
    if file.language == "python":
        return does_something(file)
    return not is_header(file.path) and bool(re.search(r"\bmain\s*\(", uncommented(file)))


def _program(
    code: Sequence[Source], starter: Sequence[Source], names: dict[Source, str]
) -> Source | None:
    given, used = program_of(starter), names_used(code)

    def likelihood(file: Source) -> tuple[bool, ...]:
        name = plain_name(file.path)
        return (
            given is not None and names.get(file) == basename(given.path),
            spelling(file.path) not in used,
            plays(file),
            not CLASS_NAME.fullmatch(name),
            bool(_LIKE_A_PROGRAM.search(name)),
        )

    return max(filter(_runs, code), key=likelihood, default=None)


def _is_library(file: Source, binding: str, *, has_program: bool) -> bool:
    """Whether it holds a part of what is graded, and is no second program."""
    if not _runs(file):
        return is_about_cards(file)
    if has_program and file.language == "cpp":
        return CLASS_NAME.fullmatch(plain_name(file.path)) is not None
    defined = re.findall(r"^(?:def|class|\w[\w:<>&* ]*) (\w+) ?[(:]", uncommented(file), re.M)
    bound = set(re.findall(r"\w+", binding)) & set(defined) - {"main"}
    return bool(bound) or any(map(CLASS_NAME.fullmatch, classes_in(file)))
