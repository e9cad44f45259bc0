# ALIAS
from pokergrade.checks.wording import other_words, ranks_named, shows

__all__ = ["other_words", "ranks_named", "shows"]
