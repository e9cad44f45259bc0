"""Writes the kit."""

import os
from collections.abc import Iterator
from pathlib import Path

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.bundle import bundle_rubric
from pokergrade.authoring.kit.contents import ASSIGNMENT, CONTENTS, Contents, digest, read_contents
from pokergrade.authoring.kit.course import Course, course_of, only_language
from pokergrade.authoring.kit.documents import kit_documents, workflow_files
from pokergrade.authoring.wheel import build_wheel
from pokergrade.errors import UsageError
from pokergrade.grading.assess import criteria_of
from pokergrade.grading.check import KIT_RUBRIC
from pokergrade.grading.keys import harness_digest
from pokergrade.intake import Language, read_submission
from pokergrade.intake.litter import KIT_FOLDER, is_litter
from pokergrade.report.wording import counted
from pokergrade.rubric import Rubric
from pokergrade.user_files import save_new

_OUR_FOLDERS = (KIT_FOLDER, ".github")


def release(rubric: str, language: Language | None, out: Path) -> str:
    """Write the kit into a new or empty folder, or over an untouched kit. Returns what to print."""
    loaded = load_rubric(rubric)
    if not (language := language or only_language(loaded)):
        raise UsageError("A kit is for one language. Add `--language python` or `--language cpp`.")
    course = course_of(loaded, language)
    if loaded.starter and out.resolve().is_relative_to(Path(loaded.starter).resolve()):
        raise UsageError(f"`{out}` is inside the rubric's starter. Choose a folder outside it.")
    bundle = bundle_rubric(rubric, hidden=False)
    name, content = build_wheel()
    wheel = f"{KIT_FOLDER}/{name}"
    texts = kit_documents(loaded, language, wheel)
    texts |= workflow_files(KIT_RUBRIC, wheel, language, loaded.packages)
    own = read_submission(Path(loaded.starter)).data if loaded.starter else {}
    files = {
        **{path: text.encode() for path, text in texts.items()},
        **own,
        **{each.path: each.text.encode() for each in course.handed_out},
        **{f"{KIT_FOLDER}/{path}": held for path, held in bundle.items()},
        wheel: content,
    }
    digests = {path: digest(held) for path, held in files.items()}
    contents = Contents(schema=1, harness=harness_digest(), wheel=wheel, files=digests)
    files[CONTENTS] = f"{contents.model_dump_json(by_alias=True, indent=2)}\n".encode()
    _write(out, files)
    kept = [f"The starter's own {path} is used in place of ours." for path in own if path in texts]
    return "\n".join([*_summary(loaded, course, out), *kept])


def _write(out: Path, files: dict[str, bytes]) -> None:
    earlier, present = read_contents(out), list(_present(out))
    ours = {CONTENTS, *earlier.untouched(out, present)} if earlier else set()
    # Hidden files, such as a repository's own, may stay where the kit has none of that name.
    for name in present:
        if name not in ours and (name in files or not any(map(is_litter, name.split("/")))):
            raise UsageError(
                f"`{out}` already holds work that a release would spoil, such as `{name}`. "
                "Choose a new or empty folder."
            )
    save_new(
        out,
        files,
        ours=ours,
        refusal="`{path}` is in the way of the kit. Choose a new or empty folder.",
        cure="Choose another place.",
    )


def _present(out: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(out):
        inner[:] = [name for name in inner if name in _OUR_FOLDERS or not is_litter(name)]
        yield from (Path(folder, name).relative_to(out).as_posix() for name in sorted(names))


def _summary(rubric: Rubric, course: Course, out: Path) -> Iterator[str]:
    visible, hidden = criteria_of(rubric, hidden=False), criteria_of(rubric, hidden=True)
    worth = counted(float(sum(each.points for each in visible)), "point")
    yield f"Wrote the kit to {out}. Students can check {worth} with it."
    if hidden:
        worth = counted(float(sum(each.points for each in hidden)), "point")
        yield f"Left out as hidden, for {worth}: {', '.join(each.id for each in hidden)}."
    told = {each.check for each in visible} - {"pytest", "manual"}
    if untold := [each.id for each in hidden if each.check not in told]:
        yield f"{ASSIGNMENT} may not say what is asked by {', '.join(untold)}. Add it there."
    if course.binding.text and course.built_in:
        yield (
            "The kit holds the built-in starter, which may not fit your binding. Name your own "
            "files in the rubric, with `starter` or `hand_in`."
        )
    elif course.binding.text and not course.declares:
        yield f"No starter shows the names that your binding calls. Add them to {ASSIGNMENT}."
    yield f"Read {ASSIGNMENT}, then hand out the whole folder, with its hidden {KIT_FOLDER} folder."
