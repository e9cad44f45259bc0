import pytest

from pokergrade.course.class_list import ClassList, Entry, Receipt, RosterRules
from pokergrade.course.roster.matching import enrol
from pokergrade.course.roster.reading import read_roster
from pokergrade.errors import UsageError
from pokergrade.intake import Submission
from pokergrade.lms.system import systems

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Poker (901)
,,,,,Manual Posting
    Points Possible,,,,,100.00
"Quill, Ada",4821,4822,aquill,A,
"Núñez Peña, José",4822,0071,jnunez,A,
"Quill, Ada",4823,4821,aquill2,B,
"Student, Test",4999,,0123456789abcdef0123456789abcdef01234567,A,
"""


@pytest.fixture
def enrolled(tmp_path):
    def enrolled(text, *receipts, system="folder"):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        receipts = [Receipt(student=r) if isinstance(r, str) else r for r in receipts]
        entries = tuple(Entry(r, lambda r=r: Submission(r.student, found=("a",))) for r in receipts)
        rules = RosterRules() if system == "folder" else systems()[system].roster_rules
        roster = read_roster(tmp_path / "roster.csv")
        enrolled.last = enrol(ClassList(entries, roster_rules=rules), roster)
        return {each.receipt.student: each.receipt for each in enrolled.last.entries}

    return enrolled


def rows(receipts):
    return {student: (each.row, each.missing) for student, each in receipts.items()}


def test_canvas_ids_are_not_confused_with_sis_ids(enrolled):
    found = enrolled(CANVAS, Receipt(student="4821", name="quillada"), system="canvas")
    assert rows(found) == {"4821": (0, False), "4822": (1, True), "4823": (2, True)}
    assert (found["4821"].name, found["4821"].aliases) == ("Ada Quill", ("4822", "aquill"))
    assert not any(each.doubts for each in found.values())
    assert enrolled.last.entries[1].read().problem == "Nothing was handed in."


def test_a_namesake_from_outside_the_gradebook_takes_nobodys_row(enrolled):
    stranger = Receipt(student="9", name="núñezpeñajosé")
    found = enrolled(CANVAS, "4821", stranger, system="canvas")
    assert found["9"].row is None and "not in `roster.csv`" in found["9"].doubts[0]


def test_the_column_that_fits_the_class_decides(enrolled):
    found = enrolled("ID,SID\n1,2\n2,30\n3,40\n4,50\n", "2", "30", "40", "4")
    assert [found[each].row for each in ("2", "30", "40", "4")] == [0, 1, 2, None]
    assert found["50"].missing


def test_an_id_in_two_columns_that_fit_alike_is_not_guessed(enrolled):
    assert "line 2 or 3" in enrolled("ID,SID\n1,2\n2,3\n", "2")["2"].doubts[0]


@pytest.mark.parametrize("name", ["núñezpeñajosé", "Jose Nunez Pena", "NÚÑEZ-PEÑA, José"])
def test_names_match_in_any_order_and_without_accents(enrolled, name):
    sheet = "First name,Surname\nAda,Quill\nJosé,Núñez Peña\n"
    found = enrolled(sheet, Receipt(student="7", name=name), system="canvas")
    assert rows(found) == {"7": (1, False), "Ada Quill": (0, True)}


def test_namesakes_stay_apart_until_a_column_settles_it(enrolled):
    sheet = "OrgDefinedId,Username,Last Name,First Name,Download ID\n"
    sheet += "#51,#aq1,Quill,Ada,{}\n#50,#aq2,Quill,Ada,\n"
    both = [Receipt(student=each, name="Ada Quill") for each in ("50", "51")]
    found = enrolled(sheet.format(""), *both, system="brightspace")
    assert rows(found) == {
        "50": (None, False),
        "51": (None, False),
        "aq1": (0, True),
        "aq2": (1, True),
    }
    assert all("`Download ID`" in each.doubts[0] for each in found.values())
    found = enrolled(sheet.format("50"), *both, system="brightspace")
    assert rows(found) == {"50": (0, False), "51": (1, False)}
    assert not any(each.doubts for each in found.values())


def test_namesakes_with_one_word_are_not_one_repeated_id(enrolled):
    found = enrolled("Name\n王伟\n王伟\n", Receipt(student="5", name="王伟"), system="canvas")
    assert "line 2 or 3" in found["5"].doubts[0]


def test_two_submissions_never_share_a_row(enrolled):
    both = [Receipt(student=each, name="Ada Quill") for each in ("50", "51")]
    found = enrolled("Name\nAda Quill\n", *both, system="brightspace")
    assert (found["50"].row, found["51"].row) == (None, None)


def test_zeros_count_and_case_does_not(enrolled):
    found = enrolled("007\n7\nAB12\n42\n008\n", "007", "ab12", "0042")
    assert rows(found) == {
        "007": (0, False),
        "7": (1, True),
        "ab12": (2, False),
        "0042": (3, False),
        "008": (4, True),
    }
    assert "leading zeros" in found["0042"].doubts[0] and not found["007"].doubts


def test_a_repeated_row_is_one_student_and_is_named(enrolled):
    assert rows(enrolled("Login,Section\nab12,A\nAB12,B\n", "ab12")) == {"ab12": (0, False)}
    assert "Line 3" in enrolled.last.skipped[0] and "repeats line 2" in enrolled.last.skipped[0]


@pytest.mark.parametrize(
    ("header", "word", "time"),
    [
        (
            "Identifier,Full name,Email address,Status,Grade,Last modified (submission),"
            "Last modified (grade)",
            "Participant ",
            "Wednesday, 4 March 2026, 9:05 PM",
        ),
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Zuletzt geändert (Abgabe),"
            "Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
            "Mittwoch, 4. März 2026, 21:05",
        ),
        (
            "識別子,氏名,メール,状態,評点,最終更新 (提出),最終更新 (評点)",
            "参加者",
            "2026年 03月 4日(水) 21:05",
        ),
    ],
)
def test_moodles_worksheet_in_any_language(enrolled, header, word, time):
    sheet = f'{header}\n{word}11,Ada Quill,a@x.edu,ok,,"{time}",-\n{word}12,Bo Li,b@x.edu,no,,-,-\n'
    found = enrolled(sheet, "11", system="moodle")
    assert rows(found) == {"11": (0, False), "12": (1, True)}
    assert (found["11"].name, str(found["11"].submitted)) == ("Ada Quill", "2026-03-04 21:05:00")


@pytest.mark.parametrize(
    ("system", "sheet", "receipt", "absent"),
    [
        (
            "moodle",
            "First name,Last name,ID number,Email address,Groups\n"
            "Ada,Quill,12,a@x.edu,\nBo,Li,11,b@x.edu,\n",
            Receipt(student="11", name="Ada Quill"),
            "11 (2)",
        ),
        (
            "blackboard",
            '"Last Name"\t"First Name"\t"Username"\t"Student ID"\n'
            "Quill\tAda\taq\t1\nLi\tBo\tbl\t2\n",
            Receipt(student="aq"),
            "bl",
        ),
        (
            "gradescope",
            "First Name,Last Name,SID,Email\nAda,Quill,,a@x.edu\nBo,Li,002,b@x.edu\n",
            Receipt(student="a@x.edu"),
            "002",
        ),
        (
            "git",
            "identifier,github_username,github_id,name\nbo,Ada-Q,1,Ada Quill\nada-q,bo9,2,Bo Li\n",
            Receipt(student="ada-q"),
            "bo9",
        ),
        (
            "folder",
            "Name,E-mail\nAda Quill,aq@x.edu\nBo Li,bl@x.edu\n",
            Receipt(student="aq"),
            "bl",
        ),
        ("folder", "Wer,Kennung\nAda Quill,101\nBo Li,102\n", Receipt(student="101"), "102"),
    ],
)
def test_each_systems_roster(enrolled, system, sheet, receipt, absent):
    found = enrolled(sheet, receipt, system=system)
    assert rows(found) == {receipt.student: (0, False), absent: (1, True)}
    assert (found[receipt.student].name, found[absent].name) == ("Ada Quill", "Bo Li")


def test_a_groups_work_goes_to_each_member(enrolled):
    sheet = "Identifier,Full name,Group\n"
    sheet += "Participant 1,Ada,Team Red\nParticipant 2,Bo,Team Red\nParticipant 3,Cy,Blue\n"
    work = Receipt(student="group-77", group="Team Red", origin={"folder": "Team Red_77"})
    found = enrolled(sheet, work, system="moodle")
    assert rows(found) == {"1": (0, False), "2": (1, False), "3": (2, True)}
    assert (found["2"].origin, found["2"].name) == (work.origin, "Bo")
    assert enrolled.last.entries[1].read() == Submission("2", found=("a",))


def test_canvas_names_a_group_but_numbers_one_member(enrolled):
    sheet = "Name,ID,Group\nAda,1,Team_3\nBo,2,Team_3\nCy,3,Lab A\nDi,4,Lab A\n"
    work, alone = Receipt(student="1", name="team_3"), Receipt(student="3", name="cy")
    found = enrolled(sheet, work, alone, system="canvas")
    assert [(each.group, each.missing) for each in found.values()] == [
        ("Team_3", False),
        ("Team_3", False),
        ("", False),
        ("", True),
    ]


def test_a_roster_of_another_class_is_an_error(enrolled):
    with pytest.raises(UsageError, match=r"matches none.*`zz9`.*`SIS Login ID` \(such as `aquill`"):
        enrolled(CANVAS, "zz9")


def test_a_large_class(enrolled):
    sheet = "Name,ID\n" + "".join(f"Given{n} Family,{n}\n" for n in range(10_000))
    found = enrolled(
        sheet, *(Receipt(student=f"x{n}", name=f"familygiven{n}") for n in range(9000))
    )
    assert found["x8999"].row == 8999 and sum(each.missing for each in found.values()) == 1000


def test_a_moodle_groups_number_is_not_taken_for_a_participants(enrolled):
    sheet = (
        "Identifier,Full name,Group,Grade\nParticipant 101,A B,Kings,\nParticipant 102,C D,Aces,\n"
    )
    groups = [Receipt(student="101", name="Aces"), Receipt(student="102", name="Kings")]
    enrolled(sheet, *groups, system="moodle")
    works = {each.receipt.name: each.read().student for each in enrolled.last.entries}
    assert {each.receipt.name: each.receipt.group for each in enrolled.last.entries} == {
        "A B": "Kings",
        "C D": "Aces",
    }
    assert len(set(works.values())) == 2


def test_a_stranger_does_not_take_the_row_of_a_namesake(enrolled):
    sheet = "Username,Name\naquill,Ada Quill\nmmiss,Mo Miss\n"
    handed = [Receipt(student="aquill", name="Ada Quill"), Receipt(student="x", name="Mo Miss")]
    found = enrolled(sheet, *handed, system="blackboard")
    assert rows(found) == {"aquill": (0, False), "x": (None, False), "mmiss": (1, True)}


def test_a_moodle_number_under_another_name_is_doubted(enrolled):
    sheet = "Identifier,Full name,Grade\nParticipant 78,Sam Lee,\n"
    found = enrolled(sheet, Receipt(student="78", name="Blue"), system="moodle")
    assert "`Group`" in found["78"].doubts[0]
