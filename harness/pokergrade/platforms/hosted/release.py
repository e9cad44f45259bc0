"""Builds an autograder: the wheel, the rubric, and the scripts that a platform starts."""

import json
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.bundle import bundle_rubric
from pokergrade.authoring.kit.documents import filled
from pokergrade.authoring.wheel import build_wheel, requirements, zipped
from pokergrade.intake import Language
from pokergrade.platforms.hosted.autograding import ANY_LANGUAGE
from pokergrade.platforms.hosted.classroom50 import scale
from pokergrade.report.wording import counted
from pokergrade.result import points
from pokergrade.rubric import Rubric
from pokergrade.user_files import save_new

_ZIP = "autograder.zip"
_CONTAINER_MB = 768
_BESIDE_STUDENT_MB = 256
_SPARE_MB = 68
"""For Gradescope's own harness, and for what a process takes between two looks at it."""


def release_gradescope(rubric: str, language: Language | None, out: Path) -> str:
    """Write `autograder.zip` into `out`, and say what to do with it."""
    loaded = load_rubric(rubric)
    wheel, files = _wheel_and_rubric(rubric, hidden=True)
    container = max(_CONTAINER_MB, loaded.limits.memory_mb + _BESIDE_STUDENT_MB)
    compiler = "" if language == "python" else _compiler(loaded)
    blanks = {
        "install": shlex.join([f"./{wheel}", *requirements(loaded.packages)]),
        "compiler": shlex.quote(compiler),
        "compiler_package": shlex.quote(re.sub(r"^clang\+\+", "clang", Path(compiler).name)),
        "language": language or ANY_LANGUAGE,
        "memory_mb": str(container - _SPARE_MB),
    }
    scripts = {
        name: filled("pokergrade.platforms.hosted", name, **blanks).encode()
        for name in ("setup.sh", "run_autograder")
    }
    _write(out, {_ZIP: zipped({**scripts, **files}, executable=scripts)})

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


def release_classroom50(rubric: str, language: Language | None, out: Path) -> str:
    """Write the bundle into `out`, and say what to do with it. Anyone can read a bundle."""
    loaded = load_rubric(rubric)
    wheel, files = _wheel_and_rubric(rubric, hidden=False)
    settings = {
        "schema": 1,
        "wheel": wheel,
        "packages": requirements(loaded.packages),
        "language": language or ANY_LANGUAGE,
        "seconds": 540,
    }
    entry = {
        "autograder.py": filled("pokergrade.platforms.hosted", "autograder.py").encode(),
        "pokergrade.json": f"{json.dumps(settings, indent=2)}\n".encode(),
    }
    _write(out, entry | files)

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


def _wheel_and_rubric(rubric: str, *, hidden: bool) -> tuple[str, dict[str, bytes]]:
    """The wheel's name, and the files. The rubric is `rubric/rubric.yaml`."""
    files = {f"rubric/{name}": data for name, data in bundle_rubric(rubric, hidden=hidden).items()}
    wheel, content = build_wheel()
    return wheel, {**files, wheel: content}


def _write(out: Path, files: Mapping[str, bytes]) -> None:
    save_new(
        out,
        files,
        refusal="`{path}` is already there, and differs from the new one. Delete the earlier "
        "release, or give another `--out`.",
        cure="Give another `--out`.",
    )
