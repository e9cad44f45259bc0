"""These tests are about the checks and not the hands, so the second tier is cut short."""

import pytest

from pokergrade.assignments.three_card import results
from pokergrade.checks import hands
from pokergrade.poker.tiers import Batch, sweep


@pytest.fixture(autouse=True)
def short_second_tier(monkeypatch):
    def few(oracle, seed):
        return Batch.of(oracle, sweep(oracle, seed).hands[:20])

    monkeypatch.setattr(hands, "sweep", few)
    monkeypatch.setattr(results, "_program_tier", lambda *given: hands.SecondTier(few(*given), ""))
