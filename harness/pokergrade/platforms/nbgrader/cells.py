"""The names that a released notebook and the gradebook share."""

PENALTIES = "penalties"
"""A cell worth nothing, whose score is negative. A rubric may give no criterion this id."""
