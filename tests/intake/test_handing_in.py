"""What is graded of an untidy hand-in, and what is named as passed over."""

import json

import pytest

from grader import copy_of, graded, lost
from intake.packing import code, write, zipped
from pokergrade.assignments.rubrics import load_rubric
from pokergrade.authoring.kit.packing import pack_work
from pokergrade.grading.rubric_files import starters
from pokergrade.intake import lay_out, read_submission
from samples import reference, starter

STARTERS = {name: starters(load_rubric(name)) for name in ("five-card", "three-card")}


def files_of(folder):
    return {each.path: each.text.encode() for each in read_submission(folder).sources}


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def without(files, *names):
    return {name: content for name, content in files.items() if name not in names}


def notebook(content):
    return json.dumps({"cells": [{"cell_type": "code", "source": content.decode()}]}).encode()


def laid_out(folder, files):
    is_five = any("card." in name.lower() or name.endswith(".zip") for name in files)
    work = read_submission(write(folder, files))
    return lay_out(work, STARTERS["five-card" if is_five else "three-card"])


PY, CPP = (files_of(reference("five_card", language)) for language in ("python", "cpp"))
THREE, THREE_CPP = (files_of(reference("three_card", language)) for language in ("python", "cpp"))
PROGRAM, MORE = THREE["project2.py"], b"\nextra = 1\n"
DECK_2 = PY["deck.py"] + MORE
HELLO = b'// Poker\n#include <iostream>\nint main() { std::cout << "Hello World!\\n"; }\n'
PYCHARM = b"def print_hi(name):\n    print(f'Hi, {name}')\n\nprint_hi('PyCharm')\n"
VENV = code(".venv/pyvenv.cfg", ".venv/Scripts/activate_this.py") | {
    ".venv/Lib/site-packages/dealer/deck.py": DECK_2
}

# Each of these holds the right work, and nothing else that needs a look.
WHOLE = {
    "in .venv": (PY, inside(".venv", PY) | VENV),
    "in Scripts": (PY, inside(".venv/Scripts", PY) | VENV | {"main.py": PYCHARM}),
    "in bin": (PY, inside("env/bin", PY) | code("env/pyvenv.cfg", "env/bin/rst2html.py")),
    "in .vscode": (PY, without(PY, "deck.py") | {".vscode/deck.py": PY["deck.py"]}),
    "in a build tree": (CPP, inside("build", CPP | code("CMakeCache.txt")) | {"main.cpp": HELLO}),
    "in CLion's": (CPP, inside("cmake-build-debug", CPP) | {"main.cpp": HELLO}),
    "one more beside a zip": (
        PY,
        {"hw.zip": zipped(inside("hw", without(PY, "deck.py"))), "deck.py": PY["deck.py"]},
    ),
    "beside its own zip": (PY, PY | {"hw.zip": zipped(PY)}),
    "beside another exercise": (PY, PY | {"lab1.zip": zipped(code("a.py")), "b.py": PYCHARM}),
    "in a kit": (PY, PY | code(".pokergrade/x") | {"submission.zip": zipped({"deck.py": DECK_2})}),
    "with a copy": (PY, PY | inside("backup", PY)),
    "with the starter": (PY, PY | inside("starter", files_of(starter("five_card")))),
    "with reports": (THREE, THREE | code("README.md", "project2.pdf", "run.png", "notes.txt")),
    "with its notebook": (THREE, THREE | {"project2.ipynb": notebook(b"!ls\n" + PROGRAM)}),
    "with the other starter": (THREE_CPP, THREE_CPP | files_of(starter("three_card"))),
    "with Replit's main": (THREE_CPP, THREE_CPP | {"main.py": b"print('hello world')"}),
}


