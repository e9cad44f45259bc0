"""Joins the attempts of a student who sent their files one at a time."""

from collections.abc import Sequence
from dataclasses import replace

from pokergrade.intake import Submission
from pokergrade.intake.names import FreePaths
from pokergrade.intake.relations import (
    is_correction,
    moved_into,
    names_used,
    place_of,
    replacements,
    spelling,
)


def completes(earlier: Submission, later: Submission, expected: Sequence[str]) -> bool:
    """Whether the later work is only a part, of which the earlier attempt holds more."""
    old = [each.path for each in earlier.sources]
    new = [each.path for each in later.sources]
    replaced = replacements(new, old)
    languages = {each.language for each in (*earlier.sources, *later.sources)}
    if not (later.found and len(languages) == 1 and is_correction(replaced, len(old))):
        return False
    asked_for = replacements(new, expected)
    needed = names_used(later.sources)
    used = needed | names_used(earlier.sources)
    # A file under a name of its own may well be the whole work, sent again.
    known = {*asked_for.values(), *replaced.values()}
    if any(path not in known and spelling(path) not in used for path in new):
        return False
    added = [path for path in old if path not in replaced]
    if moved_into(later.sources, added):
        return False
    lacked = needed - set(map(spelling, [*new, *later.data]))
    return bool(replacements(added, expected).keys() - asked_for.keys()) or any(
        spelling(path) in lacked for path in (*added, *earlier.data)
    )


def combined(earlier: Submission, later: Submission) -> Submission:
    """The earlier attempt, with the later files added or put in place of their namesakes."""
    replaced = replacements(
        [each.path for each in later.sources], [each.path for each in earlier.sources]
    )
    places = {new: place_of(new, old) for old, new in reversed(replaced.items())}
    sources = {each.path: each for each in earlier.sources if each.path not in replaced}
    for each in later.sources:
        path = places.get(each.path, each.path)
        sources[path] = replace(each, path=path)
    free, nearest = FreePaths(), sorted(sources, key=lambda path: (path.count("/"), path))

    def place(path: str) -> str:
        return free.place(tuple(path.split("/")))

    return replace(
        later,
        sources=tuple(replace(sources[path], path=place(path)) for path in nearest),
        data={place(path): data for path, data in {**earlier.data, **later.data}.items()},
        found=tuple(dict.fromkeys([*earlier.found, *later.found])),
        notes=(*earlier.notes, *later.notes),
        problem=None,
        passed_over=(*earlier.passed_over, *later.passed_over),
    )
