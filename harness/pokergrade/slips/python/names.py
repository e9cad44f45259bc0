"""Mends a name that Python did not find as the code ran: a misspelling, or a missing import."""

import ast
import re
from collections.abc import Collection, Iterator
from importlib import import_module
from pathlib import PurePosixPath

from pokergrade.intake.submission import is_cut_from_cells
from pokergrade.runner.python.outline import FunctionNode, parse
from pokergrade.slips.mend import Change, Files, together
from pokergrade.slips.python.trees import BUILT_IN, MEMBERS
from pokergrade.slips.spelling import at_definition, near, respelt
from pokergrade.slips.tokens import Token, start_of_line, words_of

# The modules that are safe to look into, with what a beginner takes from each.
_LIBRARY = {
    "random": "randint randrange shuffle sample choice",
    "collections": "Counter defaultdict namedtuple deque",
    "itertools": "combinations permutations product",
    "dataclasses": "dataclass field",
    "enum": "Enum IntEnum auto",
    "functools": "total_ordering reduce",
    "time": "sleep",
    "typing": "List Dict Tuple Optional NamedTuple",
    "unittest": "TestCase",
    **dict.fromkeys(("copy", "math", "operator", "os", "re", "string", "sys"), ""),
}
_SPECIAL = re.compile(r"(?m)^\s+def (_{1,3}(init|str|repr|len|eq|lt)_{1,3})\(self")
_NOT_FOUND = re.compile(
    r"(?:Name|UnboundLocal|Attribute|Import|ModuleNotFound)Error: "
    r".*?(?:named?|variable|attribute) '(\w+)'"
)


def name_mends(
    path: str, line: int, error: str, files: Files, supplied: Collection[str]
) -> list[Change]:
    """The possible meanings of the name that this error, raised at this line, did not find."""
    text, said = files[path], _NOT_FOUND.match(error)
    words = [each for each in words_of(text, "python") if said and each.text == said[1]]
    # A failed import is placed at the first of its lines.
    word = next((each for each in words if line <= each.line < line + 5), None)
    if not (word and (tree := parse(text))) or "'NoneType'" in error:
        return []
    name, lead = word.text, text[start_of_line(text, word.start) : word.start]
    around = [n for n in ast.walk(tree) if isinstance(n, FunctionNode) and _holds(n, line)]
    local = {name for each in around for name in _bound(each, deep=True)}
    is_variable = error.startswith(("Name", "Unbound"))
    if is_variable:
        known = {*local, *_globals(path, files), *BUILT_IN}
    elif error.startswith("Module"):
        known = {*_LIBRARY, *_modules(files)}
    else:
        owner = re.findall(r"^\s*from (\w+)|(\w*)\.$", lead) or [("",)]
        members = _members(files, top="object has no" not in error)
        known = _in_library("".join(owner[0])) or {*MEMBERS, *members}
        known -= set() if error.startswith("Attribute") else {name}
    meant = near(name, known - {each.name for each in around})
    given = {*supplied, *BUILT_IN, *MEMBERS}
    if found := [c for each in meant for c in at_definition(each, name, files, given, "python")]:
        return found
    if name in known:
        return []
    if is_variable and (found := _imports(word, path, files)):
        return found
    # A member's name may only lack its `self.`, and a method of the starter's is not written yet.
    is_asked_for = name in supplied and (name.isupper() or text[word.end :].startswith("("))
    if name in _members(files, top=False) if is_variable else is_asked_for:
        return []
    words = [w for w in words if (text[w.start - 1] == ".") == lead.endswith(".")]
    if is_variable and (local & {*meant} or name in _bound(tree, deep=True)):
        words = [w for w in words if (_holds(around[0], w.line) if around else w.line == line)]
    return [c._replace(path=path) for each in meant for c in respelt(text, words, name, each)]


