"""Opens a zip or tar archive as a folder, without unpacking it."""

import bz2
import calendar
import copy
import gzip
import io
import lzma
import posixpath
import re
import shutil
import stat
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from pokergrade.intake import limits
from pokergrade.intake.limits import MB, Budget, OverLimit
from pokergrade.intake.tree import (
    LINK,
    SPECIAL,
    File,
    Folder,
    Parts,
    Refused,
    Unreadable,
    unreadable,
)
from pokergrade.result import visible

_Member = tuple[str, File]
_Decompressor = Callable[[Any], io.BufferedIOBase]

_DECOMPRESSORS: dict[bytes, _Decompressor] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_LONG_HEADERS = (
    f"tar headers of more than {limits.MAX_TAR_HEADER_BYTES // MB} MB for one file, or "
    f"{limits.MAX_TAR_INDEX_BYTES // MB} MB in all"
)
_LONGEST_LINK = 4096
_ZIP_ENTRY = b"PK\x01\x02"
_ZIP_ENCRYPTED = 0x1
_ZIP_UTF8_NAME = 0x800
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


def open_archive(name: str, content: bytes, budget: Budget) -> Folder:
    """The top folder of an archive. The content decides the format, whatever the name says."""
    budget.archives.spend()
    budget.unpacked.spend(len(content))
    with _damage_reported():
        members = list(_members(name, content, budget))
    for path, _ in members:
        if _points_outside(path):
            raise Refused(_leads_outside("path", path))
    return _top_folder(members)


def open_class_archive(path: Path) -> Folder:
    """The top folder of a whole class's archive, which stays open for as long as it is used.

    Only its index is read. The limits apply to each student's part, as that is read.
    """
    with _damage_reported():
        with path.open("rb") as file:
            head = file.read(tarfile.BLOCKSIZE)
        decompressor = _decompressor(head)
        if not (decompressor or _is_tar(head)):
            return _top_folder(_zip_members(zipfile.ZipFile(path)))
        # A compressed tar can only be read from its start, so it is decompressed once.
        plain = tempfile.TemporaryFile() if decompressor else path.open("rb")  # noqa: SIM115
        try:
            if decompressor:
                with decompressor(path) as stream:
                    shutil.copyfileobj(stream, plain)
                plain.seek(0)
            archive = tarfile.TarFile(fileobj=plain, encoding="utf-8")
        except BaseException:
            plain.close()
            raise
        weakref.finalize(archive, plain.close)
        return _top_folder(_tar_members(archive, archive))


def _top_folder(members: Iterable[_Member]) -> Folder:
    """Of two members with one path, the later wins."""
    return _folder(
        [
            (
                parts,
                unreadable(_leads_outside("path", path), Refused)
                if _points_outside(path)
                else file,
            )
            for path, file in members
            if (parts := _parts(path))
        ]
    )


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (OverLimit, Refused, Unreadable):
        raise
    except Exception as error:  # Bad bytes raise a dozen undocumented types in these libraries.
        raise Unreadable("is damaged or incomplete") from error


def _members(name: str, content: bytes, budget: Budget) -> Iterator[_Member]:
    decompressor = _decompressor(content)
    plain = _decompressed(decompressor, content, budget) if decompressor else content
    if _is_tar(plain):
        stream = _MeteredTar(plain)
        archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")
        yield from _tar_members(archive, stream.headers(archive, budget))
    elif decompressor:  # One compressed file, such as `project2.py.gz`.
        yield name.rpartition(".")[0] or name, File(len(plain), lambda count: plain[:count])
    else:
        # Counted first, because opening a zip parses its whole index.
        budget.entries.spend(content.count(_ZIP_ENTRY))
        yield from _zip_members(zipfile.ZipFile(io.BytesIO(content)))


def _decompressor(head: bytes) -> _Decompressor | None:
    return next((each for start, each in _DECOMPRESSORS.items() if head.startswith(start)), None)


def _decompressed(decompressor: _Decompressor, content: bytes, budget: Budget) -> bytes:
    plain = io.BytesIO()
    with decompressor(io.BytesIO(content)) as stream:
        while chunk := stream.read(MB):
            budget.unpacked.spend(plain.write(chunk))
    return plain.getvalue()


