"""Cards, categories, the oracle and the sets of cases. Pure."""
