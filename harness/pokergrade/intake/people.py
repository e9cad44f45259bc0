"""Finds the student whom an instructor means."""

from collections.abc import Sequence
from difflib import get_close_matches

from pokergrade.errors import UsageError
from pokergrade.intake.entry import Receipt
from pokergrade.intake.names import folded


def find_student(said: str, receipts: Sequence[Receipt]) -> Receipt:
    """By id, else by an alias, else by name, in any letter case. It must be only one."""
    wanted = folded(said.strip())
    for keys in (
        [[each.student] for each in receipts],
        [list(each.aliases) for each in receipts],
        [[each.name] for each in receipts],
    ):
        found = [r for r, own in zip(receipts, keys, strict=True) if wanted in map(folded, own)]
        if len(found) > 1:
            ids = ", ".join(f"`{each.student}`" for each in found[:5])
            raise UsageError(f"`{said}` could be any of {ids}. Give one of these ids.")
        if found and wanted:
            return found[0]
    known = {folded(key): key for each in receipts for key in (each.student, each.name) if key}
    near = get_close_matches(wanted, known, n=1)
    cure = f"Did you mean `{known[near[0]]}`?" if near else "The ids are in `grades.csv`."
    raise UsageError(f"There is no student `{said}`. {cure}")