def _is_tar(content: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(content[: tarfile.BLOCKSIZE], "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return False
    return True


class _MeteredTar(io.BytesIO):
    """A student's tar, whose extended headers `tarfile` would parse and keep without bound."""

    _listing = True
    _in_member = _in_all = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if not self._listing:
            return super().read(size)
        self._in_member += size or 0
        if (size or 0) < 0 or self._in_member > limits.MAX_TAR_HEADER_BYTES:
            raise OverLimit(_LONG_HEADERS)
        data = super().read(size)
        self._in_all += len(data) - data.count(0)  # An ordinary header is mostly padding.
        if self._in_all > limits.MAX_TAR_INDEX_BYTES:
            raise OverLimit(_LONG_HEADERS)
        return data

    def headers(self, archive: tarfile.TarFile, budget: Budget) -> Iterator[tarfile.TarInfo]:
        """Each member's header. Their contents may be read once all have been listed."""
        for info in archive:
            if len(archive.pax_headers) > limits.MAX_TAR_GLOBAL_KEYS:
                raise OverLimit(f"more than {limits.MAX_TAR_GLOBAL_KEYS} global tar headers")
            budget.entries.spend()
            self._in_member, info.pax_headers = 0, {}
            yield info
        self._listing = False


def _tar_members(archive: tarfile.TarFile, headers: Iterable[tarfile.TarInfo]) -> Iterator[_Member]:
    earlier: dict[str, File] = {}
    for info in headers:
        if info.isdir():
            continue
        if info.isreg():
            file = File(info.size, partial(_tar_head, archive, info), info.mtime)
        elif info.islnk():  # How tar stores a second name for a file that it already holds.
            file = earlier.get(info.linkname) or _link(info.name, info.linkname, start="")
        else:
            file = _link(info.name, info.linkname) if info.issym() else SPECIAL
        earlier[info.name] = file
        yield info.name, file


def _tar_head(archive: tarfile.TarFile, info: tarfile.TarInfo, count: int) -> bytes:
    with _damage_reported():
        stream = archive.extractfile(info)
        return stream.read(count) if stream else b""


def _zip_members(archive: zipfile.ZipFile) -> Iterator[_Member]:
    for info in archive.infolist():
        if not info.filename.endswith(("/", "\\")):
            yield _zip_name(info), _zip_file(archive, info)


def _zip_name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & _ZIP_UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return info.filename.encode("cp437").decode()
    return info.filename


def _zip_file(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File:
    if stat.S_ISLNK(info.external_attr >> 16):
        return File(0, partial(_zip_link, archive, info))
    if info.flag_bits & _ZIP_ENCRYPTED:
        return unreadable("is locked with a password")
    if info.compress_type not in _ZIP_METHODS:
        return unreadable("is compressed by an unusual method that cannot be read")
    year, month, *rest = info.date_time
    modified = calendar.timegm((year, min(max(month, 1), 12), *rest))
    return File(info.file_size, partial(_zip_head, archive, info), modified)


def _zip_link(archive: zipfile.ZipFile, info: zipfile.ZipInfo, count: int) -> bytes:
    target = _zip_head(archive, info, _LONGEST_LINK).decode(errors="replace")
    return _link(_zip_name(info), target).head(count)


def _zip_head(archive: zipfile.ZipFile, info: zipfile.ZipInfo, count: int) -> bytes:
    with _damage_reported():
        if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            with archive.open(info) as stream:
                return stream.read(count)
        head = _expand(archive, info, min(count, info.file_size))
        if count >= info.file_size and zlib.crc32(head) != info.CRC:
            raise zipfile.BadZipFile(info.filename)
        return head


def _expand(archive: zipfile.ZipFile, info: zipfile.ZipInfo, count: int) -> bytes:
    """The start of a bzip2 or LZMA member, which zipfile would expand without any bound."""
    stored = copy.copy(info)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, info.compress_size
    del stored.CRC
    with archive.open(stored) as stream:
        packed = stream.read(count + MB)  # bzip2 gives nothing until it has a whole block.
    if info.compress_type == zipfile.ZIP_BZIP2:
        return bz2.BZ2Decompressor().decompress(packed, count)
    # After four bytes come the five of settings that start an `.lzma` file, but not its size.
    alone = packed[4:9] + b"\xff" * 8 + packed[9:]
    decompressor = lzma.LZMADecompressor(lzma.FORMAT_ALONE, limits.MAX_UNPACKED_BYTES)
    return decompressor.decompress(alone, count)


def _link(path: str, target: str, start: str | None = None) -> File:
    """A link refuses its archive only when read, as every virtual environment has such links."""
    start = posixpath.dirname(path) if start is None else start
    reached = posixpath.normpath(posixpath.join(start, target.replace("\\", "/")))
    outside = _points_outside(f"{reached}/") or re.match(r"[A-Za-z]:", target)
    return unreadable(_leads_outside("link", path), Refused) if outside else LINK


def _points_outside(path: str) -> bool:
    return bool(re.search(r"^([A-Za-z]:)?[/\\]|(^|[/\\])\.\.[/\\]", path))


def _leads_outside(kind: str, path: str) -> str:
    return f"the {kind} `{visible(path[:200])}`, which leads outside it"


def _parts(path: str) -> Parts:
    """The names in a member's path, less any that would lead out of the archive."""
    names = path.replace("\\", "/").split("/", 4 * limits.MAX_FOLDER_DEPTH)
    return tuple(name for name in names if name not in ("", ".", ".."))


def _folder(members: list[tuple[Parts, File]]) -> Folder:
    files: dict[str, File] = {}
    inside: dict[str, list[tuple[Parts, File]]] = defaultdict(list)
    for parts, file in members:
        if len(parts) == 1:
            files[parts[0]] = file
        else:
            inside[parts[0]].append((parts[1:], file))
    return Folder(files, {name: partial(_folder, inner) for name, inner in inside.items()})
