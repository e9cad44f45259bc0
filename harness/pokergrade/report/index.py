"""The class page, which leads to every student's report."""

from collections.abc import Sequence
from statistics import median
from urllib.parse import quote

from pokergrade.intake import Handed
from pokergrade.report.page import render_page
from pokergrade.report.wording import standing
from pokergrade.result import Result


def render_index(
    results: Sequence[Result],
    *,
    title: str,
    skipped: Sequence[str] = (),
    files: Sequence[Handed] = (),
    instructor_reports: bool = False,
) -> str:
    """The page for a class. `skipped` describes whatever was found but not graded."""
    link = "instructor/{}.html" if instructor_reports else "students/{}/report.html"
    ordered = sorted(results, key=lambda result: (result.student.casefold(), result.student))
    settled = [result for result in ordered if not standing(result)]
    return render_page(
        "index",
        title=title,
        waiting=[result for result in ordered if standing(result)],
        settled=settled,
        median=median(result.score for result in settled) if settled else None,
        unsandboxed=any(not result.sandboxed for result in results),
        skipped=skipped,
        links={result.student: link.format(quote(result.student, safe="")) for result in results},
    )
