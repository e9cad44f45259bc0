"""What Jupyter gives a notebook. This text is put above cut-out code that uses it."""


class _Shown:
    """Text for `display`, as a reader would see it."""

    def __init__(self, data: object = "", *_: object, **__: object) -> None:
        self.data = data

    def __repr__(self) -> str:
        import html
        import re

        text = re.sub(r"(?i)<br\s*/?>|</(p|div|li|tr|h\d)>", "\n", f"{self.data}")
        return html.unescape(re.sub(r"</?[A-Za-z][^<>]*>|\*\*|`", " ", text))


class _Display:
    """The function `display`, and each of IPython's modules too."""

    Markdown = HTML = Latex = Math = Pretty = _Shown

    def __call__(self, *values: object, **_: object) -> None:
        for value in values:
            print(value)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        shows = name == "core" or name.startswith("display")
        return self if shows else lambda *_, **__: _Shown()


display = _jupyter = _Display()
