"""Grades the submission in Gradescope's container. `run_autograder` starts this."""

import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.platforms.hosted.autograding import PlatformLimits, autograde
from pokergrade.report import plain
from pokergrade.report.wording import clip, out_of, total
from pokergrade.result import CriterionResult, Penalty, Result, Status
from pokergrade.result.model import SLIP
from pokergrade.user_files import save

_TEXT_LIMIT = 20_000
_PROBLEMS = 3


def main(root: str, language: str, seconds: str, memory_mb: str) -> None:
    """Write `results.json`. What is printed is for the instructor alone."""
    started = time.monotonic()
    rubric = load_rubric(Path(root, "source", "rubric", "rubric.yaml"))
    limits = PlatformLimits(language, float(seconds), int(memory_mb))
    visible, whole = autograde(Path(root, "submission"), rubric, limits)
    fields = {**results(visible, whole), "execution_time": round(time.monotonic() - started)}
    save(Path(root, "results", "results.json"), json.dumps(fields, indent=2) + "\n")
    print(_overview(whole))
    for criterion in whole.criteria:
        mark = f"== {criterion.title}: {out_of(criterion.score, criterion.max_score)}"
        print(_joined([mark, *plain.criterion_feedback(criterion, whole)]), end="\n\n")


def results(visible: Result, whole: Result) -> dict[str, Any]:
    """What students see before grades are published comes from `visible` alone."""
    visible, whole = visible.for_student(), whole.for_student()
    shown = {criterion.id for criterion in visible.criteria}
    tests = [_test(each, visible, "visible") for each in visible.criteria]
    tests += (_penalty(each, visible) for each in visible.penalties)
    tests += [_test(c, whole, "after_published") for c in whole.criteria if c.id not in shown]
    return {
        "score": whole.score,
        "output": _overview(visible),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


def _overview(result: Result) -> str:
    score = f"{result.rubric}: {out_of(total(result), result.max_score)}"
    problems = plain.problems(result)[:_PROBLEMS]
    first = [f"{number}. {each.text}" for number, each in enumerate(problems, start=1)]
    return _joined([score, *plain.remarks(result), *first])


def _test(criterion: CriterionResult, result: Result, visibility: str) -> dict[str, Any]:
    test: dict[str, Any] = {
        "name": plain.heading(criterion),
        "output": _joined(plain.criterion_feedback(criterion, result)),
        "tags": [criterion.group],
        "visibility": visibility,
        "extra_data": {"id": criterion.id, "status": criterion.status.value},
    }
    if criterion.status is not Status.MANUAL:
        test["status"] = "passed" if criterion.status is Status.PASSED else "failed"
    if criterion.score is not None:
        test |= {"score": criterion.score, "max_score": criterion.max_score}
    return test


def _penalty(penalty: Penalty, result: Result) -> dict[str, Any]:
    return {
        "name": f"Penalty: {penalty.id.replace('_', ' ')}",
        "score": -penalty.points,
        "max_score": 0,
        "status": "failed",
        "output": plain.slips_text(result) if penalty.id == SLIP else penalty.message,
        "visibility": "visible",
    }


def _joined(paragraphs: Iterable[str]) -> str:
    return clip("\n\n".join(dict.fromkeys(paragraphs)), _TEXT_LIMIT)


if __name__ == "__main__":
    main(*sys.argv[1:])
