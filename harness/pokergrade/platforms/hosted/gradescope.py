"""Builds the zip that Gradescope makes an autograder from."""

import re
import shlex
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.filling import filled
from pokergrade.authoring.requirements import requirements
from pokergrade.authoring.zipping import zipped
from pokergrade.intake import Language
from pokergrade.platforms.hosted.autograding import ANY_LANGUAGE
from pokergrade.platforms.hosted.payload import payload, write_new
from pokergrade.report.wording import counted
from pokergrade.result import points
from pokergrade.rubric import Rubric

_ZIP = "autograder.zip"
_CONTAINER_MB = 768
_BESIDE_STUDENT_MB = 256
_SPARE_MB = 68
"""For Gradescope's own harness, and for what a process takes between two looks at it."""


def release(rubric: str, language: Language | None, out: Path) -> str:
    """Write `autograder.zip` into `out`, and say what to do with it."""
    loaded, carried = load_rubric(rubric), payload(rubric, hidden=True)
    container = max(_CONTAINER_MB, loaded.limits.memory_mb + _BESIDE_STUDENT_MB)
    compiler = "" if language == "python" else _compiler(loaded)
    blanks = {
        "install": shlex.join([f"./{carried.wheel}", *requirements(loaded.packages)]),
        "compiler": shlex.quote(compiler),
        "compiler_package": shlex.quote(re.sub(r"^clang\+\+", "clang", Path(compiler).name)),
        "language": language or ANY_LANGUAGE,
        "memory_mb": str(container - _SPARE_MB),
    }
    scripts = {
        name: filled("pokergrade.platforms.hosted", name, **blanks).encode()
        for name in ("setup.sh", "run_autograder")
    }
    write_new(out, {_ZIP: zipped({**scripts, **carried.files}, executable=scripts)})

    manual = sum(each.points for each in loaded.criteria if each.check == "manual")
    automatic = sum(each.points for each in loaded.criteria) - manual
    lines = [
        f"Wrote {out / _ZIP}. Upload it under Configure Autograder.",
        f"Set the autograder's points to {points(float(automatic))}.",
    ]
    if manual:
        lines.append(f"Enable manual grading for the other {counted(float(manual), 'point')}.")
    if container > _CONTAINER_MB:
        lines.append(f"The rubric's `memory_mb` needs a container of at least {container} MB.")
    if any(each.hidden for each in loaded.criteria):
        lines.append("The zip holds the hidden criteria, so keep it from students.")
    return "\n".join(lines)


def _compiler(rubric: Rubric) -> str:
    """The program alone, without its flags or a wrapper such as ccache."""
    words = shlex.split(rubric.compiler or "") or ["g++"]
    return next((word for word in words if "++" in word and word[0] != "-"), words[0])
