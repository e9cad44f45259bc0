"""Each classic error is spotted at its line, and its own edit is the first that gives the cure."""

import ast
import re

import pytest

from pokergrade.causes import candidates, catalogue
from pokergrade.intake import Layout, Source

# In a row, «wrong|right» marks the fault, and the first of them is on the line to be named.
# Where that is another line, @ marks it.
PYTHON = [
    ("test_as_assignment", "found = False\nif a:\n    found «==|=» True"),
    ("bare_alternative", "return a == 1 or «|a == »2 or «|a == »3"),
    ("bare_alternative", "return rank1 == rank2 or «|rank1 == »rank3"),
    ("bare_alternative", "return «3|3 in counts» and 2 in counts"),
    ("bare_alternative", "return «a == (1 or 2)|(a == 1 or a == 2)»"),
    ("method_not_called", "class H:\n  def a(self): return 1\n  def b(self): return self.a«|()»"),
    ("method_not_called", "ranks.sort«|()»\nreturn ranks"),
    ("return_in_loop", "for x in a:\n    if x:\n        return True\n«    |»return False"),
    (
        "return_in_loop",
        "for x in a:\n  if x:\n    return True\n  else:\n    «return False|pass\nreturn False»",
    ),
    (
        "return_in_loop",
        "for x in a:\n  for y in a:\n    if x == y:\n      return True\n«    |»return False",
    ),
    ("return_in_loop", "for x in a:\n  «return x == b|if (x == b): return True\nreturn False»"),
    ("forgotten_self", "class C:\n  def __init__(self, rank):\n    «|self.»rank = rank"),
    (
        "forgotten_self",
        "class D:\n  def a(self):\n    «|self.»top = 0\n  def b(self):\n    return self.top",
    ),
    ("forgotten_self", "class H:\n  def a(self): return 1\n  def b(self): return «|self.»a()"),
    (
        "backwards_assignment",
        "class C:\n  def __init__(self, r):\n    «r = self.rank|self.rank = r»",
    ),
    ("shared_by_class", "class H:\n  cards = []«|\n  def __init__(self):\n    self.cards = []»"),
    (
        "shared_by_class",
        "class H:\n  @cards = []\n  def __init__(self):\n    «|self.cards = []\n    »self.n = 0",
    ),
    ("shared_by_class", "class H:\n  def __init__(self):\n    «H|self».cards = []"),
    ("mutable_default", "def @make(cards=[]):\n  «|cards = cards.copy()\n  »return cards"),
    ("swap_loses_value", "«a[i] = a[j]\na[j] = a[i]|a[i], a[j] = a[j], a[i]»"),
    ("swap_loses_value", "held = a[i]\na[i] = a[j]\na[j] = «a[i]|held»"),
    ("swap_loses_value", "a[i], a[j] = «a[i], a[j]|a[j], a[i]»"),
    ("swap_loses_value", "j = pick()\n«a[i] = a[j]|a[i], a[j] = a[j], a[i]»"),
    ("result_dropped", "«|a = »sorted(a)\nreturn a"),
    ("result_dropped", "a +«|=» 1\nreturn a"),
    ("not_sorted", "ranks = «[a, b, c]|sorted([a, b, c])»\nreturn ranks[0]"),
    ("result_is_none", "a = «a.sort()|sorted(a)»"),
    ("result_is_none", "«a = |»random.shuffle(a)"),
    ("mistyped_increase", "a «=+|+=» 1"),
    ("value_not_returned", "«|return »a == b or b == c"),
    ("value_not_returned", "def classify(a):\n  «print('Flush')|return 'Flush'»"),
    ("missing_return", "for x in a:\n  if x:\n    return False«|\nreturn True»"),
    ("carries_on", "if a:\n  print(1)\n  return\nif b:\n  print(2)«|\n  return»\nprint(3)"),
    ("missing_else", "if a:\n  print(1)\n«|el»if b:\n  print(2)"),
    ("missing_else", "if a: r = 1\n«|el»if b: r = 2\n«|el»if c: r = 3\n«|el»if d: r = 4"),
    ("missing_else", "if a:\n  r = 1\n«|else:\n  »r = 2"),
    ("missing_break", "for x in a:\n  if x:\n    b = x«|\n    break»"),
    ("repeated_test", "return a == b or b == c or «b|a» == c"),
    ("repeated_test", "return a[0] == a[1] and a[«1|2»] == a[1]"),
    ("true_division", "return a «/|//» 13 == b «/|//» 13"),
    ("wrong_ranks", "return a == [«10|0», 11, 12]"),
    ("wrong_ranks", "return a == [«10, 11, 12, 13, 1|1, 10, 11, 12, 13»]"),
    ("wrong_royal", "top = a == [0, 11, 12]\nif b and «a[0] == 10|top»:\n  return 'Royal'"),
    ("loop_bound", "for i in range(«4|5»):\n  b += a[i]"),
    ("loop_bound", "for i in range(«2|1», 5):\n  b += a[i]"),
    ("loop_bound", "return all(a[i] < a[i + 1] for i in range(len(a)«| - 1»))"),
    ("loop_bound", "for i in range(«|1, »5):\n  b += a[i - 1]"),
    ("division_for_remainder", "rank = a «//|%» 13"),
    ("division_for_remainder", "x = a «//|%» 13\ny = a «%|//» 13"),
    ("rank_for_suit", "a.rank\nreturn b.«suit|rank» == c.«suit|rank»"),
    ("mixed_logic", "return a and «|(»b or c«|)»"),
    ("missing_brackets", "return not «|(»a and b«|)»"),
    ("identity_for_equality", "return a «is|==» [1, 2]"),
    (
        "answer_overwritten",
        "ok = False\nfor x in a:\n  if x:\n    ok = True\n  else:\n    «ok = False|pass»",
    ),
    ("answer_overwritten", "ok = True\nfor x in a:\n  ok = «x == b|ok and (x == b)»"),
    ("not_reset", "@n = 0\nfor x in a:\n  «|n = 0\n  »for y in a:\n    n += x == y"),
    (
        "not_reset",
        "class H:\n  def __init__(self): self.n = [0] * 14\n  def a(self):\n"
        "    «|self.n = [0] * 14\n    »for c in self.cards:\n      @self.n[c] += 1",
    ),
    ("reset_in_loop", "«|n = 0\n»for x in a:«\n  @n = 0|»\n  n += x"),
    ("wrong_divisor", "return a % «12|13»"),
    ("index_off_by_one", "for i in b:\n  c = a[i] == a[i«| + 1»]"),
    ("size_off_by_one", "counts = [0] * «13|14»"),
    ("size_off_by_one", "return a[:«3|4»]"),
    ("size_off_by_one", "return random.randint(0, len(a)«| - 1»)"),
    ("and_for_or", "return a == b «and|or» b == c"),
    ("wrong_variable", "card1, card2 = a\nrank1 = card1 % 13\nrank2 = «card1|card2» % 13"),
    ("wrong_variable", "low, mid, high = a\nreturn mid == low + 1 and high == «low|mid» + 1"),
    ("wrong_variable", "return a[0] == a[2] or a[1] == a[3] or a[2] == a[«3|4»] or a[4] > 20"),
    ("missing_comparison", "return a == b or b == c«| or a == c»"),
    ("missing_comparison", "return a != b != c«| != a»"),
    ("missing_comparison", "s1, s2, s3 = a\nreturn «|(»s1 == s2«| and s2 == s3)»"),
    ("wrong_number", "é = '♠'; return «3|4» in a"),
    ("wrong_boundary", "return a «>|>=» 2"),
    ("at_least_for_exactly", "return a «>=|==» 2"),
    ("reversed_comparison", "return 4 «not in|in» a"),
    ("wrong_answer", "return «False|True»"),
    ("answers_exchanged", "if a:\n  return «False|True»\nreturn «True|False»"),
    ("negated_test", "return «not |»(a == b)"),
    ("wrong_sign", "return a «-|+» 1"),
    ("wrong_function", "return «any|all»(a)"),
    ("wrong_block", "for x in a:\n  b = x\n«|  »c.append(x)"),
    ("wrong_block", "for x in a:\n  if x:\n    b += 1\n«    |»return b"),
    ("needless_else", "if a > b:\n  a, b = b, a\n«el|»if b > c:\n  b, c = c, b"),
]
CPP = [
    ("stray_semicolon", "if (a == b)«;|»\n  return true;\nreturn false;"),
    ("stray_semicolon", "for (a = 0; a < 5; a++)«;|» { b++; }"),
    ("stray_semicolon", "while (a < 5)«;|»\n{ a++; }"),
    ("assignment_as_test", "if (a «=|==» b && b == c) return true;"),
    ("assignment_as_test", "return (a «=|==» 4) || b;"),
    ("assignment_as_test", "bool same = (a «=|==» b);"),
    ("test_as_assignment", "if (a) b «==|=» 1;"),
    ("chained_comparison", "return a == b«| && b» == c;"),
    ("chained_comparison", "return 0 <= a«| && a» < 52 || b;"),
    ("bare_alternative", "return a == 1 || «|a == »2;"),
    ("bare_alternative", "return a == b && «|a == »c;"),
    ("method_not_called", "bool g() { return true; }\nbool f() { return g«|()»; }"),
    (
        "return_in_loop",
        "for (;;) {\n  if (a) return true;\n  else «return false;|{}»\n}«|\nreturn false;»",
    ),
    ("missing_braces", "@if (a > b)\n  «|{ »c = a;\n  a = b;\n  b = c;«| }»\nreturn a;"),
    ("missing_braces", "for (;;) «|{ »a++;\nb++;«| }»"),
    ("missing_braces", "@if (a)\n  «|{ »if (b) c++;«| }»\nelse c--;"),
    ("shadowed_variable", "struct H { int n; H(); };\nH::H() {\n  «int |»n = 0;\n}"),
    ("shadowed_variable", "struct D { vector<int> v;\n  D() { «vector<int> v;|{}» } };"),
    ("shadowed_variable", "bool ok = false;\nif (a) { «bool |»ok = true; }\nreturn ok;"),
    ("forgotten_self", "struct C { int rank;\n  C(int rank) { «|this->»rank = rank; } };"),
    ("backwards_assignment", "struct C { int rank;\n  C(int r) { «r = rank|rank = r»; } };"),
    ("static_local", "«static |»int n[14] = {0};\nn[a]++;"),
    ("uninitialised", "int n«| = 0»;\nif (a) n++;"),
    ("uninitialised", "int n[14]«| = {}»;\nn[a]++;"),
    ("uninitialised", "bool ok«| = true»;\nif (a) ok = false;"),
    ("uninitialised", "struct H {\n  int n«| = 0»;\n  void add() { n++; } };"),
    ("member_not_set", "struct H { int n; H(); };\nH::H() {«| n = {}; »}"),
    ("swap_loses_value", "if (a > b) { «a = b; b = a;|{ auto held = a; a = b; b = held; }» }"),
    ("swap_loses_value", "int t = a;\na = b;\nb = «a|t»;"),
    ("swap_loses_value", "int t = a;\n«b = a|a = b»;\n«a = t|b = t»;"),
    ("mistyped_increase", "«a = |»a++;"),
    ("value_not_returned", "if (a) «|return »true;\nreturn false;"),
    ("missing_return", "bool f(int a) {\n  if (a) return true;«|\n  return false;»\n@}"),
    ("missing_return", "int f() {\n  int n = 0;\n  n++;«|\n  return n;»\n@}"),
    ("carries_on", "int main() {\n  if (a) { cout << 1;«| return 0;» }\n  cout << 2;\n}"),
    ("missing_else", "if (a) { cout << 1; }\n«|else »if (b) { cout << 2; }"),
    ("missing_break", "switch (a) {\n  case 1: b = 1;«| break;»\n  default: b = 2;\n}"),
    ("repeated_test", "return a == b || b == c || «b|a» == c;"),
    ("wrong_ranks", "return a == «10|0» && b == 11 && c == 12;"),
    ("wrong_royal", 'if («a == 10|(a == 0 && b == 11)») cout << "Royal";'),
    ("loop_bound", "for (int i = 0; i «<=|<» v.size(); i++) a += v[i];"),
    ("loop_bound", "for (int i = «1|0»; i < 5; i++) a += v[i];"),
    ("loop_bound", "for (int i = v.size()«| - 1»; i > 0; i--) swap(v[i], v[rand() % i]);"),
    ("division_for_remainder", "int suit = a «%|/» 13;"),
    ("rank_for_suit", "int rank1, suit1, suit2;\nreturn «rank1|suit1» == suit2;"),
    ("mixed_logic", "return «|(»a == 1 || b == 2«|)» && c == 3;"),
    ("missing_brackets", "return !«|(»a == b«|)»;"),
    ("missing_brackets", "return a + rand() % «|(»52 - a«|)»;"),
    ("not_reset", "@int n = 0;\nwhile (a) {\n  «|n = 0;\n  »while (b) n++;\n}"),
    ("passed_by_value", "void order(int «|&»a, int «|&»b) { int t = a; a = b; b = t; }"),
    ("index_off_by_one", "return v[«++a|a++»];"),
    ("size_off_by_one", "int n[«13|14»] = {};"),
    ("size_off_by_one", "sort(v, v + «4|5»);"),
    ("and_for_or", "return a == 1 && b == 2 «¦¦|&&» c == 3;"),
    ("wrong_variable", "for (int i = 0; i < 5; i++)\n  for (int j = 0; j < 5; «i|j»++) a++;"),
    ("missing_comparison", "return a != b && b != c«| && a != c»;"),
    ("wrong_number", 'cout << "♠"; return a == «3|4»;'),
    ("reversed_comparison", "return a == b && b «!=|==» c;"),
    ("negated_test", "return «!|»isFlush();"),
    ("wrong_function", "return std::«max|min»(a, b);"),
    ("needless_else", "if (a > b) swap(a, b);\n«else |»if (b > c) swap(b, c);"),
]
FAULT = re.compile(r"«(.*?)\|(.*?)»", re.S)


