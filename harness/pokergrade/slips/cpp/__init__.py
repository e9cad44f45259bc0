"""Mends slips in C++. The compiler's first error says where to look, and it judges each guess."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from pokergrade.intake import Source, Submission
from pokergrade.result import Finding, Kind, Location
from pokergrade.runner.cpp.diagnostics import Diagnostic
from pokergrade.runner.project import Job
from pokergrade.slips.cpp.braces import brace_mends
from pokergrade.slips.cpp.compiling import SyntaxCheck
from pokergrade.slips.cpp.names import main_mends, name_guesses, scope_guesses
from pokergrade.slips.cpp.syntax import lexical_mends, punctuation_guesses
from pokergrade.slips.mend import (
    MOST_CHARACTERS,
    MOST_RIVALS,
    Change,
    Draft,
    Files,
    distinct,
    search,
)
from pokergrade.slips.tokens import words_of

_MOST_FILES = 6


def drafts(
    submission: Submission, job: Job, findings: Sequence[Finding], most: int
) -> tuple[Mapping[str, Source], Sequence[Draft]]:
    """The files, and the rival ways to mend them."""
    sources = {each.path: each for each in job.layout.sources if len(each.text) <= MOST_CHARACTERS}
    unbuilt = (each.frames[-1] for each in findings if each.kind is Kind.UNBUILT and each.frames)
    found: Sequence[Draft] = [Draft({path: each.text for path, each in sources.items()})]
    for change in islice(main_mends(found[0].files), most):
        found = [found[0].after(change)]
    if places := distinct((at for at in unbuilt if at.file in sources), lambda at: at.file):
        check = SyntaxCheck(job)
        supplied = {word.text for each in job.layout.starter for word in words_of(each.text, "cpp")}
        for at in places[:_MOST_FILES]:
            found = search(found, partial(_step, check, supplied, at), most)
    return sources, found


def _step(
    check: SyntaxCheck, supplied: set[str], at: Location, files: Files
) -> list[Change] | None:
    """The equally likely mends of the first slip that stops one file, or None if none does."""
    reach = {
        e.source.path: files.get(e.source.path, e.text) for e in check.unit(files, at.file).reach
    }
    if not (errors := check.errors(files, at.file)):
        # A method without its class may compile, and fail only to link.
        return scope_guesses(at.file, at.line, files, reach) or None
    # These put the compiler so far out that its errors say little.
    for path in (each for each in reversed(reach) if each in files):
        if found := lexical_mends(files[path]) or brace_mends(files[path]):
            return [each._replace(path=path) for each in found]
    if (error := errors[0]).file not in files:
        return []

    def helps(guess: Change) -> bool:
        after = check.errors(Draft(files).after(guess).files, at.file)
        return not after or _is_further(after[0], error, errors)

    for guesses in _guesses(error, files, reach, supplied):
        if len(guesses) <= MOST_RIVALS and (found := list(filter(helps, guesses))):
            return found
    return []


def _guesses(
    error: Diagnostic, files: Files, reach: Files, supplied: set[str]
) -> Iterator[list[Change]]:
    """Each list is of equally likely guesses, and the likeliest list is first."""
    yield from name_guesses(error, files, reach, supplied)
    for path, guesses in punctuation_guesses(error, files, reach):
        yield [each._replace(path=path) for each in guesses]


def _is_further(new: Diagnostic, old: Diagnostic, before: Sequence[Diagnostic]) -> bool:
    """On the same line, only an error that was there before can be that of another slip."""
    if (new.file, new.line) == (old.file, old.line):
        return new != old and new in before
    return bool(new.file) and (new.file != old.file or new.line > old.line)
