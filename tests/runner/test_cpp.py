"""What goes wrong in C++ costs only what it breaks, and what builds at home builds here."""

import re
import shutil
import subprocess

import pytest

from grader import (
    FIVE,
    THREE,
    append,
    copy_of,
    criterion,
    graded,
    lost,
    pokergrade,
    rubric_file,
    sampled,
    source_line,
)
from pokergrade import UsageError, check
from pokergrade.runner.calls import DEALT, building, call
from samples import ROOT, reference

CLASSES = {"card", "deck", "shuffle", *FIVE}
QUICK = {"call_seconds": 0.3, "load_seconds": 0.5, "memory_mb": 128}
TWO_PAIR = "bool PokerHand::isTwoPair() const {"
needs_clang = pytest.mark.skipif(not shutil.which("clang++"), reason="clang++ is not installed")
COMPILERS = ["g++", pytest.param("clang++", marks=[needs_clang, pytest.mark.slow])]
DEALING = [call("deck", 0), call("deal", 0, DEALT)]


def five(tmp_path, *edits):
    return copy_of("five_card", tmp_path / "work", *edits, language="cpp")


def in_two_pair(code):
    return "PokerHand.cpp", TWO_PAIR, f"{TWO_PAIR}\n    {code}\n"


@needs_clang
@pytest.mark.parametrize(
    "assignment", [pytest.param("five_card", marks=pytest.mark.slow), "three_card"]
)
def test_clang_gives_the_reference_full_marks(assignment, tmp_path):
    result = graded(
        copy_of(assignment, tmp_path / "w", language="cpp"), assignment, compiler="clang++"
    )
    assert (lost(result), result.notes) == (set(), ())
    assert result.toolchain.startswith("clang++")


