"""Finds the comments that say nothing: filler, a name again, and one text all over."""

from collections import Counter
from collections.abc import Sequence

from pokergrade.checks.style.facts import CommentLine, Function
from pokergrade.checks.style.marking import quoted
from pokergrade.checks.style.own_files import OwnFile
from pokergrade.checks.style.prose import gist, only_names, prose_of, words_in
from pokergrade.result import Sentence

_REPEATS = 4
"""A text in so many places tells none of them apart."""

_ECHOES = 3
"""The name again is a habit on so many functions, if they are a third of those commented."""

_LONGEST_GETTER = len(("return", "self", ".", "rank", ";"))

_FILLER = "The comment on {name} could stand on any function. Say what this one does or returns."
_ECHO = "The comment on {name} only repeats its name. Say what it does or returns."
_REPEATED = (
    "{name} has the same comment as several other functions. Say what this one does or returns."
)


def empty_comments(files: Sequence[OwnFile]) -> dict[tuple[str, Function], Sentence]:
    """What is wrong with each such comment on a function, by the file's path and the function."""
    faults: dict[tuple[str, Function], str] = {}
    echoes: list[tuple[str, Function]] = []
    by_text: dict[str, list[tuple[str, Function]]] = {}
    commented = 0
    for file in files:
        for function in file.facts.functions:
            if not (text := prose_of(file.own(function.comments))):
                continue
            commented += 1
            place = (file.path, function)
            if only_names(text, function.owner, function.short_name):
                echoes += [] if _is_getter(file, function) else [place]
            elif not gist(text):
                faults[place] = _FILLER
            elif not _is_getter(file, function):
                by_text.setdefault(text.lower(), []).append(place)
    if len(echoes) >= max(_ECHOES, commented / 3):
        faults |= dict.fromkeys(echoes, _ECHO)
    for places in by_text.values():
        # Constructors, operators and overloads may well be described alike.
        if len({each.short_name for _, each in places if not each.is_special}) >= _REPEATS:
            faults |= dict.fromkeys(places, _REPEATED)
    return {place: Sentence(fault, name=quoted(place[1].name)) for place, fault in faults.items()}


def _is_getter(file: OwnFile, function: Function) -> bool:
    """Whether it only returns a value, of which there is little to say."""
    body = [each.shape for each in file.code_of(function)[1:]]
    if len(body) != 1 or body[0][0] != "return" or "(" in body[0]:
        return False
    return len(body[0]) <= _LONGEST_GETTER


def own_remarks(file: OwnFile) -> list[CommentLine]:
    """The lines of the student's own prose below the opening comment."""
    opening = set(file.facts.opening)
    below = (each for each in file.own(file.facts.comments) if each not in opening)
    return [each for each in below if words_in([each])]


def empty_lines(file: OwnFile) -> set[CommentLine]:
    """The lines of comment that add nothing. A text that is all over counts the first time."""
    remarks = own_remarks(file)
    empty = {each for each in remarks if not gist(each.text)}
    empty.update(each for _, function in empty_comments([file]) for each in function.comments)
    times = Counter(each.text.lower() for each in remarks)
    first = {each.text.lower(): each for each in reversed(remarks)}
    for each in remarks:
        if times[each.text.lower()] >= _REPEATS and each != first[each.text.lower()]:
            empty.add(each)
    return {each for each in empty if each.text}
