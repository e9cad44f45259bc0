"""The check of the files handed in, and the rule on their names."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from pokergrade.checks.exam import Exam
from pokergrade.intake import Layout, Source
from pokergrade.intake.matching import stripped_code
from pokergrade.intake.starter import is_fixed_header
from pokergrade.result import Finding, Group, Kind, Location, Sentence, Verdict
from pokergrade.rubric import Criterion

_MOST_LISTED = 12


def check_files(exam: Exam, criterion: Criterion) -> Verdict:
    """Every file is handed in under exactly its name, and the supplied headers are unchanged.

    A notebook, whatever its name, stands for the files whose work it holds.
    """
    layout = exam.layout
    names = [each.path for each in layout.starter]
    changed = _changed_headers(layout)
    wrong = [name for name, match in layout.matches.items() if not (match and match.exact)]
    wrong += changed
    return Verdict(
        tried=f"the names of {len(names)} files",
        groups=tuple(Group(name=f"`{name}`", failed=int(name in wrong)) for name in names),
        findings=(*naming_faults(layout), *changed.values()),
    )


def _changed_headers(layout: Layout) -> dict[str, Finding]:
    """Line ends, white space and comments aside."""
    found = {}
    for supplied in filter(is_fixed_header, layout.starter):
        if (match := layout.matches[supplied.path]) and stripped_code(
            match.source
        ) != stripped_code(supplied):
            line = _first_difference(match.source, supplied)
            found[supplied.path] = Finding(
                message=Sentence(
                    "`{path}` was changed. Hand it in as it was supplied, and put helpers in the "
                    "`.cpp` file. Your code was graded with your own header.",
                    path=match.source.path,
                ),
                kind=Kind.FILES,
                frames=(Location(file=match.source.path, line=line),),
            )
    return found


def _first_difference(own: Source, supplied: Source) -> int:
    lines, whole = own.text.splitlines(keepends=True)[:500], stripped_code(supplied)
    starts = enumerate(accumulate(lines), start=1)
    return next(
        (n for n, text in starts if not whole.startswith(stripped_code(replace(own, text=text)))), 1
    )


def naming_faults(layout: Layout) -> Iterator[Finding]:
    """Files that are misnamed, then those that are missing."""
    for name, match in layout.matches.items():
        if match and not match.exact:
            message = Sentence(
                "`{path}` should be named `{name}`.", path=match.source.path, name=name
            )
            yield Finding(message=message, kind=Kind.FILES)
    if missing := [name for name, match in layout.matches.items() if not match]:
        found = [each.path for each in layout.sources if each not in layout.notebook.sources]
        names = " or ".join(f"`{name}`" for name in missing)
        yield Finding(
            message=Sentence("There is no file named {names}.", names=names),
            kind=Kind.FILES,
            expected=", ".join(layout.matches),
            given=", ".join(found[:_MOST_LISTED]) + (", ..." if found[_MOST_LISTED:] else ""),
        )


def notes_on_copies(layout: Layout) -> Iterator[Finding]:
    """Which of several candidates for a file was graded."""
    for match in layout.matches.values():
        if match and match.passed_over:
            others = ", ".join(f"`{path}`" for path in match.passed_over[:_MOST_LISTED])
            message = Sentence(
                "`{path}` was graded, and not {others}.", path=match.source.path, others=others
            )
            yield Finding(message=message, kind=Kind.FILES)
