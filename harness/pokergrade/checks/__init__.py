"""The checks. Each is written once for every language, and knows nothing of points."""
