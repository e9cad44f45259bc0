"""Knows what tools leave behind in a student's folder."""

import re

from pokergrade.intake.tree import Folder

PACKED = "submission.zip"
"""What `pack` leaves beside the work."""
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


def tidy(name: str, folder: Folder) -> Folder:
    """The folder without its litter."""
    is_build_tree = "CMakeCache.txt" in folder.files and "CMakeLists.txt" not in folder.files
    if is_build_tree or "conda-meta" in folder.folders:
        return Folder()
    # Beginners save their work in the top of a virtual environment, so only its own parts go.
    is_environment = "pyvenv.cfg" in folder.files or name.lower() == "venv"
    own = _ENVIRONMENT_FOLDERS if is_environment else set()
    return Folder(
        {
            name: file
            for name, file in folder.files.items()
            if not (is_litter(name) or is_built(name) or name.lower() in own)
        },
        {
            name: listing
            for name, listing in folder.folders.items()
            if not (is_litter(name) or name.lower() in own)
        },
    )
