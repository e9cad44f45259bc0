"""Finds the edits that cure a submission's failures: chosen, screened, and then confirmed."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import takewhile

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.causes import Candidate, candidates
from pokergrade.checks.exam import Exam
from pokergrade.checks.failures import name_of, written_at
from pokergrade.checks.symptoms import Symptom, has_passed
from pokergrade.grading.exams import Settings, examine, open_exam
from pokergrade.grading.rubric_files import starters
from pokergrade.grading.screening import CERTAIN, Cure, screen
from pokergrade.intake import Submission, lay_out
from pokergrade.intake.edits import edited, edits_for
from pokergrade.result import Assessment, Edit, Kind, Location, Verdict
from pokergrade.rubric import Criterion
from pokergrade.runner.project import quietly

_FAULTS = (Kind.WRONG, Kind.RAISED, Kind.CRASHED, Kind.OVERRAN)
_MOST_CONFIRMATIONS = 3
"""Each costs as much as the check itself."""


@dataclass(frozen=True)
class Confirmed:
    """An edit that made some criteria pass, and no other fail."""

    candidate: Candidate
    at: Location
    """In the code as it was handed in."""
    edits: tuple[Edit, ...]
    """With those of the causes before it."""
    before: Assessment
    after: Assessment
    cured: frozenset[str]


class Experiments:
    """The search for one submission's causes. Each is sought with the earlier ones put right."""

    def __init__(self, settings: Settings, taken: Mapping[str, Verdict]) -> None:
        """The `taken` verdicts stand for every edited copy."""
        self._taken = taken
        self._settings = replace(settings, progress=quietly)
        self._confirmations = 0
        self._screened: set[frozenset[str]] = set()
        self.timed_out = False

    def causes(self, found: Assessment, exam: Exam, submission: Submission) -> list[Confirmed]:
        """Those of an exam's failures."""
        for candidate in self._promising(found, exam):
            self._confirmations += 1
            edits = edits_for(submission, candidate.source, candidate.text)
            copy, rubric = edited(submission, edits), exam.rubric
            how = lay_out(copy, starters(rubric)), rubric, exam.criteria, self._settings
            with open_exam(copy, *how, explains=False) as again:
                after = examine(again, copy, self._taken)
                self.timed_out |= after.timed_out
                cured = _cured(exam, found, after)
                if cured and not _only_hides(candidate, after):
                    first = Confirmed(candidate, candidate.at, edits, found, after, cured)
                    later = (_following(first, each) for each in self.causes(after, again, copy))
                    # Another cause on the edited line would quote the edit.
                    return [first, *takewhile(partial(_is_elsewhere, first), later)]
        return []

    def _promising(self, found: Assessment, exam: Exam) -> Iterator[Candidate]:
        failing = [each for each in exam.criteria if is_faulty(exam, each, found)]
        for symptom in ASSIGNMENTS[exam.rubric.assignment].symptoms(exam, failing):
            if self._confirmations >= _MOST_CONFIRMATIONS or symptom.criteria in self._screened:
                continue
            self._screened.add(symptom.criteria)
            cures = screen(exam, symptom, _suspects(exam, found, symptom))
            self.timed_out |= exam.student.job.workspace.timed_out
            for candidate in _unrivalled(cures):
                if self._confirmations < _MOST_CONFIRMATIONS:
                    yield candidate


def is_faulty(exam: Exam, criterion: Criterion, found: Assessment) -> bool:
    """Whether code was run for it, and went wrong or could not be followed."""
    check = ASSIGNMENTS[exam.rubric.assignment].checks[criterion.check]
    verdict = found.verdicts[criterion.id]
    kinds = _FAULTS if found.timed_out else (*_FAULTS, Kind.UNCLEAR)
    went_wrong = any(each.kind in kinds for each in verdict.findings)
    return (
        check.runs_code and not check.judges_tests and went_wrong and verdict.standing != "blocked"
    )


