"""The three-card hand evaluator."""
