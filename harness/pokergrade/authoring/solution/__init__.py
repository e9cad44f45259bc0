"""Works out from an instructor's own solution how a course's code is called."""
