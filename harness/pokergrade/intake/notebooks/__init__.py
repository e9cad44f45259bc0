"""Turns a Jupyter notebook into the Python files that its author would have written."""
