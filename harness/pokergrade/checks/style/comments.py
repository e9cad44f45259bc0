"""The rules on comments: the author, the description, each function, and the code between."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pokergrade.checks.style.facts import Function
from pokergrade.checks.style.marking import RuleFindings, blocked_by_syntax, counted, mark, quoted
from pokergrade.checks.style.options import (
    AuthorOptions,
    CommentOptions,
    DescriptionOptions,
    FunctionCommentOptions,
)
from pokergrade.checks.style.own_files import OwnFile
from pokergrade.checks.style.prose import credits_someone, describing_words, words_in
from pokergrade.intake.matching import is_test
from pokergrade.result import Finding, Sentence, Verdict

_MOST_OPENING_LINES = 200

_SUBJECT = re.compile(r"poker|\bhands?\b|program", re.I)

_OPENING_WORDS = 3


def check_author(files: Sequence[OwnFile], options: AuthorOptions) -> Verdict:
    """The author's name opens each file. A supplied header needs none, even when it was changed."""
    judged = [file for file in files if file.needs_opening]
    findings = [_unsigned(file) for file in judged if not _is_signed(file, options)]
    tried = f"the opening comments of {counted(len(judged), 'file')}"
    if options.every_file:
        return mark(tried, RuleFindings(findings, len(judged)))
    return mark(tried, RuleFindings(findings[:1] if len(findings) == len(judged) else [], 1))


def _is_signed(file: OwnFile, options: AuthorOptions) -> bool:
    opening = file.facts.opening[:_MOST_OPENING_LINES]
    lines = [comment.text for comment in file.own(opening)]
    lines += [
        f"{label.text} {name.text}"
        for label, name in pairwise(opening)
        if label.text.endswith(":") and len(name.text.split()) == 1 and file.own([name])
    ]
    return any(credits_someone(line, options.labels) for line in lines)


def _unsigned(file: OwnFile) -> Finding:
    for comment in file.facts.opening:
        if re.search("your.?name", comment.text, re.I):
            message = Sentence(
                "`{file}` still has a placeholder for its author. Put your name there.",
                file=file.path,
            )
            return file.finding(comment.line, message)
    message = Sentence(
        "We found no name at the top of `{file}`. Begin the {opening} that says `Author:` and "
        "then your name.",
        file=file.path,
        opening="notebook with a line" if file.from_notebook else "file with a comment",
    )
    return file.finding(1, message)


def check_description(files: Sequence[OwnFile], options: DescriptionOptions) -> Verdict:
    """The work says what problem it solves: once, unless the rubric asks for it in every file."""
    judged = [file for file in files if file.needs_opening] or files
    lacking = [file for file in judged if not _is_described(file, options.words)]
    tried = f"the opening comments of {counted(len(judged), 'file')}"
    if options.every_file:
        return mark(
            tried, RuleFindings([_undescribed(file, "this file") for file in lacking], len(judged))
        )
    if len(lacking) < len(judged):
        return mark(tried)
    return mark(
        tried, RuleFindings([_undescribed(max(lacking, key=_is_program), "your program")], 1)
    )


def _is_described(file: OwnFile, words: int) -> bool:
    """Whether the file opens with a description, or has the student's own on `main`."""
    on_main = [
        comment
        for function in file.facts.functions
        if function.name == "main" and not file.is_test
        for comment in file.own(function.comments)
    ]
    about_it = any(_SUBJECT.search(comment.text) for comment in on_main)
    candidates = (file.own(file.facts.opening), on_main if about_it else [])
    return any(describing_words(comments) >= words for comments in candidates)


def _is_program(file: OwnFile) -> bool:
    return not file.is_test and any(each.name == "main" for each in file.facts.functions)


def _undescribed(file: OwnFile, subject: str) -> Finding:
    reminder = next((each.line for each in file.facts.opening if "TODO" in each.text), None)
    message = Sentence(
        "We found no description at the top of `{file}`. {where} a sentence or two on what "
        "{subject} does.",
        file=file.path,
        where="Replace the `TODO` with" if reminder else "In a comment, write",
        subject=subject,
    )
    return file.finding(reminder or 1, message)