def in_a_function(row, language):
    if language == "cpp":
        is_whole = re.match(r"struct|\w+ \w+\(", row)
        return row if is_whole else f"bool f(int a, int b, int c) {{\n{row}\n}}"
    if row.startswith(("class", "def")):
        return row
    return "def f(a, b, c):\n" + re.sub("^", " ", row, flags=re.M)


def squeezed(text, language):
    """Python is compared by its tree, so that the depth of its indentation does not matter."""
    return "".join(text.split()) if language == "cpp" else ast.dump(ast.parse(text))


@pytest.mark.parametrize(
    ("language", "cause", "row"),
    [("python", *row) for row in PYTHON] + [("cpp", *row) for row in CPP],
)
def test_an_error_is_spotted(language, cause, row):
    whole = in_a_function(row, language)
    marked = FAULT.sub(r"\1" if "@" in row else r"@\1", whole).replace("¦", "|")
    line = marked[: marked.index("@")].count("\n") + 1
    right = squeezed(FAULT.sub(r"\2", whole).replace("@", ""), language)
    source = Source("work", marked.replace("@", "") + "\n", language)

    found = candidates(Layout(language, [], {}, [source], frozenset()))

    cures = [each for each in found if squeezed(each.text, language) == right]
    assert [(each.cause, each.at.line) for each in cures[:1]] == [(cause, line)]
    assert "{" not in re.sub("`.*?`", "", str(cures[0].idea))


def test_every_error_has_a_row():
    assert {cause for cause, _ in PYTHON + CPP} == set(catalogue())
