"""The rules on structure: no function is giant, and no passage is pasted."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from pokergrade.checks.style.facts import Statement
from pokergrade.checks.style.marking import RuleFindings, quoted
from pokergrade.checks.style.options import LayoutOptions
from pokergrade.checks.style.own_files import OwnFile
from pokergrade.intake.matching import is_test
from pokergrade.result import Finding, Location, Sentence

_MANY_COPIES = 4
"""A passage that stands so often need be only three quarters as long."""

_PASTED_SEVERITY = 2


def structure_rules(files: Sequence[OwnFile], options: LayoutOptions) -> Iterator[RuleFindings]:
    """Each rule takes the share of the statements at fault, up to half. Tests are not judged."""
    judged = [(file, _outside_tests(file)) for file in files if not file.is_test]
    total = sum(len(code) for _, code in judged)
    giant = [each for file, _ in judged for each in _giant(file, options.longest_function)]
    pasted = [
        each for file, code in judged for each in _pasted(file, code, options.pasted_statements)
    ]
    for found, severity in ((giant, 1), (pasted, _PASTED_SEVERITY)):
        if found:
            share = min(severity * sum(size for _, size in found) / total, 0.5)
            yield RuleFindings([finding for finding, _ in found], len(found), share)


def _outside_tests(file: OwnFile) -> list[Statement]:
    tests = (function for function in file.facts.functions if is_test(function.name))
    lines = {line for function in tests for line in range(function.line, function.end + 1)}
    return [each for each in file.facts.code if each.line not in lines]


def _giant(file: OwnFile, most: int) -> Iterator[tuple[Finding, int]]:
    for function in file.facts.functions if most else ():
        size = sum(file.wrote(each.line) for each in file.code_of(function)[1:])
        if size > most and not is_test(function.name):
            message = Sentence(
                "{name} has {size} statements, too many to take in at once. Move each of its "
                "steps into a function of its own, so that none has over {most}.",
                name=quoted(function.name),
                size=size,
                most=most,
            )
            yield file.finding(function.line, message), size


def _pasted(file: OwnFile, code: Sequence[Statement], least: int) -> Iterator[tuple[Finding, int]]:
    """Each passage that repeats an earlier one, and its size."""
    if not least:
        return
    numbers: dict[tuple[str, ...], int] = {}
    shapes = [numbers.setdefault(each.shape, len(numbers)) for each in code]
    shorter = ceil(least * 3 / 4)
    originals = _copies(shapes, shorter, _MANY_COPIES) | _copies(shapes, least, 2)
    for copied, group in groupby(range(len(code)), key=originals.__contains__):
        passage = list(group)
        if copied and sum(file.wrote(code[index].line) for index in passage) > len(passage) / 2:
            message = Sentence(
                "These {size} statements repeat those from {start}. Write them once, "
                "in a function or a loop, and use that in each place.",
                size=len(passage),
                start=Location(file=file.path, line=code[originals[passage[0]]].line),
            )
            yield file.finding(code[passage[0]].line, message), len(passage)


def _copies(shapes: Sequence[int], length: int, times: int) -> dict[int, int]:
    """For each statement in a later copy of a passage, the index of the one that it repeats."""
    places: dict[tuple[int, ...], list[int]] = {}
    for start in range(len(shapes) - length + 1):
        passage = tuple(shapes[start : start + length])
        # A row of like statements, such as assignments, is a table and not a passage.
        if len(set(passage)) > length / 2:
            starts = places.setdefault(passage, [])
            if not starts or start >= starts[-1] + length:
                starts.append(start)
    return {
        start + offset: first + offset
        for first, *later in reversed(places.values())
        if len(later) + 1 >= times
        for start in later
        for offset in range(length)
    }
