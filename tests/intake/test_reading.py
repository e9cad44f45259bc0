"""What is handed in, and the submission it becomes."""

import bz2
import gzip
import lzma
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from intake.packing import CODE, Files, code, tarred, write, zipped
from pokergrade.errors import UsageError
from pokergrade.intake import Submission, limits, read_submission

Reader = Callable[[Files], Submission]

PACKERS: dict[str, Callable[[Files], bytes]] = {
    "ab12.zip": zipped,
    "bzip2.ZIP": lambda files: zipped(files, zipfile.ZIP_BZIP2),
    "lzma.zip": lambda files: zipped(files, zipfile.ZIP_LZMA),
    "really-a-zip.rar": zipped,
    "no-ending": zipped,
    "ab12.tar": tarred,
    "ab12.tgz": lambda files: gzip.compress(tarred(files)),
    "ab12.tar.bz2": lambda files: bz2.compress(tarred(files)),
    "ab12.tar.xz": lambda files: lzma.compress(tarred(files), preset=0),
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and modes")


@pytest.fixture(params=["folder", "ab12.zip", "ab12.tgz"])
def read(request: pytest.FixtureRequest, tmp_path: Path) -> Reader:
    def read(files: Files) -> Submission:
        if request.param == "folder":
            return read_submission(write(tmp_path / "ab12", files))
        write(tmp_path, {request.param: PACKERS[request.param](files)})
        return read_submission(tmp_path / request.param)

    return read


def paths(submission: Submission) -> list[str]:
    return [source.path for source in submission.sources]


@pytest.mark.parametrize("name", PACKERS)
def test_every_kind_of_archive_reads_as_its_folder(tmp_path: Path, name: str) -> None:
    files = {"hw/a.py": CODE * 9000, "hw/b.py": b"", "hw/data/hands.txt": b"AS KS"}
    write(tmp_path, {name: PACKERS[name](files)})
    expected = read_submission(write(tmp_path / "loose", files), student="x")
    assert read_submission(tmp_path / name, student="x") == expected
    assert (paths(expected), expected.data) == (["a.py", "b.py"], {"data/hands.txt": b"AS KS"})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (code("one/two/card.py"), ["card.py"]),
        (code("hw/card.py", "README.md"), ["card.py"]),
        (code("z.py", "old/a.py", "b.py"), ["b.py", "z.py", "old/a.py"]),
        (code("Mes données/é f.py"), ["é f.py"]),
        (
            code("A.CPP", "b.c++", "c.Hpp", "d.py.TXT", "e.c"),
            ["A.CPP", "b.c++", "c.Hpp", "d.py.TXT"],
        ),
        (code("env/pyvenv.cfg", "env/card.py", "env/lib/x.py"), ["card.py"]),
        (code("pyvenv.cfg", "card.py", "Scripts/x.py"), ["card.py"]),
        (code("lib/card.py", "include/Card.h"), ["include/Card.h", "lib/card.py"]),
        ({"in.zip": zipped({"hw/in.tar": tarred(code("hw/card.py"))}), "a.pdf": b""}, ["card.py"]),
        ({"project2.py.gz": gzip.compress(CODE)}, ["project2.py"]),
        ({"project2.py": zipped(code("project2.py"))}, ["project2.py"]),
        (
            {"a.zip": zipped(code("card.py")), "b.zip": zipped(code("deck.py"))},
            ["a.zip/card.py", "b.zip/deck.py"],
        ),
    ],
)
def test_the_code_is_found(read: Reader, files: Files, expected: list[str]) -> None:
    submission = read(files)
    assert (paths(submission), submission.notes, submission.problem) == (expected, (), None)


