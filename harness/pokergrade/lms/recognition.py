"""Tells which system a download came from, by the names in it."""

from collections.abc import Callable, Sequence

from pokergrade.course.class_list import ClassList
from pokergrade.intake.formats import about_the_class, may_hold_code
from pokergrade.lms import blackboard, brightspace, canvas, gradescope, moodle
from pokergrade.lms import git as clones
from pokergrade.lms.attempt import Attempt
from pokergrade.lms.choosing import choose
from pokergrade.lms.download import Download

# The most distinctive names come first.
_READERS: dict[str, Callable[[Download, Sequence[str]], list[Attempt]]] = {
    "gradescope": gradescope.attempts,
    "moodle": moodle.attempts,
    "blackboard": blackboard.attempts,
    "brightspace": brightspace.attempts,
    "canvas": canvas.attempts,
    "git": clones.attempts,
}
_LONGEST_NAME = 1000
"""No system makes a longer one, and the patterns are slow on the far longer that a zip allows."""
_OWN_FILES = {
    ("gradescope", gradescope.METADATA): "It is Gradescope's list of who handed in what.",
    ("brightspace", "index.html"): "It is Brightspace's own list. Students' comments are in it.",
}


def recognise(download: Download, asked: Sequence[str]) -> ClassList | None:
    """The class, if most of the work is named as one system names it.

    `asked` holds the names of the starter's files.
    """
    plausible = download.without({name for name in download.names if len(name) > _LONGEST_NAME})
    for system, reader in _READERS.items():
        attempts = reader(plausible, asked)
        placed = {name for each in attempts for name in (*each.work, *each.own)}
        rest = [name for name in download.names if name not in placed]
        strays = sum(name in download.top.folders or may_hold_code(name) for name in rest)
        if len(placed) <= strays and not (attempts and system == "gradescope"):
            continue
        entries, files = choose(download, attempts)
        for name in rest:
            if why := _OWN_FILES.get((system, name)):
                files += download.account(name, "ignored", why=why)
            elif name in download.top.files and (why := about_the_class(name)):
                files += download.account(name, "ignored", why=f"Skipped, because {why}.")
            else:
                files += download.account(name, "unplaced", why="Nothing says whose it is.")
        entries.sort(key=lambda entry: entry.receipt.student)
        return ClassList(tuple(entries), system=system, files=tuple(files))
    return None
