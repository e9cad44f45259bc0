"""No name or byte in an archive raises, or leads outside a scratch folder."""

import gzip
import random
import stat
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from intake.packing import CODE, code, tarred, write, zipped
from pokergrade.intake import Submission, read_submission
from pokergrade.result import visible


def read_safely(archive: bytes) -> Submission:
    """Read an archive, and write what it held as a runner would."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        submission = read_submission(write(folder, {"hw.zip": archive}) / "hw.zip")
        names = [*(source.path for source in submission.sources), *submission.data]
        for name in names:
            assert folder / "scratch" in (folder / "scratch" / name).resolve().parents
            assert not {"", ".", ".."} & set(name.split("/"))
        write(folder / "scratch", code(*names))
    assert len(set(names)) == len(names)
    assert (submission.problem is None) == bool(submission.sources)
    for text in (*submission.found, *submission.notes, submission.problem or ""):
        assert visible(text) == text
    return submission


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["./hw//card.py", "hw\\deck.py"], ["card.py", "deck.py"]),
        (["card.py", "card.py/deck.py"], ["card.py", "card.py (2)/deck.py"]),
        (["card.py", "hw", "hw/deck.py"], ["card.py", "hw/deck.py"]),
        (["caf\udce9.py", "caf\udce8.py"], ["caf_ (2).py", "caf_.py"]),
        (["e\u0301.py"], ["é.py"]),
        (["a\n\x1b.py"], ["a__.py"]),
        (["é" * 500 + ".py"], ["é" * 98 + ".py"]),
        (["a.py", ("d" * 200 + "/") * 30 + "b.py"], ["a.py", "d" * 200 + "/b.py"]),
    ],
)
def test_odd_names_are_made_safe(names: list[str], expected: list[str]) -> None:
    assert [source.path for source in read_safely(tarred(code(*names))).sources] == expected


@pytest.mark.parametrize("path", ["../../card.py", "/home/ab12/card.py", "C:\\a.py", "../.profile"])
def test_a_path_that_leads_outside_refuses_the_archive(path: str) -> None:
    for pack in (zipped, tarred):
        assert "leads outside it" in str(read_safely(pack(code("card.py", path))).problem)


def test_the_links_of_a_virtual_environment_cost_nothing() -> None:
    link = tarfile.TarInfo("env/bin/python")
    link.type, link.linkname = tarfile.SYMTYPE, "/usr/bin/python3"
    assert read_safely(tarred(code("card.py", "env/pyvenv.cfg"), link)).found == ("card.py",)


def test_a_zip_name_in_undeclared_utf8_is_understood() -> None:
    archive = zipped(code("cafXX.py")).replace(b"XX", "é".encode())
    assert read_safely(archive).found == ("café.py",)


@pytest.mark.parametrize(
    ("kind", "target", "expected"),
    [
        (tarfile.SYMTYPE, "../outside.py", []),
        (tarfile.SYMTYPE, "card.py", ["card.py"]),
        (tarfile.LNKTYPE, "../outside.py", []),
        (tarfile.LNKTYPE, "deck.py", ["card.py"]),
        (tarfile.LNKTYPE, "card.py", ["card.py", "deck.py"]),
        (tarfile.FIFOTYPE, "", ["card.py"]),
        (tarfile.CHRTYPE, "", ["card.py"]),
    ],
)
def test_special_tar_members(kind: bytes, target: str, expected: list[str]) -> None:
    info = tarfile.TarInfo("deck.py")
    info.type, info.linkname = kind, target
    submission = read_safely(tarred(code("card.py"), info))
    assert [source.path for source in submission.sources] == expected


def test_a_link_in_a_zip_is_not_code(tmp_path: Path) -> None:
    info = zipfile.ZipInfo("card.py")
    info.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(tmp_path / "hw.zip", "w") as archive:
        archive.writestr(info, "deck.py")
    assert "is a link" in str(read_submission(tmp_path / "hw.zip").problem)


PIECES = ["/", "/", "\\", "..", ".", " ", "a", "A", "a.py", ".py", ".txt", "C:", "é" * 150, " (2)"]
NAMES = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=1, max_size=6).map("".join)


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(NAMES, max_size=8))
def test_any_names_are_safe(names: list[str]) -> None:
    files = code(*(f"a{name}" if name.startswith("\0") else name for name in names))
    read_safely(zipped(files))
    read_safely(tarred({**files, "\udcff.py": CODE}))


FILES = code("hw/card.py", "hw/é.py", "hw/hands.txt")


@pytest.mark.parametrize(
    "archive",
    [
        pytest.param(zipped(FILES), id="zip"),
        pytest.param(zipped(FILES, zipfile.ZIP_BZIP2), id="bzip2"),
        pytest.param(zipped(FILES, zipfile.ZIP_LZMA), id="lzma"),
        pytest.param(tarred(FILES).rstrip(b"\0"), id="tar"),
        pytest.param(gzip.compress(tarred(FILES), mtime=0), id="tgz"),
    ],
)
def test_any_damage_is_survived(archive: bytes) -> None:
    chance = random.Random(1)
    for _ in range(100):
        damaged = bytearray(archive)
        for _ in range(3):
            damaged[chance.randrange(len(damaged))] = chance.choice([0, 1, 0x2F, 0x80, 0xFF])
        read_safely(bytes(damaged))
