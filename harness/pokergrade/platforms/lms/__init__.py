"""Writes grades and feedback as each LMS takes them."""
