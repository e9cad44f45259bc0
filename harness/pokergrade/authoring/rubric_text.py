"""Words the rubric of a solution, as the built-in one with that course's keys and criteria."""

import re
import textwrap
from collections.abc import Collection, Iterator

import yaml

from pokergrade.assignments.table import ASSIGNMENTS
from pokergrade.authoring.solution.discovery import Discovery
from pokergrade.authoring.solution_files import HandIn
from pokergrade.rubric.hints import hint_under
from pokergrade.rubric.rules import ROYAL_CHECKS

_WIDTH = 100
_ASSIGNMENT = re.compile(r"^assignment: .*\n", re.M)
_CRITERION = re.compile(r"^  - id: (\w+)\n(?:    .*\n)*", re.M)
_INVALID_INPUT = re.compile(r"^#(  - id: invalid_input\n)#", re.M)
_SUGGESTED_RULES = re.compile(r"^(# .*\n)*# rules:.*\n", re.M)
_SLIP_POINTS = re.compile(r"(id: slip,?\s+points: )[\d.]+")
_OPENING = """\
# Written by `pokergrade rubric new --solution`, with the criteria that the solution has.
# Change points and hints, or delete a criterion, then run `pokergrade rubric validate` on it.
"""


def rubric_text(
    found: Discovery,
    criteria: Collection[str],
    files: HandIn,
    *,
    binding: str | None,
    starter: str | None,
) -> str:
    """Of the criteria that run code, only these are kept. The paths are relative to the rubric."""
    spec = ASSIGNMENTS[found.assignment]

    def kept(criterion: re.Match[str]) -> str:
        check = spec.checks.get(name := criterion[1])
        if name == "files" and not starter:
            hint = "hint: Hand in every file, under exactly the name that the assignment gives it."
            return re.sub("hint: .*", hint, criterion[0])
        return "" if check and check.runs_code and name not in criteria else criterion[0]

    text = hint_under(spec.rubric.read_text(encoding="utf-8"), found.rules)
    text = _SUGGESTED_RULES.sub("", text)
    text = _CRITERION.sub(kept, re.sub(r"\A(#.*\n)+", _OPENING, text))
    if "invalid_input" in criteria:
        text = _INVALID_INPUT.sub(r"\1", text)
    tenth = sum(each["points"] for each in yaml.safe_load(text)["criteria"]) / 10
    text = _SLIP_POINTS.sub(rf"\g<1>{round(tenth, 2):g}", text)
    keys = "".join(_keys(found, files, binding, starter))
    return re.sub(r"\n{3,}", "\n\n", _ASSIGNMENT.sub(lambda line: line[0] + keys, text))


def _keys(
    found: Discovery, files: HandIn, binding: str | None, starter: str | None
) -> Iterator[str]:
    unasked_royal = found.rules.royal and not set(ROYAL_CHECKS) & set(found.criteria)
    yield _key(
        "Where the ace may stand in a straight: both, high or low. There is a royal flush if a "
        "criterion asks about it.",
        rules={"ace": found.rules.ace, **({"royal": True} if unasked_royal else {})},
    )
    if binding:
        other, ending = ("Python", "py") if found.language == "cpp" else ("C++", "cpp")
        yield _key(
            f"How the grader calls your students' code. Work in {other} is called by the built-in "
            f"names, unless you list a `.{ending}` binding too.",
            binding=binding,
        )
    if found.omit:
        yield _key("The operations that the course does not ask for.", omit=list(found.omit))
    if found.wordings:
        wordings = {name: list(each) for name, each in found.wordings.items()}
        yield _key("More names that a category may be printed under.", wordings=wordings)
    if starter:
        yield _key("The files that students are given.", starter=starter)
    else:
        yield "\n# Students are given no code. To give them some, name its folder:\n"
        yield "# starter: handout-files\n"
    if files.names:
        yield _key("Students must use exactly these names.", hand_in=list(files.names))
    if files.program:
        yield _key("The file that is run as the program.", program=files.program)


def _key(comment: str, **key: object) -> str:
    lines = textwrap.fill(comment, _WIDTH, initial_indent="# ", subsequent_indent="# ")
    flow = None if isinstance(next(iter(key.values())), list | dict) else False
    written = yaml.safe_dump(
        key, default_flow_style=flow, sort_keys=False, allow_unicode=True, width=_WIDTH - 20
    )
    return f"\n{lines}\n{written}"
