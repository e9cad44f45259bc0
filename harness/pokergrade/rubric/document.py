"""Reads a YAML file into a typed model, pinning each mistake to its line."""

import re
from collections import ChainMap
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pokergrade.decoding import decode
from pokergrade.errors import UsageError
from pokergrade.rubric.section import Mistake, Place, Section, suggest
from pokergrade.user_files import read_bounded

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_CHARACTERS = 2 * MAX_BYTES
"""Of all its keys and values, with each alias spelt out."""
MAX_DEPTH = 20
_TOO_LARGE = "the file is too large or deep. Check its brackets and its `*` aliases."
_Model = TypeVar("_Model", bound=Section)

_EXPECTED = {
    "bool_parsing": "Write `true` or `false`.",
    "bool_type": "Write `true` or `false`.",
    "string_type": "Write one piece of text, in quotes if it holds a colon or a bracket.",
    "string_pattern_mismatch": "Use letters, digits, `_` and `-`, starting with a letter.",
    "tuple_type": "Write a list, with `- ` before each item.",
    "too_short": "List at least one.",
    "model_type": "Write `key: value` lines here.",
    "dict_type": "Write `key: value` lines here.",
}
_SYNTAX_CURES = {
    "'\\t'": "Indent with spaces, not tabs.",
    "'`'": "Remove a line of backticks, and put text that starts with a symbol in quotes.",
    "mapping values": "Check the indentation, and put text that holds a colon in quotes.",
    "cannot start any token": "Put text that starts with a symbol in quotes.",
    "single document": "Remove the `---` line.",
}


class Document:
    """A YAML file's values, and the line of each."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[Place, int] = {}
        self._count = self._characters = 0
        try:
            node = yaml.compose(read_text(path, "YAML text"), yaml.SafeLoader)
            self._values: Any = self._plain(node, ()) if node else None
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except RecursionError:
            raise self.error_at((), _TOO_LARGE) from None
        except (yaml.YAMLError, ValueError, OverflowError):  # An escape that is no character.
            raise UsageError(f"`{path}` is not YAML text. Save it as plain UTF-8.") from None
        if not isinstance(self._values, dict):
            raise UsageError(
                f"`{path}` holds no `key: value` lines. `pokergrade rubric new` writes a rubric "
                "to start from."
            )

    def parse(self, model: type[_Model], context: object = None) -> _Model:
        """The file as a `model`, or a `UsageError` with a line for each mistake."""
        try:
            return model.model_validate(self._values, context=context)
        except ValidationError as error:
            problems = error.errors()
            # A list whose every item is wrong is also reported as empty.
            problems = [p for p in problems if p["type"] != "too_short"] or problems
            raise UsageError("\n".join(map(self._explain, problems[:10]))) from None

    def error_at(self, place: Place, message: str) -> UsageError:
        """An error about the value at `place`, or about the nearest value that holds it."""
        while place and place not in self._lines:
            place = place[:-1]
        return UsageError(f"`{self._path}`, line {self._lines.get(place, 1)}: {message}")

    def _plain(self, node: yaml.Node, place: Place) -> Any:
        """Scalars stay text until the model reads them, so that a title `No` is not false."""
        self._lines.setdefault(place, node.start_mark.line + 1)
        self._count += 1
        if self._count > MAX_VALUES or len(place) > MAX_DEPTH:
            raise self.error_at(place, _TOO_LARGE)
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return None if node.tag.endswith(":null") else self._text(node, place)
        merged: dict[str, Any] = {}
        mapping: dict[str, Any] = {}
        for key, value in node.value:
            name = _key(self._text(key, place)) if isinstance(key, yaml.ScalarNode) else "?"
            self._lines[(*place, name)] = key.start_mark.line + 1
            if name in mapping:
                message = f"`{name}` is given twice. Remove one, or start a new item with `- `."
                raise self.error_at((*place, name), message)
            plain = self._plain(value, (*place, name))
            parts = plain if isinstance(plain, list) else [plain]
            if name == "<<" and all(isinstance(part, dict) for part in parts):
                merged = dict(ChainMap(merged, *parts))
            else:
                mapping[name] = plain
        return merged | mapping

    def _text(self, node: yaml.Node, place: Place) -> str:
        text: str = node.value
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS:
            raise self.error_at(place, _TOO_LARGE)
        # JSON writes an emoji as two escapes, and PyYAML does not join them.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _explain(self, problem: ErrorDetails) -> str:
        place, context = problem["loc"], problem.get("ctx", {})
        key = next((part for part in reversed(place) if isinstance(part, str)), "")
        if isinstance(mistake := context.get("error"), Mistake):
            place, message = place + mistake.place, str(mistake)
        elif problem["type"] == "missing":
            message = f"has no `{key}`. Add a `{key}:` line."
        elif problem["type"] in ("enum", "literal_error"):
            cure = suggest(str(problem["input"]), re.findall("'(.*?)'", context["expected"]))
            message = f"has `{problem['input']}` for `{key}`. {cure}"
        else:
            cure = _EXPECTED.get(problem["type"], problem["msg"].replace("Input", "It") + ".")
            message = f"has a wrong value for `{key}`. {cure}"
        return str(self.error_at(place, f"{self._subject(place)} {message}"))

    def _subject(self, place: Place) -> str:
        match place:
            case ("criteria" | "penalties" as key, int(index), *_):
                item = self._values[key][index]
                noun = "criterion" if key == "criteria" else "penalty"
                name = item.get("id") if isinstance(item, dict) else None
                return f"{noun} `{name}`" if name else f"{noun} {index + 1}"
            case (str(key), str(), *_):
                return f"`{key}`"
        return "the file"

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> UsageError:
        problem = f"{error.context or ''} {error.problem}".strip()
        unclosed = any(word in problem for word in ("flow", "quoted", "simple key"))
        mark = error.context_mark if unclosed else error.problem_mark
        cure = next(
            (cure for sign, cure in _SYNTAX_CURES.items() if sign in problem),
            "Check the indentation, colons, quotes and brackets here.",
        )
        line = mark.line + 1 if mark else 1
        return UsageError(f"`{self._path}`, line {line}: not valid YAML ({problem}). {cure}")


def _key(written: str) -> str:
    """`Time zone` is `time_zone`."""
    return re.sub(r"(?<=\w)[ -](?=\w)", "_", written.lower())


def read_text(path: Path, expected: str = "text") -> str:
    """An instructor's file, in whichever usual encoding it was saved."""
    text = decode(read_bounded(path, MAX_BYTES))
    if text is None:
        raise UsageError(f"`{path}` is not {expected}. Save it as plain UTF-8.")
    # Text pasted from a page or a word processor is indented with no-break spaces.
    return text.removeprefix("\ufeff").replace("\xa0", " ").rstrip("\x1a")
