"""One invented class, named as each system names its download."""

from intake.packing import Files


def canvas(good: bytes, poor: bytes) -> Files:
    return {
        "quillada_4821_990117_project2-1.py": good,
        "quillada_LATE_4822_990118_project2.py": poor,
        "núñezzoë_4823_990119_project2-0b5e8c1a-93d2-4f6b-8a77-1c2d3e4f5a6b.py": good,
        "núñezzoë_4823_text.html": b"<html><head><title>x</title></head><p>Hi &amp; bye</p></html>",
        "team_3_4824_990120_project2.py": good,
    }


def moodle(good: bytes, poor: bytes) -> Files:
    return {
        "Ada Quill_101_assignsubmission_file/project2.py": good,
        "Ada Quill_102_assignsubmission_file/project2.py": poor,
        "Zoe\u0308 Nu\u0301n\u0303ez_103_assignsubmission_file/src/project2.py": good,
        "Zoë Núñez_103_assignsubmission_onlinetext/onlinetext.html": b"<p>Hi &amp; bye</p>",
        "Team Red_77_assignsubmission_file/project2.py": good,
    }


def blackboard_attempt(name: str, username: str, day: int, files: Files, comment="") -> Files:
    lead = f"Lab_2_{username}_attempt_2026-03-{day:02}-21-05-09"
    stored = {own: f"{lead}_{own.replace('2', '_32')}" for own in files}
    receipt = [
        f"Name: {name} ({username})",
        "Assignment: Lab_2",
        f"Date Submitted: Wednesday, March {day}, 2026 9:05:09 PM EST",
        "Current Grade: Needs Grading\n",
        "Submission Field:\nThere is no student submission text data for this assignment.\n",
        f"Comments:\n{comment or 'There are no student comments for this assignment.'}\n",
        "Files:",
        *(f"\tOriginal filename: {own}\n\tFilename: {each}\n" for own, each in stored.items()),
    ]
    text = "\n".join(receipt).replace("\n", "\r\n")
    return {f"{lead}.txt": text.encode(), **{stored[own]: files[own] for own in files}}


def blackboard(good: bytes, poor: bytes) -> Files:
    return {
        **blackboard_attempt("Ada Quill", "a_quill", 3, {"project2.py": poor}),
        **blackboard_attempt("Ada Quill", "a_quill", 4, {"project2.py": good}),
        **blackboard_attempt("Ada Quill", "007", 4, {"project2.py": poor}),
        **blackboard_attempt("Zoë Núñez", "znunez", 5, {"project2.py": good}, "Hi & bye"),
    }


def brightspace(good: bytes, poor: bytes) -> Files:
    return {
        "50123-8841 - Ada Quill - Mar 4, 2026 1105 AM/project2.py": poor,
        "50123-8841 - Ada Quill - Mar 4, 2026 105 PM/project2.py": good,
        "50124-8841 - bo7 - Bo Lark - Mar 4, 2026 1205 AM - project2.py": poor,
        "50125-8841 - Zoë Núñez - Mar 10, 2026 959 PM/project2.py": good,
        "index.html": b"<html></html>",
    }


GRADESCOPE = """---
submission_1:
  :submitters:
  - :name: Ada Quill
    :sid: 007
    :email: ada@example.edu
  :created_at: &1 2026-03-04 21:05:09.120000000 Z
  :results:
    tests: [{name: one}]
  :history:
  - :created_at: 2026-03-03 21:05:09.120000000 Z
submission_2:
  :submitters:
  - :name: Ada Quill
    :sid:
    :email: quill@example.edu
  :created_at: *1
submission_3:
  :submitters:
  - {":name": Zoë Núñez, ":sid": "12"}
  - {":name": Bo Lark, ":sid": 13}
  :created_at: 2026-03-05 01:00:00.000000000 -05:00
"""


def gradescope(good: bytes, poor: bytes) -> Files:
    return {
        "assignment_9_export/submission_metadata.yml": GRADESCOPE.encode(),
        "assignment_9_export/submission_1/project2.py": good,
        "assignment_9_export/submission_2/project2.py": poor,
        "assignment_9_export/submission_3/project2.py": good,
    }
