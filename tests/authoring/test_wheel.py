"""The wheel that the harness makes of itself. tests/test_installing.py installs it."""

import csv
import hashlib
import io
import shutil
import zipfile
from base64 import urlsafe_b64decode

import pytest

from grader import append
from pokergrade.authoring.wheel import build_wheel
from samples import ROOT


def unpacked():
    with zipfile.ZipFile(io.BytesIO(build_wheel()[1])) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist()}


def test_its_record_vouches_for_every_file():
    files = unpacked()
    [record] = [name for name in files if name.endswith(".dist-info/RECORD")]
    *rows, last = csv.reader(files[record].decode().splitlines())
    assert [*(row[0] for row in rows), last[0]] == list(files)
    for name, digest, size in rows:
        stated = urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (stated, int(size)) == (hashlib.sha256(files[name]).digest(), len(files[name]))


def test_it_holds_the_data_and_no_solution_or_litter():
    files = unpacked()
    assert {
        "pokergrade/runner/cpp/child/shims/conio.h",
        "pokergrade_hands/five-card.yaml",
        "pokergrade_rubrics/three-card.yaml",
        "pokergrade_starter/five_card/cpp/Card.h",
    } <= files.keys()
    assert not [name for name in files if "__pycache__" in name or b"is_ten_to_ace" in files[name]]


@pytest.mark.parametrize("file", ["three-card.yaml", "exam.yaml"])
def test_an_instructors_secrets_in_the_checkout_stay_out(file, tmp_path, monkeypatch):
    from importlib import resources

    rubrics = shutil.copytree(ROOT / "rubrics", tmp_path / "rubrics")
    (rubrics / file).write_text("assignment: three-card\ncriteria:\n- {id: flush, points: 1}\n")
    append(rubrics / file, "- {id: zebra, check: flush, points: 1, hidden: true}")
    real = resources.files
    monkeypatch.setattr(resources, "files", lambda p: rubrics if "rubrics" in p else real(p))
    assert not [name for name, content in unpacked().items() if b"zebra" in content]
