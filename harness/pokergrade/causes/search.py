"""Runs every spotter over the student's own code, and puts what they find in order."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import islice, pairwise

from pokergrade.causes.candidate import Candidate
from pokergrade.causes.catalogue import Cause, catalogue
from pokergrade.causes.changes import Spot, Spots, changed
from pokergrade.causes.switching import piece_around
from pokergrade.causes.tree import File, Node
from pokergrade.intake import Layout, Source
from pokergrade.intake.formats import is_header
from pokergrade.intake.matching import is_test
from pokergrade.result import Location, Sentence
from pokergrade.runner.python.outline import parse

_MOST_IN_A_FILE = 40_000
_MOST_IN_ALL = 100_000
_MOST_OF_A_CAUSE = 400
_MOST_CANDIDATES = 600
_LONGEST_QUOTE = 70


def candidates(
    layout: Layout, called: Collection[str] | None = None, sound: Collection[str] = ()
) -> list[Candidate]:
    """The edits worth a try, the most suspicious first.

    `called` names functions and classes, and narrows it to the code that they may use. What is
    `sound`, and all that it uses, is left out.
    """
    files = read_files(layout)
    functions = [each for file in files for each in file.root.find("function")]
    wanted = {each for each in functions if not is_test(each.name)}
    if called is not None:
        wanted = _reached(functions, called)
    wanted -= _reached(functions, sound)
    mentioned = {node.name for each in wanted for node in each.nodes}
    supplied = {pair for each in layout.starter for pair in pairwise(_lines(each.text).values())}
    found: list[tuple[tuple[int, bool, int], str, Spot]] = []
    for file, source in files.items():
        if source.path in layout.untouched or source not in layout.sources:
            continue
        lines = _lines(file.text)
        given = {n for a, b in pairwise(lines) if (lines[a], lines[b]) in supplied for n in (a, b)}
        own = lines.keys() - given
        nodes = list(_searched(file.root, wanted, None if called is None else mentioned))
        for order, (name, cause) in enumerate(catalogue().items()):
            for spot in islice(_spots(cause, nodes, layout.language), _MOST_OF_A_CAUSE):
                first, last = _line(file, spot.at.start), _line(file, spot.at.end)
                if not own.isdisjoint(range(first, last + 1)):
                    rank = -(spot.suspicion or cause.suspicion), spot.at.line_of_code.prints, order
                    found.append((rank, name, spot))
    found.sort(key=lambda each: each[0])
    distinct: dict[tuple[File, str], Candidate] = {}
    for (suspicion, *_), name, spot in found[:_MOST_CANDIDATES]:
        file = spot.at.file
        text = changed(file.text, spot.changes)
        if text != file.text and (file, text) not in distinct and _parses(spot, text):
            distinct[file, text] = _candidate(name, spot, files[file], text, -suspicion)
    return list(distinct.values())


def read_files(layout: Layout) -> dict[File, Source]:
    """The tree of each file but the tests, as far as there is room."""
    read = import_module(f"pokergrade.causes.{layout.language}").read
    project: list[File] = []
    files, room = {}, _MOST_IN_ALL
    lacking = [each for each in layout.starter if not layout.matches.get(each.path)]
    for source in (*layout.sources, *(each for each in lacking if is_header(each.path))):
        if is_test(source.path) or source.path in layout.scratch:
            continue
        if len(source.text) <= min(room, _MOST_IN_A_FILE):
            room -= len(source.text)
            with suppress(RecursionError):
                file = File(source.text, read(source.text), layout.language == "cpp", project)
                files[file] = source
    project += files
    return files


def _lines(text: str) -> dict[int, str]:
    """By number. A line is the starter's only if one next to it is, since many are commonplace."""
    return {n: line.strip() for n, line in enumerate(text.split("\n"), 1) if line.strip()}


def _line(file: File, place: int) -> int:
    return file.text.count("\n", 0, place) + 1


def _reached(functions: Sequence[Node], names: Collection[str]) -> set[Node]:
    """Naming a class reaches what is called without a name: its constructors and operators."""
    found: set[Node] = set()
    known = set(names)
    while new := {each for each in functions if _called_as(each) in known} - found:
        found |= new
        known |= {node.name for each in new for node in each.nodes if node is not each}
    return found


def _called_as(function: Node) -> str:
    is_unnamed = function.owner and re.fullmatch(r"__\w+__|operator\W+", function.name)
    return function.owner if is_unnamed else function.name


def _searched(node: Node, wanted: set[Node], mentioned: set[str] | None) -> Iterator[Node]:
    if node.kind == "function":
        yield from node.nodes if node in wanted else ()
    elif node.kind == "statement" and mentioned is not None:
        yield from node.nodes if any(each.name in mentioned for each in node.find("name")) else ()
    else:
        yield from [node] * (mentioned is None)
        for part in node.parts:
            yield from _searched(part, wanted, mentioned)


def _spots(cause: Cause, nodes: list[Node], language: str) -> Spots:
    spotter: Callable[[Node], Spots] = partial(_replacements, cause)
    if cause.spotter:
        module, name = cause.spotter.split(".")
        spotter = getattr(import_module(f"pokergrade.causes.spotters.{module}"), name)
    for node in nodes if language in cause.languages else ():
        if node.kind in cause.looks_at:
            with suppress(RecursionError):
                yield from spotter(node)


def _replacements(cause: Cause, node: Node) -> Spots:
    """The spotter of an error that the catalogue gives as a pattern."""
    quoted = node.parent if node.kind == "operator" or node.is_called else node
    for word in cause.replace.get(node.name, ()) if node.kind != "name" or node.is_called else ():
        beside = {each.operator for each in quoted.parent.operands if each is not quoted}
        is_odd_one = quoted.parent.kind == "logic" and beside == {word}
        start = node.end - len(node.name) if node.kind == "name" else node.start
        yield Spot(quoted, [(start, node.end, node.file.spell(word))], 2 if is_odd_one else None)


def _parses(spot: Spot, text: str) -> bool:
    """Only a change to the lines of a Python file can break it."""
    old = spot.at.file.text
    reshaped = any("\n" in new + old[start:end] for start, end, new in spot.changes)
    return spot.at.file.is_cpp or not reshaped or parse(text) is not None


def _candidate(cause: str, spot: Spot, source: Source, text: str, suspicion: int) -> Candidate:
    at = spot.at
    first = min(each[0] for each in spot.changes)
    scope = at if at.kind == "function" else at.scope
    place = first if at.start <= first <= at.end and not at.find("block") else at.start
    code = " ".join(at.text.split()).rstrip(";")
    code = code if len(code) <= _LONGEST_QUOTE else f"{code[:_LONGEST_QUOTE]}..."
    line = _line(at.file, at.end if spot.at_end else place)
    return Candidate(
        cause=cause,
        source=source,
        at=Location(file=source.path, line=line, function=scope.name or None),
        changes=frozenset(spot.changes),
        text=text,
        piece=piece_around(at.file.root, spot.changes) if at.file.is_cpp else None,
        idea=Sentence(catalogue()[cause].idea, code=code, name=at.name),
        suspicion=suspicion,
    )
