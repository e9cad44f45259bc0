"""A file is compiled once, and its object file serves that submission alone."""

import re

import pytest

from course.classroom import in_process
from grader import append, copy_of, criterion, graded, lost, rubric_file
from pokergrade.runner import object_files
from pokergrade.runner.cpp.compiler import Toolchain
from pokergrade.runner.object_files import kept_for
from samples import edit

CLASSES = ["Card.cpp", "Deck.cpp", "PokerHand.cpp"]
NEVER_EMPTY = ("Deck.cpp", "return size() == 0;", "return size() < 0;")


@pytest.fixture
def compiled(monkeypatch):
    """The student's `.cpp` files that the compiler was run on, but for a sanitizer's build."""
    names, compile_ = [], Toolchain.compile

    def recording(toolchain, *arguments):
        for unit in (each for each in map(str, arguments) if re.fullmatch(r"unit-\w+\.cpp", each)):
            if toolchain.folder.name == "build":
                names.extend(re.findall(r'"\d+-(\w+\.cpp)"', (toolchain.folder / unit).read_text()))
        return compile_(toolchain, *arguments)

    monkeypatch.setattr(Toolchain, "compile", recording)
    return names


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """Where the projects' object files go. The shared cache stays where it is, as it is costly."""
    monkeypatch.setattr(object_files, "cache_folder", lambda name: tmp_path / name)
    return tmp_path / "pokergrade-projects"


@pytest.fixture
def work(tmp_path):
    return copy_of("five_card", tmp_path / "class" / "ada", language="cpp")


def test_the_classes_the_program_and_the_tests_share_their_compiles(work, compiled):
    assert not lost(graded(work, "five_card", {"deck", "program", "own_tests"}))
    assert sorted(compiled) == [*CLASSES, "poker.cpp", "testPoker.cpp"]


@pytest.mark.parametrize(
    ("use", "compiles"),
    [("left[0] = 0", 1), ("std::swap(*left, dealt)", 2), ("int* at = &left[0]", 2)],
)
def test_no_hook_stands_beside_an_array_that_may_be_overrun_unseen(use, compiles, work, compiled):
    edit(
        work,
        "Deck.cpp",
        "    Card top =",
        f"    int left[1] = {{dealt}};\n    {use};\n    Card top =",
    )
    assert not lost(graded(work, "five_card", {"deck", "program"}))
    assert compiled.count("Deck.cpp") == compiles


def test_a_hook_hides_no_warning(work):
    edit(work, "Deck.cpp", "return size() == 0;", "size() == 0;")
    notes = graded(work, "five_card", {"deck"}).notes
    assert ["no return statement" in each.output.text for each in notes] == [True]


def test_a_second_check_compiles_only_what_an_edit_reaches(work, tmp_path, compiled, kept):
    command = ("check", work, "--rubric", rubric_file(tmp_path, "five_card", {"deck"}))

    def checked():
        compiled.clear()
        return in_process(*command).returncode, sorted(compiled)

    assert checked() == (0, CLASSES)
    assert checked() == (0, [])
    append(work / "Deck.h", "// A remark.")
    assert checked() == (0, ["Deck.cpp"])
    edit(work, *NEVER_EMPTY)
    assert checked()[0] == 1 and set(compiled) == {"Deck.cpp"}
    [file] = kept.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert checked()[0] == 1 and set(compiled) == {*CLASSES}


def test_a_warning_is_told_again_from_a_kept_object_file(work, tmp_path, kept):
    edit(work, "Deck.cpp", "return size() == 0;", "if (size() == 0) return true;")
    command = ("check", work, "--rubric", rubric_file(tmp_path, "five_card", {"card"}))
    first, second = (in_process(*command).stdout for _ in range(2))
    assert first == second and "`return`" in second


def test_no_other_folder_is_given_them(work, tmp_path, compiled, kept):
    rubric = rubric_file(tmp_path, "five_card", {"deck"})
    for folder in (work, copy_of("five_card", tmp_path / "bo", language="cpp")):
        compiled.clear()
        assert in_process("check", folder, "--rubric", rubric).returncode == 0
        assert sorted(compiled) == CLASSES


def test_grading_keeps_none(work, tmp_path, kept):
    rubric = rubric_file(tmp_path, "five_card", {"deck"})
    done = in_process("grade", work.parent, "--rubric", rubric, "--out", tmp_path / "out")
    assert done.returncode == 0
    assert criterion(graded(work, "five_card", {"deck"}), "deck").score
    assert not kept.exists()


def test_only_the_latest_projects_are_kept(tmp_path, kept):
    (tmp_path / "a.o").write_bytes(b"code")
    for number in range(10):
        with kept_for(tmp_path / str(number)) as objects:
            objects.keep("key", "", tmp_path / "a.o")
    assert len(list(kept.iterdir())) == 8
