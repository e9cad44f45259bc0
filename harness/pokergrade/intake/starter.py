"""Tells the files of a starter apart: its program, what is supplied, and what a student writes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import basename

from pokergrade.intake.formats import is_header, language_of
from pokergrade.intake.matching import is_test, plain_name, uncommented
from pokergrade.intake.reading import read_submission
from pokergrade.intake.relations import classes_in
from pokergrade.intake.submission import Language, Source
from pokergrade.rubric import Rubric
from pokergrade.rubric.hints import hint_under

CLASS_NAME = re.compile(r"(my|poker|playing)?(card|deck|hand|carddeck|deckofcard)s?")
"""The plain name of one of the assignment's classes, as any course may call it."""
_PROGRAM_NAME = re.compile(r"main|game|play|driver|program|^poker$|^(project|hw|lab)\w?\d")
_MAIN = re.compile(r"(?<![A-Za-z])main(?![a-z])")
_FUNCTION = re.compile(r"^def |\)\s*\{", re.M)
_NO_DECLARATION = re.compile(r"^[ \t]*(#.*|using\s+namespace\s+\w+\s*;)", re.M)
_REMINDER = re.compile(r"\bTODO\b|your code|\b(write|add|fill in)\b.*\b(here|below)\b", re.I)
_INVITATION = re.compile(
    r"\bTODO\b|your code|\byou (may|can|must|should|will need to) (add|change|modify|edit)\b"
    r"|\b(add|declare|put|fill in)\b.*\b(members?|fields?|helpers?)\b.*\b(here|below)\b",
    re.I,
)
_HANDS_OFF = re.compile(
    r"(not|n't|never) (modify|change|edit|alter) this (file|header)|without modif|\bin unchanged",
    re.I,
)
_STUB = re.compile(r"NotImplemented|(^|:)[ \t]*(pass|\.\.\.)[ \t]*$", re.M)


def asked_files(
    supplied: Sequence[Source], hand_in: Sequence[str], program: Sequence[str]
) -> list[Source]:
    """A starter's code, then an empty file for each other one that is to be handed in."""
    files = [replace(each, path=basename(each.path)) for each in supplied]
    for name in (*hand_in, *program):
        if (language := language_of(name)) and all(f.path.lower() != name.lower() for f in files):
            files.append(Source(name, "", language))
    programs = {name.lower() for name in program}
    return [replace(each, is_program=each.path.lower() in programs) for each in files]


def starter_in(
    language: Language, supplied: Sequence[Source], rubric: Rubric, built_in: Path
) -> list[Source]:
    """A course's files in one language.

    A course that has none gets the built-in ones, with its own rules and name for the program.
    """
    if not has_own_files(language, supplied, rubric):
        ours = read_submission(built_in).sources
        old = program_name(ours)
        new = next((name for name in rubric.program if language_of(name) == language), old)
        supplied = [
            replace(f, path=new if f.path == old else f.path, text=hint_under(f.text, rubric.rules))
            for f in ours
        ]
    files = asked_files(supplied, rubric.hand_in, rubric.program)
    return [each for each in files if each.language == language]


def has_own_files(language: Language, supplied: Sequence[Source], rubric: Rubric) -> bool:
    """Whether the course's starter or `hand_in` takes the place of the built-in files."""
    return language in {*(each.language for each in supplied), *map(language_of, rubric.hand_in)}


def is_supplied(file: Source) -> bool:
    """Whether students are given the file, and do not create it."""
    return bool(file.text.strip())


def is_finished(file: Source) -> bool:
    """Whether it is supplied with no sign that anything is left to write in it."""
    code = uncommented(file)
    declares = _NO_DECLARATION.sub("", code).strip()
    return bool(declares) and not (_REMINDER.search(file.text) or _STUB.search(code))


def is_fixed_header(file: Source) -> bool:
    """Whether it is a header that must come back unchanged."""
    if not (is_header(file.path) and _NO_DECLARATION.sub("", uncommented(file)).strip()):
        return False
    return bool(_HANDS_OFF.search(file.text)) or not _INVITATION.search(file.text)


def program_of(starter: Sequence[Source]) -> Source | None:
    """The file that the rubric names as the program, or else that reads as one, if any does."""
    if named := [each for each in starter if each.is_program]:
        return named[0]
    files = [each for each in starter if not (is_test(each.path) or is_header(each.path))]
    with_main = [each for each in files if _MAIN.search(uncommented(each))]
    if len(starter) == 1 and files and (with_main or not classes_in(files[0])):
        return files[0]
    if with_main := [each for each in with_main if not CLASS_NAME.fullmatch(plain_name(each.path))]:
        return with_main[-1]
    declared = {plain_name(each.path) for each in starter if is_header(each.path)}
    files = [
        each
        for each in files
        if not (classes_in(each) or CLASS_NAME.fullmatch(plain_name(each.path)))
        and plain_name(each.path) not in declared
    ]
    likely = [each for each in files if _PROGRAM_NAME.search(plain_name(each.path))] or [
        each for each in files if not _FUNCTION.search(uncommented(each))
    ]
    return likely[0] if len(likely) == 1 else None


def program_name(starter: Sequence[Source]) -> str:
    """The program's file name. It is empty when the starter has no program."""
    program = program_of(starter)
    return program.path if program else ""
