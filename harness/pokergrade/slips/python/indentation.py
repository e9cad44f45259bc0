"""Mends the indentation of a file whose statements are each sound."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from pokergrade.runner.python.outline import FunctionNode, parse
from pokergrade.slips.mend import Change, distinct, least, together
from pokergrade.slips.python.statements import Statement
from pokergrade.slips.python.trees import first_error, meaning
from pokergrade.slips.tokens import margin_of

_LOOK_BACK = 30
_ENDS_A_BLOCK = ("return", "break", "continue", "raise", "pass")
_STANDS_APART = ("def", "class", "@", "else", "elif", "except", "finally")


def indentation_mends(text: str, statements: Sequence[Statement], line: int) -> list[Change]:
    """`line` is where Python refuses the file, which may be well below the slip."""
    margins = [margin_of(text, each[0].start) for each in statements]

    def moved(to: dict[int, str], said: str) -> list[Change]:
        starts = {n: statements[n][0].start for n in to if to[n] != margins[n]}
        return together(
            text, [Change(s - len(margins[n]), s, to[n]) for n, s in starts.items()], said
        )

    def cost(guess: Change) -> tuple[float, int] | None:
        mended = guess.made_in(text)
        error, tree = first_error(mended), parse(mended)
        if (error and error <= line + 1) or (tree and _misplaced(tree)):
            return None
        return -(error or float("inf")), _nested(tree) if tree else 0

    if len(set("".join(margins))) > 1:
        tabs = "The indentation mixed tabs and spaces, and was changed to spaces."
        plain = [re.sub(r"[^\t]", " ", each) for each in margins]
        sizes = ({n: each.expandtabs(size) for n, each in enumerate(plain)} for size in (4, 8, 2))
        found = least((guess for each in sizes for guess in moved(each, tabs)), cost)
    else:
        found, distances = [], {}
        space = "".join(margins)[:1] or " "
        for to, distance in _moves(text, statements, list(map(len, margins)), line):
            way = "increased" if to[min(to)] > len(margins[min(to)]) else "reduced"
            for guess in moved({n: space * to[n] for n in to}, f"The indentation was {way}."):
                distances[guess] = distance
        found = least(least(distances, cost), distances.get)
    return distinct(found, lambda e: meaning(tree) if (tree := parse(e.made_in(text))) else e)


def _moves(
    text: str, statements: Sequence[Statement], widths: list[int], line: int
) -> Iterator[tuple[dict[int, int], float]]:
    """New widths for one statement or a run of them, each with how far-fetched it is."""
    opens = [each[-1].text == ":" for each in statements]
    steps = Counter(
        b - a for (a, b), o in zip(pairwise(widths), opens, strict=False) if o and b > a
    )
    unit = max(steps, key=steps.__getitem__, default=4)
    last = max((n for n, each in enumerate(statements) if each[0].line <= line), default=0)
    for n in reversed(range(max(last - _LOOK_BACK, 0), min(last + 2, len(widths)))):
        width, above = widths[n], widths[n - 1] if n else -unit
        begins = n == 0 or opens[n - 1]
        gap = text[statements[n - 1][-1].end : statements[n][0].start] if n else ""
        if n and begins and width <= above and re.search(rf"\n[ \t]{{{above + 1},}}#", gap):
            continue  # A comment holds the place of a block that is not written yet.
        levels = (
            {above + unit, *widths[n + 1 : n + 2]}
            if begins
            else {w for w in widths[:n] if w <= above}
        )
        for level in sorted(each for each in levels if each != width):
            # A line that is a space or two out belongs to the nearest level. One that has lost
            # whole levels may belong to any, and one that has gained some to the nearest.
            off = abs(level - width) / unit
            distance = min(off, 1) if level > width else off
            if not (
                n and not begins and level == above and statements[n - 1][0].text in _ENDS_A_BLOCK
            ):
                yield {n: level}, distance
                if len(run := _run(text, statements, widths, n)) > 1 and (begins or width > above):
                    yield (
                        {each: widths[each] + level - width for each in run},
                        distance + (not begins) / 2,
                    )


def _run(text: str, statements: Sequence[Statement], widths: list[int], first: int) -> list[int]:
    """The statements that may have slipped together with this one."""

    def follows(n: int) -> bool:
        gap = text[statements[n - 1][-1].end : statements[n][0].start]
        ended = widths[n - 1] == widths[first] and statements[n - 1][0].text in _ENDS_A_BLOCK
        apart = ended or statements[n][0].text in _STANDS_APART or re.search(r"\n\s*\n", gap)
        return widths[n] > widths[first] or (widths[n] == widths[first] and not apart)

    return [first, *takewhile(follows, range(first + 1, len(statements)))]


def _nested(tree: ast.Module) -> int:
    """How many functions are not at the top of the file or of a class."""
    blocks = (node for node in ast.walk(tree) if not isinstance(node, ast.Module | ast.ClassDef))
    return sum(isinstance(e, FunctionNode) for node in blocks for e in ast.iter_child_nodes(node))


def _misplaced(tree: ast.Module) -> int:
    """How many methods lie outside a class, and statements where no function or class would."""
    count = 0
    for node in ast.walk(tree):
        for inner in ast.iter_child_nodes(node):
            if isinstance(inner, FunctionNode):
                is_method = any(each.arg == "self" for each in inner.args.args[:1])
                count += is_method and not isinstance(node, ast.ClassDef)
            elif isinstance(inner, ast.stmt) and isinstance(node, ast.ClassDef | ast.Module):
                uses = (getattr(each, "id", "") for each in ast.walk(inner))
                count += not isinstance(inner, ast.ClassDef) and "self" in uses
    return count
