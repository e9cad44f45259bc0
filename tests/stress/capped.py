"""Reads files under a cap on memory and CPU time, and prints what came of each as JSON."""

import json
import resource
import sys
from pathlib import Path

MEMORY_MB = 768
SECONDS_EACH = 10


def main(folders):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MB << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_EACH * (len(folders) + 1),) * 2)
    from pokergrade import UsageError
    from pokergrade.assignments.rubrics import load_rubric
    from pokergrade.course.class_list import ClassList
    from pokergrade.course.roster.matching import enrol
    from pokergrade.course.roster.reading import read_roster
    from pokergrade.intake import read_submission
    from pokergrade.lms.listing import list_class
    from stress.fuzzing import Hang, cpu_cap

    def said(work):
        return " ".join([work.problem or "Read.", *work.notes])

    def read(path):
        if path.suffix == ".yaml":
            return f"Read {load_rubric(path).title}."
        if path.stem == "roster":
            return f"Read {len(enrol(ClassList(()), read_roster(path)).entries)} students."
        if path.stem == "download":
            return " ".join(said(entry.read()) for entry in list_class(path).entries)
        return said(read_submission(path))

    for folder in folders:
        [path] = folder.iterdir()
        try:
            with cpu_cap(SECONDS_EACH):
                outcome = read(path)
        except UsageError as error:
            outcome = str(error)
        except (Exception, Hang) as error:
            outcome = f"FAILED with {error!r}"
        print(json.dumps([folder.name, outcome[:2000]]), flush=True)


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
