"""A result as JUnit XML, which CI services show as a list of tests."""

from collections.abc import Iterator
from textwrap import indent
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from pokergrade.report.evidence import evidence
from pokergrade.report.wording import STATUS_LABELS, clip, notices, out_of, total
from pokergrade.result import CriterionResult, Finding, Result, Status, visible

_TEXT_LIMIT = 20_000
_OUTCOMES = {
    Status.PARTIAL: "failure",
    Status.FAILED: "failure",
    Status.BLOCKED: "failure",
    Status.MANUAL: "skipped",
    Status.ERROR: "error",
}


def render_junit(result: Result) -> str:
    """One test case for each criterion, named by its id. Save the text as UTF-8."""
    result = result.for_student()
    outcomes = [_OUTCOMES.get(criterion.status) for criterion in result.criteria]
    summary = {
        "name": result.rubric or "pokergrade",
        "tests": str(len(outcomes)),
        "failures": str(outcomes.count("failure")),
        "errors": str(outcomes.count("error")),
        "skipped": str(outcomes.count("skipped")),
    }
    root = Element("testsuites", summary)
    suite = SubElement(root, "testsuite", summary)
    suite.extend([_case(criterion, result) for criterion in result.criteria])
    SubElement(suite, "system-out").text = _joined(_overview(result))
    ElementTree.indent(root)
    xml = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{visible(xml)}\n'


def _case(criterion: CriterionResult, result: Result) -> Element:
    case = Element("testcase", classname=criterion.group, name=criterion.id)
    if outcome := _OUTCOMES.get(criterion.status):
        element = SubElement(case, outcome, message=_mark(criterion))
        # GitLab shows only the element's text, so the mark is repeated there.
        element.text = _joined(_reasons(criterion, result))
    SubElement(case, "system-out").text = _joined(_account(criterion))
    return case


def _mark(criterion: CriterionResult) -> str:
    score = out_of(criterion.score, criterion.max_score)
    return f"{criterion.title}: {score} ({STATUS_LABELS[criterion.status].lower()})"


def _overview(result: Result) -> Iterator[str]:
    yield f"Score: {out_of(total(result), result.max_score)}"
    if result.problem:
        yield result.problem
    yield from (f"{notice.title}: {notice.message}" for notice in notices(result))
    yield from (f"Note: {_described(note)}" for note in result.notes)


def _reasons(criterion: CriterionResult, result: Result) -> Iterator[str]:
    yield _mark(criterion)
    if result.problem:
        yield result.problem
    yield from (each.message for each in result.diagnoses if criterion.id in each.criteria)
    yield from map(_described, criterion.findings)
    if criterion.hint:
        yield f"Hint: {criterion.hint}"


def _account(criterion: CriterionResult) -> Iterator[str]:
    yield _mark(criterion)
    if criterion.tried:
        yield f"Tried: {criterion.tried}"
    yield from (f"Note: {_described(note)}" for note in criterion.notes)


def _described(finding: Finding) -> str:
    lines = [f"{label}: {text}" for label, text in evidence(finding).items()]
    if output := finding.output:
        lines.append(f"{output.label}{' (cut)' if output.cut else ''}:\n{output.text}")
    return "\n".join([finding.message, *(indent(line, "  ") for line in lines)])


def _joined(paragraphs: Iterator[str]) -> str:
    return clip("\n\n".join(dict.fromkeys(paragraphs)), _TEXT_LIMIT)
