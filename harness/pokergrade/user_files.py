"""Touches the files that a user names, turning each failure into a `UsageError`."""

import hashlib
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path

from pokergrade.errors import UsageError

_USUAL_CURE = "Close it if it is open elsewhere, free some space, or choose another place."


def read_bounded(path: Path, most_bytes: int) -> bytes:
    """A file's content. One that is too long is refused without being read to its end."""
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise UsageError(f"`{path}` cannot be read: {error.strerror}. Check the path.") from None
    if len(content) > most_bytes:
        raise UsageError(f"`{path}` is over {most_bytes:,} bytes. Is it the right file?")
    return content


def save(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    try:
        _write(path, content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise unwritable(path, error, _USUAL_CURE) from None


def save_new(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    refusal: str,
    ours: Collection[str] = (),
    cure: str | None = None,
) -> None:
    """Write files into a folder, or none of them if one would replace something of the user's.

    `ours` names what an earlier run wrote there and nobody has changed, which is replaced or
    removed. A file that is already right is left alone. `refusal` is as for `confirm_free`.
    `cure` is for a command that makes the folder: it is told of the place that cannot be made.
    """
    right = unchanged(folder, {name: sha256(content) for name, content in files.items()})
    for name in files:
        if name not in right and name not in ours:
            confirm_free(folder / name, refusal)
    for name in ours:
        if name not in files:
            _remove(folder, Path(name))
    for name in (each for each in files if each not in right):
        path = folder / name
        try:
            _write(path, files[name])
        except OSError as error:
            place = error.filename if cure and not os.path.isdir(path.parent) else path
            raise unwritable(place, error, cure or _USUAL_CURE) from None


def confirm_free(path: Path, refusal: str) -> None:
    """Refuse a path where anything is, even a broken link. `refusal` may mention `{path}`."""
    if os.path.lexists(path):
        raise UsageError(refusal.format(path=path))


def sha256(content: bytes) -> str:
    """The digest by which a file is known to be as it was written."""
    return hashlib.sha256(content).hexdigest()


def unchanged(
    folder: Path, digests: Mapping[str, str], digest: Callable[[bytes], str] = sha256
) -> set[str]:
    """The names whose files have these digests. A link is the user's, wherever it leads."""
    names = set()
    for name, expected in digests.items():
        path = folder / name
        with suppress(OSError):
            if path.is_file() and not path.is_symlink() and digest(path.read_bytes()) == expected:
                names.add(name)
    return names


def unwritable(path: Path | str, error: OSError, cure: str) -> UsageError:
    """What to raise when writing fails."""
    return UsageError(f"`{path}` cannot be written: {error.strerror}. {cure}")


def _write(path: Path, content: bytes) -> None:
    direct = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if direct else path.with_name(f".{path.name[-100:]}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        if not direct:
            draft.unlink(missing_ok=True)


def _remove(folder: Path, file: Path) -> None:
    """The file, and each folder that this leaves empty."""
    with suppress(OSError):
        (folder / file).unlink()
        for parent in file.parents[:-1]:
            (folder / parent).rmdir()
