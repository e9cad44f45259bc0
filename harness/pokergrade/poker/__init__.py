"""Cards, categories, a course's rules, the oracle and the sets of hands. Pure."""
