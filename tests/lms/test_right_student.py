"""The right mark reaches the right student, whatever a spreadsheet or an LMS has done."""

import csv
import json
import os
import subprocess
import zipfile

import pytest

from course.classroom import in_process
from grader import rubric_file
from pokergrade.course.gradebook import open_gradebook

LATE = {"deadline": "2026-03-04 23:59", "time_zone": "America/New_York", "per_day": 1}
BLACKBOARD = "Lab_{}_attempt_2026-03-04-10-00-00_project2.py"
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)\n"
)


class Course:
    """Whoever hands in `project2.py` earns 10 points, less 1 for each day late."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.rubric = rubric_file(
            folder, "three_card", (), [{"id": "files", "points": 10}], late=LATE
        )

    def write(self, *names, text=None):
        for name in names:
            (path := self.folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text or f"print({name!r})\n")

    def roster(self, text):
        (self.folder / "roster.csv").write_text(text, encoding="utf-8")
        return "--roster", self.folder / "roster.csv"

    def grade(self, *more):
        """Each student's score, and whether they are queued."""
        self.done = in_process(
            "grade", self.folder / "class", "--rubric", self.rubric, "--out", self.out, *more
        )
        assert self.done.returncode == 0, self.done.stderr
        with open_gradebook(self.out) as book:
            self.reasons = {each.student: " ".join(each.attention) for each in book.summaries()}
            return {each.student: (each.score, bool(each.attention)) for each in book.summaries()}

    def export(self, to, *more):
        self.done = in_process("export", self.out, "--to", to, *more)
        path = self.out / "export" / f"{to}.csv"
        return list(csv.reader(path.read_text("utf-8").splitlines()))[1:] if path.exists() else None


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize(
    ("heading", "cell", "outcome"),
    [
        ("Submitted", "46086.4166666667", (9, False)),
        ("Submitted", '"46086,4166666667"', (9, False)),
        ("Timestamp", "2026/03/06 9:00:00 AM EST", (8, False)),
        ("Date submitted", "6 March 2026", (8, False)),
        ("Submitted", "2026-03-04 22:00 PST", (9, False)),
        ("Submitted", "03/06/2026 09:00", (10, True)),
        ("Submitted", "last Friday", (10, True)),
        ("Submitted", "2026-03-04 22:00 IST", (10, False)),
        ("Submitted", "2026-03-05 08:00 IST", (10, True)),
        ("Submitted", "Yes", (10, False)),
    ],
)
def test_a_time_is_read_or_goes_to_a_person(course, heading, cell, outcome):
    course.write("ada/project2.py")
    assert course.grade(*course.roster(f"Username,{heading}\nada,{cell}\n")) == {"ada": outcome}
    assert not outcome[1] or cell in course.reasons["ada"]


def test_nbgraders_zone_names_are_read(course):
    for name, time in {
        "ada": "2026-03-06 13:05:09.1 PST",
        "bo": "2026-03-09 13:05:09 EDT",
        "cy": "soon",
    }.items():
        course.write(f"submitted/{name}/lab/project2.py")
        course.write(f"submitted/{name}/lab/timestamp.txt", text=time)
    assert course.grade() == {"ada": (8, False), "bo": (5, False), "cy": (10, True)}


def test_an_unreadable_time_in_brightspace_goes_to_a_person(course):
    course.write(
        "5-8 - Ada - Mar 6, 2026 915 p.m./project2.py", "6-8 - Bo - 6 wrz 2026 0915/project2.py"
    )
    assert course.grade() == {"5": (8, False), "6": (10, True)}


def test_canvass_late_students_are_listed_for_their_times(course):
    course.write("quillada_LATE_4821_990117_project2.py", "tranbo_4822_990118_project2.py")
    assert course.grade() == {"4821": (10, True), "4822": (10, False)}
    table = course.out / "late.csv"
    text = table.read_text("utf-8-sig")
    assert text.startswith("student,name,submitted,deadline,attempt\n4821,quillada,,,v")
    table.write_text(text.replace(",,,", ",6.3.2026 9:00,,").replace(",", ";"))
    assert course.export("canvas") is None and "late.csv" in course.done.stderr
    course.write("okorodi_LATE_4823_990119_project2.py")
    assert course.grade() == {"4821": (8, False), "4822": (10, False), "4823": (10, True)}
    assert "\n4823;okorodi;;;v" in table.read_text("utf-8-sig")
    course.write("quillada_LATE_4821_990200_project2.py")
    assert course.grade()["4821"] == (10, True)
    assert table.read_text("utf-8-sig").count("quillada") == 2


@pytest.mark.parametrize(
    ("status", "outcome"),
    [
        ("Submitted - Extension granted until: Monday, 9 March 2026, 11:59 PM", (10, False)),
        ("Abgegeben - Verlängert bis: Samstag, 7. März 2026, 23:59 - 1 Tag zu spät", (9, False)),
        ("Wysłano - Przedłużono do: 9 marca 2026, 23:59", (6, True)),
    ],
)
def test_an_extension_given_in_moodle_is_honoured(course, status, outcome):
    course.write("Ada Quill_61_assignsubmission_file/project2.py")
    row = f'Participant 61,Ada Quill,a@b.edu,"{status}",,,10.00,Yes,"8 March 2026, 4:10 PM",-\n'
    assert course.grade(*course.roster(WORKSHEET + row)) == {"61": outcome}


