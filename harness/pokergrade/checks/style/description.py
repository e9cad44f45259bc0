"""The submission says what problem it solves."""

import re
from collections.abc import Sequence

from pokergrade.checks.style.marking import Fault, Tally, counted, mark
from pokergrade.checks.style.own_work import OwnFile
from pokergrade.checks.style.prose import describing_words
from pokergrade.result import Verdict
from pokergrade.rubric.style_options import DescriptionOptions

_SUBJECT = re.compile(r"poker|\bhands?\b|program", re.I)


def check_description(files: Sequence[OwnFile], options: DescriptionOptions) -> Verdict:
    """Once is enough, unless the rubric asks for it in every file."""
    judged = [file for file in files if file.needs_opening] or files
    lacking = [file for file in judged if not is_described(file, options.words)]
    tried = f"the opening comments of {counted(len(judged), 'file')}"
    if options.every_file:
        return mark(tried, Tally([_fault(file, "this file") for file in lacking], len(judged)))
    if len(lacking) < len(judged):
        return mark(tried)
    return mark(tried, Tally([_fault(max(lacking, key=_is_program), "your program")], 1))


def is_described(file: OwnFile, words: int) -> bool:
    """Whether the file opens with a description, or has the student's own on `main`."""
    on_main = [
        remark
        for function in file.reading.functions
        if function.name == "main" and not file.is_test
        for remark in file.own(function.remarks)
    ]
    about_it = any(_SUBJECT.search(remark.text) for remark in on_main)
    candidates = (file.own(file.reading.opening), on_main if about_it else [])
    return any(describing_words(remarks) >= words for remarks in candidates)


def _is_program(file: OwnFile) -> bool:
    return not file.is_test and any(each.name == "main" for each in file.reading.functions)


def _fault(file: OwnFile, subject: str) -> Fault:
    reminder = next((each.line for each in file.reading.opening if "TODO" in each.text), None)
    where = "Replace the `TODO` with" if reminder else "In a comment, write"
    message = (
        f"We found no description at the top of `{file.path}`. {where} a sentence or two on what "
        f"{subject} does."
    )
    return Fault(file.path, reminder or 1, message)
