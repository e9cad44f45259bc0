"""Grades an instructor's own solution, to try a rubric on it."""

from dataclasses import replace
from pathlib import Path

from pokergrade.errors import UsageError
from pokergrade.grading import Settings, assess
from pokergrade.grading.rubric_files import binding
from pokergrade.intake import Submission, read_submission
from pokergrade.result import Result
from pokergrade.result.scoring import score
from pokergrade.rubric import Rubric


def read_solution(path: Path) -> Submission:
    """A folder, an archive or one file, which must hold code."""
    if not (solution := read_submission(path)).sources:
        raise UsageError(
            f"No Python or C++ code could be read from `{path}`. Give `--solution` the "
            "folder, zip or file that holds your own solution."
        )
    return solution


def grade_solution(solution: Submission, rubric: Rubric, settings: Settings) -> Result:
    """On every criterion. The rubric's binding may lie among its files, and is not one of them."""
    languages = {each.language for each in solution.sources}
    bindings = {binding(rubric, language).text for language in languages} - {""}
    sources = tuple(each for each in solution.sources if each.text not in bindings)
    solution = replace(solution, sources=sources or solution.sources)
    return score(assess(solution, rubric, replace(settings, hidden=True)), rubric)
