"""Prints text that a student may have written, so that nothing downstream acts on it."""

from rich.console import Console
from rich.text import Text

from pokergrade.poker.cards import SUIT_LETTERS, SUIT_SYMBOLS
from pokergrade.result import visible

_WIDEST = 100
_SPELLED = str.maketrans(SUIT_SYMBOLS + "‘’“”–—−×", SUIT_LETTERS + "''\"\"---x")


class Screen:
    """A console that reads no markup, escape sequence or workflow command in what it is given."""

    def __init__(self, console: Console) -> None:
        self._console = console
        # One column is kept for the backslash that disarms a workflow command.
        self.width = min(console.width, _WIDEST) - 1

    def print(self, *parts: str | tuple[str, str], indent: int = 0, hang: int = 0) -> None:
        """Print one paragraph of texts or (text, style) pairs, later lines `hang` further in."""
        text = Text()
        for part in parts:
            words, style = (part, "") if isinstance(part, str) else part
            text.append(self._printable(words), style)
        text.highlight_regex(r"`[^`]+`", "cyan")
        lead, text = text[:hang], text[hang:]
        for line in text.wrap(self._console, max(self.width - indent - hang, 10), overflow="fold"):
            line = lead + line
            line.rstrip()
            # GitHub Actions obeys a line that starts with `::`, and wrapping can put one there.
            guard = "\\" if line.plain.lstrip().startswith("::") else ""
            self._console.print(Text(" " * indent + guard) + line, soft_wrap=True)
            lead = Text(" " * hang)

    def _printable(self, text: str) -> str:
        text = visible(text).replace("\n", "\\n").replace("\t", " ")
        return "".join(map(self._encodable, text)).replace("##[", "##\\[")

    def _encodable(self, character: str) -> str:
        try:
            character.encode(self._console.encoding)
        except UnicodeEncodeError:
            return character.translate(_SPELLED).encode("ascii", "backslashreplace").decode()
        return character
