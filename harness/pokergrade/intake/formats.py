"""Tells what a file is, from its name and its bytes."""

import codecs
import re
from contextlib import suppress
from typing import Literal

from pokergrade.decoding import decode
from pokergrade.intake.submission import Language

HEAD_BYTES = 4096
"""How much of a file is enough to tell its kind."""

Role = Literal["module", "unit", "header"]

_ROLES: dict[str, Role] = {
    "py": "module",
    **dict.fromkeys(("cpp", "cc", "cxx", "c++"), "unit"),
    **dict.fromkeys(("h", "hpp"), "header"),
}
_CODE = "|".join(map(re.escape, _ROLES))
# An editor that hides endings adds a second one: `card.py.py`, `card.py.txt`, `card.py (1).txt`.
_CODE_ENDING = re.compile(rf"\.({_CODE})(?:\.\1)?(?:(?: ?\(\d+\))?\.txt)?\Z", re.I | re.ASCII)
_ANY_ENDING = re.compile(r"(?<=.)(\.tar)?\.(7z|[a-z][a-z0-9]{0,4})\Z", re.IGNORECASE)

_ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".gz", ".bz2", ".xz")
_ARCHIVE_STARTS = (b"PK\x03\x04", b"\x1f\x8b\x08", b"\xfd7zXZ\x00")
_OTHER_ARCHIVE_ENDINGS = (".rar", ".7z", ".zst", ".zipx", ".lz", ".cab", ".sitx", ".dmg", ".iso")
_OTHER_ARCHIVE_STARTS = {b"Rar!\x1a": "rar", b"7z\xbc\xaf": "7z", b"\x28\xb5\x2f\xfd": "zst"}
# Zip files underneath, but nobody packs homework in them.
_PACKAGE_ENDINGS = (".docx", ".xlsx", ".pptx", ".odt", ".ods", ".pages", ".jar", ".whl", ".pyz")
_DOCUMENT_STARTS = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}

_LINE_END = re.compile(r"\r?\r\n|\r")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
# The joiners have a use between letters of some scripts, and in emoji.
_NO_WIDTH = re.compile(
    "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|(?<![^\x00-\x7f])[\u200c\u200d]"
)
_CODING_LINE = re.compile(r"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.A)
_CODING_LINE_REACH = 1000


def role_of(name: str) -> Role | None:
    """The part that a file of code plays, or `None` if the name is not that of code."""
    ending = _CODE_ENDING.search(name)
    return _ROLES[ending[1].lower()] if ending else None


def is_header(name: str) -> bool:
    """Whether it names a C++ header."""
    return role_of(name) == "header"


def is_notebook(name: str) -> bool:
    """Whether it names a Jupyter notebook. A browser may add an ending as it saves one."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def language_of(name: str) -> Language | None:
    """The language that a file's name promises."""
    if role := role_of(name):
        return "python" if role == "module" else "cpp"
    return None


def split_ending(name: str) -> tuple[str, str]:
    """A file's name and its whole ending, such as `.py.txt` or `.tar.gz`."""
    ending = _CODE_ENDING.search(name) or _ANY_ENDING.search(name)
    return (name[: ending.start()], ending[0]) if ending else (name, "")


def is_yaml(name: str) -> bool:
    """Whether this could be a rubric, or a copy of one such as `hw3.yaml.bak`."""
    return bool(re.search(r"\.ya?ml\b", name, re.IGNORECASE))


def is_data(name: str) -> bool:
    """Whether its ending is that of a file for a program to read."""
    return name.lower().endswith((".txt", ".csv", ".tsv", ".json", ".dat", ".bin", ".pkl", ".db"))


def about_the_class(name: str) -> str | None:
    """Why a file that lies beside the students' work is nobody's, if that is so."""
    if re.fullmatch(r"readme(\.(md|txt|rst|html|pdf))?", name, re.IGNORECASE):
        return "it describes the class"
    if is_yaml(name):
        return "a YAML file is a rubric or settings, not a student's work"
    if name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods")):
        return "a spreadsheet is a roster or a list, not a student's work"
    return None


def may_hold_code(name: str) -> bool:
    """Whether a file's name is that of code, a notebook or an archive."""
    return bool(role_of(name) or is_notebook(name) or is_archive(name, b""))


def is_archive(name: str, head: bytes) -> bool:
    """Whether this is, or claims to be, an archive of a kind that can be opened."""
    if name.lower().endswith(_PACKAGE_ENDINGS) or head.startswith(tuple(_OTHER_ARCHIVE_STARTS)):
        return False
    is_tar = head[257:263] in (b"ustar\x00", b"ustar ")
    return is_tar or head.startswith(_ARCHIVE_STARTS) or name.lower().endswith(_ARCHIVE_ENDINGS)


def other_archive(name: str, head: bytes) -> str | None:
    """The kind of an archive that cannot be opened, such as `rar`."""
    for start, kind in _OTHER_ARCHIVE_STARTS.items():
        if head.startswith(start):
            return kind
    return (
        name.lower().rpartition(".")[2] if name.lower().endswith(_OTHER_ARCHIVE_ENDINGS) else None
    )


def document_kind(head: bytes) -> str | None:
    """What a file is, if it is a document that no renaming can make into code."""
    return next((kind for start, kind in _DOCUMENT_STARTS.items() if head.startswith(start)), None)


def source_text(content: bytes, language: Language) -> str | None:
    """A file of code as the same text however it was saved, or `None` if it is not text."""
    if (text := decode(content)) is None:
        return None
    text = _LINE_END.sub("\n", text).lstrip("\ufeff").rstrip("\x00")
    if (trimmed := text.rstrip("\n")).endswith("\x1a"):
        text = trimmed.rstrip("\x1a")
    # A binary file of small numbers is valid UTF-8.
    if "\x00" in text and len(_CONTROL.findall(text)) > max(2, len(text) / 20):
        return None
    return _declare_utf8(text) if language == "python" else text


def without_invisibles(text: str) -> str:
    """Code as it looks, without the no-break spaces and such that come with pasting from a PDF."""
    return text if text.isascii() else _NO_WIDTH.sub("", _ODD_SPACE.sub(" ", text))


def _declare_utf8(text: str) -> str:
    """Update a coding line, so that Python reads the text rightly once it is saved as UTF-8."""
    if declared := _CODING_LINE.match(text[:_CODING_LINE_REACH]):
        with suppress(LookupError):
            if codecs.lookup(declared[1]).name != "utf-8":
                return f"{text[: declared.start(1)]}utf-8{text[declared.end(1) :]}"
    return text
