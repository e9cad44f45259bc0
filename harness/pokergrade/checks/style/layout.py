"""Indentation and spacing are consistent."""

from collections.abc import Iterator, Sequence

from pokergrade.checks.style.indentation import indentation_faults, judged_blocks
from pokergrade.checks.style.marking import Fault, Tally, counted, mark, unreadable
from pokergrade.checks.style.own_work import OwnFile
from pokergrade.checks.style.reading import ASSIGNMENTS, COMPARISONS
from pokergrade.result import Verdict
from pokergrade.rubric.style_options import LayoutOptions

_STRAYS = 2
"""So many lines spaced the other way, or a tenth of all, are not yet a mixture."""


def check_layout(files: Sequence[OwnFile], options: LayoutOptions) -> Verdict:
    """Each file is held to its own habits."""
    blocks = sum(len(judged_blocks(file)) for file in files)
    operators = sum(len(file.reading.operators) for file in files)
    code = sum(len(file.reading.statements) for file in files)
    if not (blocks or operators) and (verdict := unreadable(files, "layout")):
        return verdict
    indented = files if options.indentation else ()
    spaced = files if options.spacing else ()
    uneven = [each for file in indented for each in indentation_faults(file, options.indent_width)]
    return mark(
        f"the indentation and spacing of {counted(code, 'line')} of code",
        Tally(uneven, blocks, severity=2),
        Tally([each for file in spaced for each in _spacing(file, options)], operators),
        Tally([each for file in files for each in _crowding(file, options)], code, severity=4),
        Tally([each for file in files for each in _length(file, options)], code),
        forgiven=options.forgiven,
    )


def _spacing(file: OwnFile, options: LayoutOptions) -> Iterator[Fault]:
    for family in (ASSIGNMENTS, COMPARISONS):
        used = [op for op in file.reading.operators if op.text in family and file.wrote(op.line)]
        not_spaced = {op.line: op.text for op in used if not (op.before and op.after)}
        not_tight = {op.line: op.text for op in used if op.before or op.after}
        spaces = options.spaced_operators or len(not_spaced) <= len(not_tight)
        odd = not_spaced if spaces else not_tight
        if options.spaced_operators or len(odd) > max(_STRAYS, len(used) // 10):
            for line, text in sorted(odd.items()):
                message = (
                    f"Put a space on each side of `{text}`, here and throughout the file."
                    if spaces
                    else f"This `{text}` is spaced unlike most in this file. Space them all alike: "
                    "one space on each side is easiest to read."
                )
                yield Fault(file.path, line, message)


def _crowding(file: OwnFile, options: LayoutOptions) -> Iterator[Fault]:
    for line, count in file.reading.statements.items():
        if 0 < options.statements_per_line < count and file.wrote(line):
            message = f"This line holds {count} statements. Give each a line of its own."
            yield Fault(file.path, line, message)


def _length(file: OwnFile, options: LayoutOptions) -> Iterator[Fault]:
    for line in file.reading.statements:
        if 0 < options.longest_line < len(file.lines[line - 1]) and file.wrote(line):
            message = f"This line has over {options.longest_line} characters. Split it."
            yield Fault(file.path, line, message)
