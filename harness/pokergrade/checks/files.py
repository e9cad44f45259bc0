"""The check of the files handed in, and the rule on their names."""

from collections.abc import Iterator

from pokergrade.checks.exam import Exam
from pokergrade.intake import Layout
from pokergrade.result import Finding, Group, Verdict
from pokergrade.rubric import Criterion

_MOST_LISTED = 12


def check_files(exam: Exam, criterion: Criterion) -> Verdict:
    """Every file of the starter is handed in, under exactly its name."""
    layout = exam.layout
    wrong = [name for name, match in layout.matches.items() if not (match and match.exact)]
    return Verdict(
        tried=f"the names of {len(layout.matches)} files",
        groups=tuple(Group(name=f"`{name}`", failed=int(name in wrong)) for name in layout.matches),
        findings=tuple(naming_faults(layout)),
    )


def naming_faults(layout: Layout) -> Iterator[Finding]:
    """Files that are misnamed, then those that are missing."""
    for name, match in layout.matches.items():
        if match and not match.exact:
            yield Finding(message=f"`{match.source.path}` should be named `{name}`.")
    if missing := [name for name, match in layout.matches.items() if not match]:
        found = [source.path for source in layout.sources]
        yield Finding(
            message=f"There is no file named {' or '.join(f'`{name}`' for name in missing)}.",
            expected=", ".join(layout.matches),
            given=", ".join(found[:_MOST_LISTED]) + (", ..." if found[_MOST_LISTED:] else ""),
        )


def notes_on_copies(layout: Layout) -> Iterator[Finding]:
    """Which of several candidates for a file was graded."""
    for match in layout.matches.values():
        if match and match.passed_over:
            others = ", ".join(f"`{path}`" for path in match.passed_over[:_MOST_LISTED])
            yield Finding(message=f"`{match.source.path}` was graded, and not {others}.")