def check_function_comments(files: Sequence[OwnFile], options: FunctionCommentOptions) -> Verdict:
    """Each function has one: above it, beside its first line or at the top of its body."""
    if not any(file.facts.functions for file in files) and (
        verdict := blocked_by_syntax(files, "functions' comments")
    ):
        return verdict
    findings, tried = [], 0
    for file in files:
        covers_main = not options.main and _is_described(file, DescriptionOptions().words)
        for function in file.facts.functions:
            in_tests = file.is_test or is_test(function.name)
            if (in_tests and not options.tests) or _short_name(function) in options.exempt:
                continue
            tried += 1
            covered = covers_main and function.name == "main"
            if not (covered or _is_commented(file, function, options.words)):
                findings.append(file.finding(function.line, _uncommented(function)))
    return mark(counted(tried, "function"), RuleFindings(findings, tried))


def _is_commented(file: OwnFile, function: Function, words: int = 1) -> bool:
    """The starter's comment counts, even a `TODO` that says what this function does."""
    own = file.own(function.comments)
    starter = [comment for comment in function.comments if comment.text in file.starter.comments]
    *owners, name = function.name.split("::")
    called = "constructor" if name in owners else name
    about_it = re.compile(rf"TODO\b.*(?<!\w){re.escape(called)}(?!\w)")
    if any(about_it.match(comment.text) for comment in starter):
        return True
    return words_in(each for each in starter if "TODO" not in each.text) > 0 or (
        words_in(own) >= words
    )


def _short_name(function: Function) -> str:
    return function.name.rpartition("::")[2]


def _uncommented(function: Function) -> Sentence:
    name = quoted(function.name)
    if any(comment.text for comment in function.comments):
        return Sentence(
            "The comment on {name} does not say what it does. Write a sentence that does: "
            "old code and reminders do not count.",
            name=name,
        )
    return Sentence(
        "{name} has no comment. Just above it, say what it does or returns.{header}",
        name=name,
        header=" One in the header is not enough." if "::" in function.name else "",
    )


def check_comments(files: Sequence[OwnFile], options: CommentOptions) -> Verdict:
    """A program has a comment of the student's own, and a few among the code if it is long."""
    longest = max(files, key=lambda file: len(file.facts.statements))
    length = len(longest.facts.statements)
    rate = options.lines_per_comment
    wanted = min(length // rate, options.enough) if rate else 0
    found = sum(len(_explained_lines(file)) for file in files)
    findings = []
    if options.own_comment and not any(map(_has_own_comment, files)):
        message = (
            "No comment of your own explains this program. At the top, say what it does. "
            "A name, a `TODO` or old code does not count."
        )
        findings.append(longest.finding(1, message))
    if found < wanted:
        too_few = Sentence(
            "These {length} lines of code have {found} among them. Write at least {wanted}, each "
            "over a main step, to say what that step is for.",
            length=length,
            found=counted(found, "comment"),
            wanted=wanted,
        )
        findings.append(longest.finding(_first_block(longest), too_few))
    parts = options.own_comment + bool(wanted)
    return mark(f"the comments of {counted(len(files), 'file')}", RuleFindings(findings, parts))


def _has_own_comment(file: OwnFile) -> bool:
    opening = set(file.facts.opening)
    below = (comment for comment in file.own(file.facts.comments) if comment not in opening)
    described = describing_words(file.own(file.facts.opening)) >= _OPENING_WORDS
    return described or words_in(below) > 0


def _explained_lines(file: OwnFile) -> set[int]:
    """The student's comments below the opening one, and anyone's on a function."""
    opening = set(file.facts.opening)
    lines = {
        comment.line
        for comment in file.own(file.facts.comments)
        if comment not in opening and words_in([comment])
    }
    for function in file.facts.functions:
        if _is_commented(file, function) and lines.isdisjoint(r.line for r in function.comments):
            lines.add(function.line)
    return lines


def _first_block(file: OwnFile) -> int:
    starts = (block.line for block in file.facts.blocks if block.margins)
    return min(starts, default=1)
