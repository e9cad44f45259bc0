"""Assesses one submission: as it was handed in, and then with any slips mended."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.grading.causes import with_causes
from pokergrade.grading.cells import name_cells
from pokergrade.grading.doubts import with_doubt_of_mend, with_doubts
from pokergrade.grading.exams import Settings as Settings
from pokergrade.grading.exams import examine, open_exam
from pokergrade.grading.lines import with_likeliest_lines
from pokergrade.grading.rubric_files import binding, confirm_tests, starters
from pokergrade.grading.starter_fit import confirm_binding_after, confirm_default_names
from pokergrade.intake import Layout, Submission, lay_out
from pokergrade.intake.edits import diff_between, edited
from pokergrade.poker.tiers import first_tier
from pokergrade.result import Assessment, EditedRun, Finding, Kind, Slip, Standing, Verdict, listed
from pokergrade.rubric import Criterion, Rubric
from pokergrade.runner.project import quietly
from pokergrade.slips import MOST_SLIPS, mend_slips


def prepare(rubric: Rubric, settings: Settings) -> None:
    """Read the rubric's own files, and work out what is asked, for forked workers to share."""
    for language, starter in starters(rubric).items():
        binding(rubric, language)
        if not rubric.binding:
            confirm_default_names(rubric, language, starter)
    confirm_tests(rubric)
    first_tier(rubric.oracle, rubric.named_hands, settings.seed)
    ASSIGNMENTS[rubric.assignment].prepare(rubric, settings.seed)


def assess(submission: Submission, rubric: Rubric, settings: Settings) -> Assessment:
    """Hidden criteria are run apart, so that nothing of them can show in a visible one."""
    settings = settings.for_one_submission()
    visible = assess_visible(submission, rubric, settings)
    if not (settings.hidden and criteria_of(rubric, hidden=True)):
        return visible
    return with_hidden(visible, assess_hidden(submission, rubric, settings, visible))


def criteria_of(rubric: Rubric, *, hidden: bool) -> list[Criterion]:
    """The visible criteria, or the hidden ones."""
    return [each for each in rubric.criteria if each.hidden == hidden]


def assess_visible(
    submission: Submission, rubric: Rubric, settings: Settings, most_slips: int = MOST_SLIPS
) -> Assessment:
    """The visible criteria alone decide what is mended, and which experiments are made."""
    settings = settings.for_one_submission()
    criteria, layout = criteria_of(rubric, hidden=False), lay_out(submission, starters(rubric))
    if problem := _nothing_to_grade(submission, layout):
        return unassessed(submission.student, criteria, settings, "forfeit", problem)
    with open_exam(submission, layout, rubric, criteria, settings) as exam:
        found = examine(exam, submission)
        confirm_binding_after(found, rubric, settings)
        settings.progress("Looking for the line of each fault")
        trial = partial(_findings_in, rubric, replace(settings, progress=quietly))
        mend = mend_slips(submission, exam.student.job, _findings(found), most_slips, trial)
        if mend is None:
            found = with_likeliest_lines(with_causes(found, exam, submission, settings), exam)
    if mend is None:
        return _finished(found, layout, rubric)
    edits, slips = mend
    # One slip may hide another until the code gets further.
    again = assess_visible(edited(submission, edits), rubric, settings, most_slips - len(slips))
    if more := again.mended:
        edits, slips, again = edits + more.edits, slips + more.slips, more.found
    again = with_doubt_of_mend(again, slips)
    diff = diff_between(submission, edited(submission, edits))
    run = EditedRun(edits=edits, diff=diff, found=again, slips=slips)
    found = _traced_to(slips, found)
    return _finished(found, layout, rubric).model_copy(update={"mended": run})


def _traced_to(slips: Sequence[Slip], found: Assessment) -> Assessment:
    """An error that only echoes a slip on another line would send the student the wrong way."""

    def traced(finding: Finding) -> Finding:
        at = finding.frames[-1] if finding.kind is Kind.UNBUILT and finding.frames else None
        own = [each for each in slips if at and each.at.file == at.file]
        if not at or not own or any(each.at.line == at.line for each in own):
            return finding
        told = finding.saying(f"A slip stops the code at {own[0].at}. {own[0].change}")
        return told.model_copy(update={"frames": (own[0].at,)})

    verdicts = {
        name: each.model_copy(update={"findings": tuple(map(traced, each.findings))})
        for name, each in found.verdicts.items()
    }
    return found.model_copy(update={"verdicts": verdicts})


def _findings(found: Assessment) -> list[Finding]:
    return [each for verdict in found.verdicts.values() for each in verdict.findings]


def _findings_in(rubric: Rubric, settings: Settings, copy: Submission) -> list[Finding]:
    """What the visible checks find in an edited copy, with each line of a notebook in its cell."""
    criteria, layout = criteria_of(rubric, hidden=False), lay_out(copy, starters(rubric))
    with open_exam(copy, layout, rubric, criteria, settings) as exam:
        return _findings(name_cells(examine(exam, copy), layout))


def assess_hidden(
    submission: Submission, rubric: Rubric, settings: Settings, visible: Assessment
) -> Assessment:
    """The hidden criteria, on the work and on each edited copy that `visible` has."""
    criteria, layout = criteria_of(rubric, hidden=True), lay_out(submission, starters(rubric))
    if problem := _nothing_to_grade(submission, layout):
        return unassessed(submission.student, criteria, settings, "forfeit", problem)
    with open_exam(submission, layout, rubric, criteria, settings) as exam:
        found = examine(exam, submission)
        confirm_binding_after(found, rubric, settings)
    runs = {
        name: run.model_copy(
            update={
                "found": assess_hidden(edited(submission, run.edits), rubric, settings, run.found)
            }
        )
        for name, run in visible.edited_runs.items()
    }
    return _finished(found, layout, rubric).model_copy(update=runs)


def _nothing_to_grade(submission: Submission, layout: Layout) -> str | None:
    if submission.problem or any(each.path not in layout.untouched for each in layout.sources):
        return submission.problem
    problem = "The files hold no code beyond the starter's. Hand in your own work."
    unread = listed(layout.passed_over, 6, quoted=True)
    return f"{problem} This was not graded: {unread}." if unread else problem


def _finished(found: Assessment, layout: Layout, rubric: Rubric) -> Assessment:
    return with_doubts(name_cells(found, layout), layout, rubric).worded()


def with_hidden(visible: Assessment, hidden: Assessment) -> Assessment:
    """Both parts as one. Notes and diagnoses are shown to the student, so the hidden ones go."""
    causes = dict(visible.causes)
    for name, cause in hidden.causes.items():
        shown = causes.get(name, cause.model_copy(update={"criteria": ()}))
        causes[name] = shown.model_copy(update={"criteria": shown.criteria + cause.criteria})
    # Hidden criteria that could not be run at all have the same standing in every copy.
    copies = {name: run.found for name, run in hidden.edited_runs.items()}
    runs = {
        name: run.model_copy(update={"found": with_hidden(run.found, copies.get(name, hidden))})
        for name, run in visible.edited_runs.items()
    }
    return visible.model_copy(
        update={
            "doubts": tuple(dict.fromkeys(visible.doubts + hidden.doubts)),
            "causes": causes,
            "verdicts": visible.verdicts | hidden.verdicts,
            "timed_out": visible.timed_out or hidden.timed_out,
            **runs,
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
