"""Turns what students hand in, whether folders, files or archives, into submissions."""

from pokergrade.intake.class_list import list_class
from pokergrade.intake.entry import ClassList, Entry, Handed, Receipt
from pokergrade.intake.layout import Layout, lay_out
from pokergrade.intake.matching import Match, match_file, plain_name
from pokergrade.intake.reading import read_submission
from pokergrade.intake.rosters.enrolment import enrol
from pokergrade.intake.rosters.roster import Roster, read_roster
from pokergrade.intake.submission import Language, Source, Submission

__all__ = [
    "ClassList",
    "Entry",
    "Handed",
    "Language",
    "Layout",
    "Match",
    "Receipt",
    "Roster",
    "Source",
    "Submission",
    "enrol",
    "lay_out",
    "list_class",
    "match_file",
    "plain_name",
    "read_roster",
    "read_submission",
]
