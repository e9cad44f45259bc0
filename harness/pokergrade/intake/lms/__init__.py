"""Recognises the download of each LMS."""
