"""Touches the files that a user names, turning each failure into a `UsageError`."""

from pathlib import Path

from pokergrade.errors import UsageError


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
    direct = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if direct else path.with_name(f".{path.name[-100:]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            if not direct:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(
            f"`{path}` cannot be written: {error.strerror}. Close it if it is open elsewhere, free "
            "some space, or choose another place."
        ) from None
