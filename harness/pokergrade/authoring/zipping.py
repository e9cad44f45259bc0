"""Packs files as a zip whose bytes depend on nothing but those files."""

import io
import zipfile
from collections.abc import Container, Mapping


def zipped(files: Mapping[str, bytes], *, executable: Container[str] = ()) -> bytes:
    """The files in the order given, with no dates, and the same modes on every system."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, whose modes `unzip` honours.
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
