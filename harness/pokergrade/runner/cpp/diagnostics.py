"""Reads a compiler's errors and warnings: what each means, and what may repair it."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache

from pokergrade.result import Finding, Kind, Output, Sentence
from pokergrade.runner.cpp.compiler import CHILD
from pokergrade.runner.cpp.outline import functions
from pokergrade.runner.cpp.rewriting import with_temporaries_named
from pokergrade.runner.cpp.sources import CppFile, Sources, closure

_LINE = re.compile(
    r"^(?:\./)?((?:[A-Za-z]:)?[^\s:][^:\n]*):(\d{1,7}):(?:\d+:)? +"
    r"(?:(?:fatal )?(error|warning|note): )?(.*)",
    re.M,
)
_NAME = r"'(?:[^']*::)?([^']*)'"
# Each meaning is the template of a `Sentence`.
_PLAIN_ERRORS = {
    r"expected (?:',' or )?';'|expected initializer before": (
        "A `;` is missing here or at the end of the line before, unless what is missing is an "
        "operator such as `<<`, or the `if` of an `else if`."
    ),
    r"expected '\}'": "A `{{` is never closed. Check the braces of the function above.",
    r"function.definition is not allowed here|qualified-id in declaration": (
        "A function begins before the one above it has ended. A `}}` is missing."
    ),
    r"expected declaration before '\}'|extraneous closing brace": "There is one `}}` too many.",
    r"expected '\)'": "A `(` is never closed.",
    rf"{_NAME} was not declared|undeclared identifier {_NAME}": (
        "`{name}` is not known here. Check its spelling, and that it is declared above."
    ),
    rf"{_NAME} does not name a type|unknown type name {_NAME}": (
        "`{name}` is not a known type here. Check its spelling, the `#include` lines, and whether "
        "it needs `std::`."
    ),
    rf"no member named {_NAME}": (
        "The class has no member `{name}`. Check the spelling against its header."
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
    r"No such file|file not found|Permission denied": (
        "It includes a file that was not handed in, or whose name is misspelt."
    ),
    r"stray '|extended character|unexpected character": (
        "It holds a character, such as a curly quote, that C++ does not use."
    ),
    r"missing terminating": "A quotation mark is never closed.",
    r"'else' without": "This `else` has no `if`. Look for a `;` after the `if`, or missing braces.",
}
_NO_RETURN = r"control reaches end|no return statement|does not return a value"
_PLAIN_WARNINGS = {
    _NO_RETURN: (
        "This function can end without a `return`. What it then gives back is a matter of luck."
    ),
    rf"{_NAME} is (?:used )?uninitialized": (
        "`{name}` is used before it is given a value. It does not start at 0."
    ),
    (
        r"array (?:index|subscript) .* (?:past the end|above|before the beginning)"
    ): "This index is outside the array.",
}
# Standard headers include one another, differently under each compiler.
_HEADERS = {
    "algorithm": "sort stable_sort find find_if count count_if min max min_element max_element "
    "reverse shuffle random_shuffle all_of any_of none_of fill copy equal unique adjacent_find "
    "is_sorted rotate transform remove for_each minmax",
    "array": "array",
    "cassert": "assert",
    "cctype": "toupper tolower isdigit isalpha isspace",
    "chrono": "chrono",
    "climits": "INT_MAX INT_MIN UINT_MAX",
    "cmath": "floor ceil pow sqrt fabs round",
    "cstdint": "uint8_t uint32_t uint64_t int64_t int32_t",
    "cstdio": "printf scanf getchar puts sprintf snprintf stdin stdout",
    "cstdlib": (
        "rand srand random srandom exit system abs atoi RAND_MAX EXIT_SUCCESS EXIT_FAILURE "
        "NULL size_t"
    ),
    "cstring": "strcmp strlen strcpy memset memcpy",
    "ctime": "time time_t clock",
    "deque": "deque",
    "functional": "function greater",
    "iomanip": "setw setfill setprecision",
    "iostream": "cout cin cerr endl ostream",
    "limits": "numeric_limits",
    "list": "list",
    "map": "map",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "numeric": "iota accumulate",
    "optional": "optional",
    "random": "mt19937 random_device default_random_engine uniform_int_distribution",
    "set": "set",
    "sstream": (
        "stringstream ostringstream istringstream basic_stringstream basic_ostringstream "
        "basic_istringstream"
    ),
    "stdexcept": "runtime_error out_of_range invalid_argument logic_error length_error",
    "string": "string to_string stoi getline",
    "thread": "this_thread",
    "tuple": "tuple make_tuple",
    "unordered_map": "unordered_map",
    "unistd.h": "sleep usleep getpid",
    "utility": "swap pair make_pair",
    "vector": "vector",
}
HEADER_OF = {name: header for header, names in _HEADERS.items() for name in names.split()}
_UNKNOWN = re.compile(
    "not declared|not been declared|not a member of 'std|undeclared|does not name a|incomplete type"
    "|no (member|template|type) named .* 'std|no template named|unknown type|undefined template"
    "|no matching function for call to '(find|count|remove|sort|min|max)"
)
_TEMPORARY = (
    r"cannot bind non-const lvalue reference of type '[^']*' (?:\{aka '[^']*'\} )?to an rvalue"
    r"|cannot bind to a temporary|expects an l-?value"
)
_ABSENT_HEADER = re.compile(r"^'?([^\s':]+)(?:: No such file|: Permission denied|' file not found)")
_UNKNOWN_NAME = re.compile(
    rf"{_NAME} (?:was not declared|does not name a type|has not been declared)"
    rf"|(?:undeclared identifier|unknown type name) {_NAME}"
)


@dataclass(frozen=True)
class Diagnostic:
    """An error or warning, at the nearest line that is not in a standard header."""

    kind: str
    file: str
    line: int
    text: str


def read_diagnostics(output: str, ours: Container[str]) -> list[Diagnostic]:
    """An error inside a template is moved to the line that uses the template."""
    found: list[Diagnostic] = []
    user: tuple[str, int] | None = None
    for file, line, kind, text in _LINE.findall(output):
        if kind in ("error", "warning"):
            where, number = (file, int(line)) if file in ours or not user else user
            found.append(Diagnostic(kind, where, number, text[:500]))
        elif kind == "note" and found and re.search(_TEMPORARY, text):
            found[-1] = replace(found[-1], text=f"{found[-1].text}: {text}"[:500])
        elif file in ours and kind == "note" and found and found[-1].file not in ours:
            found[-1] = replace(found[-1], file=file, line=int(line))
        elif file in ours and not kind:
            user = (file, int(line))
    return found


def error_finding(error: Diagnostic, sources: Sources, fallback: str) -> Finding:
    """Why a file could not be built."""
    file = sources.by_name.get(error.file)
    said = sources.named_in(error.text)
    foreign = _foreign(said, file) if file else None
    why = foreign or _plain(_PLAIN_ERRORS, said) or Sentence("The compiler says: {said}", said=said)
    frames = (file.at(error.line),) if file else ()
    message = (
        Sentence("{at}, does not compile. {why}", at=frames[0], why=why)
        if frames
        else Sentence("`{file}` does not compile. {why}", file=fallback, why=why)
    )
    kind = Kind.ENVIRONMENT if foreign else Kind.UNBUILT
    return Finding(message=message, kind=kind, frames=frames, output=compiler_said(said))


def _foreign(said: str, file: CppFile) -> Sentence | None:
    """What to say of an error that another system's compiler may well not give."""
    if (header := _ABSENT_HEADER.search(said)) and f"<{header[1]}>" in file.text:
        misspelt = "." not in header[1] and get_close_matches(header[1], _HEADERS, cutoff=0.8)
        template = "It includes `<{name}>`, which the grader's compiler does not have."
        return None if misspelt else Sentence(template, name=header[1])
    if unknown := _UNKNOWN_NAME.search(said):
        name = unknown[1] or unknown[2]
        on_windows = any('"shims/' in each.text for each in closure([file]))
        if re.fullmatch(r"\w{4,}_s|__\w+" + r"|[A-Z_]\w{3,}" * on_windows, name):
            return Sentence(
                "`{name}` is not known here. If it belongs to Windows or Visual C++, use standard "
                "C++ in its place. Otherwise check its spelling.",
                name=name,
            )
    return None


