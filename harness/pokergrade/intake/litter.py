"""Knows what tools leave behind in a student's folder."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from pokergrade.intake.formats import is_notebook, language_of, role_of
from pokergrade.intake.limits import Budget
from pokergrade.intake.relations import is_about_cards, names_used, spelling
from pokergrade.intake.submission import Source
from pokergrade.intake.tree import Folder, Refused, Unreadable

PACKED = "submission.zip"
"""What `pack` leaves beside the work."""
KIT_FOLDER = ".pokergrade"
"""It is hidden, so nothing in it is taken for the student's work."""
_NAME = re.compile(
    r"""
    \..* | ~\$.* | .*~ | \#.*\#                                     # hidden files, editors' copies
    | __MACOSX | Thumbs\.db | desktop\.ini | Icon\r | lost\+found | .*:Zone\.Identifier
    | __pycache__ | site-packages | pyvenv\.cfg | node_modules | .*\.(egg|dist)-info
    | nbproject | xcuserdata | DerivedData | .*\.(xcodeproj|xcworkspace) | tempCodeRunnerFile\..*
    | CMakeFiles | cmake-build-.* | CMakeCache\.txt | cmake_install\.cmake | .*\.(dSYM|tlog)
    | timestamp\.txt | submission_secret\.txt                       # nbgrader's
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_BUILT_NAME = re.compile(
    r"(^a\.out|\.(o|obj|a|lib|so|dylib|dll|exe|gch|pch|ipch|pdb|idb|ilk|pyc|pyo))\Z", re.IGNORECASE
)
_EXECUTABLE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90")
# What shows near the start of each kind of report. Other tools' reports are litter just as well.
_REPORT_MARKS = {"json": b'"max_score"', "html": b"<!doctype html", "xml": b"<testsuite"}
_ENVIRONMENT_FOLDERS = {"bin", "etc", "include", "lib", "lib64", "man", "scripts", "share"}
# An editor offers these as places to save in, and beginners accept.
_SAVED_IN = re.compile(
    r"\.v?env.*|\.vscode|\.idea|__pycache__|site-packages|cmake-build-.*|.*\.xcodeproj", re.I
)
_ONLY_TOOLS = {"etc", "lib64", "man", "share", "_deps", "vcpkg_installed"}
_MOST_SAMPLED = 40
_SAMPLE_BYTES = 16 * 1024


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name belongs to a system, an editor or a build tool."""
    return bool(_NAME.fullmatch(name))


def is_built(name: str) -> bool:
    """Whether a compiler wrote the file of this name."""
    return bool(_BUILT_NAME.search(name))


def is_output(name: str, head: bytes) -> bool:
    """Whether a file's first bytes show an executable or an earlier report."""
    mark = _REPORT_MARKS.get(name.rpartition(".")[2].lower())
    return head.startswith(_EXECUTABLE) or (mark is not None and mark in head.lower())


def tidy(name: str, folder: Folder, budget: Budget) -> Folder:
    """The folder without its litter. Of a tool's folders, only the student's work is left."""
    if "conda-meta" in folder.folders:
        return Folder()
    if "CMakeCache.txt" in folder.files and "CMakeLists.txt" not in folder.files:
        return _work_in(name, lambda: folder, budget)
    is_environment = "pyvenv.cfg" in folder.files or name.lower() == "venv"
    own = _ENVIRONMENT_FOLDERS if is_environment else set()
    files = {
        name: file
        for name, file in folder.files.items()
        if not (is_litter(name) or is_built(name) or name.lower() in own)
    }
    if KIT_FOLDER in folder.folders and any(role_of(name) or is_notebook(name) for name in files):
        files.pop(PACKED, None)
    folders: dict[str, Callable[[], Folder]] = {}
    for inner, listing in folder.folders.items():
        if _SAVED_IN.fullmatch(inner) or inner.lower() in own - _ONLY_TOOLS:
            folders[inner] = partial(_work_in, inner, listing, budget)
        elif not (is_litter(inner) or inner.lower() in own):
            folders[inner] = listing
    return Folder(files, folders)


def _work_in(name: str, listing: Callable[[], Folder], budget: Budget) -> Folder:
    """The code about cards in a tool's folder, and the files beside it that it names."""
    try:
        folder = listing()
    except Unreadable:
        return Folder()
    if "conda-meta" in folder.folders:
        return Folder()
    names = [each for each in sorted(folder.files) if not (is_litter(each) or is_built(each))]
    names = [each for each in names if each.removesuffix(".py") not in sys.stdlib_module_names]
    code = [(each, language) for each in names if (language := language_of(each))]
    work = {}
    for each, language in code[:_MOST_SAMPLED]:
        budget.files.spend()
        with suppress(Unreadable, Refused):
            start = folder.files[each].head(_SAMPLE_BYTES).replace(b"\0", b"")
            if is_about_cards(source := Source(each, start.decode(errors="replace"), language)):
                work[each] = source
    used = names_used(work.values())
    return Folder(
        {each: folder.files[each] for each in names if each in work or spelling(each) in used},
        {
            inner: partial(_work_in, inner, listed, budget)
            for inner, listed in folder.folders.items()
            if name != "site-packages"
            and inner.lower() not in _ONLY_TOOLS
            and (_SAVED_IN.fullmatch(inner) or not is_litter(inner))
        },
    )
