"""A download goes in, and the file that its system takes comes out."""

import csv
import io
import json
import shutil
import zipfile

import pytest
from typer.testing import CliRunner

from grader import rubric_file
from intake.packing import write, zipped
from lms import downloads
from pokergrade.cli import app
from pokergrade.errors import UsageError
from pokergrade.lms import SYSTEMS
from pokergrade.lms.system import systems
from samples import reference

GOOD = (reference("three_card", "python") / "project2.py").read_bytes()
POOR = b"print('poor')\n"
ROSTERS = {
    "canvas": """Student,ID,SIS User ID,SIS Login ID,Section,Group,Lab 1 (11),Lab 2 (12),Final Score
    Points Possible,,,,,,5.00,20.00,(read only)
"Quill, Ada",4821,007,aq,A,,5,,1
"Quill, Ada",4822,008,aq2,A,,4,,1
"Núñez, Zoë",4823,009,zn,=1+1,,3,,1
"Lark, Bo",4824,010,bl,A,Team_3,2,,1
"Wren, Cy",4825,011,cw,A,Team_3,2,,1
"Fern, Di",4826,012,df,A,,1,,1
""",
    "moodle": """\ufeffID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,\
Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),\
Feedback als Kommentar
Teilnehmer/in101,Ada Quill,a@example.edu,x,,,"7,50",Ja,-,-,- Gut
Teilnehmer/in102,Ada Quill,b@example.edu,x,,,"7,50",Ja,-,-,
Teilnehmer/in103,Zoë Núñez,c@example.edu,x,,,"7,50",Ja,-,-,
Teilnehmer/in104,Bo Lark,d@example.edu,x,Team Red,,"7,50",Ja,-,-,
Teilnehmer/in105,Cy Wren,e@example.edu,x,Team Red,,"7,50",Ja,-,-,
Teilnehmer/in106,Di Fern,f@example.edu,x,,"3,00","7,50",Ja,-,-,
""",
    "blackboard": """Last Name,First Name,Username,Lab_1 [Total Pts: 5 Score] |1,\
Lab_2 [Total Pts: 20 Score] |409001
Quill,Ada,a_quill,5,Needs Grading
Quill,Ada,007,4,Needs Grading
Núñez,Zoë,znunez,3,Needs Grading
Fern,Di,-df,3,
""",
    "brightspace": """OrgDefinedId,Username,Last Name,First Name,\
Lab 2 Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator
#007,#aq,Quill,Ada,,#
#008,#bo7,Lark,Bo,,#
#009,#-zn,Núñez,Zoë,,#
""",
}


def grade(folder, files, roster=None, more=()):
    write(folder, {"download.zip": zipped(files), "roster.csv": (roster or "").encode()})
    rubric = rubric_file(folder, "three_card", ["flush", "file_name"], more)
    given = ["--roster", "roster.csv"] if roster else []
    run(folder, "grade", "download.zip", "--rubric", rubric, "--out", "out", "--jobs", 1, *given)
    return folder