def compiler_said(text: str) -> Output:
    """An error in the compiler's own words, as the evidence of a finding."""
    return Output(text=text, label="The compiler said")


def warning_notes(warnings: list[Diagnostic], sources: Sources) -> Iterator[Finding]:
    """The warnings that point to undefined behaviour."""
    for warning in warnings:
        file, plain = sources.by_name.get(warning.file), _plain(_PLAIN_WARNINGS, warning.text)
        if file and plain and not _is_in_main(warning, file.text):
            said = Output(text=warning.text, label="The compiler warned")
            yield Finding(
                message=plain, kind=Kind.ADVICE, frames=(file.at(warning.line),), output=said
            )


def falls_off_end(warning: Diagnostic, sources: Sources) -> bool:
    """Whether it says that one of the student's functions can end without a `return`."""
    file = sources.by_name.get(warning.file)
    return bool(
        file and re.search(_NO_RETURN, warning.text) and not _is_in_main(warning, file.text)
    )


def _is_in_main(warning: Diagnostic, text: str) -> bool:
    """`main` needs no `return`, but is warned about once it has been renamed."""
    mains = (each.node for each in functions(text) if each.name == "main")
    inside = any(main.start_point[0] < warning.line <= main.end_point[0] + 1 for main in mains)
    return inside and "uninitialized" not in warning.text


