"""Finds the student's definitions, and which of them a binding uses, without running anything."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from pokergrade.intake import Layout, Source, plain_name
from pokergrade.intake.notebooks.magics import python_of

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
_LONGEST_CHAIN = 20_000
_MAGIC = re.compile(r"^[ \t]*[!%][A-Za-z]", re.M)
_EXPORTED_MAGIC = re.compile(r"^([ \t]*)get_ipython\(\)\..*\)$", re.M)
_IMPLIED = {"str": ["__str__", "__repr__"], "len": ["__len__"], "repr": ["__repr__"]}


@dataclass(frozen=True)
class Definition:
    """A class, or a function at the top of a file or of a class."""

    file: str
    owner: str | None
    node: FunctionNode | ast.ClassDef


@lru_cache(maxsize=64)
def without_magics(text: str) -> str:
    """A file exported from a notebook, line for line, less those such as `!pip install`."""
    plain = _EXPORTED_MAGIC.sub(r"\1pass", text) if "get_ipython" in text else text
    if _MAGIC.search(plain) and not _tree(plain):
        return "\n".join(python_of(plain)) or plain
    return plain


def parse(text: str) -> ast.Module | None:
    """The syntax tree, or None if there is none."""
    return _tree(without_magics(text))


@lru_cache(maxsize=64)
def _tree(text: str) -> ast.Module | None:
    # Python 3.10 overflows its own stack on a long enough chain such as `1 + 1 + ...`.
    if len(text) > _LONGEST_CHAIN and len(re.findall(r"[-+*/%@&|^.(\[<>]", text)) > _LONGEST_CHAIN:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def definitions(source: Source) -> Iterator[Definition]:
    """Each definition in a file, in order."""
    tree = parse(source.text)
    for node in tree.body if tree else ():
        if isinstance(node, FunctionNode | ast.ClassDef):
            yield Definition(source.path, None, node)
        if isinstance(node, ast.ClassDef):
            members = (member for member in node.body if isinstance(member, FunctionNode))
            yield from (Definition(source.path, node.name, member) for member in members)


def defines(source: Source, name: str, *, always: bool = False) -> bool:
    """Whether a file defines this name as it is loaded, or would but for a syntax error.

    With `always`, what stands under an `if`, such as the main guard, does not count.
    """
    if (tree := parse(source.text)) is None:
        return bool(
            re.search(rf"^(class +{name} *[:(\n]|def +{name}\b|{name} *=)", source.text, re.M)
        )
    statements = list(tree.body)
    for node in statements:
        match node:
            case ast.ClassDef(name=found) | ast.FunctionDef(name=found) if found == name:
                return True
            case ast.If() | ast.Try() if not always:
                statements += [*node.body, *node.orelse]
            case ast.Assign(value=ast.Attribute(attr=found)) if found == name:
                pass  # `Card = card.Card` only passes on another file's class.
            case ast.Assign() | ast.AnnAssign(value=ast.expr()):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                parts = (part for each in targets for part in getattr(each, "elts", [each]))
                if any(getattr(part, "id", None) == name for part in parts):
                    return True
    return False


def does_something(source: Source) -> bool:
    """Whether running a file does more than define things."""
    tree = parse(source.text)
    quiet = (FunctionNode, ast.ClassDef, ast.Import, ast.ImportFrom)
    acting = (node for node in (tree.body if tree else ()) if not isinstance(node, quiet))
    return not tree or any(isinstance(each, ast.Call) for node in acting for each in ast.walk(node))


def modules_imported(source: Source) -> set[str]:
    """The name of each module that a file imports."""
    found: set[str] = set()
    for node in statements_in(tree) if (tree := parse(source.text)) else ():
        if isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            found.add(node.module)
    return found


def statements_in(tree: ast.AST) -> list[ast.AST]:
    """At any depth. Expressions are most of a tree, and are passed over."""
    found = [tree]
    for node in found:
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            found += getattr(node, block, ())
    return found


def home_of(name: str, layout: Layout) -> Source | None:
    """The file to take a definition from: the student's own work, best in a file of its name."""
    named = [source for source in layout.sources if plain_name(source.path) == plain_name(name)]
    defining = [source for source in (*named, *layout.sources) if defines(source, name)]
    defining.sort(key=lambda source: not defines(source, name, always=True))
    return min(defining or named, key=lambda source: source.path in layout.untouched, default=None)


def names_used(binding: str) -> dict[str, list[str]]:
    """For each function of a binding, the names that may be the student's, in order."""
    return {
        name: [used for node in function.body for used in _names_in(node)]
        for name, function in functions_of(binding).items()
    }


def functions_of(binding: str) -> dict[str, ast.FunctionDef]:
    """The functions at the top of a binding. A lambda is given as the `def` that it stands for."""
    found = {}
    for node in tree.body if (tree := parse(binding)) else ():
        match node:
            case ast.FunctionDef():
                found[node.name] = node
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda(args=args, body=body)):
                found[name] = ast.FunctionDef(name, args, [ast.Return(body)], [])
    return found


def _names_in(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Attribute(attr=name) | ast.Constant(value=str(name)) if name.isidentifier():
            yield name
        case ast.Name(id=name) if name in _IMPLIED:
            yield from _IMPLIED[name]
        case ast.Eq():
            yield "__eq__"
    for child in ast.iter_child_nodes(node):
        yield from _names_in(child)
