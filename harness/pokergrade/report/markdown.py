"""A result as GitHub's Markdown.

Escaping does not stop GitHub from linking an address or a mention, so whatever a student may have
written goes inside code, where nothing is markup.
"""

import re
import textwrap
from collections.abc import Iterator

from pokergrade.report import plain
from pokergrade.report.wording import STATUS_LABELS, clip, out_of, titles, total
from pokergrade.result import Result, visible

_WIDTH = 100
_TITLE_LIMIT = 120
_MOST_OTHERS = 4
_MERE_WORDS = re.compile(r"(?:[^\W_]|[ ,'()?]|-(?!\d))*")
_CUT = "There is more than fits here. The HTML report has all of it.\n"


def render_markdown(result: Result, most_bytes: int) -> str:
    """As many whole blocks as fit in so many bytes of UTF-8, the score first."""
    text, room = "", most_bytes - len(_CUT)
    for block in _blocks(result.for_student()):
        room -= len(f"{block}\n\n".encode())
        if room < 0:
            return text and text + _CUT
        text += f"{block}\n\n"
    return text


def _blocks(result: Result) -> Iterator[str]:
    yield f"## {_inline(result.rubric or 'Score')}: {out_of(total(result), result.max_score)}"
    if result.name:
        yield _inline(result.name)
    if remarks := "\n\n".join(plain.remarks(result)):
        yield _fenced(remarks)
    rows = [
        f"| {_inline(c.title)} | {out_of(c.score, c.max_score)} | {STATUS_LABELS[c.status]} |"
        for c in result.criteria
    ]
    yield "\n".join(["| Criterion | Points | Status |", "|---|--:|---|", *rows])
    for criterion in result.criteria:
        if said := "\n".join(plain.instructor_remarks(criterion)):
            yield f"### From your instructor on {_inline(criterion.title)}\n\n{_fenced(said)}"
    problems = plain.problems(result)
    for number, problem in enumerate(problems, start=1):
        others = map(plain.finding_text, problem.others[:_MOST_OTHERS])
        told = _fenced("\n\n".join([problem.text, *others]))
        yield f"### {number}. {_inline(titles(problem.criteria))}\n\n{told}"
    told_of = {criterion.id for problem in problems for criterion in problem.criteria}
    for criterion in result.criteria:
        if criterion.hint and criterion.id not in told_of and not result.problem:
            yield f"### Hint for {_inline(criterion.title)}\n\n{_fenced(criterion.hint)}"


def _inline(text: str) -> str:
    """A title that is safe in a heading and in a cell of a table."""
    text = clip(" ".join(visible(text).split()), _TITLE_LIMIT)
    if _MERE_WORDS.fullmatch(text):
        return text
    ticks = _ticks(text, 1)
    return f"{ticks} {text.replace('|', '¦')} {ticks}"


def _fenced(text: str) -> str:
    lines = (
        textwrap.fill(line, _WIDTH, subsequent_indent=line[: len(line) - len(line.lstrip())][:8])
        for line in visible(text).split("\n")
    )
    ticks = _ticks(text, 3)
    return "\n".join([f"{ticks}text", *lines, ticks])


def _ticks(text: str, fewest: int) -> str:
    """More backticks in a row than the text has, so that it cannot close them."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
