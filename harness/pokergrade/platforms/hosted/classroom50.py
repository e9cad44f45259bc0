"""Grades the student's checkout on Classroom 50. The bundle's `autograder.py` starts this."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.platforms.hosted import actions
from pokergrade.platforms.hosted.autograding import PlatformLimits, autograde
from pokergrade.report import plain
from pokergrade.report.markdown import render_markdown
from pokergrade.report.terminal import print_summary
from pokergrade.result import Result, Status
from pokergrade.user_files import save

# GitHub takes 125,000 characters for a release's text, and Classroom 50 may add to ours.
_BODY_BYTES = 100_000


def main(rubric: str, language: str, seconds: str) -> int:
    """Write the result and the release's text. A status of 1 has the run marked as an error."""
    result, _ = autograde(Path(), load_rubric(rubric), PlatformLimits(language, float(seconds)))
    save(Path("result.json"), json.dumps(result_fields(result, os.environ), indent=2) + "\n")
    save(Path("release-body.md"), render_markdown(result, _BODY_BYTES))
    with actions.commands_stopped():
        print_summary(result)
    actions.annotate(result, Path())
    return int(any(each.status is Status.ERROR for each in result.criteria))


def scale(worth: Sequence[float]) -> int:
    """What points are multiplied by, so that every criterion is worth a whole number."""
    return next(n for n in (1, 10, 100) if all(round(each * 100) * n % 100 == 0 for each in worth))


def result_fields(result: Result, env: Mapping[str, str]) -> dict[str, Any]:
    """Scores are rounded down and maxima are exact, so only full marks stay full marks."""
    criteria = [each for each in result.criteria if each.automatic]
    factor = scale([each.max_score for each in criteria])

    def whole(points: float | None) -> int:
        return round((points or 0) * 100) * factor // 100

    marks = [
        (
            plain.heading(each),
            each.status is Status.PASSED,
            whole(each.score),
            whole(each.max_score),
        )
        for each in criteria
    ]
    marks += [(f"Penalty: {each.id.replace('_', ' ')}", False, 0, 0) for each in result.penalties]
    return {
        "schema": "classroom50/result/v1",
        "classroom": env["CLASSROOM"],
        "assignment": env["ASSIGNMENT"],
        "assignment_type": env["ASSIGNMENT_TYPE"],
        "owner": env["OWNER"],
        "submission": env["SUBMISSION_TAG"],
        "commit": env["COMMIT_URL"],
        "release": env["RELEASE_URL"],
        "review": env.get("REVIEW_URL") or env["COMMIT_URL"],
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": whole(result.score),
        "max-score": sum(whole(each.max_score) for each in criteria),
        "tests": [
            {"test-name": name, "passed": passed, "score": score, "max-score": most}
            for name, passed, score, most in marks
        ],
    }


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
