"""What a three-card submission's code holds, to tell unwritten work from work that fails."""

import re

from pokergrade.checks.exam import Exam
from pokergrade.checks.wording import EITHER_WAY, claim_for, vocabulary
from pokergrade.poker.three_card import RESULTS, ThreeCard

_COMMENTS = {
    "python": re.compile(r'#.*|^\s*"""[\s\S]*?"""', re.M),
    "cpp": re.compile(r"//.*|/\*[\s\S]*?\*/"),
}
_ADDRESSES = {
    "python": re.compile(r"\b(id|hash)\s*\("),
    "cpp": re.compile(
        r"u?intptr_t|reinterpret_cast|\b(long|int|unsigned|size_t)\s*\)\s*\(?\s*(&|new\b|malloc\b)"
    ),
}


def _code(exam: Exam) -> str:
    comments = _COMMENTS[exam.layout.language]
    return "\n".join(comments.sub("", source.text) for source in exam.layout.sources)


def results_written(exam: Exam) -> set[ThreeCard]:
    """The results that a string or a name in the code speaks of."""
    words = vocabulary(exam.rubric)
    names = {each.name for line in exam.once(_code).splitlines() for each in words.mentions(line)}
    if names.intersection(EITHER_WAY):
        names.add(ThreeCard.ILLEGAL_INPUT.id)
    return {result for result in RESULTS if claim_for(result.id) in names}


def may_draw(exam: Exam) -> bool:
    """Whether the code has any source of random numbers."""
    return bool(re.search("rand|secrets|mt19937", exam.once(_code)))


def reads_an_address(exam: Exam) -> bool:
    """Whether the code makes a number of an address or a hash, which the grader holds fixed."""
    return bool(_ADDRESSES[exam.layout.language].search(exam.once(_code)))


def program_unwritten(exam: Exam) -> bool:
    """Whether the code names no result, or is a `classify` that nothing prints."""
    silent = not re.search("print|cout|write", exam.once(_code))
    return not exam.once(results_written) or (silent and exam.student.project.answers_calls)
