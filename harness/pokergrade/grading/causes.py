"""Tells each confirmed cause once, in place of the patterns that merely fit its failures."""

from collections.abc import Sequence

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.causes import catalogue
from pokergrade.checks.exam import Exam
from pokergrade.checks.misconceptions import PATTERNS
from pokergrade.checks.symptoms import has_passed
from pokergrade.grading.exams import Settings
from pokergrade.grading.experiments import Confirmed, Experiments
from pokergrade.intake import Submission
from pokergrade.intake.edits import diff_between, edited
from pokergrade.result import Assessment, Diagnosis, EditedRun, Finding, Kind, Verdict


def with_causes(
    found: Assessment, exam: Exam, submission: Submission, settings: Settings
) -> Assessment:
    """The same marks, with each confirmed cause in place of the patterns that merely fit."""
    if not settings.experiments:
        return found
    failed = {name for name, verdict in found.verdicts.items() if not has_passed(verdict)}
    # Whether an edit is a cure does not depend on the student's tests. Only its score would.
    is_scored = settings.hidden and _may_queue(exam, found, failed)
    checks = ASSIGNMENTS[exam.rubric.assignment].checks
    tests = {it.id for it in exam.criteria if checks[it.check].judges_tests and not is_scored}
    experiments = Experiments(settings, {name: found.verdicts[name] for name in tests - failed})
    causes = experiments.causes(found, exam, submission)
    for cause in causes:
        found = _told(found, exam, cause)
    queued = (each for each in causes if is_scored and _may_queue(exam, found, _costs(each)))
    if offered := next(queued, None):
        diff = diff_between(submission, edited(submission, offered.edits))
        run = EditedRun(edits=offered.edits, diff=diff, found=offered.after)
        found = found.model_copy(update={"cured": run})
    return found.model_copy(update={"timed_out": found.timed_out or experiments.timed_out})


def _may_queue(exam: Exam, found: Assessment, costs: set[str]) -> bool:
    """Hidden criteria are run on the cured copy too, so it is kept only if it may be offered."""
    worth = sum(each.points for each in exam.criteria if each.id in costs)
    blocked = any(found.verdicts[name].standing == "blocked" for name in costs)
    return blocked or 4 * worth > sum(each.points for each in exam.criteria)


def _costs(cause: Confirmed) -> set[str]:
    """The criteria that it spoilt, alone or together with another fault."""
    before, after = cause.before.verdicts, cause.after.verdicts
    return {name for name in before if name in cause.cured or _eased(before[name], after[name])}


def _eased(before: Verdict, after: Verdict) -> bool:
    if before.standing != "scored":
        return before.standing != "manual" and after.standing == "scored"
    failed = {each.name: each.failed for each in before.groups}
    return after.standing == "scored" and any(
        failed.get(each.name) and not each.failed for each in after.groups
    )


def _told(found: Assessment, exam: Exam, cause: Confirmed) -> Assessment:
    cured = {name: cause.after.verdicts[name] for name in cause.cured}
    recharged = ASSIGNMENTS[exam.rubric.assignment].recharge(exam, found.verdicts, cause.at, cured)
    verdicts, costs = {**found.verdicts, **recharged}, _costs(cause)
    lasting = {(each.id, name) for each in cause.after.diagnoses for name in each.criteria}
    others = []
    for each in found.diagnoses:
        left = [
            n for n in each.criteria if each.confirmed or n not in costs or (each.id, n) in lasting
        ]
        others += [each.model_copy(update={"criteria": tuple(left)})] if left else []
    criteria = tuple(it.id for it in exam.criteria if it.id in costs and verdicts[it.id].findings)
    name, message = _idea(cause)
    diagnosis = Diagnosis(
        id=name,
        message=message,
        criteria=criteria,
        example=_example(found, cause, criteria, name),
        confirmed=True,
    )
    for criterion in criteria:
        kept = {each.id for each in others if criterion in each.criteria}
        findings = tuple(
            _blamed(each, cause, name)
            if each.diagnosis not in kept and (each.diagnosis or criterion in cause.cured)
            else each
            for each in verdicts[criterion].findings
        )
        verdicts[criterion] = verdicts[criterion].model_copy(update={"findings": findings})
    return found.model_copy(update={"verdicts": verdicts, "diagnoses": (*others, diagnosis)})


def _idea(cause: Confirmed) -> tuple[str, str]:
    """The id and the message. A misconception says more than that some number is off by one."""
    name, idea = cause.candidate.cause, str(cause.candidate.idea)
    entry, lasting = catalogue()[name], {each.id for each in cause.after.diagnoses}
    gone = [each for each in cause.before.diagnoses if each.id not in lasting]
    for each in gone:
        if each.id in entry.same_as:
            return each.id, idea if each.id in PATTERNS else each.message
    if entry.suspicion == 1 and len(gone) == 1 and gone[0].id not in PATTERNS:
        findings = (cause.before.verdicts[it].findings for it in cause.cured & {*gone[0].criteria})
        if all(each.diagnosis == gone[0].id for some in findings for each in some):
            return gone[0].id, gone[0].message
    return name, idea


def _example(found: Assessment, cause: Confirmed, criteria: Sequence[str], name: str) -> Finding:
    """A failure of the code as it was handed in, which no other cause has a part in."""
    shared = {it for each in found.diagnoses if each.confirmed for it in each.criteria}
    own = [each for each in criteria if each in cause.cured and each not in shared]
    examples = [each.example for each in found.diagnoses if each.id == name and not each.confirmed]
    findings = [each for criterion in own for each in found.verdicts[criterion].findings]
    findings.sort(key=lambda it: all(at.function != cause.at.function for at in it.frames))
    example = next(filter(None, (*examples, *findings)), Finding(message=""))
    return example.model_copy(update={"frames": (cause.at,), "definition": None, "diagnosis": name})


def _blamed(finding: Finding, cause: Confirmed, name: str) -> Finding:
    """An exception keeps its traceback. What was known without the edit is kept for `feedback`."""
    marked = finding.model_copy(update={"diagnosis": name})
    if finding.kind is Kind.RAISED:
        return marked
    known = next(reversed(finding.sure_frames), None)
    at = cause.at.model_copy(update={"likely": known is None})
    return marked.model_copy(update={"frames": (at,), "definition": known})
