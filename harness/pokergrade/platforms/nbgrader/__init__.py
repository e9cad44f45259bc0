"""Releases to an nbgrader course, and records grades in it."""
