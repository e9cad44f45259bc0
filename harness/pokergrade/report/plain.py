"""A result as plain text, for services that show it on a page of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

from pokergrade.report import topics
from pokergrade.report.evidence import evidence
from pokergrade.report.wording import (
    FIXED,
    STATUS_LABELS,
    adjustment,
    clip,
    counted,
    handed_in,
    notices,
)
from pokergrade.result import CriterionResult, Finding, Result

_PIECE_LIMIT = 2000
_DIFF_LIMIT = 10_000


@dataclass(frozen=True)
class Problem:
    """One thing to mend."""

    message: str
    criteria: tuple[CriterionResult, ...]
    example: Finding | None
    others: tuple[Finding, ...] = ()
    """Further findings about the same criteria."""

    @property
    def hint(self) -> str | None:
        """The rubric's, when only one criterion is concerned."""
        return self.criteria[0].hint if len(self.criteria) == 1 else None

    @property
    def text(self) -> str:
        """What is wrong, with the example and any hint."""
        repeated = self.example and self.example.message == self.message
        lines = [] if repeated else [clip(self.message, _PIECE_LIMIT)]
        if self.example:
            lines.append(described(self.example))
        if self.hint:
            lines.append(f"Hint: {self.hint}")
        return "\n".join(lines)


def problems(result: Result, *, gravest_at: int = 0) -> list[Problem]:
    """Each diagnosis, then each failure that none accounts for.

    A failure that cost more than all the diagnoses comes no later than `gravest_at`.
    """
    result = topics.as_marked(result)
    found = [
        Problem(each.message, topics.cost_of(each, result), each.example)
        for each in result.diagnoses
    ]
    others = [
        Problem(topic.findings[0].message, topic.criteria, topic.findings[0], topic.findings[1:])
        for topic in topics.failures(result)
        if not topics.is_diagnosed(topic, result) and any(c.automatic for c in topic.criteria)
    ]
    if topics.gravest(result):
        found.insert(gravest_at, others.pop(0))
    return found + others


def described(finding: Finding) -> str:
    """A finding with its evidence, and what the code printed."""
    lines = [f"{label}: {clip(text, _PIECE_LIMIT)}" for label, text in evidence(finding).items()]
    if output := finding.output:
        printed = indent(clip(output.text.rstrip("\n"), _PIECE_LIMIT), "  ")
        lines.append(f"{output.label}{' (cut)' if output.cut else ''}:\n{printed}")
    return "\n".join([clip(finding.message, _PIECE_LIMIT), *(indent(x, "  ") for x in lines)])


def remarks(result: Result) -> Iterator[str]:
    """What concerns the whole submission, a paragraph at a time."""
    yield from filter(None, [result.problem, handed_in(result)])
    for notice in notices(result):
        yield "\n".join([f"{notice.title}: {notice.message}", *_comment(notice.comment)])
    yield from _comment(result.comment)
    if result.fix:
        yield f"{FIXED}\n{indent(clip(result.fix.rstrip(), _DIFF_LIMIT), '  ')}"
    yield from (f"Note: {described(note)}" for note in dict.fromkeys(result.notes))


def by_hand(criterion: CriterionResult) -> list[str]:
    """What a person did to a criterion, and said of it."""
    return [*([adjustment(criterion)] if criterion.adjusted else []), *_comment(criterion.comment)]


def _comment(comment: str) -> list[str]:
    return [f"Your instructor's comment: {comment}"] if comment else []


def heading(criterion: CriterionResult) -> str:
    """Its title, with a warning where the lack of a score could be taken for a zero."""
    if criterion.score is not None:
        return criterion.title
    worth = counted(criterion.max_score, "point")
    return f"{criterion.title} ({STATUS_LABELS[criterion.status].lower()}, {worth})"


def account(criterion: CriterionResult, result: Result) -> Iterator[str]:
    """All that the result says of one criterion, a paragraph at a time."""
    result = topics.as_marked(result)
    criterion = next(each for each in result.criteria if each.id == criterion.id)
    yield from by_hand(criterion)
    yield from reasons(criterion, result)
    yield from observations(criterion)


def reasons(criterion: CriterionResult, result: Result) -> Iterator[str]:
    """Why a criterion lost points or is undecided."""
    if result.problem:
        yield result.problem
    yield from (each.message for each in result.diagnoses if criterion.id in each.criteria)
    yield from (described(each) for each in criterion.findings if each.message != result.problem)
    if criterion.hint and not result.problem:
        yield f"Hint: {criterion.hint}"


def observations(criterion: CriterionResult) -> Iterator[str]:
    """What was tried, and what was noticed at no cost."""
    if criterion.tried:
        yield f"Tried: {criterion.tried}"
    yield from (f"Note: {described(note)}" for note in criterion.notes)
