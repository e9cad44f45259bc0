"""A result as plain text, for services that show it on a page of their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent

from pokergrade.report import grouping
from pokergrade.report.wording import (
    FIXED,
    STATUS_LABELS,
    adjustment,
    card_face,
    clip,
    code_lines,
    confirmation,
    counted,
    failure_count,
    handed_in,
    location_text,
    notices,
    out_of,
    slip_opening,
)
from pokergrade.result import CriterionResult, Diagnosis, Finding, Result, Slip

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
    confirmation: str = ""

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
            lines.append(finding_text(self.example))
        if self.confirmation:
            lines.append(self.confirmation)
        if self.hint:
            lines.append(f"Hint: {self.hint}")
        return "\n".join(lines)


def problems(result: Result, *, costliest_at: int = 0) -> list[Problem]:
    """Each diagnosis, then each failure that none accounts for.

    A failure that cost more than all the diagnoses comes no later than `costliest_at`. One that
    fails the same function on more hands than they do comes first.
    """
    result = grouping.without_overruled(result)
    found = [
        Problem(
            each.message,
            grouping.affected_criteria(each, result),
            each.example,
            confirmation=confirmation(each),
        )
        for each in result.diagnoses
    ]
    widest = grouping.widest_undiagnosed(result)
    others = [
        Problem(group.findings[0].message, group.criteria, group.findings[0], group.findings[1:])
        for group in sorted(grouping.failures(result), key=lambda group: group != widest)
        if not grouping.is_diagnosed(group, result) and any(c.automatic for c in group.criteria)
    ]
    if grouping.costliest_undiagnosed(result):
        found.insert(0 if widest else costliest_at, others.pop(0))
    return found + others


def evidence(finding: Finding) -> dict[str, str]:
    """Each piece that the finding has, by label, in reading order. Captured output is left out."""
    pieces = {
        "Cards": " ".join(map(_card_text, finding.cards)) or None,
        "Steps": "\n".join(finding.steps) or None,
        "Call": finding.call,
        "Expected": finding.expected,
        "Given": finding.given,
        "Count": failure_count(finding) or None,
        "Pattern": finding.likeness,
        "Right on": " ".join(map(_card_text, finding.neighbour)) or None,
        "See": location_text(finding.frames[-1]) if finding.frames else None,
    }
    return {label: text or "(nothing)" for label, text in pieces.items() if text is not None}


def _card_text(code: str) -> str:
    card = card_face(code)
    return card.rank + card.symbol if card else code


def finding_text(finding: Finding) -> str:
    """A finding with its evidence, and what the code printed."""
    lines = [f"{label}: {clip(text, _PIECE_LIMIT)}" for label, text in evidence(finding).items()]
    if output := finding.output:
        printed = indent(clip(output.text.rstrip("\n"), _PIECE_LIMIT), "  ")
        lines.append(f"{output.label}{' (cut)' if output.cut else ''}:\n{printed}")
    return "\n".join([clip(finding.message, _PIECE_LIMIT), *(indent(x, "  ") for x in lines)])


def slip_lines(slip: Slip) -> list[tuple[str, str]]:
    """The line as it was and as it was mended, each after its label."""
    sides = (("Yours", slip.before), ("Mended", slip.after))
    return [(label, line) for label, text in sides for line in code_lines(text)]


def slip_text(slip: Slip) -> str:
    """Where a slip is, what was changed, and the line before and after."""
    lines = (f"  {label + ':':<8}{line}" for label, line in slip_lines(slip))
    return "\n".join([f"{location_text(slip.at)}: {clip(slip.change, _PIECE_LIMIT)}", *lines])


def slips_text(result: Result) -> str:
    """What a report opens with if the code has slips, and otherwise nothing."""
    return "\n".join([slip_opening(result), *map(slip_text, result.slips)]) if result.slips else ""


def diagnosis_text(diagnosis: Diagnosis) -> str:
    """Its message, and how it was confirmed if it was."""
    return f"{diagnosis.message} {confirmation(diagnosis)}".rstrip()


def remarks(result: Result) -> Iterator[str]:
    """What concerns the whole submission, a paragraph at a time, starting with any slips."""
    yield from filter(None, [slips_text(result), result.problem, handed_in(result)])
    for notice in notices(result):
        yield "\n".join([f"{notice.title}: {notice.message}", *_comment(notice.comment)])
    yield from _comment(result.comment)
    for each in result.line_comments:
        where = each.at or "a line of your earlier code"
        yield f"Your instructor's comment on {where}: {each.comment}\n  {each.code}"
    if result.fix:
        yield f"{FIXED}\n{indent(clip(result.fix.rstrip(), _DIFF_LIMIT), '  ')}"
    yield from (f"Note: {finding_text(note)}" for note in dict.fromkeys(result.notes))


def instructor_remarks(criterion: CriterionResult) -> list[str]:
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


def criterion_feedback(criterion: CriterionResult, result: Result) -> Iterator[str]:
    """All that the result says of one criterion, a paragraph at a time."""
    result = grouping.without_overruled(result)
    criterion = next(each for each in result.criteria if each.id == criterion.id)
    yield from instructor_remarks(criterion)
    yield from reasons(criterion, result)
    yield from observations(criterion)


def reasons(criterion: CriterionResult, result: Result) -> Iterator[str]:
    """Why a criterion lost points or is undecided."""
    if result.problem:
        yield result.problem
    yield from (diagnosis_text(each) for each in result.diagnoses if criterion.id in each.criteria)
    yield from map(finding_text, criterion.findings)
    if criterion.hint and not result.problem:
        yield f"Hint: {criterion.hint}"


def observations(criterion: CriterionResult) -> Iterator[str]:
    """What was tried, and what was noticed at no cost."""
    if criterion.tried:
        yield f"Tried: {criterion.tried}"
    yield from (f"Note: {finding_text(note)}" for note in criterion.notes)


def mark_line(criterion: CriterionResult) -> str:
    """Such as "Flush: 4 / 6 (partial)"."""
    score = out_of(criterion.score, criterion.max_score)
    return f"{criterion.title}: {score} ({STATUS_LABELS[criterion.status].lower()})"
