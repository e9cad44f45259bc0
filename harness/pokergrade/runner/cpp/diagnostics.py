"""Reads a compiler's errors and warnings, and puts the common ones in plain words."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from pokergrade.result import Finding, Output
from pokergrade.runner.cpp.outline import functions
from pokergrade.runner.cpp.sources import Sources

_LINE = re.compile(
    r"^(?:\./)?((?:[A-Za-z]:)?[^\s:][^:\n]*):(\d{1,7}):(?:\d+:)? +"
    r"(?:(?:fatal )?(error|warning|note): )?(.*)",
    re.M,
)
_NAME = r"'(?:[^']*::)?([^']*)'"
_PLAIN_ERRORS = {
    r"expected (?:',' or )?';'|expected initializer before": (
        "A `;` is missing here, or at the end of the line before."
    ),
    r"expected '\}'": "A `{` is never closed. Check the braces of the function above.",
    r"function.definition is not allowed here|qualified-id in declaration": (
        "A function begins before the one above it has ended. A `}` is missing."
    ),
    r"expected declaration before '\}'|extraneous closing brace": "There is one `}` too many.",
    r"expected '\)'": "A `(` is never closed.",
    rf"{_NAME} was not declared|undeclared identifier {_NAME}": (
        "`{}` is not known here. Check its spelling, and that it is declared above."
    ),
    rf"{_NAME} does not name a type|unknown type name {_NAME}": (
        "`{}` is not a known type here. Check its spelling, the `#include` lines, and whether it "
        "needs `std::`."
    ),
    rf"no member named {_NAME}": (
        "The class has no member `{}`. Check the spelling against its header."
    ),
    r"no declaration matches|does not match any declaration|does not match any in class": (
        "This method differs from its header. The name, the parameters and any `const` must be "
        "the same in both."
    ),
    (
        r"discards qualifiers|read-only|not marked const|const member function|const-qualified"
    ): "A `const` method cannot change its object. Work on a copy.",
    r"is private|is a private member": (
        "This member is private to its class. Use a method such as `getRank()`."
    ),
    (
        r"invalid conversion from 'int' to '\S*Suit'|no known conversion from 'int' to '\S*Suit'"
    ): "An `int` is not a `Suit`. Convert it with `static_cast<Card::Suit>(...)`.",
    (
        r"no matching (?:member )?(?:function|constructor)|too (?:few|many) arguments"
    ): "No function takes these arguments. Check their number, order and types.",
    r"non-static member function": "A method is named but not called. Add `()`.",
    r"non-member function .* cannot have": (
        "This method needs its class before its name, as in `PokerHand::isFlush`."
    ),
    r"redefinition of|redeclaration of": "This name is defined twice.",
    r"No such file|file not found|Permission denied": "It includes a file that was not handed in.",
    r"stray '|extended character|unexpected character": (
        "It holds a character, such as a curly quote, that C++ does not use."
    ),
    r"missing terminating": "A quotation mark is never closed.",
    r"'else' without": "This `else` has no `if`. Look for a `;` after the `if`, or missing braces.",
}
_PLAIN_WARNINGS = {
    r"control reaches end|no return statement|does not return a value": (
        "This function can end without a `return`. What it then gives back is a matter of luck."
    ),
    rf"{_NAME} is (?:used )?uninitialized": (
        "`{}` is used before it is given a value. It does not start at 0."
    ),
    (
        r"array (?:index|subscript) .* (?:past the end|above|before the beginning)"
    ): "This index is outside the array.",
}


@dataclass(frozen=True)
class Message:
    """An error or warning, at the nearest line that is not in a standard header."""

    kind: str
    file: str
    line: int
    text: str


def messages(output: str, ours: Container[str]) -> list[Message]:
    """An error inside a template is moved to the line that uses the template."""
    found: list[Message] = []
    user: tuple[str, int] | None = None
    for file, line, kind, text in _LINE.findall(output):
        if kind in ("error", "warning"):
            where, number = (file, int(line)) if file in ours or not user else user
            found.append(Message(kind, where, number, text[:500]))
        elif file in ours and kind == "note" and found and found[-1].file not in ours:
            found[-1] = replace(found[-1], file=file, line=int(line))
        elif file in ours and not kind:
            user = (file, int(line))
    return found


def error_finding(error: Message, sources: Sources, fallback: str) -> Finding:
    """Why a file could not be built."""
    file = sources.by_name.get(error.file)
    where = f"`{file.source.path}`, line {error.line}," if file else f"`{fallback}`"
    said = sources.named_in(error.text)
    return Finding(
        message=(
            f"{where} does not compile. "
            f"{_plain(_PLAIN_ERRORS, said) or f'The compiler says: {said}'}"
        ),
        frames=(file.at(error.line),) if file else (),
        output=Output(text=said, label="The compiler said"),
    )


def warning_notes(warnings: list[Message], sources: Sources) -> Iterator[Finding]:
    """The warnings that point to undefined behaviour."""
    for warning in warnings:
        file, plain = sources.by_name.get(warning.file), _plain(_PLAIN_WARNINGS, warning.text)
        if file and plain and not _is_in_main(warning, file.text):
            said = Output(text=warning.text, label="The compiler warned")
            yield Finding(message=plain, frames=(file.at(warning.line),), output=said)


def _is_in_main(warning: Message, text: str) -> bool:
    """`main` needs no `return`, but is warned about once it has been renamed."""
    mains = (each.node for each in functions(text) if each.name == "main")
    inside = any(main.start_point[0] < warning.line <= main.end_point[0] + 1 for main in mains)
    return inside and "uninitialized" not in warning.text


def _plain(table: dict[str, str], text: str) -> str | None:
    for pattern, plain in table.items():
        if match := re.search(pattern, text):
            return plain.replace("`{}`", f"`{next(filter(None, match.groups()), '')}`")
    return None
