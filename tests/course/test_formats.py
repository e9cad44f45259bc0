"""A gradebook of each released format opens whole."""

import sqlite3
from contextlib import closing

from grader import pokergrade
from samples import ROOT


def test_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "gradebook.sqlite")) as database:
        database.executescript((ROOT / "fixtures" / "gradebooks" / "1.sql").read_text("utf-8"))
    assert 'straight: 2.5, "Only the ace."' in pokergrade("adjust", tmp_path, "ada").stdout
    assert "Ada Quill (ada): 24 / 25" in pokergrade("adjust", tmp_path, "ada", "late", 0.5).stdout
    assert "Only the ace." in (tmp_path / "students" / "ada" / "report.html").read_text("utf-8")
    assert pokergrade("export", tmp_path, "--to", "folders").returncode == 0
    assert [path.name for path in (tmp_path / "export").rglob("*.py")] == ["project2.py"]
