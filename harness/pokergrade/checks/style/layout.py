"""The rules on layout: indentation and spacing are consistent."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pokergrade.checks.style.facts import ASSIGNMENTS, COMPARISONS, Block
from pokergrade.checks.style.marking import RuleFindings, blocked_by_syntax, counted, mark
from pokergrade.checks.style.options import LayoutOptions
from pokergrade.checks.style.own_files import OwnFile
from pokergrade.checks.style.structure import structure_rules
from pokergrade.result import Finding, Location, Sentence, Verdict

_STRAYS = 2
"""So many lines spaced the other way, or a tenth of all, are not yet a mixture."""

_TAB_WIDTHS = (4, 8, 2, 3)
_USUAL_STEP = 4


def check_layout(files: Sequence[OwnFile], options: LayoutOptions) -> Verdict:
    """Each file is held to its own habits."""
    blocks = sum(len(_judged_blocks(file)) for file in files)
    operators = sum(len(file.facts.operators) for file in files)
    code = sum(len(file.facts.statements) for file in files)
    if not (blocks or operators) and (verdict := blocked_by_syntax(files, "layout")):
        return verdict
    indented = files if options.indentation else ()
    spaced = files if options.spacing else ()
    uneven = [each for file in indented for each in _indentation(file, options.indent_width)]
    return mark(
        f"the indentation and spacing of {counted(code, 'line')} of code",
        RuleFindings(uneven, blocks, severity=2),
        RuleFindings([each for file in spaced for each in _spacing(file, options)], operators),
        RuleFindings(
            [each for file in files for each in _crowding(file, options)], code, severity=4
        ),
        RuleFindings([each for file in files for each in _length(file, options)], code),
        *structure_rules(files, options),
        forgiven=options.forgiven,
    )


def _spacing(file: OwnFile, options: LayoutOptions) -> Iterator[Finding]:
    for family in (ASSIGNMENTS, COMPARISONS):
        used = [op for op in file.facts.operators if op.text in family and file.wrote(op.line)]
        not_spaced = {op.line: op.text for op in used if not (op.before and op.after)}
        not_tight = {op.line: op.text for op in used if op.before or op.after}
        spaces = options.spaced_operators or len(not_spaced) <= len(not_tight)
        odd = not_spaced if spaces else not_tight
        if options.spaced_operators or len(odd) > max(_STRAYS, len(used) // 10):
            for line, text in sorted(odd.items()):
                message = Sentence(
                    "Put a space on each side of `{operator}`, here and throughout the file."
                    if spaces
                    else "This `{operator}` is spaced unlike most in this file. Space them all "
                    "alike: one space on each side is easiest to read.",
                    operator=text,
                )
                yield file.finding(line, message)


def _crowding(file: OwnFile, options: LayoutOptions) -> Iterator[Finding]:
    for line, count in file.facts.statements.items():
        if 0 < options.statements_per_line < count and file.wrote(line):
            message = Sentence(
                "This line holds {count} statements. Give each a line of its own.", count=count
            )
            yield file.finding(line, message)


def _length(file: OwnFile, options: LayoutOptions) -> Iterator[Finding]:
    for line in file.facts.statements:
        if 0 < options.longest_line < len(file.lines[line - 1]) and file.wrote(line):
            message = Sentence(
                "This line has over {most} characters. Split it.", most=options.longest_line
            )
            yield file.finding(line, message)


def _judged_blocks(file: OwnFile) -> list[Block]:
    """Those with a statement that begins a line."""
    return sorted((each for each in file.facts.blocks if each.statements), key=lambda b: b.line)


def _indentation(file: OwnFile, width: int) -> list[Finding]:
    """At most one for each block, with tabs as wide as suits the file best."""
    blocks = _judged_blocks(file)
    tabs: Sequence[int] = (width, *_TAB_WIDTHS) if width else _TAB_WIDTHS
    tabs = tabs if any("\t" in line for line in file.lines) else tabs[:1]
    return min((list(_misindented(file, blocks, tab, width)) for tab in tabs), key=len)


def _misindented(file: OwnFile, blocks: Sequence[Block], tab: int, width: int) -> Iterator[Finding]:
    def columns(indent: str) -> int:
        return len(indent.expandtabs(tab))

    def level(block: Block) -> int:
        return Counter(columns(each.indent) for each in block.statements).most_common(1)[0][0]

    def steps(block: Block) -> set[int]:
        return {step for margin in block.margins if (step := level(block) - columns(margin)) > 0}

    own = [block for block in blocks if file.wrote(block.line)]
    votes = Counter(step for block in own for step in steps(block))
    votes = votes or Counter(step for block in blocks for step in steps(block))
    best = max(votes, key=lambda n: (votes[n], n == _USUAL_STEP, -n), default=_USUAL_STEP)
    step = width or best
    astray: set[int] = set()
    for block in blocks:
        margins = [columns(margin) for margin in block.margins]
        # Inside the starter's own lines, a student may keep to the starter's width.
        inherited = not file.wrote(block.line) and file.starter.step in steps(block)
        fits = not margins or inherited or step in steps(block)
        wanted = level(block) if fits else margins[0] + step
        wrong = [each for each in block.statements if columns(each.indent) != wanted]
        closing, start = block.closing, Location(file=file.path, line=block.line)
        if block.line in astray:
            astray.update(each.line for each in block.statements)
        elif wrong:
            astray.update(each.line for each in wrong if len(wrong) < len(block.statements))
            reason = (
                "to line up with the other lines of its block"
                if fits
                else Sentence(
                    "one level ({step}) in from line {start.line}",
                    step=counted(step, "column"),
                    start=start,
                )
            )
            message = Sentence(
                "This line is indented by {indent}. Indent it by {wanted}, {reason}.",
                indent=counted(columns(wrong[0].indent), "column"),
                wanted=wanted,
                reason=reason,
            )
            yield file.finding(wrong[0].line, message)
        elif closing and columns(closing.indent) not in (*margins, wanted):
            message = Sentence(
                "Line this `}}` up with line {start.line}, where its block begins.", start=start
            )
            yield file.finding(closing.line, message)
