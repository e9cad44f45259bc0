"""A result as JUnit XML, which CI services show as a list of tests."""

from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from pokergrade.report import grouping, plain
from pokergrade.report.wording import DOES_NOT_RUN, clip, out_of, total
from pokergrade.result import CriterionResult, Result, Status, visible

_TEXT_LIMIT = 20_000
_OUTCOMES = {
    Status.PARTIAL: "failure",
    Status.FAILED: "failure",
    Status.BLOCKED: "failure",
    Status.MANUAL: "skipped",
    Status.ERROR: "error",
}


def render_junit(result: Result) -> str:
    """One test case for each criterion, named by its id, after one for any slips. It is UTF-8."""
    result = grouping.without_overruled(result.for_student())
    cases = [_slips(result)] if result.slips else []
    cases += [_case(criterion, result) for criterion in result.criteria]
    outcomes = [each.tag for case in cases for each in case]
    summary = {
        "name": result.rubric or "pokergrade",
        "tests": str(len(cases)),
        "failures": str(outcomes.count("failure")),
        "errors": str(outcomes.count("error")),
        "skipped": str(outcomes.count("skipped")),
    }
    root = Element("testsuites", summary)
    suite = SubElement(root, "testsuite", summary)
    suite.extend(cases)
    score = f"Score: {out_of(total(result), result.max_score)}"
    SubElement(suite, "system-out").text = _joined([score, *plain.remarks(result)])
    ElementTree.indent(root)
    xml = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{visible(xml)}\n'


def _slips(result: Result) -> Element:
    case = Element("testcase", classname="submission", name="slip")
    SubElement(case, "failure", message=DOES_NOT_RUN).text = plain.slips_text(result)
    return case


def _case(criterion: CriterionResult, result: Result) -> Element:
    case = Element("testcase", classname=criterion.group, name=criterion.id)
    mark = [plain.mark_line(criterion), *plain.instructor_remarks(criterion)]
    if outcome := _OUTCOMES.get(criterion.status):
        element = SubElement(case, outcome, message=plain.mark_line(criterion))
        # GitLab shows only the element's text, so the mark is repeated there.
        element.text = _joined([*mark, *plain.reasons(criterion, result)])
    SubElement(case, "system-out").text = _joined([*mark, *plain.observations(criterion)])
    return case


def _joined(paragraphs: Iterable[str]) -> str:
    return clip("\n\n".join(dict.fromkeys(paragraphs)), _TEXT_LIMIT)
