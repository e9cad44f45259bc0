"""Takes off the `-1` or `-<uuid>` that Canvas adds to a name which a student has used before."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from pokergrade.intake.decoding import decode
from pokergrade.intake.formats import language_of, split_ending
from pokergrade.intake.limits import MAX_SOURCE_BYTES, MAX_SOURCES
from pokergrade.intake.tree import File, Unreadable

_SUFFIX = re.compile(r"(?<=.)-([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[1-9][0-9]?)\Z")


def asked_name(name: str, asked: Sequence[str]) -> str | None:
    """The name less as many suffixes as make it one that was asked for, spelling aside."""
    wanted = set(map(_letters, asked))
    return next((each for each in _steps(name) if _letters(each) in wanted), None)


def without_suffixes(asked: Sequence[str], files: Mapping[str, File]) -> dict[str, File]:
    """A real `part-1.h` keeps its name if the code uses it, or if there is also a `part-2.h`."""
    if all(len(_steps(name)) == 1 for name in files):
        return dict(files)
    code = "\n".join(_code(name, files[name]) for name in list(files)[:MAX_SOURCES])
    quoted = set(re.findall(r"""["'<](?:\./)?([^"'<>\n]{1,200})(?=["'>])""", code))

    def original(name: str) -> str:
        steps = _steps(name)
        used = next((each for each in steps if each in quoted), None)
        return asked_name(name, asked) or used or steps[-1]

    names = {name: original(name) for name in files}
    claims = Counter(names.values())
    return {new if claims[new] == 1 else old: files[old] for old, new in names.items()}


def _steps(name: str) -> list[str]:
    """The name, then the same with each suffix taken off in turn."""
    stem, ending = split_ending(name)
    if ending.count(".") > 1 and not _SUFFIX.search(stem):
        stem, ending = name.rpartition(".")[0], ending[ending.rindex(".") :]
    steps = [name]
    while (shorter := _SUFFIX.sub("", stem)) != stem:
        steps.append((stem := shorter) + ending)
    return steps


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _code(name: str, file: File) -> str:
    if language := language_of(name):
        with suppress(Unreadable):
            return decode(file.read(MAX_SOURCE_BYTES), language) or ""
    return ""
