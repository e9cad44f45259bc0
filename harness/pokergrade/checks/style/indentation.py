"""The blocks of a file are indented alike."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pokergrade.checks.style.marking import Fault, counted
from pokergrade.checks.style.own_work import OwnFile
from pokergrade.checks.style.reading import Block
from pokergrade.result import Location, Sentence

_TAB_WIDTHS = (4, 8, 2, 3)
_USUAL_STEP = 4


def judged_blocks(file: OwnFile) -> list[Block]:
    """Those with a statement that begins a line."""
    return sorted((each for each in file.reading.blocks if each.statements), key=lambda b: b.line)


def indentation_faults(file: OwnFile, width: int) -> list[Fault]:
    """At most one for each block, with tabs as wide as suits the file best."""
    blocks = judged_blocks(file)
    tabs: Sequence[int] = (width, *_TAB_WIDTHS) if width else _TAB_WIDTHS
    tabs = tabs if any("\t" in line for line in file.lines) else tabs[:1]
    return min((list(_faults(file, blocks, tab, width)) for tab in tabs), key=len)


def _faults(file: OwnFile, blocks: Sequence[Block], tab: int, width: int) -> Iterator[Fault]:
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
        inherited = not file.wrote(block.line) and file.supplied.step in steps(block)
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
            yield Fault(file.path, wrong[0].line, message)
        elif closing and columns(closing.indent) not in (*margins, wanted):
            message = Sentence(
                "Line this `}}` up with line {start.line}, where its block begins.", start=start
            )
            yield Fault(file.path, closing.line, message)
