"""Grading on GitHub, GitLab, Gradescope and Classroom 50."""
