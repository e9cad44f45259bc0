"""Every assignment, by the name that a rubric gives it."""

from pokergrade.assignments.five_card import FIVE_CARD
from pokergrade.assignments.three_card import THREE_CARD
from pokergrade.intake import Submission

ASSIGNMENTS = {each.name: each for each in (FIVE_CARD, THREE_CARD)}


def guess_rubric(submission: Submission) -> str:
    """The built-in rubric that a submission was most likely written for."""
    return max(ASSIGNMENTS.values(), key=lambda each: each.recognise(submission)).name.value
