"""TODO: write the classes Card, Deck and Hand."""
