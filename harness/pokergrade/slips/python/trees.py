"""Judges a guess by its syntax tree: whether it makes sense, and whether two mean the same."""

import ast
import builtins
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pokergrade.runner.python.outline import parse
from pokergrade.slips.mend import Files
from pokergrade.slips.tokens import tokens_of, words_of

BUILT_IN = frozenset({*dir(builtins), "exit", "quit", "__file__"} - {"_"})
MEMBERS = frozenset(name for kind in (list, str, dict, set, int) for name in dir(kind))
_TAKES = {
    **dict.fromkeys(
        ("len", "abs", "hash", "any", "all", "sorted", "str", "repr", "reversed"), (1, 1)
    ),
    **dict.fromkeys(("append", "extend", "remove", "join", "count", "add", "choice"), (1, 1)),
    **dict.fromkeys(("list", "set", "tuple", "bool", "input", "pop", "sleep", "strip"), (0, 1)),
    **dict.fromkeys(("int", "sum", "enumerate", "round", "index", "get", "shuffle"), (1, 2)),
    **dict.fromkeys(("randint", "insert", "isinstance", "divmod", "sample", "replace"), (2, 2)),
    **dict.fromkeys(("lower", "upper", "sort", "values", "keys", "items", "copy"), (0, 0)),
    **dict.fromkeys(("range", "randrange"), (1, 3)),
    **dict.fromkeys(("min", "max", "zip", "map"), (1, 99)),
}
_TRUTHS = (ast.Compare, ast.BoolOp)


@lru_cache(maxsize=64)
def first_error(text: str) -> int | None:
    """The line at which Python refuses this code, if it does."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # `parse` holds back code that is long enough to crash the compiler.
            compile(
                text if parse(text) or len(text) < 20_000 else "?", "", "exec", dont_inherit=True
            )
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None) or 1
    return None


class Vocabulary(NamedTuple):
    """What a submission shows of its names. It is read from tokens, as some files have no tree."""

    known: set[str]
    called: set[str]
    functions: set[str]
    """Those that stand for nothing but a function or a class."""
    takes: dict[str, list[tuple[int, int]]]
    """The fewest and most arguments of each function of a name."""


def vocabulary(files: Files, doubted: Collection[str]) -> Vocabulary:
    """A word of the broken statement is `doubted`, and is known only if it is there twice."""
    uses = Counter(word.text for text in files.values() for word in words_of(text, "python"))
    code = " ".join(each.text for text in files.values() for each in tokens_of(text, "python"))
    takes, owner = {name: [counts] for name, counts in _TAKES.items()}, ""
    for kind, name, listed in re.findall(r"\b(class|def) (\w+)(?: \(([^()*\[]*)\))?", code):
        owner = name if kind == "class" else owner
        own = [each for each in listed.split(",") if each.strip() not in ("", "self", "cls")]
        if kind == "def" and listed:
            counts = sum("=" not in each for each in own), len(own)
            takes.setdefault(owner if name == "__init__" else name, []).append(counts)
    functions = {*takes, *BUILT_IN, *MEMBERS}
    known = {*functions, *(name for name in uses if uses[name] > (name in doubted))}
    called = {*functions, *re.findall(r"(\w+) \(", code)}
    values = re.findall(r"(\w+) (?:=|in|\[) |property def (\w+)", code)
    return Vocabulary(known, called, functions - {*chain(*values), "__name__"}, takes)


def nonsense(tree: ast.AST, names: Vocabulary) -> int:
    """How many of its parts cannot run, or are what nobody writes."""
    nodes = list(ast.walk(tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    selves = sum(getattr(node, "id", "") == "self" and node not in owners for node in nodes)
    return selves + sum(_is_nonsense(node, names, is_called=node in called) for node in nodes)


def _is_nonsense(node: ast.AST, names: Vocabulary, *, is_called: bool) -> bool:
    match node:
        case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name, ctx=ast.Load()):
            misused = name not in names.called if is_called else name in names.functions
            return misused or name not in names.known or _is_plain_value(vars(node).get("value"))
        case _ if is_called:
            return True
        case ast.FunctionDef(name=name, args=ast.arguments(args=[])) | ast.arg(arg=name):
            return name not in names.known
        case ast.If(test=ast.Tuple()) | ast.While(test=ast.Tuple()) | ast.Assert(test=ast.Tuple()):
            return True
        case ast.List(elts=items) | ast.Set(elts=items) | ast.Tuple(elts=items):
            lone = len(items) == 1 and not isinstance(items[0], ast.Constant)
            return lone or len({isinstance(each, type(node)) for each in items}) > 1
        case ast.Subscript(value=value, slice=index):
            return _is_plain_value(value) or isinstance(index, (*_TRUTHS, ast.List, ast.Tuple))
        case ast.BinOp(ast.BinOp(right=ast.Constant(int())), ast.Add(), ast.Constant(str())):
            return True
        case ast.BinOp(left=left, right=right) | ast.Compare(left=left, comparators=[right, *_]):
            return any(isinstance(each, (*_TRUTHS, ast.GeneratorExp)) for each in (left, right))
        case ast.comprehension(iter=source) | ast.For(iter=source):
            return _is_plain_value(source)
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=args):
            asks = name in _TAKES and any(isinstance(each, _TRUTHS) for each in args)
            return asks or not _fits(node, names.takes.get(name, [(0, 99)]))
    return False


def _is_plain_value(node: ast.AST | None) -> bool:
    is_number = isinstance(node, ast.Constant) and not isinstance(node.value, str)
    return is_number or isinstance(node, _TRUTHS)


def _fits(call: ast.Call, takes: list[tuple[int, int]]) -> bool:
    given, named = len(call.args), len(call.keywords)
    starred = any(isinstance(each, ast.Starred) for each in call.args)
    return starred or any(fewest - named <= given <= most for fewest, most in takes)


def meaning(tree: ast.AST) -> tuple[object, ...]:
    """The same for two trees that differ only in brackets which change nothing."""
    return tuple(_flattened(tree))


def _flattened(top: ast.AST) -> Iterator[object]:
    waiting: list[tuple[object, type | None]] = [(top, None)]
    while waiting:
        node, within = waiting.pop()
        if isinstance(node, ast.BoolOp):
            if type(node.op) is not within:
                yield type(node.op)
                waiting.append((")", None))
            waiting += ((each, type(node.op)) for each in node.values)
        elif isinstance(node, ast.AST | list):
            yield type(node)
            parts = node if isinstance(node, list) else [v for _, v in ast.iter_fields(node)]
            waiting += ((each, None) for each in (")", *parts))
        else:
            yield repr(node)
