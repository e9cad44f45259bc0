"""What ran on the student's system runs here, and our machine's faults are never theirs."""

import os
import shutil

import pytest

from pokergrade.errors import GraderError
from pokergrade.result import Kind
from pokergrade.runner.calls import call
from pokergrade.runner.cpp.cache import Cache
from pokergrade.runner.cpp.compiler import Toolchain, find_compiler
from pokergrade.runner.program import Case, Program
from pokergrade.runner.project import BuildFailed
from samples import edit, reference

needs_clang = pytest.mark.skipif(not shutil.which("clang++"), reason="clang++ is not installed")
COMPILERS = ["g++", pytest.param("clang++", marks=[needs_clang, pytest.mark.slow])]
VISUAL_STUDIO = r"""
#include <Windows.h>
#include <io.h>
#include <iostream>
#pragma warning(disable : 4996)
using namespace std;
struct Card { static const int ACE = 1; int rank; int Card::get() { return rank; } };
int rankOf(Card& card) { return max(card.get(), Card::ACE); }
Card deal() { return Card{7}; }
void _tmain(int argc, _TCHAR* argv[]) {
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), {0, 0});
    locale::global(locale("en-US"));
    _setmode(_fileno(stdout), _O_U16TEXT);
    wcout << L"\u2660 ";
    wprintf(L"%s ", L"\u2665s");
    char word[9], text[20];
    int ranks[2];
    scanf_s("%s %d %d", word, (unsigned)_countof(word), &ranks[0], &ranks[1]);
    unsigned __int64 total = _stricmp(word, "ACE");
    for each (int rank in ranks) total += rank;
    sprintf_s(text, "%d", (int)total);
    strcat_s(text, sizeof text, " for each (a in b) ");
    Card& top = deal();
    printf_s("%s%s ", text, itoa(rankOf(deal()) + top.rank, word, 10));
    try { throw exception("empty"); } catch (exception& error) { cout << error.what(); }
}
"""
UNIX = r"""
#include <future>
#include <iostream>
#include <sys/ioctl.h>
#include <unistd.h>
struct Last { ~Last() { std::cout << "last"; } } last;
int main() {
    winsize size;
    ioctl(1, TIOCGWINSZ, &size);
    pclose(popen("clear", "r"));
    std::atomic<bool> done{false};
    std::thread spinner([&] { while (!done) std::cout << '\b', usleep(100000); });
    std::this_thread::sleep_for(std::chrono::seconds(2));
    done = true;
    spinner.join();
    std::cout << std::async([&] { return size.ws_col; }).get() << getlogin() << getenv("USER");
    atexit([] { std::cout << " exit "; });
}
"""


@pytest.fixture
def run(student_of, tmp_path):
    def run(text, *lines):
        (tmp_path / "a.cpp").write_text(text)
        student = student_of(tmp_path, "three-card")
        return Program(student, "a.cpp").run([Case(lines)])[0], student.project.notes

    return run


@pytest.mark.parametrize("compiler", COMPILERS)
def test_visual_studios_idioms(compiler, run, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    ran, notes = run(VISUAL_STUDIO, "ace 2 3")
    assert ran.screen() == "\n♠ ♥s ace 2 3\n5 for each (a in b) 14 empty"
    assert {note.kind for note in notes} == {Kind.ADVICE}


def test_threads_the_terminal_and_what_runs_at_exit(run):
    ran, _ = run(UNIX)
    assert (ran.screen().lstrip("\b"), ran.failure) == ("80studentstudent exit last", None)


@pytest.mark.parametrize(
    ("code", "kind", "said"),
    [
        ("#include <mmsystem.h>", Kind.ENVIRONMENT, "`<mmsystem.h>`"),
        ("#include <iostrem>", Kind.UNBUILT, "misspelt"),
        ("int n = wcstombs_s();", Kind.ENVIRONMENT, "`wcstombs_s`"),
        ("#include <windows.h>\nint n = MessageBox();", Kind.ENVIRONMENT, "`MessageBox`"),
        ("int seen[400][1000][1000];", Kind.OVERRAN, "`seen` takes 1,525 MB"),
        ("int seen[9000][1000][1000], next; int f() { return next; }", Kind.OVERRAN, "`seen`"),
    ],
)
def test_what_cannot_run_is_told_truly(code, kind, said, run):
    if kind is Kind.OVERRAN and os.environ.get("POKERGRADE_PORTABLE"):
        pytest.skip("Only memory that is used counts here")
    with pytest.raises(BuildFailed) as failed:
        run(f"{code}\nint main() {{}}")
    cause = failed.value.cause
    assert (cause.kind, said in cause.message, len(cause.frames)) == (kind, True, 1)


def test_unwritten_work_is_not_done_unless_it_has_a_counterpart(student_of, tmp_path):
    shutil.copytree(reference("five_card", "cpp"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "PokerHand.cpp").unlink()
    edit(tmp_path, "Deck.cpp", "void Deck::shuffle() {", "void shuffle(Card* cards, int dealt) {")
    student = student_of(tmp_path)
    assert student.run([call("hand", 0)]).failure.cause.kind is Kind.NOT_DONE
    assert [note.kind for note in student.project.notes] == [Kind.UNCLEAR]


def compiler_that(script, folder):
    path = folder / "g++"
    path.write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("g++")} "$@"\n')
    path.chmod(0o755)
    return str(path)


@pytest.mark.skipif(os.name != "posix", reason="It needs a shell")
@pytest.mark.parametrize(
    "failure", ["kill -9 $$", "exit 1", "echo 'a.cpp:1:1: fatal error: No space left'; exit 1"]
)
def test_a_failing_compiler_is_never_a_finding(failure, run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("CXX", compiler_that(f'case "$*" in *unit-*) {failure};; esac', tmp_path))
    with pytest.raises(GraderError, match="no fault of the submission"):
        run("int main() {}")


@pytest.mark.skipif(os.name != "posix", reason="It needs a shell")
def test_a_damaged_cache_is_rebuilt_or_done_without(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    quick = compiler_that('case "$*" in *built.out) echo whole > built.out; exit;; esac', tmp_path)
    cache = Cache(Toolchain(find_compiler(quick), tmp_path, 20, False), (), tmp_path)
    for find in (cache.driver, lambda: cache.headers(["string"]).with_suffix(".h.gch")):
        (kept := find()).write_text("wh")
        assert (find(), kept.read_text()) == (kept, "whole\n")
        kept.unlink()
        kept.mkdir()
        assert find().read_text() == "whole\n"


WATCHDOG = """
#include <iostream>
#include <thread>
#include <unistd.h>
int main() {
    std::thread([] { sleep(60); std::cout << "too slow"; }).detach();
    for (int step = 0; step < 10; step++) sleep(3);
    std::cout << "done";
}
"""


def test_a_time_limit_in_a_thread_does_not_race_the_program(run):
    ran, notes = run(WATCHDOG)
    assert (ran.screen(), [note.kind for note in notes]) == ("done", [Kind.ENVIRONMENT])
