"""A short program is sensibly commented."""

from collections.abc import Sequence

from pokergrade.checks.style.function_comments import is_commented
from pokergrade.checks.style.marking import Fault, Tally, counted, mark
from pokergrade.checks.style.own_work import OwnFile
from pokergrade.checks.style.prose import describing_words, words_in
from pokergrade.result import Verdict
from pokergrade.rubric.style_options import CommentOptions

_OPENING_WORDS = 3


def check_comments(files: Sequence[OwnFile], options: CommentOptions) -> Verdict:
    """It has a comment of the student's own, and a few among the code if it is long."""
    longest = max(files, key=lambda file: len(file.reading.statements))
    length = len(longest.reading.statements)
    rate = options.lines_per_comment
    wanted = min(length // rate, options.enough) if rate else 0
    found = sum(len(_explained_lines(file)) for file in files)
    faults = []
    if options.own_comment and not any(map(_has_own_comment, files)):
        message = (
            "No comment of your own explains this program. At the top, say what it does. "
            "A name, a `TODO` or old code does not count."
        )
        faults.append(Fault(longest.path, 1, message))
    if found < wanted:
        message = (
            f"These {length} lines of code have {counted(found, 'comment')} among them. Write at "
            f"least {wanted}, each over a main step, to say what that step is for."
        )
        faults.append(Fault(longest.path, _first_block(longest), message))
    parts = options.own_comment + bool(wanted)
    return mark(f"the comments of {counted(len(files), 'file')}", Tally(faults, parts))


def _has_own_comment(file: OwnFile) -> bool:
    opening = set(file.reading.opening)
    below = (remark for remark in file.own(file.reading.remarks) if remark not in opening)
    described = describing_words(file.own(file.reading.opening)) >= _OPENING_WORDS
    return described or words_in(below) > 0


def _explained_lines(file: OwnFile) -> set[int]:
    """The student's comments below the opening one, and anyone's on a function."""
    opening = set(file.reading.opening)
    lines = {
        remark.line
        for remark in file.own(file.reading.remarks)
        if remark not in opening and words_in([remark])
    }
    for function in file.reading.functions:
        if is_commented(file, function) and lines.isdisjoint(r.line for r in function.remarks):
            lines.add(function.line)
    return lines


def _first_block(file: OwnFile) -> int:
    starts = (block.line for block in file.reading.blocks if block.margins)
    return min(starts, default=1)