@pytest.mark.slow
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("program", ["poker.cpp", "testPoker.cpp", "project2.cpp"])
def test_the_reference_is_clean_under_warnings_and_sanitizers(compiler, program, tmp_path):
    folder = reference("three_card" if "2" in program else "five_card", "cpp")
    files = [folder / program, *folder.glob("[A-Z]*.cpp")]
    flags = [
        "-Wall",
        "-Wextra",
        "-Werror",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
    ]
    subprocess.run([compiler, *flags, *files, "-o", tmp_path / "a"], check=True)
    ran = subprocess.run([tmp_path / "a"], input=b"\n", capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


# No other method of the reference calls any of these.
METHODS = {
    "royal_flush": "isRoyalFlush",
    "four_of_a_kind": "isFourOfAKind",
    "full_house": "isFullHouse",
    "three_of_a_kind": "isThreeOfAKind",
    "two_pair": "isTwoPair",
}
FAULTS = [
    ("if (count) return !isRoyalFlush();", "calls itself without end"),
    ("while (count) new char[1 << 20];", "never finished"),
    ('std::string("ab").at(count);', "std::out_of_range"),
    ("int* none = nullptr; *none = count;", "null pointer"),
    ('while (count) __builtin_puts("thinking");', "never finished"),
]
MORE_FAULTS = [
    ("while (count) {}", "never finished"),
    ("int seen[5], at; seen[at] = count;", "never given a value"),
    ("if (count / (count - 5)) return true;", "divides by zero"),
    ("__builtin_exit(0);", "ended the whole program"),
]


@pytest.mark.parametrize("faults", [FAULTS, pytest.param(MORE_FAULTS, marks=pytest.mark.slow)])
def test_each_broken_method_costs_its_own_criterion(faults, tmp_path):
    broken = dict(zip(METHODS, faults, strict=False))
    heads = {name: f"bool PokerHand::{method}() const {{" for name, method in METHODS.items()}
    edits = [("PokerHand.cpp", heads[n], f"{heads[n]}\n    {broken[n][0]}\n") for n in broken]
    folder = five(tmp_path, *edits)
    result = graded(folder, "five_card", FIVE, limits=QUICK)
    assert lost(result) == set(broken)
    for name, (code, said) in broken.items():
        [finding] = criterion(result, name).findings
        assert criterion(result, name).score == 0
        assert said in finding.message
        assert (finding.call, len(finding.cards)) == (f"hand.{METHODS[name]}()", 5)
        assert source_line(folder, finding) == (heads[name] if said == "never finished" else code)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_reading_past_the_hand_is_steady_and_shown_at_its_line(compiler, tmp_path):
    code = "int r[5], n = 0; for (int i = 0; i < 5; i++) r[i] = cards[i].getRank();\n"
    past = "for (int i = 0; i < 12; i++) n += r[i] >> 4;"
    folder = five(
        tmp_path, in_two_pair(f"{code}    {past}\n    return n % 3 == cards[0].getRank() % 2;")
    )
    first, second = (graded(folder, "five_card", FIVE, compiler=compiler) for _ in range(2))
    assert first == second
    assert lost(first) == {"two_pair"}
    assert source_line(folder, criterion(first, "two_pair").findings[0]) == past


def test_what_was_never_set_or_written_fails_only_when_it_is_used(student_of, tmp_path):
    unused = "static int noted(int count) { if (count < 0) return 1; }"
    folder = five(
        tmp_path,
        ("Deck.cpp", " : dealt(0)", ""),
        ("Deck.cpp", "void Deck::shuffle() {", "void shuffle(Card* cards, int dealt) {"),
        ("PokerHand.cpp", TWO_PAIR, f"{unused}\nbool other(const Card* cards, int count) {{"),
        ("PokerHand.cpp", "isOnePair() const {", "isOnePair() const { noted(count);"),
    )
    student, hand = student_of(folder), building((0, 13, 2, 4, 6))
    assert student.ask([call("deck", 0), call("size", 0)])[-1] != 52
    for calls, said in (
        ([call("deck", 0), call("shuffle", 0)], "outside its class"),
        ([*hand, call("two_pair", 0)], "never written"),
    ):
        cause = student.run(calls).failure.cause
        assert said in cause.message and cause.frames
    assert student.ask([*hand, call("one_pair", 0)])[-1] is True
    doubt, note = student.project.notes
    assert "`Deck::shuffle()`" in doubt.message
    assert "`return`" in note.message and source_line(folder, note) == unused


def test_a_broken_header_blocks_only_its_class(student_of, tmp_path):
    student = student_of(five(tmp_path, ("Deck.h", "int dealt;", "integer dealt;")))
    assert "`integer`" in student.run(DEALING).failure.cause.message
    assert student.ask([call("card", 4), call("rank", 4)])[-1] == 5


PARTLY_BUILT = [
    (("Deck.cpp", "dealt++;", "dealt++"), {"deck", "shuffle", "program"}, "`;` is missing"),
    pytest.param(
        ("poker.cpp", "deck.shuffle();", "deck.shufle();"),
        {"program"},
        "`shufle`",
        marks=pytest.mark.slow,
    ),
]


@pytest.mark.parametrize(("edit", "loses", "said"), PARTLY_BUILT)
def test_what_does_not_build_blocks_only_what_needs_it(edit, loses, said, tmp_path):
    only = {"card", "deck", "shuffle", "flush", "program"}
    result = graded(five(tmp_path, edit), "five_card", only, penalties=[])
    assert lost(result) == loses
    for name in loses:
        assert criterion(result, name).status == "blocked"
        assert said in criterion(result, name).findings[0].message
        assert criterion(result, name).findings[0].frames


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_method_renamed_in_the_header_costs_itself_and_the_files(compiler, tmp_path):
    folder = five(
        tmp_path,
        ("PokerHand.h", "isTwoPair", "hasTwoPair"),
        ("PokerHand.cpp", "isTwoPair", "hasTwoPair"),
    )
    result = graded(folder, "five_card", {"two_pair", "one_pair", "files"}, compiler=compiler)
    assert lost(result) == {"two_pair", "files"}
    assert "hasTwoPair" in source_line(folder, criterion(result, "files").findings[0])


def test_headers_may_be_missing_or_respaced(tmp_path):
    folder = five(tmp_path, ("Deck.h", "class Deck {", "/* mine */ class   Deck\r\n{"))
    assert lost(graded(folder, "five_card", {"files"})) == set()
    (folder / "Card.h").unlink()
    assert lost(graded(folder, "five_card", {"card", "deck", "files"})) == {"files"}


def test_a_global_that_crashes_before_main_is_told(student_of, tmp_path):
    folder = five(tmp_path)
    append(folder / "Deck.cpp", "static int* none; static int first = *none;")
    assert "before `main`" in student_of(folder).run(DEALING).failure.cause.message


AT_HOME = """
#include "stdafx.h"
#include <conio.h>
#include "../include/deck.h"
#include "Card.cpp"
#define ACE MY_ACE
#define KING MY_KING
int read, write, open, close, dup;
int main() { system("pause"); }
"""


def test_what_builds_at_home_is_built_and_graded(tmp_path):
    folder = five(tmp_path, ("Deck.cpp", '#include "Deck.h"', AT_HOME))
    result = graded(folder, "five_card", {"deck", "shuffle", "program"})
    assert lost(result) == set()
    assert [note.message.split("`")[1] for note in result.notes] == [
        "stdafx.h",
        "conio.h",
        "deck.h",
    ]


@pytest.mark.slow
def test_missing_includes_and_globals_named_like_the_librarys(student_of, tmp_path):
    folder = five(tmp_path)
    append(
        folder / "Card.cpp", "void tidy(int* a) { std::sort(a, a + 2); std::cout << std::setw(2); }"
    )
    append(
        folder / "Deck.cpp",
        "using namespace std; int count, array; int f() { return count + array; }",
    )
    student = student_of(folder)
    assert student.ask(DEALING)
    assert any("<iomanip>" in note.message for note in student.project.notes)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_visual_studio_program(compiler, tmp_path):
    main = (
        "project2.cpp",
        "int main() {",
        'void main() {\n    system("cls"); Sleep(5000); _getch();',
    )
    folder = copy_of("three_card", tmp_path / "work", main, language="cpp")
    text = (folder / "project2.cpp").read_text().replace("return 0;", "return;")
    (folder / "project2.cpp").unlink()
    (folder / "Project2.CPP").write_bytes(
        f"#include <Windows.h>\n#include <conio.h>\n{text}".encode("utf-16")
    )
    result = graded(folder, "three_card", {*THREE, "program"}, compiler=compiler)
    assert (lost(result), [each.id for each in result.penalties]) == (set(), ["file_name"])


def test_the_compiler_cannot_read_a_classmates_file(tmp_path):
    (tmp_path / "theirs.inc").write_text("#error THEIR SECRET\n")
    folder = five(tmp_path)
    append(folder / "Deck.cpp", f'#define THEIRS "{tmp_path}/theirs.inc"\n#include THEIRS')
    result = graded(folder, "five_card", {"deck"})
    assert criterion(result, "deck").status == "blocked"
    assert "SECRET" not in result.to_json()


def test_a_file_that_exhausts_the_compiler_blocks_only_itself(tmp_path):
    folder = five(tmp_path)
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    append(folder / "Deck.cpp", f"#define M0 ;\n{doubling}M40")
    result = graded(folder, "five_card", {"card", "deck"}, limits={"build_seconds": 2})
    assert lost(result) == {"deck"}
    assert "compiler's limit" in criterion(result, "deck").findings[0].message


def test_a_missing_compiler_is_a_set_up_error_and_never_a_zero(tmp_path):
    for language in ("python", "cpp"):
        copy_of("three_card", tmp_path / "class" / language, language=language)
    env, rubric = {"CXX": "no-such-compiler"}, rubric_file(tmp_path, "three_card", THREE)
    checked = pokergrade("check", tmp_path / "class" / "cpp", env=env)
    done = pokergrade(
        "grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out", env=env
    )
    for each in (checked, done):
        assert (each.returncode, "`no-such-compiler`" in each.stderr) == (2, True)
    rows = (tmp_path / "out" / "grades.csv").read_text().splitlines()
    assert [row.split(",")[:2] for row in rows[1:]] == [["cpp", ""], ["python", "18"]]


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=pytest.mark.slow)])
def test_an_instructors_own_interface(language, tmp_path):
    example = shutil.copytree(ROOT / "docs" / "own-interface", tmp_path / "course")
    rubric = example / "rubric.yaml"
    assert lost(check(example / language, rubric=rubric), "behaviour") == set()
    [file] = (example / language).glob("cards.[pc]*")
    file.write_text(
        file.read_text().replace("5, 14]", "5, 13]").replace("values[3] == 5", "values[3] == 1")
    )
    finding = criterion(check(example / language, rubric=rubric), "straight").findings[0]
    assert finding.call in ("hand.has_straight()", "hand.hasStraight()")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        (
            "b.py",
            "def flsh(hand):\n    return hand.flsh()",
            "line 1: `flsh` is not an operation. Did you mean `flush`?",
        ),
        ("b.py", "\ndef flush(hand) return 1", "b.py`, line 2"),
        ("b.cpp", "bool flush(PokerHand& hand) { return hand.f() }", "b.cpp`, line 1"),
        ("b.txt", "", "List one `.py` file"),
    ],
)
def test_a_mistake_in_a_binding_names_its_line(name, text, said, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=re.escape(said)):
        check(tmp_path, rubric=rubric_file(tmp_path, "five_card", binding=name))


