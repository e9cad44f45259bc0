"""Lists a student's tar, whose extended headers `tarfile` would parse and keep without bound."""

import io
import tarfile
from collections.abc import Iterator

from pokergrade.intake.limits import MAX_TAR_HEADER_BYTES, MAX_TAR_INDEX_BYTES, MB, OverLimit

_MOST_SHARED = 20
"""Keys of global headers, which are copied for every member. Git writes one."""
_EXCESS = (
    f"tar headers of more than {MAX_TAR_HEADER_BYTES // MB} MB for one file, or "
    f"{MAX_TAR_INDEX_BYTES // MB} MB in all"
)


class _Metered(io.BytesIO):
    listing = True
    in_member = in_all = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.listing:
            return super().read(size)
        self.in_member += size or 0
        if (size or 0) < 0 or self.in_member > MAX_TAR_HEADER_BYTES:
            raise OverLimit(_EXCESS)
        data = super().read(size)
        self.in_all += len(data) - data.count(0)  # An ordinary header is mostly padding.
        if self.in_all > MAX_TAR_INDEX_BYTES:
            raise OverLimit(_EXCESS)
        return data


def list_tar(content: bytes) -> tuple[tarfile.TarFile, Iterator[tarfile.TarInfo]]:
    """The archive and its members. Their contents may be read once all have been listed."""
    stream = _Metered(content)
    archive = tarfile.TarFile(fileobj=stream, encoding="utf-8")

    def members() -> Iterator[tarfile.TarInfo]:
        for info in archive:
            if len(archive.pax_headers) > _MOST_SHARED:
                raise OverLimit(f"more than {_MOST_SHARED} global tar headers")
            stream.in_member, info.pax_headers = 0, {}
            yield info
        stream.listing = False

    return archive, members()
