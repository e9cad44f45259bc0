"""Any consistent layout earns full marks, and a slip is found on its line."""

import pytest

from checks.style.styling import faulted, judge, supplied

# Each `>` at the start of a line is one level.
BRACE_STYLES = {
    "K&R": "int f(int x) {|>if (x) {|>>g();|>} else if (y)|>>g();|>else {|>>g();|>}|}",
    "Allman": "int f()|{|>do|>{|>>g();|>}|>while (x);|>try|>{|>>g();|>}|>catch (E)|>{|>>g();|>}|}",
    "Whitesmiths": "int f()|>{|>if (x)|>>{|>>g();|>>}|>else|>>{|>>g();|>>}|>}",
    "GNU": "int|f ()|{|>if (x)|>>{|>>>g ();|>>}|>else|>>g ();|}",
    "Ratliff": "int f() {|>while (x) {|>>g();|>>}|>}",
    "Horstmann": "int f()|{ g();|>while (x)|>{ g();|>>g();|>}|}",
    "flat cases": "int f() {|>switch (x) {|>case 1:|>>g();|>default: {|>>g();|>}|>}|}",
    "inset cases": "int f() {|>switch (x) {|>>case 1:|>>>g();|>>case 2:|>>{|>>>g();|>>}|>}|}",
    "flat labels": "class A {|public:|>int f() {|>>g();|>}|private:|>int x;|};",
    "inset labels": "class A {|>public:|>>int x;|>private:|>>int y;|};|int f() {|>g();|}",
    "namespaces": "namespace {|int f() {|>g();|}|}|namespace b {|>int x;|}",
    "continued": "int f(int a,|      int b) {|>if (a &&|>       b) {|>>g(1,|  2);|>}|// x|>g();|}",
    "lambda": "int f() {|>sort(a, [](int x) {|>           return x;|>     });|#if A|>g();|#endif|}",
    "initialisers": "A::A()|>>: x(1),|>>  y(2) {|>g();|>if (x) {|>>g();|>}|}",
}
PYTHON = 'def f():|>if (a and|       b):|>>s = """|  x|"""|   # x|>else:|>>t = [|  1,|]|>return 1'
STEPS = ["  ", "   ", "    ", " " * 8, "\t"]


def _written(code: str, step: str = "    ") -> str:
    lines = [(line, line.lstrip(">")) for line in code.split("|")]
    return "".join(step * (len(line) - len(rest)) + rest + "\n" for line, rest in lines)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("style", BRACE_STYLES)
def test_any_brace_style(style: str, step: str) -> None:
    assert not faulted("layout", {"a.cpp": _written(BRACE_STYLES[style], step)})


@pytest.mark.parametrize("step", STEPS)
def test_any_python_width(step: str) -> None:
    assert not faulted("layout", {"a.py": _written(PYTHON, step)})


SLIPS = [
    ("a.cpp", "int f() {|g();|if (x) {|g();|}|}", [2, 4]),
    ("a.cpp", "int f() {|>g();|>  g();|>g();|}", [3]),
    ("a.cpp", "int f() {|>g();|  if (x) {|>>g();|>}|>g();|}", [3]),
    ("a.cpp", "int f() {|>if (x)|>g();|}", [3]),
    ("a.cpp", "int f() {|>if (x)|>>g();|>>h();|>g();|}", [4]),
    ("a.cpp", "int f() {|>if (x) {|>>g();|  }|}", [4]),
    ("a.cpp", "int f() { a(); b(); c(); d(); e(); }", [1]),
    ("a.cpp", "int f() {|>if (a > b) { int t = a; a = b; b = t; }|}", []),
    ("a.cpp", "int f() {|>for (int i=0; i<=2; i+=1)|>>x = 1;|}", []),
    ("a.cpp", "int f() {|>g()|>g();|}|int h() {|>g();|>g();|  g();|}", [8]),
    ("a.cpp", "int f() {|>if (x) {|>>g();|>x = 1;|}|int h() {|>g();|}", []),
    ("a.py", "if a:|>b()|if c:|>d()|if e:|  f()", [6]),
    ("a.py", "if a:|>b()|if c:|>d(]|if e:|  f()", [6]),
    ("a.py", "if a:|>b()|  c()|x = 1", []),
    ("a.py", "a=1|b=2|c=3|d=4", []),
    ("a.py", "a = 1|b = 2|c = 3|d = 4|e=5|f =6|g= 7", [5, 6, 7]),
    ("a.py", "a = f(x=1)|b = f(x=1)|c = f(x=1)|long  = f'{a=}'", []),
]


@pytest.mark.parametrize(("path", "code", "lines"), SLIPS)
def test_slips(path: str, code: str, lines: list[int]) -> None:
    files = {path: _written(code)}
    assert faulted("layout", files) == lines
    assert not faulted("layout", files, indentation=False, spacing=False, statements_per_line=0)
    assert not faulted("layout", files, forgiven=3)


@pytest.mark.parametrize(
    "options", [{"indent_width": 4}, {"spaced_operators": True}, {"longest_line": 8}]
)
def test_a_rubric_may_be_stricter(options: dict[str, object]) -> None:
    files = {"a.py": "if a:\n  total=100\n"}
    assert (faulted("layout", files), faulted("layout", files, **options)) == ([], [2])


def test_a_students_width_may_differ_from_the_starters() -> None:
    code = supplied("deck.py").replace("raise NotImplementedError", "if self:\n          return 1")
    assert not faulted("layout", {"deck.py": code})


def test_nothing_to_judge_is_blocked() -> None:
    assert judge("layout", {"a.py": "((( $"}).standing == "blocked"
    assert judge("author", {"deck.py": supplied("deck.py")}).standing == "blocked"
