"""Runs a rubric's checks on one submission."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.files import naming_faults, notes_on_copies
from pokergrade.errors import GraderError
from pokergrade.grading.cells import name_cells
from pokergrade.grading.doubts import with_doubts
from pokergrade.grading.explain import explain
from pokergrade.grading.machine import confirm_language, with_room
from pokergrade.grading.rubric_files import binding, confirm_tests, names_in_tests, starters
from pokergrade.intake import Layout, Submission, lay_out
from pokergrade.poker.tiers import first_tier
from pokergrade.result import (
    Assessment,
    Diagnosis,
    Finding,
    Kind,
    Sentence,
    Standing,
    Verdict,
    joined,
    listed,
)
from pokergrade.rubric import Criterion, Rubric
from pokergrade.runner.budget import Budget, BudgetSpent
from pokergrade.runner.languages import project_for
from pokergrade.runner.project import Job, Project
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a run is made."""

    seed: int = 0
    exhaustive: bool = False
    sandboxed: bool = True
    hidden: bool = False
    """Whether the hidden criteria are graded too."""
    cores: int = 1
    """How many the exhaustive tier of one submission may use. No finding depends on it."""
    scratch: Path | None = None
    """Where temporary folders go."""


def prepare(rubric: Rubric, settings: Settings) -> None:
    """Read the rubric's own files, and work out what is asked, for forked workers to share."""
    for language in starters(rubric):
        binding(rubric, language)
    confirm_tests(rubric)
    first_tier(rubric.oracle, rubric.named_hands, settings.seed)
    ASSIGNMENTS[rubric.assignment].prepare(rubric, settings.seed)


def assess(submission: Submission, rubric: Rubric, settings: Settings) -> Assessment:
    """Hidden criteria are run apart, so that nothing of them can show in a visible one."""
    visible = assess_part(submission, rubric, settings, hidden=False)
    if not (settings.hidden and criteria_of(rubric, hidden=True)):
        return visible
    return with_hidden(visible, assess_part(submission, rubric, settings, hidden=True))


def criteria_of(rubric: Rubric, *, hidden: bool) -> list[Criterion]:
    """The visible criteria, or the hidden ones."""
    return [each for each in rubric.criteria if each.hidden == hidden]


def assess_part(
    submission: Submission, rubric: Rubric, settings: Settings, *, hidden: bool
) -> Assessment:
    """One run of the code, for the visible criteria or for the hidden ones."""
    criteria = criteria_of(rubric, hidden=hidden)
    if submission.problem:
        return unassessed(submission.student, criteria, settings, "forfeit", submission.problem)
    layout = lay_out(submission, starters(rubric))
    if all(source.path in layout.untouched for source in layout.sources):
        problem = "The files hold no code beyond the starter's. Hand in your own work."
        if unread := listed(layout.passed_over, 6, quoted=True):
            problem += f" This was not graded: {unread}."
        return unassessed(submission.student, criteria, settings, "forfeit", problem)
    # Code that cannot be started or built is the student's affair only if other code can be.
    try:
        verdicts, diagnoses, project, timed_out = _run_checks(
            submission, layout, rubric, criteria, settings
        )
    except GraderError:
        confirm_language(layout.language, rubric.compiler, sandboxed=settings.sandboxed)
        raise
    if layout.language == "cpp" and _nothing_built(rubric, verdicts):
        confirm_language(layout.language, rubric.compiler, sandboxed=settings.sandboxed)
    notes = [Finding(message=note, kind=Kind.FILES) for note in submission.notes]
    notes += [*notes_on_copies(layout), *layout.notebook.notes]
    # A note is a repeat if it would be shown alike, whatever kind or method a check gave it.
    told = {each.model_dump_json() for verdict in verdicts.values() for each in verdict.findings}
    notes += [note for note in project.notes if note.model_dump_json() not in told]
    misnamed = str(joined(*(finding.sentence for finding in naming_faults(layout))))
    assessment = Assessment(
        student=submission.student,
        language=layout.language,
        verdicts=verdicts,
        diagnoses=tuple(diagnoses),
        broken_rules={"file_name": misnamed} if misnamed and not submission.renamed else {},
        notes=tuple(notes),
        toolchain=project.toolchain,
        timed_out=timed_out,
        seed=settings.seed,
        exhaustive=settings.exhaustive,
        sandboxed=settings.sandboxed,
    )
    return with_doubts(name_cells(assessment, layout), layout, rubric).worded()


def with_hidden(visible: Assessment, hidden: Assessment) -> Assessment:
    """Both parts as one. Notes and diagnoses are shown to the student, so the hidden ones go."""
    causes = dict(visible.causes)
    for name, cause in hidden.causes.items():
        shown = causes.get(name, cause.model_copy(update={"criteria": ()}))
        causes[name] = shown.model_copy(update={"criteria": shown.criteria + cause.criteria})
    return visible.model_copy(
        update={
            "doubts": tuple(dict.fromkeys(visible.doubts + hidden.doubts)),
            "causes": causes,
            "verdicts": visible.verdicts | hidden.verdicts,
            "timed_out": visible.timed_out or hidden.timed_out,
        }
    )


def unassessed(
    student: str,
    criteria: Sequence[Criterion],
    settings: Settings,
    standing: Standing,
    problem: str,
) -> Assessment:
    """One standing for these criteria, when there is nothing to run or it could not be run."""
    return Assessment(
        student=student,
        verdicts={each.id: Verdict(standing=standing) for each in criteria},
        problem=problem,
        seed=settings.seed,
        exhaustive=settings.exhaustive,
        sandboxed=settings.sandboxed,
    )


def _run_checks(
    submission: Submission,
    layout: Layout,
    rubric: Rubric,
    criteria: Sequence[Criterion],
    settings: Settings,
) -> tuple[dict[str, Verdict], list[Diagnosis], Project, bool]:
    budget = Budget(math.inf if settings.exhaustive else rubric.limits.total_seconds)
    with with_room(settings.scratch) as root:
        job = Job(
            layout,
            submission.data,
            rubric,
            Workspace(root, budget),
            settings.seed,
            settings.sandboxed,
            binding(rubric, layout.language),
            names_in_tests(criteria),
        )
        student = Student(project_for(job), job)
        exam = Exam(
            student, layout, rubric, criteria, settings.seed, settings.exhaustive, settings.cores
        )
        try:
            verdicts = {each.id: _verdict(exam, each) for each in criteria}
            budget.left = math.inf  # Explaining repeats only a few runs, and changes no score.
            return *explain(exam, verdicts), student.project, job.workspace.timed_out
        finally:
            student.restart()


def _verdict(exam: Exam, criterion: Criterion) -> Verdict:
    """What the budget leaves untried is for a person."""
    try:
        return ASSIGNMENTS[exam.rubric.assignment].checks[criterion.check].run(exam, criterion)
    except BudgetSpent:
        exam.student.job.workspace.note_timeout()
        message = Sentence(
            "The code used up the {seconds:g} s that a submission may take in all before this "
            "could be judged, so a person should run it. Look for a loop or a wait that does not "
            "end, or for a long pause.",
            seconds=exam.rubric.limits.total_seconds,
        )
        return stopped("manual", Finding(message=message, kind=Kind.UNCLEAR))


def _nothing_built(rubric: Rubric, verdicts: Mapping[str, Verdict]) -> bool:
    checks = ASSIGNMENTS[rubric.assignment].checks
    run = {each.id for each in rubric.criteria if checks[each.check].runs_code}
    standings = {each.standing for name, each in verdicts.items() if name in run}
    return "blocked" in standings and "scored" not in standings
