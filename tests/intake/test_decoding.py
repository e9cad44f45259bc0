"""However a file was saved, its text is that of clean UTF-8."""

import codecs

import pytest

from pokergrade.intake.decoding import decode

TEXT = "# Zoë’s café – €5\nprint('hello')\n"


@pytest.mark.parametrize("tail", ["", "\x1a"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_saved_any_way(encoding: str, line_end: str, tail: str) -> None:
    assert decode((TEXT.replace("\n", line_end) + tail).encode(encoding), "python") == TEXT


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", ""),
        (b"x", "x"),
        (b"x = '\0'\n", "x = '\0'\n"),
        (b"x\n\x1a\r\n", "x\n"),
        (b"x\n" + bytes(100), "x\n"),
        (TEXT.encode("utf-16") + b"\x1a", TEXT),
        (codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"), TEXT),
        (codecs.BOM_UTF8 + TEXT.encode("cp1252"), TEXT),
        ("'♠'".encode() + b" # caf\xe9", "'♠' # café"),
        ("# coding: koi8-r\n# туз\n".encode("koi8-r"), "# coding: utf-8\n# туз\n"),
        ("#!py\r# coding=cp1251\r# туз".encode("cp1251"), "#!py\n# coding=utf-8\n# туз"),
        ("# coding: latin-1\n'♠'".encode(), "# coding: utf-8\n'♠'"),
        (b"# coding: UTF8\n# \xe9", "# coding: UTF8\n# é"),
        (b"# coding: Alice\n# \xe9", "# coding: Alice\n# é"),
        (b"x\n# coding: koi8-r\n# \xe9", "x\n# coding: koi8-r\n# é"),
        (bytes(range(256)), None),
    ],
)
def test_odd_files(content: bytes, expected: str | None) -> None:
    assert decode(content, "python") == expected


def test_another_encoding_is_guessed_last() -> None:
    text = "// これはカードを表すクラスです。山札から、五枚のカードを配ります。\nint x;\n" * 3
    assert decode(text.encode("shift_jis"), "cpp") == text
