"""Keeps one core busy for as long as its parent lives."""

import os
import sys

parent = os.getppid()
os.sched_setaffinity(0, {int(sys.argv[1])})
os.nice(10)  # It still takes about a tenth of a core that another process wants.
while os.getppid() == parent:
    sum(range(100_000))
