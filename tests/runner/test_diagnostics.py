"""What the compiler says of one small file: its errors, its warnings and their repairs."""

import shutil

import pytest

from pokergrade.intake import Layout, Source
from pokergrade.poker.assignments import Assignment
from pokergrade.result import Kind
from pokergrade.runner.calls import INTERFACES
from pokergrade.runner.cpp.building import Builder
from pokergrade.runner.cpp.compiler import Toolchain, find_compiler
from pokergrade.runner.cpp.sources import Sources, Unit
from pokergrade.sandbox import sandbox_available


def sources_of(text, assumed=()):
    files = [Source("Deck.cpp", text, "cpp"), Source("Deck.h", "", "cpp")]
    return Sources(Layout("cpp", (), {}, files, frozenset()), assumed)


@pytest.fixture(params=["g++", "clang++"])
def compile_(request, tmp_path):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    toolchain = Toolchain(find_compiler(request.param), tmp_path / "build", 20, sandbox_available())

    def compile_(text, assumed=()):
        sources = sources_of(f"// Line 1\n{text}\n", assumed)
        return Builder(toolchain, sources).compile(Unit(sources.files[:1]), None, {})

    return compile_


ERRORS = {
    "`;` is missing": "void f(int n) { n++ }",
    "There is one `}` too many": "void f() {}}",
    "`integer` is not a known type": "integer dealt;",
    "`delt` is not known": "int f() { return delt; }",
    "no member `shufle`": "struct Deck {} deck; void f() { deck.shufle(); }",
    "differs from its header": "struct Deck { int size() const; }; int Deck::size() { return 0; }",
    "not handed in": '#include "Table.h"',
    "The compiler says: ": 'static_assert(false, "{braces}");',
}


@pytest.mark.parametrize("said", ERRORS)
def test_an_error_is_told_in_plain_words_at_its_line(said, compile_):
    cause = compile_(ERRORS[said]).cause
    assert cause.message.startswith("`Deck.cpp`, line 2, does not compile. ")
    assert said in cause.message
    assert (cause.kind, cause.frames[0].line) == (Kind.UNBUILT, 2)


NOTES = {
    "without a `return`": "int f(int n) { if (n < 0) return 1; }",
    "`n` is used before": "int f() { int n; return n; }",
    "`#include <cstdlib>` is missing": "int f() { return rand(); }",
    "`#include <ctime>` is missing": "long f() { return time(0); }",
    "built as C++14": "void f(bool seen) { seen++; }",
}


@pytest.mark.parametrize("said", NOTES)
def test_what_builds_with_a_warning_or_a_repair_is_a_note(said, compile_):
    compiled = compile_(NOTES[said])
    [note] = compiled.notes
    assert compiled.cause is None and said in note.message
    assert (note.kind, note.frames[0].line) == (Kind.ADVICE, 2)


def test_three_card_is_given_ctime_without_a_note(compile_):
    assumed = INTERFACES[Assignment.THREE_CARD].assumed_headers
    [note] = compile_("long f() { return time(0) + rand(); }", assumed).notes
    assert "<cstdlib>" in note.message


def test_each_odd_include_is_noted_once_at_its_first_line():
    names = ('"../include/deck.h"', '"stdafx.h"', "<conio.h>", '"deck.h"', '"stdafx.h"')
    notes = sources_of("".join(f"#include {name}\n" for name in names)).notes.values()
    assert [(note.frames[0].line, note.message.partition(". ")[0]) for note in notes] == [
        (1, "`deck.h` was taken to mean `Deck.h`"),
        (2, "`stdafx.h` exists only on Windows"),
        (3, "`conio.h` exists only on Windows"),
    ]


def test_every_assignment_has_an_interface():
    assert set(INTERFACES) == set(Assignment)
