"""Keeps the built-in hints true under a course's own rules."""

import re

from pokergrade.poker.rules import Rules

# Each holds one sentence of a built-in hint, by where the ace may stand.
_ON_THE_ACE = (
    {
        "both": "The ace is low or high, never in between.",
        "high": "The ace is high only, so 10-J-Q-K-A counts, and A-2-3-4-5 does not.",
        "low": "The ace is low only, so A-2-3-4-5 counts, and 10-J-Q-K-A does not.",
    },
    {
        "both": "A-2-3 and Q-K-A count, and K-A-2 does not.",
        "high": "Q-K-A counts, and A-2-3 and K-A-2 do not.",
        "low": "A-2-3 counts, and Q-K-A and K-A-2 do not.",
    },
)


def hint_under(hint: str, rules: Rules) -> str:
    """A hint with our sentences as these rules have them. The instructor's own words are kept."""
    for forms in _ON_THE_ACE:
        written = (r"\s+".join(map(re.escape, form.split())) for form in forms.values())
        hint = re.sub("|".join(written), forms[rules.ace], hint)
    return hint
