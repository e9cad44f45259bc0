"""One run of a rubric's checks on one copy of a submission."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.checks.exam import Exam, stopped
from pokergrade.checks.files import naming_faults, notes_on_copies
from pokergrade.errors import GraderError
from pokergrade.grading.explain import explain
from pokergrade.grading.machine import confirm_language, with_room
from pokergrade.grading.rubric_files import binding, names_in_tests
from pokergrade.grading.steps import steps_left
from pokergrade.intake import Layout, Submission
from pokergrade.result import Assessment, Finding, Kind, Sentence, Verdict, joined
from pokergrade.rubric import Criterion, Rubric
from pokergrade.runner.budget import Budget, BudgetSpent
from pokergrade.runner.languages import project_for
from pokergrade.runner.object_files import ObjectFiles
from pokergrade.runner.project import Job, quietly
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace

NO_EXPERIMENTS = "_POKERGRADE_NO_EXPERIMENTS"
"""Set in the environment of those of our own tests that do not look at causes."""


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
    scratch: Path | None = field(default=None, compare=False)
    """Where temporary folders go."""
    experiments: bool = field(default_factory=lambda: NO_EXPERIMENTS not in os.environ)
    """Whether causes are sought by editing copies of the code."""
    object_files: ObjectFiles | None = field(default=None, compare=False)
    """What has been compiled of the one submission that is graded, and of its copies."""
    progress: Callable[[str], None] = field(default=quietly, compare=False)

    def for_one_submission(self) -> "Settings":
        """These, with a place for that submission's object files."""
        return replace(self, object_files=self.object_files or ObjectFiles())


@contextmanager
def open_exam(
    submission: Submission,
    layout: Layout,
    rubric: Rubric,
    criteria: Sequence[Criterion],
    settings: Settings,
    *,
    explains: bool = True,
) -> Iterator[Exam]:
    """The code in a scratch folder of its own, ready to be asked."""
    budget = Budget(math.inf if settings.exhaustive else rubric.limits.total_seconds)
    try:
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
                explains,
                settings.object_files or ObjectFiles(),
                settings.progress,
            )
            student = Student(project_for(job), job)
            how = settings.seed, settings.exhaustive, settings.cores
            try:
                yield Exam(student, layout, rubric, criteria, *how)
            finally:
                student.restart()
    except GraderError:
        # Code that cannot be started or built is the student's affair only if other code can be.
        confirm_language(layout.language, rubric.compiler, sandboxed=settings.sandboxed)
        raise


def examine(
    exam: Exam, submission: Submission, taken: Mapping[str, Verdict] | None = None
) -> Assessment:
    """What the checks find. Its findings still have their kinds, and it has no doubts yet.

    The criteria of verdicts that are `taken` as they are get no run.
    """
    layout, project, job, taken = exam.layout, exam.student.project, exam.student.job, taken or {}
    verdicts = {it.id: taken.get(it.id) or verdict_for(exam, it) for it in exam.criteria}
    # Explaining repeats only a few runs, and changes no score.
    job.workspace.budget.left = math.inf
    verdicts, diagnoses = explain(exam, verdicts)
    if layout.language == "cpp" and _nothing_built(exam.rubric, verdicts):
        confirm_language(layout.language, exam.rubric.compiler, sandboxed=job.sandboxed)
    notes = [Finding(message=note, kind=Kind.FILES) for note in submission.notes]
    notes += [*notes_on_copies(layout), *layout.notebook.notes]
    # A note is a repeat if it would be shown alike, whatever kind or method a check gave it.
    told = {each.model_dump_json() for verdict in verdicts.values() for each in verdict.findings}
    notes += [note for note in project.notes if note.model_dump_json() not in told]
    misnamed = str(joined(*(finding.sentence for finding in naming_faults(layout))))
    return Assessment(
        student=submission.student,
        language=layout.language,
        verdicts=verdicts,
        diagnoses=tuple(diagnoses),
        broken_rules={"file_name": misnamed} if misnamed and not submission.renamed else {},
        notes=tuple(notes),
        steps=steps_left(exam, verdicts),
        toolchain=project.toolchain,
        timed_out=job.workspace.timed_out,
        seed=exam.seed,
        exhaustive=exam.exhaustive,
        sandboxed=job.sandboxed,
    )


def verdict_for(exam: Exam, criterion: Criterion) -> Verdict:
    """What the budget leaves untried is for a person."""
    exam.student.job.progress(f"Checking {criterion.title}")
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
