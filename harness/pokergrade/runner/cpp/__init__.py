"""The C++ adapter. `child/` is built with the student's code, and runs in the sandbox."""
