"""Makes the mutants of the Python references, with the operators of mutmut and Cosmic Ray."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import libcst
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator
from measuring import ROOT
from mutmut.mutation.mutators import mutation_operators

HAND_LOGIC = ("poker_hand.py", "project2.py")
FILES = (*HAND_LOGIC, "card.py", "deck.py")
# mutmut only turns `==` into `!=`, which nearly any hand exposes. These are subtler.
_ORDERINGS = [f"core/ReplaceComparisonOperator_Eq_{to}" for to in ("Lt", "LtE", "Gt", "GtE")]


@dataclass(frozen=True)
class Mutant:
    """One file of a reference, with one change."""

    file: str
    source: str

    def __str__(self) -> str:
        lines = zip(original(self.file).splitlines(), self.source.splitlines(), strict=True)
        return next(
            f"{self.file}:{number}: {new.strip()}"
            for number, (old, new) in enumerate(lines, 1)
            if old != new
        )


def assignment_of(file: str) -> str:
    return "three_card" if file == "project2.py" else "five_card"


def reference_of(file: str) -> Path:
    return ROOT / "reference" / assignment_of(file) / "python"


def original(file: str) -> str:
    return (reference_of(file) / file).read_text(encoding="utf-8")


def every_mutant() -> list[Mutant]:
    """All distinct mutants. In project2.py, only those of `classify` and of what it uses."""
    mutants = []
    for file in FILES:
        source = original(file)
        changed = [*_by_mutmut(source), *(_by_cosmic_ray(source) if file in HAND_LOGIC else ())]
        graded = _classify_code if file == "project2.py" else _code
        seen = {graded(source)}
        for each in changed:
            if (code := graded(each)) not in seen:
                seen.add(code)
                mutants.append(Mutant(file, each))
    return mutants


def _by_mutmut(source: str) -> Iterator[str]:
    """Every operator on every node, constants included, which mutmut's own command passes over."""

    def walk(node: libcst.CSTNode) -> Iterator[libcst.CSTNode]:
        yield node
        for child in node.children:
            yield from walk(child)

    module = libcst.parse_module(source)
    for node in walk(module):
        for kind, _, operator in mutation_operators:
            if isinstance(node, kind):
                yield from (module.deep_replace(node, new).code for new in operator(node))


def _by_cosmic_ray(source: str) -> Iterator[str]:
    for name in _ORDERINGS:
        for occurrence in count():
            if (changed := mutate_code(source, get_operator(name)(), occurrence)) is None:
                break
            yield changed


def _code(source: str) -> str:
    return ast.dump(ast.parse(source))


def _classify_code(source: str) -> str:
    """`classify`, and the functions and constants that it reaches."""
    defined = {_defines(statement): statement for statement in ast.parse(source).body}
    used = ["classify"]
    for name in used:
        used += sorted(_reads(defined[name]) & defined.keys() - set(used))
    return "".join(ast.dump(defined[name]) for name in used)


def hand_code(file: str, source: str) -> str:
    """A five-card file without the code that asking about a legal hand should never reach.

    That is the argument of each `raise`, the defaults of parameters, the bodies of `__str__`,
    `__eq__` and `__hash__`, and the lists of the names of ranks and suits. Reaching any of them
    in what is returned raises an exception, so grading it shows that none is reached.
    """
    tree = ast.parse(source)
    unreachable = ast.parse("raise SystemError").body[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Raise):
            node.exc = unreachable.exc
        elif isinstance(node, ast.FunctionDef):
            node.args.defaults = []
            if node.name in ("__str__", "__eq__", "__hash__"):
                node.body = [unreachable]
    if file == "card.py":
        tree.body = [
            statement
            for statement in tree.body
            if _defines(statement) not in {"RANK_NAMES", "SUIT_NAMES"} - _reads(tree)
        ]
    return ast.unparse(tree)


def _defines(statement: ast.stmt) -> str | None:
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0])
    return getattr(statement, "name", None)


def _reads(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}
