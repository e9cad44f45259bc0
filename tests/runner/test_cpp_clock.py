"""Under a real clock, a C++ program draws what it would for a person who launched it."""

import pytest

from pokergrade.runner.program import Case, Program

ENGINE = "std::mt19937"
# How a program gets ready and draws a card, whether launches differ, and whether its cards do.
WAYS = [
    ("", "rand()", False, True),
    ("srand(7)", "rand()", False, True),
    ("srand(time(0))", "rand()", True, True),
    ("", "(srand(time(0)), rand())", True, False),
    ("", "(srand(getpid()), rand())", True, False),
    ("", "(sleep(1), srand(time(0)), rand())", True, True),
    ("", "(std::cin.ignore(), srand(time(0)), rand())", True, True),
    ("for (auto end = time(0) + 2; time(0) < end;)", "rand()", False, True),
    (f"{ENGINE} g", "pick(g)", False, True),
    (f"{ENGINE} g(time(0))", "pick(g)", True, True),
    (f"{ENGINE} g{{std::random_device{{}}()}}", "pick(g)", True, True),
    (f"std::seed_seq s{{time(0)}}; {ENGINE} g(s)", "pick(g)", True, True),
    (f"{ENGINE} g", "(g.seed(time(0)), pick(g))", True, False),
]


@pytest.mark.parametrize("pick", ["g()", "std::uniform_int_distribution<int>(0, 999999)(g)"])
def test_each_way_of_seeding(pick, student_of, tmp_path):
    branches = "".join(
        f"if (way == {number}) {{ {ready}; for (int n : {{1, 2, 3}}) std::cout << {draw} << ' '; }}"
        for number, (ready, draw, _, _) in enumerate(WAYS)
    )
    (tmp_path / "a.cpp").write_text(
        "#include <ctime>\n#include <iostream>\n#include <random>\n#include <unistd.h>\n"
        f"int pick({ENGINE}& g) {{ return {pick}; }}\n"
        f"int main() {{ int way; std::cin >> way; {branches} }}"
    )
    program = Program(student_of(tmp_path, "three-card"), "a.cpp")
    for number, (*way, launches_differ, cards_differ) in enumerate(WAYS):
        lines = (str(number), "", "")
        runs = program.run([Case(lines, reseed=each, real_clock=True) for each in (1, 2, 1)])
        first, second, again = (run.screen().split()[1:] for run in runs)
        assert (len(first), first) == (3, again), way
        assert (first != second, len(set(first)) > 1) == (launches_differ, cards_differ), way
