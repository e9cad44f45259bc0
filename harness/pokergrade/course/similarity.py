"""Compares the code of a class with copydetect, leaving out what the starter supplied."""

import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import combinations
from typing import Any

from copydetect import CodeFingerprint, compare_files  # type: ignore[import-untyped]
from copydetect.utils import get_token_coverage  # type: ignore[import-untyped]

from pokergrade.assignments.rubrics import BUILT_IN, load_rubric
from pokergrade.course.copies import are_teammates, code_of
from pokergrade.course.gradebook import Gradebook, finished_course
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Source
from pokergrade.report.similar import ALARM, Pair, Side, render_pairs, render_sheet
from pokergrade.report.wording import counted
from pokergrade.user_files import save

_NOISE = 25
"""The shortest match that counts, in characters of tokens. It is copydetect's own default."""
_LEAST_WORK = 200
"""In the same unit. Any two students may write a few lines alike."""
_LONGEST = 100_000
_MOST_PAIRS = 1000


@dataclass(frozen=True)
class Work:
    """One student's own files as one text, each under a line that names it."""

    language: str
    text: str
    supplied: Collection[int]

    @cached_property
    def prints(self) -> Any:
        """copydetect's own way to leave out a starter misses text that occurs twice."""
        found = _fingerprint(self.text, self.language)
        found.hashes -= set(self.supplied)
        own = {each: found.hash_idx[each] for each in found.hashes}
        found.token_coverage = get_token_coverage(own, _NOISE, len(found.filtered_code))
        return found


class Starter:
    """What students were given, which is no sign of copying."""

    def __init__(self, files: Sequence[Source]) -> None:
        self._code = set(map(code_of, files))
        self._hashes = {
            it for each in files for it in _fingerprint(each.text, each.language).hashes
        }

    def work_in(self, sources: Sequence[Source]) -> Work | None:
        """There is none in too little code."""
        own = sorted(
            (it for it in sources if code_of(it) not in self._code), key=lambda it: it.path
        )
        if not own:
            return None
        language = max(own, key=lambda each: len(each.text)).language
        mark = "#" if language == "python" else "//"
        texts = (
            f"{mark} ==== {it.path} ====\n{_text_of(it)}\n" for it in own if it.language == language
        )
        work = Work(language, "".join(texts)[:_LONGEST], self._hashes)
        return work if work.prints.token_coverage >= _LEAST_WORK else None


def built_in_starter() -> list[Source]:
    """The files of every built-in starter."""
    return [it for name in BUILT_IN for some in starters(load_rubric(name)).values() for it in some]


def compare(one: Work, other: Work) -> tuple[float, Any]:
    """The larger of the shares that each has of the other, and where the matches are in both."""
    _, shares, slices = compare_files(one.prints, other.prints)
    return min(float(max(shares)), 1), slices


def compare_class(book: Gradebook) -> list[str]:
    """Write the page and the sheet, and say what they hold."""
    course = finished_course(book)
    starter = Starter(book.sources(course.starter) if course.starter else built_in_starter())
    found = (
        (each.receipt, starter.work_in(book.sources(each.handed_in))) for each in book.records()
    )
    works = [(receipt, work) for receipt, work in found if work]
    candidates = (
        (one, other)
        for one, other in combinations(works, 2)
        if one[1].language == other[1].language and not are_teammates(one[0], other[0])
    )
    pairs = []
    for both in nlargest(_MOST_PAIRS, candidates, key=lambda it: _overlap(it[0][1], it[1][1])):
        share, slices = compare(both[0][1], both[1][1])
        one, other = (
            Side(receipt.student, receipt.name, work.text, list(_spans(own)))
            for (receipt, work), own in zip(both, slices, strict=True)
        )
        pairs.append(Pair(one, other, round(share, 3)))
    pairs.sort(key=lambda each: -each.share)
    page, sheet = book.folder / "similar.html", book.folder / "similar.csv"
    save(page, render_pairs(pairs, title=course.title, compared=len(works)))
    save(sheet, render_sheet(pairs))
    alike = counted(sum(each.share >= ALARM for each in pairs), "pair")
    return [
        f"Compared {counted(len(works), 'submission')}. At least {ALARM:.0%} alike: {alike}.",
        "That is a reason to read the code, and no proof of copying. No score was changed.",
        f"Pairs: {page.absolute()}\nSheet: {sheet.absolute()}",
    ]


def _fingerprint(text: str, language: str) -> Any:
    return CodeFingerprint("", _NOISE, 1, language=language, fp=io.StringIO(text))


def _text_of(source: Source) -> str:
    if source.cells is None:
        return source.text
    return "\n".join(each.text for each in source.cells if each.is_code)


def _overlap(one: Work, other: Work) -> float:
    """A quick estimate of the share, as a large class has too many pairs to compare in full."""
    ours, theirs = one.prints.hashes, other.prints.hashes
    return len(ours & theirs) / min(len(ours), len(theirs))


def _spans(slices: Any) -> Iterator[tuple[int, int]]:
    return zip(*slices.tolist(), strict=True) if slices.size else iter(())