@pytest.mark.parametrize(
    "litter",
    [
        code("__MACOSX/card.py", "._card.py", ".DS_Store", "Thumbs.db", "card.py~"),
        code(".git/hooks/x.py", ".idea/x.xml", ".vscode/x.json", "hw.xcodeproj/x"),
        code("__pycache__/card.pyc", ".venv/x.py", "venv/lib/x.py", "tempCodeRunnerFile.py"),
        code("any/pyvenv.cfg", "any/bin/activate_this.py", "any/Lib/x.py"),
        code("any/conda-meta/history", "any/x.py"),
        code("CMakeFiles/id.cpp", "cmake-build-debug/x.cpp", "Card.o", "poker.exe", "a.out"),
        code("out/CMakeCache.txt", "out/_deps/x.cpp"),
        {"poker": b"\x7fELF\0"},
        {"r.json": b'{"max_score": 25}', "r.html": b"<!DOCTYPE html>", "r.xml": b"<testsuites>"},
    ],
)
def test_litter_leaves_no_trace(read: Reader, litter: Files) -> None:
    submission = read({**code("card.py"), **litter})
    assert (submission.found, submission.data, submission.notes) == (("card.py",), {}, ())


def test_loose_files_win_over_an_archive_of_the_same_files(read: Reader) -> None:
    submission = read({"src/card.py": b"new", "hw.zip": zipped({"card.py": b"class Card: ..."})})
    assert [(s.path, s.text) for s in submission.sources] == [("card.py", "new")]
    assert submission.notes == ("`hw.zip` was passed over, because there is code outside it.",)
    assert submission.passed_over == ("hw.zip",)


@pytest.mark.parametrize(("old", "new"), [("a.zip", "b.zip"), ("b.zip", "a.zip")])
def test_two_attempts_are_never_mixed(read: Reader, old: str, new: str) -> None:
    submission = read(
        {old: zipped(code("Card.py", "deck.py"), year=2023), new: zipped(code("card.py"))}
    )
    assert paths(submission) == ["card.py"]
    assert old in submission.notes[0]


def test_data_is_bounded_and_never_a_rubric(read: Reader) -> None:
    others = code("hands.txt", "hw3.yaml", "x/HW3.YML", "hw3.yaml.bak")
    large = dict.fromkeys(["table.csv", "art.ansi", "report.pdf"], b"x" * limits.MB)
    big = {"big.csv": bytes(limits.MAX_DATA_FILE_BYTES + 1)}
    submission = read({"a.py": b"open('art.ansi')", **others, **large, **big})
    assert set(submission.data) == {"hands.txt", "table.csv", "art.ansi"}
    assert {*others, *large, *big} < set(submission.found)
    assert submission.passed_over == ("big.csv",) and "8 MB each" in submission.notes[0]


def test_data_is_capped_in_all(tmp_path: Path) -> None:
    data = {f"{n}.txt": bytes(limits.MAX_DATA_FILE_BYTES) for n in range(3)}
    submission = read_submission(write(tmp_path, {**code("a.py"), **data}))
    assert sum(map(len, submission.data.values())) == limits.MAX_DATA_BYTES


def nested(times: int) -> bytes:
    return zipped({"in.zip": nested(times - 1)} if times > 1 else code("card.py"))


