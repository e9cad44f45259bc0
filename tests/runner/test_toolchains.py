"""Other machines' tools: libc++ itself, and wrappers round g++ with one trait of a system each."""

import json
import re
import shutil
import subprocess
from functools import cache

import pytest

from grader import confirm_fault, copy_of, graded, lost, pokergrade, rubric_file, sampled
from pokergrade import check
from pokergrade.runner.program import Case, Program
from pokergrade.runner.project import BuildFailed
from pokergrade.sandbox import sandbox_available
from samples import ASSIGNMENTS, correct, edit, faults, reference

LIBCXX = "clang++ -stdlib=libc++"
APPLES_LINKER = r"""
case "$*" in *allow-multiple-definition*)
  echo "ld: unknown options: --allow-multiple-definition" >&2; exit 1;; esac
{ said=$(GXX "$@" 2>&1 >&3); status=$?; } 3>&1
printf '%s\n' "$said" |
  sed "s/.*multiple definition of .\([^']*\)'.*/duplicate symbol '\1' in:/" >&2
exit $status
"""
LIBRARYS_DEVICE_WINS = """
GXX "$@" || exit
case "$*" in *driver.cpp*) objcopy -w -L '*random_device*' built.out;; esac
"""
PLAIN_PATHS_ONLY = """
case "$*" in *é*.o\\ *) echo "ld: cannot find an object file" >&2; exit 1;; esac
exec GXX "$@"
"""
DEVICE = """
#include <iostream>
#include <random>
int main() { std::random_device device; std::mt19937 engine(device()); std::cout << engine(); }
"""


@cache
def has_libcxx():
    trial = [*LIBCXX.split(), "-E", "-x", "c++", "-"]
    return bool(shutil.which("clang++")) and not (
        subprocess.run(trial, input=b"#include <string>", capture_output=True).returncode
    )


@pytest.fixture
def libcxx(monkeypatch):
    if not has_libcxx():
        pytest.skip("needs clang++ and libc++")
    monkeypatch.setenv("CXX", LIBCXX)


@pytest.fixture
def imitate(tmp_path, monkeypatch):
    def imitate(script, cache="cache"):
        (tmp_path / "bin").mkdir()
        wrapper = tmp_path / "bin" / "g++"
        wrapper.write_text("#!/bin/sh" + script.replace("GXX", shutil.which("g++")), "utf-8")
        wrapper.chmod(0o755)
        monkeypatch.setenv("CXX", str(wrapper))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        monkeypatch.setenv("POKERGRADE_PORTABLE", "1")

    return imitate


@pytest.mark.parametrize(
    ("assignment", "portable"), sampled([(a, on) for a in ASSIGNMENTS for on in "10"], 3)
)
def test_libcxx_gives_the_reference_full_marks(assignment, portable, libcxx, monkeypatch):
    monkeypatch.setenv("POKERGRADE_PORTABLE", portable)
    result = check(reference(assignment, "cpp"))
    assert (result.score, result.notes) == (result.max_score, ())


@pytest.mark.slow
@pytest.mark.parametrize(
    "style",
    [each for name in ASSIGNMENTS for each in correct(name, "cpp")[::3]],
    ids=lambda p: p.name,
)
def test_libcxx_keeps_a_correct_solutions_points(style, libcxx):
    result = check(style, rubric=style.parts[-3].replace("_", "-"))
    assert not lost(result, "behaviour")


@pytest.mark.slow
@pytest.mark.parametrize("fault", faults("cpp")[::8], ids=str)
def test_libcxx_gives_a_fault_its_verdict(fault, libcxx, tmp_path):
    confirm_fault(fault, tmp_path)


def test_bodies_in_a_header_need_no_linker_that_takes_the_first(imitate, tmp_path):
    imitate(APPLES_LINKER)
    work = copy_of("five_card", tmp_path / "work", language="cpp")
    for name in ("Card", "Deck", "PokerHand"):
        body = (work / f"{name}.cpp").read_text().replace(f'#include "{name}.h"', "")
        edit(
            work,
            f"{name}.h",
            "#endif",
            re.sub(r"\b(ACE|KING|HAND_SIZE)\b", rf"{name}_\1", body) + "#endif",
        )
        (work / f"{name}.cpp").unlink()
    assert not lost(graded(work, "five_card", {"card", "program"}))


def test_a_function_with_two_bodies_is_named_where_it_cannot_be_linked(
    imitate, student_of, tmp_path
):
    imitate(APPLES_LINKER)
    (tmp_path / "a.cpp").write_text("int twice() { return 1; }\nint main() { twice(); }")
    (tmp_path / "b.cpp").write_text("int twice() { return 1; }")
    with pytest.raises(BuildFailed) as failed:
        student_of(tmp_path, "three-card").project.start_program("a.cpp")
    assert failed.value.cause.message.startswith("`twice()` is defined in two files")


def test_a_random_device_follows_the_seed_whatever_the_linker(imitate, student_of, tmp_path):
    imitate(LIBRARYS_DEVICE_WINS)
    (tmp_path / "a.cpp").write_text(DEVICE)
    runs = Program(student_of(tmp_path, "three-card"), "a.cpp").run(
        [Case(), Case(), Case(reseed=1)]
    )
    first, again, other = (each.screen() for each in runs)
    assert first.isdigit() and first == again != other


def test_the_linker_is_given_no_path_with_an_accent(imitate, student_of, tmp_path):
    imitate(PLAIN_PATHS_ONLY, cache="José")
    (tmp_path / "a.cpp").write_text(
        '#include <cstdio>\nvoid no();\nint main() { puts("a"); no(); }'
    )
    [run] = Program(student_of(tmp_path, "three-card"), "a.cpp").run([Case()])
    assert run.screen() == "a\n" and "never written" in run.failure.cause.message


def test_a_compiler_from_an_environment_module_finds_its_libraries(tmp_path):
    for folder in ("gcc/bin", "mpfr/lib"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "lib.cpp").write_text("void needed() {}")
    (tmp_path / "front.cpp").write_text(
        "#include <unistd.h>\nvoid needed();\nint main(int, char** words) {"
        f' needed(); execv(words[0] = (char*)"{shutil.which("g++")}", words); }}'
    )
    for build in (
        "-shared lib.cpp -o mpfr/lib/libm1.so",
        "front.cpp -Lmpfr/lib -lm1 -o gcc/bin/g++",
    ):
        subprocess.run(["g++", *build.split()], cwd=tmp_path, check=True)
    env = {
        "CXX": str(tmp_path / "gcc/bin/g++"),
        "LD_LIBRARY_PATH": f":{tmp_path / 'mpfr/lib'}",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    rubric, saved = rubric_file(tmp_path, "three_card", {"flush"}), tmp_path / "result.json"
    done = pokergrade(
        "check", reference("three_card", "cpp"), "--rubric", rubric, "--json", saved, env=env
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(saved.read_text("utf-8"))["sandboxed"] == sandbox_available()
