"""Picks out the little programs with which a student tried the work, like `mycardTest.cpp`."""

import re
from collections.abc import Mapping, Sequence
from posixpath import basename

from pokergrade.intake.matching import is_test, stripped_code, top_level_names, uncommented
from pokergrade.intake.relations import classes_in, names_used, replacements, spelling
from pokergrade.intake.starter import CLASS_NAME, program_name
from pokergrade.intake.submission import Source

_LONGEST = 2000
"""Without its comments and spaces, which is some seventy lines."""
_MAIN = {
    "cpp": re.compile(r"\b(_t|w)?main\s*\("),
    "python": re.compile(r"^((if|for|while|try|with|assert|print)\b|[\w.]+\()", re.M),
}
_TRYING = re.compile(r"try|demo|scratch|check|debug|practice|experiment|sandbox|te?mp", re.I)
_CATEGORY = re.compile(r"straight|(?<![:.])flush|pair|kind|house|royal")
_DEALING = re.compile(r"deal|draw|shuffle")
_RANK_OF_NUMBER = re.compile(r"% ?13\b")


def scratch_files(
    own: Sequence[Source], found: Mapping[str, Source], starter: Sequence[Source]
) -> frozenset[str]:
    """The small programs of `own` that stand for no file of the starter, and that nothing uses.

    `found` is the student's work for each of the starter's names, where there is some.
    """
    program = program_name(starter)
    has_program = any(
        _has_main(each) and (each is found.get(program) or (plays(each) and not _is_trial(each)))
        for each in own
    )
    tests = [each.path for each in starter if is_test(each.path) and each.path != program]
    complete = any(name in found for name in tests) if tests else has_program

    def is_spare(file: Source) -> bool:
        """What may be the misnamed program or tests, or another version of them, is not."""
        if _is_trial(file):
            return not plays(file) or (complete and (has_program or is_test(file.path)))
        return has_program and not plays(file)

    small = [
        each
        for each in own
        if len(stripped_code(each)) <= _LONGEST and each not in found.values() and _has_main(each)
    ]
    spare = {each.path for each in small if is_spare(each) and not _holds_work(each, starter)}
    if not spare or len(spare) == len(own):
        return frozenset()
    used = names_used(each for each in own if each.path not in spare)
    return frozenset(path for path in spare if spelling(path) not in used)


def plays(source: Source) -> bool:
    """Whether it may be the assignment's program: it deals a hand, or tells several categories."""
    code = uncommented(source).lower()
    deals = "hand" in code and _DEALING.search(code)
    return bool(deals or _RANK_OF_NUMBER.search(code)) or len(set(_CATEGORY.findall(code))) > 2


def _has_main(source: Source) -> bool:
    return bool(_MAIN[source.language].search(uncommented(source)))


def _is_trial(source: Source) -> bool:
    return is_test(source.path) or bool(_TRYING.search(basename(source.path)))


def _holds_work(source: Source, starter: Sequence[Source]) -> bool:
    """Whether it has a class or function that is asked for, or is named as a version of a file."""
    files = [each for each in starter if not is_test(each.path)]
    classes = {name for each in files for name in classes_in(each)}
    if any(name in classes or CLASS_NAME.fullmatch(name) for name in classes_in(source)):
        return True
    asked = {name for each in files for name in top_level_names(each.text)} - {"main"}
    defined = set(re.findall(r"^def (\w+)", source.text, re.M))
    # An instructor's own tests may call any of a Python module's definitions.
    is_module = defined - {"main"} and not _is_trial(source)
    return bool(
        is_module or asked & defined or replacements([source.path], (each.path for each in starter))
    )
