"""Every function has a comment."""

import re
from collections.abc import Sequence

from pokergrade.checks.style.description import is_described
from pokergrade.checks.style.marking import Fault, Tally, counted, mark, quoted, unreadable
from pokergrade.checks.style.own_work import OwnFile, names_a_test
from pokergrade.checks.style.prose import words_in
from pokergrade.checks.style.reading import Function
from pokergrade.result import Verdict
from pokergrade.rubric.style_options import DescriptionOptions, FunctionCommentOptions


def check_function_comments(files: Sequence[OwnFile], options: FunctionCommentOptions) -> Verdict:
    """It may be above the function, beside its first line or at the top of its body."""
    if not any(file.reading.functions for file in files) and (
        verdict := unreadable(files, "functions' comments")
    ):
        return verdict
    faults, tried = [], 0
    for file in files:
        covers_main = not options.main and is_described(file, DescriptionOptions().words)
        for function in file.reading.functions:
            is_test = file.is_test or names_a_test(function.name)
            if (is_test and not options.tests) or _short_name(function) in options.exempt:
                continue
            tried += 1
            covered = covers_main and function.name == "main"
            if not (covered or is_commented(file, function, options.words)):
                faults.append(Fault(file.path, function.line, _advice(function)))
    return mark(counted(tried, "function"), Tally(faults, tried))


def is_commented(file: OwnFile, function: Function, words: int = 1) -> bool:
    """The starter's comment counts, even a `TODO` that says what this function does."""
    own = file.own(function.remarks)
    supplied = [remark for remark in function.remarks if remark.text in file.supplied.remarks]
    *owners, name = function.name.split("::")
    called = "constructor" if name in owners else name
    about_it = re.compile(rf"TODO\b.*(?<!\w){re.escape(called)}(?!\w)")
    if any(about_it.match(remark.text) for remark in supplied):
        return True
    return words_in(each for each in supplied if "TODO" not in each.text) > 0 or (
        words_in(own) >= words
    )


def _short_name(function: Function) -> str:
    return function.name.rpartition("::")[2]


def _advice(function: Function) -> str:
    name = quoted(function.name)
    if any(remark.text for remark in function.remarks):
        return (
            f"The comment on {name} does not say what it does. Write a sentence that does: "
            "old code and reminders do not count."
        )
    header = " One in the header is not enough." if "::" in function.name else ""
    return f"{name} has no comment. Just above it, say what it does or returns.{header}"
