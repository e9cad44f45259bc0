"""Turns the bytes of a file that a person saved into text."""

from charset_normalizer import from_bytes

# Unless ASCII is listed, a file that reads well as UTF-8 must still compete with the rest.
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "gb18030", "cp932", "cp949", "cp1251"),
]
_SAMPLE_BYTES = 100_000
"""In the usual small samples, one line of suit symbols is enough to make UTF-8 look wrong."""


def decode(raw: bytes) -> str | None:
    """The text, or `None` if the file is not text in any usual encoding."""
    best = from_bytes(raw, steps=1, chunk_size=_SAMPLE_BYTES, cp_isolation=_ENCODINGS).best()
    return None if best is None else str(best)