def _plain(table: dict[str, str], text: str) -> Sentence | None:
    for pattern, template in table.items():
        if match := re.search(pattern, text):
            return Sentence(template, name=next(filter(None, match.groups()), ""))
    return None


@dataclass(frozen=True)
class Repair:
    """A way to build what builds on the student's computer, but not by default on ours.

    It is more arguments for the compiler, and what to tell the student if they help.
    """

    flags: tuple[str, ...]
    note: Sentence | str | None
    header: str | None = None
    """The standard header that it supplies."""
    rewrite: Callable[[str], str] | None = None
    """What it does to the text of each file."""


_OLDER = Repair(("-std=gnu++14",), "This file is not valid C++17, so it was built as C++14.")
_NEWER = Repair(("-std=gnu++20",), None)
_LAXER = Repair(
    ("-fpermissive", "-fms-extensions", "-Wno-return-type"),
    "This file relies on what only some compilers allow.",
)
_VISUAL = Repair(
    ("-include", "shims/msvc.h"),
    "This line uses what only Visual C++ or Windows has. A stand-in was used. Use standard C++.",
)
_NAMING = Repair(
    ("-include", "shims/temporaries.h"),
    "Only Visual C++ lets a reference that is not `const` take a temporary object. It was built "
    "as if this compiler did. Add `const` to the reference.",
    rewrite=with_temporaries_named,
)
_BY_ERROR = {
    (
        r"'bool'.*'operator\+\+'|incrementing expression of type bool|is ambiguous"
        r"|C\+\+17 does not allow"
    ): _OLDER,
    (
        r"C\+\+20|c\+\+2[0a]|'(std::)?(ranges|views|contains|starts_with|ends_with|span|erase"
        r"|ssize)'|<=>"
    ): _NEWER,
    r"extra qualification|return-statement with no value|'main' should return a value": _LAXER,
    _TEMPORARY: _NAMING,
}


@cache
def _visual_names() -> set[str]:
    """The names that the stand-in defines."""
    text = (CHILD / "shims" / "msvc.h").read_text(encoding="utf-8")
    marked = r"\b(?:_[a-zA-Z_]\w*|\w+_s|itoa|stricmp|strcmpi|errno_t|TCHAR|pokergrade_exception)\b"
    return set(re.findall(marked, text))


def repairs_for(errors: Sequence[Diagnostic]) -> Iterator[tuple[Repair, Diagnostic]]:
    """What may mend these errors, each with the error that calls for it."""
    for error in errors:
        for pattern, repair in _BY_ERROR.items():
            if re.search(pattern, error.text):
                yield repair, error
        if _visual_names().intersection(re.findall(_NAME, error.text.partition("did you mean")[0])):
            yield _VISUAL, error
        if _UNKNOWN.search(error.text):
            named = re.findall(
                r"'(?:std::)?(?:__cxx11::)?(\w+)", error.text.partition("did you mean")[0]
            )
            for name in (name for name in named if name in HEADER_OF):
                header = HEADER_OF[name]
                note = Sentence(
                    "`#include <{header}>` is missing. It was supplied, but not every "
                    "compiler would.",
                    header=header,
                )
                yield Repair(("-include", header), note, header), error
