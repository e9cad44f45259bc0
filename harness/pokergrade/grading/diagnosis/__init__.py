"""Tells which mistaken idea explains a submission's wrong answers."""
