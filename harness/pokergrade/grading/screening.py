"""Tries many small edits against one symptom, cheaply, to find the few that may cure it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate

from pokergrade.causes import Candidate
from pokergrade.causes.switching import switching, variant_at
from pokergrade.checks.exam import Exam
from pokergrade.checks.symptoms import Symptom
from pokergrade.runner.budget import BudgetSpent
from pokergrade.runner.languages import project_for
from pokergrade.runner.project import BuildFailed, Variant, quietly
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.variants import Hung, VaryingStudent
from pokergrade.runner.workspace import Workspace

CERTAIN = 3
"""The suspicion of what is a mistake whatever else would cure the failures."""
_HURRY = 8
"""An edit gets this part of the time limits, since many of them make a loop endless."""
_MOST_HANGS = 20
_MOST_BUILDS = 3
_MOST_BUILT_ALONE = 2
_LONGEST_PIECES = 60_000


@dataclass(frozen=True)
class Cure:
    """An edit under which some criteria seem to pass, and nothing to break."""

    candidate: Candidate
    criteria: frozenset[str]


def screen(exam: Exam, symptom: Symptom, candidates: Sequence[Candidate]) -> list[Cure]:
    """The cures among some candidates, of which those that are `CERTAIN` must come first.

    It stops early only if one of those cures everything, so a cure's rivals are found too.
    """
    cures: list[Cure] = []
    screener = _Screener(exam, symptom)
    together = [each for each in candidates if each.piece or exam.layout.language != "cpp"]
    alone = [each for each in candidates if each not in together][:_MOST_BUILT_ALONE]

    def is_settled(suspicion: int) -> bool:
        whole = (each.candidate for each in cures if each.criteria == symptom.criteria)
        return screener.hangs >= _MOST_HANGS or any(it.suspicion >= suspicion for it in whole)

    for each in alone:
        if each.suspicion == CERTAIN:
            cures += screener.alone(each)
    if together and not is_settled(CERTAIN):
        with screener.together(together) as (student, usable):
            for number, each in usable:
                if each.suspicion < CERTAIN and is_settled(CERTAIN):
                    break
                student.vary(Variant(each.source.path, each.text, number))
                cures += screener.cure(student, each)
    for each in alone:
        if each.suspicion < CERTAIN and not is_settled(CERTAIN if each.suspicion > 1 else 1):
            cures += screener.alone(each)
    return cures


class _Screener:
    """Runs copies of one exam's code, and counts how often they hang."""

    def __init__(self, exam: Exam, symptom: Symptom) -> None:
        self._exam, self._symptom = exam, symptom
        self._by_chance: frozenset[str] = frozenset()
        self.hangs = 0

    def cure(self, student: VaryingStudent, candidate: Candidate) -> list[Cure]:
        cured = self._cured_in(student)
        cured -= self._by_chance if candidate.suspicion < CERTAIN else frozenset()
        return [Cure(candidate, cured)] if cured else []

    def alone(self, candidate: Candidate) -> list[Cure]:
        with self._student({candidate.source.path: candidate.text}) as student:
            return self.cure(student, candidate)

    @contextmanager
    def together(
        self, candidates: Sequence[Candidate]
    ) -> Iterator[tuple[VaryingStudent, list[tuple[int, Candidate]]]]:
        """One student for many edits, and those that it can run, by number."""
        numbered = list(enumerate(candidates, 1))
        if self._exam.layout.language != "cpp":
            with self._student({}) as student:
                yield student, numbered
            return
        sizes = accumulate(it.piece.end - it.piece.start for it in candidates if it.piece)
        numbered = numbered[: sum(size <= _LONGEST_PIECES for size in sizes)]
        for attempt in range(1, _MOST_BUILDS + 1):
            texts = {
                source.path: switching(
                    source.text, [it for it in numbered if it[1].source == source]
                )
                for source in {each.source for _, each in numbered}
            }
            with self._student(texts) as student:
                # Undefined behaviour may come out right in this build, with no edit at all.
                self._by_chance = self._cured_in(student)
                errors = (each for each in student.project.error_lines() if each.file in texts)
                unbuilt = {variant_at(texts[each.file], each.line) for each in errors} - {0}
                if not unbuilt or attempt == _MOST_BUILDS:
                    yield student, [] if unbuilt else numbered
                    return
            numbered = [each for each in numbered if each[0] not in unbuilt]

    def _cured_in(self, student: VaryingStudent) -> frozenset[str]:
        student.job.workspace.budget.left = self._exam.rubric.limits.total_seconds
        try:
            return self._symptom.cured_in(student)
        except (Hung, BudgetSpent):
            self.hangs += 1
        except BuildFailed:
            pass
        return frozenset()

    @contextmanager
    def _student(self, texts: Mapping[str, str]) -> Iterator[VaryingStudent]:
        """Its seed is not the exam's, so that a shuffle is not taken for fair by one lucky draw."""
        job, limits = self._exam.student.job, self._exam.rubric.limits
        hurried = {
            name: getattr(limits, name) / _HURRY for name in ("call_seconds", "load_seconds")
        }
        sources = [replace(it, text=texts.get(it.path, it.text)) for it in job.layout.sources]
        with scratch_folder(job.workspace.root) as root:
            own = replace(
                job,
                layout=replace(job.layout, sources=sources),
                rubric=job.rubric.model_copy(update={"limits": limits.model_copy(update=hurried)}),
                workspace=Workspace(root),
                seed=job.seed ^ 1,
                explains=False,
                progress=quietly,
            )
            project = project_for(own) if texts else self._exam.student.project.clone(own)
            student = VaryingStudent(project, own)
            try:
                yield student
            finally:
                student.restart()
                job.workspace.timed_out |= own.workspace.timed_out
