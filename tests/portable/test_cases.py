"""A program's cases, each in a process of its own."""

import sys
from contextlib import contextmanager

import pytest

from pokergrade.assignments.rubrics import load_rubric
from pokergrade.intake import Layout, Source
from pokergrade.runner.cpp.project import CppProject
from pokergrade.runner.program import Case, Program
from pokergrade.runner.project import Job
from pokergrade.runner.python import PythonProject
from pokergrade.runner.replies import Crashed, Overran
from pokergrade.runner.scratch import scratch_folder
from pokergrade.runner.student import Student
from pokergrade.runner.workspace import Workspace
from pokergrade.sandbox.system import status_of

PYTHON = """
import os, random, time
time.sleep(600)
os.system("pause")
word = input("Word? ")
with open("kept.txt", "w") as file:
    file.write(word)
while word == "loop":
    pass
while word == "flood":
    print("again")
if word == "crash":
    os.abort()
print(open("kept.txt").read(), int(input("Number? ")), random.randrange(52))
raise SystemExit(1)
"""
CPP = """
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
int main() {
    srandom(time(nullptr));
    std::string word;
    int number = 0;
    std::cout << "Word? ";
    std::cin >> word;
    for (volatile bool stuck = word == "loop"; stuck;) {}
    while (word == "flood") std::cout << "again\\n";
    if (word == "crash") abort();
    printf("Number? ");
    std::scanf("%d", &number);
    std::cout << word << " " << number << " " << random() % 52 << "\\n";
    return 1;
}
"""
PROGRAMS = {"python": ("project2.py", PYTHON), "cpp": ("project2.cpp", CPP)}


@contextmanager
def program_in(language):
    name, text = PROGRAMS[language]
    layout = Layout(language, (), {}, [Source(name, text, language)], frozenset())
    with scratch_folder() as root:
        job = Job(layout, {}, load_rubric("three-card"), Workspace(root), 0, False)
        student = Student((PythonProject if language == "python" else CppProject)(job), job)
        try:
            program = Program(student, name)
            program.seconds = 0.5
            yield program
        finally:
            student.restart()


@pytest.mark.parametrize("switch", ["1", "0"] if sys.platform == "linux" else ["1"])
@pytest.mark.parametrize("language", PROGRAMS)
def test_every_way_for_a_case_to_end(language, switch, monkeypatch):
    monkeypatch.setenv("POKERGRADE_PORTABLE", switch)
    words = ["ace", "two", "crash", "flood", "loop", "six"]
    with program_in(language) as program:
        cases = [Case((word, "7"), draws=(n,)) for n, word in enumerate(words)]
        *runs, short = program.run([*cases, Case(("ten",))])
    for n in (0, 1, 5):
        assert runs[n].screen() == f"Word? {words[n]}\nNumber? 7\n{words[n]} 7 {n}\n"
        assert (runs[n].status, runs[n].failure) == (1, None)
    assert isinstance(runs[2].failure, Crashed) and runs[2].failure.how == "aborted the program"
    assert runs[3].failure == runs[4].failure == Overran()
    assert (short.screen(), short.count("wants")) == ("Word? ten\nNumber? ", 1)


@pytest.mark.parametrize(
    ("code", "status"),
    [(0, 0), (3, 3), (-11, -11), (0xFFFFFFFF, 255), (0xC0000005, -11), (0xC0000094, -8)],
)
def test_a_windows_exit_code_reads_as_on_linux(code, status):
    assert status_of(code) == status
