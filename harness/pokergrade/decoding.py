"""Turns the bytes of a file that a person saved into text."""

from charset_normalizer import from_bytes

_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "gb18030", "cp932", "cp949", "cp1251"),
]


def decode(raw: bytes) -> str | None:
    """The text, or `None` if the file is not text in any usual encoding."""
    best = from_bytes(raw, cp_isolation=_ENCODINGS).best()
    return None if best is None else str(best)
