"""A finding's evidence as labelled plain text, for outputs that cannot draw."""

from pokergrade.report.faces import face
from pokergrade.report.wording import place, tally
from pokergrade.result import Finding


def evidence(finding: Finding) -> dict[str, str]:
    """Each piece that the finding has, by label, in reading order. Captured output is left out."""
    pieces = {
        "Cards": " ".join(map(_written, finding.cards)) or None,
        "Steps": "\n".join(finding.steps) or None,
        "Call": finding.call,
        "Expected": finding.expected,
        "Given": finding.given,
        "Count": tally(finding) or None,
        "Pattern": finding.likeness,
        "Right on": " ".join(map(_written, finding.neighbour)) or None,
        "See": place(finding.frames[-1]) if finding.frames else None,
    }
    return {label: text or "(nothing)" for label, text in pieces.items() if text is not None}


def _written(code: str) -> str:
    card = face(code)
    return card.rank + card.symbol if card else code
