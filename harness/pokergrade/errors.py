"""The two ways a run can fail that are no student's doing."""


class UsageError(Exception):
    """Input or set-up that the user can mend. The message names the file, cause and cure."""


class MissingCompiler(UsageError):
    """C++ cannot be built on this machine."""


class GraderError(Exception):
    """A fault of the grader itself. It is never turned into a zero."""
