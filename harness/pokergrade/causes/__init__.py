"""The catalogue of classic errors, and the edits that would put each right. It runs no code."""
