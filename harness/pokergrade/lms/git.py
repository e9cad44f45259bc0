"""A folder of git clones, named `<assignment>-<login>` or by login alone."""

import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from pokergrade.course.class_list import Receipt, RosterRules
from pokergrade.course.roster.reading import ColumnKind, IdColumn
from pokergrade.intake.formats import about_the_class, split_ending
from pokergrade.intake.limits import MB
from pokergrade.lms.attempts import Attempt, common_prefix
from pokergrade.lms.download import Download, nfc
from pokergrade.lms.system import System

_COMMIT = re.compile(r"[0-9a-f]{40}")
_COMMITTED = re.compile(rb"^committer .* (\d+) [-+]\d{4}$", re.M)
_ENDINGS = ("py", "ipynb", "cpp", "cc", "cxx", "c++", "h", "hpp", "zip", "tgz", "tar", "rtf")
_CODE = (*(f":(icase)*.{each}{more}" for each in _ENDINGS for more in ("", ".*")), ":(exclude).*")
"""What may hold graded code. Hidden folders, such as the kit's own, do not."""
_TIMEOUT_SECONDS = 10
_FEW = 3


def _attempts(download: Download, expected: Sequence[str]) -> list[Attempt]:
    """The files as they are checked out, with the time of the last commit that changed code."""
    folders = sorted(download.top.folders)
    clones = [name for name in folders if ".git" in download.inside(name).top.folders]
    # One clone inside the only folder of a class is that student's repository.
    if 2 * len(clones) <= len(folders) or (download.at and not clones[1:]):
        return []
    prefix = _prefix(clones, download.path.name if download.path else "".join(download.at[-1:]))
    found = []
    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "refs").mkdir()
        Path(empty, "config").write_bytes(b"[core]\nbare = true\n")
        Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        for name in folders:
            git = download.inside(name)
            git = git.inside(".git") if ".git" in git.top.folders else git.without(git.names)
            commit = _head(git)
            receipt = Receipt(
                student=name.removeprefix(prefix) or name,
                aliases=(nfc(name),) if prefix and name.startswith(prefix) else (),
                submitted=_commit_time(git.path, commit, empty) if commit and git.path else None,
                attempt=f"The files checked out at commit `{commit[:7]}`." if commit else "",
            )
            found.append(Attempt(receipt, {name: ""}))
    # Work that came by other means lies beside the clones, as in any class's folder.
    loose = [name for name in sorted(download.top.files) if not about_the_class(name)]
    return found + [
        Attempt(Receipt(student=split_ending(n)[0]), {n: n}, named_after_student=True)
        for n in loose
    ]


def _prefix(names: Sequence[str], parent: str) -> str:
    """What the clones' names share, up to a hyphen. An odd one out does not change it."""
    # GitHub Classroom names the folder after the assignment, which settles it for any class.
    assignment = re.sub(r"(?<=-)(submissions|\d\d-\d\d-\d{4}(-\d\d){3})\Z", "", parent)
    if assignment != parent and any(name.startswith(assignment) for name in names):
        return assignment
    [(first, _)] = Counter(name.partition("-")[0] for name in names).most_common(1)
    alike = [name for name in names if name.startswith(f"{first}-")]
    if 2 * len(alike) <= len(names):
        return ""
    if all(name.startswith(f"{alike[0]}-") for name in alike[1:]) and alike[2:]:
        return f"{alike[0]}-"  # The first is the starter's own repository.
    shared = common_prefix(alike, "-") + "-"
    # Two logins may well start alike, so among few the prefix ends at a number, as `hw3-` does.
    if len(alike) < _FEW and (numbered := re.match(r".*\d-", shared)):
        return numbered[0]
    return re.sub(r"(?<![^-])(group|team)-\Z", "", shared)


def _head(git: Download) -> str:
    """The id of the commit that is checked out, read from the repository's own files."""
    head = git.text("HEAD", MB).strip()
    if head.startswith("ref: "):
        ref, folder = head.removeprefix("ref: "), git
        *parents, name = ref.split("/")
        for part in parents:
            folder = folder.inside(part) if part in folder.top.folders else folder
        packed = re.search(rf"^(\w+) {re.escape(ref)}$", git.text("packed-refs", MB), re.M)
        head = folder.text(name, MB).strip() or (packed[1] if packed else "")
    return head if _COMMIT.fullmatch(head) else ""


def _commit_time(git: Path, commit: str, empty: str) -> datetime | None:
    """That of the last change to code. A shallow clone has no history to show it."""
    changed = _ask(git, empty, "rev-list", "--max-count=1", commit, "--", *_CODE).decode().strip()
    shown = _ask(git, empty, "cat-file", "commit", changed or commit)
    with suppress(OSError, ValueError, OverflowError):
        if found := _COMMITTED.search(shown):
            return datetime.fromtimestamp(int(found[1]), timezone.utc)
    return None


def _ask(git: Path, empty: str, *arguments: str) -> bytes:
    """Git is given an empty repository and the clone's objects, so it never sees its settings."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings |= {"GIT_DIR": empty, "GIT_OBJECT_DIRECTORY": str(git.absolute() / "objects")}
    try:
        return subprocess.run(
            ["git", *arguments],
            cwd=empty,
            env=settings,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_SECONDS,
        ).stdout
    except (OSError, subprocess.SubprocessError, ValueError):
        return b""


def _id_columns(columns: Sequence[IdColumn]) -> list[IdColumn] | None:
    return [each for each in columns if each.kind is ColumnKind.GITHUB][:1] or None


SYSTEM = System(attempts=_attempts, roster_rules=RosterRules(id_columns=_id_columns))
