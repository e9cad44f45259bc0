"""The files found in a submission, and how archives and files that were sent again join them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pokergrade.intake.matching import is_set_aside, plain_name
from pokergrade.intake.relations import (
    is_about_cards,
    is_correction,
    moved_into,
    names_used,
    place_of,
    replacements,
    spelling,
)
from pokergrade.intake.submission import Cell, Language, Source
from pokergrade.intake.tree import File, Parts

_SAME_UPLOAD_SECONDS = 60


@dataclass(frozen=True)
class CodeFile:
    """A file of code whose final path is not yet known."""

    parts: Parts
    text: str
    language: Language
    modified: float
    cells: tuple[Cell, ...] | None = None
    mended: bool = False
    """Whether invisible characters were taken out of it."""

    @property
    def source(self) -> Source:
        """Under the whole of its path."""
        return Source("/".join(self.parts), self.text, self.language, self.cells)


class LeftOut(NamedTuple):
    """A file or folder that is not used."""

    parts: Parts
    reason: str
    """It follows the name: "is a link"."""
    may_hold_work: bool = True


@dataclass
class Gathered:
    """Everything handed in, litter aside. An archive that was opened counts as a folder."""

    code: list[CodeFile] = field(default_factory=list)
    others: list[tuple[Parts, File]] = field(default_factory=list)
    archives: list[tuple[Parts, File]] = field(default_factory=list)
    """Those not opened yet."""
    left_out: list[LeftOut] = field(default_factory=list)
    _unpacked: set[str] = field(default_factory=set)
    """The plain names of the files of code that were taken from archives."""

    @property
    def files(self) -> list[CodeFile]:
        """The code that is not in notebooks."""
        return [code for code in self.code if code.cells is None]

    def add_archive(self, parts: Parts, inner: "Gathered", *, beneath: bool) -> None:
        """Take an archive, which may lie `beneath` loose code. Two attempts are never mixed."""
        if any(plain_name(code.parts[-1]) in self._unpacked for code in inner.code):
            self._pass_over(parts, inner, "it repeats files of another archive, which is graded")
        elif beneath:
            self._add_beneath(parts, inner)
        else:
            self._unpacked |= {plain_name(code.parts[-1]) for code in inner.files}
            self.code += inner.code
            self.others += inner.others
            self.left_out += inner.left_out

    def _add_beneath(self, parts: Parts, inner: "Gathered") -> None:
        """Take from an archive what the loose files beside it neither replace nor make needless."""
        loose = {code.source.path: code for code in self.files}
        replaced = replacements(loose, [code.source.path for code in inner.files])
        kept = [code for code in inner.code if code.source.path not in replaced]
        if inner.code and (
            is_set_aside(parts[-1])
            or not is_correction(replaced, len(inner.code))
            or not any(is_about_cards(code.source) for code in kept)
            or moved_into((c.source for c in self.files), (c.source.path for c in kept))
        ):
            self._pass_over(parts, inner, "there is code outside it")
            return
        self._unpacked |= {plain_name(code.parts[-1]) for code in inner.files}
        top = shared_folder([code.parts for code in self.files])
        inner_top = shared_folder([code.parts for code in inner.code]) or parts

        def moved(path: Parts) -> Parts:
            return (*top, *path[len(shared_folder([path, (*inner_top, "")])) :])

        for old in inner.files:
            if new := loose.pop(replaced.get(old.source.path, ""), None):
                place = place_of(new.source.path, "/".join(moved(old.parts)))
                self._replace(old, new, tuple(place.split("/")), old.parts)
        self.code += [replace(code, parts=moved(code.parts)) for code in kept]
        self.others += [(moved(path), file) for path, file in inner.others]
        self.left_out += inner.left_out

    def take_resent_files(self) -> None:
        """Let `deck_fixed.py` stand for `deck.py`, where a download shows that it came later."""
        dated = sorted((code for code in self.files if code.modified), key=lambda c: c.modified)
        if not dated or dated[-1].modified - dated[0].modified <= _SAME_UPLOAD_SECONDS:
            return
        used = names_used(code.source for code in dated)
        unused = [code for code in dated if spelling(code.parts[-1]) not in used]
        for old in (code for code in dated if code in self.code):
            later = {
                code.parts[-1]: code
                for code in unused
                if code.parts[:-1] == old.parts[:-1]
                and code.modified > old.modified + _SAME_UPLOAD_SECONDS
                and code in self.code
            }
            for name in replacements(later, old.parts[-1:]).values():
                *folder, place = (*old.parts[:-1], place_of(name, old.parts[-1]))
                self.code.remove(old)
                shown = (*folder, f"{old.parts[-1]} (earlier)")
                self._replace(old, later[name], (*folder, place), shown)

    def _replace(self, old: CodeFile, new: CodeFile, place: Parts, shown: Parts) -> None:
        self.code[self.code.index(new)] = replace(new, parts=place)
        self.left_out.append(
            LeftOut(shown, f"was replaced by `{new.parts[-1]}`", old.text != new.text)
        )

    def _pass_over(self, parts: Parts, inner: "Gathered", why: str) -> None:
        texts = {code.text for code in self.code}
        differs = any(code.text not in texts and is_about_cards(code.source) for code in inner.code)
        unread = any(each.may_hold_work for each in inner.left_out)
        self.left_out.append(LeftOut(parts, f"was passed over, because {why}", differs or unread))


def shared_folder(paths: Sequence[Parts]) -> Parts:
    """The deepest folder that holds all these files."""
    shared: list[str] = []
    for names in zip(*(parts[:-1] for parts in paths), strict=False):
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return tuple(shared)