def locked() -> bytes:
    archive = bytearray(zipped(code("card.py")))
    archive[archive.index(b"PK\x01\x02") + 8] |= 1
    return bytes(archive)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("hw.pdf", b"%PDF-1.7", "only `hw.pdf`"),
        ("hw.docx", zipped({"word/document.xml": b""}), "only `hw.docx`"),
        ("card.py", b"%PDF-1.7", "`card.py` is a PDF"),
        ("card.py", b"{\\rtf1 print}", "rich text"),
        ("card.py", bytes(range(256)), "not plain text"),
        ("card.py", b"#" * (limits.MAX_SOURCE_BYTES + 1), "limit of 1 MB"),
        ("poker.exe", b"MZ\x90", "Nothing was handed in"),
        ("hw.rar", b"Rar!\x1a\x07", "`hw.rar` is a rar archive"),
        ("hw.zip", b"7z\xbc\xaf\x27\x1c", "`hw.zip` is a 7z archive"),
        ("hw.zip", zipped({"in.7z": b""}), "7z archive"),
        ("hw.zip", b"", "`hw.zip` is damaged"),
        ("hw.zip", zipped(code("card.py"))[:-30], "`hw.zip` is damaged"),
        ("hw.tgz", gzip.compress(tarred(code("card.py")))[:-30], "`hw.tgz` is damaged"),
        ("hw.zip", zipped({}), "holds no files"),
        ("hw.zip", locked(), "card.py` is locked with a password"),
        ("hw.zip", nested(limits.MAX_ARCHIVE_DEPTH + 1), "inside 4 other archives"),
        ("hw.zip", zipped(code("a/" * 5000 + "card.py")), "folders deep"),
        ("hw.zip", zipped(code(*(f"{n}.py" for n in range(201)))), "200 files of code"),
        ("hw.zip", zipped(code(*(f"{n}.txt" for n in range(2001)))), "2,000 files"),
        ("hw.zip", zipped({f"{n}.py": b"#" * limits.MB for n in range(9)}), "8 MB of code"),
        ("hw.zip", zipped({f"{n}.zip": zipped({}) for n in range(20)}), "20 archives"),
        ("hw.zip", b"PK\x01\x02" * 50_001, "50,000 files and folders"),
        ("hw.tgz", gzip.compress(bytes(limits.MB)) * 300, "256 MB once unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_code_gives_the_reason(tmp_path: Path, name: str, content: bytes, reason: str) -> None:
    submission = read_submission(write(tmp_path, {name: content}) / name)
    assert not submission.sources
    assert submission.problem and reason in submission.problem
    assert "Hand in" in submission.problem


def test_an_empty_folder_is_a_problem(tmp_path: Path) -> None:
    assert "Nothing was handed in" in str(read_submission(tmp_path).problem)


@pytest.mark.parametrize("name", ["missing", "a.py/inside", "x" * 300])
def test_a_missing_path_is_a_usage_error(tmp_path: Path, name: str) -> None:
    with pytest.raises(UsageError, match="does not exist"):
        read_submission(write(tmp_path, code("a.py")) / name)


def test_the_working_folder_names_the_student(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(write(tmp_path / "j.doe", code("a.py")))
    assert read_submission(Path(".")).student == "j.doe"


@posix
def test_links_and_pipes_are_never_opened(tmp_path: Path) -> None:
    outside = write(tmp_path / "outside", code("secret.py"))
    folder = write(tmp_path / "ab12", code("card.py"))
    (folder / "deck.py").symlink_to(outside / "secret.py")
    (folder / "more").symlink_to(outside)
    (folder / "loop").symlink_to("loop")
    os.mkfifo(folder / "pipe.py")
    submission = read_submission(folder)
    assert (paths(submission), submission.data, len(submission.notes)) == (["card.py"], {}, 4)
    assert "is a pipe" in str(read_submission(folder / "pipe.py").problem)
    assert "is a link" in str(read_submission(folder / "loop").problem)


@pytest.mark.parametrize("call", ["open", "scandir"])
def test_what_cannot_be_read_is_a_problem(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, call: str
) -> None:
    def deny(*_: object) -> None:
        raise PermissionError(13, "Permission denied")

    write(tmp_path, code("card.py"))
    with monkeypatch.context() as patch:  # Modes would not stop the superuser.
        patch.setattr(os, call, deny)
        submission = read_submission(tmp_path)
    assert "could not be read (permission denied)" in str(submission.problem)


def test_listing_order_changes_nothing(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    class Backwards(list[os.DirEntry[str]]):
        def __enter__(self) -> "Backwards":
            return self

        def __exit__(self, *_: object) -> None:
            pass

    def backwards(path: Any, scandir: Any = os.scandir) -> Backwards:
        return Backwards(reversed(list(scandir(path))))

    write(tmp_path, code("a.py", "b.py", "x/a.py", "y/a.py", "1.txt", "2.txt", "1.rar", "2.rar"))
    forwards = repr(read_submission(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", backwards)
        assert repr(read_submission(tmp_path)) == forwards


@pytest.mark.parametrize("name", ["ab12.zip", "no-ending", "ab12.tgz", "folder/ab12.zip"])
@pytest.mark.parametrize("more", [0, 1])
def test_an_archive_may_hold_exactly_the_most_files(name, more, tmp_path):
    notes = {f"{number}.md": b"" for number in range(limits.MAX_FILES - 1 + more)}
    write(tmp_path, {name: PACKERS[Path(name).name](code("card.py") | notes)})
    submission = read_submission(tmp_path / Path(name).parts[0])
    assert bool(submission.sources) != bool(more)
    assert ("more than 2,000 files" in (submission.problem or "")) == bool(more)