def _suspects(exam: Exam, found: Assessment, symptom: Symptom) -> list[Candidate]:
    """What a traceback, a sanitizer or a warning points to comes early."""
    findings = [each for name in symptom.criteria for each in found.verdicts[name].findings]
    functions = {(at.file, at.function) for each in findings for at in each.frames}
    stopped = {
        (it.file, it.function)
        for each in findings
        if each.kind is not Kind.WRONG
        for it in each.frames[-1:]
    }
    lines = {(at.file, at.line) for each in (*findings, *found.notes) for at in each.frames}

    def rank(each: Candidate) -> tuple[bool, bool, int, bool, bool]:
        function = each.at.file, each.at.function
        return (
            each.suspicion < CERTAIN,
            function not in stopped,
            -each.suspicion,
            (each.at.file, each.at.line) not in lines,
            function not in functions,
        )

    called = None if symptom.ops is None else _names(exam, symptom.ops)
    # A program that could not be followed may be right, so no mere variation is held against it.
    least = 2 if all(each.kind is Kind.UNCLEAR for each in findings) else 1
    spotted = candidates(exam.layout, called, _names(exam, symptom.sound))
    unmixed = {
        (at.file, at.function) for op in symptom.unmixed for at in written_at(exam.student, op)
    }
    possible = (
        each
        for each in spotted
        if each.cause != "rank_for_suit" or (each.at.file, each.at.function) not in unmixed
    )
    return sorted((each for each in possible if each.suspicion >= least), key=rank)[: symptom.most]


def _names(exam: Exam, ops: Collection[str]) -> set[str]:
    """What the student calls the functions and classes that perform some operations."""
    asked = [op for op in ops if exam.asks_for(op)]
    names = {word for op in asked for word in re.findall(r"\w+", name_of(exam.student, op))}
    return names | {at.function or "" for op in asked for at in written_at(exam.student, op)}


def _unrivalled(cures: Sequence[Cure]) -> Iterator[Candidate]:
    """For each set of criteria, the widest first, the one line that can be blamed for it."""
    sets = dict.fromkeys(each.criteria for each in cures)
    widest = [each for each in sets if not any(each < other for other in sets)]
    blamed = [
        _blamed([each.candidate for each in cures if each.criteria == criteria])
        for criteria in sorted(widest, key=len, reverse=True)
    ]
    # Like variations in several places may only make up for one fault in code that they share.
    variations = Counter(each.cause for each in blamed if each and each.suspicion == 1)
    return (each for each in blamed if each and variations[each.cause] < 2)


def _blamed(rivals: Sequence[Candidate]) -> Candidate | None:
    """None if edits to different lines are as likely, since either line may be the right one."""
    least = [it for it in rivals if not any(other.changes < it.changes for other in rivals)]

    def likelihood(each: Candidate) -> tuple[int, bool]:
        """A function may lack its last `return` only because of another error in it."""
        return each.suspicion, each.cause != "missing_return"

    best = max(least, key=likelihood)
    others = [each for each in least if likelihood(each) == likelihood(best)]
    return best if all(each.at == best.at for each in others) else None


def _cured(exam: Exam, before: Assessment, after: Assessment) -> frozenset[str]:
    """The criteria that an edit made pass. There are none if it made one fail."""
    checks = ASSIGNMENTS[exam.rubric.assignment].checks
    run = {each.id: checks[each.check] for each in exam.criteria if checks[each.check].runs_code}
    passed, passes = ({n for n in run if has_passed(it.verdicts[n])} for it in (before, after))
    tests = {name for name, check in run.items() if check.judges_tests}
    is_cure = passes - passed - tests and not passed - passes - tests
    # Many an edit lets a program be followed. Only one that leaves it right shows what was wrong.
    unclear = {name for name in run.keys() - tests if before.verdicts[name].standing == "manual"}
    if passes - passed - tests <= unclear and not unclear <= passes:
        return frozenset()
    return frozenset(passes - passed if is_cure else ())


def _only_hides(candidate: Candidate, after: Assessment) -> bool:
    """Where the cards are not sorted, one more comparison can make up for that in one test."""
    is_unsorted = any(each.id == "assumes_sorted" for each in after.diagnoses)
    return is_unsorted and candidate.cause == "missing_comparison"


def _is_elsewhere(first: Confirmed, later: Confirmed) -> bool:
    return (first.at.file, first.at.line) != (later.at.file, later.at.line)


def _following(first: Confirmed, later: Confirmed) -> Confirmed:
    """A cause that was found in an edited copy, with its line as it was before that edit."""
    at, source = later.at, first.candidate.source
    if at.file == source.path:
        old, new = source.text.split("\n"), first.candidate.text.split("\n")
        for _, start, end, low, high in SequenceMatcher(None, old, new, False).get_opcodes():
            if low < later.at.line <= high:
                line = min(start + later.at.line - low, max(end, 1))
                at = at.model_copy(update={"line": line})
    return replace(later, at=at, edits=first.edits + later.edits)
