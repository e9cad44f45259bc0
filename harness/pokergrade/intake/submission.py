"""What one student handed in, read into memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Language = Literal["python", "cpp"]


@dataclass(frozen=True)
class Source:
    """One file of code."""

    path: str
    """As handed in, relative to the unwrapped top folder, with forward slashes."""
    text: str
    """Decoded, with no byte order mark and with `\\n` ending each line."""
    language: Language


@dataclass(frozen=True)
class Submission:
    """One student's files."""

    student: str
    sources: tuple[Source, ...] = ()
    """Nearest to the top first, then by name."""
    data: Mapping[str, bytes] = field(default_factory=dict)
    """Small files that are not code, which the code may open."""
    found: tuple[str, ...] = ()
    """The path of everything handed in, litter aside."""
    notes: tuple[str, ...] = ()
    """What the student should know about files that were passed over."""
    problem: str | None = None
    """Why there is no code to grade. It is set exactly when `sources` is empty."""
    renamed: bool = False
    """True for a lone file that bears its student's id, so that its own name is not known."""
