"""Builds an assignment's grading bundle for Classroom 50."""

import json
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.filling import filled
from pokergrade.authoring.requirements import requirements
from pokergrade.intake import Language
from pokergrade.platforms.hosted.autograding import ANY_LANGUAGE
from pokergrade.platforms.hosted.classroom50_run import scale
from pokergrade.platforms.hosted.payload import payload, write_new
from pokergrade.report.wording import counted


def release(rubric: str, language: Language | None, out: Path) -> str:
    """Write the bundle into `out`, and say what to do with it. Anyone can read a bundle."""
    loaded, carried = load_rubric(rubric), payload(rubric, hidden=False)
    settings = {
        "schema": 1,
        "wheel": carried.wheel,
        "packages": requirements(loaded.packages),
        "language": language or ANY_LANGUAGE,
        "seconds": 540,
    }
    entry = {
        "autograder.py": filled("pokergrade.platforms.hosted", "autograder.py").encode(),
        "pokergrade.json": f"{json.dumps(settings, indent=2)}\n".encode(),
    }
    write_new(out, entry | carried.files)

    graded = [each for each in loaded.criteria if not each.hidden and each.check != "manual"]
    worth = [float(each.points) for each in graded]
    factor = scale(worth)
    lines = [
        f"Wrote {out}. Commit it to your classroom50 repository as "
        "CLASSROOM/autograders/ASSIGNMENT.",
        f"Scores there are whole numbers, out of {round(sum(worth) * factor)}.",
    ]
    if factor > 1:
        lines.append(f"Each point counts as {factor}, since some criteria are worth a fraction.")
    if rest := sum(each.points for each in loaded.criteria if each not in graded):
        lines.append(
            f"Hidden and manual criteria ({counted(float(rest), 'point')}) are not graded there. "
            "Use `pokergrade grade` for the whole mark."
        )
    return "\n".join(lines)
