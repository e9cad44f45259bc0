"""Notices work that the binding cannot find, as it has another name or stands in another place."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pokergrade.intake import Source
from pokergrade.intake.matching import is_test
from pokergrade.result import Finding, Kind, Location, Sentence, joined
from pokergrade.runner.calls import CLASS_OF, CONSTRUCTORS, Interface
from pokergrade.runner.python.outline import FunctionNode, does_something, parse, statements_in

_MOST_NAMED = 4
_ASKING = "(?:is|it|has|have|contains?|check|find|detect|eval|evaluate|for|if|hand|a)*"
_OF_A_KIND = "(?:o?f?a?kind|oak)"
# What students call each thing, in lower case and without underscores.
_CATEGORIES = {
    "royal_flush": "royal(?:straight)?(?:flush)?",
    "straight_flush": "stra?i?g?h?t?flush",
    "four_of_a_kind": f"(?:four|4){_OF_A_KIND}?|quads?",
    "full_house": "full?house",
    "flush": "flush",
    "straight": "straight|strait",
    "three_of_a_kind": f"(?:three|3){_OF_A_KIND}?|trips|triplet?s?",
    "two_pair": "(?:two|2|double)pairs?",
    "one_pair": f"(?:one|1|single)?pair|(?:two|2){_OF_A_KIND}",
}
_NAMES = {
    **{op: f"{_ASKING}(?:{name})(?:check|hand)?" for op, name in _CATEGORIES.items()},
    "card": "(?:my|playing|poker)?cards?(?:class)?",
    "deck": r"\w*decks?(?:ofcards|class)?",
    "hand": r"\w*hands?(?:ofcards|class|evaluator)?|poker",
    "rank": "(?:get|my|card)*(?:rank|value|number|face)",
    "suit": "(?:get|my|card)*suite?",
    "text": "(?:to|as|get)?str(?:ing)?",
    "equal": "(?:is)?(?:eq|equals?|same)(?:to|as)?",
    "shuffle": "(?:shuffle|mix)(?:the)?(?:deck|cards)?",
    "deal": "(?:deal|draw|take|get|next|pop)(?:a|one|top|next)?(?:cards?)?",
    "size": "(?:get|deck|num|of|cards?)*(?:size|len|length|count|left|remaining|numcards)",
    "is_empty": f"{_ASKING}(?:deck)?empty",
    "add": "(?:add|append|insert|receive|take)a?(?:cards?)?(?:tohand)?",
    "category": r"\w*(?:classif|evaluat|categor)\w*|(?:get|best)?hand(?:type|rank|name|value)",
    "classify": r"\w*(?:classif|evaluat|categor|result|hand)\w*",
}


class _Defined(NamedTuple):
    """A class, a function or an attribute, at any depth."""

    name: str
    file: str
    node: ast.stmt
    owner: str | None
    """The class whose member it is."""
    written: bool


def notes_on_counterparts(
    sources: Sequence[Source],
    interface: Interface,
    homes: Mapping[str, str],
    names: Mapping[str, list[str]],
    functions: Mapping[str, str],
) -> list[Finding]:
    """One note or none. `names` has the names that the binding uses for each operation.

    `functions` has those that stand outside any class.
    """
    own = [each for each in sources if each.path in homes.values() or not is_test(each.path)]
    defined = [each for source in own for each in _defined_in(source)]
    unread = {each.path for each in own if parse(each.text) is None}
    found: list[tuple[str, _Defined]] = []
    bound = {name for each in names.values() for name in each}
    wholes = (*interface.makers, *filter(None, [interface.function]))
    members = {op: [] if op in functions else each for op, each in names.items()}
    for op in (op for op in CLASS_OF if op in wholes or op in functions):
        if not names[op] or homes.get(name := names[op][0]) in unread:
            continue
        taken = [d for d in defined if (d.name, d.file, d.owner) == (name, homes.get(name), None)]
        taken = [each for each in taken if not each.node.col_offset][-1:]
        if not (taken and taken[0].written):
            others = _uncalled(defined, own) if op == interface.function else defined
            others = [each for each in others if each.name == name or each.name not in bound]
            is_class = op in interface.makers and op not in functions
            found += [(name, each) for each in _whole(op, name, others, is_class)][:1]
        elif isinstance(taken[0].node, ast.ClassDef):
            found += _methods(op, taken[0], defined, members)
    if not found:
        return []
    told = [_sentence(*each) for each in found[:_MOST_NAMED]]
    methods = ", and write each method once, directly in its class" * bool(interface.makers)
    cure = f"Use exactly the assignment's names{methods}."
    frames = (_place(found[0][1]),)
    return [Finding(message=joined(*told, cure), kind=Kind.UNCLEAR, frames=frames)]


def _place(defined: _Defined) -> Location:
    return Location(file=defined.file, line=defined.node.lineno)


def _sentence(wanted: str, defined: _Defined) -> Sentence:
    return Sentence(
        "`{name}` ({at}) may be your `{wanted}`.",
        name=defined.name[:100],
        at=_place(defined),
        wanted=wanted,
    )


def _whole(op: str, name: str, defined: list[_Defined], is_class: bool) -> Iterator[_Defined]:
    """What may be a whole class, or the assignment's function."""
    for each in defined:
        kind = ast.ClassDef if is_class else FunctionNode
        if each.written and isinstance(each.node, kind) and _resembles(each.name, op, name):
            yield each


