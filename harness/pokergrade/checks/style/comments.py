"""The rules on comments: the author, the description, each function, and the code between."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from pokergrade.checks.style.empty_comments import empty_comments, empty_lines, own_remarks
from pokergrade.checks.style.facts import CommentLine, Function
from pokergrade.checks.style.marking import RuleFindings, blocked_by_syntax, counted, mark, quoted
from pokergrade.checks.style.options import (
    AuthorOptions,
    CommentOptions,
    DescriptionOptions,
    FunctionCommentOptions,
)
from pokergrade.checks.style.own_files import OwnFile
from pokergrade.checks.style.prose import (
    credits_someone,
    describing_words,
    gist,
    only_names,
    prose_of,
    words_in,
)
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
    lacking = [file for file in judged if not _is_described(file, options)]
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


def _is_described(file: OwnFile, options: DescriptionOptions) -> bool:
    """Whether the file opens with a description, or has the student's own on `main`."""
    on_main = [
        comment
        for function in file.facts.functions
        if function.name == "main" and not file.is_test
        for comment in file.own(function.comments)
    ]
    about_it = any(_SUBJECT.search(comment.text) for comment in on_main)
    candidates = (file.own(file.facts.opening), on_main if about_it else [])
    return any(_describes(comments, options) for comments in candidates)


def _describes(comments: Sequence[CommentLine], options: DescriptionOptions) -> bool:
    words = describing_words(comments)
    return len(words) >= options.words and (not options.informative or bool(gist(" ".join(words))))


def _is_program(file: OwnFile) -> bool:
    return not file.is_test and any(each.name == "main" for each in file.facts.functions)


def _undescribed(file: OwnFile, subject: str) -> Finding:
    words = describing_words(file.own(file.facts.opening))
    if len(words) >= _OPENING_WORDS and not gist(" ".join(words)):
        filler = Sentence(
            "The comment at the top of `{file}` could open any file. Write a sentence or two on "
            "what {subject} does.",
            file=file.path,
            subject=subject,
        )
        return file.finding(1, filler)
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
    empty = empty_comments(files) if options.informative else {}
    description = DescriptionOptions(informative=options.informative)
    findings, tried = [], 0
    for file in files:
        covers_main = not options.main and _is_described(file, description)
        for function in (each for each in file.facts.functions if _needs_one(file, each, options)):
            tried += 1
            fault = empty.get((file.path, function))
            if not (
                (covers_main and function.name == "main")
                or _starter_comments(file, function)
                or (not fault and len(words_in(file.own(function.comments))) >= options.words)
                or _is_documented_elsewhere(file, function, options, by_class=not fault)
            ):
                message = fault or _uncommented(file, function, options)
                findings.append(file.finding(function.line, message))
    return mark(counted(tried, "function"), RuleFindings(findings, tried))


def _needs_one(file: OwnFile, function: Function, options: FunctionCommentOptions) -> bool:
    if function.short_name in options.exempt or function.key in file.starter.uncommented:
        return False
    return options.tests or not (file.is_test or is_test(function.name))


def _starter_comments(file: OwnFile, function: Function) -> bool:
    """Whether it keeps the starter's comment, or even a `TODO` that says what it does."""
    starter = [comment for comment in function.comments if comment.text in file.starter.comments]
    called = "constructor" if function.short_name == function.owner else function.short_name
    about_it = re.compile(rf"TODO\b.*(?<!\w){re.escape(called)}(?!\w)")
    return any(about_it.match(comment.text) for comment in starter) or bool(
        words_in(each for each in starter if "TODO" not in each.text)
    )


def _is_documented_elsewhere(
    file: OwnFile, function: Function, options: FunctionCommentOptions, *, by_class: bool
) -> bool:
    """Whether the student commented its declaration or, for a special method, anyone its class."""
    if options.at_definition:
        return False
    owner, name = function.key
    # A function of a namespace is declared as if it had no owner.
    key = function.key if (owner, "") in file.declared else ("", name)
    declared = file.own(file.declared.get(key, ()))
    on_class = file.declared.get((owner, ""), ()) if by_class and function.is_special else ()
    for comments, words, subject in (
        (declared, words_in(declared), name),
        (on_class, describing_words(on_class), owner),
    ):
        says_nothing = not gist(text := prose_of(comments)) or only_names(text, owner, subject)
        if len(words) >= options.words and not (options.informative and says_nothing):
            return True
    return False


def _uncommented(file: OwnFile, function: Function, options: FunctionCommentOptions) -> Sentence:
    name = quoted(function.name)
    if any(comment.text for comment in function.comments):
        return Sentence(
            "The comment on {name} does not say what it does. Write a sentence that does: "
            "old code and reminders do not count.",
            name=name,
        )
    header = ""
    if words_in(declared := file.declared.get(function.key, ())):
        whose = "One in the" if options.at_definition else "The one in the supplied"
        if options.at_definition or not file.own(declared):
            header = f" {whose} header is not enough."
    return Sentence(
        "{name} has no comment. Just above it, say what it does or returns.{header}",
        name=name,
        header=header,
    )


def check_comments(files: Sequence[OwnFile], options: CommentOptions) -> Verdict:
    """A program has a comment of the student's own, and a few among the code if it is long."""
    longest = max(files, key=lambda file: len(file.facts.statements))
    length = len(longest.facts.statements)
    rate = options.lines_per_comment
    wanted = min(length // rate, options.enough) if rate else 0
    empty = {file.path: empty_lines(file) if options.informative else set() for file in files}
    found = sum(len(_explained_lines(file, empty[file.path])) for file in files)
    example = min((each for lines in empty.values() for each in lines), default=None)
    aside: Sentence | str = ""
    if example:
        aside = Sentence(
            " A comment such as {text} tells a reader nothing new, and is not counted.",
            text=quoted(example.text.replace("`", "")),
        )
    findings = []
    if options.own_comment and not any(
        _has_own_comment(file, empty[file.path], options.informative) for file in files
    ):
        message = Sentence(
            "No comment of your own explains this program. At the top, say what it does. "
            "A name, a `TODO` or old code does not count.{aside}",
            aside="" if found < wanted else aside,
        )
        findings.append(longest.finding(1, message))
    if found < wanted:
        too_few = Sentence(
            "These {length} lines of code have {found} among them. Write at least {wanted}, each "
            "over a main step, to say what that step is for.{aside}",
            length=length,
            found=counted(found, "comment"),
            wanted=wanted,
            aside=aside,
        )
        findings.append(longest.finding(_first_block(longest), too_few))
    parts = options.own_comment + bool(wanted)
    return mark(f"the comments of {counted(len(files), 'file')}", RuleFindings(findings, parts))


def _has_own_comment(file: OwnFile, empty: Container[CommentLine], informative: bool) -> bool:
    opening = DescriptionOptions(words=_OPENING_WORDS, informative=informative)
    described = _describes(file.own(file.facts.opening), opening)
    return described or any(each not in empty for each in own_remarks(file))


def _explained_lines(file: OwnFile, empty: Container[CommentLine]) -> set[int]:
    """The student's comments below the opening one, and anyone's on a function."""
    lines = {comment.line for comment in own_remarks(file) if comment not in empty}
    for function in file.facts.functions:
        own = words_in(each for each in file.own(function.comments) if each not in empty)
        commented = own or _starter_comments(file, function)
        if commented and lines.isdisjoint(each.line for each in function.comments):
            lines.add(function.line)
    return lines


def _first_block(file: OwnFile) -> int:
    starts = (block.line for block in file.facts.blocks if block.margins)
    return min(starts, default=1)
