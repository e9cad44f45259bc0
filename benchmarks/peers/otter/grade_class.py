"""Grades each zip in a folder through Otter's API, so that Otter is imported once a class."""

import json
import sys
from pathlib import Path

from otter.api import grade_submission

failed = {}
for submission in sorted(Path(sys.argv[1]).glob("*.zip")):
    results = grade_submission(str(submission), "autograder.zip", quiet=True)
    if results.has_catastrophic_failure():
        sys.exit(f"Otter reached no verdict on {submission.name}.")
    failed[submission.stem] = results.total < results.possible
Path("failed.json").write_text(json.dumps(failed), encoding="utf-8")
