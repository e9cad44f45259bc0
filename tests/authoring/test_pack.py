"""`pack`."""

import json
import shutil
import zipfile

import pytest

from course.classroom import in_process
from grader import copy_of, pokergrade, rubric_file
from pokergrade import UsageError, check
from pokergrade.authoring.kit.packing import pack_work
from pokergrade.authoring.kit.release import release

WRAPS = ("project2.py", "low == ACE and middle == QUEEN and", "low == ACE and middle < 12 and")


@pytest.fixture
def kit(tmp_path):
    rubric = rubric_file(tmp_path, "three_card", ["straight", "names"])
    release(str(rubric), "python", tmp_path / "kit")
    return tmp_path / "kit"


def packed(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_only_the_students_work_is_packed(kit, tmp_path):
    copy_of("three_card", kit)
    own = {"project2.py": (kit / "project2.py").read_bytes(), "doc/café.txt": b"caf\xe9\r\n"}
    litter = {".venv/x.py": b"", "__pycache__/x.pyc": b"", "report.html": b"<!doctype html>"}
    for name, content in {**own, **litter, "old.zip": b"PK\x03\x04"}.items():
        (kit / name).parent.mkdir(exist_ok=True)
        (kit / name).write_bytes(content)
    (kit / "link.txt").symlink_to(tmp_path / "three-card.yaml")
    pack_work(kit, None, kit / "doc/earlier.zip")
    pack_work(kit, None, None)
    done = pokergrade("pack", cwd=kit / "doc")
    assert (done.returncode, packed(kit / "submission.zip")) == (0, own)
    assert "`old.zip` is an archive" in done.stdout and "`link.txt` is a link" in done.stdout
    assert "earlier.zip" not in done.stdout


def test_the_kit_its_archive_and_the_instructor_agree(kit, tmp_path, monkeypatch):
    monkeypatch.chdir(copy_of("three_card", kit, WRAPS))
    shutil.copytree(kit, tmp_path / "class/folder")
    shutil.copy(pack_work(kit, None, None).path, tmp_path / "class/archive.zip")
    (tmp_path / "class/folder/.pokergrade/rubric.yaml").write_text("assignment: edited")
    rubric = tmp_path / "three-card.yaml"
    in_process("grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out")
    results = [json.loads(check(path).to_json()) for path in (".", "submission.zip")]
    results += [json.loads(p.read_text("utf-8")) for p in tmp_path.glob("out/students/*/*.json")]
    assert len(results) == 4 and 0 < results[0]["score"] < results[0]["max_score"]
    for result in results:
        assert (result["criteria"], result["notes"]) == (results[0]["criteria"], [])


def test_a_misnamed_file_is_told_first(kit):
    (copy_of("three_card", kit) / "project2.py").rename(kit / "Project2.py")
    done = pokergrade("pack", cwd=kit)
    first = "Problem: `Project2.py` should be named `project2.py`. That costs 2 points."
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, first)
    assert list(packed(kit / "submission.zip")) == ["Project2.py"]


def test_a_missing_file_is_told_without_a_kit(tmp_path):
    (copy_of("five_card", tmp_path, language="cpp") / "Deck.cpp").unlink()
    assert pack_work(tmp_path, None, None).faults == ["There is no file named `Deck.cpp`."]


def test_an_earlier_archive_is_neither_taken_for_the_work_nor_lost(kit):
    earlier = pack_work(copy_of("three_card", kit), None, None).path.read_bytes()
    (kit / "project2.py").unlink()
    with pytest.raises(UsageError, match="no code of your own"):
        pack_work(kit, None, None)
    assert (kit / "submission.zip").read_bytes() == earlier


@pytest.mark.parametrize(
    ("folder", "out", "said"),
    [
        (".", "new.zip", "no code of your own"),
        (".", "mine.zip", "did not make it"),
        (".", "project2.py", "does not end in"),
        (".", "mine.zip/new.zip", "cannot be written"),
        ("project2.py", "new.zip", "is not a folder"),
    ],
)
def test_a_mistake_changes_nothing(folder, out, said, kit):
    (kit / "mine.zip").write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in kit.iterdir()}
    with pytest.raises(UsageError, match=said):
        pack_work(kit / folder, None, kit / out)
    assert {path: path.is_file() and path.read_bytes() for path in kit.iterdir()} == before
