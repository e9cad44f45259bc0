"""Runs student code in a sandboxed child, behind one protocol for every language."""