def _uncalled(defined: list[_Defined], sources: list[Source]) -> list[_Defined]:
    """A function that a program calls is judged by what the program prints."""
    text = "\n".join(each.text for each in sources) if any(map(does_something, sources)) else ""
    return [each for each in defined if len(re.findall(rf"\b{each.name}\b", text)) < 2]


def _methods(
    maker: str, kind: _Defined, defined: list[_Defined], names: Mapping[str, list[str]]
) -> Iterator[tuple[str, _Defined]]:
    assert isinstance(kind.node, ast.ClassDef)
    bases = [ast.unparse(base).rpartition(".")[2] for base in kind.node.bases]
    inherited = {each.name: each for each in defined if each.owner in bases}
    own = {d.name: d for d in defined if d.owner == kind.name and d.file == kind.file}
    members = inherited | own
    bound = {name for each in names.values() for name in each}
    ops = [op for op, owner in CLASS_OF.items() if owner == maker and op not in CONSTRUCTORS]
    for op in ops:
        taken = [members[name] for name in names[op] if name in members]
        if not names[op] or (taken and all(each.written for each in taken)):
            continue
        wanted = _wanted(op, names[op])
        for each in defined:
            inside = each.owner in (kind.name, *bases)
            near = inside or op in _CATEGORIES or (each.file == kind.file and not each.owner)
            callable_ = isinstance(each.node, FunctionNode) or op in ("rank", "suit")
            unused = each.name in names[op] or each.name not in bound
            fits = each.written and near and callable_ and unused
            if fits and _resembles(each.name, op, wanted):
                yield f"{kind.name}.{wanted}", each
                break


def _wanted(op: str, names: list[str]) -> str:
    usual = {"rank": "rank", "suit": "suit", "text": "__str__", "size": "__len__"}.get(op)
    others = (name for name in names if name not in ("method", "read", "has"))
    return usual if usual and usual in names else next(others, op)


def _resembles(name: str, op: str, wanted: str) -> bool:
    """By a usual name for it, or by a slip of spelling."""
    from difflib import SequenceMatcher

    plain, asked = (each.lower().replace("_", "")[:60] for each in (name, wanted))
    if is_test(name):
        return False
    return bool(re.fullmatch(_NAMES.get(op, op), plain)) or (
        SequenceMatcher(None, plain, asked).ratio() >= 0.85
    )


def _defined_in(source: Source) -> Iterator[_Defined]:
    tree = parse(source.text)
    statements = statements_in(tree) if tree else []
    classes = [node for node in statements if isinstance(node, ast.ClassDef)]
    members = {node: kind.name for kind in classes for node in kind.body}
    within = {node: kind.name for kind in classes for node in statements_in(kind)}
    for node in statements:
        if isinstance(node, FunctionNode | ast.ClassDef):
            yield _Defined(node.name, source.path, node, members.get(node), _is_written(node))
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for target in (part for each in targets for part in getattr(each, "elts", [each])):
                match target:
                    case ast.Name(id=name) if node in members or not node.col_offset:
                        yield _Defined(name, source.path, node, members.get(node), True)
                    case ast.Attribute(value=ast.Name(id=holder), attr=name):
                        owner = within.get(node) if holder == "self" else holder
                        yield _Defined(name, source.path, node, owner, True)


def _is_written(node: ast.AST) -> bool:
    """Whether it is more than a placeholder. A class needs a method that is."""
    match node:
        case ast.ClassDef(body=body, bases=bases, decorator_list=decorators):
            methods = [each for each in body if isinstance(each, FunctionNode)]
            return any(map(_is_written, methods)) if methods else bool(bases or decorators)
        case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body):
            return any(map(_is_written, body))
        case ast.Expr(value=value) | ast.Return(value=value):
            return not isinstance(value, ast.Constant | None)
    return not isinstance(node, ast.Pass | ast.Raise)
