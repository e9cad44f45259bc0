"""Turns the faults that the rules find into a verdict."""

from collections.abc import Sequence
from typing import NamedTuple

from pokergrade.checks.style.own_work import OwnFile
from pokergrade.result import Finding, Location, Sentence, Verdict

_PARTS = 100
_MOST_SHOWN = 5
_LONGEST_QUOTE = 40


class Fault(NamedTuple):
    """One slip, and what to do about it."""

    file: str
    line: int
    message: Sentence | str


class Tally(NamedTuple):
    """What one rule found, among so many cases."""

    faults: Sequence[Fault]
    tried: int
    severity: int = 1
    """At 1 every case must fail for all the points to go, and at 2 half of them."""


def mark(tried: str, *tallies: Tally, forgiven: int = 0) -> Verdict:
    """Each rule takes away its share of faults, rounded up."""
    faulty = [tally for tally in tallies if tally.faults]
    findings = tuple(finding for tally in faulty for finding in _findings(tally))
    if sum(len(tally.faults) for tally in faulty) <= forgiven:
        return Verdict(tried=tried, share=(_PARTS, _PARTS), notes=findings)
    lost = sum(-(-_PARTS * each.severity * len(each.faults) // each.tried) for each in faulty)
    return Verdict(tried=tried, share=(max(0, _PARTS - lost), _PARTS), findings=findings)


def _findings(tally: Tally) -> list[Finding]:
    found = [
        Finding(message=message, frames=(Location(file=file, line=line),))
        for file, line, message in tally.faults[:_MOST_SHOWN]
    ]
    if len(tally.faults) > _MOST_SHOWN:
        counts = {"failed": len(tally.faults), "tried": tally.tried}
        found[-1] = found[-1].model_copy(update=counts)
    return found


def blocked(message: str, file: OwnFile | None = None) -> Verdict:
    """There is nothing to judge."""
    frames = (Location(file=file.path, line=1),) if file else ()
    return Verdict(standing="blocked", findings=(Finding(message=message, frames=frames),))


def unreadable(files: Sequence[OwnFile], what: str) -> Verdict | None:
    """For a rule with no cases: blocked, if that is because no file can be read."""
    if any(file.reading.intact for file in files):
        return None
    message = f"Your {what} can be judged once the syntax of `{files[0].path}` is mended."
    return blocked(message, files[0])


def counted(number: int, noun: str) -> str:
    """Such as "1 file" or "3 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(name: str) -> str:
    """A student's name for something, as code of a readable length."""
    return f"`{name[:_LONGEST_QUOTE]}{'...' if name[_LONGEST_QUOTE:] else ''}`"
