"""Lays an instructor's corrected files over a submission."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from posixpath import basename, dirname, join

from pokergrade.course.class_list import Receipt
from pokergrade.course.roster.lookup import find_student
from pokergrade.errors import UsageError
from pokergrade.intake import Source, Submission, read_submission
from pokergrade.intake.edits import unified_diff
from pokergrade.intake.litter import is_litter
from pokergrade.result import visible

FOLDER = "fixes"


def find_fixes(out: Path, receipts: Sequence[Receipt]) -> tuple[dict[str, Path], list[str]]:
    """The folder of each student's fix, and a sentence on each folder that is nobody's."""
    found: dict[str, Path] = {}
    stray = []
    for name in sorted(os.listdir(out / FOLDER)) if (out / FOLDER).is_dir() else ():
        path = out / FOLDER / name
        if is_litter(name):
            continue
        try:
            if not path.is_dir():
                raise UsageError(f"Put it in `{FOLDER}/<student>/`.")
            student = find_student(name, receipts).student
        except UsageError as error:
            stray.append(f"`{visible(str(path))}` was not used. {error}")
            continue
        if student in found:
            raise UsageError(f"`{found[student]}` and `{path}` fix one student. Remove one.")
        found[student] = path
    return found, stray


def read_fix(folder: Path) -> Submission | None:
    """The files of a fix. An empty folder is none."""
    fix = read_submission(folder)
    if fix.problem and fix.found:
        raise UsageError(f"`{folder}` cannot be used as a fix. {fix.problem}")
    return None if fix.problem else fix


def apply_fix(work: Submission, fix: Submission) -> tuple[Submission, str]:
    """The fixed work, and the change as a unified diff."""
    before = {each.path: each.text for each in work.sources}
    placed = [replace(each, path=_destination(each.path, work.sources)) for each in fix.sources]
    sources = {each.path: each for each in (*work.sources, *placed)}
    fixed = replace(
        work,
        sources=tuple(sorted(sources.values(), key=lambda each: (each.path.count("/"), each.path))),
        data={**work.data, **fix.data},
        found=tuple(dict.fromkeys([*work.found, *sources])),
        problem=None,
    )
    diffs = (unified_diff(each.path, before.get(each.path), each.text) for each in placed)
    return fixed, "".join(diffs)


def _destination(path: str, sources: Sequence[Source]) -> str:
    """A file replaces the one of its name, wherever that is. A new one goes beside the rest."""
    paths = [source.path for source in sources]
    if path in paths:
        return path
    named = [each for each in paths if basename(each).casefold() == basename(path).casefold()]
    return named[0] if named else join(dirname(paths[0]) if paths else "", path)
