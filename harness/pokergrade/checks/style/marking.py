"""Turns what the rules of style find into a verdict."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from pokergrade.checks.style.own_files import OwnFile
from pokergrade.result import Finding, Sentence, Verdict

_PARTS = 100
_MOST_SHOWN = 5
_LONGEST_QUOTE = 40


class RuleFindings(NamedTuple):
    """What one rule found, among so many cases."""

    findings: Sequence[Finding]
    tried: int
    severity: float = 1
    """At 1 every case must fail for all the points to go, and at 2 half of them."""


def mark(tried: str, *rules: RuleFindings, forgiven: int = 0) -> Verdict:
    """Each rule takes away the share of its cases that failed, rounded up."""
    broken = [rule for rule in rules if rule.findings]
    shown = tuple(finding for rule in broken for finding in _shown(rule))
    if sum(len(rule.findings) for rule in broken) <= forgiven:
        return Verdict(tried=tried, share=(_PARTS, _PARTS), notes=shown)
    lost = sum(ceil(_PARTS * rule.severity * len(rule.findings) / rule.tried) for rule in broken)
    return Verdict(tried=tried, share=(max(0, _PARTS - lost), _PARTS), findings=shown)


def _shown(rule: RuleFindings) -> list[Finding]:
    """The first few, of which the last counts them all."""
    shown = list(rule.findings[:_MOST_SHOWN])
    if len(rule.findings) > _MOST_SHOWN:
        shown[-1] = shown[-1].model_copy(update={"failed": len(rule.findings), "tried": rule.tried})
    return shown


def blocked_by_syntax(files: Sequence[OwnFile], what: str) -> Verdict | None:
    """For a rule with no cases: blocked, if that is because no file can be read."""
    if any(file.facts.parses for file in files):
        return None
    message = Sentence(
        "Your {what} can be judged once the syntax of `{file}` is mended.",
        what=what,
        file=files[0].path,
    )
    return Verdict(standing="blocked", findings=(files[0].finding(1, message),))


def counted(number: int, noun: str) -> str:
    """Such as "1 file" or "3 files"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(name: str) -> str:
    """A student's name for something, as code of a readable length."""
    return f"`{name[:_LONGEST_QUOTE]}{'...' if name[_LONGEST_QUOTE:] else ''}`"
