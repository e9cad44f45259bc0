"""With a binding, the student's function is judged under its own name, apart from the program."""

import pytest

from grader import criterion, graded, lost, sampled

ONE_SUIT = "a / 13 == b / 13 && b / 13 == c / 13"
CPP = {
    "binding": "std::string classify(int a, int b, int c) { return nameHand(a, b, c); }\n",
    "function": "#include <iostream>\n#include <string>\n"
    f'std::string nameHand(int a, int b, int c) {{ return {ONE_SUIT} ? "Flush" : "Nothing"; }}\n',
    "program": "int main() {\n    int a, b, c;\n    std::cin >> a >> b >> c;\n"
    '    std::cout << a << " " << b << " " << c << "\\n" << nameHand(a, b, c) << "\\n";\n}\n',
}
PYTHON = {
    "binding": "import student\n\ndef classify(*numbers):\n"
    "    return student.nameHand(*map(student.Card, numbers))\n",
    "function": "class Card:\n    def __init__(self, n):\n        self.suit = n // 13\n\n"
    "def nameHand(a, b, c):\n"
    '    return "Flush" if a.suit == b.suit == c.suit else "Nothing"\n',
    "program": 'if __name__ == "__main__":\n    cards = [int(input()) for _ in range(3)]\n'
    "    print(*cards)\n    print(nameHand(*map(Card, cards)))\n",
}
PRINTING = 'print("Flush" if a.suit == b.suit == c.suit else "Nothing")\n    return ""'
LANGUAGES = {"py": PYTHON, "cpp": CPP}


def result_of(folder, ending, parts, *edit):
    texts = LANGUAGES[ending]
    code = "".join(texts[part] for part in parts)
    (work := folder / "work").mkdir()
    (work / f"project2.{ending}").write_text(code.replace(*edit) if edit else code)
    (folder / f"binding.{ending}").write_text(texts["binding"])
    only = {"flush", "program"}
    return graded(work, "three_card", only, binding=f"binding.{ending}", rules={})


WHOLE = ("function", "program")
# The ending, the parts that are written, an edit, and the criteria that lose points.
WORK = {
    "python, no program": ("py", ["function"], (), {"program"}),
    "python, whole": ("py", WHOLE, (), set()),
    "c++, whole": ("cpp", WHOLE, (), set()),
    "c++, no program": ("cpp", ["function"], (), {"program"}),
    "python, a wrong function": ("py", WHOLE, (" == c.suit", ""), {"flush"}),
    "c++, a wrong function": ("cpp", WHOLE, (" && b / 13 == c / 13", ""), {"flush"}),
    "python, a wrong program": ("py", WHOLE, ("map(Card, cards)", "[Card(0)] * 3"), {"program"}),
    "c++, a wrong program": ("cpp", WHOLE, ("nameHand(a, b, c)", "nameHand(0, 1, 5)"), {"program"}),
}


@pytest.mark.parametrize(("ending", "parts", "edit", "loses"), sampled(WORK, 2))
def test_the_function_and_the_program_are_judged_apart(tmp_path, ending, parts, edit, loses):
    assert lost(result_of(tmp_path, ending, parts, *edit)) == loses


def test_the_program_stands_in_for_a_function_that_prints_its_result(tmp_path):
    printing = ('return "Flush" if a.suit == b.suit == c.suit else "Nothing"', PRINTING)
    assert lost(result_of(tmp_path, "py", WHOLE, *printing)) == set()


@pytest.mark.parametrize("ending", sampled(["py", "cpp"], 2))
def test_a_missing_function_is_named_and_the_program_keeps_its_points(tmp_path, ending):
    result = result_of(tmp_path, ending, WHOLE, "nameHand", "value")
    assert lost(result) == {"flush"}
    assert "nameHand" in criterion(result, "flush").findings[0].message
