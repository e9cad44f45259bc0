"""Strips code of what does not change its meaning, so that it can be compared with a starter."""

import re
from functools import lru_cache

from pokergrade.intake.submission import Source

# A quoted string is matched only so that no comment is seen inside it.
_STRING = r"""(?P<kept>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
_NOT_CODE = {
    "python": re.compile(rf"\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|#[^\n]*|\s+|{_STRING}", re.S),
    "cpp": re.compile(rf"/\*.*?(?:\*/|\Z)|//[^\n]*|\s+|{_STRING}", re.S),
}


@lru_cache(maxsize=64)
def bare(source: Source) -> str:
    """The code without its comments and white space."""
    return _NOT_CODE[source.language].sub(lambda match: match["kept"] or "", source.text)
