"""An index outside its array costs what it breaks, on every compiler, and a right one never."""

import shutil

import pytest

from grader import THREE, copy_of, criterion, graded, lost, source_line
from pokergrade.runner.program import Case, Program

needs_clang = pytest.mark.skipif(not shutil.which("clang++"), reason="clang++ is not installed")
COMPILERS = ["g++", pytest.param("clang++", marks=[needs_clang, pytest.mark.slow])]
DECLARED = """
#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <string>
#include <vector>
struct Card { int rank; int get() const { return rank; } };
struct Hand { int count; Card cards[5]; } hand;
constexpr int SIZES[] = {2, 5};
int main() {
    int way, five = 5, a[SIZES[1]] = {}, grid[2][5] = {}, varying[five], *p = a;
    std::vector<int> v(5), none; std::array<int, 5> fixed{}; std::string s = "AKQJT";
    std::vector<bool> seen(5); std::map<int, int> counts; std::vector<Card> hands[2];
    std::cin >> way;
"""
RIGHT = [
    "std::sort(&a[0], &a[five]); std::sort(a, a + five); p = &(a[five])",
    "std::fill(&grid[0][0], &grid[2][0], grid[1][4])",
    "std::sort(&v[0], &v[v.size()]); p = &none[0]",
    "a[0] = s[s.size()] + hand.cards[4].get() + sizeof a / sizeof a[five]",
    'seen[4] = true; counts[99]++; varying[4] = -p[1]; ++a[v[0]]; a[1] = "CDHS"[3]',
    "std::vector<int> grown; a[0] = grown[(grown.resize(4), 3)]",
    "hands[1].push_back(Card{1}); a[0] = hands[1][0].get() + std::vector<int>(2)[1]",
]
WRONG = [
    "way = a[five]",
    "way = hand.cards[five].get()",
    "way = grid[0][five]",
    "way = v[five]",
    "way = fixed[five]",
    "way = five && seen[five]",
]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_which_indexes_stop_a_program(compiler, student_of, tmp_path, monkeypatch):
    monkeypatch.setenv("CXX", compiler)
    ways = [*RIGHT, *WRONG]
    body = "".join(
        f"    if (way == {number}) {{ {way}; }} else\n" for number, way in enumerate(ways)
    )
    (tmp_path / "a.cpp").write_text(f'{DECLARED}{body};\n    std::cout << "end";\n}}')
    program = Program(student_of(tmp_path, "three-card"), "a.cpp")
    runs = program.run([Case((str(number),)) for number in range(len(ways))])
    for number, (way, run) in enumerate(zip(ways, runs, strict=True)):
        assert run.screen().endswith("end"), way
        if way in RIGHT:
            assert run.failure is None, way
        else:
            assert run.failure.how == "used index 5 of an array of 5", way
            assert run.failure.frames[0].line == DECLARED.count("\n") + 1 + number


def test_a_method_loses_only_the_hands_on_which_it_overruns(tmp_path):
    past = "if (cards[0].getRank() == KING && cards[count].getRank() == 0) return true;"
    head = "bool PokerHand::isTwoPair() const {"
    edit = ("PokerHand.cpp", head, f"{head}\n    {past}")
    folder = copy_of("five_card", tmp_path / "work", edit, language="cpp")
    result = graded(folder, "five_card", {"two_pair", "one_pair"})
    two_pair = criterion(result, "two_pair")
    assert lost(result) == {"two_pair"} and two_pair.score > 0
    assert "used index 5 of an array of 5" in two_pair.findings[0].message
    assert source_line(folder, two_pair.findings[0]) == past


def test_a_program_that_overruns_keeps_its_right_results(tmp_path):
    edit = ("project2.cpp", "int high = ranks[2];", "int high = ranks[2], next = ranks[HAND_SIZE];")
    folder = copy_of("three_card", tmp_path / "work", edit, language="cpp")
    result = graded(folder, "three_card", {*THREE, "program"})
    assert lost(result) == {"program"}
    assert source_line(folder, criterion(result, "program").findings[0]) == edit[2]