def test_a_moodle_groups_feedback_bears_its_own_number(course):
    course.write(
        "Team Red_77_assignsubmission_file/project2.py", "Aces_78_assignsubmission_file/project2.py"
    )
    people = [(78, "Ada Q", "Team Red"), (402, "Bo F", "Team Red"), (403, "Cy M", "Aces")]
    rows = "".join(
        f"Participant {n},{who},{n}@b.edu,,{team},,10.00,Yes,-,-\n" for n, who, team in people
    )
    course.grade(*course.roster(WORKSHEET + rows))
    for more in ((), (), course.roster(WORKSHEET + rows.replace("Yes,-,-", "Yes,-,today"))):
        warned = course.out.joinpath("export").exists() and not more
        course.export("moodle", *more)
        names = zipfile.ZipFile(course.out / "export/moodle-feedback.zip").namelist()
        assert [each.partition("_assign")[0] for each in names] == ["Team Red_77", "Aces_78"]
        assert ("fresh worksheet" in course.done.stderr) == warned


def test_a_team_shares_one_members_work_and_two_versions_go_to_a_person(course):
    course.write(*map(BLACKBOARD.format, ("ada", "cy", "di")))
    roster = course.roster("Username,Group\nada,Team 1\nbo,Team 1\ncy,Team 2\ndi,Team 2\n")
    assert course.grade(*roster) == {
        "ada": (10, False),
        "bo": (10, False),
        "cy": (10, True),
        "di": (10, True),
    }
    assert "more than one version" in course.reasons["cy"]
    assert course.export("blackboard")[:2] == [["ada", "10"], ["bo", "10"]]


def test_a_placeholder_is_no_team(course):
    course.write(BLACKBOARD.format("ada"))
    assert course.grade(*course.roster("Username,Group\nada,None\nbo,none\n"))["bo"] == (0, False)


@pytest.mark.parametrize("size", [3, 8])
def test_groups_that_are_tutorials_share_nothing(course, size):
    names = [f"s{n}" for n in range(3 * size)]
    course.write(*map(BLACKBOARD.format, names[1:]))
    rows = "".join(f"{name},T{n // size}\n" for n, name in enumerate(names))
    found = course.grade(*course.roster(f"Username,Group\n{rows}"))
    assert (found.pop("s0"), set(found.values())) == ((0, False), {(10, False)})


def test_a_percentage_column_and_a_withdrawn_student_in_blackboard(course):
    course.write(*map(BLACKBOARD.format, ("ada", "gone")))
    course.grade(*course.roster("Username,Lab [Total Pts: 25 Percentage] |7\nada,\n"))
    assert course.export("blackboard") == [["ada", "100"]]
    for said in ("shows a percentage", "Ultra", "not on the roster `roster.csv`: gone"):
        assert said in course.done.stderr


def test_ids_that_a_spreadsheet_ruined_are_never_exported(course):
    course.write("5-8 - Ada Quill - Mar 4, 2026 900 PM/project2.py")
    course.grade(*course.roster("OrgDefinedId,Last Name,First Name\n2.02601E+11,Quill,Ada\n"))
    assert "Download the roster again" in course.done.stderr
    assert course.export("brightspace") is None and "ruined" in course.done.stderr


def test_a_column_that_canvas_ignores_is_a_warning_and_no_control_character_is_sent(course):
    course.write("quillada_4821_990117_project2.py")
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Poker Final Grade (55)\n"
    course.grade(*course.roster(f'{header}"Quill,\x1b[2J Ada\x85",4821,9,aq,A\x07,\n'))
    assert course.export("canvas") == [["Quill, [2J Ada", "4821", "9", "aq", "A ", "10"]]
    assert "Rename the assignment" in course.done.stderr


def test_a_commit_that_changes_no_code_makes_nobody_late(course):
    for name, later in (("ada", "README.md"), ("bo", "src/more.py")):
        clone = course.folder / "class" / f"hw3-{name}"
        for file, day in (("project2.py", 4), (later, 7)):
            course.write(f"hw3-{name}/{file}")
            settings = {"GIT_COMMITTER_DATE": f"2026-03-0{day}T12:00:00-05:00", "HOME": str(clone)}
            who = ["-c", "user.name=A", "-c", "user.email=a@example.edu"]
            for command in (["init"], ["add", "."], [*who, "commit", "-m", file]):
                subprocess.run(
                    ["git", *command],
                    cwd=clone,
                    env=os.environ | settings,
                    check=True,
                    capture_output=True,
                )
    assert course.grade() == {"ada": (10, False), "bo": (7, False)}
    assert json.loads((course.out / "students/ada/result.json").read_bytes())["late"] is False
