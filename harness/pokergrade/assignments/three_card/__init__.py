"""The three-card hand evaluator."""

from pokergrade.assignments.spec import SHARED_CHECKS, AssignmentSpec, Likelihood
from pokergrade.assignments.three_card.misconceptions import DIAGNOSER
from pokergrade.assignments.three_card.program import check_naming_program
from pokergrade.assignments.three_card.results import check_result
from pokergrade.assignments.three_card.symptoms import symptoms
from pokergrade.checks.exam import Check
from pokergrade.intake import Submission, plain_name
from pokergrade.poker.assignments import Assignment
from pokergrade.poker.three_card import RESULTS
from pokergrade.rubric.options import CategoryOptions


def _recognise(submission: Submission) -> Likelihood:
    """It is one program in the student's own words, so any code may be it."""
    names = {plain_name(source.path) for source in submission.sources}
    if "project2" in names and "pokerhand" not in names:
        return Likelihood.CERTAIN
    return Likelihood.POSSIBLE


THREE_CARD = AssignmentSpec(
    name=Assignment.THREE_CARD,
    checks={
        **{
            result.id: Check(
                check_result, "Given exactly when it is the first result that fits", CategoryOptions
            )
            for result in RESULTS
        },
        "program": Check(
            check_naming_program, "Gets three cards, and prints them and their result"
        ),
        **SHARED_CHECKS,
    },
    diagnoser=DIAGNOSER,
    recognise=_recognise,
    symptoms=symptoms,
)
