"""Writes statements of a notebook as a Python file that runs without Jupyter."""

import ast
from collections.abc import Collection, Iterator, Sequence
from importlib.resources import files

from pokergrade.intake.notebooks.steps import Step
from pokergrade.intake.submission import Place, Source

FROM_JUPYTER = frozenset({"display", "clear_output", "Markdown", "HTML", "Latex"})
"""The names that have a stand-in, whether or not they are imported."""
Line = tuple[str, Place]


def cut_out(
    path: str, steps: Sequence[Step], shown: Collection[Step] = (), forgiven: Collection[Step] = ()
) -> Source:
    """The cell's value is printed for those `shown`, and those `forgiven` may fail."""
    lines: list[Line] = []
    for step in steps:
        place = step.lines[0][1]
        body = _displayed(step) if step in shown else list(step.lines)
        if step.imports_jupyter:
            body = [(text, place) for text in _stood_in(step.node)]
        elif step in forgiven and _may_be_scratch(step):
            body = [(f" {text}", at) for text, at in body]
            body = [("try:", place), *body, ("except Exception: pass", place)]
        lines += body
    used = FROM_JUPYTER & {name for step in steps for name in step.reads | step.reads_later}
    if lines and (used or any(step.imports_jupyter for step in steps)):
        given = files(__package__).joinpath("jupyter.py").read_text("utf-8").splitlines()
        given += [f"{name} = _jupyter.{name}" for name in sorted(used)]
        at = sum(len(step.lines) for step in steps if step.imports_from == "__future__")
        lines[at:at] = [(text, lines[0][1]) for text in given]
    return source_of(path, lines)


def source_of(path: str, lines: Sequence[Line]) -> Source:
    """A Python file of these lines, which remembers where each came from."""
    text = "".join(f"{line}\n" for line, _ in lines)
    return Source(path, text, "python", places=tuple(place for _, place in lines))


def _stood_in(node: ast.stmt) -> Iterator[str]:
    match node:
        case ast.Import(names=names):
            yield from (f"{each.asname or 'IPython'} = _jupyter" for each in names)
        case ast.ImportFrom(names=names):
            yield from (f"{each.asname or each.name} = _jupyter.{each.name}" for each in names)


def _may_be_scratch(step: Step) -> bool:
    """Whether later statements can do without it, and it can be put in a `try`."""
    can_indent = not any(mark in step.text for mark in ('"""', "'''", "\\\n", "\t"))
    return can_indent and step.acts and not step.sets


def _displayed(step: Step) -> list[Line]:
    """Jupyter shows the value that a cell ends with."""
    lines = list(step.lines)
    if step.value is None:
        return lines
    row, column = step.value.lineno - lines[0][1].line, step.value.col_offset
    text, place = lines[row][0].encode(), lines[row][1]
    lines[row] = (f"{text[:column].decode()}_value = {text[column:].decode()}", place)
    show = "if _value is not None: print(repr(_value))"
    return [("_value = None", place), *lines, (show, place)]
