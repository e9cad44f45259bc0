"""The class report, which also leads to every student's."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timezone
from functools import lru_cache
from math import ceil
from urllib.parse import quote

from markupsafe import Markup

from pokergrade.report import cohort
from pokergrade.report.page import render_page
from pokergrade.report.wording import penalty_total, states, total
from pokergrade.result import Result, points
from pokergrade.result.file_fate import FileFate

_ABSENT = "–"
_SHADES = 4
_COSTLIEST = 6


@dataclass(frozen=True)
class _Row:
    """One student in the heat map."""

    result: Result
    states: list[str]
    total: str
    squares: Markup
    penalty: str

    @property
    def instant(self) -> float | None:
        """When the work came, for sorting. This machine's time zone plays no part."""
        time = self.result.submitted
        return time.replace(tzinfo=time.tzinfo or timezone.utc).timestamp() if time else None


def render_index(
    results: Sequence[Result],
    *,
    title: str,
    skipped: Sequence[str] = (),
    files: Sequence[FileFate] = (),
    instructor_reports: bool = False,
) -> str:
    """The page for a class. `skipped` describes whatever was found but not graded."""
    link = "instructor/{}.html" if instructor_reports else "students/{}/report.html"
    ordered = sorted(results, key=_alphabetical)
    scored = list(filter(cohort.is_scored, ordered))
    costs = cohort.costs(ordered)
    ids = [cost.criterion.id for cost in costs]
    rows = [_row(result, ids) for result in ordered]
    names = Counter(result.name.casefold() for result in ordered)
    fates: dict[str, list[FileFate]] = {}
    for file in sorted(files, key=lambda file: (file.path, file.student)):
        fates.setdefault(file.fate, []).append(file)
    return render_page(
        "index",
        scripted=True,
        title=title,
        rows=rows,
        scored=scored,
        max_score=max((result.max_score for result in ordered), default=0),
        spread=cohort.distribution(scored),
        misconceptions=cohort.misconceptions(scored),
        costs=costs,
        costliest=sorted((c for c in costs if c.short), key=lambda c: -c.lost)[:_COSTLIEST],
        needs=cohort.needs(ordered),
        states=Counter(state for row in rows for state in row.states),
        missing=[result for result in ordered if result.missing],
        penalised=any(result.penalties for result in ordered),
        timed=any(result.submitted for result in ordered),
        unsandboxed=any(not result.sandboxed for result in scored),
        skipped=skipped,
        file_count=len(files),
        fates=fates,
        links={result.student: link.format(quote(result.student, safe="")) for result in ordered},
        labels={each.student: _label(each, names[each.name.casefold()] > 1) for each in ordered},
    )


def _alphabetical(result: Result) -> tuple[str, str]:
    """Splitting off its accent keeps `É` with `E`."""
    return unicodedata.normalize("NFKD", result.name or result.student).casefold(), result.student


def _label(result: Result, has_namesake: bool) -> str:
    if not result.name:
        return result.student
    return f"{result.name} ({result.student})" if has_namesake else result.name


def _row(result: Result, ids: Sequence[str]) -> _Row:
    absent = result.missing and not any(each.adjusted for each in result.criteria)
    # A row of zeros for a PDF would draw the eye from what the class did not understand.
    shaded = cohort.is_scored(result)
    marks = {
        each.id: _square(each.score, each.max_score, each.adjusted, shaded)
        for each in (() if absent else result.criteria)
    }
    return _Row(
        result,
        states(result),
        _ABSENT if absent else _number(total(result)),
        Markup("".join(marks.get(each, f"<td>{_ABSENT}</td>") for each in ids)),
        _number(penalty_total(result.penalties)) if result.penalties else "",
    )


def _number(value: float | None) -> str:
    return "?" if value is None else points(value)


@lru_cache(maxsize=4096)
def _square(score: float | None, most: float, adjusted: bool, shaded: bool) -> str:
    """The more is lost the stronger the shade. There are too many squares for a template."""
    if score is None:
        return '<td class="open">?</td>'
    lost = 1 - score / most if most and shaded else 0
    shade = _SHADES if lost >= 1 else ceil(lost * (_SHADES - 1))
    text = points(score) + "*" * adjusted
    return f'<td class="l{shade}">{text}</td>' if shade else f"<td>{text}</td>"
