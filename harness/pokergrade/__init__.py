"""A grader for two introductory poker assignments."""
