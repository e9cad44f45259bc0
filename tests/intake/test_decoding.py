"""However a file was saved, its text is that of clean UTF-8."""

import codecs
import json
from pathlib import Path

import pytest

from intake.packing import write
from pokergrade import UsageError
from pokergrade.intake import read_submission
from pokergrade.intake.formats import source_text
from pokergrade.rubric.document import Document, read_text
from samples import reference

TEXT = "# Zoë’s café – €5\nprint('hello')\n"


@pytest.mark.parametrize("tail", ["", "\x1a"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_saved_any_way(encoding: str, line_end: str, tail: str) -> None:
    assert source_text((TEXT.replace("\n", line_end) + tail).encode(encoding), "python") == TEXT


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", ""),
        (b"x", "x"),
        (b"x = '\0'\n", "x = '\0'\n"),
        (b"x\n\x1a\r\n", "x\n"),
        (b"x\n" + bytes(100), "x\n"),
        (TEXT.encode("utf-16") + b"\x1a", None),
        (codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"), TEXT),
        ("#!py\r# coding=cp1251\r# туз пик".encode("cp1251"), "#!py\n# coding=utf-8\n# туз пик"),
        ("# coding: latin-1\n'♠'".encode(), "# coding: utf-8\n'♠'"),
        (b"# coding: UTF8\n", "# coding: UTF8\n"),
        (b"# coding: Alice\n", "# coding: Alice\n"),
        (b"x\n# coding: koi8-r\n", "x\n# coding: koi8-r\n"),
        (bytes(range(256)), None),
        (b"\0\5\26\7\0\2\0\0Mac OS X  \0\2\0\0", None),
    ],
)
def test_odd_files(content: bytes, expected: str | None) -> None:
    assert source_text(content, "python") == expected


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ('SUITS = ["♣", "♦", "♥", "♠"]', "utf-8"),
        ('print("┌───┐\\n│ A │\\n└───┘ 🎉")', "utf-8"),
        ("# Author: José", "utf-8"),
        ("# 作者: 王小明 判断三张牌的类型", "gbk"),
        ("# 作者: 山田太郎 カードの役を表示する", "shift_jis"),
    ],
)
def test_a_line_beyond_ascii_is_kept(line: str, encoding: str) -> None:
    text = f"{line}\n" + "def rank(card):\n    return card % 13\n" * 80
    assert source_text(text.encode(encoding), "python") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_saved_any_way(tmp_path: Path, encoding: str) -> None:
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": TEXT}]}, ensure_ascii=False)
    [source] = read_submission(write(tmp_path, {"hw.ipynb": notebook.encode(encoding)})).sources
    assert source.text == TEXT


def test_code_that_is_not_text_is_listed_for_a_person(tmp_path: Path) -> None:
    binary = bytes(range(256))
    files = {"a.py": b"x = 1", "b.py": binary, "c.ipynb": binary, "d.py": b"%PDF-", "e.dat": binary}
    submission = read_submission(write(tmp_path, files))
    assert submission.passed_over == ("b.py", "c.ipynb", "d.py")
    assert submission.notes[0] == "`b.py` is not plain text."


@pytest.mark.parametrize("name", ["Deck.cpp", "deck.py", "deck.ipynb"])
def test_invisible_characters_from_a_pdf_are_mended(tmp_path: Path, name: str) -> None:
    text = "\u00a0\u00a0de\u200bal\u202f=\u2003'👨\u200d👩'\ufeff\n"
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": text}]})
    content = notebook if name.endswith("ipynb") else text
    submission = read_submission(write(tmp_path, {name: content.encode()}))
    assert submission.sources[0].text == "  deal = '👨\u200d👩'\n"
    assert submission.notes[0].startswith(f"`{name}` holds no-break spaces")


@pytest.mark.parametrize("read", [read_text, Document])
def test_an_instructors_file_that_is_not_text_gets_the_cure(tmp_path: Path, read) -> None:
    with pytest.raises(UsageError, match=r"hw.yaml` is not .*text. Save it as plain UTF-8"):
        read(write(tmp_path, {"hw.yaml": bytes(range(256))}) / "hw.yaml")


@pytest.mark.parametrize("at", range(0, 60, 4))
def test_a_list_of_suit_symbols_is_kept_wherever_it_stands(at: int) -> None:
    lines = (reference("three_card") / "project2.py").read_text(encoding="utf-8").splitlines(True)
    text = "".join([*lines[:at], "S=['♠','♥','♦','♣']\n", *lines[at:]])
    assert source_text(text.encode(), "python") == text
