"""The author's name is at the top of every file."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pokergrade.checks.style.credits import credits_someone
from pokergrade.checks.style.marking import Fault, Tally, counted, mark
from pokergrade.checks.style.own_work import OwnFile
from pokergrade.result import Sentence, Verdict
from pokergrade.rubric.style_options import AuthorOptions

_MOST_LINES = 200


def check_author(files: Sequence[OwnFile], options: AuthorOptions) -> Verdict:
    """A supplied header needs no name, even when it was changed."""
    judged = [file for file in files if file.needs_opening]
    faults = [_fault(file) for file in judged if not _is_signed(file, options)]
    tried = f"the opening comments of {counted(len(judged), 'file')}"
    if options.every_file:
        return mark(tried, Tally(faults, len(judged)))
    return mark(tried, Tally(faults[:1] if len(faults) == len(judged) else [], 1))


def _is_signed(file: OwnFile, options: AuthorOptions) -> bool:
    opening = file.reading.opening[:_MOST_LINES]
    lines = [remark.text for remark in file.own(opening)]
    lines += [
        f"{label.text} {name.text}"
        for label, name in pairwise(opening)
        if label.text.endswith(":") and len(name.text.split()) == 1 and file.own([name])
    ]
    return any(credits_someone(line, options.labels) for line in lines)


def _fault(file: OwnFile) -> Fault:
    for remark in file.reading.opening:
        if re.search("your.?name", remark.text, re.I):
            message = f"`{file.path}` still has a placeholder for its author. Put your name there."
            return Fault(file.path, remark.line, message)
    unsigned = Sentence(
        "We found no name at the top of `{file}`. Begin the {opening} that says `Author:` and "
        "then your name.",
        file=file.path,
        opening="notebook with a line" if file.from_notebook else "file with a comment",
    )
    return Fault(file.path, 1, unsigned)
