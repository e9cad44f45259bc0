"""The folder, files, output and time that one run of a program gets."""

import shutil
import sys

import pytest

from grader import copy_of
from pokergrade.runner.program import Case, Program
from pokergrade.runner.replies import Overran
from pokergrade.runner.workspace import WorkFolder

PYTHON = """
import os, threading
word = input()
if word == "log":
    with open("log.txt", "a") as log:
        log.write("x" * 1_000_000)
    print(os.path.getsize("log.txt"))
if word == "append":
    with open(__file__, "a") as own:
        print(own.tell() == os.path.getsize(__file__) < 900)
        own.write("#" * 900)
while word == "flood":
    print("again" * 20)
for number in range(2000 * (word == "table")):
    print(number, "x" * 100)
if word == "fill":
    with open("big", "wb") as big:
        big.seek(200 << 20)
        big.write(b"x")
    threading.Event().wait()
while word == "loop":
    pass
if word == "pause":
    sum(range(3_000_000))
if word == "wait":
    print("waiting")
    os.read(os.pipe()[0], 1)
"""
CPP = """
#include <cstdio>
#include <stdexcept>
int main() {
    int letter = std::getchar();
    if (letter == 'l') {
        std::FILE* log = std::fopen("log.txt", "a");
        std::fprintf(log, "%1000000d", 0);
        std::printf("%ld\\n", std::ftell(log));
        std::fclose(log);
    }
    while (letter == 'f') std::puts("again and again and again and again and again");
    for (int n = 0; letter == 't' && n < 2000; n++) std::printf("%100d\\n", n);
    if (letter == 'r') throw std::runtime_error("no cards");
}
"""
SWITCHES = ["0", "1"] if sys.platform == "linux" else ["1"]


@pytest.fixture
def program_of(student_of, tmp_path):
    def start(name, text, **limits):
        (tmp_path / name).write_text(text)
        return Program(student_of(tmp_path, "three-card", **limits), name)

    return start


def runs_of(program, *words, **options):
    return program.run([Case((word,), reseed=n) for n, word in enumerate(words)], **options)


@pytest.mark.parametrize("switch", SWITCHES)
def test_files_start_afresh_and_have_their_own_limit(switch, program_of, monkeypatch):
    monkeypatch.setenv("POKERGRADE_PORTABLE", switch)
    words = ["log", "log", "", "log", "append", "append", "fill", "flood", "table", "log"]
    runs = runs_of(program_of("project2.py", PYTHON), *words)
    shown = [run.screen().split()[1:] for run in (*runs[:6], runs[-1])]
    assert shown == [["1000000"]] * 2 + [[], ["1000000"], ["True"], ["True"], ["1000000"]]
    limits = [Overran(space="files"), Overran(), Overran(space="output")]
    assert [run.failure for run in runs[6:9]] == limits


def test_the_same_holds_in_cpp(program_of):
    *logs, flood, table, thrown = runs_of(program_of("project2.cpp", CPP), *"lllftr")
    assert [run.screen() for run in logs] == ["l\n1000000\n"] * 3
    assert (flood.failure, table.failure) == (Overran(), Overran(space="output"))
    assert (thrown.failure.uncaught.kind, thrown.failure.uncaught.text) == (
        "std::runtime_error",
        "no cards",
    )


def test_a_run_gets_its_whole_time_after_others_hang(program_of):
    program = program_of("project2.py", PYTHON, call_seconds=0.3)
    runs = runs_of(program, "loop", "loop", "loop", "pause")
    assert [run.failure for run in runs] == [Overran()] * 3 + [None]
    assert len(runs_of(program, "loop", "pause", stop_at_overrun=True)) == 1


def test_a_run_that_waits_keeps_what_it_printed(program_of, monkeypatch):
    monkeypatch.setattr("pokergrade.sandbox.watching.IDLE_SECONDS", 0.2)
    waited, after = runs_of(program_of("project2.py", PYTHON), "wait", "")
    assert (waited.failure, waited.screen(), after.failure) == (Overran(), "wait\nwaiting\n", None)


@pytest.mark.parametrize("switch", SWITCHES)
def test_the_drivers_marks_are_not_the_students_output(switch, student_of, monkeypatch, tmp_path):
    monkeypatch.setenv("POKERGRADE_PORTABLE", switch)
    folder = copy_of("five_card", tmp_path / "work")
    (folder / "many.py").write_text(
        "from deck import Deck\ndeck = Deck()\nfor _ in range(10_000): len(deck)\nprint('done')"
    )
    [run] = Program(student_of(folder), "many.py").run([Case()])
    assert (run.failure, run.screen()) == (None, "done\n")
    assert 100 < run.count("enter") < 10_000


def test_an_endless_loop_of_calls_is_a_hang_and_is_followed_once(student_of, tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    (folder / "many.py").write_text("from deck import Deck\nd = Deck()\nwhile len(d): pass")
    student = student_of(folder, call_seconds=0.3)
    student.job.workspace.budget.left = 8
    runs = runs_of(Program(student, "many.py"), *[""] * 12)
    assert {run.failure for run in runs} == {Overran()}


CHANGES = {
    "changed": lambda top: (top / "data/a").write_text("z"),
    "removed": lambda top: shutil.rmtree(top / "data"),
    "added": lambda top: (top / "data/new/deep").mkdir(parents=True),
    "renamed": lambda top: (top / "b").replace(top / "data/a"),
    "a file for a folder": lambda top: (shutil.rmtree(top / "data"), (top / "data").touch()),
    "a folder for a file": lambda top: ((top / "b").unlink(), (top / "b").mkdir()),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_folder_is_put_back(change, tmp_path):
    folder = WorkFolder(top := tmp_path / "work", {"data/a": b"a", "b": b"b"})
    change(top)
    folder.restore()
    assert sorted(top.rglob("*")) == [top / "b", top / "data", top / "data/a"]
    assert ((top / "data/a").read_bytes(), (top / "b").read_bytes()) == (b"a", b"b")
    assert len({path.stat().st_mtime for path in (top, *top.rglob("*"))}) == 1
