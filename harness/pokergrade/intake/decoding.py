"""Turns a file of code into the same text, however it was saved."""

import codecs
import re
from contextlib import suppress

from pokergrade.intake.submission import Language

# UTF-32 comes first, because its little-endian mark starts like UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_COOKIE = re.compile(r"(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)
_COOKIE_REACH = 1000
_LINE_END = re.compile(r"\r?\r\n|\r")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def decode(content: bytes, language: Language) -> str | None:
    """The text of a file of code, or `None` if it is not text at all."""
    if encoding := _wide_encoding(content):
        # A tool that knows nothing of UTF-16 adds its Ctrl-Z as half a character.
        text = content[: len(content) // 2 * 2].decode(encoding, "replace")
    elif _is_binary(content.rstrip(b"\x00\x1a").decode("latin-1")):
        return None
    else:
        text = _narrow_text(content.removeprefix(codecs.BOM_UTF8))
    text = _LINE_END.sub("\n", text).lstrip("\ufeff").rstrip("\x00")
    if (trimmed := text.rstrip("\n")).endswith("\x1a"):
        text = trimmed.rstrip("\x1a")
    if _is_binary(text):
        return None
    return _declare_utf8(text) if language == "python" else text


def _is_binary(text: str) -> bool:
    return "\x00" in text and len(_CONTROL.findall(text)) > max(2, len(text) / 20)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    # Code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
    even, odd = content[0::2].count(0), content[1::2].count(0)
    if max(even, odd) > max(len(content) / 8, 4 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow_text(content: bytes) -> str:
    # Valid UTF-8 outranks a cookie, which often survives from a file's earlier encoding.
    with suppress(UnicodeDecodeError):
        return content.decode()
    opening = _LINE_END.sub("\n", content[:_COOKIE_REACH].decode("latin-1"))
    if cookie := _COOKIE.match(opening):
        with suppress(LookupError, ValueError):
            # Encoding again turns away the escape codecs' lone surrogates.
            return content.decode(cookie[1]).encode().decode()
    if (text := _mostly_utf8(content)) is not None:
        return text
    with suppress(UnicodeDecodeError):
        return content.decode("cp1252")
    return _guess(content)


def _mostly_utf8(content: bytes) -> str | None:
    """Read UTF-8 into which a little Windows-1252 was pasted."""
    text, strays = _STRAY_BYTE.subn(
        lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"),
        content.decode(errors="surrogateescape"),
    )
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text if beyond_ascii >= 2 * strays else None


def _guess(content: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    # A guess that changes the ASCII would wreck the code for the sake of a comment.
    if best is not None and str(best).count("\n") == content.count(b"\n"):
        return str(best).encode(errors="replace").decode()
    return content.decode("cp1252", "replace")


def _declare_utf8(text: str) -> str:
    """Update a coding cookie, so that Python reads the text rightly once it is saved as UTF-8."""
    if cookie := _COOKIE.match(text[:_COOKIE_REACH]):
        with suppress(LookupError):
            if codecs.lookup(cookie[1]).name != "utf-8":
                return f"{text[: cookie.start(1)]}utf-8{text[cookie.end(1) :]}"
    return text
