"""Finds the students who handed in the same work, comments and spacing aside."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pokergrade.course.class_list import Receipt
from pokergrade.course.gradebook import StudentRecord
from pokergrade.course.roster.lookup import normalised
from pokergrade.grading.keys import digest
from pokergrade.intake import Source
from pokergrade.intake.matching import stripped_code

_LEAST_WORK = 100
"""Characters of code. Two students may well write the same few lines by themselves."""
_MOST_NAMED = 20


def code_of(source: Source) -> str:
    """Its code alone. A notebook's prose is a comment."""
    if source.cells is None:
        return stripped_code(source)
    cells = (Source("", each.text, source.language) for each in source.cells if each.is_code)
    return "".join(map(stripped_code, cells))


def likeness(sources: Sequence[Source], supplied: Collection[str]) -> str:
    """The same for the same work under any file names. It is empty if nothing was written.

    `supplied` has the code of each file of the starter.
    """
    own = sorted(code for code in map(code_of, sources) if code and code not in supplied)
    return digest(own) if sum(map(len, own)) >= _LEAST_WORK else ""


def are_teammates(one: Receipt, other: Receipt) -> bool:
    """Whether the download or the roster puts both in one team."""
    return bool(one.group) and normalised(one.group) == normalised(other.group)


def with_copies(records: Sequence[StudentRecord]) -> Iterator[StudentRecord]:
    """Each record whose work is also somebody else's, with whose."""
    alike = defaultdict(list)
    for each in sorted(records, key=lambda each: each.student):
        alike[each.likeness].append(each)
    for same in (some for key, some in alike.items() if key and some[1:]):
        for each in same:
            others = (
                it.student
                for it in same
                if it is not each and not are_teammates(each.receipt, it.receipt)
            )
            if named := tuple(name for name, _ in zip(others, range(_MOST_NAMED), strict=False)):
                yield each.model_copy(update={"same_as": named})
