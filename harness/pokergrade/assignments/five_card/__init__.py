"""Five-card poker: `Card`, `Deck` and `PokerHand`."""
