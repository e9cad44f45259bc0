"""Matches wrong answers to misconceptions."""
