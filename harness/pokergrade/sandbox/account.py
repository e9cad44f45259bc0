"""The unprivileged user that root's children run as, when `POKERGRADE_USER` names one."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pokergrade.errors import UsageError


@dataclass(frozen=True)
class Account:
    """A user, with its own group and no other."""

    name: str
    uid: int
    gid: int

    def can_read(self, path: Path) -> bool:
        """Whether its mode, and that of every folder above it, lets this user in."""
        path = path.resolve()
        return self._may(path, os.R_OK) and all(self._may(each, os.X_OK) for each in path.parents)

    def _may(self, path: Path, right: int) -> bool:
        found = path.stat()
        shift = 6 if found.st_uid == self.uid else 3 if found.st_gid == self.gid else 0
        return bool(found.st_mode >> shift & right)


def account() -> Account | None:
    """None when children run as the grader does."""
    name = os.environ.get("POKERGRADE_USER")
    if sys.platform == "win32" or not name or os.geteuid() != 0:
        return None
    import pwd

    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        entry = None
    if entry is None or entry.pw_uid == 0:
        raise UsageError(
            f"POKERGRADE_USER is `{name}`, which is not an unprivileged user of this machine. "
            "Name one, such as `nobody`."
        )
    return Account(name, entry.pw_uid, entry.pw_gid)


def within_reach(path: Path) -> bool:
    """Whether a child's user can read it."""
    user = account()
    return user is None or user.can_read(path)


def confirm_reach(paths: Iterable[Path]) -> None:
    """Refuse to go on if a child's user cannot read something that it needs."""
    for path in paths if (user := account()) else ():
        if user and path.exists() and not user.can_read(path):
            raise UsageError(
                f"Student code is to run as `{user.name}` (POKERGRADE_USER), who cannot read "
                f"`{path}`. Keep Python, pokergrade's environment, the compiler and TMPDIR in "
                "folders that every user can read, or unset POKERGRADE_USER."
            )


def grant_writing(paths: Iterable[Path]) -> None:
    """Let a child's user write these files and folders."""
    if user := account():
        for path in _trees(paths):
            os.chown(path, user.uid, user.gid, follow_symlinks=False)


def revoke_writing(folder: Path) -> None:
    """Leave what a child made for later children to read, but not to change."""
    if account():
        for path in _trees([folder]):
            os.chown(path, 0, 0, follow_symlinks=False)
        grant_reading(folder)


def grant_reading(top: Path) -> None:
    """Let a child's user read a file or folder of ours and not write it, whatever the umask."""
    for path in _trees([top]) if account() else ():
        if not stat.S_ISLNK(mode := path.lstat().st_mode):
            path.chmod(0o755 if mode & stat.S_IXUSR else 0o644)


def grant_passage(folder: Path) -> None:
    """Let a child's user reach what is in a folder, without listing it."""
    if account():
        folder.chmod(0o711)


def _trees(tops: Iterable[Path]) -> Iterator[Path]:
    for top in filter(Path.exists, tops):
        yield top
        for folder, folders, files in os.walk(top):
            yield from (Path(folder, name) for name in (*folders, *files))
