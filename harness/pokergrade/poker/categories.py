# ALIAS
from pokergrade.poker.five_card import QUESTIONS
from pokergrade.poker.five_card import FiveCard as Five
from pokergrade.poker.three_card import RESULTS
from pokergrade.poker.three_card import ThreeCard as Three

__all__ = ["QUESTIONS", "RESULTS", "Five", "Three"]
