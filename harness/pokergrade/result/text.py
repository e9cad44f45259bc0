"""How values are written for a person to read, alike in every package."""

import re
from collections.abc import Sequence

# Controls, lone surrogates, non-characters, and marks that reorder or break a line unseen.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def _escape(match: re.Match[str]) -> str:
    point = ord(match[0])
    if 0xDC80 <= point <= 0xDCFF:  # How Python carries a byte that is not UTF-8.
        point -= 0xDC00
    return f"\\x{point:02x}" if point < 0x100 else f"\\u{point:04x}"


def visible(text: str) -> str:
    r"""Spell out whatever a page, an XML file or a terminal would not show, as `\x1b`."""
    return _UNSEEN.sub(_escape, text)


def points(value: float) -> str:
    """A score as every output writes it: `6`, `4.5`, `3.33`."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def listed(names: Sequence[str], most: int, *, quoted: bool = False) -> str:
    """The first few names, with a count of the rest: `ab12, cd34 and 6 more`."""
    shown = ", ".join(f"`{name}`" if quoted else name for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
