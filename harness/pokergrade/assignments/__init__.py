"""The assignments, one to a folder."""
