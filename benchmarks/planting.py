"""Plants one slip or one classic error at a random place. It shares no code with the grader."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, String

Kinds = Mapping[str, tuple[str, str]]
"""By name, a pattern and what takes the place of its group `it`."""

_VALUE = r"[\w.]+(?:\[[\w +-]+\])?(?:\.\w+)?(?:\(\))?"
_LONG_NAME = r"(?<![\w#<])(?P<it>(?P<a>[a-z]{2})(?P<b>[a-z])(?!(?P=b))(?P<c>[a-z]))[a-z_A-Z]+\b"

_SLIPS_OF_BOTH: Kinds = {
    "no closing bracket": (r"(?P<it>[)\]])", ""),
    "extra closing bracket": (r"(?P<it>\))", "))"),
    "no comma": (r"(?P<it>,) ", ""),
    "no closing quote": (r'"[^"\n]+(?P<it>")(?!")', ""),
    "curly quotes": (r'(?<!")(?P<it>"(?P<text>[^"\n]+)")(?!")', "\u201c\\g<text>\u201d"),
    "letters exchanged": (_LONG_NAME, r"\g<a>\g<c>\g<b>"),
    "letter left out": (_LONG_NAME, r"\g<a>\g<c>"),
}
SLIPS: Mapping[str, Kinds] = {
    "python": {
        **_SLIPS_OF_BOTH,
        "no colon": (r"(?P<it>:)$", ""),
        "semicolon for colon": (r"(?P<it>:)$", ";"),
        "one space more": (r"^(?P<it> {4}) *[a-z]", "     "),
        "one space less": (r"^(?P<it> {4}) *[a-z]", "   "),
        "body not indented": (r":\n(?P<it> {4}) *[a-z]", ""),
        "tab among spaces": (r"^(?P<it> {4}) *[a-z]", "\t"),
        "no import": (r"^(?P<it>import \w+|from \w+ import \w+)$", ""),
        "old print": (r"\bprint(?P<it>\((?P<text>[^=\n]+)\))$", r" \g<text>"),
        "lower-case truth": (r"\b(?P<it>T)rue\b", "t"),
    },
    "cpp": {
        **_SLIPS_OF_BOTH,
        "no semicolon": (r"(?P<it>;)$", ""),
        "no semicolon after a class": (r"^}(?P<it>;)", ""),
        "colon for semicolon": (r"(?P<it>;)$", ":"),
        "no closing brace": (r"^ *(?P<it>})$", ""),
        "no opening brace": (r"(?P<it>\{)$", ""),
        "no class name": (r"^\w[\w:]* (?P<it>[A-Z]\w+::)\w+\(", ""),
        "no const": (r"::\w+\(.*\)(?P<it> const)", ""),
        "no using": (r"^(?P<it>using namespace std;)", ""),
        "no std": (r"(?P<it>std::)", ""),
    },
}

_ERRORS_OF_BOTH: Kinds = {
    "< for <=": (r" (?P<it><=) ", "<"),
    "<= for <": (r" (?P<it><) ", "<="),
    "> for >=": (r" (?P<it>>=) ", ">"),
    "!= for ==": (r" (?P<it>==) ", "!="),
    "- for +": (r" (?P<it>\+) \d", "-"),
    "first for second": (r"\b(?:[a-z]+|[a-z]+\[)(?P<it>[23])\b", "1"),
}
ERRORS: Mapping[str, Kinds] = {
    "python": {
        **_ERRORS_OF_BOTH,
        "x == 1 or 2": (rf"(?P<v>{_VALUE}) == \w+ or (?P<it>(?P=v) == )", ""),
        "or for and": (r" (?P<it>and) ", "or"),
        "and for or": (r" (?P<it>or) ", "and"),
        "if for elif": (r"^ *(?P<it>elif)\b", "if"),
        "no return": (r"^ +(?P<it>return )\w", ""),
        "method not called": (r"self\.\w+(?P<it>\(\))(?![.\[])", ""),
        "no self": (r"^ +(?P<it>self\.)\w+ = ", ""),
        "// for %": (r"\w (?P<it>%) \w", "//"),
        "/ for //": (r" (?P<it>//) ", "/"),
        "range starts late": (r"range\((?P<it>)[^,\n]+\):", "1, "),
        "range ends early": (r"range\([^\n]+(?P<it>)\):", " - 1"),
        "=+ for +=": (r" (?P<it>\+=) ", "=+"),
        "not sorted": (r"\b(?P<it>sorted)\([^=\n]+$", "list"),
        "return inside the loop": (
            r"^(?P<m> +)for .*:\n(?:(?P=m) +.*\n)+(?P=m)(?P<it>)return",
            "    ",
        ),
        "swap loses a value": (
            r"^ +(?P<it>(?P<a>\S+), (?P<b>\S+) = (?P=b), (?P=a))$",
            r"\g<a> = \g<b>; \g<b> = \g<a>",
        ),
    },
    "cpp": {
        **_ERRORS_OF_BOTH,
        "chained comparison": (rf"== (?P<v>{_VALUE})(?P<it> && (?P=v)) ==", ""),
        "x == 1 or 2": (rf"(?P<v>{_VALUE}) == \w+ \|\| (?P<it>(?P=v) == )", ""),
        "= for ==": (r"if \([\w\[\]]+ (?P<it>==) \w+\)", "="),
        "|| for &&": (r" (?P<it>&&) ", "||"),
        "&& for ||": (r" (?P<it>\|\|) ", "&&"),
        "no brackets round ||": (r"&& (?P<it>\((?P<or>[^()\n]+\|\|[^()\n]+)\))", r"\g<or>"),
        "; after if": (r"^ *if \(.*\)(?P<it>)(?: \{)?$", ";"),
        "no else": (r"(?P<it>else )if", ""),
        "no break": (r"(?P<it>break;)", ""),
        "no return": (r"^ +(?P<it>return )[^;]", ""),
        "member shadowed": (r"^ +(?P<it>)[a-zA-Z_]+ = \d+;", "int "),
        "count not started": (r"^ +int \w+(?P<it> = 0);", ""),
        "/ for %": (r" (?P<it>%) ", "/"),
        "loop starts late": (r"for \(\w+ \w+ = (?P<it>0);", "1"),
    },
}


@dataclass(frozen=True)
class Planted:
    """One file of a solution, with one change."""

    solution: Path
    kind: str
    file: str
    line: int
    text: str

    def __str__(self) -> str:
        code = self.text.split("\n")[self.line - 1].strip()
        return f"{self.solution.name}/{self.file}:{self.line}: {self.kind}: {code}"


def plant(solutions: list[Path], kinds: Kinds, chance: random.Random) -> Planted:
    """Each kind is as likely as any other, and then each solution that has a place for it."""
    while True:
        kind = chance.choice(sorted(kinds))
        for solution in chance.sample(solutions, len(solutions)):
            if places := _places(solution, kind, *kinds[kind]):
                return chance.choice(places)


def _places(solution: Path, kind: str, pattern: str, new: str) -> list[Planted]:
    found = []
    for path in sorted(solution.iterdir()):
        if path.suffix in (".py", ".cpp", ".h") and "test" not in path.name.lower():
            text = path.read_text(encoding="utf-8")
            prose = _prose(path.name, text, strings="quote" not in kind)
            for match in re.finditer(pattern, text, re.MULTILINE):
                start, end = match.span("it")
                if start not in prose:
                    changed = text[:start] + match.expand(new) + text[end:]
                    line = text.count("\n", 0, start) + 1
                    found.append(Planted(solution, kind, path.name, line, changed))
    return found


def _prose(name: str, text: str, *, strings: bool) -> set[int]:
    """The places that lie in a comment, or in a string."""
    tokens = get_lexer_for_filename(name).get_tokens_unprocessed(text)
    return {
        place
        for start, kind, value in tokens
        if kind in Comment or kind in String.Doc or (strings and kind in String)
        for place in range(start, start + len(value))
    }
