"""What an instructor prepares: the rubric's bundle, and the kit."""