@pytest.mark.parametrize("name", WHOLE)
def test_the_work_is_found_and_nothing_is_doubted(name, tmp_path):
    work, files = WHOLE[name]
    layout = laid_out(tmp_path, files)
    assert {each.text.encode() for each in layout.own_files} <= set(work.values())
    assert {path: each.source.text.encode() for path, each in layout.matches.items()} == work
    assert layout.passed_over == ()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (THREE | {"project2_fixed.py": PROGRAM + MORE}, ["project2_fixed.py"]),
        (THREE | {"project2 (1).py": PROGRAM + MORE}, ["project2 (1).py"]),
        (THREE | {"Project2.py": PROGRAM + MORE}, ["Project2.py"]),
        ({"a_old.py": PROGRAM, "b.py": PROGRAM + MORE}, ["a_old.py"]),
        (THREE | {"hw.ipynb": notebook(PROGRAM + MORE)}, ["hw.ipynb"]),
        (THREE | {"cards.cpp": THREE_CPP["project2.cpp"]}, ["cards.cpp"]),
        (THREE | {"main.py": b"import project2\nproject2.main()"}, []),
        ({"main.py": b"import game\ngame.main()", "game.py": PROGRAM}, []),
        ({"cards.py": PROGRAM, "run.png": b""}, []),
        (PY | {"deck_v2.py": DECK_2}, ["deck_v2.py"]),
        (PY | {"deck_v2.py": DECK_2, "poker.py": b"import deck_v2"}, []),
        (PY | {".venv/deck.py": DECK_2}, [".venv/deck.py"]),
        (PY | {"test_deck.py": DECK_2}, []),
        (without(PY, "deck.py") | {"stuff.py": DECK_2}, []),
        (CPP | {"Deck_v2.cpp": CPP["Deck.cpp"] + b"int n;"}, ["Deck_v2.cpp"]),
        (CPP | {"names.cpp": b"int suit(int card) { return card / 13; }" * 5}, []),
        (PY | {"hw.rar": b"Rar!\x1a", "hw.zip": b"PK"}, ["hw.rar", "hw.zip"]),
        (PY | {"big.zip": zipped(code(*map(str, range(2001))))}, ["big.zip"]),
        (PY | {"bad.zip": zipped(code("../a.py"))}, ["bad.zip"]),
        (PY | {"old.zip": zipped({"hand.py": DECK_2})}, ["old.zip"]),
        (PY | code("deck.py.rtf"), ["deck.py.rtf"]),
        (without(PY, "deck.py") | code("deck", "IMG_1.jpg", "README.txt"), ["IMG_1.jpg", "deck"]),
    ],
)
def test_what_may_hold_work_is_named(files, expected, tmp_path):
    assert list(laid_out(tmp_path, files).passed_over) == expected


@pytest.mark.parametrize("archive", ["hw.zip", "submission.zip"])
@pytest.mark.parametrize("name", ["deck.py", "deck (1).py", "deck_fixed.py"])
def test_a_loose_file_replaces_the_archives(archive, name, tmp_path):
    layout = laid_out(tmp_path, {archive: zipped(inside("hw", PY)), name: DECK_2})
    assert {each.path: each.text.encode() for each in layout.sources} == PY | {"deck.py": DECK_2}
    assert layout.passed_over == (f"{archive}/hw/deck.py",)


def test_an_archive_never_displaces_classes_that_were_moved_into_one_file(tmp_path):
    classes = {name: PY[name] for name in ("card.py", "deck.py", "poker_hand.py")}
    whole = b"".join(classes.values())
    layout = laid_out(tmp_path, {"poker.py": whole, "week1.zip": zipped(classes)})
    assert [each.path for each in layout.sources] == ["poker.py"]
    assert layout.passed_over == ("week1.zip",)


def test_two_archives_beside_loose_code_are_not_mixed(tmp_path):
    rest = without(PY, "test_poker.py")
    files = {"a.zip": zipped(rest), "b.zip": zipped({"deck.py": DECK_2, "card.py": PY["card.py"]})}
    layout = laid_out(tmp_path, files | {"test_poker.py": PY["test_poker.py"]})
    assert {each.path: each.text.encode() for each in layout.sources} == PY
    assert layout.passed_over == ("b.zip",)


@pytest.mark.parametrize("template", ["main.cpp", "Project2.cpp"])
def test_an_editors_template_is_not_the_students_work(template, tmp_path):
    layout = laid_out(tmp_path, {template: HELLO, "Source.cpp": THREE_CPP["project2.cpp"]})
    assert ([each.path for each in layout.own_files], layout.passed_over) == (["Source.cpp"], ())


@pytest.mark.parametrize("name", ["three.py", "test.py"])
def test_the_program_beside_a_template_is_run(name, tmp_path):
    folder = write(tmp_path / "work", {"main.py": PYCHARM, name: PROGRAM})
    assert lost(graded(folder, "three_card", {"program"})) == set()


def test_lost_points_and_a_document_ask_for_a_person(tmp_path):
    folder = copy_of("five_card", tmp_path / "work")
    (folder / "deck.py").rename(folder / "deck.py.rtf")
    assert "`deck.py.rtf`" in graded(folder, "five_card", {"files"}).attention[0]


def test_pack_takes_what_is_graded(tmp_path):
    files = inside(".venv/Scripts", PY)
    packed = pack_work(write(tmp_path, files | VENV), None, None)
    assert (set(packed.names), packed.faults, files_of(packed.path)) == (set(files), [], PY)
