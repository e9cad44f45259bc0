"""A result as plain text, for services that show it on a page of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

from pokergrade.report import topics
from pokergrade.report.evidence import evidence
from pokergrade.report.wording import STATUS_LABELS, clip, counted, notices
from pokergrade.result import CriterionResult, Finding, Result

_PIECE_LIMIT = 2000


@dataclass(frozen=True)
class Problem:
    """One thing to mend."""

    criteria: tuple[CriterionResult, ...]
    text: str
    """What is wrong, with the example and any hint."""
    example: Finding | None
    others: tuple[Finding, ...] = ()
    """Further findings about the same criteria."""


def problems(result: Result) -> list[Problem]:
    """Each diagnosis, and each failure that none accounts for, the most telling first."""
    diagnosed = [
        _problem(each.message, topics.cost_of(each, result), each.example)
        for each in result.diagnoses
    ]
    others = [
        _problem(topic.findings[0].message, topic.criteria, *topic.findings)
        for topic in topics.failures(result)
        if not topics.is_diagnosed(topic, result) and any(c.automatic for c in topic.criteria)
    ]
    ahead = 1 if topics.gravest(result) else 0
    return [*others[:ahead], *diagnosed, *others[ahead:]]


def _problem(
    message: str, criteria: tuple[CriterionResult, ...], example: Finding | None, *others: Finding
) -> Problem:
    lines = [] if example and example.message == message else [clip(message, _PIECE_LIMIT)]
    if example:
        lines.append(described(example))
    if len(criteria) == 1 and criteria[0].hint:
        lines.append(f"Hint: {criteria[0].hint}")
    return Problem(criteria, "\n".join(lines), example, others)


def described(finding: Finding) -> str:
    """A finding with its evidence, and what the code printed."""
    lines = [f"{label}: {clip(text, _PIECE_LIMIT)}" for label, text in evidence(finding).items()]
    if output := finding.output:
        printed = indent(clip(output.text.rstrip("\n"), _PIECE_LIMIT), "  ")
        lines.append(f"{output.label}{' (cut)' if output.cut else ''}:\n{printed}")
    return "\n".join([clip(finding.message, _PIECE_LIMIT), *(indent(x, "  ") for x in lines)])


def remarks(result: Result) -> Iterator[str]:
    """What concerns the whole submission, a paragraph at a time."""
    if result.problem:
        yield result.problem
    yield from (f"{notice.title}: {notice.message}" for notice in notices(result))
    yield from (f"Note: {described(note)}" for note in dict.fromkeys(result.notes))


def heading(criterion: CriterionResult) -> str:
    """Its title, with a warning where the lack of a score could be taken for a zero."""
    if criterion.score is not None:
        return criterion.title
    worth = counted(criterion.max_score, "point")
    return f"{criterion.title} ({STATUS_LABELS[criterion.status].lower()}, {worth})"


def account(criterion: CriterionResult, result: Result) -> Iterator[str]:
    """All that the result says of one criterion, a paragraph at a time."""
    if result.problem:
        yield result.problem
    yield from (each.message for each in result.diagnoses if criterion.id in each.criteria)
    yield from (described(each) for each in criterion.findings if each.message != result.problem)
    if criterion.hint and not result.problem:
        yield f"Hint: {criterion.hint}"
    if criterion.tried:
        yield f"Tried: {criterion.tried}"
    yield from (f"Note: {described(note)}" for note in criterion.notes)
