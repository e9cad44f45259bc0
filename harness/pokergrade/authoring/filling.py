"""Fills in the workflows and entry scripts that lie in `templates`."""

from importlib.resources import files
from string import Template


class _Blanks(Template):
    # Shell scripts and workflows have their own use for `$`.
    delimiter = "@"


def filled(package: str, name: str, **values: str) -> str:
    """The text of a template, with each `@{blank}` replaced."""
    text = (files(package) / "templates" / name).read_text(encoding="utf-8")
    return _Blanks(text).safe_substitute(values)