def special_method_mends(files: Files) -> Iterator[Change]:
    """Python never calls `_init_`, and fails only later, on what that would have set."""
    for path, text in files.items():
        found = [
            Change(*each.span(1), f"__{each[2]}__")
            for each in _SPECIAL.finditer(text)
            if each[1] != f"__{each[2]}__" and f".{each[1]}(" not in text
        ]
        yield from (each._replace(path=path) for each in together(text, found))


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _modules(files: Files) -> dict[str, str]:
    stems = {PurePosixPath(path).stem: text for path, text in files.items()}
    return {stem: text for stem, text in stems.items() if stem.isidentifier()}


def _nodes(top: ast.AST | None, *, deep: bool) -> Iterator[ast.AST]:
    """With `deep`, those in its functions and classes too. `x += 1` defines nothing."""
    waiting = list(ast.iter_child_nodes(top)) if top else []
    for node in waiting:
        yield node
        if deep or not isinstance(node, FunctionNode | ast.ClassDef):
            waiting += () if isinstance(node, ast.AugAssign) else ast.iter_child_nodes(node)


def _bound(top: ast.AST | None, *, deep: bool = False) -> Iterator[str]:
    for node in _nodes(top, deep=deep):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                yield name
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.alias(name=name, asname=other):
                yield other or name.partition(".")[0]


def _globals(path: str, files: Files) -> Iterator[str]:
    """The cells of a notebook share theirs."""
    for each in filter(is_cut_from_cells, files) if is_cut_from_cells(path) else [path]:
        yield from _bound(parse(files[each]))
        yield from re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*global (.*)", files[each])))
        for module in re.findall(r"(?m)^from (\w+) import \*", files[each]):
            yield from _in_library(module) or _bound(parse(_modules(files).get(module, "")))


def _members(files: Files, *, top: bool) -> Iterator[str]:
    """What may follow a `.`: the members of classes, and with `top` those of modules."""
    for text in files.values():
        yield from _bound(parse(text)) if top else ()
        yield from dir(import_module("unittest").TestCase) if "TestCase" in text else ()
        for node in _nodes(parse(text), deep=True):
            if isinstance(node, ast.ClassDef):
                yield from _bound(node)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                yield node.attr


def _in_library(module: str) -> set[str]:
    names = dir(import_module(module)) if module in _LIBRARY else []
    return {each for each in names if not each.startswith("_")}


def _imports(word: Token, path: str, files: Files) -> list[Change]:
    name, text = word.text, files[path]
    own = _modules({each: code for each, code in files.items() if each != path})
    defines = rf"(?m)^(class {name}\b|def {name}\b|{name}(?<![a-z]) *=)"
    homes = [module for module, code in own.items() if re.search(defines, code)]
    if name[0].isupper() or re.match(r"\([^)]", text[word.end :]) or text[word.start - 1] == "@":
        homes = homes or [module for module, names in _LIBRARY.items() if name in names.split()]
    lines = [f"from {module} import {name}" for module in homes]
    member = re.match(r"\.(\w+)", text[word.end :])
    if member and member[1] in {*_in_library(name), *_bound(parse(own.get(name, "")))}:
        lines = [f"import {name}"]
    at, form = _room_for_import(text, word.line)
    return [Change(at, at, form.format(x), f"The missing `{x}` was added.", path) for x in lines]


def _room_for_import(text: str, use: int) -> tuple[int, str]:
    """On a blank line, before a simple statement or a comment, or else at the very end."""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    lines, free = text.split("\n"), 0
    rooms = [(3, len(text), "\n{}" if text[-1] != "\n" else "{}\n")]
    for node in tree.body if (tree := parse(text)) else ():
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())]) - 1
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if first < use and not is_text and getattr(node, "module", "") != "__future__":
            for n in range(free, first):
                rooms.append((2, starts[n], "{}  ") if lines[n].strip() else (0, starts[n], "{}"))
            if not hasattr(node, "body"):
                rooms.append((1, starts[first], "{}; "))
        free = node.end_lineno or 0
    return min(rooms)[1:]
