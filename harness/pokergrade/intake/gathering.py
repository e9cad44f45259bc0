"""Sorts the files below a folder into code and the rest, opening archives to reach the code."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pokergrade.intake import formats, litter
from pokergrade.intake.archives import open_archive
from pokergrade.intake.decoding import decode
from pokergrade.intake.limits import (
    MAX_ARCHIVE_BYTES,
    MAX_ARCHIVE_DEPTH,
    MAX_FOLDER_DEPTH,
    MAX_NOTEBOOK_BYTES,
    MAX_SOURCE_BYTES,
    Budget,
)
from pokergrade.intake.matching import plain_name
from pokergrade.intake.names import safe_name
from pokergrade.intake.notebooks.reading import read_cells
from pokergrade.intake.submission import Cell, Language
from pokergrade.intake.tree import File, Folder, Parts, Refused, Unreadable


@dataclass(frozen=True)
class Code:
    """A file of code whose final path is not yet known."""

    parts: Parts
    text: str
    language: Language
    modified: float
    cells: tuple[Cell, ...] | None = None


@dataclass
class Contents:
    """Everything handed in, litter aside. An archive that was opened counts as a folder."""

    code: list[Code] = field(default_factory=list)
    others: list[tuple[Parts, File]] = field(default_factory=list)
    archives: list[tuple[Parts, File]] = field(default_factory=list)
    """Those not opened yet."""
    left_out: list[tuple[Parts, str]] = field(default_factory=list)
    """Each with a reason that follows its name."""


def gather(top: Callable[[], Folder], budget: Budget, at: Parts = (), depth: int = 0) -> Contents:
    """The contents of a folder, which lies `depth` archives deep."""
    contents = Contents()
    _add_folder(contents, at, top, budget, packed=depth > 0)
    archives, contents.archives = contents.archives, []
    if any(code.cells is None for code in contents.code):
        reason = "was not opened, because there is code outside it"
        contents.left_out += [(path, reason) for path, _ in archives if path[-1] != litter.PACKED]
    elif depth == MAX_ARCHIVE_DEPTH:
        reason = f"was not opened, because it is inside {depth} other archives"
        contents.left_out += [(parts, reason) for parts, _ in archives]
    else:
        opened = [(parts, _unpack(parts, file, budget, depth)) for parts, file in archives]
        for parts, inner in sorted(opened, key=lambda pair: _precedence(*pair)):
            _merge(contents, parts, inner)
    return contents


def _add_folder(
    contents: Contents, at: Parts, listing: Callable[[], Folder], budget: Budget, *, packed: bool
) -> None:
    try:
        if len(at) > MAX_FOLDER_DEPTH:
            raise Unreadable(f"is more than {MAX_FOLDER_DEPTH} folders deep")
        folder = litter.tidy(at[-1] if at else "", listing())
    except Unreadable as error:
        contents.left_out.append((at, str(error)))
        return
    budget.files.spend(len(folder.files))
    if packed:
        # One name in an archive can imply many folders.
        budget.entries.spend(len(folder.folders))
        budget.members.spend(sum(file.size for file in folder.files.values()))
    # A name that had to be changed never takes the place of one that was handed in.
    for name in sorted(folder.files, key=lambda name: (safe_name(name) != name, name)):
        parts = (*at, safe_name(name))
        try:
            _add_file(contents, parts, folder.files[name], budget)
        except Unreadable as error:
            contents.left_out.append((parts, str(error)))
    for name in sorted(folder.folders):
        _add_folder(contents, (*at, safe_name(name)), folder.folders[name], budget, packed=packed)


def _add_file(contents: Contents, parts: Parts, file: File, budget: Budget) -> None:
    name, head = parts[-1], file.head(formats.HEAD_BYTES)
    if formats.is_archive(name, head):
        contents.archives.append((parts, file))
    elif kind := formats.other_archive(name, head):
        raise Unreadable(f"is a {kind} archive, and only zip and tar archives can be opened")
    elif formats.is_notebook(name):
        cells = read_cells(file.read(MAX_NOTEBOOK_BYTES))
        typed = "".join(f"{cell.text}\n" for cell in cells)
        budget.sources.spend()
        budget.code.spend(len(typed))
        contents.code.append(Code(parts, typed, "python", file.modified, cells))
    elif language := formats.language_of(name):
        if kind := formats.document(head):
            raise Unreadable(f"is {kind}, not code saved as plain text")
        content = file.read(MAX_SOURCE_BYTES)
        budget.sources.spend()
        budget.code.spend(len(content))
        if (text := decode(content, language)) is None:
            raise Unreadable("is not plain text")
        contents.code.append(Code(parts, text, language, file.modified))
    elif not litter.is_output(name, head):
        contents.others.append((parts, file))


def _unpack(parts: Parts, file: File, budget: Budget, depth: int) -> Contents:
    def top() -> Folder:
        return open_archive(parts[-1], file.read(MAX_ARCHIVE_BYTES), budget)

    try:
        inner = gather(top, budget, parts, depth + 1)
    except Refused as held:
        return Contents(left_out=[(parts, f"was refused, because it holds {held}")])
    if not (inner.code or inner.others or inner.left_out):
        inner.left_out.append((parts, "holds no files of your own"))
    return inner


def _precedence(parts: Parts, inner: Contents) -> tuple[int, float, Parts]:
    """Nearest to the top first, then the one with the newest code."""
    return len(parts), -max((code.modified for code in inner.code), default=0), parts


def _merge(contents: Contents, parts: Parts, inner: Contents) -> None:
    """Take an archive whole or not at all, so that two attempts are never mixed."""
    taken = {plain_name(code.parts[-1]) for code in contents.code if code.cells is None}
    if any(plain_name(code.parts[-1]) in taken for code in inner.code):
        reason = "was passed over, because it repeats files of another archive, which is graded"
        contents.left_out.append((parts, reason))
    else:
        contents.code += inner.code
        contents.others += inner.others
        contents.left_out += inner.left_out
