"""Says who each submission belongs to, from the instructor's list of students."""
