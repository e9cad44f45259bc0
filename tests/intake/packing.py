"""Packs the same files as a folder, a zip or a tar."""

import io
import tarfile
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path

Files = Mapping[str, bytes]

CODE = b"print('hello')\n"


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED, year: int = 2024) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Some tests repeat a name on purpose.
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), content, method)
    return buffer.getvalue()


def tarred(files: Files, *special: tarfile.TarInfo) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
        for info in special:
            archive.addfile(info)
    return buffer.getvalue()


def write(folder: Path, files: Files) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def code(*names: str) -> dict[str, bytes]:
    return dict.fromkeys(names, CODE)
