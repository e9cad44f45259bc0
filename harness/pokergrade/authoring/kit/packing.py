"""Makes the archive that a student hands in."""

import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.assignments.table import guess_rubric
from pokergrade.authoring.kit.contents import read_contents
from pokergrade.checks.files import naming_faults
from pokergrade.errors import GraderError, UsageError
from pokergrade.grading.assess import Settings, assess_visible
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import Submission, formats, lay_out, litter, read_submission
from pokergrade.intake.limits import MAX_ARCHIVE_BYTES, MAX_FOLDER_DEPTH, Budget, OverLimit
from pokergrade.intake.litter import PACKED
from pokergrade.intake.starter import is_finished, is_fixed_header
from pokergrade.intake.tree import File, Folder, Unreadable, disk_folder
from pokergrade.report import plain
from pokergrade.report.wording import counted
from pokergrade.result import Slip
from pokergrade.rubric import Rubric
from pokergrade.sandbox import sandbox_available
from pokergrade.user_files import confirm_free, unwritable

_MARK = b"pokergrade pack 1"
"""The comment by which an archive is known to be ours, and safe to replace."""


@dataclass(frozen=True)
class Packed:
    """An archive, and what its maker should know."""

    path: Path
    names: list[str]
    faults: list[str]
    """What is missing or misnamed."""
    notes: list[str]
    slips: tuple[Slip, ...] = ()

    def lines(self) -> Iterator[str]:
        """What to print, with the slips and the faults first."""
        if self.slips:
            yield "Warning: Your code does not run as it is."
        yield from (indent(plain.slip_text(slip), "  ") for slip in self.slips)
        yield from (f"Problem: {fault}" for fault in self.faults)
        yield from (f"Note: {note}" for note in self.notes)
        yield f"Packed {counted(len(self.names), 'file')} into {self.path}:"
        yield from (f"  {name}" for name in self.names)
        ready = not (self.faults or self.slips)
        yield "Hand it in." if ready else "Mend this and pack again before you hand it in."


def pack_work(folder: Path, rubric: str | None, out: Path | None) -> Packed:
    """The archive is read back as the instructor's grader will read it, before it is kept."""
    if not os.path.isdir(folder):
        raise UsageError(f"`{folder}` is not a folder. Give the folder that holds your work.")
    out = out or folder / PACKED
    if out.suffix.lower() != ".zip":
        raise UsageError(f"`{out}` does not end in `.zip`. Give the archive a name that does.")
    if not _is_ours(out):
        confirm_free(
            out,
            "`{path}` exists, and `pack` did not make it. Move it, or give another name with "
            "--out.",
        )
    notes: list[str] = []
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", dir=out.parent) as hidden:
            draft = Path(hidden, PACKED)
            names = _write(draft, folder, notes)
            work = read_submission(draft)
            loaded = load_rubric(rubric or guess_rubric(work))
            faults = _faults(work, folder, loaded, notes)
            draft.replace(out)
    except OSError as error:
        raise unwritable(out, error, "Choose another place with --out.") from None
    except OverLimit as excess:
        raise UsageError(
            f"`{folder}` holds {excess}. Give the folder that holds only this assignment."
        ) from None
    return Packed(out, names, faults, notes, _slips(work, loaded))


def _slips(work: Submission, rubric: Rubric) -> tuple[Slip, ...]:
    """Some show only as the code runs. Work is packed even on a machine that cannot run it."""
    try:
        mended = assess_visible(work, rubric, Settings(sandboxed=sandbox_available())).mended
    except (UsageError, GraderError):
        return ()
    return mended.slips if mended else ()


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _MARK
    except (OSError, zipfile.BadZipFile):
        return False


def _write(draft: Path, folder: Path, notes: list[str]) -> list[str]:
    """Everything but litter, reports, archives and the kit's documents, byte for byte."""
    contents, budget = read_contents(folder), Budget()
    documents = contents.documents(folder) if contents else set()
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.comment = _MARK
        for name, file in _files(folder, "", partial(disk_folder, folder, budget), budget, notes):
            if name in documents:
                continue
            try:
                head = file.head(formats.HEAD_BYTES)
                if formats.is_archive(name, head) or formats.other_archive(name, head):
                    if not _is_ours(folder / name):
                        raise Unreadable("is an archive")
                elif formats.language_of(name) or not litter.is_output(name, head):
                    budget.unpacked.spend(len(file.read(MAX_ARCHIVE_BYTES)))
                    archive.write(folder / name, name.encode(errors="replace").decode())
            except Unreadable as why:
                notes.append(f"`{name}` {why}, so it was left out.")
        return archive.namelist()


def _files(
    top: Path, at: str, listed: Callable[[], Folder], budget: Budget, notes: list[str]
) -> Iterator[tuple[str, File]]:
    try:
        if at.count("/") > MAX_FOLDER_DEPTH:
            raise Unreadable(f"is more than {MAX_FOLDER_DEPTH} folders deep")
        listing = litter.tidy(Path(at).name, listed(), budget)
    except Unreadable as why:
        notes.append(f"`{at or top}` {why}, so it was left out.")
        return
    budget.files.spend(len(listing.files))
    yield from ((at + name, listing.files[name]) for name in sorted(listing.files))
    for name in sorted(listing.folders):
        yield from _files(top, f"{at}{name}/", listing.folders[name], budget, notes)


def _faults(work: Submission, folder: Path, rubric: Rubric, notes: list[str]) -> list[str]:
    layout = lay_out(work, starters(rubric))
    if work.problem and read_submission(folder).problem:
        raise UsageError(f"`{folder}` was not packed. {read_submission(folder).problem}")
    if all(source.path in layout.untouched for source in layout.sources):
        raise UsageError(
            f"`{folder}` holds no code of your own yet, so it was not packed. Save your files "
            "there, and try again."
        )
    notes += work.notes
    notes += [
        f"`{path}` will not be graded."
        for path in layout.passed_over
        if path not in work.passed_over
    ]
    finished = {each.path for each in layout.starter if is_fixed_header(each) or is_finished(each)}
    for name, match in layout.matches.items():
        if match and match.source.path in layout.untouched and name not in finished:
            notes.append(f"`{match.source.path}` holds no code of your own yet.")
    faults = [finding.message for finding in naming_faults(layout)]
    for rule in (each for each in rubric.penalties if faults and each.id == "file_name"):
        faults[-1] += f" That costs {counted(float(rule.points), 'point')}."
    return faults
