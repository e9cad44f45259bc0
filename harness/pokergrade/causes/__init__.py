"""The catalogue of classic errors, and the edits that would put each right. It runs no code."""

from pokergrade.causes.candidate import Candidate
from pokergrade.causes.catalogue import catalogue, title
from pokergrade.causes.search import candidates

__all__ = ["Candidate", "candidates", "catalogue", "title"]
