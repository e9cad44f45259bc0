# ALIAS
from pokergrade.runner.program import Piece, Transcript, read_transcript

__all__ = ["Piece", "Transcript", "read_transcript"]
