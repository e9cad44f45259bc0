"""Who is in a class folder."""

import os
import pickle
from pathlib import Path

import pytest

from intake.packing import code, write, zipped
from pokergrade.errors import UsageError
from pokergrade.lms.listing import list_class


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["b/a.py", "007.zip", "7.py", "c.tar.gz", "d.py.txt"], ["007", "7", "b", "c", "d"]),
        (["j.doe/a.py", "j.roe.zip", "e.pdf", "f.exe"], ["e", "f", "j.doe", "j.roe"]),
        (["ab12/a.py", "ab12.zip"], ["ab12", "ab12.zip"]),
        (["AB12.py", "ab12.zip"], ["AB12", "ab12.zip"]),
        (["a/a.py", "a.zip", "a.zip.zip"], ["a", "a.zip", "a.zip (2)"]),
        (["Zoë Li .zip", "readme/a.py"], ["Zoë Li", "readme"]),
    ],
)
def test_everyone_has_an_id_of_their_own(
    tmp_path: Path, names: list[str], students: list[str]
) -> None:
    listed = list_class(write(tmp_path, code(*names)))
    assert ([entry.receipt.student for entry in listed.entries], listed.skipped) == (students, ())


@pytest.mark.parametrize(
    "name", [".DS_Store", "__MACOSX/a.py", ".git/a", "README.md", "hw3.yaml", "out/hw3/index.html"]
)
def test_what_is_not_a_student_is_named(tmp_path: Path, name: str) -> None:
    listed = list_class(write(tmp_path, code("ab12.py", name)), ignore=tmp_path / "out/hw3")
    assert [entry.receipt.student for entry in listed.entries] == ["ab12"]
    [sentence] = listed.skipped
    assert sentence.startswith(f"`{name.split('/')[0]}` was skipped")


def test_a_student_who_holds_the_output_folder_stays(tmp_path: Path) -> None:
    write(tmp_path, code("ab12/a.py", "ab12/out/index.html"))
    assert list_class(tmp_path, ignore=tmp_path / "ab12/out").entries


def test_an_entry_can_be_read_in_another_process(tmp_path: Path) -> None:
    [entry] = list_class(write(tmp_path, {"007.zip": zipped(code("card.py"))})).entries
    submission = pickle.loads(pickle.dumps(entry)).read()
    assert (submission.student, submission.found) == ("007", ("card.py",))
    assert pickle.loads(pickle.dumps(submission)) == submission


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_link_to_a_classmate_is_not_followed(tmp_path: Path) -> None:
    (write(tmp_path, code("ab12/card.py")) / "cd34").symlink_to("ab12")
    assert "is a link" in str(list_class(tmp_path).entries[1].read().problem)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "does not exist"), ("a.zip", "not a folder"), ("empty", "no submissions")],
)
def test_no_class_is_a_usage_error(tmp_path: Path, name: str, cause: str) -> None:
    write(tmp_path, code("a.zip", "empty/.DS_Store"))
    with pytest.raises(UsageError, match=f"{cause}.*Give a folder"):
        list_class(tmp_path / name)
