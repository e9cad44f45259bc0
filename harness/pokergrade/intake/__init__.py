"""Turns what students hand in, whether folders, files or archives, into submissions."""

from pokergrade.intake.layout import Layout, lay_out
from pokergrade.intake.matching import Match, match_file, plain_name
from pokergrade.intake.reading import read_submission
from pokergrade.intake.submission import Language, Source, Submission

__all__ = [
    "Language",
    "Layout",
    "Match",
    "Source",
    "Submission",
    "lay_out",
    "match_file",
    "plain_name",
    "read_submission",
]
