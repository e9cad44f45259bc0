"""The class report, which sums up the results and leads to every student's report."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timezone
from functools import lru_cache
from math import ceil
from statistics import fmean, median
from urllib.parse import quote

from markupsafe import Markup

from pokergrade.assignments.messages import misconceptions
from pokergrade.report.page import render_page
from pokergrade.report.wording import (
    ResultState,
    is_marked_by_hand,
    is_scored,
    penalty_total,
    states,
    total,
)
from pokergrade.result import CriterionResult, Result, points
from pokergrade.result.file_fate import FileFate

_ABSENT = "–"
_SHADES = 4
_COSTLIEST = 6


@dataclass(frozen=True)
class ScoreDistribution:
    """The scores of a class."""

    median: float
    mean: float
    lowest: float
    highest: float
    bands: list[int]
    """How many scores fall in each tenth of the points, and lastly how many are full marks."""


@dataclass(frozen=True)
class _HeldMisconception:
    """One diagnosis across the class."""

    id: str
    title: str
    holders: list[Result]
    confirmed: int
    """For how many of them a trial confirmed it."""


@dataclass(frozen=True)
class _CriterionCost:
    """What one criterion cost those who have a mark for it."""

    criterion: CriterionResult
    marked: int
    short: int
    """How many lost something."""
    lost: float

    @property
    def mean(self) -> float | None:
        """The mean mark."""
        return self.criterion.max_score - self.lost / self.marked if self.marked else None


@dataclass(frozen=True)
class _HeatMapRow:
    """One student in the heat map."""

    result: Result
    states: list[ResultState]
    total: str
    squares: Markup
    penalty: str

    @property
    def instant(self) -> float | None:
        """When the work came, for sorting. This machine's time zone plays no part."""
        time = self.result.submitted
        return time.replace(tzinfo=time.tzinfo or timezone.utc).timestamp() if time else None


def render_class_report(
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
    scored = list(filter(is_scored, ordered))
    costs = _costs(ordered)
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
        spread=distribution(scored),
        misconceptions=_misconceptions(scored),
        costs=costs,
        costliest=sorted((c for c in costs if c.short), key=lambda c: -c.lost)[:_COSTLIEST],
        needs=_attention_reasons(ordered),
        State=ResultState,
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


def distribution(scored: Sequence[Result]) -> ScoreDistribution | None:
    """The spread of the totals, if there are any."""
    scores = [each.score for each in scored]
    if not scores:
        return None
    # Points have two decimal places, so whole hundredths put a score on a border in its own band.
    bands = Counter(
        min(10 * round(100 * each.score) // max(round(100 * each.max_score), 1), 10)
        for each in scored
    )
    counts = [bands[band] for band in range(11)]
    return ScoreDistribution(median(scores), fmean(scores), min(scores), max(scores), counts)


def diagnosis_title(name: str) -> str:
    """What a misconception or a cause is called among those of a class."""
    if name in (known := misconceptions()):
        return known[name].title
    # This loads the readers of source code, which a page seldom needs.
    from pokergrade import causes

    return causes.title(name) if name in causes.catalogue() else name


def _misconceptions(scored: Sequence[Result]) -> list[_HeldMisconception]:
    """The most widely held first."""
    confirmed: Counter[str] = Counter()
    holders: dict[str, list[Result]] = {}
    for result in scored:
        for name in {each.id for each in result.diagnoses}:
            holders.setdefault(name, []).append(result)
        confirmed.update({each.id for each in result.diagnoses if each.confirmed})
    return [
        _HeldMisconception(name, diagnosis_title(name), holders[name], confirmed[name])
        for name in sorted(holders, key=lambda name: (-len(holders[name]), name))
    ]


def _costs(results: Sequence[Result]) -> list[_CriterionCost]:
    """Every criterion, in the rubric's order."""
    criteria: dict[str, CriterionResult] = {}
    losses: dict[str, list[float]] = {}
    for result in results:
        counts = is_scored(result)
        for each in result.criteria:
            if each.id not in criteria:
                criteria[each.id], losses[each.id] = each, []
            if counts and each.score is not None:
                losses[each.id].append(each.max_score - each.score)
    return [
        _CriterionCost(criteria[name], len(lost), sum(each > 0 for each in lost), sum(lost))
        for name, lost in losses.items()
    ]


def _attention_reasons(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Each reason for attention with those it concerns. The rarest, easily missed, leads."""
    concerned: dict[str, list[Result]] = {}
    for result in results:
        for reason in dict.fromkeys(result.attention):
            concerned.setdefault(reason, []).append(result)
    return sorted(concerned.items(), key=lambda each: len(each[1]))


def _alphabetical(result: Result) -> tuple[str, str]:
    """Splitting off its accent keeps `É` with `E`."""
    return unicodedata.normalize("NFKD", result.name or result.student).casefold(), result.student


def _label(result: Result, has_namesake: bool) -> str:
    if not result.name:
        return result.student
    return f"{result.name} ({result.student})" if has_namesake else result.name


def _row(result: Result, ids: Sequence[str]) -> _HeatMapRow:
    absent = result.missing and not is_marked_by_hand(result)
    # Red zeros for a PDF would draw the eye from what the class did not understand.
    shaded = is_scored(result)
    marks = {
        each.id: _square(each.score, each.max_score, each.adjusted, shaded)
        for each in (() if absent else result.criteria)
    }
    return _HeatMapRow(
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
    if not (shaded or adjusted):
        return f'<td class="void">{points(score)}</td>'
    lost = 1 - score / most if most else 0
    shade = _SHADES if lost >= 1 else ceil(lost * (_SHADES - 1))
    text = points(score) + "*" * adjusted
    return f'<td class="l{shade}">{text}</td>' if shade else f"<td>{text}</td>"