@pytest.mark.parametrize(
    "draw", sampled(["std::uniform_int_distribution<int>(0, 51)(engine)", "engine() % 52"], 2)
)
def test_cards_drawn_through_the_random_header(draw, tmp_path):
    folder = copy_of("three_card", tmp_path / "work", language="cpp")
    text = (folder / "project2.cpp").read_text()
    text = re.sub(r"std::rand\(\) % \w+", draw, text).replace(
        "std::getline(std::cin", "std::getline(none"
    )
    opening = (
        "#include <random>\n#include <sstream>\nstd::mt19937 "
        "engine{std::random_device{}()};\nstd::istringstream none;\n"
    )
    assert draw in text and "getline(none" in text
    (folder / "project2.cpp").write_text(opening + text)
    assert lost(graded(folder, "three_card", {"flush", "program"})) == set()


def test_a_python_binding_may_call_the_students_functions(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    (folder / "rules.py").write_text("def suited(hand): return hand.is_flush()")
    (tmp_path / "b.py").write_text("import student\ndef flush(hand): return student.suited(hand)")
    assert lost(graded(folder, "five_card", {"flush"}, binding="b.py")) == set()


@pytest.mark.parametrize(
    "text", sampled(["/* " * 200_000, '"\\' * 300_000, "class Deck x\n" * 60_000], 3), ids=len
)
def test_text_that_is_slow_to_read_blocks_only_its_file(text, tmp_path):
    folder = five(tmp_path)
    append(folder / "Deck.cpp", text)
    assert lost(graded(folder, "five_card", {"card", "deck", "layout"}), "behaviour") == {"deck"}


def test_classes_in_a_namespace(tmp_path):
    folder = five(tmp_path)
    for path in folder.glob("[A-Z]*.*"):
        head, mark, rest = re.split(r"(#include.*\n)(?![\s\S]*#include)", path.read_text())
        body, end, _ = rest.partition("#endif")
        path.write_text(f"{head}{mark}namespace poker {{\n{body}}}\n{end}\n")
    assert lost(graded(folder, "five_card", {"card", "deck", "flush"})) == set()