def run(folder, *arguments):
    """Run a command in this process, which saves importing the grader again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def export(folder, system, *more):
    return run(folder, "export", "out", "--to", system, *more)


def refusal(folder, system, *more):
    with pytest.raises(UsageError) as raised:
        export(folder, system, *more)
    return str(raised.value)


def rows(folder, system):
    text = (folder / f"out/export/{system}.csv").read_text(encoding="utf-8")
    return list(csv.reader(io.StringIO(text)))


def feedback(folder, system):
    with zipfile.ZipFile(folder / f"out/export/{system}-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def class_of(folder, system, *, roster=True):
    files = getattr(downloads, system)(GOOD, POOR)
    return grade(folder, files, ROSTERS[system] if roster else None)


@pytest.fixture(scope="module")
def graded_canvas(tmp_path_factory):
    return class_of(tmp_path_factory.mktemp("canvas"), "canvas")


@pytest.fixture
def canvas(graded_canvas, tmp_path):
    return shutil.copytree(graded_canvas, tmp_path / "copy")


def test_the_table_agrees_with_each_record():
    for name, system in systems().items():
        assert SYSTEMS[name].takes_grades == (system.upload is not None)


def test_a_flag_that_does_not_apply_is_refused(tmp_path):
    assert "no use for `--column`" in refusal(tmp_path, "moodle", "--column", "Lab 2")
    assert "no use for `--roster`" in refusal(tmp_path, "folders", "--roster", "roster.csv")


def test_canvas(canvas):
    assert "one of `Lab 1`, `Lab 2`" in refusal(canvas, "canvas")
    said = export(canvas, "canvas", "--column", "lab 2")
    assert rows(canvas, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 2 (12)"],
        ["Quill, Ada", "4821", "007", "aq", "A", "20"],
        ["Quill, Ada", "4822", "008", "aq2", "A", "0"],
        ["Núñez, Zoë", "4823", "009", "zn", "'=1+1", "20"],
        ["Lark, Bo", "4824", "010", "bl", "A", "20"],
        ["Wren, Cy", "4825", "011", "cw", "A", "20"],
    ]
    assert "to the sheet's 20" in said
    assert "handed in nothing (see `--zero-missing`): 4826 (Di Fern)" in said
    reports = feedback(canvas, "canvas")
    assert set(reports) == {name for name in downloads.canvas(b"", b"") if name.endswith(".py")}
    assert all(each.startswith(b"This is your feedback") for each in reports.values())


def test_the_missing_get_a_grade_only_from_a_person(canvas):
    export(canvas, "canvas", "--column", "12", "--zero-missing")
    assert rows(canvas, "canvas")[-1] == ["Fern, Di", "4826", "012", "df", "A", "0"]
    run(canvas, "adjust", "out", "4826", "flush", "1")
    run(canvas, "adjust", "out", "4825", "flush", "0")
    said = export(canvas, "canvas", "--column", "12")
    *_, lark, wren, fern = rows(canvas, "canvas")
    assert (lark[-1], wren[-1], fern[1]) == ("20", "0", "4826")
    assert float(fern[-1]) > 0
    assert "marked separately" in said


def test_an_export_replaces_only_its_own_files(canvas):
    said = refusal(canvas, "canvas", "--column", "12", "--out", "roster.csv")
    assert "was not replaced" in said
    assert (canvas / "roster.csv").read_text(encoding="utf-8") == ROSTERS["canvas"]


def test_moodle_in_german(tmp_path):
    class_of(tmp_path, "moodle", roster=False)
    assert "Download grading worksheet" in refusal(tmp_path, "moodle")
    write(tmp_path, {"sheet.csv": ROSTERS["moodle"].encode()})
    export(tmp_path, "moodle", "--roster", "sheet.csv")
    header, *people = rows(tmp_path, "moodle")
    assert (header[0], header[5], header[-1]) == ("ID", "Bewertung", "Zuletzt geändert (Bewertung)")
    grades = {"101": "7,5", "102": "0", "103": "7,5", "104": "7,5", "105": "7,5"}
    assert {row[0].removeprefix("Teilnehmer/in"): row[5] for row in people} == grades
    reports = feedback(tmp_path, "moodle")
    assert [name.split("_")[1] for name in reports] == ["101", "102", "103", "77"]
    assert "Zoë Núñez_103_assignsubmission_file_/report.html" in reports


def test_blackboard(tmp_path):
    said = export(class_of(tmp_path, "blackboard"), "blackboard", "--zero-missing")
    assert (tmp_path / "out/export/blackboard.csv").read_text(encoding="utf-8").splitlines() == [
        '"Username","Lab_2 [Total Pts: 20 Score] |409001"',
        '"a_quill","20"',
        '"007","0"',
        '"znunez","20"',
    ]
    assert "as a formula. Enter by hand: -df" in said


def test_brightspace(tmp_path):
    export(class_of(tmp_path, "brightspace"), "brightspace")
    assert rows(tmp_path, "brightspace") == [
        ["OrgDefinedId", "Username", "Lab 2 Points Grade", "End-of-Line Indicator"],
        ["007", "aq", "20", "#"],
        ["008", "bo7", "0", "#"],
        ["009", "#-zn", "20", "#"],
    ]
    folder = "50123-8841 - Ada Quill - Mar 4, 2026 105 PM"
    assert f"{folder}/report.html" in feedback(tmp_path, "brightspace")


def test_gradescope_to_canvas(tmp_path):
    grade(tmp_path, downloads.gradescope(GOOD, POOR))
    export(tmp_path, "canvas", "--column", "Lab 2")
    found = {row[2] or row[3]: row[-1] != "0" for row in rows(tmp_path, "canvas")[1:]}
    assert found == {"007": True, "12": True, "13": True, "quill@example.edu": False}


def test_those_who_wait_are_named_and_hidden_details_stay_behind(tmp_path):
    files = {
        "ada_1_990001_hw.zip": zipped({"project2.py": GOOD}),
        "bo_2_990002_project2.py": POOR,
    }
    more = [
        {"id": "essay", "title": "Essay", "points": 2, "check": "manual"},
        {"id": "straight", "points": 2, "hidden": True, "hint": "A secret hint"},
    ]
    grade(tmp_path, files, more=more)
    run(tmp_path, "adjust", "out", "1", "essay", "2")
    assert "`--skip-waiting`): 2 (bo)" in export(tmp_path, "canvas")
    reports = feedback(tmp_path, "canvas")
    assert zipfile.ZipFile(io.BytesIO(reports["ada_1_990001_hw.zip"])).namelist() == ["report.html"]
    assert b"A secret hint" not in reports["bo_2_990002_project2.py"]
    export(tmp_path, "canvas", "--skip-waiting")
    assert [row[1] for row in rows(tmp_path, "canvas")] == ["ID", "1"]
    assert list(feedback(tmp_path, "canvas")) == ["ada_1_990001_hw.zip"]
    with (tmp_path / "three-card.yaml").open("a") as rubric:
        rubric.write("# changed\n")
    assert "has changed since" in refusal(tmp_path, "canvas")


def test_folders_hold_the_code_as_handed_in(tmp_path):
    cells = [{"cell_type": "markdown", "source": "Hi"}, {"cell_type": "code", "source": "x = 1"}]
    kept = {"ab12/hw.ipynb": json.dumps({"cells": cells}).encode(), "cd34/src/project2.py": POOR}
    write(tmp_path, {"out/fixes/cd34/project2.py": GOOD, "moss/ef56/mine.txt": b"mine"})

    def exported(files):
        export(grade(tmp_path, files), "folders", "--out", "moss")
        found = filter(lambda path: path.is_file(), (tmp_path / "moss").rglob("*"))
        return {path.relative_to(tmp_path / "moss").as_posix(): path.read_bytes() for path in found}

    expected = {"ab12/hw.py": b"x = 1\n", "cd34/project2.py": POOR, "ef56/mine.txt": b"mine"}
    assert exported(kept | {"ef56/a.py": POOR}) == expected | {"ef56/a.py": POOR}
    assert exported(kept) == expected
